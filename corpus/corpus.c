/* The shape of each kind of record, and the documents made of them. */
#include "emit.h"

#include <string.h>

static void user(emitter *e)
{
    emit_open(e, "user", '{');
    emit_id(e, "id", 10);
    emit_prose(e, "name", emit_chance(e, 30) ? EMIT_KANA : EMIT_LATIN, 2, 0);
    emit_token(e, "screen_name", "", emit_between(e, 5, 15));
    emit_prose(e, "location", EMIT_LATIN, 2, 0);
    emit_prose(e, "description", emit_chance(e, 40) ? EMIT_HAN : EMIT_LATIN, 24, 2);
    if (emit_chance(e, 30))
        emit_token(e, "url", "https://example.com/", 10);
    else
        emit_literal(e, "url", "null");
    emit_bool(e, "protected", 3);
    emit_integer(e, "followers_count", 6);
    emit_integer(e, "friends_count", 4);
    emit_integer(e, "statuses_count", 5);
    emit_bool(e, "verified", 5);
    emit_token(e, "background_color", "", 6);
    emit_token(e, "image_url", "https://images.example.com/profiles/", emit_between(e, 20, 44));
    emit_bool(e, "default_profile", 50);
    emit_literal(e, "time_zone", emit_chance(e, 60) ? "null" : "\"Asia/Tokyo\"");
    emit_close(e, '}');
}

static void entities(emitter *e, const char *key, unsigned most)
{
    emit_open(e, key, '[');
    for (unsigned n = emit_between(e, 0, most); n; n--) {
        emit_open(e, NULL, '{');
        emit_token(e, "text", "", emit_between(e, 4, 14));
        emit_open(e, "indices", '[');
        emit_integer(e, NULL, 2);
        emit_integer(e, NULL, 3);
        emit_close(e, ']');
        emit_close(e, '}');
    }
    emit_close(e, ']');
}

static void tweet(emitter *e)
{
    emit_open(e, NULL, '{');
    emit_token(e, "created_at", "Sun Aug 31 00:29:15 +0000 ", 4);
    emit_id(e, "id", 18);
    emit_token(e, "id_str", "", 18);
    emit_prose(e, "text", emit_chance(e, 50) ? EMIT_KANA : EMIT_LATIN, 24, 3);
    emit_literal(e, "source", "\"<a href=\\\"https://example.com/app\\\">A phone</a>\"");
    emit_bool(e, "truncated", 2);
    if (emit_chance(e, 20))
        emit_id(e, "in_reply_to_status_id", 18);
    else
        emit_literal(e, "in_reply_to_status_id", "null");
    user(e);
    emit_literal(e, "coordinates", "null");
    emit_literal(e, "place", "null");
    emit_integer(e, "retweet_count", 4);
    emit_integer(e, "favorite_count", 2);
    emit_open(e, "entities", '{');
    entities(e, "hashtags", 1);
    entities(e, "symbols", 0);
    entities(e, "mentions", 2);
    emit_close(e, '}');
    emit_bool(e, "favorited", 10);
    emit_token(e, "lang", "", 2);
    emit_close(e, '}');
}

static void seat_category(emitter *e)
{
    emit_open(e, NULL, '{');
    emit_open(e, "areas", '[');
    for (unsigned n = emit_between(e, 1, 12); n; n--) {
        emit_open(e, NULL, '{');
        emit_id(e, "areaId", 9);
        emit_literal(e, "blockIds", "[]");
        emit_close(e, '}');
    }
    emit_close(e, ']');
    emit_id(e, "categoryId", 9);
    emit_id(e, "amount", emit_between(e, 4, 6));
    emit_close(e, '}');
}

static void performance(emitter *e)
{
    emit_open(e, NULL, '{');
    emit_id(e, "id", 9);
    emit_literal(e, "logo", "null");
    emit_prose(e, "name", EMIT_LATIN, 5, 0);
    emit_open(e, "categories", '[');
    for (unsigned n = emit_between(e, 1, 5); n; n--)
        seat_category(e);
    emit_close(e, ']');
    emit_id(e, "start", 13);
    emit_token(e, "venue", "HALL_", 6);
    emit_close(e, '}');
}

static void polygon(emitter *e)
{
    emit_open(e, NULL, '{');
    emit_id(e, "id", 6);
    emit_literal(e, "type", "\"Polygon\"");
    emit_open(e, "coordinates", '[');
    for (unsigned n = emit_between(e, 8, 220); n; n--) {
        emit_open(e, NULL, '[');
        emit_decimal(e, NULL, -141, -52, emit_chance(e, 90) ? 15 : 6);
        emit_decimal(e, NULL, 41, 83, emit_chance(e, 90) ? 15 : 6);
        emit_close(e, ']');
    }
    emit_close(e, ']');
    emit_close(e, '}');
}

static void escaped_post(emitter *e)
{
    emit_open(e, NULL, '{');
    emit_id(e, "id", 7);
    emit_prose(e, "title", emit_chance(e, 20) ? EMIT_EMOJI_ESCAPED : EMIT_HAN_ESCAPED, 8, 0);
    emit_token(e, "link", "https:\\/\\/example.com\\/posts\\/", 12);
    emit_prose(e, "log", EMIT_LATIN, 30, 50);
    emit_prose(e, "body", EMIT_LATIN, 200, 3);
    emit_close(e, '}');
}

static void article(emitter *e)
{
    const emit_script script = (emit_script)emit_between(e, EMIT_CYRILLIC, EMIT_HAN);
    emit_open(e, NULL, '{');
    emit_id(e, "id", 7);
    emit_prose(e, "заголовок", script, 6, 0);
    emit_prose(e, "本文", script, 90, 0);
    emit_prose(e, "mood", EMIT_EMOJI, 3, 0);
    emit_open(e, "tags", '[');
    for (unsigned n = emit_between(e, 0, 5); n; n--)
        emit_prose(e, NULL, script, 1, 0);
    emit_close(e, ']');
    emit_close(e, '}');
}

static void animated_property(emitter *e, const char *key)
{
    emit_open(e, key, '{');
    emit_integer(e, "a", 1);
    emit_open(e, "k", '[');
    for (unsigned n = emit_between(e, 1, 4); n; n--) {
        if (emit_chance(e, 35))
            emit_decimal(e, NULL, -20, 99, emit_between(e, 1, 3));
        else
            emit_integer(e, NULL, 3);
    }
    emit_close(e, ']');
    emit_close(e, '}');
}

static void shape(emitter *e)
{
    static const char *const properties[] = {"p", "s", "r", "o", "sk"};
    emit_open(e, NULL, '{');
    emit_integer(e, "id", 3);
    emit_token(e, "ty", "", 2);
    for (size_t i = 0; i < sizeof properties / sizeof *properties; i++)
        if (emit_chance(e, 75))
            animated_property(e, properties[i]);
    emit_bool(e, "hd", 10);
    emit_close(e, '}');
}

static const struct kind {
    const char *name;
    void (*record)(emitter *e);
    unsigned indent;
} kinds[] = {
    {"tweets", tweet, 2},         {"catalogue", performance, 4}, {"coordinates", polygon, 1},
    {"escapes", escaped_post, 2}, {"non-latin", article, 2},     {"dense", shape, 2},
};

#define KIND_COUNT (sizeof kinds / sizeof *kinds)

const char *corpus_kind(size_t i)
{
    return i < KIND_COUNT ? kinds[i].name : NULL;
}

static void write_lines(emitter *e, const struct kind *kind, size_t bytes)
{
    while (e->text.len < bytes) {
        kind->record(e);
        emit_raw(e, "\n");
    }
}

static void write_document(emitter *e, const struct kind *kind, size_t bytes)
{
    emit_open(e, NULL, '{');
    emit_token(e, "kind", kind->name, 0);
    emit_open(e, "records", '[');
    while (e->text.len < bytes)
        kind->record(e);
    emit_close(e, ']');
    emit_close(e, '}');
    emit_raw(e, "\n");
}

corpus_text corpus_generate(const char *kind, corpus_layout layout, size_t bytes, uint64_t seed)
{
    for (size_t i = 0; i < KIND_COUNT; i++) {
        if (strcmp(kind, kinds[i].name) != 0)
            continue;
        emitter e = {.random = seed, .indent = layout == CORPUS_PRETTY ? kinds[i].indent : 0};
        if (layout == CORPUS_LINES)
            write_lines(&e, &kinds[i], bytes);
        else
            write_document(&e, &kinds[i], bytes);
        return emit_finish(&e);
    }
    return (corpus_text){NULL, 0};
}

/* Members with different keys, until the text has `bytes` or there are `most`. */
static void message_members(emitter *e, size_t bytes, unsigned most)
{
    static const char *const keys[] = {"name",  "status",  "created_at", "amount", "user_id",
                                       "url",   "comment", "sku",        "tags",   "currency",
                                       "level", "region",  "request_id", "n",      "updated_by"};
    const unsigned key_count = sizeof keys / sizeof *keys;
    const unsigned first = emit_between(e, 0, key_count - 1);
    for (unsigned i = 0; i < most && e->text.len + 12 < bytes; i++)
        emit_any(e, keys[(first + i) % key_count]);
}

corpus_text corpus_message(size_t bytes, uint64_t seed)
{
    emitter e = emit_start(seed);
    emit_open(&e, NULL, '{');
    emit_integer(&e, "id", 9);
    message_members(&e, bytes, emit_between(&e, 4, 8));
    if (e.text.len + 32 < bytes) {
        emit_open(&e, "items", '[');
        while (e.text.len + 16 < bytes) {
            emit_open(&e, NULL, '{');
            message_members(&e, bytes, emit_between(&e, 2, 9));
            emit_close(&e, '}');
        }
        emit_close(&e, ']');
    }
    emit_close(&e, '}');
    return emit_finish(&e);
}

static void order_item(emitter *e)
{
    emit_open(e, NULL, '{');
    emit_token(e, "sku", "", emit_between(e, 6, 10));
    emit_prose(e, "title", emit_chance(e, 10) ? EMIT_CYRILLIC : EMIT_LATIN, 5, 2);
    emit_integer(e, "quantity", 2);
    emit_decimal(e, "unit_price", 0, 999, 2);
    emit_bool(e, "in_stock", 90);
    emit_close(e, '}');
}

/* A size that has no room for a part leaves it out of every order. */
corpus_text corpus_order(size_t bytes, uint64_t seed)
{
    enum { ROOM_FOR_CUSTOMER = 200, ROOM_FOR_ITEMS = 500, HALF_AN_ITEM = 50 };
    emitter e = emit_start(seed);
    emit_open(&e, NULL, '{');
    emit_integer(&e, "id", 9);
    emit_id(&e, "created_at", 13);
    emit_literal(&e, "status", emit_chance(&e, 70) ? "\"paid\"" : "\"pending\"");
    emit_decimal(&e, "total", 0, 9999, 2);
    emit_token(&e, "channel", "", emit_between(&e, 3, 14));
    if (bytes >= ROOM_FOR_CUSTOMER) {
        emit_open(&e, "customer", '{');
        emit_integer(&e, "id", 8);
        emit_prose(&e, "name", emit_chance(&e, 15) ? EMIT_CYRILLIC : EMIT_LATIN, 3, 0);
        emit_token(&e, "profile", "https://example.com/u/", emit_between(&e, 5, 15));
        emit_prose(&e, "address", EMIT_LATIN, 8, 3);
        emit_literal(&e, "coupon", emit_chance(&e, 80) ? "null" : "\"WELCOME\"");
        emit_close(&e, '}');
    }
    if (bytes >= ROOM_FOR_ITEMS) {
        emit_open(&e, "items", '[');
        while (e.text.len + HALF_AN_ITEM < bytes)
            order_item(&e);
        emit_close(&e, ']');
    }
    emit_close(&e, '}');
    return emit_finish(&e);
}

corpus_text corpus_labelled_points(size_t count, uint64_t seed)
{
    emitter e = {.random = seed, .indent = 4};
    emit_open(&e, NULL, '{');
    emit_open(&e, "coordinates", '[');
    while (count--) {
        emit_open(&e, NULL, '{');
        emit_decimal(&e, "x", 0, 0, 6);
        emit_decimal(&e, "y", 0, 0, 6);
        emit_decimal(&e, "z", 0, 0, 6);
        emit_token(&e, "name", "", emit_chance(&e, 90) ? 11 : 10);
        emit_open(&e, "opts", '{');
        emit_open(&e, "1", '[');
        emit_literal(&e, NULL, "1");
        emit_literal(&e, NULL, "true");
        emit_close(&e, ']');
        emit_close(&e, '}');
        emit_close(&e, '}');
    }
    emit_close(&e, ']');
    emit_token(&e, "info", "", 9);
    emit_close(&e, '}');
    return emit_finish(&e);
}

corpus_text corpus_bare_points(size_t count, uint64_t seed)
{
    static const char *const before[] = {"\n{ \"x\":", ",  \"y\":", ", \"z\":"};
    emitter e = {.random = seed};
    emit_raw(&e, "[");
    while (count--) {
        for (size_t axis = 0; axis < 3; axis++) {
            emit_raw(&e, "%s0.", before[axis]);
            emit_digits(&e, 6);
        }
        emit_raw(&e, count ? "}," : "}");
    }
    emit_raw(&e, "\n]\n");
    return emit_finish(&e);
}

corpus_text corpus_repeat(const char *json, size_t len, size_t bytes)
{
    const size_t stride = len + 1;
    const size_t copies = bytes < stride ? 1 : (bytes + stride / 2) / stride;
    emitter e = {.text.len = copies * stride + 1};
    e.text.data = corpus_resize(NULL, e.text.len + CORPUS_PADDING);
    for (size_t i = 0; i < copies; i++) {
        e.text.data[i * stride] = i ? ',' : '[';
        memcpy(e.text.data + i * stride + 1, json, len);
    }
    e.text.data[e.text.len - 1] = ']';
    return emit_finish(&e);
}
