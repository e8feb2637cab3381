/*
 * The fast paths that only AArch64 has, against the scalar kernel. It needs no test framework, so
 * it runs under an emulator. The engines must be compiled with their witnesses.
 */
#include <fenv.h>
#include <inttypes.h>
#include <string.h>

#include "engine/dispatch.h"
#include "support/compare.h"
#include "support/generate.h"
#include "support/must.h"

static const char *watched = "";
static size_t passes;

void jt_witness_hook(const char *path);

void jt_witness_hook(const char *path)
{
    passes += strcmp(path, watched) == 0;
}

static void watch(const char *path)
{
    watched = path;
    passes = 0;
}

/* Closes the array in `json`, with room after it so that the fast loops take all of it. */
static void check_array(text *json, uint32_t flags)
{
    const jt_options neon = {.kernel = "neon", .flags = flags};
    const jt_options oracle = {.kernel = "scalar", .flags = flags};
    text_printf(json, "0%300s]", "");
    const char *const difference = compare_parses(json->bytes, json->len, &neon, &oracle);
    if (difference) {
        fprintf(stderr, "%s: %s\n", difference, quoted(json->bytes, json->len));
        exit(1);
    }
    text_clear(json);
    text_add(json, "[");
}

/* ---- Strings --------------------------------------------------------------------------------- */

/* Each length, with an odd byte at each place: in the string, or in the line break after it. */
static void check_strings(text *json)
{
    enum { LONGEST = 135 };
    static const char *const odd[] = {"\\n", "\xC3\xA9", "\x1F", "\xFF", "\\\""};
    jt_engine_prefer(JT_ENGINE_SHAPE);
    for (int len = 0; len <= LONGEST; len++) {
        for (int at = 0; at <= len; at++) {
            text_printf(json, "{\"%*s\":\"%*s%s%*s\"},", len, "", at, "",
                        odd[(size_t)(len + at) % JT_COUNT_OF(odd)], len - at, "");
            check_array(json, 0);
        }
        watch("general string");
        text_printf(json, "{\"a\":\"%*s\"\n},", len, "");
        check_array(json, 0);
        MUST(len > 126 || passes == 0);
    }
    watch("quote by nibbles");
    text_repeat(json, "{\"a\":\"short\"},", 100);
    check_array(json, 0);
    MUST(passes >= 100);
}

/* ---- Escapes --------------------------------------------------------------------------------- */

static void check_escapes(text *json, jt_engine engine)
{
    jt_engine_prefer(engine);
    /* Every code unit, in runs of each length. Those of the surrogates are lone, and replaced. */
    watch("single escape");
    rng r = {1};
    for (unsigned unit = 0; unit <= 0xFFFF;) {
        text_add(json, "\"");
        for (size_t left = 1 + rng_below(&r, 40); left > 0 && unit <= 0xFFFF; left--, unit++)
            text_printf(json, rng_below(&r, 2) ? "\\u%04x" : "\\u%04X", unit);
        text_add(json, "\",");
    }
    check_array(json, JT_REPLACE_BAD_UNICODE);
    MUST(passes > 0 && passes < 0x10000 / 8);

    /* In a run of either width, each byte that borders on the hex digits, at each place. */
    static const char borders[] = "\0\x10\x19\"/09:@AFG\\`afgpu\x7F\xB0\xC1";
    static const char *const runs[] = {"\\u0436", "\\u4E2d", "\\uD7fF", "\\u07Ff"};
    for (size_t run = 0; run < JT_COUNT_OF(runs); run++) {
        for (size_t at = 0; at < 9 * 6; at++) {
            for (size_t i = 0; i < sizeof borders - 1; i++) {
                text_add(json, "\"");
                text_repeat(json, runs[run], 9);
                json->bytes[2 + at] = borders[i];
                text_add(json, "\",");
                check_array(json, 0);
            }
        }
    }
}

/* ---- Decimals -------------------------------------------------------------------------------- */

static void add_digits(rng *r, size_t count, text *json)
{
    /* Runs of zeros and nines bring a decimal near a whole number. */
    const size_t sort = rng_below(r, 4);
    for (size_t i = 0; i < count; i++)
        text_add_byte(json, sort < 2 && i + 1 < count ? "09"[sort] : '0' + (int)rng_below(r, 10));
}

static void add_decimal(rng *r, text *json)
{
    text_add(json, rng_below(r, 2) ? "-" : "");
    const size_t sort = rng_below(r, 8);
    if (sort == 0) { /* halfway between two floats, or nearly */
        text_printf(json, "%zu.", ((size_t)1 << 24 | 1) + 2 * rng_below(r, 1000));
        add_digits(r, 1 + rng_below(r, 14), json);
    } else if (sort == 1) { /* the same for two doubles, whose step there is 2^-6 */
        const uint64_t whole = ((uint64_t)1 << 46) + rng_below(r, 1000000);
        text_printf(json, "%" PRIu64 ".%07zu%s", whole, (2 * rng_below(r, 64) + 1) * 78125,
                    rng_below(r, 2) ? "" : "1");
    } else {
        const size_t whole = rng_below(r, 15);
        text_add_byte(json, whole ? '1' + (unsigned)rng_below(r, 9) : '0');
        add_digits(r, whole - (whole > 0), json);
        text_add(json, ".");
        add_digits(r, 1 + rng_below(r, 23 - whole), json);
    }
    text_add(json, ",");
}

/* The caller's rounding mode must not count, and must stay as it was. So must its flags. */
static void check_decimals(text *json)
{
    enum { COUNT = 20000 };
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    jt_engine_prefer(JT_ENGINE_SHAPE);
    rng r = {2};
    for (size_t round = 0; round < 8; round++) {
        for (size_t i = 0; i < COUNT + round; i++)
            add_decimal(&r, json);
        text_add(json, "0]");
        const int mode = modes[round % 4], raised = round < 4 ? 0 : FE_INEXACT;
        MUST(fesetround(mode) == 0 && feclearexcept(FE_ALL_EXCEPT) == 0);
        MUST(feraiseexcept(raised) == 0);
        watch("four decimals");
        jt_doc *const doc = jt_parse(json->bytes, json->len, &(jt_options){.kernel = "neon"}, NULL);
        MUST(fetestexcept(FE_ALL_EXCEPT) == raised && fegetround() == mode);
        MUST(doc && passes > COUNT / 5 && fesetround(FE_TONEAREST) == 0);

        jt_doc *const oracle =
            jt_parse(json->bytes, json->len, &(jt_options){.kernel = "scalar"}, NULL);
        const char *const difference =
            compare_values(jt_root(doc), jt_root(oracle), COMPARE_ROUNDING);
        if (difference)
            fprintf(stderr, "%s\n", difference);
        MUST(!difference);
        jt_doc_free(doc);
        jt_doc_free(oracle);
        text_clear(json);
        text_add(json, "[");
    }
}

int main(void)
{
    text json = {0};
    text_add(&json, "[");
    check_strings(&json);
    check_escapes(&json, JT_ENGINE_SHAPE);
    check_escapes(&json, JT_ENGINE_TWO_PASS);
    check_decimals(&json);
    text_free(&json);
    puts("NEON's strings, escapes and decimals equal the scalar kernel's");
    return 0;
}
