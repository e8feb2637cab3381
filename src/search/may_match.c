/* jt_search_may_match: a token can hold the query only as it is typed, or by way of an escape. */
#include "document/doc.h"
#include "engine/tokens/tables.h"
#include "jtape/search.h"
#include "search/sift.h"

/* Whether four bytes from all along the query stand somewhere in the text, as in a hit. */
static bool passes_probes(const jt_doc *doc, jt_str query, bool folds)
{
    jt_probe probes[JT_PROBES];
    for (size_t p = 0; p < JT_PROBES; p++) {
        const size_t offset = p * (query.len - 1) / (JT_PROBES - 1);
        const uint8_t fold = folds ? 0x20 : 0;
        probes[p] = (jt_probe){offset, (uint8_t)query.ptr[offset] | fold, fold};
    }
    return query.len <= doc->text.len &&
           jt_sift_of(doc->settings.kernel)(probes, (const uint8_t *)doc->text.ptr, 0,
                                            doc->text.len - query.len + 1)
               .bits;
}

/* The character of the valid escape at `p`, or 0x80 for any past ASCII. */
static uint8_t escaped_character(const char *p)
{
    if (p[1] != 'u')
        return jt_bytes.escaped[(uint8_t)p[1]];
    if (p[2] != '0' || p[3] != '0' || p[4] > '7')
        return 0x80;
    return (uint8_t)((p[4] - '0') << 4 | ((p[5] & 0xF) + (p[5] > '9' ? 9 : 0)));
}

static bool has_escape_of_query(jt_str text, jt_str query, bool folds)
{
    const char *p = memchr(text.ptr, '\\', text.len), *const end = text.ptr + text.len;
    if (!p)
        return false;
    const uint8_t fold = folds ? 0x20 : 0;
    bool in_query[256] = {false};
    for (size_t i = 0; i < query.len; i++)
        in_query[jt_min((uint8_t)query.ptr[i], 0x80) | fold] = true;
    for (; p; p = memchr(p + 2, '\\', (size_t)(end - p - 2)))
        if (in_query[escaped_character(p) | fold])
            return true;
    return false;
}

bool jt_search_may_match(const jt_doc *doc, const char *text, size_t len,
                         const jt_find_options *opt)
{
    /* A comment may hold a backslash that is no escape, and a replaced byte is not as typed. */
    if (!doc || !doc->root || !doc->text.ptr || doc->edits || !text || len == 0 ||
        doc->settings.flags & (JT_ALLOW_COMMENTS | JT_REPLACE_BAD_UNICODE | JT_ONE_VALUE))
        return true;
    const bool folds = opt && opt->flags & JT_FIND_FOLD_CASE;
    return passes_probes(doc, (jt_str){text, len}, folds) ||
           (len <= doc->text.len && has_escape_of_query(doc->text, (jt_str){text, len}, folds));
}
