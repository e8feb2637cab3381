/* Messages into structs and back, beside simdjson On-Demand, Glaze and yyjson. */
#include <stdlib.h>
#include <string.h>

#include "jtape/edit.h"
#include "tasks.h"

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
static bool runs_here(bool is_cpp)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") || !is_cpp;
#else
    (void)is_cpp;
    return true;
#endif
}

static void compare_style(bench *b, order_style style, const char *name, size_t count)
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
        if (!runs_here(codec->is_cpp))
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
    bench_compare(b, "decode", name, all.bytes, readers, entered);
    bench_compare(b, "encode", name, all.bytes, writers, writer_count);
    for (size_t i = 0; i < entered; i++)
        jobs[i].codec->close(jobs[i].state);
    free_batch(&all);
}

/* ---- The other messages ---------------------------------------------------------------------- */

#ifdef HAVE_simdjson
#define IF_SIMDJSON(task) &(task),
#else
#define IF_SIMDJSON(task)
#endif
#ifdef HAVE_glaze
#define IF_GLAZE(task) &(task),
#else
#define IF_GLAZE(task)
#endif

enum { MOST_TASKS = 3 };

static corpus_text generate_plain_order(uint64_t seed)
{
    return generate_order(ORDERS_PLAIN, seed);
}

static const struct comparison {
    const char *workload, *input;
    corpus_text (*generate)(uint64_t seed);
    size_t share; /* of the messages, since a chat is long */
    const task *tasks[MOST_TASKS + 1];
} comparisons[] = {
    /* clang-format off */
    {"decode", "numbers", generate_report, 1,
     {&jtape_reads_reports, IF_SIMDJSON(simdjson_reads_reports) IF_GLAZE(glaze_reads_reports)}},
    {"decode", "5-of-40", generate_log_entry, 1, {&jtape_reads_log, IF_SIMDJSON(simdjson_reads_log)}},
    {"decode", "chat", generate_chat, 16,
     {&jtape_reads_chat, &jtape_parses_chat, IF_GLAZE(glaze_reads_chat)}},
    {"decode", "chat-as-values", generate_chat, 16,
     {&jtape_reads_loose_chat, &jtape_parses_loose_chat}},
    {"encode", "integers", generate_counters, 1,
     {&jtape_writes_counters, &jtape_writes_counters_plainly, IF_GLAZE(glaze_writes_counters)}},
    {"encode", "chat", generate_chat, 16,
     {&jtape_writes_chat, &jtape_writes_chat_plainly, IF_GLAZE(glaze_writes_chat)}},
    {"reply", "orders", generate_plain_order, 1,
     {&jtape_answers_orders, IF_GLAZE(glaze_answers_orders)}},
    /* clang-format on */
};

typedef struct open_task {
    const task *task;
    void *state;
    size_t count;
} open_task;

static void run_task(void *context)
{
    const open_task *const t = context;
    for (size_t i = 0; i < t->count; i++)
        bench_keep(t->task->run(t->state, i));
}

static jt_doc *result_of(const open_task *t, size_t i)
{
    const jt_str text = t->task->run(t->state, i) ? t->task->result(t->state) : (jt_str){NULL, 0};
    return jt_parse(text.ptr, text.len, &(jt_options){.flags = JT_COPY_INPUT}, NULL);
}

static void check_task(const open_task *t, const open_task *first)
{
    for (size_t i = 0; i < t->count; i++) {
        jt_doc *const wanted = result_of(first, i), *const got = result_of(t, i);
        bool equal = false;
        if (jt_equal(jt_root(wanted), jt_root(got), &equal) || !equal)
            bench_fail("%s gives other values for message %zu", t->task->name, i);
        jt_doc_free(wanted);
        jt_doc_free(got);
    }
}

static void compare_tasks(bench *b, const struct comparison *comparison, size_t count)
{
    corpus_text *const messages = corpus_resize(NULL, count * sizeof *messages);
    size_t bytes = 0, entered = 0;
    for (size_t i = 0; i < count; i++)
        bytes += (messages[i] = comparison->generate(i)).len;
    open_task tasks[MOST_TASKS];
    bench_contender contenders[MOST_TASKS];
    for (const task *const *t = comparison->tasks; *t; t++) {
        if (!runs_here((*t)->is_cpp))
            continue;
        tasks[entered] = (open_task){*t, (*t)->open(messages, count), count};
        check_task(&tasks[entered], tasks);
        contenders[entered] =
            (bench_contender){.name = (*t)->name, .run = run_task, .context = &tasks[entered]};
        entered++;
    }
    bench_compare(b, comparison->workload, comparison->input, bytes, contenders, entered);
    for (size_t i = 0; i < entered; i++)
        tasks[i].task->close(tasks[i].state);
    for (size_t i = 0; i < count; i++)
        free(messages[i].data);
    free(messages);
}

int main(int argc, char **argv)
{
    const char *messages = "4096";
    const bench_option options[] = {{"--messages", "how many different messages", &messages}, {0}};
    const bench_program program = {
        .name = "struct",
        .about = "Messages into structs (workload decode), back (encode), and both (reply).",
        .options = options};
    bench *const b = bench_open(&program, argc, argv);
    const size_t count = bench_read_size(&messages);
    if (count == 0)
        bench_fail("--messages must be at least 1");
    bench_expect(b, 4 + BENCH_COUNT(comparisons));
    compare_style(b, ORDERS_PLAIN, "orders", count);
    compare_style(b, ORDERS_SHUFFLED, "orders-shuffled", count);
    compare_style(b, ORDERS_INDENTED, "orders-indented", count);
    for (const struct comparison *comparison = comparisons;
         comparison < comparisons + BENCH_COUNT(comparisons); comparison++)
        if (bench_wants_workload(b, comparison->workload))
            compare_tasks(b, comparison, (count + comparison->share - 1) / comparison->share);
    return bench_close(b);
}
