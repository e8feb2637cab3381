/*
 * Streams against a plain model: lines, concatenated documents, sequences, elements and checks,
 * from memory, a file, a function or random chunks, record by record or as a job, on one thread or
 * several.
 */
#include <string.h>

#include "fuzz.h"
#include "stream/transcript.h"
#include "support/allocator.h"

/* Nothing but the stream itself knows how these are cut. */
static bool is_sequence(jt_str input)
{
    return (input.len > 0 && input.ptr[0] == '\x1E') ||
           (input.len > 3 && memcmp(input.ptr, "\xEF\xBB\xBF\x1E", 4) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const pointers[] = {"", "/0", "/a", "/a/1"};
    static const source_kind kinds[] = {FROM_MEMORY, FROM_FILE, FROM_CHUNKS, FROM_CHUNKS,
                                        FROM_FUNCTION};
    fuzz_case c = fuzz_case_read(data, size);
    rng r = {c.knobs ^ size};
    jt_options parse = fuzz_draw_options(&c);
    parse.flags &= ~JT_ONE_VALUE;
    counter memory;
    counter_init(&memory);
    parse.allocator = &memory.allocator;
    jt_stream_options opt = JT_STREAM_OPTIONS_INIT;
    opt.parse = &parse;
    const bool concatenated = fuzz_draw(&c, 2);
    /* Under a sanitizer, starting a thread takes as long as all else. */
    const uint32_t crew = fuzz_draw(&c, 8);
    parse.threads = crew >= 6 ? crew - 4 : 1;
    const bool has_limit = fuzz_draw(&c, 4) == 3, has_range = fuzz_draw(&c, 4) == 3;
    /* Each of these keeps records from being parsed in groups, so drawn evenly they mostly would.
     */
    if (fuzz_draw(&c, 2))
        parse.flags &= ~(JT_COPY_INPUT | JT_REJECT_DUPLICATES | JT_ALLOW_COMMENTS);
    const uint32_t reader = fuzz_draw(&c, 4); /* 2 is a check, and 1 and 3 are elements */
    opt.elements = reader % 2 ? pointers[fuzz_draw(&c, 4)] : NULL;
    /* One source a run, and tiny chunks only of a short text: the time goes with their number. */
    const source from = {.kind = RNG_PICK(&r, kinds),
                         .checks = reader == 2,
                         .most = c.len / 16 + ((size_t)1 << rng_below(&r, 9)),
                         .sizes = &r,
                         .as_job = rng_one_in(&r, 2)};
    opt.flags = reader != 2 && concatenated ? JT_STREAM_CONCATENATED : 0;
    opt.max_record = has_limit ? 1 + rng_below(&r, c.len) : 0;
    if (has_range && reader == 0 && !concatenated) {
        opt.range_start = rng_below(&r, c.len + 2);
        opt.range_end = opt.range_start + rng_below(&r, c.len + 2);
    }

    const jt_str input = {c.text, c.len};
    text expected = from.checks                         ? transcript_of_parse(input, &opt)
                    : reader == 0 && is_sequence(input) ? transcript_of_memory(input, &opt)
                                                        : transcript_of_model(input, &opt);
    const char *const difference =
        transcript_difference(transcript_of(input, &opt, &from), &expected);
    /* Only input that is read converts UTF-16, so there it need only hold together. */
    if ((from.kind != FROM_FILE && from.kind != FROM_FUNCTION) || c.len == 0 ||
        (uint8_t)c.text[0] < 0xFE)
        fuzz_expect_same(&c, "a stream", difference);
    MUST(memory.blocks == 0);
    text_free(&expected);
    fuzz_case_free(&c);
    return 0;
}
