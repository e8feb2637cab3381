/* What the search tests share. */
#ifndef SEARCH_CHECKS_H
#define SEARCH_CHECKS_H

#include <criterion/criterion.h>
#include <string.h>

#include "search/oracle.h"

#define ASSERT_AGREES(check)                                                                       \
    do {                                                                                           \
        const char *const fault = (check);                                                         \
        if (fault)                                                                                 \
            cr_assert_fail("%s", fault);                                                           \
    } while (0)

static inline jt_doc *parse_with_spans(const char *json, size_t len, uint32_t flags)
{
    const jt_options opt = {.flags = JT_KEEP_SPANS | flags, .gpu = JT_GPU_OFF};
    jt_error err;
    jt_doc *const doc = jt_parse(json, len, &opt, &err);
    cr_assert(doc, "%s at %zu of %s", err.message, err.offset, quoted(json, len));
    return doc;
}

static inline jt_search *prepare(const jt_doc *doc, const char *kernel, uint32_t threads,
                                 uint32_t gpu)
{
    const jt_options opt = {.threads = threads, .kernel = kernel, .gpu = gpu};
    jt_error err;
    jt_search *const search = jt_search_new(doc, &opt, &err);
    cr_assert(search, "%s", err.message);
    return search;
}

static inline const char *check_text(const oracle *o, jt_search *search, const char *query,
                                     uint32_t flags, uint64_t cap)
{
    const jt_find_options opt = {.flags = flags, .max_matches = cap};
    return oracle_check_query(o, search, (jt_str){query, strlen(query)}, &opt);
}

#endif
