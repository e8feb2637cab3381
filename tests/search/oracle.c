#include "search/oracle.h"

#include <string.h>

#include "support/must.h"

static bool is_container(const jt_node *node)
{
    return !node->is_key && jt_type_of(node->value) >= JT_ARRAY;
}

static size_t add(oracle *o, oracle_node node)
{
    if ((o->count & (o->count - 1)) == 0) {
        o->nodes = realloc(o->nodes, (2 * o->count + 1) * sizeof node);
        MUST(o->nodes);
    }
    o->nodes[o->count] = node;
    return o->count++;
}

static size_t add_value(oracle *o, jt_value value, size_t parent, size_t index)
{
    jt_node node = {.value = value};
    MUST(jt_span(value, &node.span) == JT_OK);
    node.text = (jt_str){jt_doc_text(o->doc).ptr + node.span.offset, node.span.len};
    jt_as_string(value, &node.text);
    return add(o, (oracle_node){node, parent, index});
}

oracle oracle_new(const jt_doc *doc)
{
    oracle o = {.doc = doc};
    size_t open = add_value(&o, jt_root(doc), 0, 0), next = 0;
    while (open > 0 || next < jt_size(jt_root(doc))) {
        const jt_value parent = o.nodes[open].node.value;
        if (next == jt_size(parent)) {
            next = o.nodes[open].index + 1;
            open = o.nodes[open].parent;
            continue;
        }
        jt_node key = {
            .value = jt_at(parent, next), .text = jt_key_at(parent, next), .is_key = true};
        if (jt_key_span(parent, next, &key.span) == JT_OK)
            add(&o, (oracle_node){key, open, next});
        open = add_value(&o, key.value, open, next);
        next = 0;
    }
    return o;
}

void oracle_free(oracle *o)
{
    free(o->nodes);
}

static bool same_node(const jt_node *a, const jt_node *b)
{
    return a->value.slot_ == b->value.slot_ && a->value.doc_ == b->value.doc_ &&
           a->is_key == b->is_key && a->span.offset == b->span.offset &&
           a->span.len == b->span.len && a->text.len == b->text.len && a->text.ptr == b->text.ptr;
}

/* ---- Queries --------------------------------------------------------------------------------- */

static int lower(char c, bool fold)
{
    return fold && c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static size_t first_hit(jt_str in, jt_str query, bool fold)
{
    for (size_t at = 0; at + query.len <= in.len; at++) {
        size_t same = 0;
        while (same < query.len && lower(in.ptr[at + same], fold) == lower(query.ptr[same], fold))
            same++;
        if (same == query.len)
            return at;
    }
    return SIZE_MAX;
}

static const char *compare_matches(const oracle *o, const jt_matches *matches, jt_str query,
                                   const jt_find_options *opt, size_t *count)
{
    const size_t cap = opt->max_matches ? opt->max_matches : SIZE_MAX;
    const bool keys = opt->flags & JT_FIND_KEYS, values = opt->flags & JT_FIND_VALUES;
    for (size_t i = 0; i < o->count; i++) {
        const jt_node *const node = &o->nodes[i].node;
        if (is_container(node) || (keys != values && node->is_key != keys))
            continue;
        const size_t hit = first_hit(node->text, query, opt->flags & JT_FIND_FOLD_CASE);
        if (hit == SIZE_MAX)
            continue;
        if (*count == cap)
            return jt_matches_capped(matches) && jt_matches_count(matches) == cap ? NULL
                                                                                  : "not capped";
        jt_match match;
        if (jt_matches_at(matches, *count, &match) != JT_OK)
            return "too few matches";
        if (!same_node(&match.node, node))
            return "another node";
        if (match.hit != hit)
            return "another hit in the node";
        ++*count;
    }
    if (*count > 0 && !jt_search_may_match(o->doc, query.ptr, query.len, opt))
        return "passed over at a glance";
    return jt_matches_count(matches) != *count ? "too many matches"
           : jt_matches_capped(matches)        ? "capped too early"
                                               : NULL;
}

const char *oracle_check_query(const oracle *o, jt_search *search, jt_str query,
                               const jt_find_options *opt)
{
    static char message[1024];
    jt_error err;
    size_t count = 0;
    jt_matches *const matches = jt_search_find(search, query.ptr, query.len, opt, &err);
    const char *const fault =
        matches ? compare_matches(o, matches, query, opt, &count) : err.message;
    jt_matches_free(matches);
    if (!fault)
        return NULL;
    snprintf(message, sizeof message, "%s at match %zu of %s, with flags %u and a cap of %zu",
             fault, count, quoted(query.ptr, query.len), opt->flags, (size_t)opt->max_matches);
    return message;
}

static void draw_query(const oracle *o, rng *r, text *query)
{
    static const char *const awkward[] = {"",  "\"", "\\", ",", ":",   " ", "n",   "u00",
                                          "0", "e",  "\n", "/", "\",", "[", "0,0", "\xEF\xBF\xBD"};
    text_clear(query);
    if (rng_one_in(r, 5)) {
        text_add(query, RNG_PICK(r, awkward));
        return;
    }
    const jt_str source =
        rng_one_in(r, 4) ? jt_doc_text(o->doc) : o->nodes[rng_below(r, o->count)].node.text;
    const size_t start = rng_one_in(r, 3) ? 0 : rng_below(r, source.len);
    const size_t wanted = 1 + rng_below(r, rng_one_in(r, 4) ? 200 : 6);
    text_append(query, source.ptr + start,
                wanted < source.len - start ? wanted : source.len - start);
    /* Another case for a letter, and a near miss for any other byte. */
    if (query->len > 0 && rng_one_in(r, 3))
        query->bytes[rng_below(r, query->len)] ^= 0x20;
}

const char *oracle_check_queries(const oracle *o, jt_search *search, rng *r, size_t rounds)
{
    text query = {0};
    const char *fault = NULL;
    for (size_t i = 0; i < rounds && !fault; i++) {
        draw_query(o, r, &query);
        jt_find_options opt = JT_FIND_OPTIONS_INIT;
        opt.flags = (uint32_t)rng_below(r, rng_one_in(r, 3) ? 8 : 2);
        if (rng_one_in(r, 3))
            opt.max_matches = 1 + rng_below(r, rng_one_in(r, 2) ? 4 : o->count);
        fault = oracle_check_query(o, search, (jt_str){query.bytes, query.len}, &opt);
    }
    text_free(&query);
    return fault;
}

/* ---- Offsets --------------------------------------------------------------------------------- */

static text pointer_of(const oracle *o, size_t i)
{
    text pointer = {0}, step = {0};
    text_add(&pointer, "");
    for (; i > 0; i = o->nodes[i].parent) {
        const jt_str key = jt_key_at(o->nodes[o->nodes[i].parent].node.value, o->nodes[i].index);
        text_clear(&step);
        text_add(&step, "/");
        if (!key.ptr)
            text_printf(&step, "%zu", o->nodes[i].index);
        for (size_t k = 0; key.ptr && k < key.len; k++) {
            if (key.ptr[k] == '~' || key.ptr[k] == '/')
                text_add(&step, key.ptr[k] == '~' ? "~0" : "~1");
            else
                text_append(&step, key.ptr + k, 1);
        }
        text_splice(&pointer, 0, 0, step.bytes, step.len);
    }
    text_free(&step);
    return pointer;
}

static bool pointer_agrees(const oracle *o, size_t i, size_t offset)
{
    text expected = pointer_of(o, i);
    char *const buffer = malloc(expected.len + 1);
    size_t len = SIZE_MAX;
    const bool agrees = buffer &&
                        jt_pointer_at(o->doc, offset, buffer, expected.len + 1, &len) == JT_OK &&
                        len == expected.len && memcmp(buffer, expected.bytes, len + 1) == 0;
    free(buffer);
    text_free(&expected);
    return agrees;
}

const char *oracle_check_offset(const oracle *o, size_t offset)
{
    size_t innermost = SIZE_MAX, index = SIZE_MAX;
    for (size_t i = 0; i < o->count && o->nodes[i].node.span.offset <= offset; i++)
        if (offset - o->nodes[i].node.span.offset < o->nodes[i].node.span.len)
            innermost = i;
    jt_node node;
    const jt_status status = jt_node_at(o->doc, offset, &node);
    if (innermost == SIZE_MAX)
        return status == JT_ERR_NOT_FOUND ? NULL : "a node outside the root";
    const oracle_node *const expected = &o->nodes[innermost];
    if (status != JT_OK || !same_node(&node, &expected->node))
        return "another node";
    if (is_container(&node) && jt_child_at(node.value, offset, &index) != JT_ERR_NOT_FOUND)
        return "a child at punctuation";
    jt_child_at(o->nodes[expected->parent].node.value, offset, &index);
    if (innermost > 0 && index != expected->index)
        return "another child";
    return pointer_agrees(o, innermost, offset) ? NULL : "another pointer";
}
