/* The records, and what is asked of each kind. */
#include <string.h>

#include "corpus/emit.h"
#include "jtape/write.h"
#include "query.h"

/* A service's log, in which one line in ten is an error. */
static corpus_text generate_log(size_t bytes)
{
    emitter e = emit_start(1);
    while (e.text.len < bytes) {
        emit_open(&e, NULL, '{');
        emit_id(&e, "ts", 13);
        const unsigned draw = emit_between(&e, 0, 9);
        emit_literal(&e, "level", draw == 0 ? "\"error\"" : draw < 3 ? "\"warn\"" : "\"info\"");
        emit_token(&e, "service", "api-", 2);
        emit_token(&e, "trace", "", 16);
        emit_prose(&e, "msg", EMIT_LATIN, 12, 0);
        emit_open(&e, "http", '{');
        emit_token(&e, "path", "/v1/orders/", 8);
        emit_integer(&e, "status", 3);
        emit_decimal(&e, "ms", 0, 900, 2);
        emit_close(&e, '}');
        emit_bool(&e, "cached", 30);
        emit_close(&e, '}');
        emit_raw(&e, "\n");
        e.has_sibling = false;
    }
    return emit_finish(&e);
}

static corpus_text generate_tweets(size_t bytes)
{
    return corpus_generate("tweets", CORPUS_LINES, bytes, 1);
}

const char *events_path;

/* The elements of the array in that file, a line each. */
static corpus_text load_events(size_t bytes)
{
    (void)bytes;
    jt_doc *const doc = jt_parse_file(events_path, NULL, NULL);
    jt_writer *const w = jt_writer_new(&(jt_write_options){.flags = JT_WRITE_LINES}, NULL);
    for (jt_iter it = jt_iterate(jt_root(doc)); jt_next(&it);)
        jt_write_value(w, it.value);
    if (jt_writer_finish(w, NULL) != JT_OK || jt_writer_text(w).len == 0)
        bench_fail("%s holds no array of events", events_path);
    const corpus_text lines = {strdup(jt_writer_text(w).ptr), jt_writer_text(w).len};
    jt_writer_free(w);
    jt_doc_free(doc);
    return lines;
}

const question questions[] = {
    {"log",
     generate_log,
     "@.level == 'error'",
     {"$.ts", "$.http.status", "$.msg"},
     "orders/77",
     "select(.level == \"error\") | [.ts, .http.status, .msg] | @tsv",
     "ts, http.status, msg",
     "ts: 'BIGINT', level: 'VARCHAR', msg: 'VARCHAR', http: 'STRUCT(status BIGINT)'",
     "ts BIGINT, level VARCHAR, msg VARCHAR, http STRUCT(status BIGINT)",
     "level = 'error'"},
    {"tweets",
     generate_tweets,
     "@.retweet_count > 100",
     {"$.id_str", "$.user.screen_name", "$.retweet_count"},
     "7777",
     "select(.retweet_count > 100) | [.id_str, .user.screen_name, .retweet_count] | @tsv",
     "id_str, \"user\".screen_name, retweet_count",
     "id_str: 'VARCHAR', retweet_count: 'BIGINT', \"user\": 'STRUCT(screen_name VARCHAR)'",
     "id_str VARCHAR, retweet_count BIGINT, \"user\" STRUCT(screen_name VARCHAR)",
     "retweet_count > 100"},
    {"events",
     load_events,
     "@.type == 'PushEvent'",
     {"$.created_at", "$.actor.login", "$.repo.name"},
     "ChrisMissal",
     "select(.type == \"PushEvent\") | [.created_at, .actor.login, .repo.name] | @tsv",
     "created_at, actor.login, repo.name",
     "type: 'VARCHAR', created_at: 'VARCHAR', actor: 'STRUCT(login VARCHAR)', repo: 'STRUCT(name "
     "VARCHAR)'",
     "type VARCHAR, created_at VARCHAR, actor STRUCT(login VARCHAR), repo STRUCT(name VARCHAR)",
     "type = 'PushEvent'"},
};
