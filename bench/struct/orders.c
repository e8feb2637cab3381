/* Orders, as a shop's webhook sends them. */
#include <stdlib.h>

#include "corpus/emit.h"
#include "orders.h"

enum { SMALLEST = 300, LARGEST = 4096, MOST_MEMBERS = 12 };

typedef struct shop {
    emitter out;
    emitter shuffler; /* only draws, so that the other styles' values do not depend on it */
    bool shuffles;
    emit_script script;
    unsigned lines;
} shop;

typedef void member_fn(shop *s, unsigned member);

/* The last `unknown` of the members are in no struct, and come only with shuffling. */
static void emit_object(shop *s, const char *key, member_fn *emit, unsigned count, unsigned unknown)
{
    unsigned members[MOST_MEMBERS];
    count -= s->shuffles ? 0 : unknown;
    for (unsigned i = 0; i < count; i++) {
        const unsigned place = s->shuffles ? emit_between(&s->shuffler, 0, i) : i;
        members[i] = i;
        members[i] = members[place];
        members[place] = i;
    }
    emit_open(&s->out, key, '{');
    for (unsigned i = 0; i < count; i++)
        emit(s, members[i]);
    emit_close(&s->out, '}');
}

static void customer_member(shop *s, unsigned member)
{
    if (member == 0)
        emit_integer(&s->out, "id", 9);
    else if (member == 1)
        emit_prose(&s->out, "name", s->script, 2, 0);
    else if (member == 2)
        emit_token(&s->out, "email", "mail@", emit_between(&s->out, 6, 18));
    else
        emit_literal(&s->out, "referrer", "null");
}

static void address_member(shop *s, unsigned member)
{
    if (member < 2)
        emit_prose(&s->out, member ? "city" : "street", s->script, member ? 1 : 3, 3);
    else
        emit_decimal(&s->out, member == 2 ? "lat" : "lon", -80, 80, 6);
}

static void line_member(shop *s, unsigned member)
{
    if (member == 0)
        emit_token(&s->out, "sku", "SKU-", 8);
    else if (member == 1)
        emit_prose(&s->out, "title", emit_chance(&s->out, 50) ? s->script : EMIT_LATIN, 6, 3);
    else if (member == 2)
        emit_integer(&s->out, "qty", 2);
    else if (member == 3)
        emit_decimal(&s->out, "price", 0, 400, 2);
    else if (emit_chance(&s->out, 30))
        emit_bool(&s->out, "taxable", 80);
}

static void trace_member(shop *s, unsigned member)
{
    if (member == 0)
        emit_token(&s->out, "span", "", 16);
    else
        emit_integer(&s->out, "attempt", 1);
}

static void order_member(shop *s, unsigned member)
{
    static const char *const statuses[] = {"\"pending\"", "\"paid\"", "\"paid\"", "\"shipped\"",
                                           "\"refunded\""};
    emitter *const e = &s->out;
    switch (member) {
    case 0:
        emit_id(e, "id", 16);
        break;
    case 1:
        emit_id(e, "created", 10);
        break;
    case 2:
        emit_literal(e, "status", statuses[emit_between(e, 0, BENCH_COUNT(statuses) - 1)]);
        break;
    case 3:
        emit_bool(e, "express", 30);
        break;
    case 4:
        emit_object(s, "customer", customer_member, 4, 1);
        break;
    case 5:
        emit_object(s, "shipping", address_member, 4, 0);
        break;
    case 6:
        emit_open(e, "lines", '[');
        for (unsigned i = 0; i < s->lines; i++)
            emit_object(s, NULL, line_member, 5, 1);
        emit_close(e, ']');
        break;
    case 7:
        emit_open(e, "tags", '[');
        for (unsigned i = emit_between(e, 0, MOST_TAGS); i > 0; i--)
            emit_prose(e, NULL, EMIT_LATIN, 1, 0);
        emit_close(e, ']');
        break;
    case 8:
        if (emit_chance(e, 50))
            emit_prose(e, "note", emit_chance(e, 15) ? EMIT_EMOJI : s->script, 30, 10);
        break;
    case 9:
        emit_decimal(e, "total", 1, 9000, 2);
        break;
    case 10:
        emit_token(e, "api_version", "2031-", 5);
        break;
    default:
        emit_object(s, "trace", trace_member, 2, 0);
    }
}

/* Six in ten customers write in Latin letters. There are more short orders than long ones. */
static corpus_text emit_order(order_style style, uint64_t seed)
{
    static const emit_script others[] = {EMIT_CYRILLIC, EMIT_ARABIC, EMIT_KANA, EMIT_HAN,
                                         EMIT_HAN_ESCAPED};
    shop s = {.out = {.random = seed, .indent = style == ORDERS_INDENTED ? 2 : 0},
              .shuffler = {.random = ~seed},
              .shuffles = style == ORDERS_SHUFFLED};
    const unsigned other = emit_between(&s.out, 0, BENCH_COUNT(others) - 1);
    s.script = emit_chance(&s.out, 60) ? EMIT_LATIN : others[other];
    const unsigned most_lines = MOST_LINES >> emit_between(&s.out, 0, 4);
    s.lines = emit_between(&s.out, 1, most_lines);
    emit_object(&s, NULL, order_member, MOST_MEMBERS, 2);
    return emit_finish(&s.out);
}

corpus_text generate_order(order_style style, uint64_t seed)
{
    for (emitter seeds = {.random = seed};;) {
        seed = emit_random(&seeds);
        const corpus_text plain = emit_order(ORDERS_PLAIN, seed);
        free(plain.data);
        if (plain.len >= SMALLEST && plain.len <= LARGEST)
            return emit_order(style, seed);
    }
}
