/* The document. */
#ifndef JT_DOCUMENT_DOC_H
#define JT_DOCUMENT_DOC_H

#include "document/options.h"
#include "os/buffer.h"
#include "os/thread.h"
#include "tape/builder.h"

/* Whether the GPU took part in the last parse. Zero at the start of each; device/ fills it in. */
typedef struct jt_path {
    uint32_t taken; /* a jt_gpu_path */
    const char *detail;
    uint64_t start_ns, wait_ns, bytes, tape_bytes; /* set only with `taken` */
} jt_path;

struct jt_doc {
    jt_tape_head head;
    uint64_t *root; /* NULL if there is none */
    jt_str text;
    size_t consumed;    /* so many bytes can be read at head.strings */
    size_t dropped;     /* the bytes of the input that a selection has left out of those */
    size_t text_offset; /* only with a selection: see jt_doc_text_offset */
    jt_settings settings;
    jt_path path;

    /* What edits keep, and how to free it before the next parse. NULL until the first edit. */
    struct jt_edits *edits;
    uint64_t edited_parts; /* only with `edits` and spans: see jt_doc_may_be_edited */
    _Atomic(struct jt_cstrings *) cstrings; /* NULL until a string has to be copied */
    void (*free_edits)(jt_doc *doc);
    size_t edits_before_failure; /* all edits so far, while none has failed */
    jt_status edit_failure;      /* the first since the parse, or JT_OK */
    jt_latch latch;              /* for readers that copy strings */
    bool has_extras;             /* an edit was tried, or a string copied, since the parse */
    /* since it was made, only the short engine has parsed into it, once */
    bool is_as_new;
    bool shares_tape; /* a stream shows many records on it, one at a time */

    jt_buffer own_text;   /* read from a file, or copied */
    jt_buffer terminated; /* with spans, the second copy that takes the NULs */
    uint8_t *copy;        /* during a parse: the one of those that the engines fill, or NULL */
    jt_str mapping;       /* under JT_MAP_FILE */
    bool trimmed;         /* the next reset gives back these buffers, if they are mostly empty */

    /*
     * How far into its block each of those buffers starts. A large block from glibc lies 16 bytes
     * into a page, and on AMD's Zen 3 a read of a file to there takes several times as long.
     */
    uint8_t buffer_lead;

    size_t own_room; /* bytes of arena that follow this struct, in the same allocation */
    jt_pool pool;
    jt_builder builder;
};

/* As jt_doc_new, from settings that are checked already, with room for a text of `text_len`. */
jt_doc *jt_doc_create(const jt_settings *settings, size_t text_len, jt_error *err);

/*
 * A caller's document is made in two steps: jt_doc_get_block, then jt_doc_apply_settings. The block
 * may be a spare one, which still holds its last values until the short engine parses into it or it
 * is reset.
 */
jt_doc *jt_doc_get_block(const jt_settings *settings, size_t text_len, jt_error *err);

JT_ALWAYS_INLINE void jt_doc_apply_settings(jt_doc *doc, const jt_settings *settings)
{
    doc->settings = *settings;
    doc->settings.allocator = NULL;
    doc->head.slot_words = doc->builder.slot_words = settings->flags & JT_KEEP_SPANS ? 2 : 1;
    doc->pool.heap.limit = settings->max_memory ? settings->max_memory : SIZE_MAX;
    doc->buffer_lead = settings->max_memory ? 0 : 64;
}

/*
 * Whether max_memory leaves room for any text of `len` bytes, up to JT_SHORT_BYTES, on any engine.
 * Only then may the short engine run, so that it never decides whether a text meets the limit.
 */
static inline bool jt_limit_spares_short_text(const jt_settings *settings, size_t len)
{
    const size_t needed = 32768 + len * (settings->flags & JT_KEEP_SPANS ? 64 : 32);
    return jt_likely(!settings->max_memory) || settings->max_memory >= needed;
}

/* Ends all values, and forgets the text. */
void jt_doc_reset(jt_doc *doc);

/* Drops whatever is on the tape, and starts one for doc->text. */
void jt_doc_start_tape(jt_doc *doc);

/* After a failed parse: makes spare all that it took, but the buffer that holds the text. */
void jt_doc_drop_tape(jt_doc *doc);

/* Gives back the spare chunks, the engines' scratch, and the buffers that hold nothing. */
void jt_doc_release_idle(jt_doc *doc);

/* Gives one of the document's buffers that capacity, keeping its first `len` bytes. */
bool jt_doc_resize(jt_doc *doc, jt_buffer *buffer, size_t capacity);

static inline bool jt_doc_reserve(jt_doc *doc, jt_buffer *buffer, size_t capacity)
{
    return capacity <= buffer->capacity || jt_doc_resize(doc, buffer, capacity);
}

/* For memory that a reader takes: the document's allocator, and the room that its limit leaves. */
static inline jt_heap jt_doc_heap_beside(const jt_doc *doc)
{
    return jt_heap_beside(&doc->pool.heap);
}

/*
 * A message that was parsed a while ago has left the cache, and is too short for the hardware to
 * foresee its loads. Its tape ends where its arena goes on, and is about as long as its text.
 */
static inline void jt_doc_prefetch_message(const jt_doc *doc)
{
    enum { LONGEST_MESSAGE = 4096 };
    const size_t len = doc->consumed <= LONGEST_MESSAGE ? doc->consumed : 0;
    const uintptr_t tape_end = (uintptr_t)doc->builder.arena.next;
    for (size_t at = 0; at < len; at += JT_CACHE_LINE) {
        __builtin_prefetch(doc->head.strings + at);
        __builtin_prefetch((const void *)(tape_end - 1 - at));
    }
}

void jt_doc_drop_extras_slowly(jt_doc *doc);

/* Ends what edits and readers have added to the parsed values. */
static inline void jt_doc_drop_extras(jt_doc *doc)
{
    if (jt_unlikely(doc->has_extras))
        jt_doc_drop_extras_slowly(doc);
}

/* The text is cut into up to 64 equal parts. This is the bit of the one that holds `offset`. */
static inline uint64_t jt_doc_part_at(const jt_doc *doc, size_t offset)
{
    return (uint64_t)1 << (offset >> (58 - __builtin_clzll(doc->consumed | 63))) % 64;
}

/*
 * False only if the value with this span, and all in it, is where and as it was parsed. An edit
 * marks the part in which each value starts that it replaces, moves or makes a list of.
 */
static inline bool jt_doc_may_be_edited(const jt_doc *doc, jt_range span)
{
    const uint64_t parts =
        2 * jt_doc_part_at(doc, span.offset + span.len - 1) - jt_doc_part_at(doc, span.offset);
    return doc->edits && doc->edited_parts & parts;
}

static inline jt_value jt_value_at(const jt_doc *doc, const uint64_t *slot)
{
    return (jt_value){doc, slot};
}

/* ---- cstrings.c: terminated copies of strings in the text, made when first asked for --------- */

/* These two only read the document, so any number of threads may call them at once. */

/* `string` lies in doc->text, before its closing quote. Leaves *out alone on failure. */
jt_status jt_cstrings_get(const jt_doc *doc, jt_str string, bool past_max_memory, const char **out);

/* What the copies add to the document's own count of memory. */
jt_memory jt_cstrings_memory(const jt_doc *doc);

/* These three need the document to themselves, and doc->cstrings to be set. */

/* Readers must not write to the document's heap. This enters there what they have allocated. */
void jt_cstrings_count_memory(jt_doc *doc);

/* Ends all copies, and may keep their memory for those of the next text. */
void jt_cstrings_end(jt_doc *doc);

/* Gives back the memory that holds no copy. */
void jt_cstrings_trim(jt_doc *doc);

#endif
