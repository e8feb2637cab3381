/*
 * The two steps that fall back on scalar code, by themselves. A parse gives the right value even if
 * they give up on everything, so only this can see that they do their share.
 */
#include "base/unicode.h"
#include "engine/wide/numbers.h"
#include "engine/wide/unescape.h"
#include "wide/trial.h"

#if defined(JT_EMULATED) || defined(JT_ASSERTIONS) /* both make frames far larger */
const wide_sizes sizes = {FIRST_BYTES, MOST_BYTES, MOST_TOKENS, 1 << 20};
#else
const wide_sizes sizes = {FIRST_BYTES, MOST_BYTES, MOST_TOKENS, 64 << 10};
#endif

static bool is_missed(const char *number)
{
    static wide_window w;
    static uint64_t records[BATCH];
    jt_builder builder = {.arena = {.next = (uint8_t *)records, .left = sizeof records}};
    jt_pass pass = {.builder = &builder};
    w.pass = &pass;
    const size_t len = strlen(number);
    w.bytes = (const uint8_t *)number;
    w.readable = len;
    atom_pair pairs[8];
    FOR_EIGHT (i)
        pairs[i] = (atom_pair){0, (uint16_t)len};
    uint64_t words[8];
    texts_compared++;
    return convert_batch(&w, pairs, 8, words);
}

void check_batch_misses(void)
{
    static const char *const taken[] = {"0",
                                        "-0",
                                        "12345678",
                                        "12345678901234",
                                        "9999999999999999999",
                                        "-1234567890123",
                                        "0.0",
                                        "-0.00001",
                                        "1234567.12345678",
                                        "-123456.1234567890123456",
                                        "0.1000000000000000055511",
                                        "1.000000000000000000",
                                        "0.10000000149011612",
                                        "1234567.0625"};
    static const char *const missed[] = {"-12345678901234",
                                         "10000000000000000000",
                                         "12345678.5",
                                         "1e5",
                                         "0.12345678901234567890123",
                                         "0.99999999999999999",
                                         "1.0000000596046448",
                                         "8.00000524520874"};
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        MUST(!is_missed(taken[i]));
    for (size_t i = 0; i < COUNT_OF(missed); i++)
        MUST(is_missed(missed[i]));
}

static void add_escape(text *string, text *meaning, uint32_t code, bool capitals)
{
    uint8_t bytes[4];
    text_append(meaning, bytes, jt_put_utf8(bytes, code));
    if (code > 0xFFFF)
        text_printf(string, "\\u%04x", 0xD800 + ((code - 0x10000) >> 10));
    code = code > 0xFFFF ? 0xDC00 + code % 1024 : code;
    text_printf(string, capitals ? "\\u%04X" : "\\u%04x", code);
}

static void expect_decoded(text *string, text *meaning)
{
    uint8_t *const out = malloc(string->len + 64);
    MUST(out);
    text_add(string, "\"");
    const uint8_t *const in = (const uint8_t *)string->bytes;
    decoding d = {in, in + string->len - 1, in + string->len, out, 0};
    decode_string(&d);
    MUST(!d.faults && d.out == out + meaning->len);
    MUST(memcmp(out, meaning->bytes, meaning->len) == 0);
    free(out);
    text_clear(string);
    text_clear(meaning);
    texts_compared++;
}

void check_vector_unescaping(void)
{
    text string = {0}, meaning = {0};
    for (uint32_t code = 0; code <= 0x10FFFF; code += code < 0x900 || effort > 1 ? 1 : 211)
        if (!jt_is_surrogate(code))
            add_escape(&string, &meaning, code, code & 16);
    add_escape(&string, &meaning, 0x10FFFF, true);
    expect_decoded(&string, &meaning);

    static const uint32_t bounds[] = {0x80, 0x800, 0xD800, 0x110000};
    rng r = {3};
    for (size_t round = 0; round < 300 * effort; round++) {
        for (size_t parts = 1 + rng_below(&r, 60); parts > 0; parts--) {
            const size_t choice = rng_below(&r, round % 4 ? 16 : 12);
            const uint32_t code = (uint32_t)rng_below(&r, bounds[choice % 4]);
            if (choice < 8) {
                text_printf(&string, "\\%c", "\"\\/bfnrt"[choice]);
                text_add_byte(&meaning, (uint8_t) "\"\\/\b\f\n\r\t"[choice]);
            } else if (choice < 12) {
                const char *const plain = "\xC3\xA9udc00 plain" + 2 * (choice - 8);
                text_add(&string, plain);
                text_add(&meaning, plain);
            } else {
                add_escape(&string, &meaning, jt_is_surrogate(code) ? 0xFFFF : code, round & 4);
            }
        }
        expect_decoded(&string, &meaning);
    }
    text_free(&string);
    text_free(&meaning);
}
