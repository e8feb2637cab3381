/* What the tests of editing share. */
#ifndef TESTS_EDIT_HELPERS_H
#define TESTS_EDIT_HELPERS_H

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "jtape/edit.h"
#include "jtape/write.h"

static inline jt_doc *parse_with(const char *json, uint32_t flags)
{
    jt_options opt = JT_OPTIONS_INIT;
    opt.flags = flags;
    jt_doc *const doc = jt_parse(json, strlen(json), &opt, NULL);
    cr_assert(doc, "does not parse: %.200s", json);
    return doc;
}

static inline jt_doc *parse(const char *json)
{
    return parse_with(json, 0);
}

/* Numbers that have spans are written as typed. For free(). */
static inline char *json_of(jt_value v)
{
    jt_write_options opt = JT_WRITE_OPTIONS_INIT;
    opt.flags = JT_WRITE_NUMBERS_AS_TYPED;
    char *const json = jt_to_json(v, NULL, &opt, NULL);
    cr_assert(json);
    return json;
}

static inline void expect_json(jt_value v, const char *expected)
{
    char *const json = json_of(v);
    cr_assert(strcmp(json, expected) == 0, "got %.300s, expected %.300s", json, expected);
    free(json);
}

static inline bool equal(jt_value a, jt_value b)
{
    bool same = false;
    cr_assert_eq(jt_equal(a, b, &same), JT_OK);
    return same;
}

#define EXPECT_REASON(value, reason) cr_assert_eq(jt_status_of(value), reason)
#define EXPECT_MADE(value) EXPECT_REASON(value, JT_OK)

#endif
