/* A chunk's index as it comes back from the device: a word for each window, then the positions. */
#ifndef JT_OPENCL_TRAY_H
#define JT_OPENCL_TRAY_H

#include "engine/window.h"

typedef struct jt_cl_tray {
    uint32_t *words; /* (positions up to the window's end << 1 | it has a fault) */
    size_t bytes;    /* of text */
    size_t window_bytes;
    size_t count; /* of positions */
} jt_cl_tray;

static inline size_t jt_cl_tray_windows(const jt_cl_tray *tray)
{
    return (tray->bytes + tray->window_bytes - 1) / tray->window_bytes;
}

static inline size_t jt_cl_tray_size(const jt_cl_tray *tray)
{
    return jt_cl_tray_windows(tray) * sizeof(uint32_t) + tray->count * sizeof(uint16_t);
}

/* False if the text has a fault in window `i`. */
bool jt_cl_tray_window(const jt_cl_tray *tray, size_t i, jt_window *window);

/* Whether every window is as jt_window demands. Stage 2 trusts that; a device is not trusted. */
bool jt_cl_tray_is_sound(const jt_cl_tray *tray);

#endif
