/* Searching on a thread of its own. Only the newest question counts: earlier ones are dropped. */
#ifndef JT_VIEW_SEARCHER_H
#define JT_VIEW_SEARCHER_H

#include "jtape/search.h"

#define JT_VIEW_QUERY_BYTES 1024

typedef struct jt_view_query {
    char text[JT_VIEW_QUERY_BYTES];
    size_t len;
    jt_find_options options;
} jt_view_query;

typedef struct jt_view_answer {
    jt_matches *matches; /* the taker's to free */
    const char *failure; /* if there are none */
    size_t query_len;
    double seconds;
    bool by_gpu;
} jt_view_answer;

typedef struct jt_view_searcher jt_view_searcher;

/* Starts to prepare the document at once. NULL, with errno set, on failure. */
jt_view_searcher *jt_view_searcher_start(const jt_doc *doc, const jt_options *options);

/* NULL only withdraws the question before. */
void jt_view_searcher_ask(jt_view_searcher *searcher, const jt_view_query *query);

/* Becomes readable when there may be an answer to take. */
int jt_view_searcher_fd(const jt_view_searcher *searcher);
bool jt_view_searcher_take(jt_view_searcher *searcher, jt_view_answer *answer);

/* Frees it, unless it is at work: then false, and the document must be left alone for good. */
bool jt_view_searcher_stop(jt_view_searcher *searcher);

#endif
