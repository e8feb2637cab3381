/* The plugin's side of a search. The rules of plugin.h hold here too. */
#ifndef JT_DEVICE_SEARCH_PLUGIN_H
#define JT_DEVICE_SEARCH_PLUGIN_H

#include "device/plugin.h"

#define JT_NEEDLE_BYTES 64

/* What the device looks for: byte i matches c if (c | folds[i]) == bytes[i]. As in search.cl. */
typedef struct jt_needle {
    uint32_t len;     /* from 1 */
    uint32_t rare[2]; /* the bytes to test first */
    uint8_t bytes[JT_NEEDLE_BYTES];
    uint8_t folds[JT_NEEDLE_BYTES];
} jt_needle;

/* The hits that one call found, rising. */
typedef struct jt_hit_batch {
    uint32_t *offsets; /* the caller's, with room for the text's `batch_hits` */
    size_t count;
    size_t base; /* what the offsets count from */
    size_t end;  /* these are all the hits before here */
} jt_hit_batch;

typedef struct jt_plugin_text jt_plugin_text;

struct jt_plugin_search {
    /*
     * Copies at least one byte to the device. NULL if they do not fit, or if the device fails,
     * which jt_plugin.failure tells.
     */
    jt_plugin_text *(*upload)(const uint8_t *bytes, size_t len, size_t batch_hits);
    void (*release)(jt_plugin_text *text);

    /*
     * Tests the places from `from` towards `to`, at each of which the needle fits in the text. May
     * stop early, but not at `from`. False if the device has failed.
     */
    bool (*find)(jt_plugin_text *text, const jt_needle *needle, size_t from, size_t to,
                 jt_hit_batch *batch);
};

#endif
