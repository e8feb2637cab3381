#include "tray.h"

bool jt_cl_tray_window(const jt_cl_tray *tray, size_t i, jt_window *window)
{
    const size_t first = i ? tray->words[i - 1] >> 1 : 0;
    window->positions = (const uint16_t *)(tray->words + jt_cl_tray_windows(tray)) + first;
    window->count = (tray->words[i] >> 1) - first;
    window->bytes = jt_min(tray->window_bytes, tray->bytes - i * tray->window_bytes);
    return !(tray->words[i] & 1);
}

static bool rises(const uint16_t *positions, size_t count)
{
    typedef uint16_t eight __attribute__((vector_size(16)));
    eight falls = {0};
    size_t i = 1;
    for (; i + 8 <= count; i += 8) {
        eight earlier, later;
        memcpy(&earlier, positions + i - 1, sizeof earlier);
        memcpy(&later, positions + i, sizeof later);
        falls |= (eight)(later <= earlier);
    }
    bool fell = false;
    for (; i < count; i++)
        fell |= positions[i] <= positions[i - 1];
    for (size_t k = 0; k < 8; k++)
        fell |= falls[k] != 0;
    return !fell;
}

bool jt_cl_tray_is_sound(const jt_cl_tray *tray)
{
    size_t so_far = 0;
    for (size_t i = 0; i < jt_cl_tray_windows(tray); i++) {
        const size_t end = tray->words[i] >> 1;
        if (end < so_far || end > tray->count)
            return false;
        so_far = end;

        jt_window window;
        jt_cl_tray_window(tray, i, &window);
        if (window.count && (!rises(window.positions, window.count) ||
                             window.positions[window.count - 1] >= window.bytes))
            return false;
    }
    return so_far == tray->count;
}
