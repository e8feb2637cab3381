#include "edit/properties.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jtape/write.h"
#include "support/compare.h"
#include "support/text.h"

typedef struct place {
    jt_value parent, value; /* the root's parent is missing */
    size_t index;
} place;

static place pick_place(rng *r, const jt_doc *doc)
{
    place p = {.value = jt_root(doc)};
    while (jt_size(p.value) > 0 && !rng_one_in(r, p.parent.slot_ ? 2 : 16)) {
        p.parent = p.value;
        p.index = rng_below(r, jt_size(p.parent));
        p.value = jt_at(p.parent, p.index);
    }
    return p;
}

static jt_item pick_item(rng *r, const jt_doc *doc)
{
    const jt_item items[] = {jt_make_int64((int64_t)rng_below(r, 3)),
                             jt_make_string("a/\n~"),
                             jt_make_array(),
                             jt_make_object(),
                             jt_make_copy(pick_place(r, doc).value),
                             jt_make_move(pick_place(r, doc).value),
                             jt_make_move(pick_place(r, doc).value)};
    return RNG_PICK(r, items);
}

/* One that fails, such as a move into itself, changes nothing. */
void edit_at_random(rng *r, jt_doc *doc)
{
    static const char *const keys[] = {"a", "b", "", "~/"};
    const place p = pick_place(r, doc);
    const jt_item item = pick_item(r, doc);
    const size_t kind = rng_below(r, 5);
    const jt_value into = kind == 0 || !p.parent.slot_ ? p.value : p.parent;
    if (kind <= 1 && jt_type_of(into) == JT_OBJECT)
        jt_set(doc, into, RNG_PICK(r, keys), item);
    else if (kind <= 1)
        jt_insert_at(doc, into, rng_below(r, jt_size(into) + 1), item);
    else if (!p.parent.slot_)
        jt_set_root(doc, item);
    else if (kind == 2)
        jt_set_at(doc, p.parent, p.index, item);
    else
        jt_remove_at(doc, p.parent, p.index);
}

const char *check_diff(jt_value from, jt_value to)
{
    const jt_options opt = {.flags = JT_ALLOW_NAN_INF | JT_KEEP_SPANS};
    jt_doc *const patches = jt_doc_new(&opt, NULL), *const copy = jt_doc_new(&opt, NULL);
    const jt_value patch = jt_diff(patches, from, to);
    const jt_value result = jt_set_root(copy, jt_make_copy(from));
    bool were_equal = false, are_equal = false;
    jt_error err;
    jt_equal(from, to, &were_equal);
    const char *fault = NULL;
    if (jt_patch(copy, result, patch, NULL, &err) != JT_OK)
        fault = err.message;
    else if (jt_equal(result, to, &are_equal) != JT_OK || !are_equal)
        fault = "the patch gives another value";
    else if (were_equal != (jt_size(patch) == 0))
        fault = "equal values have a patch";
    jt_doc_free(patches);
    jt_doc_free(copy);
    return fault;
}

/* ---- Kept text ------------------------------------------------------------------------------- */

/* Puts white space or a comment beside some token. False if the text does not parse. */
static bool strew_gap(rng *r, text *t, const jt_options *opt)
{
    static const char *const gaps[] = {" ",       "\n",         "\r\n  ",   "\n\n\t",
                                       "\n    ",  "/*],\"*/",   " // ']\n", "\n  //\\\n ",
                                       "/*\n*/ ", "//\u2028\f", "\u00A0"};
    const size_t kinds = opt->flags & JT_ALLOW_JSON5 ? 11 : opt->flags & JT_ALLOW_COMMENTS ? 9 : 5;
    jt_doc *const doc = jt_parse(t->bytes, t->len, opt, NULL);
    if (!doc)
        return false;
    const place p = pick_place(r, doc);
    jt_range span;
    if (rng_one_in(r, 3) || jt_key_span(p.parent, p.index, &span) != JT_OK)
        jt_span(p.value, &span);
    const size_t end = span.offset + span.len, inside = strchr("[{", t->bytes[span.offset]) != NULL;
    const size_t places[] = {span.offset, end, end + (end < t->len && t->bytes[end] == ','),
                             span.offset + inside, end - inside};
    const char *const gap = gaps[rng_below(r, kinds)];
    jt_doc_free(doc);
    text_splice(t, RNG_PICK(r, places), 0, gap, strlen(gap));
    return true;
}

static text kept_text(const jt_doc *doc)
{
    const jt_write_options keep = {.flags = JT_WRITE_KEEP_TEXT | JT_WRITE_NAN_INF};
    text t = {0};
    t.bytes = jt_to_json(jt_root(doc), &t.len, &keep, NULL);
    return t;
}

static bool is_written_as(const jt_doc *doc, const text *expected)
{
    const text written = kept_text(doc);
    const bool same =
        written.len == expected->len && memcmp(written.bytes, expected->bytes, written.len) == 0;
    free(written.bytes);
    return same;
}

static const char *check_one_new_value(rng *r, jt_doc *doc, const text *t)
{
    const place p = pick_place(r, doc);
    jt_range span;
    jt_span(p.value, &span);
    jt_set_pointer(doc, p.value, "", jt_make_int64(7));
    text expected = {0};
    text_append(&expected, t->bytes, t->len);
    text_splice(&expected, span.offset, span.len, "7", 1);
    const bool same = is_written_as(doc, &expected);
    text_free(&expected);
    return same ? NULL : "one new value changes other bytes";
}

static const char *check_edited(const jt_doc *doc, const text *t, jt_options opt)
{
    static char message[2048];
    const text written = kept_text(doc);
    jt_error err;
    opt.flags |= opt.flags & JT_ALLOW_JSON5 ? JT_ALLOW_NAN_INF : 0;
    jt_doc *const again = jt_parse(written.bytes, written.len, &opt, &err);
    const char *const fault = again ? compare_values(jt_root(doc), jt_root(again), 0) : err.message;
    if (fault)
        snprintf(message, sizeof message, "%s\n-- from\n%.900s\n-- to\n%.900s", fault, t->bytes,
                 written.bytes);
    jt_doc_free(again);
    free(written.bytes);
    return fault ? message : NULL;
}

const char *check_kept_text(rng *r, const char *json, size_t len, uint32_t flags)
{
    const jt_options opt = {.flags = flags | JT_KEEP_SPANS, .gpu = JT_GPU_OFF};
    text t = {0};
    text_append(&t, json, len);
    for (size_t n = rng_below(r, 16); n > 0 && strew_gap(r, &t, &opt);)
        n--;
    jt_doc *const doc = jt_parse(t.bytes, t.len, &opt, NULL);
    const char *fault = !doc || is_written_as(doc, &t) ? NULL : "a text without edits changes";
    if (doc && !fault && rng_one_in(r, 4))
        fault = check_one_new_value(r, doc, &t);
    for (size_t n = doc ? 1 + rng_below(r, 8) : 0; n > 0 && !fault; n--) {
        edit_at_random(r, doc);
        fault = check_edited(doc, &t, opt);
    }
    jt_doc_free(doc);
    text_free(&t);
    return fault;
}
