/* Texts that stay on the device, and running search.cl over them. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/compiler.h"
#include "device.h"
#include "threads.h"

#define WORDS_PER_ITEM 16

/* A slab repeats this much of the next, for the needle and the whole words that cover it. */
#define SLAB_OVERLAP (JT_NEEDLE_BYTES + 16)

/* The count comes back with this many words, so that a rare query takes one round trip. */
#define FIRST_READ_WORDS 1024

/* The staging buffer takes a 64th of the budget, up to this. */
#define MOST_STAGING_BYTES ((size_t)8 << 20)

extern const char jt_cl_source_common[], jt_cl_source_search[];

/* It is the context of its tasks too, so it has a copy of all that they use: see jt_cl_run. */
struct jt_plugin_text {
    const uint8_t *source; /* until it is uploaded, and only for jt_cl_copy unless it is pinned */
    jt_needle query;
    size_t from, to;
    jt_hit_batch batch; /* its offsets follow the slabs */

    size_t len;
    size_t slab_bytes;
    size_t batch_hits;
    jt_cl_buffer tiles, results;
    size_t slab_count;
    jt_cl_buffer slabs[];
};

/* Only tasks of jt_cl_run touch these. */
static cl_kernel count_hits, rank_tiles, list_hits;
static size_t group; /* the work-items that all three are launched with */

/* All texts share these, since making them takes longer than a small upload does. */
static jt_cl_buffer staging, needle_buffer;

static size_t tiles_for(size_t from, size_t to)
{
    const size_t words = (to + 7) / 8 - from / 8, tile_words = group * WORDS_PER_ITEM;
    return (words + tile_words - 1) / tile_words;
}

/* ---- Texts ----------------------------------------------------------------------------------- */

/* A text lies in slabs, since devices limit a buffer's size, and places then take 32 bits. */
static size_t slab_size_for(size_t len)
{
#ifdef JT_TINY
    size_t bytes = jt_max(256, len / 4);
#else
    size_t bytes = jt_min(len, (size_t)1 << 30);
#endif
    while (bytes > SLAB_OVERLAP && bytes + SLAB_OVERLAP > jt_cl.max_buffer)
        bytes /= 2;
    return bytes;
}

static bool free_buffers(void *context)
{
    jt_plugin_text *const text = context;
    for (size_t i = 0; i < text->slab_count; i++)
        jt_cl_buffer_free(&text->slabs[i]);
    jt_cl_buffer_free(&text->tiles);
    jt_cl_buffer_free(&text->results);
    return true;
}

static bool reserve_text(jt_plugin_text *text)
{
    for (size_t i = 0; i < text->slab_count; i++) {
        const size_t bytes = jt_min(text->slab_bytes, text->len - i * text->slab_bytes);
        if (!jt_cl_buffer_new(&text->slabs[i], bytes + SLAB_OVERLAP, false))
            return false;
    }
    const size_t tiles = tiles_for(0, jt_min(text->slab_bytes, text->len));
    return jt_cl_buffer_new(&text->tiles, (tiles + 1) * sizeof(cl_uint), false) &&
           jt_cl_buffer_new(&text->results, (text->batch_hits + 1) * sizeof(cl_uint), false);
}

/*
 * One half of the staging buffer is filled while the device reads the other. The caller waits for
 * the last piece, so both halves are free at the start.
 */
static bool upload_staged(const jt_cl_buffer *slab, const uint8_t *from, size_t len)
{
    const size_t most = staging.size / 2;
    for (size_t at = 0; at < len; at += most) {
        uint8_t *const staged = (uint8_t *)staging.host + at / most % 2 * most;
        const size_t piece = jt_min(most, len - at);
        if (!jt_cl_copy(staged, from + at, piece, JT_CL_STAGING_PIECE) ||
            (at > 0 && !jt_cl_check(clFinish(jt_cl.queue), "uploading")) ||
            !jt_cl_upload(jt_cl.queue, slab, at, staged, piece) ||
            (at + piece < len && !jt_cl_check(clFlush(jt_cl.queue), "uploading")))
            return false;
    }
    return true;
}

static bool fill_slab(const jt_plugin_text *text, size_t i)
{
    const jt_cl_buffer *const slab = &text->slabs[i];
    const uint8_t *const from = text->source + i * text->slab_bytes;
    const size_t len = jt_min(slab->size, text->len - i * text->slab_bytes);
    const bool is_sent = jt_cl_is_pinned(from, len) ? jt_cl_upload(jt_cl.queue, slab, 0, from, len)
                                                    : upload_staged(slab, from, len);
    return jt_cl_check(clFinish(jt_cl.queue), "uploading") && is_sent;
}

static bool upload_text(void *context)
{
    jt_plugin_text *const text = context;
    bool ok = !jt_cl_failure() && text->len <= jt_cl_room() && reserve_text(text);
    for (size_t i = 0; ok && i < text->slab_count; i++)
        ok = fill_slab(text, i);
    if (!ok)
        free_buffers(text);
    return ok;
}

static jt_plugin_text *new_text(const uint8_t *bytes, size_t len, size_t batch_hits)
{
    const size_t slab_bytes = slab_size_for(len), slab_count = (len + slab_bytes - 1) / slab_bytes;
    const size_t slabs_size = slab_count * sizeof(jt_cl_buffer);
    /* The offsets are not cleared, which would take as long as a small upload. */
    jt_plugin_text *const text = malloc(sizeof *text + slabs_size + batch_hits * sizeof(uint32_t));
    if (text) {
        *text = (jt_plugin_text){.source = bytes,
                                 .batch = {.offsets = (void *)(text->slabs + slab_count)},
                                 .len = len,
                                 .slab_bytes = slab_bytes,
                                 .batch_hits = batch_hits,
                                 .slab_count = slab_count};
        memset(text->slabs, 0, slabs_size);
    }
    return text;
}

/* ---- Queries --------------------------------------------------------------------------------- */

static bool launch_all(const jt_plugin_text *text, const jt_cl_buffer *slab, cl_uint from,
                       cl_uint to)
{
    const cl_uint tile_count = (cl_uint)tiles_for(from, to), wanted = (cl_uint)text->batch_hits;
    const jt_cl_argument bytes = jt_cl_pass(slab), needle = jt_cl_pass(&needle_buffer),
                         tiles = jt_cl_pass(&text->tiles), results = jt_cl_pass(&text->results);
    return JT_CL_LAUNCH(jt_cl.queue, count_hits, tile_count, group, bytes, needle,
                        JT_CL_VALUE(from), JT_CL_VALUE(to), tiles) &&
           JT_CL_LAUNCH(jt_cl.queue, rank_tiles, 1, group, tiles, JT_CL_VALUE(tile_count),
                        results) &&
           JT_CL_LAUNCH(jt_cl.queue, list_hits, tile_count, group, bytes, needle, JT_CL_VALUE(from),
                        JT_CL_VALUE(to), tiles, results, JT_CL_VALUE(wanted));
}

static bool read_results(const jt_plugin_text *text, size_t first, size_t words, uint32_t *out)
{
    return jt_cl_download(jt_cl.queue, &text->results, first * sizeof *out, out,
                          words * sizeof *out, 0);
}

/* The core reads the text at these offsets, so a faulty device must not get them past here. */
static bool hits_are_sound(const jt_hit_batch *batch, size_t from, size_t to)
{
    for (size_t i = 0; i < batch->count; from = batch->offsets[i++] + (size_t)1)
        if (batch->offsets[i] < from || batch->offsets[i] >= to)
            return jt_cl_fail("the device's search gave hits out of order or out of bounds");
    return true;
}

static bool fetch_hits(const jt_plugin_text *text, size_t from, size_t to, jt_hit_batch *batch)
{
    static uint32_t head[FIRST_READ_WORDS];
    const size_t head_words = jt_min(FIRST_READ_WORDS, text->batch_hits + 1);
    if (!read_results(text, 0, head_words, head))
        return false;
    const size_t total = head[0];
    batch->count = jt_min(total, text->batch_hits);
    const size_t early = jt_min(batch->count, head_words - 1);
    memcpy(batch->offsets, head + 1, early * sizeof *head);
    if (early < batch->count &&
        !read_results(text, 1 + early, batch->count - early, batch->offsets + early))
        return false;
    batch->end =
        batch->base + (total > batch->count ? batch->offsets[batch->count - 1] + (size_t)1 : to);
    return hits_are_sound(batch, from, to);
}

static bool run_find(void *context)
{
    jt_plugin_text *const text = context;
    const size_t slab = text->from / text->slab_bytes, base = slab * text->slab_bytes;
    const size_t from = text->from - base, to = jt_min(text->to - base, text->slab_bytes);
    text->batch.base = base;
    return !jt_cl_failure() &&
           jt_cl_upload(jt_cl.queue, &needle_buffer, 0, &text->query, sizeof text->query) &&
           launch_all(text, &text->slabs[slab], (cl_uint)from, (cl_uint)to) &&
           fetch_hits(text, from, to, &text->batch);
}

/* ---- Starting -------------------------------------------------------------------------------- */

/* A missed hit would never be noticed later, so the device must first find known ones. */
static bool gives_known_answer(void)
{
    enum { LEN = 40000, HITS = 32, APART = 1249 };
    static uint8_t bytes[LEN];
    static const jt_needle needle = {4, {2, 0}, "tape", {0x20, 0, 0x20, 0}};
    for (size_t i = 0; i < LEN; i++)
        bytes[i] = (uint8_t) "tap tApe "[i % 9];
    for (size_t i = 0; i < HITS; i++)
        for (size_t k = 0; k < needle.len; k++)
            bytes[i * APART + k] = (uint8_t)(i % 2 ? "TaPe" : "tape")[k];
    jt_plugin_text *const text = new_text(bytes, LEN, HITS + 1);
    if (!text || !upload_text(text)) {
        free(text);
        return false;
    }
    const jt_hit_batch *const batch = &text->batch;
    text->query = needle;
    text->to = LEN - needle.len + 1;
    size_t found = 0;
    bool right = true;
    for (; right && text->from < text->to; text->from = batch->end) {
        right = run_find(text);
        for (size_t i = 0; right && i < batch->count; i++)
            right = batch->base + batch->offsets[i] == found++ * APART;
    }
    free_buffers(text);
    jt_cl_free_context(text);
    return (right && found == HITS) ||
           jt_cl_fail("the device gave a wrong answer to a known search");
}

static bool build_kernels(void)
{
    char options[80];
    snprintf(options, sizeof options, "-DWORDS=%uu -DNEEDLE_BYTES=%u", WORDS_PER_ITEM,
             JT_NEEDLE_BYTES);
    cl_program program =
        jt_cl_build((const char *[]){jt_cl_source_common, jt_cl_source_search}, 2, options);
    if (!program)
        return false;
    group = jt_cl_largest_group(program, SIZE_MAX);
    const bool created = group && jt_cl_kernel_new(&count_hits, program, "count_hits") &&
                         jt_cl_kernel_new(&rank_tiles, program, "rank_tiles") &&
                         jt_cl_kernel_new(&list_hits, program, "list_hits");
    clReleaseProgram(program);
    return created;
}

static bool reserve_shared_buffers(void)
{
    const size_t size = jt_min(jt_min(jt_cl.budget / 64, MOST_STAGING_BYTES), jt_cl.max_buffer);
    return (staging.memory || jt_cl_buffer_new(&staging, size, true)) &&
           (needle_buffer.memory || jt_cl_buffer_new(&needle_buffer, sizeof(jt_needle), false));
}

static atomic_bool passed_test;

static bool prepare_search(void *unused)
{
    (void)unused;
    passed_test = passed_test || (!jt_cl_failure() && (list_hits || build_kernels()) &&
                                  reserve_shared_buffers() && gives_known_answer());
    return passed_test;
}

static jt_plugin_text *upload(const uint8_t *bytes, size_t len, size_t batch_hits)
{
    if (len > jt_cl_room() || !(passed_test || jt_cl_run(JT_CL_LOADING_TASK, prepare_search, NULL)))
        return NULL;
    jt_plugin_text *const text = new_text(bytes, len, batch_hits);
    if (!text || jt_cl_run(JT_CL_LONG_TASK, upload_text, text))
        return text;
    if (jt_cl_failure())
        jt_cl_await_copies();
    jt_cl_free_context(text);
    return NULL;
}

static void release(jt_plugin_text *text)
{
    jt_cl_run(JT_CL_SHORT_TASK, free_buffers, text);
    jt_cl_free_context(text);
}

static bool find(jt_plugin_text *text, const jt_needle *needle, size_t from, size_t to,
                 jt_hit_batch *batch)
{
    if (jt_cl_failure())
        return false;
    text->query = *needle;
    text->from = from;
    text->to = to;
    if (!jt_cl_run(JT_CL_SHORT_TASK, run_find, text))
        return false;
    uint32_t *const offsets = batch->offsets;
    *batch = text->batch;
    batch->offsets = memcpy(offsets, text->batch.offsets, batch->count * sizeof *offsets);
    return true;
}

const struct jt_plugin_search jt_cl_search = {upload, release, find};
