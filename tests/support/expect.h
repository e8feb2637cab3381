/* Criterion assertions about parses. */
#ifndef SUPPORT_EXPECT_H
#define SUPPORT_EXPECT_H

#include <criterion/criterion.h>
#include <string.h>

#include "support/compare.h"
#include "support/text.h"
#include "support/verify.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A literal that may hold NULs, as a jt_str. */
#define BYTES(literal)                                                                             \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

/* Sanitizers make everything some ten times slower, so the tests give them less to do. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(JT_TINY)
#define UNLESS_SANITIZED(plain, sanitized) (sanitized)
#elif defined(__has_feature)
#define UNLESS_SANITIZED(plain, sanitized)                                                         \
    (__has_feature(address_sanitizer) ? (sanitized) : (plain))
#else
#define UNLESS_SANITIZED(plain, sanitized) (plain)
#endif

static inline jt_options options_with(uint32_t flags)
{
    jt_options opt = JT_OPTIONS_INIT;
    opt.flags = flags;
    return opt;
}

/* `difference` is from compare.h or verify.h. */
static inline void expect_same(const char *difference, const jt_options *opt, const char *json,
                               size_t len)
{
    if (difference)
        cr_assert_fail("%s\n  kernel %s, flags %#x, %u threads, %zu bytes: %s", difference,
                       opt->kernel ? opt->kernel : "default", opt->flags, opt->threads, len,
                       quoted(json, len));
}

static inline jt_doc *parse_valid(const char *json, uint32_t flags)
{
    const jt_options opt = options_with(flags);
    jt_error err;
    jt_doc *const doc = jt_parse(json, strlen(json), &opt, &err);
    expect_same(doc ? NULL : err.message, &opt, json, strlen(json));
    return doc;
}

/* Every kernel reads this strict JSON rightly. */
static inline void expect_valid(const char *json, size_t len, jt_options opt)
{
    for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++)
        expect_same(verify_parse(json, len, &opt), &opt, json, len);
}

/* Every kernel refuses the text, with one and the same error. */
static inline jt_error expect_refused(const char *json, size_t len, jt_options opt,
                                      jt_status status, size_t offset)
{
    jt_error err, first = {0};
    for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
        const jt_doc *const doc = jt_parse(json, len, &opt, &err);
        if (doc || err.status != status || err.offset != offset)
            cr_assert_fail("%s at %zu (%s), and not %s at %zu\n  kernel %s, flags %#x: %s",
                           jt_status_name(err.status), err.offset, err.message,
                           jt_status_name(status), offset, opt.kernel, opt.flags,
                           quoted(json, len));
        if (k == 0)
            first = err;
        expect_same(compare_errors(&err, &first), &opt, json, len);
    }
    return first;
}

static inline bool string_is(jt_value v, const char *expected)
{
    jt_str s;
    return jt_as_string(v, &s) == JT_OK && jt_str_equals(s, expected);
}

static inline bool integer_is(jt_value v, int64_t expected)
{
    int64_t value;
    return jt_as_int64(v, &value) == JT_OK && value == expected;
}

#endif
