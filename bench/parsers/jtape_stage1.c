/* Stage 1 alone, which has no public API: a window at a time, as a parse runs it. */
#include "parser.h"

#include "engine/kernel.h"

#define WINDOW_BYTES 8192

static bool index_text(void *memory, unsigned threads, corpus_text text, const task *job)
{
    (void)memory, (void)threads, (void)job;
    jt_error err;
    jt_index_fn *const index = jt_kernel_choose(NULL, &err)->index;
    uint16_t positions[WINDOW_BYTES + JT_POSITIONS_SLACK];
    jt_carry carry = {0};
    const size_t whole = text.len - text.len % JT_BLOCK_BYTES;
    for (size_t at = 0; at < whole; at += WINDOW_BYTES) {
        const size_t bytes = whole - at < WINDOW_BYTES ? whole - at : WINDOW_BYTES;
        if (index((const uint8_t *)text.data + at, bytes, &carry, positions) == JT_INDEX_FAULT)
            return false;
    }
    uint8_t tail[JT_BLOCK_BYTES];
    memset(tail, ' ', sizeof tail);
    memcpy(tail, text.data + whole, text.len - whole);
    return index(tail, sizeof tail, &carry, positions) != JT_INDEX_FAULT && !carry.in_string;
}

const parser jtape_stage1_parser = {
    .name = "jtape", .tasks = 1u << TASK_STAGE1, .read = index_text};
