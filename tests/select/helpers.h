#ifndef TESTS_SELECT_HELPERS_H
#define TESTS_SELECT_HELPERS_H

#include "engine/dispatch.h"
#include "jtape/select.h"
#include "jtape/write.h"
#include "support/expect.h"

/* From paths that are parted by spaces. */
static inline jt_selection *select_valid(const char *list)
{
    char *const copy = strdup(list), *rest;
    const char *paths[16];
    size_t count = 0;
    for (char *path = strtok_r(copy, " ", &rest); path; path = strtok_r(NULL, " ", &rest))
        paths[count++] = path;
    jt_error err;
    jt_selection *const selection = jt_selection_new(paths, count, NULL, &err);
    cr_assert(selection, "%s: %s", list, err.message);
    free(copy);
    return selection;
}

static inline void expect_printed(jt_value v, const char *expected)
{
    char *const printed = jt_to_json(v, NULL, NULL, NULL);
    cr_assert(printed);
    cr_expect_str_eq(printed, expected);
    free(printed);
}

/* {"data":[...],"meta":{"id":7}}, of about `size` bytes. Most of each record never changes. */
static inline text long_document(size_t size)
{
    text json = {0};
    text_add(&json, "{\"data\":[");
    for (unsigned i = 0; json.len < size; i++)
        text_printf(&json,
                    "%s{\"n\":%u,\"kind\":\"plain\",\"on\":true,\"size\":120,\"x\":%u.25,\"text\":"
                    "\"a line of text that nobody wants, number %u\"}",
                    i ? "," : "", i, i % 977, i * 7);
    text_add(&json, "],\"meta\":{\"id\":7}}");
    return json;
}

static inline bool has_simd(void)
{
    return jt_kernel_name(1);
}

#endif
