/* Comparing what the routes make of one text. */
#include <stdlib.h>

#include "struct/codec.h"
#include "struct/random_table.h"
#include "support/compare.h"
#include "support/must.h"

enum { UNTOUCHED = 0xA5 };

/*
 * Equal structs may still differ in their pointers. So the functions below compare what those lead
 * to, and then make them equal, after which the bytes must be. Members that are equal already were
 * not stored.
 */
static void equate_struct(const jt_field *fields, char *a, char *b);

static void equate_str(char *a, char *b)
{
    jt_str x, y;
    memcpy(&x, a, sizeof x);
    memcpy(&y, b, sizeof y);
    MUST(x.len == y.len && (x.ptr == y.ptr || memcmp(x.ptr, y.ptr, x.len) == 0));
    MUST(x.ptr == y.ptr || y.ptr[y.len] != 0 || x.ptr[x.len] == 0);
    memcpy(b, a, sizeof x);
}

static void equate_value(char *a, char *b)
{
    MUST(memcmp(a, b, sizeof(jt_value)) == 0 ||
         !compare_values(JT_LOAD(jt_value, a), JT_LOAD(jt_value, b), COMPARE_SPANS));
    memcpy(b, a, sizeof(jt_value));
}

static void equate_others(char *a, char *b)
{
    const jt_others x = JT_LOAD(jt_others, a), y = JT_LOAD(jt_others, b);
    MUST(x.count == y.count && !x.members == !y.members);
    for (size_t i = 0; i < x.count && x.members != y.members; i++) {
        equate_str((char *)&x.members[i].key, (char *)&y.members[i].key);
        equate_value((char *)&x.members[i].value, (char *)&y.members[i].value);
    }
    memcpy(b, a, sizeof x);
}

static void equate_element(const jt_storage *s, char *a, char *b)
{
    a += s->offset_;
    b += s->offset_;
    if (s->kind_ == JT_KIND_STRUCT_) {
        equate_struct(s->table_, a, b);
    } else if (s->kind_ == JT_KIND_STR_) {
        equate_str(a, b);
    } else if (s->kind_ == JT_KIND_OPEN_ENUM_) {
        equate_str(a + offsetof(jt_open_enum, name), b + offsetof(jt_open_enum, name));
    } else if (s->kind_ == JT_KIND_VALUE_) {
        equate_value(a, b);
    }
}

static void equate_field(const jt_field *f, char *a, char *b)
{
    const size_t size = jt_field_item_size(f), offset = jt_field_bytes(f).offset;
    if (!jt_field_is_indirect(f)) {
        for (size_t i = 0; i < jt_max(f->array_.capacity_, 1); i++)
            equate_element(&f->value_, a + i * size, b + i * size);
        return;
    }
    char *x, *y;
    memcpy((void *)&x, a + offset, sizeof x);
    memcpy((void *)&y, b + offset, sizeof y);
    if (x == y)
        return;
    MUST(x && y && (uintptr_t)x % 16 == 0 && (uintptr_t)y % 16 == 0);
    const size_t count =
        jt_field_has_count(f) ? (size_t)jt_integer_load(&f->count_, a + f->count_.offset_).bits : 1;
    for (size_t i = 0; i < count; i++) {
        if (f->form_ == JT_FORM_MAP_)
            equate_str(x + i * size + f->pointer_.name_offset_,
                       y + i * size + f->pointer_.name_offset_);
        equate_element(&f->value_, x + i * size, y + i * size);
    }
    MUST(memcmp(x, y, count * size) == 0);
    memcpy(b + offset, a + offset, sizeof(void *));
}

static void equate_struct(const jt_field *fields, char *a, char *b)
{
    const jt_field *end = fields;
    while (!jt_field_is_end(end))
        end++;
    const jt_storage *const last = &end->value_;
    if (last->kind_ == JT_KIND_ONE_OF_END_) {
        const uint64_t which = jt_enum_load(last, a + last->offset_);
        if (which < (uint64_t)(end - fields))
            equate_field(&fields[which], a, b);
        return;
    }
    if (last->kind_ == JT_KIND_KEEPING_END_)
        equate_others(a + last->offset_, b + last->offset_);
    for (const jt_field *f = fields; f < end; f++) {
        equate_field(f, a, b);
        const uint64_t tag =
            f->form_ == JT_FORM_UNION_ ? jt_enum_load(&f->value_, a + f->value_.offset_) : 0;
        if (jt_union_case(f, tag))
            equate_struct(jt_union_case(f, tag), a, b);
    }
}

decoder_pair pair_new(test_table table, jt_options options)
{
    options.flags |= JT_KEEP_SPANS;
    jt_error why;
    decoder_pair pair = {
        .table = table, .options = options, .codec = jt_codec_new(table.fields, &options, &why)};
    if (!pair.codec)
        fprintf(stderr, "%s\n", why.message);
    pair.of_text = jt_decoder_new(table.fields, &options, NULL);
    pair.of_value = jt_decoder_new_from_codec(pair.codec, NULL, NULL);
    MUST(pair.of_text && pair.of_value);
    return pair;
}

static void free_result(pair_result *result)
{
    free(result->got);
    free(result->wanted);
    jt_doc_free(result->doc);
    free(result->json);
}

void pair_limit(decoder_pair *pair, size_t beyond_the_plan)
{
    const jt_decoder *const like = pair->of_text;
    pair->limit =
        like->codec->pool.heap.held + like->heap.held + 2 * sizeof(jt_doc) + beyond_the_plan;
    jt_options options = pair->options;
    options.max_memory = pair->limit;
    pair->limited = jt_decoder_new(pair->table.fields, &options, NULL);
}

void pair_free(decoder_pair *pair)
{
    jt_decoder_free(pair->of_text);
    jt_decoder_free(pair->of_value);
    jt_decoder_free(pair->limited);
    jt_codec_free(pair->codec);
    free_result(&pair->last);
}

static char *untouched_struct(const decoder_pair *pair)
{
    char *const bytes = malloc(pair->table.size);
    MUST(bytes);
    return memset(bytes, UNTOUCHED, pair->table.size);
}

/* The pointer leads to the value at fault, or to where the absent one belongs. */
static void check_pointer(jt_value root, const jt_struct_error *err)
{
    const jt_value place = jt_pointern(root, err->pointer.ptr, err->pointer.len);
    MUST(err->pointer.ptr);
    if (err->status == JT_ERR_NOT_FOUND)
        MUST(jt_status_of(place) == JT_ERR_NOT_FOUND);
    else if (err->status == JT_ERR_UNKNOWN_KEY) /* which may be there twice */
        MUST(jt_status_of(place) == JT_OK);
    else
        MUST(place.slot_ == err->value.slot_);
}

static void expect_same_error(const jt_struct_error *got, const jt_struct_error *wanted)
{
    if (got->status != wanted->status || strcmp(got->message, wanted->message) != 0)
        fprintf(stderr, "got: %s\nwanted: %s\n", got->message, wanted->message);
    MUST(got->status == wanted->status && strcmp(got->message, wanted->message) == 0);
}

static void expect_untouched(const decoder_pair *pair, const char *bytes)
{
    for (size_t i = 0; i < pair->table.size; i++)
        MUST((uint8_t)bytes[i] == UNTOUCHED);
}

/* Equating `b` with `a` changes the lists of `b`, so that those two can be compared only once. */
static void expect_same_struct(const decoder_pair *pair, char *a, char *b)
{
    equate_struct(pair->table.fields, a, b);
    MUST(memcmp(a, b, pair->table.size) == 0);
}

static void compare_with_jt_decode(const decoder_pair *pair, jt_value root, char *got,
                                   const jt_struct_error *got_err)
{
    char *const wanted = untouched_struct(pair);
    jt_struct_error err;
    const jt_status status = jt_decode(root, pair->table.fields, wanted, &err);
    expect_same_error(got_err, &err);
    status ? expect_untouched(pair, wanted) : expect_same_struct(pair, got, wanted);
    free(wanted);
}

static void compare_with_a_new_decoder(decoder_pair *pair, const char *json, size_t len)
{
    jt_options options = pair->options;
    options.max_memory = pair->limit;
    jt_decoder *const fresh = jt_decoder_new(pair->table.fields, &options, NULL);
    char *const got = untouched_struct(pair), *const wanted = untouched_struct(pair);
    jt_struct_error got_err, err;
    MUST(fresh);
    jt_decode_text(pair->limited, json, len, got, &got_err);
    const jt_status status = jt_decode_text(fresh, json, len, wanted, &err);
    expect_same_error(&got_err, &err);
    MUST(got_err.pointer.len == err.pointer.len);
    status ? expect_untouched(pair, got) : expect_same_struct(pair, got, wanted);
    pair->over_limit += status == JT_ERR_MEMORY_LIMIT;
    jt_decoder_free(fresh);
    free(got);
    free(wanted);
}

/* Whatever the two decoders have refused since, their last results are what a new one gives. */
static void check_last_result(const decoder_pair *pair)
{
    char *const results[] = {pair->last.got, pair->last.wanted};
    jt_decoder *const fresh = jt_decoder_new_from_codec(pair->codec, NULL, NULL);
    for (size_t i = 0; i < JT_COUNT_OF(results); i++) {
        char *const again = untouched_struct(pair);
        MUST(jt_decode_value(fresh, jt_root(pair->last.doc), again, NULL) == JT_OK);
        expect_same_struct(pair, results[i], again);
        free(again);
    }
    jt_decoder_free(fresh);
}

/* ---- Encoding -------------------------------------------------------------------------------- */

static int add_to_text(void *context, const char *bytes, size_t len)
{
    text_append(context, bytes, len);
    return 0;
}

/* `way` chooses the writer, its options, and whether the struct stands inside an array. */
static jt_status encode_one_way(const decoder_pair *pair, const char *in, uint64_t way,
                                bool by_codec, text *out, jt_struct_error *err)
{
    static const uint32_t flags[] = {0,
                                     0,
                                     0,
                                     JT_WRITE_ASCII,
                                     JT_WRITE_HTML_SAFE | JT_WRITE_LINES,
                                     JT_WRITE_TABS,
                                     JT_WRITE_SORT_KEYS | JT_WRITE_NUMBERS_AS_TYPED,
                                     JT_WRITE_NAN_INF_AS_NULL | JT_WRITE_REPLACE_BAD_UNICODE};
    const jt_write_options opt = {.flags = flags[way % 8], .indent = way & 8 ? way >> 8 & 15 : 0};
    const bool is_inside = way & 16, has_callback = way & 32;
    jt_writer *const w = has_callback ? jt_writer_new_callback(add_to_text, out, &opt, NULL)
                                      : jt_writer_new(&opt, NULL);
    if (is_inside) {
        jt_write_begin_array(w);
        jt_write_null(w);
    }
    const jt_status status = by_codec ? jt_codec_encode(pair->codec, w, in, err)
                                      : jt_encode(w, pair->table.fields, in, err);
    if (is_inside)
        jt_write_end_array(w);
    MUST(jt_writer_finish(w, NULL) == status);
    if (!status && !has_callback)
        text_append(out, jt_writer_text(w).ptr, jt_writer_text(w).len);
    jt_writer_free(w);
    return status;
}

static jt_status encode_both_ways(const decoder_pair *pair, const char *in, uint64_t way, text *out)
{
    text wanted = {0};
    jt_struct_error got_err, err;
    encode_one_way(pair, in, way, true, out, &got_err);
    const jt_status status = encode_one_way(pair, in, way, false, &wanted, &err);
    expect_same_error(&got_err, &err);
    if (!status && strcmp(out->bytes, wanted.bytes) != 0)
        fprintf(stderr, "got: %s\nwanted: %s\n", out->bytes, wanted.bytes);
    MUST(status || strcmp(out->bytes, wanted.bytes) == 0);
    text_free(&wanted);
    return status;
}

/*
 * What was encoded must decode, and encode the same again. Where two fields share a key or a member
 * it may not, and those are the tables that the direct route leaves alone.
 */
static void check_round_trip(decoder_pair *pair, jt_decoder *decoder, const text *first,
                             char *bytes)
{
    for (const jt_layout *l = pair->codec->plan.root.by.layout; l; l = l->next)
        if (!l->is_whole && !l->allows_direct)
            return;
    text second = {0};
    jt_struct_error err;
    if (jt_decode_text(decoder, first->bytes, first->len, memset(bytes, 0, pair->table.size), &err))
        fprintf(stderr, "%s: %s\n", first->bytes, err.message);
    MUST(!err.status && encode_both_ways(pair, bytes, 0, &second) == JT_OK);
    if (strcmp(first->bytes, second.bytes) != 0)
        fprintf(stderr, "first: %s\nsecond: %s\n", first->bytes, second.bytes);
    MUST(strcmp(first->bytes, second.bytes) == 0);
    pair->round_trips++;
    text_free(&second);
}

/* Absent fields leave zeros, which may be out of range: so the encoders' errors are compared too.
 */
static void check_encoders(decoder_pair *pair, jt_value root)
{
    char *const bytes = memset(untouched_struct(pair), 0, pair->table.size);
    jt_decoder *const decoder = jt_decoder_new_from_codec(pair->codec, NULL, NULL);
    MUST(jt_decode_value(decoder, root, bytes, NULL) == JT_OK);
    rng r = {jt_doc_consumed(pair->last.doc) + 977 * pair->accepted};
    text plain = {0}, styled = {0};
    encode_both_ways(pair, bytes, rng_next(&r), &styled);
    if (encode_both_ways(pair, bytes, 0, &plain) == JT_OK)
        check_round_trip(pair, decoder, &plain, bytes);
    text_free(&plain);
    text_free(&styled);
    jt_decoder_free(decoder);
    free(bytes);
}

/* ---- One text -------------------------------------------------------------------------------- */

/* In a block of just its size, so that a stray read is caught. */
static char *exact_copy(const char *json, size_t len)
{
    char *const exact = malloc(len ? len : 1);
    MUST(exact);
    return memcpy(exact, len ? json : "", len);
}

void pair_check_text(decoder_pair *pair, const char *json, size_t len)
{
    pair_result now = {untouched_struct(pair), untouched_struct(pair), exact_copy(json, len), NULL};
    char *const request = exact_copy(json, len);
    jt_struct_error err, value_err;
    const jt_status status = jt_decode_text(pair->of_text, request, len, now.got, &err);
    free(memset(request, '?', len));
    MUST(status == err.status && strlen(err.message) < sizeof err.message);
    pair->accepted += status == JT_OK;
    pair->direct += status == JT_OK && jt_decoder_went_direct(pair->of_text);

    jt_error cause;
    now.doc = jt_parse(now.json, len, &pair->options, &cause);
    if (now.doc) {
        jt_decode_value(pair->of_value, jt_root(now.doc), now.wanted, &value_err);
        expect_same_error(&err, &value_err);
        if (status)
            check_pointer(jt_root(now.doc), &value_err);
        if (!pair->table.has_pointers)
            compare_with_jt_decode(pair, jt_root(now.doc), now.got, &err);
    } else {
        char message[sizeof err.message];
        snprintf(message, sizeof message, "%zu:%zu: %s", cause.line, cause.column, cause.message);
        MUST(status == cause.status && strcmp(message, err.message) == 0);
        MUST(err.line == cause.line && err.column == cause.column);
    }
    if (pair->limited)
        compare_with_a_new_decoder(pair, now.json, len);

    if (status) {
        expect_untouched(pair, now.got);
        expect_untouched(pair, now.wanted);
        free_result(&now);
    } else {
        free_result(&pair->last);
        pair->last = now;
        check_encoders(pair, jt_root(now.doc));
    }
    if (pair->last.doc)
        check_last_result(pair);
}
