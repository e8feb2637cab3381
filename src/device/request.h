/*
 * The one request that a parse makes of the plugin: a range of text in, and its tape or its index
 * out. The rules of plugin.h hold here too.
 *
 * One thread of the core runs a job, and has several requests out at a time. A tape comes back in
 * two steps, so that the core allocates exactly, and on its own thread:
 *
 *     tape    send -> OUTLINED -> resume, with a place -> WRITTEN
 *     index   send -> INDEXED  -> resume, once stage 2 has read it
 *
 * Any step may give DECLINED or LOST instead, which end the request.
 */
#ifndef JT_DEVICE_REQUEST_H
#define JT_DEVICE_REQUEST_H

#include "device/plugin.h"
#include "engine/segment.h"

#define JT_OUTLINE_MAX_EDGES 128
#define JT_NO_SLOT UINT32_MAX

/* As jt_edge, with numbers of slots in place of addresses. */
typedef struct jt_outline_edge {
    jt_edge_kind kind;
    bool is_object;
    uint32_t first, end; /* its children's slots */
    uint32_t nesting;
    uint32_t slot; /* or JT_NO_SLOT */
} jt_outline_edge;

/*
 * The slot of a scalar that the device leaves to the CPU holds JT_HARD_SCALAR, its offset in the
 * range << 32, and a link: the number of another such slot plus one, or 0.
 */
#define JT_HARD_SCALAR ((uint64_t)1 << 63)

/* All slots named here are checked to be below `slots`. A whole text's root is in slot 0. */
typedef struct jt_tape_outline {
    uint32_t slots;
    uint32_t words; /* of the slots, and of the records that follow them */
    uint32_t depth; /* the most, from the range's start */
    uint32_t hard_scalars;
    uint32_t last_hard;           /* the first link */
    uint32_t first_far, last_far; /* words: a list of jt_far_string, from the last if not 0 */
    uint32_t edge_count;
    jt_outline_edge edges[JT_OUTLINE_MAX_EDGES];
} jt_tape_outline;

typedef enum jt_request_result {
    JT_RESULT_OUTLINED, /* these two take up a queue until `resume` */
    JT_RESULT_INDEXED,
    JT_RESULT_WRITTEN,
    JT_RESULT_DECLINED, /* it is no JSON, or of a kind that the CPU must take */
    JT_RESULT_LOST      /* the device has failed, or has not answered in time */
} jt_request_result;

/* Memory that is pinned where it lies. Whoever has one unpins it before freeing the memory. */
typedef struct jt_pinned_region jt_pinned_region;

typedef struct jt_request {
    /* The core's, for `send`. As in jt_text_range; `tag` is not looked at. */
    size_t begin, end;
    bool cut_before, cut_after;
    size_t index_bytes; /* 0 for the tape; else the whole blocks from `begin` to index */
    void *tag;

    /* The core's, for `resume` after an outline. NULL declines the range. */
    uint64_t *tape;
    const jt_pinned_region *region; /* around the tape, or NULL */

    jt_request_result result;
    jt_tape_outline outline;
    jt_index_buffer index; /* checked to be as that type demands */
} jt_request;

typedef struct jt_device_job jt_device_job;

struct jt_plugin_requests {
    /* The longest range that is not declined, and how many a job may have out at once. */
    size_t (*range_limit)(void);
    size_t (*request_limit)(void);

    /* How many requests are on the device at once. Any others wait for one of those to end. */
    size_t (*queue_count)(void);

    /* Lets the calling thread in ahead of busy ones, for good. Never for a thread of the user's. */
    void (*ask_for_quick_wakes)(void);

    /* NULL for want of memory. The caller must not be cancelled until `end`. */
    jt_device_job *(*begin)(const uint8_t *text, size_t len);

    /* Not after a JT_RESULT_LOST. */
    void (*send)(jt_device_job *job, const jt_request *request);

    /*
     * A request that has a result, valid until it is resumed or another is sent. If there is none
     * yet it sleeps, but not past the deadline; or gives NULL unless `wait`.
     */
    jt_request *(*next)(jt_device_job *job, bool wait);
    void (*resume)(jt_request *request);

    /* Once no request is out. After it no text is read but a pinned one, which is the plugin's. */
    void (*end)(jt_device_job *job);

    /*
     * Pins memory in place, or gives NULL. `earlier` is NULL, or this call's last answer for the
     * same memory, which is given again or replaced.
     */
    jt_pinned_region *(*pin_region)(jt_pinned_region *earlier, void *bytes, size_t size);

    /* False if the device may yet write there. The memory must then never be freed or reused. */
    bool (*unpin_region)(jt_pinned_region *region);
};

#endif
