/* simdjson's On-Demand. It asks for each field in the order of the text, as its makers do. */
#include "bench/select/tasks.h"

#ifdef ON_DEMAND_PICKS
#include <simdjson.h>
#else
#define ON_DEMAND_PICKS on_demand_picks_base
#include "bench/support/simdjson.hpp"

void on_demand_picks_open(bench *b)
{
    bench_use_simdjson(b);
}
#endif

namespace od = simdjson::ondemand;

static uint64_t length(std::string_view s)
{
    return s.size();
}

static uint64_t partial_tweets(od::array tweets)
{
    uint64_t sum = 0;
    for (od::object tweet : tweets) {
        sum += length(tweet.find_field("created_at"));
        sum += uint64_t(tweet.find_field("id"));
        sum += length(tweet.find_field("text"));
        od::value reply = tweet.find_field("in_reply_to_status_id");
        sum += reply.is_null() ? 0 : uint64_t(reply);
        od::object user = tweet.find_field("user");
        sum += uint64_t(user.find_field("id"));
        sum += length(user.find_field("screen_name"));
        sum += uint64_t(tweet.find_field("retweet_count"));
        sum += uint64_t(tweet.find_field("favorite_count"));
    }
    return sum;
}

/* Only the winner's strings are unescaped. */
static uint64_t top_tweet(od::array tweets)
{
    od::value top_text, top_name;
    int64_t most = -1;
    for (od::object tweet : tweets) {
        const od::value text = tweet.find_field("text");
        const od::value name = tweet.find_field("user").find_field("screen_name");
        const int64_t retweets = tweet.find_field("retweet_count");
        if (most <= retweets && retweets <= MOST_RETWEETS) {
            most = retweets;
            top_text = text;
            top_name = name;
        }
    }
    return most < 0 ? 0 : length(top_text) + length(top_name);
}

static uint64_t distinct_user_id(od::array tweets)
{
    uint64_t sum = 0;
    for (od::object tweet : tweets) {
        sum += uint64_t(tweet.find_field("user").find_field("id"));
        od::value original;
        if (!tweet.find_field("retweeted_status").get(original))
            sum += uint64_t(original.find_field("user").find_field("id"));
    }
    return sum;
}

static uint64_t find_tweet(od::array tweets)
{
    for (od::object tweet : tweets)
        if (int64_t(tweet.find_field("id")) == WANTED_TWEET)
            return length(tweet.find_field("text"));
    return 0;
}

static uint64_t performances(od::array list)
{
    uint64_t sum = 0;
    for (od::object performance : list) {
        sum += uint64_t(performance.find_field("id"));
        sum += uint64_t(performance.find_field("start"));
    }
    return sum;
}

static uint64_t points(od::array list)
{
    uint64_t sum = 0;
    for (od::object point : list) {
        sum += bits_of(point.find_field("x"));
        sum += bits_of(point.find_field("y"));
        sum += bits_of(point.find_field("z"));
    }
    return sum;
}

static uint64_t read_line(task_id task, od::object line)
{
    uint64_t sum;
    if (task == TWEET_LINES) {
        sum = uint64_t(line.find_field("id"));
        sum += length(line.find_field("user").find_field("screen_name"));
        return sum + uint64_t(line.find_field("retweet_count"));
    }
    if (task == EVENT_LINES) {
        sum = length(line.find_field("type"));
        sum += length(line.find_field("actor").find_field("login"));
        return sum + length(line.find_field("repo").find_field("name"));
    }
    sum = uint64_t(line.find_field("ts"));
    sum += length(line.find_field("level"));
    return sum + uint64_t(line.find_field("http").find_field("status"));
}

uint64_t ON_DEMAND_PICKS(task_id task, corpus_text text)
{
    static od::parser parser;
    uint64_t sum = 0;
    if (task >= TWEET_LINES) {
#ifdef SIMDJSON_THREADS_ENABLED
        parser.threaded = false;
#endif
        od::document_stream lines = parser.iterate_many(text.data, text.len, 128 << 10);
        for (auto line : lines)
            sum += read_line(task, line.get_object());
        return sum;
    }
    od::document doc = parser.iterate(text.data, text.len, text.len + CORPUS_PADDING);
    if (task == FIND_TWEET)
        return find_tweet(doc.find_field("statuses"));
    if (task == KOSTYA || task == LARGE_RANDOM)
        return points(task == KOSTYA ? doc.find_field("coordinates").get_array() : doc.get_array());
    for (od::object part : doc) {
        const od::array list = part.find_field(task == CITM ? "performances" : "statuses");
        sum += task == CITM             ? performances(list)
               : task == TOP_TWEET      ? top_tweet(list)
               : task == PARTIAL_TWEETS ? partial_tweets(list)
                                        : distinct_user_id(list);
    }
    return sum;
}
