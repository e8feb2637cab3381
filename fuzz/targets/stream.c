/* Streams against a plain model: from memory, a file and random chunks, on one thread or several.
 */
#include "fuzz.h"
#include "stream/transcript.h"
#include "support/allocator.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    rng r = {c.knobs ^ size};
    jt_options parse = fuzz_draw_options(&c);
    parse.flags &= ~JT_ONE_VALUE;
    counter memory;
    counter_init(&memory);
    parse.allocator = &memory.allocator;
    jt_stream_options opt = JT_STREAM_OPTIONS_INIT;
    opt.parse = &parse;
    opt.flags = fuzz_draw(&c, 2) ? JT_STREAM_CONCATENATED : 0;
    parse.threads = fuzz_draw(&c, 8) >= 6 ? 3 : 1;
    if (fuzz_draw(&c, 4) == 3)
        opt.max_record = 1 + rng_below(&r, c.len);
    if (fuzz_draw(&c, 4) == 3 && !opt.flags) {
        opt.range_start = rng_below(&r, c.len + 2);
        opt.range_end = opt.range_start + rng_below(&r, c.len + 2);
    }
    /* Each of these keeps records from being parsed as a run, so drawn evenly they mostly would. */
    if (fuzz_draw(&c, 2))
        parse.flags &= ~(JT_COPY_INPUT | JT_REJECT_DUPLICATES | JT_ALLOW_COMMENTS);

    const jt_str input = {c.text, c.len};
    text model = transcript_of_model(input, &opt);
    text whole = transcript_of_memory(input, &opt);
    const size_t most = (size_t)1 << rng_below(&r, 9);
    fuzz_expect_same(&c, "pushed chunks",
                     transcript_difference(transcript_of_pushes(input, &opt, &r, most), &whole));
    /* Only a descriptor converts UTF-16, so there it need only hold together. */
    const char *const file = transcript_difference(transcript_of_file(input, &opt), &whole);
    if (c.len == 0 || (uint8_t)c.text[0] < 0xFE)
        fuzz_expect_same(&c, "a file", file);
    fuzz_expect_same(&c, "memory", transcript_difference(whole, &model));
    MUST(memory.blocks == 0);
    text_free(&model);
    fuzz_case_free(&c);
    return 0;
}
