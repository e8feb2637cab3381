/* Numbers and strings, through whole parses. */
#include <fenv.h>
#include <string.h>

#include "number/shapes.h"
#include "support/round_numbers.h"
#include "support/verify.h"
#include "wide/trial.h"

static void add_digits(rng *r, text *out, size_t count, bool may_lead_with_zero)
{
    for (size_t i = 0; i < count; i++)
        text_add_byte(out,
                      i || may_lead_with_zero ? '0' + rng_below(r, 10) : '1' + rng_below(r, 9));
}

/* Of up to `most` characters. */
static void add_plain_number(rng *r, text *out, size_t most)
{
    const bool negative = most > 8 && rng_one_in(r, 3);
    const size_t len = 1 + rng_below(r, most - negative), whole = 1 + rng_below(r, 9);
    text_add(out, negative ? "-" : "");
    if (most <= 8 || whole + 1 >= len || rng_one_in(r, 6)) {
        add_digits(r, out, len, len == 1);
        return;
    }
    add_digits(r, out, whole, whole == 1);
    text_add(out, ".");
    const size_t zeros = rng_one_in(r, 4) ? rng_below(r, len - whole) : 0;
    text_repeat(out, "0", zeros);
    add_digits(r, out, len - whole - 1 - zeros, true);
}

/* Nearly all without a sign or a point, and some next to where an integer's word changes. */
static void add_identifier(rng *r, text *out, size_t most)
{
    static const uint64_t bounds[] = {(uint64_t)1 << 49, (uint64_t)1 << 63, 10000000000000000000u};
    const size_t len = 1 + rng_below(r, most);
    if (rng_one_in(r, 30))
        add_plain_number(r, out, most);
    else if (most > 14 && rng_one_in(r, 8))
        text_printf(out, "%llu", (unsigned long long)(RNG_PICK(r, bounds) - rng_below(r, 2)));
    else
        add_digits(r, out, len, len == 1);
}

/* The midpoint of two doubles, cut or rounded to the 24 characters that a batch takes, or fewer. */
static void add_near_midpoint(rng *r, text *out)
{
    const int exponent = (int)rng_below(r, 30) - 7;
    const long double midpoint =
        (long double)(rng_next(r) >> 10 | 1 | (uint64_t)1 << 53) / (1ull << (53 - exponent));
    const size_t start = out->len, len = 24 - rng_below(r, rng_one_in(r, 2) ? 1 : 6);
    text_printf(out, "%.30Lf", midpoint);
    text_splice(out, start + len, out->len - start - len, "", 0);
    if (rng_one_in(r, 2) && out->bytes[out->len - 1] != '9')
        out->bytes[out->len - 1]++;
}

/* Against strtod, under each rounding mode, with every exception unmasked and none raised. */
void check_numbers(void)
{
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    static const size_t longest[] = {8, 9, 16, 17, 24, 26};
    rng r = {2};
    text json = {0};
    for (size_t round = 0; round < 80 * effort; round++) {
        const size_t family = round / 4 % (COUNT_OF(longest) + 4);
        text_clear(&json);
        for (size_t i = 0, count = 1 + rng_below(&r, 400); i < count; i++) {
            text_add(&json, i ? round % 3 ? "," : ",null, " : "[");
            if (family < COUNT_OF(longest))
                add_plain_number(&r, &json, longest[family]);
            else if (family == COUNT_OF(longest))
                add_near_midpoint(&r, &json);
            else if (family == COUNT_OF(longest) + 1 && round % 2)
                add_nearly_round_number(&r, &json);
            else if (family == COUNT_OF(longest) + 1)
                add_hard_number(&r, &json);
            else
                add_identifier(&r, &json, family % 2 ? 14 + round % 2 : 22);
        }
        text_add(&json, "]");

        const jt_options opt = wide_options(0);
        MUST(fesetround(modes[round % 4]) == 0 && feclearexcept(FE_ALL_EXCEPT) == 0);
        MUST(feenableexcept(round / 40 % 2 ? FE_ALL_EXCEPT : 0) != -1);
        jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
        MUST(fedisableexcept(FE_ALL_EXCEPT) != -1 && !fetestexcept(FE_ALL_EXCEPT));
        MUST(fegetround() == modes[round % 4] && fesetround(FE_TONEAREST) == 0);
        MUST(doc && (family == COUNT_OF(longest) + 1 || strcmp(jt_doc_engines(doc), "wide") == 0));
        const char *const what = verify_document(jt_root(doc), json.bytes, json.len, 0);
        if (what)
            fprintf(stderr, "%s\n", what);
        MUST(!what);
        texts_compared += jt_size(jt_root(doc));
        jt_doc_free(doc);
    }
    text_free(&json);
}

/* The numbers beside it decide which of the batch's five ways it takes. */
static void check_among_numbers(const char *form)
{
    static const char *const company[] = {"7", "123456789", "123456789012345678", "-7.5,-7.5",
                                          "7.5,7.50000000000000001"};
    const jt_options opt = wide_options(0);
    for (size_t i = 0; i < COUNT_OF(company); i++) {
        char json[100];
        const int len = snprintf(json, sizeof json, "[1,%s,%s,2,3,4,5,6,7]", form, company[i]);
        expect_as_oracle(json, (size_t)len, &opt, "wide");
    }
}

void check_number_forms(void)
{
    static const char letters[] = "01-.e";
    for (size_t len = 1, count = 5; len <= (effort > 1 ? 7u : 3u); len++, count *= 5)
        for (size_t n = 0; n < count; n++) {
            char form[8] = {0};
            for (size_t i = 0, rest = n; i < len; i++, rest /= 5)
                form[i] = letters[rest % 5];
            check_among_numbers(form);
        }
    static const char *const forms[] = {"-0.0", "-01.5", "00.5",     "1.2.3",     "-1.-2",
                                        "1+5",  "1/5",   "1234567.", "12345678.", "-123456."};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        check_among_numbers(forms[i]);

    /* A stray byte at every place of long ones, and every length of them. */
    static const char *const whole[] = {"-1.234567890123456789012345", "12345678901234567890"};
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        for (size_t at = 1; whole[i][at]; at++) {
            char form[32];
            snprintf(form, sizeof form, "%.*s", (int)at, whole[i]);
            check_among_numbers(form);
            snprintf(form, sizeof form, "%.*s%c5", (int)at, whole[i], ".;/"[at % 3]);
            check_among_numbers(form);
        }
}

void check_escapes(void)
{
    static const char *const pieces[] = {"\\n",
                                         "\\\\",
                                         "\\u0000",
                                         "\\u07FF",
                                         "\\ud83d\\ude00",
                                         "\\ud83d",
                                         "\\ude00",
                                         "\\ud83d\\n",
                                         "\\ud83da\\ude00",
                                         "\\ud83d\\ud83d\\ude00",
                                         "\\u12",
                                         "\\u12\\u1234",
                                         "\\u12\xC2\xB1",
                                         "\\x",
                                         "\\\xC3\xA9"};
    text json = {0};
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        for (size_t before = 48; before <= 64; before++)
            for (size_t way = 0; way < 4; way++) {
                text_clear(&json);
                text_add(&json, way & 1 ? "[\"\\u00e9" : "[\"abcd\\t");
                text_repeat(&json, "a", before - 6);
                text_add(&json, pieces[i]);
                text_add(&json, way & 2 ? "0123456789\\r\"]" : "\"]");
                const jt_options opt = wide_options(0),
                                 lenient = wide_options(JT_REPLACE_BAD_UNICODE);
                if (expect_as_oracle(json.bytes, json.len, &opt, "wide") == JT_ERR_SURROGATE)
                    expect_as_oracle(json.bytes, json.len, &lenient, "wide");
            }
    text_free(&json);
}
