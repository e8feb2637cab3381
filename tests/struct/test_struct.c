/* Decoding and encoding. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "struct/sample.h"
#include "support/allocator.h"
#include "support/text.h"

static jt_doc *doc;
static jt_struct_error err;

static void free_doc(void)
{
    jt_doc_free(doc);
    doc = NULL;
}

TestSuite(structs, .fini = free_doc);

/* Quotes are written as ' in the input. */
static jt_status decode(const char *json, const jt_field *fields, void *out)
{
    char *const real = strdup(json);
    for (char *p = real; (p = strchr(p, '\''));)
        *p = '"';
    jt_options opt = JT_OPTIONS_INIT;
    opt.flags = JT_COPY_INPUT | JT_KEEP_SPANS;
    free_doc();
    doc = jt_parse(real, strlen(real), &opt, NULL);
    free(real);
    cr_assert(doc, "%s", json);
    return jt_decode(jt_root(doc), fields, out, &err);
}

static void expect_refused(const char *json, jt_status status, const char *message)
{
    sample s;
    memset(&s, 0xA5, sizeof s);
    cr_assert_eq(decode(json, sample_fields, &s), status, "%s: %s", json, err.message);
    cr_assert_eq(err.status, status);
    cr_assert_str_eq(err.message, message);
    cr_assert_eq(jt_decode(jt_root(doc), sample_fields, &s, NULL), status);
    for (size_t i = 0; i < sizeof s; i++)
        cr_assert_eq(((const uint8_t *)&s)[i], 0xA5, "%s changed the struct", json);
}

static void expect_encoded(const jt_field *fields, const void *in, const char *json)
{
    jt_writer *const w = jt_writer_new(NULL, NULL);
    cr_assert_eq(jt_encode(w, fields, in, &err), JT_OK, "%s", err.message);
    cr_assert_eq(jt_writer_finish(w, NULL), JT_OK);
    cr_assert_str_eq(jt_writer_text(w).ptr, json);
    jt_writer_free(w);
}

static void expect_not_encoded(const jt_field *fields, const void *in, jt_status status,
                               const char *message)
{
    jt_writer *const w = jt_writer_new(NULL, NULL);
    cr_assert_eq(jt_encode(w, fields, in, &err), status, "%s", message);
    cr_assert_str_eq(err.message, message);
    cr_assert_eq(jt_writer_finish(w, NULL), status);
    jt_writer_free(w);
}

Test(structs, every_kind_goes_both_ways)
{
    const char *const json =
        "{\"i8\":-1,\"u8\":2,\"i16\":-3,\"u16\":4,\"i32\":-5,\"u32\":6,\"i64\":-7,\"u64\":8,"
        "\"percent\":9,\"ratio\":0.1,\"flag\":true,\"view\":\"a\\u0000b\",\"name\":\"seven77\","
        "\"paint\":\"blue\",\"any\":[null],\"best\":{\"sku\":\"x\",\"qty\":1},"
        "\"items\":[{\"sku\":\"abc\",\"qty\":2},{\"sku\":\"\",\"qty\":3}],\"point\":[1.0,-2.5],"
        "\"grid\":[[1,2,3],[]]}";
    sample s = {0};
    cr_assert_eq(decode(json, sample_fields, &s), JT_OK, "%s", err.message);
    cr_assert_str_eq(err.message, "ok");
    cr_assert(s.i8 == -1 && s.u8 == 2 && s.i16 == -3 && s.u16 == 4 && s.i32 == -5 && s.u32 == 6);
    cr_assert(s.i64 == -7 && s.u64 == 8 && s.has_percent && s.percent == 9 && s.ratio == 0.1);
    cr_assert(s.flag && s.view.len == 3 && s.paint == BLUE && jt_type_of(s.any) == JT_ARRAY);
    cr_assert(!strcmp(s.name, "seven77") && !strcmp(s.items[0].sku, "abc") && s.best.qty == 1);
    cr_assert(s.item_count == 2 && s.items[1].qty == 3 && s.point[1] == -2.5);
    cr_assert(s.row_count == 2 && s.grid[0].count == 3 && s.grid[0].cells[2] == 3);
    expect_encoded(sample_fields, &s, json);
}

Test(structs, each_width_takes_its_limits_and_no_more)
{
    static const char *const limits[][5] = {
        {"i8", "-128", "127", "-129", "128"},
        {"u8", "0", "255", "-1", "256"},
        {"i16", "-32768", "32767", "-32769", "32768"},
        {"u16", "0", "65535", "-1", "65536"},
        {"i32", "-2147483648", "2147483647", "-2147483649", "2147483648"},
        {"u32", "0", "4294967295", "-1", "4294967296"},
        {"i64", "-9223372036854775808", "9223372036854775807", "-9223372036854775809",
         "9223372036854775808"},
        {"u64", "0", "18446744073709551615", "-1", "18446744073709551616"},
        {"percent", "1", "100", "0", "101"},
    };
    for (size_t i = 0; i < sizeof limits / sizeof limits[0]; i++) {
        const char *const *const l = limits[i];
        for (size_t k = 1; k < 5; k++) {
            char json[64];
            snprintf(json, sizeof json, "{\"%s\":%s}", l[0], l[k]);
            if (k >= 3) {
                char message[128];
                snprintf(message, sizeof message,
                         "/%s: expected an integer from %s to %s, found %s", l[0], l[1], l[2],
                         l[k]);
                expect_refused(json, JT_ERR_RANGE, message);
                continue;
            }
            sample s = {0};
            cr_assert_eq(decode(json, sample_fields, &s), JT_OK);
            const jt_field alone[] = {sample_fields[i], JT_IGNORE_OTHER_KEYS};
            expect_encoded(alone, &s, json);
        }
    }
}

Test(structs, an_error_names_the_place_and_the_cause)
{
    expect_refused("{'u8':1,'items':[{'qty':1},{'qty':1},{'qty':1},{'qty':70000}]}", JT_ERR_RANGE,
                   "/items/3/qty: expected an integer from 0 to 65535, found 70000");
    jt_range span;
    cr_assert(err.place_len == 12 && !jt_span(err.value, &span) && span.offset == 54);

    expect_refused("[]", JT_ERR_TYPE, "expected an object, found an array");
    expect_refused("{'u8':1.5}", JT_ERR_RANGE, "/u8: expected an integer from 0 to 255, found 1.5");
    expect_refused("{'u8':'1'}", JT_ERR_TYPE,
                   "/u8: expected an integer from 0 to 255, found a string");
    expect_refused("{'ratio':1e999}", JT_ERR_RANGE,
                   "/ratio: expected a number in the range of a double, found 1e999");
    expect_refused("{'flag':1}", JT_ERR_TYPE, "/flag: expected true or false, found 1");
    expect_refused("{'view':1}", JT_ERR_TYPE, "/view: expected a string, found 1");
    expect_refused("{'name':'eight888'}", JT_ERR_RANGE,
                   "/name: expected a string of at most 7 bytes, found a string of 8 bytes");
    expect_refused("{'name':'a\\u0000'}", JT_ERR_RANGE,
                   "/name: expected a string without NUL characters, found a string of 2 bytes");
    expect_refused("{'paint':'red\\u0000'}", JT_ERR_RANGE,
                   "/paint: expected one of \"red\", \"green\", \"blue\", found \"red\\u0000\"");
    expect_refused("{'best':[]}", JT_ERR_TYPE, "/best: expected an object, found an array");
    expect_refused("{'best':{}}", JT_ERR_NOT_FOUND,
                   "/best/qty: missing: expected an integer from 0 to 65535");
    expect_refused("{'best':{'qty':null}}", JT_ERR_TYPE,
                   "/best/qty: expected an integer from 0 to 65535, found null");
    expect_refused("{'best':{'qyt':1}}", JT_ERR_UNKNOWN_KEY, "/best/qyt: unknown key");
    expect_refused("{'items':{}}", JT_ERR_TYPE,
                   "/items: expected an array of at most 4 elements, found an object");
    expect_refused("{'point':[1]}", JT_ERR_RANGE,
                   "/point: expected an array of 2 elements, found an array of 1");
    expect_refused("{'grid':[]}", JT_ERR_RANGE,
                   "/grid: expected an array of 1 to 2 elements, found an array of 0");
    expect_refused("{'grid':[[],[1,2,3,4]]}", JT_ERR_RANGE,
                   "/grid/1: expected an array of at most 3 elements, found an array of 4");
    expect_refused("{'grid':[[0,null]]}", JT_ERR_TYPE,
                   "/grid/0/1: expected an integer from -128 to 127, found null");
}

Test(structs, a_large_double_is_refused_for_its_true_cause)
{
    expect_refused(
        "{'i64':-1.7e18}", JT_ERR_RANGE,
        "/i64: expected an integer this large to have no point or exponent, found -1.7e18");
    expect_refused("{'u64':18446744073709551615.0}", JT_ERR_RANGE,
                   "/u64: expected an integer this large to have no point or exponent, "
                   "found 18446744073709551615.0");
    expect_refused("{'u32':1.7e18}", JT_ERR_RANGE,
                   "/u32: expected an integer from 0 to 4294967295, found 1.7e18");
}

Test(structs, a_missing_field_is_described_by_what_it_would_hold)
{
    typedef struct wrapper {
        sample s;
    } wrapper;
    static const jt_field bare_bool[] = {JT_FIELD(NULL, JT_AS_BOOL(sample, flag), JT_REQUIRED),
                                         JT_IGNORE_OTHER_KEYS};
    const struct {
        jt_field field;
        const char *message;
    } cases[] = {
        {JT_FIELD("k", JT_AS_STRUCT(wrapper, s, sample_fields), JT_REQUIRED), "an object"},
        {JT_FIELD("k", JT_AS_STRUCT(wrapper, s.grid[0], row_fields), JT_REQUIRED),
         "an array of at most 3 elements"},
        {JT_FIELD("k", JT_AS_STRUCT(wrapper, s, bare_bool), JT_REQUIRED), "true or false"},
        {JT_FIELD("k", JT_AS_VALUE(wrapper, s.any), JT_REQUIRED), "a value"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const jt_field fields[] = {cases[i].field, JT_IGNORE_OTHER_KEYS};
        wrapper w = {0};
        cr_assert_eq(decode("{}", fields, &w), JT_ERR_NOT_FOUND);
        cr_assert_str_eq(err.message + strlen("/k: missing: expected "), cases[i].message);
    }
}

Test(structs, a_strange_key_makes_a_safe_message)
{
    expect_refused("{'best':{'a/~\\n\\u0000\\u009b\\u00e9':1}}", JT_ERR_UNKNOWN_KEY,
                   "/best/a~1~0\\u000a\\u0000\\u009b\xC3\xA9: unknown key");
    text json = {0};
    text message = {0};
    text_add(&json, "{'best':{'");
    text_repeat(&json, "\xC3\xA9", 500);
    text_add(&json, "':1}}");
    text_add(&message, "/best/");
    text_repeat(&message, "\xC3\xA9", 70);
    text_add(&message, "...: unknown key");
    expect_refused(json.bytes, JT_ERR_UNKNOWN_KEY, message.bytes);
    text_free(&message);
    text_free(&json);
}

Test(structs, optional_fields_keep_their_defaults)
{
    sample s = {.u8 = 7, .u16 = 8, .percent = 50, .has_percent = true, .name = "kept"};
    cr_assert_eq(decode("{'u16':null,'any':null,'i8':'x','i8':1e2,'other':0}", sample_fields, &s),
                 JT_OK);
    cr_assert(s.u8 == 7 && s.u16 == 8 && s.i8 == 100 && s.percent == 50 && !s.has_percent);
    cr_assert(!strcmp(s.name, "kept") && jt_type_of(s.any) == JT_NULL);

    const sample empty = {0};
    expect_encoded(sample_fields + 8, &empty,
                   "{\"ratio\":0.0,\"flag\":false,\"name\":\"\",\"paint\":\"red\","
                   "\"best\":{\"sku\":\"\",\"qty\":0},\"items\":[],\"point\":[0.0,0.0]}");
}

Test(structs, the_root_may_be_an_array)
{
    row r = {0};
    cr_assert_eq(decode("[4,5]", row_fields, &r), JT_OK);
    expect_encoded(row_fields, &r, "[4,5]");
    cr_assert_eq(decode("{}", row_fields, &r), JT_ERR_TYPE);
    cr_assert_str_eq(err.message, "expected an array of at most 3 elements, found an object");
}

Test(structs, open_ranges_end_where_the_member_does)
{
    typedef struct narrow {
        bool bits[200];
        int8_t count;
        uint8_t small;
        uint64_t large;
    } narrow;
    static const jt_field fields[] = {
        JT_ARRAY_FIELD("bits", narrow, bits, JT_AS_BOOL(narrow, bits[0]),
                       JT_AS_INTEGER(narrow, count), JT_OPTIONAL),
        JT_FIELD("small", JT_AS_RANGE(narrow, small, INT64_MIN, INT64_MAX), JT_OPTIONAL),
        JT_FIELD("large", JT_AS_RANGE(narrow, large, 1, UINT64_MAX), JT_OPTIONAL),
        JT_REFUSE_OTHER_KEYS,
    };
    narrow n = {0};
    decode("{'bits':0}", fields, &n);
    cr_assert_str_eq(err.message, "/bits: expected an array of at most 127 elements, found 0");
    decode("{'small':256}", fields, &n);
    cr_assert_str_eq(err.message, "/small: expected an integer from 0 to 255, found 256");
    decode("{'large':0}", fields, &n);
    cr_assert_str_eq(err.message,
                     "/large: expected an integer from 1 to 18446744073709551615, found 0");
}

Test(structs, a_bad_struct_is_not_encoded)
{
    expect_not_encoded(sample_fields, &(sample){.has_percent = true}, JT_ERR_RANGE,
                       "/percent: expected an integer from 1 to 100, found 0");
    expect_not_encoded(sample_fields, &(sample){.point = {0, NAN}}, JT_ERR_RANGE,
                       "/point/1: expected a finite number, found NaN");
    expect_not_encoded(sample_fields, &(sample){.best.sku = {'f', 'u', 'l', 'l'}}, JT_ERR_RANGE,
                       "/best/sku: expected a string of at most 3 bytes");
    expect_not_encoded(sample_fields, &(sample){.name = "\xFF"}, JT_ERR_ENCODING,
                       "/name: not UTF-8");
    expect_not_encoded(sample_fields, &(sample){.item_count = 5}, JT_ERR_RANGE,
                       "/items: expected an array of at most 4 elements, found 5");
    expect_not_encoded(sample_fields, &(sample){.row_count = -1}, JT_ERR_RANGE,
                       "/grid: expected an array of 1 to 2 elements, found -1");
    for (int paint = -2; paint < 5; paint += 2) {
        char message[80];
        snprintf(message, sizeof message, "/paint: expected one of %s, found %u",
                 "\"red\", \"green\", \"blue\"", (unsigned)paint);
        if (paint != RED)
            expect_not_encoded(sample_fields, &(sample){.paint = (color)paint}, JT_ERR_RANGE,
                               message);
    }
}

static const jt_field endless[] = {
    JT_FIELD(NULL, JT_AS_STRUCT(sample, i8, endless), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};

Test(structs, bad_arguments_and_tables)
{
    const jt_field no_key[] = {sample_fields[0], row_fields[0], JT_IGNORE_OTHER_KEYS};
    const jt_field no_table[] = {JT_FIELD("a", JT_AS_STRUCT(sample, best, NULL), JT_OPTIONAL),
                                 JT_IGNORE_OTHER_KEYS};
    const jt_field no_index[] = {JT_ARRAY_FIELD("a", sample, items,
                                                JT_AS_STRUCT(sample, items, line_item_fields),
                                                JT_FULL, JT_OPTIONAL),
                                 JT_IGNORE_OTHER_KEYS};
    const jt_field too_large[] = {
        JT_FIELD(NULL, JT_AS_STRUCT(sample, best, sample_fields), JT_REQUIRED),
        JT_IGNORE_OTHER_KEYS};
    const jt_field *const faulty[] = {endless, no_key, no_table, no_index, too_large};
    static const char *const causes[] = {"nest more than 32", "key NULL",
                                         "is NULL, in the field \"a\"", "array[0]",
                                         "outside its struct"};
    sample s = {0};
    for (size_t i = 0; i < 5; i++) {
        cr_assert_eq(decode("{}", faulty[i], &s), JT_ERR_ARGUMENT);
        const jt_struct_error decoding = err;
        cr_assert(strstr(decoding.message, causes[i]), "%s", decoding.message);
        expect_not_encoded(faulty[i], &s, JT_ERR_ARGUMENT, decoding.message);
    }
    cr_assert_eq(decode("{}", NULL, &s), JT_ERR_ARGUMENT);
    cr_assert_eq(decode("{}", sample_fields, NULL), JT_ERR_ARGUMENT);
    cr_assert_eq(jt_decode(jt_pointer(jt_root(doc), "x"), sample_fields, &s, &err), JT_ERR_POINTER);
    cr_assert_eq(jt_encode(NULL, sample_fields, &s, NULL), JT_ERR_ARGUMENT);
    expect_not_encoded(sample_fields, NULL, JT_ERR_ARGUMENT,
                       "jt_encode needs a table of fields and a struct");
}

Test(structs, encoding_passes_on_each_failure_of_memory)
{
    text view = {0};
    text_repeat(&view, "x", 100000);
    const sample s = {.view = {view.bytes, view.len}};
    jt_status status = JT_ERR_NO_MEMORY;
    size_t call = 2; /* the first makes the writer */
    for (; status; call++) {
        counter memory;
        counter_init(&memory);
        memory.fail_at = call;
        jt_write_options opt = JT_WRITE_OPTIONS_INIT;
        opt.allocator = &memory.allocator;
        jt_writer *const w = jt_writer_new(&opt, NULL);
        status = w ? jt_encode(w, sample_fields, &s, &err) : JT_ERR_NO_MEMORY;
        cr_assert_eq(status, memory.refusals ? JT_ERR_NO_MEMORY : JT_OK);
        jt_writer_free(w);
        cr_assert_eq(memory.blocks, 0);
    }
    cr_assert_gt(call, 3);
    text_free(&view);
}
