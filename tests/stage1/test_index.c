/* Stage 1 of each SIMD kernel against its definition. */
#include "support/expect.h"
#include "support/generate.h"
#include "support/stage1.h"

static void expect_index(const char *bytes, size_t len, size_t window_bytes)
{
    jt_options opt = JT_OPTIONS_INIT;
    for (size_t k = 0; jt_kernel_name(k + 1); k++) {
        opt.kernel = jt_kernel_name(k);
        expect_same(compare_stage1(opt.kernel, bytes, len, window_bytes), &opt, bytes, len);
    }
}

/* Puts `piece` at `offset`, in a string or among spaces, with an edge of blocks or of windows near.
 */
static void expect_index_at(const void *piece, size_t len, size_t offset, bool in_string)
{
    text t = {0};
    text_add(&t, in_string ? "\"" : "[");
    text_repeat(&t, " ", offset - 1);
    text_append(&t, piece, len);
    text_add(&t, " a\" 1");
    expect_index(t.bytes, t.len, 64);
    expect_index(t.bytes, t.len, 192);
    text_free(&t);
}

static void need_simd(void)
{
    if (!jt_kernel_name(1))
        cr_skip_test("this CPU has no SIMD kernel");
}

TestSuite(stage1, .init = need_simd);

Test(stage1, classifies_every_byte_in_every_place)
{
    for (unsigned byte = 0; byte < 256; byte++) {
        const unsigned char piece[] = {'1', (unsigned char)byte, '2'};
        for (size_t offset = 1; offset <= 65; offset++) {
            expect_index_at(piece, sizeof piece, offset, false);
            expect_index_at(piece, sizeof piece, offset, true);
        }
    }
}

Test(stage1, carries_every_state_over_an_edge)
{
    static const char classes[] = "\"\\ ,a";
    enum {
        CLASSES = sizeof classes - 1,
        LEN = 5,
        PIECES = CLASSES * CLASSES * CLASSES * CLASSES * CLASSES
    };
    for (size_t n = 0; n < PIECES; n++) {
        char piece[LEN];
        for (size_t i = 0, rest = n; i < LEN; i++, rest /= CLASSES)
            piece[i] = classes[rest % CLASSES];
        for (size_t offset = 64 - LEN; offset < 64; offset++) {
            expect_index_at(piece, LEN, offset, false);
            expect_index_at(piece, LEN, offset, true);
        }
    }
}

Test(stage1, counts_runs_of_backslashes_across_blocks)
{
    char piece[200];
    for (size_t run = 1; run < sizeof piece; run++) {
        memset(piece, '\\', run);
        piece[run] = '"';
        for (size_t offset = 60; offset < 66; offset++)
            expect_index_at(piece, run + 1, offset, true);
    }
}

Test(stage1, checks_utf8_at_every_edge)
{
    static const unsigned char seconds[] = {'a',  0x7F, 0x80, 0x8F, 0x90, 0x9F,
                                            0xA0, 0xBF, 0xC0, 0xC2, 0xF4};
    static const unsigned char tails[][2] = {
        {'a', 'a'}, {0x80, 'a'}, {0xBF, 0xBF}, {'a', 0x80}, {0xC2, 0x80}};
    static const size_t offsets[] = {14, 15, 30, 31, 47, 60, 61, 62, 63};
    for (unsigned lead = 0x80; lead < 256; lead += lead < 0xBF ? 21 : 1)
        for (size_t s = 0; s < COUNT_OF(seconds); s++)
            for (size_t t = 0; t < COUNT_OF(tails); t++)
                for (size_t o = 0; o < COUNT_OF(offsets); o++) {
                    const unsigned char piece[] = {(unsigned char)lead, seconds[s], tails[t][0],
                                                   tails[t][1]};
                    expect_index_at(piece, sizeof piece, offsets[o], true);
                }
}

Test(stage1, sees_a_character_cut_off_by_a_block_of_ascii)
{
    static const char *const cut[] = {"\xC3", "\xE2",     "\xE2\x82",
                                      "\xF0", "\xF0\x9F", "\xF0\x9F\x98"};
    for (size_t i = 0; i < COUNT_OF(cut); i++)
        for (size_t edge = 64; edge <= 192; edge += 64)
            expect_index_at(cut[i], strlen(cut[i]), edge - strlen(cut[i]), true);
}

Test(stage1, fills_the_largest_window_at_every_density)
{
    for (size_t gap = 0; gap < 70; gap += 1 + gap / 8) {
        text t = {0};
        while (t.len < 65536) {
            text_repeat(&t, ",", gap);
            text_add(&t, "1 ");
        }
        expect_index(t.bytes, t.len, 65536);
        text_free(&t);
    }
}

Test(stage1, indexes_random_texts)
{
    rng r = {2};
    for (size_t round = 0; round < UNLESS_SANITIZED(5000, 500); round++) {
        text t = {0};
        generate_json(&r, rng_below(&r, 2000), &t);
        if (round % 2)
            mutate_json(&r, &t);
        expect_index(t.bytes, t.len, 64 * (1 + rng_below(&r, 9)));
        text_free(&t);
    }
}
