/* Messages into structs and back, beside simdjson On-Demand, Glaze and yyjson. */
#include <stdlib.h>
#include <string.h>

#include "orders.h"

static const order_codec *const codecs[] = {
    &jtape_text_codec, &jtape_parse_codec,
#ifdef HAVE_yyjson
    &yyjson_codec,
#endif
#ifdef HAVE_simdjson
    &simdjson_codec,
#endif
#ifdef HAVE_glaze
    &glaze_codec,
#endif
};

enum { CODECS = sizeof codecs / sizeof(void *) };

typedef struct batch {
    size_t count, bytes;
    corpus_text *messages;
    corpus_text array; /* of all the messages */
    const order *orders;
} batch;

typedef struct job {
    const order_codec *codec;
    void *state;
    size_t count;
} job;

static batch make_batch(order_style style, size_t count)
{
    batch all = {.count = count, .messages = corpus_resize(NULL, count * sizeof(corpus_text))};
    for (size_t i = 0; i < count; i++) {
        all.messages[i] = generate_order(style, i);
        all.bytes += all.messages[i].len;
    }
    char *p = all.array.data = corpus_resize(NULL, all.bytes + count + 1);
    for (size_t i = 0; i < count; i++) {
        *p++ = i ? ',' : '[';
        p = (char *)memcpy(p, all.messages[i].data, all.messages[i].len) + all.messages[i].len;
    }
    *p = ']';
    all.array.len = all.bytes + count + 1;
    all.orders = decode_orders(all.array);
    return all;
}

static void free_batch(const batch *all)
{
    for (size_t i = 0; i < all->count; i++)
        free(all->messages[i].data);
    free(all->messages);
    free(all->array.data);
}

static bool same_order(const order *a, const order *b)
{
    char *const texts[] = {spell_order(a), spell_order(b)};
    const bool same = strcmp(texts[0], texts[1]) == 0;
    free(texts[0]);
    free(texts[1]);
    return same;
}

static bool text_holds(jt_str text, const order *o)
{
    corpus_text message = {corpus_resize(NULL, text.len), text.len};
    memcpy(message.data, text.ptr, text.len);
    void *const state = jtape_parse_codec.open(NULL, &message, NULL, 1);
    const bool holds =
        jtape_parse_codec.read(state, 0) && same_order(jtape_parse_codec.last_read(state), o);
    jtape_parse_codec.close(state);
    free(message.data);
    return holds;
}

static void check_agreement(const job *j, const batch *all, bool writes)
{
    for (size_t i = 0; i < all->count; i++) {
        if (!j->codec->read(j->state, i) ||
            !same_order(j->codec->last_read(j->state), &all->orders[i]))
            bench_fail("%s reads other values from message %zu", j->codec->name, i);
        if (writes && !text_holds(j->codec->write(j->state, i), &all->orders[i]))
            bench_fail("%s writes other values for message %zu", j->codec->name, i);
    }
}

static void read_all(void *context)
{
    const job *const j = context;
    for (size_t i = 0; i < j->count; i++)
        bench_keep(j->codec->read(j->state, i));
}

static void write_all(void *context)
{
    const job *const j = context;
    for (size_t i = 0; i < j->count; i++)
        bench_keep(j->codec->write(j->state, i).len);
}

/* The C++ peers are compiled for AVX2 on x86-64, as much of their speed is in their headers. */
static bool runs_here(const order_codec *codec)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") || !codec->is_cpp;
#else
    return codec;
#endif
}

static void race_style(bench *b, order_style style, const char *name, size_t count)
{
    const batch all = make_batch(style, count);
    const bool is_first = style == ORDERS_PLAIN;
    if (is_first)
        bench_note(b, "messages", "%zu, of %zu bytes on average", count, all.bytes / count);
    job jobs[CODECS];
    bench_contender readers[CODECS], writers[CODECS];
    size_t entered = 0, writer_count = 0;
    for (size_t i = 0; i < CODECS; i++) {
        const order_codec *const codec = codecs[i];
        if (!runs_here(codec))
            continue;
        job *const j = &jobs[entered];
        *j = (job){codec, codec->open(is_first ? b : NULL, all.messages, all.orders, count), count};
        const bool writes = is_first && codec->write;
        check_agreement(j, &all, writes);
        readers[entered++] = (bench_contender){.name = codec->name, .run = read_all, .context = j};
        if (writes)
            writers[writer_count++] =
                (bench_contender){.name = codec->name, .run = write_all, .context = j};
    }
    bench_race(b, "decode", name, all.bytes, readers, entered);
    bench_race(b, "encode", name, all.bytes, writers, writer_count);
    for (size_t i = 0; i < entered; i++)
        jobs[i].codec->close(jobs[i].state);
    free_batch(&all);
}

int main(int argc, char **argv)
{
    const char *messages = "4096";
    const bench_option options[] = {{"--messages", "how many different messages", &messages}, {0}};
    const bench_program program = {
        .name = "struct",
        .about = "Orders of 300 B to 4 KiB into structs (workload decode) and back (encode).",
        .options = options};
    bench *const b = bench_open(&program, argc, argv);
    const size_t count = bench_read_size(&messages);
    if (count == 0)
        bench_fail("--messages must be at least 1");
    bench_expect(b, 4);
    race_style(b, ORDERS_PLAIN, "orders", count);
    race_style(b, ORDERS_SHUFFLED, "orders-shuffled", count);
    race_style(b, ORDERS_INDENTED, "orders-indented", count);
    return bench_close(b);
}
