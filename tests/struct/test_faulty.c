/* Tables that contradict themselves are refused, with the cause. Those that only seem to, work. */
#include "struct/decoding.h"

typedef struct part {
    int32_t number;
    bool is_set;
} part;

typedef struct mixed {
    uint8_t small, tag;
    int64_t large;
    uint64_t huge;
    int32_t xs[4], ys[2];
    uint8_t count;
    int32_t other_count;
    bool flag, truth;
    part inner;
} mixed;

static const jt_field part_fields[] = {JT_FIELD("n", JT_AS_INTEGER(part, number), JT_OPTIONAL),
                                       JT_IGNORE_OTHER_KEYS};

#define RANGED(m, min, max) JT_FIELD("a", JT_AS_RANGE(mixed, m, min, max), JT_OPTIONAL)
#define COUNTED(key, array, first)                                                                 \
    JT_ARRAY_FIELD(key, mixed, array, JT_AS_INTEGER(mixed, first), JT_AS_INTEGER(mixed, count),    \
                   JT_OPTIONAL)
#define FLAGGED(key, m) JT_FIELD(key, JT_AS_INTEGER(mixed, m), JT_OPTIONAL_IF(mixed, flag))

/* Which calls find a fault: each finds those of the kinds before it too. */
typedef enum finder { ENCODING, DECODING, A_DECODER } finder;

static const char *const twice[] = {"a", "b", "a"}, *const none[] = {NULL},
                         *const latin1[] = {"caf\xE9"};
static const char *const one_name[] = {"a"}, *const too_many[257] = {"a", [256] = "z"};
static const jt_field flagged_case[] = {FLAGGED("b", large), JT_IGNORE_OTHER_KEYS};
static const jt_field *const one_case[] = {flagged_case}, *const two_cases[] = {NULL, flagged_case};

/* A field of zeros ends a table. */
static const struct {
    finder by;
    const char *cause;
    jt_field fields[3];
} faulty[] = {
    {ENCODING, "min is above its max", {RANGED(small, 100, 0)}},
    {ENCODING, "min is above its max", {RANGED(huge, 100, -1)}},
    {ENCODING, "min is above its max", {RANGED(huge, UINT64_MAX, 5)}},
    {ENCODING, "goes past", {RANGED(huge, -5, -1)}},
    {ENCODING, "goes past", {RANGED(small, 0, 256)}},
    {ENCODING, "goes past", {RANGED(small, -1, 5)}},
    {ENCODING, "goes past", {RANGED(small, 300, INT64_MAX)}},
    {ENCODING, "goes past", {RANGED(large, UINT64_MAX, UINT64_MAX)}},
    {ENCODING,
     "min is above its max",
     {JT_ARRAY_FIELD("a", mixed, xs, JT_AS_INTEGER(mixed, xs[0]), JT_AS_RANGE(mixed, count, 3, 2),
                     JT_OPTIONAL)}},
    {ENCODING,
     "goes past",
     {JT_ARRAY_FIELD("a", mixed, xs, JT_AS_INTEGER(mixed, xs[0]), JT_AS_RANGE(mixed, count, 1, 5),
                     JT_OPTIONAL)}},
    {ENCODING,
     "in its own array",
     {JT_ARRAY_FIELD("a", mixed, xs, JT_AS_INTEGER(mixed, xs[0]), JT_AS_INTEGER(mixed, xs[3]),
                     JT_OPTIONAL)}},
    {ENCODING,
     "flag is also",
     {JT_FIELD("a", JT_AS_INTEGER(mixed, small), JT_NULLABLE(mixed, small))}},
    {ENCODING,
     "flag is also",
     {JT_ARRAY_FIELD("a", mixed, xs, JT_AS_INTEGER(mixed, xs[0]), JT_AS_INTEGER(mixed, count),
                     JT_NULLABLE(mixed, count))}},
    {ENCODING, "more names than", {JT_FIELD("a", JT_AS_ENUM(mixed, tag, too_many), JT_OPTIONAL)}},
    {DECODING, "another field's count", {COUNTED("a", xs, xs[0]), COUNTED("b", ys, ys[0])}},
    {DECODING,
     "another field's count",
     {JT_FIELD("n", JT_AS_INTEGER(mixed, count), JT_OPTIONAL), COUNTED("a", ys, ys[0])}},
    {DECODING, "one flag", {FLAGGED("b", small), FLAGGED("a", large)}},
    {A_DECODER,
     "one flag",
     {FLAGGED("a", small), JT_UNION_FIELD("t", JT_AS_ENUM(mixed, tag, one_name), one_case)}},
    {A_DECODER,
     "without a name",
     {JT_UNION_FIELD("t", JT_AS_ENUM(mixed, tag, one_name), two_cases)}},
    {A_DECODER, "one name for two", {JT_FIELD("a", JT_AS_ENUM(mixed, tag, twice), JT_OPTIONAL)}},
    {A_DECODER, "no names", {JT_FIELD("a", JT_AS_ENUM(mixed, tag, none), JT_OPTIONAL)}},
    {A_DECODER, "not UTF-8", {JT_FIELD("a", JT_AS_ENUM(mixed, tag, latin1), JT_OPTIONAL)}},
    {A_DECODER, "not UTF-8", {JT_FIELD("caf\xE9", JT_AS_BOOL(mixed, flag), JT_OPTIONAL)}},
    {A_DECODER,
     "ignores them",
     {JT_FIELD(NULL, JT_AS_STRUCT(mixed, inner, part_fields), JT_REQUIRED), JT_REFUSE_OTHER_KEYS}},
};

static void expect_named(jt_status status, const jt_struct_error *err, size_t i)
{
    cr_assert_eq(status, JT_ERR_ARGUMENT, "%zu", i);
    cr_assert(strstr(err->message, faulty[i].cause) && strstr(err->message, "in the field \"a\""),
              "%zu: %s", i, err->message);
}

Test(faulty, each_fault_is_named)
{
    jt_doc *const doc = parse_valid("{}", 0);
    for (size_t i = 0; i < COUNT_OF(faulty); i++) {
        jt_error why;
        cr_assert_null(jt_decoder_new(faulty[i].fields, NULL, &why), "%zu", i);
        cr_assert(why.status == JT_ERR_ARGUMENT && strstr(why.message, faulty[i].cause), "%zu: %s",
                  i, why.message);
        mixed m = {0};
        jt_struct_error err;
        if (faulty[i].by <= DECODING)
            expect_named(jt_decode(jt_root(doc), faulty[i].fields, &m, &err), &err, i);
        jt_writer *const w = jt_writer_new(NULL, NULL);
        if (faulty[i].by == ENCODING)
            expect_named(jt_encode(w, faulty[i].fields, &m, &err), &err, i);
        else if (faulty[i].by == DECODING)
            cr_assert_eq(jt_encode(w, faulty[i].fields, &m, &err), JT_OK, "%zu", i);
        jt_writer_free(w);
    }
    jt_doc_free(doc);
}

/* Decodes by every route, and compares what the struct is then encoded as. */
static void expect_round_trip(test_table table, void *out, const char *json, const char *wanted)
{
    jt_error why;
    jt_decoder *const decoder = jt_decoder_new(table.fields, NULL, &why);
    cr_assert(decoder, "%s", why.message);
    json = requoted(json);
    goes_direct(table, json, 0);
    cr_assert_eq(jt_decode_text(decoder, json, strlen(json), out, NULL), JT_OK, "%s", json);
    jt_writer *const w = jt_writer_new(NULL, NULL);
    jt_encode(w, table.fields, out, NULL);
    cr_assert_eq(jt_writer_finish(w, NULL), JT_OK);
    cr_assert_str_eq(jt_writer_text(w).ptr, requoted(wanted));
    jt_writer_free(w);
    jt_decoder_free(decoder);
}

Test(faulty, members_may_be_shared_where_nothing_is_lost)
{
    static const jt_field fields[] = {
        COUNTED("xs", xs, xs[0]),
        COUNTED("alias", xs, xs[0]),
        JT_FIELD("truth", JT_AS_BOOL(mixed, truth), JT_OPTIONAL_IF(mixed, truth)),
        JT_FIELD("inner", JT_AS_STRUCT(mixed, inner, part_fields),
                 JT_OPTIONAL_IF(mixed, inner.is_set)),
        JT_ARRAY_FIELD("ys", mixed, ys, JT_AS_INTEGER(mixed, ys[0]),
                       JT_AS_RANGE(mixed, other_count, 1, SIZE_MAX), JT_OPTIONAL),
        JT_IGNORE_OTHER_KEYS};
    mixed m = {.truth = true};
    expect_round_trip((test_table){fields, sizeof m, false}, &m,
                      "{'alias':[1],'inner':{'n':2},'ys':[3]}",
                      "{'xs':[1],'alias':[1],'inner':{'n':2},'ys':[3]}");
}

typedef struct maybe {
    jt_str text;
    jt_presence state;
    bool is_set;
} maybe;

typedef struct maybes {
    maybe *items;
    size_t count;
    jt_presence state;
} maybes;

Test(faulty, an_element_or_a_root_takes_null_if_its_table_says_so)
{
    static const jt_field elements[][2] = {
        {JT_FIELD(NULL, JT_AS_STR(maybe, text), JT_NULLABLE(maybe, state))},
        {JT_FIELD(NULL, JT_AS_STR(maybe, text), JT_OPTIONAL_IF(maybe, is_set))},
        {JT_FIELD(NULL, JT_AS_STR(maybe, text), JT_OPTIONAL)}};
    for (size_t i = 0; i < COUNT_OF(elements); i++) {
        const jt_field fields[] = {
            JT_LIST_FIELD(NULL, maybes, items, JT_AS_STRUCT(maybes, items[0], elements[i]),
                          JT_AS_INTEGER(maybes, count), JT_NULLABLE(maybes, state)),
            JT_IGNORE_OTHER_KEYS};
        const test_table table = {fields, sizeof(maybes), true};
        maybes m = {0};
        cr_assert(goes_direct(table, requoted("['a',null,'']"), 0));
        expect_round_trip(table, &m, "['a',null,'']", "['a',null,'']");
        cr_assert(m.state == JT_PRESENT && m.count == 3);
        m = (maybes){0};
        expect_round_trip(table, &m, "null", "null");
        cr_assert_eq(m.state, JT_PRESENT_NULL);
    }
}
