/* A text that stays on the GPU, which then sifts it for each query in place of a CPU kernel. */
#ifndef JT_SEARCH_GPU_H
#define JT_SEARCH_GPU_H

#include "device/search_plugin.h"
#include "document/options.h"
#include "search/pattern.h"

typedef enum jt_resident_part {
    JT_RESIDENT_TEXT,
    JT_RESIDENT_DECODED,
    JT_RESIDENT_PARTS
} jt_resident_part;

typedef struct jt_resident {
    const jt_plugin *plugin; /* NULL if the CPU is to search */
    jt_gpu_report report;
    struct {
        jt_plugin_text *text; /* NULL if the part is empty */
        uint32_t *offsets;
        size_t batch_hits;
    } parts[JT_RESIDENT_PARTS];
} jt_resident;

/* Uploads the parts if the settings call for it, and reports. False only if the heap refuses. */
bool jt_resident_upload(jt_resident *resident, const jt_str parts[JT_RESIDENT_PARTS],
                        const jt_settings *settings, jt_heap *heap);

/* Leaves the report. Takes a zeroed or released `resident` too. */
void jt_resident_release(jt_resident *resident, jt_heap *heap);

/* One query's way through one part. */
typedef struct jt_resident_scan {
    jt_resident *resident;
    jt_resident_part part;
    jt_needle needle;
    size_t shift;  /* where in the query the needle starts */
    size_t stride; /* how many places to ask for next */
    jt_hit_batch batch;
    size_t taken; /* of the batch */
} jt_resident_scan;

jt_resident_scan jt_resident_scan_start(jt_resident *resident, jt_resident_part part,
                                        const jt_pattern *pattern);

/* Its context is a jt_resident_scan. If the device fails, the report says so, and hits just end. */
jt_sift_fn jt_resident_sift;

#endif
