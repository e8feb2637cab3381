/*
 * Limits, counts and offsets just past 2^32, which a size_t of 32 bits would take for small ones.
 * Every result is the same on every CPU, but for the refusal of a long input. It needs only ISO C.
 */
#include <string.h>

#include "jtape/edit.h"
#include "jtape/schema.h"
#include "jtape/search.h"
#include "jtape/select.h"
#include "jtape/stream.h"
#include "jtape/struct.h"
#include "jtape/tape.h"
#include "support/must.h"

#define PAST_32_BITS (((uint64_t)1 << 32) + 1)

static jt_doc *parse(const char *json)
{
    jt_doc *const doc =
        jt_parse(json, strlen(json),
                 &(jt_options){.flags = JT_KEEP_SPANS, .max_memory = PAST_32_BITS}, NULL);
    MUST(doc);
    return doc;
}

static void check_documents(void)
{
    jt_doc *const doc = parse("[\"a\",\"a\",\"a\"]");
    jt_doc_set_max_memory(doc, PAST_32_BITS);
    for (int i = 0; i < 1000; i++)
        MUST(jt_type_of(jt_append(doc, jt_root(doc), jt_make_array())) == JT_ARRAY);
    MUST(jt_status_of(jt_append(doc, jt_root(doc), jt_make_stringn("a", SIZE_MAX))) ==
         JT_ERR_ARGUMENT);
    MUST(jt_status_of(jt_pointer(jt_root(doc), "/4294967297")) == JT_ERR_NOT_FOUND);
    char *const json =
        jt_to_json(jt_root(doc), NULL, &(jt_write_options){.max_size = PAST_32_BITS}, NULL);
    MUST(json && strlen(json) == 3013);
    jt_json_free(json);
    jt_doc_free(doc);
}

static size_t count_nodes(const jt_doc *doc, const char *query)
{
    jt_jsonpath *const path = jt_jsonpath_new(query, strlen(query), NULL, NULL);
    jt_nodes *const nodes = jt_nodes_new(path, NULL);
    jt_nodes_set_max_work(nodes, PAST_32_BITS);
    jt_nodes_start(nodes, jt_root(doc));
    size_t count = 0;
    jt_value v;
    for (jt_status status; (status = jt_nodes_next(nodes, &v, NULL)) != JT_END; count++)
        MUST(status == JT_OK);
    jt_nodes_free(nodes);
    jt_jsonpath_free(path);
    return count;
}

static void check_queries(void)
{
    jt_doc *const doc = parse("[\"a\",\"a\",\"a\"]");
    MUST(count_nodes(doc, "$[4294967297,-4294967297]") == 0);
    MUST(count_nodes(doc, "$[:4294967297]") == 3);
    MUST(count_nodes(doc, "$[::4294967297]") == 1);
    MUST(count_nodes(doc, "$[?$[4294967297]]") == 0);

    static const char repeat[] = "$[?match(@, 'a{0,4294967297}')]";
    jt_error err;
    MUST(!jt_jsonpath_new(repeat, strlen(repeat), NULL, &err) && err.status == JT_ERR_TOO_LARGE);

    jt_search *const search = jt_search_new(doc, NULL, NULL);
    jt_matches *const matches =
        jt_search_find(search, "a", 1, &(jt_find_options){.max_matches = PAST_32_BITS}, NULL);
    MUST(jt_matches_count(matches) == 3);
    jt_matches_free(matches);
    jt_search_free(search);
    jt_doc_free(doc);

    jt_selection *const far = jt_selection_new((const char *[]){"$[4294967297]"}, 1, NULL, NULL);
    jt_doc *const selected = jt_parse("[7,8]", 5, &(jt_options){.select = far}, NULL);
    MUST(far && selected && jt_int64_or(jt_at(jt_root(selected), 1), 0) != 8);
    jt_doc_free(selected);
    jt_selection_free(far);
}

static void check_schemas(void)
{
    jt_doc *const rules = parse("{\"maxItems\":4294967297,\"items\":{\"minLength\":4294967297}}");
    jt_doc *const doc = parse("[\"ab\",1]");
    const jt_schema_options opt = {.max_memory = PAST_32_BITS, .max_work = PAST_32_BITS};
    jt_schema *const schema = jt_schema_new(jt_root(rules), &opt, NULL);
    jt_validator *const validator = jt_validator_new(schema, NULL);
    const jt_violation *violations;
    size_t count;
    MUST(jt_validate_explain(validator, jt_root(doc), 9, &violations, &count, NULL) ==
         JT_ERR_INVALID);
    MUST(count == 1 && strcmp(violations->expected, "at least 4294967297 characters") == 0);
    jt_validator_free(validator);
    jt_schema_free(schema);
    jt_doc_free(doc);
    jt_doc_free(rules);
}

static void check_structs(void)
{
    typedef struct counted {
        int items[2];
        uint64_t count;
    } counted;
    static const jt_field fields[] = {
        JT_ARRAY_FIELD("items", counted, items, JT_AS_INTEGER(counted, items[0]),
                       JT_AS_RANGE(counted, count, 1, SIZE_MAX), JT_REQUIRED),
        JT_IGNORE_OTHER_KEYS};
    jt_codec *const codec = jt_codec_new(fields, NULL, NULL);
    jt_writer *const w = jt_writer_new(NULL, NULL);
    jt_struct_error err;
    MUST(codec &&
         jt_codec_encode(codec, w, &(counted){.count = PAST_32_BITS}, &err) == JT_ERR_RANGE);
    MUST(strstr(err.message, "4294967297"));
    jt_writer_free(w);
    jt_codec_free(codec);
}

static size_t count_records(const jt_stream_options *opt)
{
    jt_stream *const stream = jt_stream_new_memory("[1]\n[2]\n[3]\n", 12, opt, NULL);
    size_t count = 0;
    jt_record record;
    for (jt_status status; (status = jt_stream_next(stream, &record, NULL)) != JT_END; count++)
        MUST(status == JT_OK);
    jt_stream_free(stream);
    return count;
}

static char block[1 << 16];

/* Claims to have read each buffer. A stream passes over all before its range without a look. */
static int read_forever(void *total, char *buffer, size_t size, size_t *len)
{
    if (*(uint64_t *)total == 0)
        memset(buffer, ' ', size);
    *len = *(uint64_t *)total < PAST_32_BITS ? size : 0;
    *(uint64_t *)total += size;
    return 0;
}

enum { LINE_BYTES = 1024 };

/* Lines of blanks and a digit, without end. Only those near 2^31 are written. */
static int read_lines(void *total, char *buffer, size_t size, size_t *len)
{
    uint64_t *const at = total;
    for (size_t i = 0; i < size && (*at == 0 || *at + size > INT32_MAX - sizeof block); i++) {
        const uint64_t column = (*at + i) % LINE_BYTES;
        buffer[i] = "1 \n"[(column > 0) + (column == LINE_BYTES - 1)];
    }
    *at += *len = size;
    return 0;
}

/* With 32 bits, every line that ends within the limit comes before the error. */
static void check_last_records(void)
{
    const uint64_t end = (uint64_t)INT32_MAX + 1;
    const jt_stream_options near = {.range_start = end - 10 * LINE_BYTES, .range_end = end};
    uint64_t total = 0;
    jt_stream *const stream = jt_stream_new_callback(read_lines, &total, &near, NULL);
    jt_error err;
    size_t count = 0;
    for (jt_record record; jt_stream_next(stream, &record, &err) == JT_OK;)
        count++;
    MUST(sizeof(size_t) == 4
             ? count == 9 && err.status == JT_ERR_TOO_LARGE && err.offset == INT32_MAX
             : count == 10 && err.status == JT_END);
    jt_stream_free(stream);
}

static void check_streams(void)
{
    check_last_records();
    MUST(count_records(&(jt_stream_options){.max_record = PAST_32_BITS}) == 3);
    MUST(count_records(&(jt_stream_options){.range_end = PAST_32_BITS}) == 3);
    MUST(count_records(&(jt_stream_options){.range_start = PAST_32_BITS + 1}) == 0);

    const jt_stream_options far = {.range_start = 2 * PAST_32_BITS};
    const jt_status at_the_end = sizeof(size_t) == 4 ? JT_ERR_TOO_LARGE : JT_END;
    jt_record record;
    uint64_t total = 0;
    jt_stream *stream = jt_stream_new_callback(read_forever, &total, &far, NULL);
    MUST(jt_stream_next(stream, &record, NULL) == at_the_end && total > INT32_MAX);
    jt_stream_free(stream);

    stream = jt_stream_new(&far, NULL);
    jt_status status = JT_NEED_INPUT;
    for (total = 0; status == JT_NEED_INPUT; total += sizeof block) {
        if (total < PAST_32_BITS)
            MUST(jt_stream_push(stream, block, sizeof block, NULL) == JT_OK);
        else
            jt_stream_finish(stream);
        status = jt_stream_next(stream, &record, NULL);
    }
    MUST(status == at_the_end && total > INT32_MAX);
    jt_stream_free(stream);
}

static int count_written(void *total, const char *bytes, size_t len)
{
    (void)bytes;
    *(uint64_t *)total += len;
    return 0;
}

/* The records are never filled in, since nobody reads them. */
static void check_a_long_output(void)
{
    enum { RECORD = 4095 };
    const jt_write_options opt = {.flags = JT_WRITE_LINES, .max_size = PAST_32_BITS};
    uint64_t total = 0;
    jt_writer *const w = jt_writer_new_callback(count_written, &total, &opt, NULL);
    jt_write_room room;
    while (jt_writer_reserve(w, RECORD, 0, &room) && jt_writer_commit(w, RECORD) == JT_OK)
        continue;
    jt_write_int64(w, 1234);
    jt_error err;
    MUST(jt_writer_finish(w, &err) == JT_ERR_TOO_LARGE && total == PAST_32_BITS - 1);
    MUST(err.offset == (sizeof(size_t) == 4 ? SIZE_MAX : PAST_32_BITS));
    jt_writer_free(w);
}

/*
 * Six times the length of this string, as its escapes could take, overflows 32 bits. Only its start
 * is there, which is all that the writer may read before it meets max_size.
 */
static void check_a_long_string(void)
{
    memset(block, '\n', sizeof block);
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_value string = jt_set_root(doc, jt_make_stringn(block, sizeof block));
    jt_str *const record = (jt_str *)(uintptr_t)jt_tape_record(*string.slot_);
    record->len = 1 << 29;
    for (uint32_t flags = 0; flags <= JT_WRITE_ASCII; flags++) {
        jt_error err;
        MUST(!jt_to_json(string, NULL, &(jt_write_options){.flags = flags, .max_size = 9}, &err));
        MUST(err.status == JT_ERR_TOO_LARGE);
    }
    record->len = sizeof block;
    jt_doc_free(doc);
}

int main(void)
{
    check_documents();
    check_queries();
    check_schemas();
    check_structs();
    check_streams();
    check_a_long_output();
    check_a_long_string();
    puts("no limit or offset past 2^32 is cut short");
    return 0;
}
