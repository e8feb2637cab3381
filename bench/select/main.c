/* Picking a few fields: with a selection, by a whole parse, and by simdjson's On-Demand. */
#define JT_INLINE
#include <stdio.h>
#include <stdlib.h>

#include "bench/parse/vary.h"
#include "bench/query/query.h"
#include "bench/select/tasks.h"
#include "jtape/select.h"
#include "jtape/stream.h"
#include "jtape/struct.h"

/* ---- Reading the fields ---------------------------------------------------------------------- */

static inline uint64_t length(jt_value v)
{
    jt_str s = {0};
    jt_as_string(v, &s);
    return s.len;
}

static inline uint64_t number(jt_value v)
{
    uint64_t n = 0;
    jt_as_uint64(v, &n);
    return n;
}

static inline uint64_t coordinate(jt_value v)
{
    double x = 0;
    jt_as_double(v, &x);
    return bits_of(x);
}

static uint64_t partial_tweet(jt_value t)
{
    const jt_value user = jt_get(t, "user");
    return length(jt_get(t, "created_at")) + number(jt_get(t, "id")) + length(jt_get(t, "text")) +
           number(jt_get(t, "in_reply_to_status_id")) + number(jt_get(user, "id")) +
           length(jt_get(user, "screen_name")) + number(jt_get(t, "retweet_count")) +
           number(jt_get(t, "favorite_count"));
}

static uint64_t top_tweet(jt_value tweets)
{
    jt_value top = {0};
    uint64_t most = 0;
    for (jt_iter it = jt_iterate(tweets); jt_next(&it);) {
        const uint64_t retweets = number(jt_get(it.value, "retweet_count"));
        if (most <= retweets && retweets <= MOST_RETWEETS) {
            most = retweets;
            top = it.value;
        }
    }
    return length(jt_get(top, "text")) + length(jt_get(jt_get(top, "user"), "screen_name"));
}

/* One element of a list, or one line. */
static inline uint64_t read_record(task_id task, jt_value r)
{
    switch (task) {
    case PARTIAL_TWEETS:
        return partial_tweet(r);
    case DISTINCT_USER_ID:
        return number(jt_get(jt_get(r, "user"), "id")) +
               number(jt_get(jt_get(jt_get(r, "retweeted_status"), "user"), "id"));
    case FIND_TWEET:
        return number(jt_get(r, "id")) == WANTED_TWEET ? length(jt_get(r, "text")) : 0;
    case CITM:
        return number(jt_get(r, "id")) + number(jt_get(r, "start"));
    case TWEET_LINES:
        return number(jt_get(r, "id")) + length(jt_get(jt_get(r, "user"), "screen_name")) +
               number(jt_get(r, "retweet_count"));
    case EVENT_LINES:
        return length(jt_get(r, "type")) + length(jt_get(jt_get(r, "actor"), "login")) +
               length(jt_get(jt_get(r, "repo"), "name"));
    case LOG_LINES:
        return number(jt_get(r, "ts")) + length(jt_get(r, "level")) +
               number(jt_get(jt_get(r, "http"), "status"));
    default:
        return coordinate(jt_get(r, "x")) + coordinate(jt_get(r, "y")) + coordinate(jt_get(r, "z"));
    }
}

static uint64_t read_list(task_id task, jt_value list)
{
    if (task == TOP_TWEET)
        return top_tweet(list);
    uint64_t sum = 0;
    for (jt_iter it = jt_iterate(list); jt_next(&it) && !(task == FIND_TWEET && sum);)
        sum += read_record(task, it.value);
    return sum;
}

static uint64_t read_document(task_id task, jt_value root)
{
    if (task >= KOSTYA || task == FIND_TWEET)
        return read_list(task, task == LARGE_RANDOM ? root
                               : task == KOSTYA     ? jt_get(root, "coordinates")
                                                    : jt_get(root, "statuses"));
    uint64_t sum = 0;
    for (jt_iter it = jt_iterate(root); jt_next(&it);)
        sum += read_list(task, jt_get(it.value, task == CITM ? "performances" : "statuses"));
    return sum;
}

/* ---- The contenders -------------------------------------------------------------------------- */

#define TWEETS "$[*].statuses[*]"

static const struct {
    const char *name, *file, *list; /* a real file that is needed, and its array of records */
    const char *paths[5];
} tasks[TASKS] = {
    {"partial_tweets",
     "twitter.json",
     NULL,
     {TWEETS "['created_at','id','text','in_reply_to_status_id','retweet_count','favorite_count']",
      TWEETS ".user['id','screen_name']"}},
    {"top_tweet",
     "twitter.json",
     NULL,
     {TWEETS "['text','retweet_count']", TWEETS ".user.screen_name"}},
    {"distinct_user_id",
     "twitter.json",
     NULL,
     {TWEETS ".user.id", TWEETS ".retweeted_status.user.id"}},
    {"find_tweet", "twitter.json", NULL, {"$.statuses[*]['id','text']"}},
    {"citm", "citm_catalog.json", NULL, {"$[*].performances[*]['id','start']"}},
    {"kostya", NULL, NULL, {"$.coordinates[*]['x','y','z']"}},
    {"large_random", NULL, NULL, {"$[*]['x','y','z']"}},
    {"tweet_lines", "twitter.json", "/statuses", {"$.id", "$.user.screen_name", "$.retweet_count"}},
    {"event_lines", "github_events.json", "", {"$.type", "$.actor.login", "$.repo.name"}},
    {"log_lines", NULL, NULL, {"$.ts", "$.level", "$.http.status"}},
};

typedef struct picking {
    task_id task;
    corpus_text text;
    jt_options opt;
    jt_doc *doc;
    jt_decoder *decoder;
    on_demand_fn *peer;
    uint64_t sum;
} picking;

static void pick_by_parse(void *context)
{
    picking *const p = context;
    if (jt_parse_into(p->doc, p->text.data, p->text.len, NULL) != JT_OK)
        bench_fail("a text is not valid");
    p->sum = read_document(p->task, jt_root(p->doc));
}

/* A new stream each time, which has all to learn. */
static void pick_by_stream(void *context)
{
    picking *const p = context;
    const bool finds = p->task == FIND_TWEET;
    const jt_stream_options opt = {.parse = &p->opt, .elements = finds ? "/statuses" : NULL};
    jt_stream *const stream = jt_stream_new_memory(p->text.data, p->text.len, &opt, NULL);
    p->sum = 0;
    for (jt_record r; !(finds && p->sum) && jt_stream_next(stream, &r, NULL) == JT_OK;)
        p->sum += read_record(p->task, r.root);
    jt_stream_free(stream);
}

typedef struct point {
    double x, y, z;
} point;

typedef struct points {
    point *list;
    size_t count;
} points;

static const jt_field point_fields[] = {
    JT_FIELD("x", JT_AS_DOUBLE(point, x), JT_REQUIRED),
    JT_FIELD("y", JT_AS_DOUBLE(point, y), JT_REQUIRED),
    JT_FIELD("z", JT_AS_DOUBLE(point, z), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};

static const jt_field points_fields[] = {
    JT_LIST_FIELD(NULL, points, list, JT_AS_STRUCT(points, list[0], point_fields),
                  JT_AS_INTEGER(points, count), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};

static void pick_by_table(void *context)
{
    picking *const p = context;
    points all = {0};
    jt_decode_text(p->decoder, p->text.data, p->text.len, &all, NULL);
    uint64_t sum = 0;
    for (const point *at = all.list; at < all.list + all.count; at++)
        sum += bits_of(at->x) + bits_of(at->y) + bits_of(at->z);
    p->sum = sum;
}

static void pick_by_peer(void *context)
{
    picking *const p = context;
    p->sum = p->peer(p->task, p->text);
}

static on_demand_fn *on_demand_for(bench *b)
{
#ifdef HAVE_simdjson
    on_demand_picks_open(b);
#ifdef __x86_64__
    if (strncmp(bench_isa(b), "avx", 3) == 0)
        return strcmp(bench_isa(b), "avx2") == 0 ? on_demand_picks_avx2 : on_demand_picks_avx512;
#endif
    return on_demand_picks_base;
#else
    (void)b;
    return NULL;
#endif
}

static jt_selection *selection_of(const char *const *paths)
{
    size_t count = 0;
    while (paths[count])
        count++;
    jt_error err;
    jt_selection *const selection = jt_selection_new(paths, count, NULL, &err);
    if (!selection)
        bench_fail("%s", err.message);
    return selection;
}

static void compare_task(bench *b, task_id task, corpus_text text, on_demand_fn *peer)
{
    jt_selection *const selection = selection_of(tasks[task].paths);
    picking whole = {task, text, .doc = jt_doc_new(NULL, NULL)}, selected = whole, other = whole;
    picking theirs = {task, text, .peer = peer};
    selected.opt.select = selection;
    selected.doc = jt_doc_new(&selected.opt, NULL);
    other.decoder = jt_decoder_new(points_fields, NULL, NULL);

    bench_contender list[4];
    size_t count = 0;
    void (*const run)(void *) = task >= TWEET_LINES ? pick_by_stream : pick_by_parse;
    if (task == LARGE_RANDOM)
        list[count++] = (bench_contender){"jtape table", pick_by_table, .context = &other};
    list[count++] = (bench_contender){"jtape select", run, .context = &selected};
    list[count++] = (bench_contender){"jtape whole", run, .context = &whole};
    if (task == FIND_TWEET)
        list[count++] = (bench_contender){"jtape elements", pick_by_stream, .context = &other};
    if (peer)
        list[count++] = (bench_contender){"simdjson On-Demand", pick_by_peer, .context = &theirs};
    for (size_t i = 0; i < count; i++) {
        list[i].run(list[i].context);
        const uint64_t sum = ((picking *)list[i].context)->sum;
        if (sum == 0 || sum != ((picking *)list[0].context)->sum)
            bench_fail("%s reads other values in %s", list[i].name, tasks[task].name);
    }
    bench_compare(b, "pick", tasks[task].name, text.len, list, count);
    jt_decoder_free(other.decoder);
    jt_doc_free(selected.doc);
    jt_doc_free(whole.doc);
    jt_selection_free(selection);
}

/* ---- The texts ------------------------------------------------------------------------------- */

static void add_text(corpus_text *to, const char *bytes, size_t len)
{
    to->data = corpus_resize(to->data, to->len + len + CORPUS_PADDING);
    memcpy(to->data + to->len, bytes, len);
    to->len += len;
    memset(to->data + to->len, 0, CORPUS_PADDING);
}

/* Variations of a real file: as an array of them, or the records of their `list` as lines. */
static corpus_text varied(corpus_text model, const char *list, size_t bytes)
{
    corpus_text all = {0};
    for (uint64_t seed = 1; all.len < bytes; seed++) {
        const corpus_text one = vary(model, seed);
        jt_doc *const doc = jt_parse(one.data, one.len, NULL, NULL);
        if (!list) {
            add_text(&all, seed == 1 ? "[" : ",", 1);
            add_text(&all, one.data, one.len);
        }
        for (jt_iter it = jt_iterate(jt_pointer(jt_root(doc), list)); jt_next(&it);) {
            size_t len;
            char *const line = jt_to_json(it.value, &len, NULL, NULL);
            add_text(&all, line, len);
            add_text(&all, "\n", 1);
            free(line);
        }
        jt_doc_free(doc);
        free(one.data);
        if (all.len == 0)
            bench_fail("a file has no records at '%s'", list);
    }
    add_text(&all, "]", !list);
    return all;
}

/* Its data is NULL if the corpus lacks the file. */
static corpus_text text_for(task_id task, const bench_input *files, size_t count, size_t bytes)
{
    if (task == KOSTYA)
        return corpus_labelled_points(bytes / 260 + 1, 1);
    if (task == LARGE_RANDOM)
        return corpus_bare_points(bytes / 90 + 1, 1);
    if (task == LOG_LINES)
        return questions[0].generate(bytes);
    corpus_text text = {0};
    for (const bench_input *file = files; file < files + count && !text.data; file++) {
        if (strcmp(file->name, tasks[task].file) != 0)
            continue;
        if (task == FIND_TWEET)
            add_text(&text, file->text.data, file->text.len);
        else
            text = varied(file->text, tasks[task].list, bytes);
    }
    return text;
}

/* ---- Where the automaton should lose --------------------------------------------------------- */

static void parse_once(void *context)
{
    const picking *const p = context;
    jt_doc *const doc = jt_parse(p->text.data, p->text.len, &p->opt, NULL);
    if (!doc)
        bench_fail("a text is not valid");
    jt_doc_free(doc);
}

/* The path goes through each array's elements and each object's middle member, to a scalar. */
static jt_selection *selection_into(corpus_text text)
{
    jt_doc *const doc = jt_parse(text.data, text.len, NULL, NULL);
    char path[4096] = "$";
    size_t len = 1, steps = 0;
    for (jt_value v = jt_root(doc); jt_size(v) > 0 && steps++ < 8; v = jt_at(v, jt_size(v) / 2)) {
        char *const key = jt_type_of(v) == JT_OBJECT ? calloc(1, 200) : NULL;
        const bool named = key && jt_str_copy(jt_key_at(v, jt_size(v) / 2), key, 200) == JT_OK &&
                           !strpbrk(key, "'\\\n\t\r\b\f");
        len += (size_t)(named ? sprintf(path + len, "['%s']", key) : sprintf(path + len, "[*]"));
        free(key);
    }
    jt_doc_free(doc);
    return selection_of((const char *[]){path, NULL});
}

/* In a new document each time, so that each text is seen for the first time. */
static void compare_first_sight(bench *b, const char *name, corpus_text text)
{
    jt_selection *const selection = selection_into(text);
    picking selected = {.text = text, .opt.select = selection}, whole = {.text = text};
    bench_contender list[] = {{"jtape select", parse_once, .context = &selected},
                              {"jtape whole", parse_once, .context = &whole}};
    bench_compare(b, "first", name, text.len, list, BENCH_COUNT(list));
    jt_selection_free(selection);
}

/* Trees of one kind of node, in which no two paths are alike. */
static corpus_text recursive_text(size_t bytes)
{
    static const char *const children[] = {"\"left\":", "\"right\":", "\"body\":", "\"test\":"};
    corpus_text text = {0};
    uint32_t state = 1;
    add_text(&text, "[0", 2);
    for (size_t depth = 0; text.len < bytes || depth > 0;) {
        state = state * 1664525 + 1013904223;
        const bool opens = text.len < bytes && (depth == 0 || (depth < 30 && state >> 31));
        char node[64] = "}";
        if (opens)
            sprintf(node, ",%s{\"type\":\"Node\",\"start\":%zu",
                    depth ? children[state >> 20 & 3] : "", text.len);
        add_text(&text, node, strlen(node));
        depth = opens ? depth + 1 : depth - 1;
    }
    add_text(&text, "]", 1);
    return text;
}

static void compare_generated(bench *b, const char *name, corpus_text text)
{
    compare_first_sight(b, name, text);
    free(text.data);
}

int main(int argc, char **argv)
{
    const char *size = "5M";
    const bench_option options[] = {{"--size", "the bytes of each long text", &size}, {0}};
    const bench_program program = {
        .name = "select",
        .about = "Selections. Workloads: pick, and first, for texts seen for the first time.",
        .options = options};
    bench *const b = bench_open(&program, argc, argv);
    on_demand_fn *const peer = on_demand_for(b);
    const size_t bytes = bench_read_size(&size);
    size_t count, kinds = 0;
    const bench_input *const files = bench_corpus(b, ".json", &count);
    while (corpus_adverse_kind(kinds))
        kinds++;
    const bool picks = bench_wants_workload(b, "pick"), first = bench_wants_workload(b, "first");
    bench_expect(b, (picks ? TASKS : 0) + (first ? count + kinds + 4 : 0));
    for (task_id task = 0; picks && task < TASKS; task++) {
        const corpus_text text = text_for(task, files, count, bytes);
        if (text.data)
            compare_task(b, task, text, peer);
        free(text.data);
    }
    if (!first)
        return bench_close(b);
    for (size_t i = 0; i < count; i++)
        compare_first_sight(b, files[i].name, files[i].text);
    for (size_t i = 0; i < kinds; i++)
        compare_generated(b, corpus_adverse_kind(i),
                          corpus_adverse(corpus_adverse_kind(i), bytes, 1));
    compare_generated(b, "recursive", recursive_text(bytes));
    compare_generated(b, "message-150", corpus_message(150, 1));
    compare_generated(b, "message-1K", corpus_message(1000, 1));
    compare_generated(b, "message-16K", corpus_message(16000, 1));
    return bench_close(b);
}
