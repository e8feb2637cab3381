/* Assertions for the suites of all three shims. */
#ifndef TESTS_SHIM_EXPECT_H
#define TESTS_SHIM_EXPECT_H

#include <criterion/criterion.h>
#include <string.h>

#include "observe.h"

/* On a host that the shim does not vouch for, every call must be passed on instead. */
static inline void expect_counts(uint64_t fast, uint64_t passed_on, const char *what)
{
    if (!jt_shim_vouched_version()) {
        passed_on += fast;
        fast = 0;
    }
    const jt_shim_counts seen = new_counts();
    cr_assert(seen.fast == fast && seen.passed_on == passed_on,
              "%s: %d fast and %d passed on, not %d and %d", quoted(what, strlen(what)),
              (int)seen.fast, (int)seen.passed_on, (int)fast, (int)passed_on);
}

static inline void expect_same(unsigned way, const char *bytes, size_t len)
{
    const char *const found = difference(way, bytes, len);
    if (found)
        cr_assert_fail("%s", found);
}

typedef enum path { PASSED_ON, FAST } path;

static inline void expect_path(path expected, unsigned way, const char *json)
{
    new_counts();
    expect_same(way, json, strlen(json));
    expect_counts(expected == FAST, expected == PASSED_ON, json);
}

#endif
