/*
 * Usage: digest TEXTS. Sends the texts of make_texts.c through each part of the library, and prints
 * a hash of each part's values and errors. Every kernel on every CPU must give the same hashes. It
 * needs only ISO C, so it also runs where there is no system.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jtape/edit.h"
#include "jtape/schema.h"
#include "jtape/search.h"
#include "jtape/select.h"
#include "jtape/stream.h"
#include "struct/event.h"
#include "struct/sample.h"
#include "support/must.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* ---- Hashing, the same on every CPU ---------------------------------------------------------- */

static uint32_t digest;

static void add_number(uint64_t n)
{
    digest = (digest ^ (uint32_t)n) * 16777619u;
    digest = (digest ^ digest >> 15 ^ (uint32_t)(n >> 32)) * 16777619u;
}

static void add_bytes(const char *bytes, size_t len)
{
    add_number(len);
    for (size_t i = 0; i < len; i++)
        digest = (digest ^ (uint8_t)bytes[i]) * 16777619u;
}

static void add_string(const char *string)
{
    add_bytes(string, strlen(string));
}

/* Returns whether there was none. */
static bool add_error(const jt_error *err)
{
    add_number(err->status);
    add_number(err->offset);
    add_number(err->line);
    add_number(err->column);
    add_string(err->message);
    return err->status == JT_OK;
}

static void add_value(jt_value v)
{
    const double real = jt_double_or(v, 0);
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    jt_str text = {NULL, 0};
    jt_range span = {0, 0};
    if (jt_as_string(v, &text) != JT_OK)
        add_number(jt_as_number_text(v, &text));
    add_number(jt_type_of(v) + 8 * jt_bool_or(v, false) + 16 * jt_span(v, &span));
    add_number(bits);
    add_number((uint64_t)jt_int64_or(v, 1) + jt_uint64_or(v, 2));
    add_number((uint64_t)span.offset << 32 | span.len);
    add_bytes(text.ptr, text.len);
    for (jt_iter it = jt_iterate(v); jt_next(&it);) {
        add_bytes(it.key.ptr, it.key.len);
        add_value(it.value);
    }
}

static void add_written(jt_value v, uint32_t flags, uint32_t indent)
{
    jt_error err;
    size_t len = 0;
    char *const json =
        jt_to_json(v, &len, &(jt_write_options){.flags = flags, .indent = indent}, &err);
    if (add_error(&err))
        add_bytes(json, len);
    jt_json_free(json);
}

/* Frees the writer. */
static void add_writer(jt_writer *w)
{
    add_number(jt_writer_finish(w, NULL));
    add_bytes(jt_writer_text(w).ptr, jt_writer_text(w).len);
    jt_writer_free(w);
}

/* ---- The parts ------------------------------------------------------------------------------- */

/* One text, and what lasts from text to text. */
typedef struct trial {
    jt_str json;
    size_t number;
    jt_options opt;
    jt_doc *doc;      /* the text, with spans; without a root if it is not valid */
    jt_doc *previous; /* the last valid text before it */
    jt_doc *reused, *selected;
    jt_nodes *nodes;
    jt_validator *validator;
    jt_decoder *decoders[2];
} trial;

static void digest_parsing(const trial *t)
{
    static const uint32_t flags[] = {
        JT_COPY_INPUT,          JT_ONE_VALUE,   JT_REJECT_DUPLICATES,
        JT_REPLACE_BAD_UNICODE, JT_ALLOW_JSON5, JT_ALLOW_TRAILING_COMMAS | JT_ALLOW_NAN_INF,
        JT_ALLOW_COMMENTS};
    jt_error err;
    add_value(jt_root(t->doc));
    jt_parse_into(t->reused, t->json.ptr, t->json.len, &err);
    add_error(&err);
    add_value(jt_root(t->reused));

    jt_options opt = t->opt;
    opt.flags = flags[t->number % COUNT_OF(flags)];
    jt_doc *const doc = jt_parse(t->json.ptr, t->json.len, &opt, &err);
    add_error(&err);
    add_value(jt_root(doc));
    jt_doc_free(doc);
}

static void digest_writing(const trial *t)
{
    static const uint32_t flags[] = {JT_WRITE_ASCII, JT_WRITE_HTML_SAFE, JT_WRITE_SORT_KEYS,
                                     JT_WRITE_NUMBERS_AS_TYPED, JT_WRITE_TABS};
    add_written(jt_root(t->reused), 0, 0);
    add_written(jt_root(t->doc), flags[t->number % COUNT_OF(flags)], (uint32_t)(t->number % 2));

    jt_writer *const w =
        jt_writer_new(&(jt_write_options){.flags = JT_WRITE_REPLACE_BAD_UNICODE}, NULL);
    jt_write_begin_array(w);
    jt_write_stringn(w, t->json.ptr, t->json.len < 200 ? t->json.len : t->number % 200);
    for (jt_iter it = jt_iterate(jt_root(t->doc)); jt_next(&it);) {
        jt_write_int64(w, jt_int64_or(it.value, -1));
        jt_write_double(w, jt_double_or(it.value, 0.5));
        jt_write_fixed(w, jt_double_or(it.value, 0.5), (unsigned)(t->number % 19));
    }
    jt_write_end_array(w);
    add_writer(w);
}

static void digest_editing(const trial *t)
{
    jt_options opt = t->opt;
    opt.flags = t->number % 2 ? JT_KEEP_SPANS : 0;
    const jt_str before = jt_doc_text(t->previous);
    jt_doc *const doc = jt_parse(before.ptr, before.len, &opt, NULL), *const patch =
                                                                          jt_doc_new(&opt, NULL);
    add_written(jt_diff(patch, jt_root(doc), jt_root(t->doc)), 0, 0);
    add_number(jt_patch(doc, jt_root(doc), jt_root(patch), NULL, NULL));
    add_written(jt_root(doc), opt.flags ? JT_WRITE_KEEP_TEXT : 0, 0);

    const jt_value root = jt_set_root(doc, jt_make_object());
    const jt_value list = jt_set(doc, root, "list", jt_make_array());
    for (size_t len = 0; len < 40 && len < t->json.len; len++) {
        jt_setn(doc, root, t->json.ptr + len / 2, len - len / 2, jt_make_double((double)len / 8));
        jt_append(doc, list, jt_make_stringn(t->json.ptr, len));
        jt_insert_at(doc, list, len / 2, jt_make_uint64((uint64_t)t->number << len << 20));
    }
    add_number(jt_remove_at(doc, list, t->number % 50));
    add_number(jt_merge_patch(doc, root, jt_root(t->doc)));
    add_written(jt_root(doc), 0, 0);
    jt_doc_free(patch);
    jt_doc_free(doc);
}

/* Decodes by both routes, and encodes what they give. */
static void digest_structs(const trial *t)
{
    for (size_t i = 0; i < 4; i++) {
        const jt_field *const fields = i % 2 ? event_fields : sample_fields;
        union {
            sample sample;
            event event;
        } out;
        memset(&out, 0, sizeof out);
        jt_struct_error err;
        jt_decoder *const decoder = t->decoders[i % 2];
        const jt_status status = i < 2
                                     ? jt_decode_text(decoder, t->json.ptr, t->json.len, &out, &err)
                                     : jt_decode_value(decoder, jt_root(t->doc), &out, &err);
        add_string(err.message);
        if (status != JT_OK)
            continue;
        add_number(i % 2 ? out.event.paid.cents
                         : (uint64_t)out.sample.i16 + out.sample.items[0].qty);
        jt_writer *const w = jt_writer_new(NULL, NULL);
        jt_encode(w, fields, &out, &err);
        add_string(err.message);
        add_writer(w);
    }
}

static void digest_selecting(const trial *t)
{
    jt_error err;
    jt_parse_into(t->selected, t->json.ptr, t->json.len, &err);
    add_error(&err);
    add_written(jt_root(t->selected), 0, 0);
}

static void digest_querying(const trial *t)
{
    jt_value v;
    jt_nodes_start(t->nodes, jt_root(t->doc));
    while (jt_nodes_next(t->nodes, &v, NULL) == JT_OK)
        add_value(v);
    add_number(jt_size(jt_pointer(jt_root(t->doc), "/1/0")));

    jt_search *const search = jt_search_new(t->doc, &t->opt, NULL);
    jt_matches *const matches = jt_search_find(
        search, "E1", 1 + t->number % 2, &(jt_find_options){.flags = JT_FIND_FOLD_CASE}, NULL);
    jt_match match;
    for (size_t i = 0; jt_matches_at(matches, i, &match) == JT_OK; i++)
        add_number((uint64_t)match.node.span.offset << 32 | match.hit);
    jt_matches_free(matches);
    jt_search_free(search);
}

/* As lines, as documents, as elements, or as one document to check; in chunks of many sizes. */
static void digest_streaming(const trial *t)
{
    const size_t way = t->number % 4 ^ t->number / 4 % 4, chunk = 1 + t->number * 7 % 300;
    const jt_stream_options opt = {.parse = &t->opt,
                                   .flags = way == 1 ? JT_STREAM_CONCATENATED : 0,
                                   .elements = way == 2 ? "" : NULL};
    jt_stream *const stream = jt_stream_new(&opt, NULL);
    jt_record record;
    jt_error err = {.status = JT_NEED_INPUT};
    for (size_t at = 0; err.status != JT_END && (way != 3 || err.status == JT_NEED_INPUT);) {
        if (err.status == JT_NEED_INPUT && at < t->json.len) {
            const size_t len = t->json.len - at < chunk ? t->json.len - at : chunk;
            MUST(jt_stream_push(stream, t->json.ptr + at, len, NULL) == JT_OK);
            at += len;
        } else if (err.status == JT_NEED_INPUT) {
            jt_stream_finish(stream);
        }
        (way == 3 ? jt_stream_check : jt_stream_next)(stream, &record, &err);
        if (err.status != JT_NEED_INPUT && err.status != JT_END && add_error(&err) && way != 3) {
            add_number((uint64_t)record.offset << 32 | record.line);
            add_value(record.root);
        }
    }
    jt_stream_free(stream);
}

static void digest_validating(const trial *t)
{
    const jt_violation *violations;
    size_t count = 0;
    add_number(jt_validate_explain(t->validator, jt_root(t->doc), 20, &violations, &count, NULL));
    for (size_t i = 0; i < count; i++) {
        add_bytes(violations[i].pointer.ptr, violations[i].pointer.len);
        add_string(violations[i].message);
    }
}

static const struct {
    const char *name;
    void (*run)(const trial *t);
} parts[] = {{"parsing", digest_parsing},     {"writing", digest_writing},
             {"editing", digest_editing},     {"structs", digest_structs},
             {"selecting", digest_selecting}, {"querying", digest_querying},
             {"streaming", digest_streaming}, {"validating", digest_validating}};

/* ---- The texts ------------------------------------------------------------------------------- */

static void run_texts(trial *t, FILE *file, uint32_t *digests)
{
    jt_options with_spans = t->opt;
    with_spans.flags = JT_KEEP_SPANS | JT_COPY_INPUT;
    t->previous = jt_parse("[]", 2, &with_spans, NULL);
    for (char line[16]; fgets(line, sizeof line, file); t->number++) {
        const size_t len = strtoul(line, NULL, 10);
        char *const json = malloc(len + !len);
        MUST(json && fread(json, 1, len, file) == len);
        t->json = (jt_str){json, len};
        t->doc = jt_parse(json, len, &with_spans, NULL);
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            digest = digests[i];
            parts[i].run(t);
            digests[i] = digest;
        }
        if (t->doc) {
            jt_doc_free(t->previous);
            t->previous = t->doc;
        }
        free(json);
    }
    jt_doc_free(t->previous);
    MUST(t->number > 1000);
}

static void run_kernel(const char *kernel, FILE *file, uint32_t *digests)
{
    static const char query[] = "$..[?@ > 1e3 || length(@) == 3 || search(@, '[a-f]{2}\\\\p{L}')]";
    static const char *const paths[] = {"$[*][*][0]", "$[*].id", "$[2]", "$.paid.cents"};
    static const char rules[] =
        "{\"items\":{\"$ref\":\"#\"},\"uniqueItems\":true,\"additionalProperties\":{\"$ref\":\"#\"}"
        ","
        "\"properties\":{\"paint\":{\"enum\":[\"red\",1]},\"a key of over sixteen bytes\":false},"
        "\"propertyNames\":{\"pattern\":\"^[^q-t]*$\"},\"maxLength\":12,\"minimum\":-1e17,"
        "\"multipleOf\":0.0000003000000000000000007}";

    trial t = {.opt = {.kernel = kernel, .max_depth = 100}};
    jt_options selecting = t.opt;
    jt_selection *const selection = jt_selection_new(paths, COUNT_OF(paths), NULL, NULL);
    selecting.select = selection;
    jt_jsonpath *const path = jt_jsonpath_new(query, strlen(query), NULL, NULL);
    jt_doc *const schema_text =
        jt_parse(rules, strlen(rules), &(jt_options){.flags = JT_KEEP_SPANS}, NULL);
    jt_schema *const schema = jt_schema_new(jt_root(schema_text), NULL, NULL);
    t.reused = jt_doc_new(&t.opt, NULL);
    t.selected = jt_doc_new(&selecting, NULL);
    t.nodes = jt_nodes_new(path, NULL);
    t.validator = jt_validator_new(schema, NULL);
    t.decoders[0] = jt_decoder_new(sample_fields, &t.opt, NULL);
    t.decoders[1] = jt_decoder_new(event_fields, &t.opt, NULL);
    MUST(selection && t.reused && t.selected && t.nodes && t.validator && t.decoders[0] &&
         t.decoders[1]);

    run_texts(&t, file, digests);

    jt_decoder_free(t.decoders[0]);
    jt_decoder_free(t.decoders[1]);
    jt_validator_free(t.validator);
    jt_nodes_free(t.nodes);
    jt_doc_free(t.selected);
    jt_doc_free(t.reused);
    jt_schema_free(schema);
    jt_doc_free(schema_text);
    jt_jsonpath_free(path);
    jt_selection_free(selection);
}

int main(int argc, char **argv)
{
    uint32_t first[COUNT_OF(parts)];
    bool agree = true;
    for (size_t k = 0; jt_kernel_name(k); k++) {
        uint32_t digests[COUNT_OF(parts)] = {0};
        FILE *const file = argc == 2 ? fopen(argv[1], "rb") : NULL;
        MUST(file);
        run_kernel(jt_kernel_name(k), file, digests);
        MUST(fclose(file) == 0);
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            if (k == 0) {
                printf("%-10s %08lx\n", parts[i].name, (unsigned long)(first[i] = digests[i]));
            } else if (digests[i] != first[i]) {
                fprintf(stderr, "%s differs under the %s kernel\n", parts[i].name,
                        jt_kernel_name(k));
                agree = false;
            }
        }
    }
    return !agree;
}
