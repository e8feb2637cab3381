/*
 * The plugin's side of writing tape. The rules of plugin.h hold here too.
 *
 * One thread of the core runs a job. It sends ranges of the text, several at a time, and each comes
 * back twice: first with an outline, from which the core gives its tape a place, and then with the
 * tape there. So the core allocates exactly, and on its own thread.
 */
#ifndef JT_DEVICE_TAPE_PLUGIN_H
#define JT_DEVICE_TAPE_PLUGIN_H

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

typedef enum jt_errand_news {
    JT_ERRAND_OUTLINED, /* it waits for `place`, and holds a queue meanwhile */
    JT_ERRAND_WRITTEN,
    JT_ERRAND_DECLINED, /* it is no JSON, or of a kind that the CPU must take */
    JT_ERRAND_LOST      /* the device has failed */
} jt_errand_news;

/* Memory that is pinned where it lies. Whoever has one frees it before the memory. */
typedef struct jt_plugin_hold jt_plugin_hold;

typedef struct jt_errand {
    /* The core's, for `send`. As in jt_text_range; `tag` is not looked at. */
    size_t begin, end;
    bool cut_before, cut_after;
    void *tag;

    /* The core's, for `place`. NULL declines the range. */
    uint64_t *tape;
    const jt_plugin_hold *hold; /* around the tape, or NULL */

    jt_errand_news news;
    jt_tape_outline outline;
} jt_errand;

typedef struct jt_tape_job jt_tape_job;

struct jt_plugin_tape {
    /* The longest range that is not declined, and how many a job may have out at once. */
    size_t (*range_limit)(void);
    size_t (*errand_limit)(void);

    /* NULL for want of memory. `pin_text` asks for pins in place, until `end`, and not copies. */
    jt_tape_job *(*begin)(const uint8_t *text, size_t len, bool pin_text);
    void (*send)(jt_tape_job *job, size_t begin, size_t end, bool cut_before, bool cut_after,
                 void *tag);

    /*
     * An errand that has news, valid until it is placed or another is sent. If there is none yet it
     * sleeps, or gives NULL unless `wait`.
     */
    jt_errand *(*next)(jt_tape_job *job, bool wait);
    void (*place)(jt_errand *errand);

    /* Once no errand is out. After it the text is neither read nor pinned. */
    void (*end)(jt_tape_job *job);

    /*
     * Pins memory in place, or gives NULL. `earlier` is NULL, or this call's last answer for the
     * same memory, which is given again if it is still good, and otherwise freed.
     */
    jt_plugin_hold *(*hold)(jt_plugin_hold *earlier, void *bytes, size_t size);
    void (*let_go)(jt_plugin_hold *hold);
};

#endif
