#include "replies.h"

#include <stdlib.h>
#include <string.h>

#include "corpus/emit.h"
#include "jtape/edit.h"
#include "jtape/write.h"

/* Six in ten customers write in Latin letters. There are more short replies than long ones. */
corpus_text reply_text(uint64_t seed)
{
    static const emit_script others[] = {EMIT_CYRILLIC, EMIT_ARABIC, EMIT_KANA, EMIT_HAN};
    emitter out = emit_start(seed), *const e = &out;
    const emit_script other = others[emit_between(e, 0, BENCH_COUNT(others) - 1)];
    const emit_script script = emit_chance(e, 60) ? EMIT_LATIN : other;
    emit_open(e, NULL, '{');
    emit_id(e, "id", 16);
    emit_id(e, "created", 10);
    emit_bool(e, "express", 30);
    emit_open(e, "customer", '{');
    emit_integer(e, "id", 9);
    emit_prose(e, "name", script, 2, 0);
    emit_token(e, "email", "mail@", emit_between(e, 6, 18));
    emit_close(e, '}');
    emit_open(e, "shipping", '{');
    emit_prose(e, "street", script, 3, 3);
    emit_prose(e, "city", script, 1, 3);
    emit_decimal(e, "lat", -80, 80, 6);
    emit_decimal(e, "lon", -80, 80, 6);
    emit_close(e, '}');
    emit_open(e, "items", '[');
    for (unsigned i = emit_between(e, 1, MOST_ITEMS >> emit_between(e, 0, 3)); i > 0; i--) {
        emit_open(e, NULL, '{');
        emit_token(e, "sku", "SKU-", 8);
        emit_prose(e, "title", emit_chance(e, 50) ? script : EMIT_LATIN, 6, 3);
        emit_integer(e, "qty", 2);
        emit_decimal(e, "price", 0, 400, 2);
        emit_close(e, '}');
    }
    emit_close(e, ']');
    emit_open(e, "labels", '[');
    for (unsigned i = emit_between(e, 0, MOST_LABELS); i > 0; i--)
        emit_prose(e, NULL, EMIT_LATIN, 1, 0);
    emit_close(e, ']');
    if (emit_chance(e, 50))
        emit_prose(e, "note", script, 30, 10);
    emit_decimal(e, "total", 1, 9000, 2);
    emit_close(e, '}');
    return emit_finish(e);
}

/* A service has just made its reply's parts. So here they lie in order, where the cache expects
 * them. */
static char *next_part;

static void *place_part(size_t size)
{
    void *const part = next_part;
    next_part += (size + 7) / 8 * 8;
    return part;
}

static jt_str text_of(jt_value v)
{
    jt_str s;
    if (jt_as_string(v, &s) != JT_OK)
        return (jt_str){NULL, 0};
    return (jt_str){memcpy(place_part(s.len), s.ptr, s.len), s.len};
}

static reply read_reply(jt_value v)
{
    const jt_value customer = jt_get(v, "customer"), shipping = jt_get(v, "shipping");
    reply r = {.id = jt_uint64_or(jt_get(v, "id"), 0),
               .customer = jt_uint64_or(jt_get(customer, "id"), 0),
               .created = jt_int64_or(jt_get(v, "created"), 0),
               .express = jt_bool_or(jt_get(v, "express"), false),
               .name = text_of(jt_get(customer, "name")),
               .email = text_of(jt_get(customer, "email")),
               .street = text_of(jt_get(shipping, "street")),
               .city = text_of(jt_get(shipping, "city")),
               .note = text_of(jt_get(v, "note")),
               .lat = jt_double_or(jt_get(shipping, "lat"), 0),
               .lon = jt_double_or(jt_get(shipping, "lon"), 0),
               .total = jt_double_or(jt_get(v, "total"), 0),
               .item_count = jt_size(jt_get(v, "items")),
               .label_count = jt_size(jt_get(v, "labels"))};
    r.items = place_part(r.item_count * sizeof *r.items);
    for (size_t i = 0; i < r.item_count; i++) {
        const jt_value item = jt_at(jt_get(v, "items"), i);
        r.items[i] = (reply_item){text_of(jt_get(item, "sku")), text_of(jt_get(item, "title")),
                                  jt_uint64_or(jt_get(item, "qty"), 0),
                                  jt_double_or(jt_get(item, "price"), 0)};
    }
    for (size_t i = 0; i < r.label_count; i++)
        r.labels[i] = text_of(jt_at(jt_get(v, "labels"), i));
    return r;
}

static jt_writer *writer;

#define MEMBER(key, type, ...) (jt_write_key(w, key), jt_write_##type(w, __VA_ARGS__))
#define TEXT(key, s) MEMBER(key, stringn, (s).ptr, (s).len)
#define OPEN(key, type) (jt_write_key(w, key), jt_write_begin_##type(w))

static jt_str write_reply(const reply *r)
{
    jt_writer *const w = writer;
    jt_writer_reset(w);
    jt_write_begin_object(w);
    MEMBER("id", uint64, r->id);
    MEMBER("created", int64, r->created);
    MEMBER("express", bool, r->express);
    OPEN("customer", object);
    MEMBER("id", uint64, r->customer);
    TEXT("name", r->name);
    TEXT("email", r->email);
    jt_write_end_object(w);
    OPEN("shipping", object);
    TEXT("street", r->street);
    TEXT("city", r->city);
    MEMBER("lat", double, r->lat);
    MEMBER("lon", double, r->lon);
    jt_write_end_object(w);
    OPEN("items", array);
    for (const reply_item *item = r->items; item < r->items + r->item_count; item++) {
        jt_write_begin_object(w);
        TEXT("sku", item->sku);
        TEXT("title", item->title);
        MEMBER("qty", uint64, item->qty);
        MEMBER("price", double, item->price);
        jt_write_end_object(w);
    }
    jt_write_end_array(w);
    OPEN("labels", array);
    for (size_t i = 0; i < r->label_count; i++)
        jt_write_stringn(w, r->labels[i].ptr, r->labels[i].len);
    jt_write_end_array(w);
    if (r->note.ptr)
        TEXT("note", r->note);
    MEMBER("total", double, r->total);
    jt_write_end_object(w);
    jt_writer_finish(w, NULL);
    return jt_writer_text(w);
}

typedef struct series {
    const reply_writer *writer;
    const reply *replies;
    size_t count;
} series;

static void write_series(void *context)
{
    const series *const s = context;
    for (size_t i = 0; i < s->count; i++)
        bench_keep(s->writer->write(&s->replies[i]).len);
}

/* Returns the bytes that were written. */
static size_t check_series(const series *s, jt_doc *const *docs)
{
    size_t bytes = 0;
    for (size_t i = 0; i < s->count; i++) {
        const jt_str text = s->writer->write(&s->replies[i]);
        jt_doc *const again = jt_parse(text.ptr, text.len, NULL, NULL);
        bool equal = false;
        if (jt_equal(jt_root(docs[i]), jt_root(again), &equal) != JT_OK || !equal)
            bench_fail("%s changed a value of reply %zu", s->writer->name, i);
        jt_doc_free(again);
        bytes += text.len;
    }
    return bytes;
}

void compare_replies(bench *b, const corpus_text *texts, size_t count)
{
    static const reply_writer ours[] = {{"jtape", write_reply}, {0}};
    static const reply_writer *const lists[] = {
        ours,
#ifdef HAVE_simdjson
        simdjson_reply_writers,
#endif
#ifdef HAVE_RapidJSON
        rapidjson_reply_writers,
#endif
    };
    jt_doc **const docs = corpus_resize(NULL, count * sizeof(jt_doc *));
    reply *const replies = corpus_resize(NULL, count * sizeof *replies);
    size_t room = 0; /* no part takes twice as much as its text */
    for (size_t i = 0; i < count; i++)
        room += 2 * texts[i].len;
    char *const parts = next_part = corpus_resize(NULL, room);
    for (size_t i = 0; i < count; i++) {
        docs[i] = jt_parse(texts[i].data, texts[i].len, NULL, NULL);
        replies[i] = read_reply(jt_root(docs[i]));
    }
    writer = jt_writer_new(NULL, NULL);

    enum { LISTS = sizeof lists / sizeof(void *) };
    series all[2 * LISTS];
    bench_contender contenders[BENCH_COUNT(all)];
    size_t entered = 0, bytes = 0;
    for (size_t i = 0; i < LISTS; i++) {
        for (const reply_writer *one = lists[i]; one->name; one++, entered++) {
            all[entered] = (series){one, replies, count};
            const size_t written = check_series(&all[entered], docs);
            bytes = one == ours ? written : bytes;
            contenders[entered] =
                (bench_contender){.name = one->name, .run = write_series, .context = &all[entered]};
        }
    }
    bench_compare(b, "write-pieces", "replies", bytes, contenders, entered);

    jt_writer_free(writer);
    for (size_t i = 0; i < count; i++)
        jt_doc_free(docs[i]);
    free(parts);
    free(replies);
    free(docs);
}
