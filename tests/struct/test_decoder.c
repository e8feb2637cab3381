/* jt_decode_text: which texts need no parse, its bounds, and its memory. */
#include "jtape/search.h"
#include "struct/decoding.h"
#include "struct/sample.h"
#include "support/allocator.h"
#include "support/guard.h"

Test(decoder, real_requests_need_no_parse)
{
    static const char *const texts[] = {
        full_event,
        "\xEF\xBB\xBF{\r\n\t'lines' : [ { 'qty' : 1e2 , 'sku' : '\\ud83d\\ude00' } ] ,\r\n 'id':7 "
        "}\r\n",
        "{'a':{'b':[[],{},-1.5e+3,true,false,null,'\\'']},'b':{'a':1,'b':2},'n\\u006fte':null}",
        "{}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        cr_assert(goes_direct(event_table, requoted(texts[i]), 0), "%s", texts[i]);
        cr_assert(goes_direct(event_table, requoted(texts[i]), JT_REJECT_DUPLICATES), "%s",
                  texts[i]);
    }
    const test_table lines = {event_line_fields, sizeof(event_line), false};
    cr_assert(goes_direct(lines, requoted("{'sku':'owned','qty':1}"), JT_COPY_INPUT));
}

Test(decoder, what_is_skipped_is_checked)
{
    static const char *const bad[] = {"01",         "1.",
                                      "-",          "1e",
                                      "tru",        "nul",
                                      "null385.71", "1null",
                                      "true1",      "1.5.5",
                                      "1-1",        "\x01",
                                      "1{",         "[1,]",
                                      "[,]",        "{'a'}",
                                      "{'a':1]",    "[}",
                                      "'\\x'",      "'\\ud800'",
                                      "'\t'",       "'\xC3'",
                                      "NaN",        "{1:1}",
                                      "1}",         "{'a':1,'\\u0061':2}",
                                      "1,'x':2"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        char json[64];
        snprintf(json, sizeof json, "{'id':1,'x':%s}", bad[i]);
        cr_assert(!goes_direct(event_table, requoted(json), JT_REJECT_DUPLICATES), "%s", json);
        goes_direct(event_table, requoted(json), 0);
        snprintf(json, sizeof json, "{'id':1,'extra':%s}", bad[i]);
        goes_direct(event_table, requoted(json), JT_REJECT_DUPLICATES);
        snprintf(json, sizeof json, "{'ratio':%s,'i32':1}", bad[i]);
        goes_direct((test_table){sample_fields, sizeof(sample), false}, requoted(json), 0);
        snprintf(json, sizeof json, "{'view':%s}", bad[i]);
        goes_direct((test_table){sample_fields, sizeof(sample), false}, requoted(json), 0);
    }
}

Test(decoder, nothing_outside_the_text_is_read)
{
    const char *const json = requoted(full_event);
    guard pages = guard_new(sizeof full_event);
    jt_options opt = JT_OPTIONS_INIT;
    for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
        jt_decoder *const decoder = jt_decoder_new(event_fields, &opt, NULL);
        for (size_t len = 0; len < sizeof full_event; len++) {
            for (guard_side side = GUARD_BEFORE; side <= GUARD_AFTER; side++) {
                event e;
                const jt_status status =
                    jt_decode_text(decoder, guard_place(&pages, json, len, side), len, &e, NULL);
                cr_assert_eq(status == JT_OK, !json[len]);
            }
        }
        jt_decoder_free(decoder);
    }
    guard_free(&pages);
}

Test(decoder, equals_a_parse_and_a_decode_on_random_tables)
{
    static const uint32_t flags[] = {0, 0, JT_COPY_INPUT, JT_REJECT_DUPLICATES};
    size_t texts = 0, accepted = 0, direct = 0, over_limit = 0, round_trips = 0;
    text json = {0};
    for (uint64_t seed = 0; seed < UNLESS_SANITIZED(1500, 200); seed++) {
        rng r = {seed};
        jt_options opt = options_with(RNG_PICK(&r, flags));
        opt.kernel = jt_kernel_name(seed % 2);
        opt.max_depth = seed % 16 == 0 ? 3 : 0;
        decoder_pair pair = pair_new(random_table(&r), opt);
        pair_limit(&pair, rng_below(&r, (size_t)4096 << seed % 7));
        for (size_t i = 0; i < 4; i++) {
            text_clear(&json);
            generate_for_table(&r, pair.table.fields, NULL, &json);
            for (size_t damages = 0; damages < 3; damages++, texts++) {
                pair_check_text(&pair, json.bytes, json.len);
                mutate_json(&r, &json);
            }
        }
        accepted += pair.accepted;
        direct += pair.direct;
        over_limit += pair.over_limit;
        round_trips += pair.round_trips;
        pair_free(&pair);
    }
    text_free(&json);
    cr_assert(accepted > texts / 8 && round_trips > accepted / 3, "%zu, %zu of %zu", round_trips,
              accepted, texts);
    cr_assert(over_limit > texts / 10 && over_limit < texts - texts / 10, "%zu of %zu", over_limit,
              texts);
    cr_assert(direct > accepted / 3 || !jt_kernel_name(1), "%zu of %zu", direct, accepted);
}

/* Decodes the whole text, or else its member "v", into a jt_value, with this kernel. */
static jt_decoder *decode_one_value(const char *kernel, bool is_whole, const char *json,
                                    jt_value *out)
{
    typedef struct box {
        jt_value v;
    } box;
    static const jt_field whole[] = {JT_FIELD(NULL, JT_AS_VALUE(box, v), JT_REQUIRED),
                                     JT_IGNORE_OTHER_KEYS};
    static const jt_field member[] = {JT_FIELD("v", JT_AS_VALUE(box, v), JT_REQUIRED),
                                      JT_IGNORE_OTHER_KEYS};
    jt_decoder *const decoder =
        jt_decoder_new(is_whole ? whole : member, &(jt_options){.kernel = kernel}, NULL);
    box b;
    cr_assert_eq(jt_decode_text(decoder, json, strlen(json), &b, NULL), JT_OK);
    cr_assert_eq(jt_decoder_went_direct(decoder), strcmp(kernel, "scalar") != 0);
    *out = b.v;
    return decoder;
}

Test(decoder, a_value_finds_its_children_by_offset_on_every_route)
{
    for (size_t k = 0; jt_kernel_name(k); k++) {
        jt_value v;
        jt_decoder *const decoder =
            decode_one_value(jt_kernel_name(k), false, "{\"v\":[1,22]}", &v);
        size_t index = 0;
        cr_expect_eq(jt_child_at(v, strlen("{'v':[1,2"), &index), JT_OK, "%s", jt_kernel_name(k));
        cr_expect_eq(index, 1);
        jt_decoder_free(decoder);
    }
}

Test(decoder, only_a_value_that_is_the_whole_text_keeps_the_space_around_it)
{
    static const char json[] = " {\"v\": [1, 2] }\n";
    for (size_t i = 0; jt_kernel_name(i / 2); i++) {
        jt_value v;
        jt_decoder *const decoder = decode_one_value(jt_kernel_name(i / 2), i % 2, json, &v);
        char *const kept =
            jt_to_json(v, NULL, &(jt_write_options){.flags = JT_WRITE_KEEP_TEXT}, NULL);
        cr_expect_str_eq(kept, i % 2 ? json : "[1, 2]");
        jt_json_free(kept);
        jt_decoder_free(decoder);
    }
}

/* More fields than a word has bits, than the direct route takes, and than fit jt_decode's stack. */
Test(decoder, wide_tables)
{
    enum { MOST = 600 };
    typedef struct wide {
        int32_t numbers[MOST];
        bool flags[MOST];
    } wide;
    static char keys[MOST][8];
    static jt_field fields[MOST + 1];
    static const size_t counts[] = {64, 65, 256, 257, MOST};
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        const size_t count = counts[c];
        text json = {0};
        for (size_t i = 0; i < count; i++) {
            snprintf(keys[i], sizeof keys[i], "k%hu", (unsigned short)i);
            fields[i] = (jt_field)JT_FIELD(keys[i], JT_AS_INTEGER(wide, numbers[0]),
                                           JT_OPTIONAL_IF(wide, flags[0]));
            fields[i].value_.offset_ += i * sizeof(int32_t);
            fields[i].presence_.flag_offset_ += i;
            if (i % 3 != 1)
                text_printf(&json, "%c\"k%zu\":%zu", i ? ',' : '{', i, i);
        }
        fields[count] = (jt_field)JT_REFUSE_OTHER_KEYS;
        text_add(&json, "}");
        const bool direct = goes_direct((test_table){fields, sizeof(wide), false}, json.bytes, 0);
        cr_assert(direct == (count <= 256) || !jt_kernel_name(1));
        jt_doc *const doc = parse_valid(json.bytes, 0);
        wide w;
        memset(&w, 1, sizeof w);
        cr_assert_eq(jt_decode(jt_root(doc), fields, &w, NULL), JT_OK);
        for (size_t i = 0; i < count; i++)
            cr_assert(i % 3 == 1 ? !w.flags[i] : w.flags[i] && w.numbers[i] == (int32_t)i);
        jt_doc_free(doc);
        text_free(&json);
    }
}

Test(decoder, a_large_struct_is_filled_or_left_alone)
{
    enum { ITEMS = 5000 };
    typedef struct large {
        line_item items[ITEMS];
        size_t count;
    } large;
    static const jt_field fields[] = {
        JT_ARRAY_FIELD(NULL, large, items, JT_AS_STRUCT(large, items[0], line_item_fields),
                       JT_AS_INTEGER(large, count), JT_REQUIRED),
        JT_IGNORE_OTHER_KEYS};
    text json = {0};
    for (size_t i = 0; i < ITEMS; i++)
        text_printf(&json, "%c{\"qty\":%zu}", i ? ',' : '[', i);
    text_add(&json, "]");
    cr_assert(goes_direct((test_table){fields, sizeof(large), false}, json.bytes, 0));
    static large out;
    jt_doc *const doc = parse_valid(json.bytes, 0);
    cr_assert_eq(jt_decode(jt_root(doc), fields, &out, NULL), JT_OK);
    cr_assert(out.count == ITEMS && out.items[ITEMS - 1].qty == ITEMS - 1);
    jt_doc_free(doc);
    json.bytes[json.len - 6] = '-';
    cr_assert(!goes_direct((test_table){fields, sizeof(large), false}, json.bytes, 0));
    text_free(&json);
}

/* A long list, a large map and a deep thread; with a repeated key, it needs a parse. */
static text large_event(bool needs_parse)
{
    text json = {0};
    text_add(&json, needs_parse ? "{\"id\":1,\"id\":2,\"lines\":[" : "{\"id\":2,\"lines\":[");
    text_repeat(&json, "{\"qty\":1,\"sku\":\"a\\n\"},", 999);
    text_add(&json, "{\"qty\":9}],\"extra\":[1],\"labels\":{\"\":0");
    for (size_t i = 0; i < 500; i++)
        text_printf(&json, ",\"%zu\":1", i);
    text_add(&json, "},\"thread\":");
    text_repeat(&json, "{\"quote\":", needs_parse ? 300 : 30);
    text_add(&json, "{}");
    text_repeat(&json, "}", needs_parse ? 301 : 31);
    return json;
}

/* The status, once it is checked that the struct is right or untouched. */
static jt_status decode_large(jt_decoder *decoder, const text *json)
{
    event e = {.id = 77};
    jt_struct_error err;
    const jt_status status = jt_decode_text(decoder, json->bytes, json->len, &e, &err);
    cr_assert_eq(status, err.status);
    if (status)
        cr_assert(e.id == 77 && !e.lines && !e.line_count && !e.labels && !e.thread);
    else
        cr_assert(e.id == 2 && e.line_count == 1000 && e.lines[999].qty == 9 &&
                  e.label_count == 501);
    return status;
}

Test(decoder, each_allocation_may_fail)
{
    for (size_t way = 0; way < 4; way++) {
        text json = large_event(way % 2);
        size_t failures = 0;
        for (size_t call = 1, refusals = 1; refusals; call++) {
            counter memory;
            counter_init(&memory);
            memory.fail_at = call;
            memory.keep_failing = way / 2;
            const jt_options opt = counter_options(&memory);
            jt_error why;
            jt_decoder *const decoder = jt_decoder_new(event_fields, &opt, &why);
            const jt_status status = decoder ? decode_large(decoder, &json) : why.status;
            refusals = memory.refusals;
            cr_assert(status == JT_OK || (status == JT_ERR_NO_MEMORY && refusals));
            failures += status != JT_OK;
            memory.fail_at = 0;
            memory.keep_failing = false;
            cr_assert(!decoder || decode_large(decoder, &json) == JT_OK);
            jt_decoder_free(decoder);
            cr_assert_eq(memory.blocks, 0);
        }
        cr_assert_gt(failures, 2);
        text_free(&json);
    }
}

Test(decoder, holds_max_memory_and_allocates_nothing_once_warm)
{
    for (size_t way = 0; way < 2; way++) {
        text json = large_event(way);
        jt_status status = JT_ERR_MEMORY_LIMIT;
        for (size_t limit = 1; status; limit += 1 + limit / 4) {
            counter memory;
            counter_init(&memory);
            jt_options opt = counter_options(&memory);
            opt.max_memory = limit;
            jt_error why;
            jt_decoder *const decoder = jt_decoder_new(event_fields, &opt, &why);
            status = decoder ? decode_large(decoder, &json) : why.status;
            cr_assert(status == JT_OK || (status == JT_ERR_MEMORY_LIMIT && limit < 40 * json.len));
            cr_assert(!decoder || decode_large(decoder, &json) == status);
            cr_assert_leq(memory.peak, limit);
            jt_decoder_free(decoder);
        }
        counter memory;
        counter_init(&memory);
        const jt_options opt = counter_options(&memory);
        jt_decoder *const decoder = jt_decoder_new(event_fields, &opt, NULL);
        size_t warm_calls = 0;
        for (size_t round = 0; round < 100; round++) {
            warm_calls = round <= 6 ? memory.calls : warm_calls;
            cr_assert_eq(decode_large(decoder, &json), JT_OK);
        }
        cr_assert_eq(memory.calls, warm_calls);
        jt_decoder_free(decoder);
        text_free(&json);
    }
}

Test(decoder, deep_encoding_passes_on_each_failure_of_memory)
{
    static comment chain[300];
    for (size_t i = 1; i < COUNT_OF(chain); i++)
        chain[i - 1].quote = &chain[i];
    for (size_t call = 2, refusals = 1; refusals; call++) {
        counter memory;
        counter_init(&memory);
        memory.fail_at = call;
        jt_write_options opt = JT_WRITE_OPTIONS_INIT;
        opt.allocator = &memory.allocator;
        jt_writer *const w = jt_writer_new(&opt, NULL);
        const jt_status status = w ? jt_encode(w, comment_fields, chain, NULL) : JT_ERR_NO_MEMORY;
        refusals = memory.refusals;
        cr_assert_eq(status, refusals ? JT_ERR_NO_MEMORY : JT_OK);
        jt_writer_free(w);
        cr_assert_eq(memory.blocks, 0);
    }
}
