/* A codec: sharing it, its memory and its decoders', and its encoder beside the general one. */
#include <math.h>
#include <pthread.h>

#include "struct/rules.h"
#include "struct/sample.h"
#include "support/allocator.h"

static void *round_trip_often(void *codec)
{
    static const char json[] = "{\"body\":\"a\\n\",\"replies\":[{\"quote\":{\"body\":\"b\"}},{}]}";
    jt_decoder *const decoder = jt_decoder_new_from_codec(codec, NULL, NULL);
    jt_writer *const w = jt_writer_new(NULL, NULL);
    bool is_right = true;
    for (size_t i = 0; i < 2000 && is_right; i++) {
        comment c = {0};
        jt_writer_reset(w);
        is_right = !jt_decode_text(decoder, json, strlen(json), &c, NULL) &&
                   !jt_codec_encode(codec, w, &c, NULL) && !jt_writer_finish(w, NULL) &&
                   !strcmp(jt_writer_text(w).ptr, json) &&
                   jt_decode_text(decoder, "{ \"quote\": 1}", 13, &c, NULL) == JT_ERR_TYPE;
    }
    jt_writer_free(w);
    jt_decoder_free(decoder);
    return is_right ? codec : NULL;
}

/* An allocator that hands out one block, piece by piece, so that all of a codec can be compared. */
static _Alignas(16) char slab[1 << 18];

static void *from_slab(void *used, size_t size)
{
    void *const block = slab + *(size_t *)used;
    *(size_t *)used += jt_round_up(size, 16);
    cr_assert_leq(*(size_t *)used, sizeof slab);
    return block;
}

static void *never_resized(void *used, void *block, size_t old_size, size_t size)
{
    (void)used, (void)block, (void)old_size, (void)size;
    return NULL;
}

static void to_slab(void *used, void *block, size_t size)
{
    (void)used, (void)block, (void)size;
}

Test(codec, threads_share_it_and_it_never_changes)
{
    static char before[sizeof slab];
    size_t used = 0;
    const jt_allocator allocator = {from_slab, never_resized, to_slab, &used};
    jt_codec *const codec =
        jt_codec_new(comment_fields, &(jt_options){.allocator = &allocator}, NULL);
    cr_assert(codec);
    memcpy(before, slab, sizeof slab);
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, round_trip_often, codec), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result;
        cr_assert(!pthread_join(threads[i], &result) && result);
    }
    cr_assert(memcmp(before, slab, sizeof slab) == 0);
    jt_codec_free(codec);
}

Test(codec, each_allocation_may_fail_and_a_decoder_takes_two)
{
    counter memory;
    jt_codec *codec = NULL;
    for (size_t call = 1; !codec; call++) {
        counter_init(&memory);
        memory.fail_at = call;
        const jt_options opt = counter_options(&memory);
        jt_error why;
        codec = jt_codec_new(event_fields, &opt, &why);
        cr_assert(codec ? call > 2 && !memory.refusals
                        : why.status == JT_ERR_NO_MEMORY && memory.blocks == 0);
    }
    counter own;
    counter_init(&own);
    const jt_options opt = counter_options(&own);
    jt_decoder_free(jt_decoder_new_from_codec(codec, &opt, NULL));
    cr_assert(own.calls == 2 && own.blocks == 0);
    jt_codec_free(codec);
    cr_assert_eq(memory.blocks, 0);
}

Test(codec, a_table_that_only_encodes_has_a_codec_but_no_decoder)
{
    static const jt_custom one_way = {.encode = encode_color};
    static const jt_field fields[] = {
        JT_FIELD(NULL, JT_AS_CUSTOM(event, color, &one_way), JT_REQUIRED), JT_IGNORE_OTHER_KEYS};
    jt_codec *const codec = jt_codec_new(fields, NULL, NULL);
    jt_writer *const w = jt_writer_new(NULL, NULL);
    jt_error why;
    cr_assert(!jt_decoder_new_from_codec(codec, NULL, &why) &&
              strstr(why.message, "no decode function"));
    cr_assert(!jt_codec_encode(codec, w, &(event){.color = 1}, NULL) && !jt_writer_finish(w, NULL));
    cr_assert_str_eq(jt_writer_text(w).ptr, "\"#000001\"");
    cr_assert(!jt_decoder_new_from_codec(NULL, NULL, &why) && why.status == JT_ERR_ARGUMENT);
    cr_assert(!jt_codec_new(NULL, NULL, &why) && why.status == JT_ERR_ARGUMENT);
    cr_assert_eq(jt_codec_encode(NULL, w, fields, NULL), JT_ERR_ARGUMENT);
    cr_assert_eq(jt_codec_encode(codec, NULL, &(event){0}, NULL), JT_ERR_ARGUMENT);
    jt_writer_free(w);
    jt_codec_free(codec);
    jt_codec_free(NULL);
}

/* ---- Regions --------------------------------------------------------------------------------- */

Test(codec, a_taken_result_outlasts_later_calls_and_the_decoder)
{
    for (size_t way = 0; way < 4; way++) {
        counter memory;
        counter_init(&memory);
        jt_options opt = counter_options(&memory);
        opt.kernel = way & 1 ? "scalar" : NULL;
        opt.max_memory = way & 2 ? 200000 : 0;
        jt_decoder *const decoder = jt_decoder_new(event_fields, &opt, NULL);
        const char *const json = requoted(full_event);
        event events[30] = {{0}}, other;
        jt_region *regions[COUNT_OF(events)];
        for (size_t i = 0; i < COUNT_OF(events); i++) {
            cr_assert_null(jt_decoder_take(decoder));
            for (size_t k = 0; k < i % 3; k++)
                cr_assert_eq(jt_decode_text(decoder, "{\"tags\":[\"x\"]}", 14, &other, NULL),
                             JT_OK);
            cr_assert_eq(jt_decode_text(decoder, json, strlen(json), &events[i], NULL), JT_OK);
            cr_assert_neq(jt_decode_text(decoder, json, 200, &other, NULL), JT_OK);
            cr_assert((regions[i] = jt_decoder_take(decoder)));
        }
        jt_decoder_free(decoder);
        for (size_t i = 0; i < COUNT_OF(events); i++) {
            memset(jt_region_allocate(regions[i], 30000), 1, 30000);
            jt_writer *const w = jt_writer_new(NULL, NULL);
            cr_assert(!jt_encode(w, event_fields, &events[i], NULL) && !jt_writer_finish(w, NULL));
            cr_assert_str_eq(jt_writer_text(w).ptr, json);
            jt_writer_free(w);
            cr_assert_null(jt_region_allocate(regions[i], SIZE_MAX));
            jt_region_free(regions[i]);
        }
        cr_assert_eq(memory.blocks, 0);
    }
    jt_region_free(jt_decoder_take(NULL));
}

typedef struct ruler {
    char *marks;
} ruler;

static jt_status decode_marks(jt_region *region, jt_value v, void *member, void *context)
{
    (void)context;
    const size_t count = jt_uint64_or(v, 0);
    char *const marks = jt_region_allocate(region, count + 1);
    if (!marks)
        return JT_ERR_NO_MEMORY;
    *(char **)member = memset(marks, '|', count);
    return JT_OK;
}

Test(codec, a_custom_function_takes_memory_from_the_region)
{
    static const jt_custom marks = {.decode_in = decode_marks};
    static const jt_field fields[] = {
        JT_FIELD("n", JT_AS_CUSTOM(ruler, marks, &marks), JT_REQUIRED), JT_IGNORE_OTHER_KEYS};
    jt_decoder *const decoder = jt_decoder_new(fields, &(jt_options){.max_memory = 100000}, NULL);
    jt_struct_error err;
    ruler r;
    cr_assert_eq(jt_decode_text(decoder, "{\"n\":3}", 7, &r, &err), JT_OK);
    cr_assert_eq(jt_decode_text(decoder, "{\"n\":99999}", 11, &r, &err), JT_ERR_MEMORY_LIMIT);
    cr_assert(!strcmp(r.marks, "|||") && jt_str_equals(err.pointer, "/n"));
    jt_doc *const doc = parse_valid("{\"n\":2}", 0);
    cr_assert_eq(jt_decode(jt_root(doc), fields, &r, &err), JT_ERR_ARGUMENT);
    cr_assert(!jt_decode_value(decoder, jt_root(doc), &r, &err) && !strcmp(r.marks, "||"));
    jt_doc_free(doc);
    jt_decoder_free(decoder);
}

/* ---- The compiled encoder -------------------------------------------------------------------- */

static int gather(void *context, const char *bytes, size_t len)
{
    text_append(context, bytes, len);
    return 0;
}

/* Spoils each "qty" that a routine has as fixed text, so that the output shows who wrote it. */
static void mark_routines(const jt_codec *codec)
{
    for (const jt_table *t = codec->root; t; t = t->next)
        for (jt_op *op = (jt_op *)(uintptr_t)t->routine; op && op[0].code != JT_OP_RETURN; op++)
            for (size_t i = 0; i + 3 <= op->len; i++)
                op->text[i] = memcmp(op->text + i, "qty", 3) ? op->text[i] : 'Q';
}

/* Both encoders must give one text or one error. Returns how many times a routine wrote "qty". */
static size_t compiled_quantities(const jt_field *fields, const void *in, jt_write_options opt,
                                  bool to_callback)
{
    size_t marked = 0;
    for (size_t k = 0; jt_kernel_name(k); k++) {
        jt_codec *const codec =
            jt_codec_new(fields, &(jt_options){.kernel = jt_kernel_name(k)}, NULL);
        mark_routines(codec);
        text texts[2] = {{0}};
        jt_status statuses[2];
        for (size_t i = 0; i < 2; i++) {
            text_add(&texts[i], "");
            jt_writer *const w = to_callback ? jt_writer_new_callback(gather, &texts[i], &opt, NULL)
                                             : jt_writer_new(&opt, NULL);
            statuses[i] = i ? jt_codec_encode(codec, w, in, NULL) : jt_encode(w, fields, in, NULL);
            cr_assert_eq(jt_writer_finish(w, NULL), statuses[i]);
            if (!statuses[i] && !to_callback)
                text_add(&texts[i], jt_writer_text(w).ptr);
            jt_writer_free(w);
        }
        size_t count = 0;
        for (char *p = texts[1].bytes; (p = strstr(p, "Qty")); count++)
            *p = 'q';
        cr_assert(statuses[0] == statuses[1] &&
                      (statuses[0] || !strcmp(texts[0].bytes, texts[1].bytes)),
                  "%.500s", texts[1].bytes);
        marked = k == 0 ? count : marked;
        text_free(&texts[0]);
        text_free(&texts[1]);
        jt_codec_free(codec);
    }
    if (!jt_kernel_name(1))
        cr_skip_test("the scalar kernel has no compiled encoder");
    return marked;
}

Test(codec, routines_write_with_each_of_the_writers_options)
{
    static const uint32_t flags[] = {0,
                                     JT_WRITE_ASCII,
                                     JT_WRITE_HTML_SAFE,
                                     JT_WRITE_TABS | JT_WRITE_LINES,
                                     JT_WRITE_NAN_INF,
                                     JT_WRITE_NAN_INF_AS_NULL};
    jt_doc *const doc =
        parse_valid("{\"<\":[[],{},-1.5,18446744073709551615,null,true,\"\\u2028\"]}", 0);
    text view = {0};
    text_repeat(&view, "\xF0\x9F\x98\x80\"<\xE2\x80\xA8", 2000);
    for (size_t way = 0; way < 2 * COUNT_OF(flags); way++) {
        const jt_write_options opt = {.flags = flags[way / 2], .indent = way % 2 * 3};
        const sample s = {.view = {view.bytes, view.len},
                          .any = jt_root(doc),
                          .item_count = 2,
                          .row_count = 1,
                          .ratio = way >= 8 ? -INFINITY : 1e300};
        cr_expect_eq(compiled_quantities(sample_fields, &s, opt, false), 3, "way %zu", way);
    }
    const sample bad = {.name = "\xC3"};
    cr_expect_eq(compiled_quantities(sample_fields, &bad,
                                     (jt_write_options){.flags = JT_WRITE_REPLACE_BAD_UNICODE},
                                     false),
                 0);
    for (uint64_t most = 1; most < 700; most += 7)
        compiled_quantities(sample_fields, &(sample){0}, (jt_write_options){.max_size = most},
                            most % 2);
    text_free(&view);
    jt_doc_free(doc);
}

Test(codec, routines_write_the_parts_of_what_is_too_long_or_has_a_custom_member)
{
    static event_line lines[20000];
    const event e = {.lines = lines, .line_count = COUNT_OF(lines)};
    const jt_field only_lines[] = {event_fields[4], JT_IGNORE_OTHER_KEYS};
    cr_expect_eq(compiled_quantities(event_fields, &e, (jt_write_options){0}, false),
                 COUNT_OF(lines));
    cr_expect_gt(compiled_quantities(only_lines, &e, (jt_write_options){.indent = 1}, true),
                 COUNT_OF(lines) * 9 / 10);
}

Test(codec, long_runs_of_doubles)
{
    typedef struct series {
        double *values;
        size_t count;
    } series;
    static const jt_field fields[] = {JT_LIST_FIELD("qty", series, values,
                                                    JT_AS_DOUBLE(series, values[0]),
                                                    JT_AS_INTEGER(series, count), JT_REQUIRED),
                                      JT_IGNORE_OTHER_KEYS};
    static double values[1500];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = i % 7 ? (double)i / -3 : 1e-300 * (double)i;
    const series s = {values, COUNT_OF(values)};
    cr_expect_eq(compiled_quantities(fields, &s, (jt_write_options){0}, false), 1);
    values[1400] = NAN;
    cr_expect_eq(
        compiled_quantities(fields, &s, (jt_write_options){.flags = JT_WRITE_NAN_INF}, false), 1);
    cr_expect_str_eq(refusal_of(fields, &s), "/qty/1400: expected a finite number, found NaN");
}

Test(codec, both_encoders_refuse_the_same_structs)
{
    const sample samples[] = {{.has_percent = true}, {.best.sku = {'f', 'u', 'l', 'l'}},
                              {.name = "\xFF"},      {.item_count = 5},
                              {.row_count = -1},     {.paint = (color)2},
                              {.paint = (color)4}};
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        refusal_of(sample_fields, &samples[i]);
    refusal_of(payment_fields, &(payment){.by = (method)3});
    refusal_of(comment_fields, &(comment){.reply_count = 1});
    static comment chain[JT_DEFAULT_MAX_DEPTH + 1];
    for (size_t i = 1; i < COUNT_OF(chain); i++)
        chain[i - 1].quote = &chain[i];
    cr_expect(strstr(refusal_of(comment_fields, chain), jt_status_name(JT_ERR_DEPTH)));
    compiled_quantities(comment_fields, chain + 1, (jt_write_options){0}, false);
}

Test(codec, a_value_keeps_its_text_from_the_decoder_to_the_encoder)
{
    typedef struct envelope {
        jt_value v;
    } envelope;
    static const jt_field fields[] = {JT_FIELD("v", JT_AS_VALUE(envelope, v), JT_REQUIRED),
                                      JT_IGNORE_OTHER_KEYS};
    const char *const json = "{\"v\":[19.90, \"\\u0041\"]}";
    jt_codec *const codec = jt_codec_new(fields, NULL, NULL);
    jt_decoder *const decoder = jt_decoder_new(fields, NULL, NULL);
    jt_writer *const w = jt_writer_new(&(jt_write_options){.flags = JT_WRITE_KEEP_TEXT}, NULL);
    envelope e;
    cr_assert_eq(jt_decode_text(decoder, json, strlen(json), &e, NULL), JT_OK);
    cr_assert_eq(jt_codec_encode(codec, w, &e, NULL), JT_OK);
    cr_assert_eq(jt_writer_finish(w, NULL), JT_OK);
    cr_assert_str_eq(jt_writer_text(w).ptr, json);
    jt_writer_free(w);
    jt_decoder_free(decoder);
    jt_codec_free(codec);
}
