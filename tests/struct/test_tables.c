/* Lists, maps, pointers, unions and the other fields of real requests, both ways. */
#include "struct/decoding.h"

static jt_decoder *decoder;
static jt_struct_error err;

static void start(void)
{
    decoder = jt_decoder_new(event_fields, NULL, NULL);
}

static void finish(void)
{
    jt_decoder_free(decoder);
}

TestSuite(tables, .init = start, .fini = finish);

static event decoded(const char *json)
{
    event e = {0};
    json = requoted(json);
    goes_direct(event_table, json, 0);
    cr_assert_eq(jt_decode_text(decoder, json, strlen(json), &e, &err), JT_OK, "%s", err.message);
    return e;
}

static void expect_fault(const char *json, jt_status status, const char *message)
{
    event e = {0};
    json = requoted(json);
    goes_direct(event_table, json, 0);
    cr_assert_eq(jt_decode_text(decoder, json, strlen(json), &e, &err), status, "%s", json);
    cr_assert_str_eq(err.message, message);
}

/* Its text with ' for quotes, or else the error. Lasts until the next call. */
static const char *encoded(const event *e)
{
    static text json;
    jt_writer *const w = jt_writer_new(NULL, NULL);
    const jt_status status = jt_encode(w, event_fields, e, &err);
    cr_assert_eq(jt_writer_finish(w, NULL), status);
    text_clear(&json);
    text_add(&json, status ? err.message : jt_writer_text(w).ptr);
    jt_writer_free(w);
    for (char *p = json.bytes; (p = strchr(p, '"'));)
        *p = '\'';
    return json.bytes;
}

Test(tables, every_field_goes_both_ways)
{
    const event e = decoded(full_event);
    cr_assert(e.id == UINT64_MAX && e.balance == INT64_MIN && e.color == 0xFF8800);
    cr_assert(e.note_state == JT_PRESENT && jt_str_equals(e.note, "caf\xC3\xA9\n"));
    cr_assert(e.line_count == 2 && jt_str_equals(e.lines[0].sku, "tea") && !e.lines[1].sku.ptr);
    cr_assert(e.lines[1].qty == 2 && e.tag_count == 2 && jt_str_equals(e.tags[1], "b"));
    cr_assert(e.label_count == 2 && jt_str_equals(e.labels[1].name, "y/z") &&
              e.labels[1].rank == -2);
    cr_assert(e.has_payment && e.paid.by == BANK && e.paid.cents == 5 && e.paid.as.bank.instant);
    cr_assert(e.thread->reply_count == 2 && jt_str_equals(e.thread->replies[1].quote->body, "b"));
    cr_assert(jt_double_or(jt_pointer(e.extra, "/k/0"), 0) == 1.5);
    cr_assert_str_eq(encoded(&e), full_event);
}

Test(tables, null_is_told_from_absent)
{
    static const char *const notes[] = {"", ",'note':'a'", ",'note':null"};
    for (jt_presence state = 0; state < 3; state++) {
        char json[100];
        snprintf(json, sizeof json, "{'id':'0','balance':'0','color':'#000000'%s}", notes[state]);
        event e = {.note = {"old", 3}, .note_state = 9};
        const char *const real = requoted(json);
        cr_assert_eq(jt_decode_text(decoder, real, strlen(real), &e, &err), JT_OK);
        cr_assert(e.note_state == state &&
                  jt_str_equals(e.note, state == JT_PRESENT ? "a" : "old"));
        cr_assert_str_eq(encoded(&e), json);
    }
    const event e = decoded("{'note':'a','note':null,'id':1,'id':null,'lines':null,'thread':null}");
    cr_assert(e.note_state == JT_PRESENT_NULL && !e.note.ptr && e.id == 0 && !e.lines && !e.thread);
}

Test(tables, a_union_finds_its_tag_anywhere)
{
    static const char *const orders[] = {"{'paid':{'type':'card','last4':'1234','cents':7}}",
                                         "{'paid':{'cents':7,'type':'card','last4':'1234'}}",
                                         "{'paid':{'last4':'1234','cents':7,'type':'card'}}",
                                         "{'paid':{'type':'bank','last4':'1234','cents':7,"
                                         "'type':'card'}}"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const event e = decoded(orders[i]);
        cr_assert(e.paid.by == CARD && e.paid.cents == 7 && !strcmp(e.paid.as.last4, "1234"));
        cr_assert(i == 3 || goes_direct(event_table, requoted(orders[i]), 0));
    }
    cr_assert_eq(decoded("{'paid':{'iban':{'type':'bank'},'cents':1,'type':'cash'}}").paid.by,
                 CASH);
    expect_fault("{'paid':{'iban':'x','cents':1,'type':'card'}}", JT_ERR_UNKNOWN_KEY,
                 "/paid/iban: unknown key");
    expect_fault("{'paid':{'cents':1,'type':'bank'}}", JT_ERR_NOT_FOUND,
                 "/paid/iban: missing: expected a string");
    expect_fault("{'paid':{'cents':1}}", JT_ERR_NOT_FOUND,
                 "/paid/type: missing: expected one of \"card\", \"bank\", \"cash\"");
    expect_fault(
        "{'paid':{'type':'g\\'old\\u202e'}}", JT_ERR_RANGE,
        "/paid/type: expected one of \"card\", \"bank\", \"cash\", found \"g\\\"old\\u202e\"");
}

Test(tables, of_a_maps_equal_keys_the_last_counts)
{
    for (size_t others = 0; others < 100; others += 9) {
        text json = {0};
        text_add(&json, "{'labels':{'same':1");
        for (size_t i = 0; i < others; i++)
            text_printf(&json, ",'%zu':%zu", i, i);
        text_add(&json, ",'s\\u0061me':-1}}");
        const event e = decoded(json.bytes);
        cr_assert(e.label_count == others + 1 && e.labels[others].rank == -1);
        cr_assert(jt_str_equals(e.labels[others].name, "same"));
        json.bytes[12] = 'n';
        cr_assert(goes_direct(event_table, requoted(json.bytes), 0));
        text_free(&json);
    }
}

Test(tables, an_error_has_its_whole_path_and_what_was_found)
{
    expect_fault("{'lines':[{'qty':1},\n  {'qty':-3}]}", JT_ERR_RANGE,
                 "/lines/1/qty: expected an integer from 0 to 65535, found -3");
    cr_assert(err.line == 2 && err.column == 10 && jt_str_equals(err.pointer, "/lines/1/qty"));
    expect_fault("{'lines':'oops'}", JT_ERR_TYPE, "/lines: expected an array, found a string");
    expect_fault("{'tags':[]}", JT_ERR_RANGE,
                 "/tags: expected an array of 1 to 3 elements, found an array of 0");
    expect_fault("{'labels':[]}", JT_ERR_TYPE, "/labels: expected an object, found an array");
    expect_fault("{'labels':{'a/b':1.7e18}}", JT_ERR_RANGE,
                 "/labels/a~1b: expected an integer this large to have no point or exponent, "
                 "found 1.7e18");
    expect_fault("{'thread':{'replies':[{},{'quote':true}]}}", JT_ERR_TYPE,
                 "/thread/replies/1/quote: expected an object, found true");
    expect_fault("{'color':'#12345g'}", JT_ERR_RANGE,
                 "/color: expected a color such as #ff8800, found \"#12345g\"");
    expect_fault("{'id':'18446744073709551616'}", JT_ERR_RANGE,
                 "/id: expected an integer from 0 to 18446744073709551615, "
                 "found \"18446744073709551616\"");
    static const char *const not_digits[] = {"", "-", "+1", "01", "1.", "1e", " 1", "NaN"};
    for (size_t i = 0; i < COUNT_OF(not_digits); i++) {
        char json[32], message[80];
        snprintf(json, sizeof json, "{'id':'%s'}", not_digits[i]);
        snprintf(message, sizeof message,
                 "/id: expected an integer as JSON spells it, found \"%s\"", not_digits[i]);
        expect_fault(json, JT_ERR_RANGE, message);
    }
    expect_fault("{'id':1,\n'other':[1 2]}", JT_ERR_SYNTAX,
                 "2:12: expected ',' or ']' after the element");
    cr_assert(err.line == 2 && err.column == 12 && !err.pointer.ptr && err.place_len == 0);
}

Test(tables, recursion_goes_as_deep_as_a_parse)
{
    enum { DEPTH = JT_DEFAULT_MAX_DEPTH - 2 };
    text json = {0}, pointer = {0};
    text_add(&json, "{\"id\":\"0\",\"balance\":\"0\",\"color\":\"#000000\",\"thread\":");
    text_repeat(&json, "{\"quote\":", DEPTH);
    const size_t innermost = json.len;
    text_add(&json, "{}");
    text_repeat(&json, "}", DEPTH + 1);
    event e = {0};
    cr_assert_eq(jt_decode_text(decoder, json.bytes, json.len, &e, &err), JT_OK);
    cr_assert(strcmp(requoted(encoded(&e)), json.bytes) == 0);

    memcpy(json.bytes + innermost, "17", 2);
    text_add(&pointer, "/thread");
    text_repeat(&pointer, "/quote", DEPTH);
    cr_assert_eq(jt_decode_text(decoder, json.bytes, json.len, &e, &err), JT_ERR_TYPE);
    cr_assert(jt_str_equals(err.pointer, pointer.bytes));
    cr_assert_str_eq(err.message + err.place_len - 3, "...: expected an object, found 17");
    text_free(&json);
    text_free(&pointer);
}

Test(tables, a_bad_struct_is_not_encoded)
{
    cr_assert_str_eq(encoded(&(event){.line_count = 1}), "/lines: the pointer is NULL");
    cr_assert_str_eq(encoded(&(event){.tag_count = 4}),
                     "/tags: expected an array of 1 to 3 elements, found 4");
    cr_assert_str_eq(encoded(&(event){.color = UINT32_MAX}),
                     "/color: expected a color such as #ff8800");
    cr_assert_str_eq(encoded(&(event){.has_payment = true, .paid.by = (method)3}),
                     "/paid/type: expected one of 'card', 'bank', 'cash', found 3");
    cr_assert_str_eq(encoded(&(event){.labels = &(label){1, {"\xFF", 1}}, .label_count = 1}),
                     "/labels/\\u00ff: not UTF-8");
    comment cycle = {.quote = &cycle};
    encoded(&(event){.thread = &cycle});
    cr_assert_eq(err.status, JT_ERR_DEPTH);
}

Test(tables, values_need_a_decoder_for_their_lists)
{
    jt_doc *const doc = parse_valid("{\"color\":\"#000001\",\"tags\":[\"a\"],\"extra\":{}}", 0);
    event e = {0};
    cr_assert_eq(jt_decode(jt_root(doc), event_fields, &e, &err), JT_ERR_ARGUMENT);
    cr_assert_str_eq(err.message, "/tags: this value needs memory: use a jt_decoder");
    cr_assert_eq(e.color, 0);
    cr_assert_eq(jt_decode_value(decoder, jt_root(doc), &e, &err), JT_OK);
    cr_assert(e.color == 1 && e.tag_count == 1 && jt_str_equals(e.tags[0], "a"));
    cr_assert_eq(jt_decode_value(decoder, jt_get(jt_root(doc), "x"), &e, &err), JT_ERR_NOT_FOUND);
    jt_doc_free(doc);
    cr_assert_eq(jt_decode_value(decoder, decoded("{'extra':{}}").extra, &e, &err),
                 JT_ERR_ARGUMENT);
}

static const jt_field contains_itself[] = {
    JT_FIELD("a", JT_AS_STRUCT(event, paid, contains_itself), JT_OPTIONAL), JT_IGNORE_OTHER_KEYS};

Test(tables, a_decoder_refuses_a_faulty_table_at_once)
{
    static const jt_field *const nested[] = {payment_fields};
    static const jt_custom one_way = {NULL, encode_color, NULL, NULL, NULL};
    static const jt_field self[] = {JT_FIELD(NULL, JT_AS_STRUCT(event, id, self), JT_OPTIONAL),
                                    JT_IGNORE_OTHER_KEYS};
    const jt_field faulty[][3] = {
        {payment_fields[0], payment_fields[0]},
        {JT_UNION_FIELD("kind", JT_AS_ENUM(payment, by, method_names), nested)},
        {JT_UNION_FIELD("kind", JT_AS_INTEGER(payment, cents), method_cases)},
        {JT_LIST_FIELD("a", event, tags, JT_AS_STR(event, tags[0]), JT_FULL, JT_OPTIONAL)},
        {JT_LIST_FIELD("a", event, tags, JT_AS_INTEGER(event, id), JT_AS_INTEGER(event, id),
                       JT_OPTIONAL)},
        {JT_MAP_FIELD("a", event, labels, name, JT_AS_STR(label, name), JT_AS_INTEGER(event, id),
                      JT_OPTIONAL)},
        {JT_POINTER_FIELD("a", event, lines, JT_AS_STRUCT(event, lines[0], event_fields),
                          JT_OPTIONAL)},
        {JT_FIELD("a", JT_AS_CUSTOM(event, color, &one_way), JT_OPTIONAL)},
        {contains_itself[0]},
        {self[0]},
    };
    for (size_t i = 0; i < COUNT_OF(faulty); i++) {
        jt_error why;
        cr_assert(!jt_decoder_new(faulty[i], NULL, &why) && why.status == JT_ERR_ARGUMENT, "%zu",
                  i);
    }
    event e;
    cr_assert_null(jt_decoder_new(NULL, NULL, NULL));
    cr_assert_eq(jt_decode_text(NULL, "{}", 2, &e, &err), JT_ERR_ARGUMENT);
    cr_assert_eq(jt_decode_text(decoder, "{}", 2, NULL, &err), JT_ERR_ARGUMENT);
    cr_assert_eq(jt_decode_text(decoder, NULL, 2, &e, &err), JT_ERR_ARGUMENT);
    cr_assert_eq(jt_decode_text(decoder, "{}", SIZE_MAX, &e, &err), JT_ERR_ARGUMENT);
    cr_assert_eq(jt_decode_text(decoder, NULL, 0, &e, NULL), JT_ERR_EMPTY);
    jt_decoder_free(NULL);
}
