/* Presence, ranges, fallbacks, kept keys and protobuf's numbers, at their edges. */
#include <math.h>

#include "struct/rules.h"

typedef struct cell {
    enum { NUMBER, WORD, TRUTH } type;
    union {
        double number;
        char word[4];
        bool truth;
    } as;
    bool has_number;
} cell;

typedef struct form {
    int32_t count;
    bool has_count;
    jt_str name;
    char code[8];
    float share;
    double real;
    float small;
    int64_t quoted;
    jt_open_enum *kinds;
    cell *cells;
    size_t kind_count, cell_count;
    jt_others others;
} form;

#define TABLE(...)                                                                                 \
    ((test_table){(const jt_field[]){__VA_ARGS__, JT_IGNORE_OTHER_KEYS}, sizeof(form), true})
#define EXPECT_RULES(table, before, after, ...)                                                    \
    expect_rules(table, before, after, (const rule[]){__VA_ARGS__},                                \
                 COUNT_OF(((const rule[]){__VA_ARGS__})))

Test(rules, a_key_may_be_required_but_nullable_or_optional_but_never_null)
{
    EXPECT_RULES(
        TABLE(JT_FIELD("k", JT_AS_INTEGER(form, count), JT_REQUIRED_NULLABLE_IF(form, has_count))),
        "{", "}", {"'k':0", NULL}, {"'k':null", NULL},
        {"", "/k: missing: expected an integer from -2147483648 to 2147483647"});
    EXPECT_RULES(TABLE(JT_FIELD("k", JT_AS_STR(form, name), JT_REQUIRED_NULLABLE)), "{", "}",
                 {"'k':''", NULL}, {"'k':null", NULL}, {"", "/k: missing: expected a string"});
    EXPECT_RULES(TABLE(JT_FIELD("k", JT_AS_RANGE(form, count, 0, 9),
                                JT_OPTIONAL_NOT_NULL_IF(form, has_count))),
                 "{", "}", {"'k':0", NULL}, {"", NULL},
                 {"'k':null", "/k: expected an integer from 0 to 9, found null"});
}

static const jt_field cell_fields[] = {
    JT_FIELD(NULL, JT_AS_DOUBLE(cell, as.number), JT_REQUIRED_NULLABLE_IF(cell, has_number)),
    JT_FIELD(NULL, JT_AS_CHARS(cell, as.word), JT_REQUIRED),
    JT_FIELD(NULL, JT_AS_BOOL(cell, as.truth), JT_REQUIRED),
    JT_ONE_OF_THESE(cell, type),
};

Test(rules, an_element_may_be_of_several_types_or_null)
{
    EXPECT_RULES(TABLE(JT_LIST_FIELD(NULL, form, cells, JT_AS_STRUCT(form, cells[0], cell_fields),
                                     JT_AS_INTEGER(form, cell_count), JT_REQUIRED)),
                 "[", "]", {"-1.5,null,'abc',false,0.0", NULL},
                 {"'abcd'", "/0: expected a string of at most 3 bytes, found a string of 4 bytes"},
                 {"1,[]", "/1: expected a number in the range of a double, a string of at most 3 "
                          "bytes, or true or false, found an array"});
    cr_expect_str_eq(refusal_of(cell_fields, &(cell){.type = 3}),
                     "JT_ONE_OF_THESE has no field with that index");
}

Test(rules, a_length_counts_characters)
{
    const test_table name = TABLE(JT_FIELD("k", JT_AS_STR_RANGE(form, name, 2, 3), JT_REQUIRED));
    EXPECT_RULES(
        name, "{'k':'", "'}", {"ab", NULL}, {"\xF0\x9F\x98\x80\xC3\xA9\\n", NULL},
        {"\\ud83d\\ude00",
         "/k: expected a string of 2 to 3 characters, found a string of 1 character"},
        {"abcd", "/k: expected a string of 2 to 3 characters, found a string of 4 characters"});
    cr_expect_str_eq(refusal_of(name.fields, &(form){.name = {"\xC3\xA9", 2}}),
                     "/k: expected a string of 2 to 3 characters");
    EXPECT_RULES(TABLE(JT_FIELD("k", JT_AS_CHARS_RANGE(form, code, 2, SIZE_MAX), JT_REQUIRED)),
                 "{'k':'", "'}", {"seven77", NULL},
                 {"a", "/k: expected a string of at least 2 characters in at most 7 bytes, found a "
                       "string of 1 character"},
                 {"eight888", "/k: expected a string of at least 2 characters in at most 7 bytes, "
                              "found a string of 8 bytes"});
}

Test(rules, a_floats_range_holds_the_floats_of_its_ends)
{
    const test_table share =
        TABLE(JT_FIELD("k", JT_AS_FLOAT_RANGE(form, share, -HUGE_VAL, 0.1), JT_REQUIRED));
    EXPECT_RULES(share, "{'k':", "}", {"0.1", NULL}, {"-1e30", NULL},
                 {"0.10000001", "/k: expected a number of at most 0.1, found 0.10000001"});
    cr_expect_str_eq(refusal_of(share.fields, &(form){.share = NAN}),
                     "/k: expected a number of at most 0.1");
}

Test(rules, numbers_as_protobuf_has_them)
{
    EXPECT_RULES(TABLE(JT_FIELD("k", JT_AS_PROTO_DOUBLE(form, real), JT_REQUIRED)), "{'k':", "}",
                 {"1.5", NULL}, {"'NaN'", NULL}, {"'Infinity'", NULL}, {"'-Infinity'", NULL},
                 {"'-2.5e3'", "{'k':-2500.0}"}, {"'-0'", "{'k':-0.0}"},
                 {"'1e999'", "/k: expected a number in the range of a double, found '1e999'"},
                 {"'nan'", "/k: expected a number, 'NaN', 'Infinity' or '-Infinity', found 'nan'"},
                 {"''", "/k: expected a number, 'NaN', 'Infinity' or '-Infinity', found ''"});
    EXPECT_RULES(TABLE(JT_FIELD("k", JT_AS_PROTO_FLOAT(form, small), JT_REQUIRED)), "{'k':", "}",
                 {"0.1", NULL}, {"'-Infinity'", NULL},
                 {"'16777217.0000000001'", "{'k':16777218.0}"},
                 {"'1e39'", "/k: expected a number in the range of a float, found '1e39'"});
    EXPECT_RULES(TABLE(JT_FIELD("k", JT_AS_DOUBLE(form, real), JT_REQUIRED)), "{'k':", "}",
                 {"'1'", "/k: expected a number in the range of a double, found a string"});
#define ANY_INT64 "/k: expected an integer from -9223372036854775808 to 9223372036854775807, found "
    EXPECT_RULES(
        TABLE(JT_FIELD("k", JT_AS_QUOTED(form, quoted), JT_REQUIRED)), "{'k':'", "'}",
        {"2e5", "{'k':'200000'}"}, {"-1.50E1", "{'k':'-15'}"}, {"\\u0037", "{'k':'7'}"},
        {"0.5", ANY_INT64 "'0.5'"}, {"1e-400", ANY_INT64 "'1e-400'"},
        {"1.00000000000000000001", ANY_INT64 "'1.00000000000000000001'"},
        {"1e19", ANY_INT64 "'1e19'"}, {"9223372036854775808", ANY_INT64 "'9223372036854775808'"},
        {"-1e18",
         "/k: expected an integer this large to have no point or exponent, found '-1e18'"});
}

Test(rules, an_open_enum_keeps_a_name_that_it_does_not_know)
{
    static const char *const names[] = {"push", NULL, "fork"};
    const test_table kinds =
        TABLE(JT_LIST_FIELD(NULL, form, kinds, JT_AS_OPEN_ENUM(form, kinds[0], names),
                            JT_AS_INTEGER(form, kind_count), JT_REQUIRED));
    EXPECT_RULES(kinds, "[", "]", {"'fork','st\\nar','','push'", NULL},
                 {"1", "/0: expected a string, found 1"});
    jt_open_enum wrong[] = {{1, {"a", 1}}, {3, {NULL, 0}}, {3, {"fork", 4}}, {4, {"a", 1}}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        cr_expect_str_eq(refusal_of(kinds.fields, &(form){.kinds = wrong + i, .kind_count = 1}),
                         "/0: expected a value with a name, or the fallback with an unknown name");
}

Test(rules, other_keys_are_kept_once_and_written_last)
{
    static const jt_field fields[] = {JT_FIELD("name", JT_AS_STR(form, name), JT_OPTIONAL),
                                      JT_KEEP_OTHER_KEYS(form, others)};
    EXPECT_RULES(((test_table){fields, sizeof(form), true}), "{", "}", {"", NULL},
                 {"'a':null", NULL},
                 {"'b\\n':[{}],'name':'n','a':2", "{'name':'n','b\\n':[{}],'a':2}"});
    jt_decoder *const decoder = jt_decoder_new(fields, NULL, NULL);
    const char *const json = requoted("{'a':1,'b':2,'\\u0061':3}");
    form f = {0};
    cr_assert_eq(jt_decode_text(decoder, json, strlen(json), &f, NULL), JT_OK);
    cr_assert(f.others.count == 2 && jt_str_equals(f.others.members[1].key, "a") &&
              jt_int64_or(f.others.members[1].value, 0) == 3);
    f.others.members[1].key = (jt_str){"name", 4};
    cr_expect_str_eq(refusal_of(fields, &f), "/name: a kept key is NULL, or is also a field's");
    cr_expect_str_eq(refusal_of(fields, &(form){.others.count = 1}),
                     "the pointer to other members is NULL");
    cr_assert(!jt_decode_text(decoder, "{}", 2, &f, NULL) && f.others.count == 0);
    jt_decoder_free(decoder);

    jt_doc *const doc = parse_valid(json, 0);
    jt_struct_error err;
    cr_assert_eq(jt_decode(jt_root(doc), fields, &f, &err), JT_ERR_ARGUMENT);
    cr_expect_str_eq(err.message, "this value needs memory: use a jt_decoder");
    jt_doc_free(doc);
}

Test(rules, a_table_that_contradicts_itself_is_refused)
{
    static const char *const names[] = {"a"};
    static const jt_field keeping[] = {JT_KEEP_OTHER_KEYS(form, others)}, *const cases[] = {
                                                                              keeping};
    static const struct {
        const char *cause;
        jt_field fields[3];
    } faulty[] = {
        {"min is above", {JT_FIELD("k", JT_AS_DOUBLE_RANGE(form, real, 1, 0), JT_REQUIRED)}},
        {"min is above", {JT_FIELD("k", JT_AS_STR_RANGE(form, name, 2, 1), JT_REQUIRED)}},
        {"goes past", {JT_FIELD("k", JT_AS_CHARS_RANGE(form, code, 8, 9), JT_REQUIRED)}},
        {"cannot be JT_OPTIONAL_NOT_NULL",
         {JT_FIELD("k", JT_AS_VALUE(jt_other, value), JT_OPTIONAL_NOT_NULL)}},
        {"has no fields", {JT_ONE_OF_THESE(form, count)}},
        {"has a key",
         {JT_FIELD("k", JT_AS_STR(form, name), JT_REQUIRED), JT_ONE_OF_THESE(form, count)}},
        {"is also a field's",
         {JT_FIELD(NULL, JT_AS_INTEGER(form, count), JT_REQUIRED), JT_ONE_OF_THESE(form, count)}},
        {"take one type",
         {JT_FIELD(NULL, JT_AS_QUOTED(form, quoted), JT_REQUIRED),
          JT_FIELD(NULL, JT_AS_STR(form, name), JT_REQUIRED), JT_ONE_OF_THESE(form, count)}},
        {"must be all of its table",
         {JT_FIELD(NULL, JT_AS_STR(form, name), JT_REQUIRED), JT_KEEP_OTHER_KEYS(form, others)}},
        {"leads to another table",
         {JT_POINTER_FIELD(NULL, form, cells, JT_AS_STRUCT(form, cells[0], cell_fields),
                           JT_REQUIRED)}},
        {"both keep",
         {JT_UNION_FIELD("k", JT_AS_ENUM(form, count, names), cases),
          JT_KEEP_OTHER_KEYS(form, others)}},
    };
    for (size_t i = 0; i < COUNT_OF(faulty); i++) {
        jt_error why;
        cr_assert_null(jt_codec_new(faulty[i].fields, NULL, &why), "%zu", i);
        cr_expect(why.status == JT_ERR_ARGUMENT && strstr(why.message, faulty[i].cause), "%zu: %s",
                  i, why.message);
    }
}
