/*
 * TASK_QUERY on a parsed tree. An adapter includes this in place of tree_tasks.h, after a macro
 * FOR_EACH_ELEMENT(element, array) that begins a loop, and defines two more functions.
 */
#include "tree_tasks.h"

#define TASKS_OF_A_FAST_TREE (TASKS_OF_A_TREE | 1u << TASK_FILE | 1u << TASK_QUERY)

/* False if `object` has no such member. */
ALWAYS_INLINE bool find(node object, const char *key, node *child);
ALWAYS_INLINE int64_t integer_of(node v);

/* For a member that the task counts on. */
ALWAYS_INLINE node member(node object, const char *key)
{
    node child;
    if (!find(object, key, &child))
        bench_fail("an object has no \"%s\"", key);
    return child;
}

static uint64_t partial_tweets(node tweets, digest *check)
{
    uint64_t sum = 0;
    FOR_EACH_ELEMENT (tweet, tweets) {
        sum += visit(member(tweet, "created_at"), check);
        sum += visit(member(tweet, "id"), check);
        sum += visit(member(tweet, "text"), check);
        sum += visit(member(tweet, "in_reply_to_status_id"), check);
        node user = member(tweet, "user");
        sum += visit(member(user, "id"), check);
        sum += visit(member(user, "screen_name"), check);
        sum += visit(member(tweet, "retweet_count"), check);
        sum += visit(member(tweet, "favorite_count"), check);
    }
    return sum;
}

static uint64_t top_tweet(node tweets, int64_t limit, digest *check)
{
    node top = tweets;
    int64_t most = -1;
    FOR_EACH_ELEMENT (tweet, tweets) {
        const int64_t retweets = integer_of(member(tweet, "retweet_count"));
        if (most <= retweets && retweets <= limit) {
            most = retweets;
            top = tweet;
        }
    }
    uint64_t sum = take_signed(check, most);
    if (most >= 0) {
        sum += visit(member(top, "text"), check);
        sum += visit(member(member(top, "user"), "screen_name"), check);
    }
    return sum;
}

static uint64_t distinct_user_id(node tweets, digest *check)
{
    uint64_t sum = 0;
    FOR_EACH_ELEMENT (tweet, tweets) {
        sum += visit(member(member(tweet, "user"), "id"), check);
        node original;
        if (find(tweet, "retweeted_status", &original))
            sum += visit(member(member(original, "user"), "id"), check);
    }
    return sum;
}

static uint64_t find_tweet(node tweets, int64_t id, digest *check)
{
    FOR_EACH_ELEMENT (tweet, tweets) {
        if (integer_of(member(tweet, "id")) == id)
            return visit(member(tweet, "text"), check);
    }
    return 0;
}

static uint64_t all_points(node points, digest *check)
{
    uint64_t sum = 0;
    FOR_EACH_ELEMENT (point, points) {
        sum += visit(member(point, "x"), check);
        sum += visit(member(point, "y"), check);
        sum += visit(member(point, "z"), check);
    }
    return sum;
}

static uint64_t answer(node root, const query *q, digest *check)
{
    node list = q->list ? member(root, q->list) : root;
    switch (q->kind) {
    case QUERY_PARTIAL_TWEETS:
        return partial_tweets(list, check);
    case QUERY_TOP_TWEET:
        return top_tweet(list, q->number, check);
    case QUERY_DISTINCT_USER_ID:
        return distinct_user_id(list, check);
    case QUERY_FIND_TWEET:
        return find_tweet(list, q->number, check);
    default:
        return all_points(list, check);
    }
}

static void do_task_or_query(node root, const task *job)
{
    if (job->kind == TASK_QUERY)
        bench_keep(answer(root, job->asked, job->check));
    else
        do_task(root, job);
}
