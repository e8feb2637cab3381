/*
 * JSONPath. The text is a query, a newline and a document; or only one of the two. The query is
 * refused with a place and a cause, or gives the same nodes twice, each with a path that is itself
 * a query for that place. A random query is held to the model, and then tried with a byte changed.
 */
#include <string.h>

#include "base/str.h"
#include "fuzz.h"
#include "jsonpath/query_model.h"
#include "support/allocator.h"

static void check_place(const selected *node, jt_value root)
{
    jt_jsonpath *const path = jt_jsonpath_new(node->place.bytes, node->place.len, NULL, NULL);
    MUST(jt_jsonpath_is_singular(path));
    jt_nodes *const nodes = jt_nodes_new(path, NULL);
    selection s = {0};
    MUST(select_all(nodes, root, &s) == JT_END);
    /* A later member with the same key may hide the node. */
    MUST(s.count == 0 || strcmp(s.nodes[0].place.bytes, node->place.bytes) == 0);
    selection_free(&s);
    jt_nodes_free(nodes);
    jt_jsonpath_free(path);
}

static void check_cursor(const jt_jsonpath *path, jt_value root, const counter *memory)
{
    jt_nodes *const nodes = jt_nodes_new(path, NULL);
    jt_nodes_set_max_work(nodes, 3000);
    selection first = {0}, second = {0};
    const jt_status status = select_all(nodes, root, &first);
    MUST(status == JT_END || status == JT_ERR_WORK_LIMIT || status == JT_ERR_TOO_LARGE ||
         status == JT_ERR_DEPTH);
    const size_t calls = memory->calls;
    MUST(select_all(nodes, root, &second) == status && selections_are_same(&first, &second));
    MUST(memory->calls == calls);
    MUST(first.count <= 1 || !jt_jsonpath_is_singular(path));
    if (first.count > 0 && first.nodes[first.count - 1].place.len <= JT_JSONPATH_MAX_LENGTH)
        check_place(&first.nodes[first.count - 1], root);
    selection_free(&first);
    selection_free(&second);
    jt_nodes_free(nodes);
}

static void check_query(const char *query, size_t len, jt_value root)
{
    char *const exact = malloc(len + !len); /* so that a stray read is caught */
    MUST(exact);
    memcpy(exact, query, len);
    counter memory;
    counter_init(&memory);
    const jt_options opt = counter_options(&memory);
    jt_error err;
    jt_jsonpath *const path =
        (len && *exact == '$' ? jt_jsonpath_new : jt_jsonpath_new_filter)(exact, len, &opt, &err);
    free(exact);
    if (path)
        check_cursor(path, root, &memory);
    else
        MUST((err.status == JT_ERR_JSONPATH || err.status == JT_ERR_TOO_LARGE ||
              err.status == JT_ERR_DEPTH) &&
             err.offset <= len && err.line > 0 && err.message != jt_status_name(err.status));
    jt_jsonpath_free(path);
    MUST(memory.blocks == 0);
}

static void check_random_query(const fuzz_case *c, rng *r, jt_value root)
{
    static const char strays[] = "$@.[]()?*,:!=<&|'\"\\- 01e";
    text query = {0};
    size_t found = 0;
    if (!model_agrees_on_a_query(r, root, &query, &found))
        fuzz_expect_same(c, query.bytes, "the model selects other nodes");
    const size_t at = rng_below(r, query.len);
    text_splice(&query, at, rng_one_in(r, 2), &RNG_PICK(r, strays), 1);
    check_query(query.bytes, query.len, root);
    text_free(&query);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    rng r = {jt_hash((jt_hash_seed){c.knobs, 0}, (jt_str){c.text, c.len})};
    const jt_options opt = fuzz_draw_options(&c);
    const char *const newline = memchr(c.text, '\n', c.len);
    const size_t len = newline ? (size_t)(newline - c.text) : c.len;
    text json = {0};
    model_document(&r, &json);
    jt_doc *const plain = jt_parse(json.bytes, json.len, NULL, NULL);
    jt_doc *const given =
        jt_parse(newline ? newline : c.text, c.len - (newline ? len : 0), &opt, NULL);
    check_query(c.text, len, jt_root(given ? given : plain));
    check_random_query(&c, &r, jt_root(plain));
    jt_doc_free(plain);
    jt_doc_free(given);
    text_free(&json);
    fuzz_case_free(&c);
    return 0;
}
