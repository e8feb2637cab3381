/* A decoder's memory: how long results last, what a refusal costs, and what max_memory decides. */
#include "struct/decoding.h"
#include "support/allocator.h"

static text written_event(const event *e)
{
    text json = {0};
    jt_writer *const w = jt_writer_new(NULL, NULL);
    cr_assert_eq(jt_encode(w, event_fields, e, NULL), JT_OK);
    cr_assert_eq(jt_writer_finish(w, NULL), JT_OK);
    text_add(&json, jt_writer_text(w).ptr);
    jt_writer_free(w);
    return json;
}

/* Each is read into the buffer that held the accepted text, as a server would. */
static void refuse_requests(jt_decoder *decoder, text *buffer, event *e)
{
    for (size_t i = 0; i < 80; i++) {
        memset(buffer->bytes, 'x', buffer->len);
        text_clear(buffer);
        text_add(buffer, requoted("{'note':'other\\n','extra':[7],'labels':{'q':9},'lines':["));
        text_repeat(buffer, "{\"sku\":\"bad\",\"qty\":7},", i == 3 ? 60000 : i);
        text_add(buffer, i % 2 ? "{\"qty\":-1}]}" : "}");
        cr_assert_neq(jt_decode_text(decoder, buffer->bytes, buffer->len, e, NULL), JT_OK);
        jt_doc *const doc = jt_parse(buffer->bytes, buffer->len, NULL, NULL);
        cr_assert_neq(jt_decode_value(decoder, jt_root(doc), e, NULL), JT_OK);
        jt_doc_free(doc);
    }
}

Test(memory, a_result_outlasts_any_refusals_and_its_text)
{
    static const uint32_t flags[] = {0, JT_COPY_INPUT, JT_ONE_VALUE};
    for (size_t way = 0; way < 4 * COUNT_OF(flags); way++) {
        jt_options opt = options_with(flags[way / 4]);
        opt.kernel = way & 1 ? "scalar" : NULL;
        opt.max_memory = way & 2 ? 100000 : 0;
        jt_decoder *const decoder = jt_decoder_new(event_fields, &opt, NULL);
        text buffer = {0};
        text_add(&buffer, requoted(full_event));
        event e = {0};
        cr_assert_eq(jt_decode_text(decoder, buffer.bytes, buffer.len, &e, NULL), JT_OK);
        refuse_requests(decoder, &buffer, &e);
        text json = written_event(&e);
        cr_assert_str_eq(json.bytes, requoted(full_event), "way %zu", way);
        text_free(&json);
        text_free(&buffer);
        jt_decoder_free(decoder);
    }
}

Test(memory, a_string_of_the_last_result_may_be_the_next_text)
{
    jt_decoder *const decoder = jt_decoder_new(event_fields, NULL, NULL);
    const char *const json = requoted("{'note':'{\\'note\\':\\'inner\\'}'}");
    event outer = {0}, inner = {0};
    cr_assert_eq(jt_decode_text(decoder, json, strlen(json), &outer, NULL), JT_OK);
    cr_assert_eq(jt_decode_text(decoder, outer.note.ptr, outer.note.len, &inner, NULL), JT_OK);
    cr_assert_eq(jt_decode_text(decoder, json, strlen(json) - 1, &inner, NULL), JT_ERR_TRUNCATED);
    cr_assert(jt_str_equals(inner.note, "inner"));
    jt_decoder_free(decoder);
}

/* Its shortest text, `{}`, is 2,000 times smaller than it. */
typedef struct bulky {
    char title[4000];
    uint32_t color;
    struct bulky *list, *one;
    struct bulky_entry *map;
    size_t list_count, map_count;
} bulky;

typedef struct bulky_entry {
    jt_str name;
    bulky value;
} bulky_entry;

static const jt_field bulky_fields[] = {
    JT_FIELD("title", JT_AS_CHARS(bulky, title), JT_OPTIONAL),
    JT_FIELD("color", JT_AS_CUSTOM(bulky, color, &hex_color), JT_OPTIONAL),
    JT_LIST_FIELD("l", bulky, list, JT_AS_STRUCT(bulky, list[0], bulky_fields),
                  JT_AS_INTEGER(bulky, list_count), JT_OPTIONAL),
    JT_MAP_FIELD("m", bulky, map, name, JT_AS_STRUCT(bulky_entry, value, bulky_fields),
                 JT_AS_INTEGER(bulky, map_count), JT_OPTIONAL),
    JT_POINTER_FIELD("p", bulky, one, JT_AS_STRUCT(bulky, one[0], bulky_fields), JT_OPTIONAL),
    JT_IGNORE_OTHER_KEYS,
};

/* A list or a map of `count` times `item`, between `first` and `last`. */
static text bulky_text(bool is_map, const char *first, const char *item, size_t count,
                       const char *last)
{
    text json = {0};
    text_add(&json, is_map ? "{\"title\":\"new\",\"m\":{" : "{\"title\":\"new\",\"l\":[");
    for (size_t i = 0; i < count + 2; i++) {
        if (is_map)
            text_printf(&json, "\"%zu\":", i);
        text_add(&json, requoted(i == 0 ? first : i <= count ? item : last));
        text_add(&json, i <= count ? "," : is_map ? "}}" : "]}");
    }
    return json;
}

static const char *const bulky_items[] = {"{}", "{'l':[{}]}", "{'p':{'color':'#000001'}}",
                                          "{'m':{'a':{}}}"};

Test(memory, a_refused_text_takes_memory_by_its_length_alone)
{
    static const char *const ends[][2] = {{"0", "{}"}, {"{}", "0"}, {"{}", "{"}};
    for (size_t way = 0; way < 2 * COUNT_OF(ends) * COUNT_OF(bulky_items); way++) {
        const char *const *const end = ends[way / 2 % COUNT_OF(ends)];
        text json =
            bulky_text(way % 2, end[0], bulky_items[way / 2 / COUNT_OF(ends)], 20000, end[1]);
        counter memory;
        counter_init(&memory);
        const jt_options opt = counter_options(&memory);
        jt_decoder *const decoder = jt_decoder_new(bulky_fields, &opt, NULL);
        bulky b = {.title = "old"};
        cr_assert_neq(jt_decode_text(decoder, json.bytes, json.len, &b, NULL), JT_OK);
        cr_assert(!strcmp(b.title, "old") && !b.list && !b.list_count && !b.map && !b.map_count);
        cr_assert_lt(memory.peak, (8 << 20) + 100 * json.len, "way %zu: %zu", way, memory.peak);
        jt_decoder_free(decoder);
        text_free(&json);
    }
}

Test(memory, a_good_text_gets_all_the_items_that_it_needs)
{
    enum { COUNT = 1000 };
    for (size_t way = 0; way < 2 * COUNT_OF(bulky_items); way++) {
        text json = bulky_text(way % 2, "{'title':'a'}", bulky_items[way / 2], COUNT,
                               "{'p':{'color':'#000009'},'title':'z'}");
        jt_decoder *const decoder = jt_decoder_new(bulky_fields, NULL, NULL);
        bulky b = {.title = "old"};
        cr_assert_eq(jt_decode_text(decoder, json.bytes, json.len, &b, NULL), JT_OK);
        cr_assert(!strcmp(b.title, "new") && b.list_count + b.map_count == COUNT + 2);
        const bulky *const first = b.map ? &b.map[0].value : &b.list[0];
        const bulky *const last = b.map ? &b.map[COUNT + 1].value : &b.list[COUNT + 1];
        cr_assert(!strcmp(first->title, "a") && !strcmp(last->title, "z") && last->one->color == 9);
        cr_assert(!b.map || jt_str_equals(b.map[COUNT].name, "1000"));
        jt_decoder_free(decoder);

        /* It is checked, and only then found too large. */
        const jt_options opt = {.max_memory = 4 << 20};
        jt_decoder *const limited = jt_decoder_new(bulky_fields, &opt, NULL);
        b = (bulky){.title = "old"};
        cr_assert_eq(jt_decode_text(limited, json.bytes, json.len, &b, NULL), JT_ERR_MEMORY_LIMIT);
        cr_assert(!strcmp(b.title, "old") && !b.list && !b.list_count && !b.map && !b.map_count);
        jt_decoder_free(limited);
        text_free(&json);
    }
}

Test(memory, many_short_lists_need_no_parse)
{
    typedef struct point {
        double *at;
        size_t count;
    } point;
    typedef struct line {
        point *points;
        size_t count;
    } line;
    static const jt_field point_fields[] = {JT_LIST_FIELD(NULL, point, at,
                                                          JT_AS_DOUBLE(point, at[0]),
                                                          JT_AS_INTEGER(point, count), JT_REQUIRED),
                                            JT_IGNORE_OTHER_KEYS};
    static const jt_field fields[] = {JT_LIST_FIELD(NULL, line, points,
                                                    JT_AS_STRUCT(line, points[0], point_fields),
                                                    JT_AS_INTEGER(line, count), JT_REQUIRED),
                                      JT_IGNORE_OTHER_KEYS};
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "[1],", 70000);
    text_add(&json, "[2,3]]");
    cr_assert(goes_direct((test_table){fields, sizeof(line), true}, json.bytes, 0));
    text_free(&json);
}

Test(memory, what_a_large_request_took_is_kept_only_while_it_is_needed)
{
    for (size_t way = 0; way < 2; way++) {
        text json = {0};
        text_add(&json, "{\"unknown\":[");
        text_repeat(&json, "\"a string of about the usual length\",", 30000);
        text_add(&json, way ? "0]}" : "0],\"l\":0}");
        counter memory;
        counter_init(&memory);
        const jt_options opt = counter_options(&memory);
        jt_decoder *const decoder = jt_decoder_new(bulky_fields, &opt, NULL);
        bulky b = {0};
        for (size_t i = 0; i < 2; i++)
            cr_assert_eq(jt_decode_text(decoder, "{}", 2, &b, NULL), JT_OK);
        const size_t when_new = memory.bytes;
        size_t warm_calls = 0;
        for (size_t i = 0; i < (way ? 50 : 2); i++) {
            warm_calls = i <= 4 ? memory.calls : warm_calls;
            cr_assert_eq(jt_decode_text(decoder, json.bytes, json.len, &b, NULL),
                         way ? JT_OK : JT_ERR_TYPE);
        }
        cr_assert(memory.bytes > json.len && (!way || memory.calls == warm_calls));
        for (size_t i = 0; i < 40; i++)
            cr_assert_eq(jt_decode_text(decoder, "{}", 2, &b, NULL), JT_OK);
        cr_assert_lt(memory.bytes, when_new + 16384); /* a small call may take a chunk */
        jt_decoder_free(decoder);
        text_free(&json);
    }
}

Test(memory, under_a_limit_earlier_texts_change_no_result)
{
    size_t texts = 0, over_limit = 0;
    text json = {0};
    for (uint64_t seed = 0; seed < UNLESS_SANITIZED(40, 8); seed++) {
        rng r = {seed};
        jt_options opt = options_with(seed % 4 == 3 ? JT_COPY_INPUT : 0);
        decoder_pair pair = pair_new(event_table, opt);
        pair_limit(&pair, 40000 + rng_below(&r, 300000));
        for (size_t i = 0; i < 40; i++, texts++) {
            text_clear(&json);
            text_repeat(&json, " ", rng_one_in(&r, 4) ? rng_below(&r, 40000) : 0);
            text_add(&json, rng_one_in(&r, 3) ? "{\"id\":1,\"id\":2,\"lines\":[" : "{\"lines\":[");
            text_repeat(&json, "{\"q\\u0074y\":1},", rng_below(&r, rng_one_in(&r, 2) ? 50 : 2000));
            text_add(&json, rng_one_in(&r, 5) ? "0]}" : "{\"qty\":2}]}");
            pair_check_text(&pair, json.bytes, json.len);
        }
        over_limit += pair.over_limit;
        pair_free(&pair);
    }
    text_free(&json);
    cr_assert(over_limit > texts / 10 && over_limit < texts / 2, "%zu of %zu", over_limit, texts);
}

Test(memory, far_from_its_limit_a_warm_decoder_allocates_nothing)
{
    counter memory;
    counter_init(&memory);
    jt_options opt = counter_options(&memory);
    opt.max_memory = 1 << 20;
    jt_decoder *const decoder = jt_decoder_new(event_fields, &opt, NULL);
    const char *const json = requoted(full_event);
    size_t warm_calls = 0;
    for (size_t i = 0; i < 20; i++) {
        event e;
        warm_calls = i <= 6 ? memory.calls : warm_calls;
        cr_assert_eq(jt_decode_text(decoder, json, strlen(json), &e, NULL), JT_OK);
    }
    cr_assert_eq(memory.calls, warm_calls);
    jt_decoder_free(decoder);
}
