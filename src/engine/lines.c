/* Batches of lines for the short engine. A file of its own, so that only streams link that code. */
#include "engine/lines.h"

#include "engine/engine.h"

#define DECLARE_SHORT_LINES(name)                                                                  \
    jt_short_lines_fn jt_short_lines_##name;                                                       \
    jt_short_lines_fn jt_short_lines_with_spans_##name;
JT_EACH_SIMD_KERNEL(DECLARE_SHORT_LINES)

#define LIST_SHORT_LINES(name) {jt_short_lines_##name, jt_short_lines_with_spans_##name},

size_t jt_produce_short_lines(const jt_producer *producer, jt_line_batch *batch)
{
    static jt_short_lines_fn *const engines[JT_KERNEL_COUNT][2] = {
        JT_EACH_SIMD_KERNEL(LIST_SHORT_LINES){NULL, NULL}};
    const size_t longest = jt_longest_short_text(producer->kernel, producer->flags, true);
    if (batch->usual_len >= longest)
        return 0;
    jt_short_lines_fn *const engine =
        engines[producer->kernel->id][(producer->flags & JT_KEEP_SPANS) != 0];
    producer->builder->engines |= 1u << JT_ENGINE_SHORT;
    for (size_t done = 0;;) {
        const jt_parsed_line *const first = batch->next;
        const size_t taken = engine(producer->builder, batch, done);
        done += taken;
        /* If it took no line, or the lines are long on average, another engine is better. */
        if (taken - 1 >= longest * (size_t)(batch->next - first) || done >= batch->starts_before ||
            batch->next == batch->end)
            return done;
    }
}
