/* Short decimals may be read by a division. The caller's floating-point state must not show. */
#include <fenv.h>

#include "base/assert.h"
#include "struct/decoding.h"

enum { COUNT = 300 };

typedef struct readings {
    double values[COUNT];
    size_t count;
} readings;

static const jt_field reading_fields[] = {
    JT_ARRAY_FIELD(NULL, readings, values, JT_AS_DOUBLE(readings, values[0]),
                   JT_AS_INTEGER(readings, count), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};

static size_t divisions;

#ifdef JT_ASSERTIONS
void jt_witness_hook(const char *path)
{
    divisions += strcmp(path, "one division") == 0;
}
#endif

/* Of every length up to 17, with the point at every place. */
static text decimals(rng *r, readings *expected)
{
    text json = {0};
    for (size_t i = 0; i < COUNT; i++) {
        text_add(&json, i ? "," : "[");
        const size_t start = json.len, whole = 1 + rng_below(r, 13);
        text_add(&json, rng_one_in(r, 2) ? "-" : "");
        for (size_t k = 0, count = whole + 1 + rng_below(r, 16 - whole); k < count; k++) {
            const size_t least = k == 0 && whole > 1;
            text_printf(&json, "%s%zu", k == whole ? "." : "", least + rng_below(r, 10 - least));
        }
        expected->values[i] = strtod(json.bytes + start, NULL);
    }
    text_add(&json, "]");
    return json;
}

Test(decimals, are_rounded_to_nearest_in_every_mode_and_raise_no_flag)
{
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    rng r = {1};
    jt_options opt = {0};
    for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
        jt_decoder *const decoder = jt_decoder_new(reading_fields, &opt, NULL);
        divisions = 0;
        for (unsigned round = 0; round < 160; round++) {
            readings expected, found = {0};
            text json = decimals(&r, &expected);
            cr_assert(fesetround(modes[round % 4]) == 0 && feclearexcept(FE_ALL_EXCEPT) == 0);
            volatile double third = 1;
            if (round & 4)
                third /= 3;
            const int flags = fetestexcept(FE_ALL_EXCEPT);
            cr_assert_eq(jt_decode_text(decoder, json.bytes, json.len, &found, NULL), JT_OK);
            cr_assert(fetestexcept(FE_ALL_EXCEPT) == flags && fesetround(FE_TONEAREST) == 0);
            cr_assert_arr_eq(found.values, expected.values, sizeof found.values, "%s, round %u",
                             opt.kernel, round);
            text_free(&json);
        }
#ifdef JT_ASSERTIONS
        cr_expect_eq(divisions > 0, strncmp(opt.kernel, "avx", 3) == 0, "%s", opt.kernel);
#endif
        jt_decoder_free(decoder);
    }
}
