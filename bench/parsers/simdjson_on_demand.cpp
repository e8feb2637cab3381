/*
 * simdjson's On-Demand, in one forward pass. It builds no tree, and does not check the values that
 * it skips. ON_DEMAND names the adapter of this instruction set.
 */
#include "parser.h"

#include <simdjson.h>

namespace od = simdjson::ondemand;

/* Whether this version has escaped_key(). */
template <typename Field, typename = void> constexpr bool has_raw_keys = false;
template <typename Field>
constexpr bool has_raw_keys<Field, std::void_t<decltype(&Field::escaped_key)>> = true;

/* A raw key is unescaped only for the digest, which must equal that of the other parsers. */
template <bool raw_keys, typename Field>
static std::string_view key_of(Field &member, digest *check)
{
    if constexpr (raw_keys && has_raw_keys<Field>) {
        const std::string_view raw = member.escaped_key();
        if (!CHECKING(check) || raw.find('\\') == std::string_view::npos)
            return raw;
    }
    return member.unescaped_key();
}

template <bool raw_keys> static uint64_t visit_children(od::value v, bool is_array, digest *check);

template <bool raw_keys>
static inline __attribute__((always_inline)) uint64_t visit(od::value v, digest *check)
{
    switch (v.type()) {
    case od::json_type::string: {
        const std::string_view s = v.get_string();
        return take_string(check, s.data(), s.size());
    }
    case od::json_type::number: {
        const od::number n = v.get_number();
        if (n.is_double())
            return take_double(check, n.get_double());
        return n.is_int64() ? take_signed(check, n.get_int64())
                            : take_unsigned(check, n.get_uint64());
    }
    case od::json_type::boolean:
        return take_bool(check, v.get_bool());
    case od::json_type::array:
        return visit_children<raw_keys>(v, true, check);
    case od::json_type::object:
        return visit_children<raw_keys>(v, false, check);
    default:
        return v.is_null() ? take_mark(check, MARK_NULL) : 0;
    }
}

template <bool raw_keys> static uint64_t visit_children(od::value v, bool is_array, digest *check)
{
    uint64_t sum = 0;
    if (is_array) {
        for (od::value child : v.get_array())
            sum += visit<raw_keys>(child, check);
        return sum + take_mark(check, MARK_ARRAY);
    }
    for (od::field member : v.get_object()) {
        const std::string_view key = key_of<raw_keys>(member, check);
        sum += take_string(check, key.data(), key.size());
        sum += visit<raw_keys>(member.value(), check);
    }
    return sum + take_mark(check, MARK_OBJECT);
}

static uint64_t take_picks(od::value v, const pick *at, digest *check)
{
    const pick *step = at->child;
    if (!step)
        return visit<false>(v, check);
    uint64_t sum = 0;
    if (step->key) {
        od::object object = v.get_object();
        for (; step; step = step->next)
            sum += take_picks(object.find_field({step->key, step->key_len}), step, check);
        return sum;
    }
    size_t index = 0;
    for (auto element : v.get_array()) {
        if (index++ != step->index)
            continue;
        sum += take_picks(element.value(), step, check);
        step = step->next;
        if (!step)
            break;
    }
    return sum;
}

/* The queries ask for each field in the order of the text, and by its type, as its makers do. */

static uint64_t take_text(digest *check, std::string_view s)
{
    return take_string(check, s.data(), s.size());
}

static uint64_t partial_tweets(od::array tweets, digest *check)
{
    uint64_t sum = 0;
    for (od::object tweet : tweets) {
        sum += take_text(check, tweet.find_field("created_at"));
        sum += take_unsigned(check, tweet.find_field("id"));
        sum += take_text(check, tweet.find_field("text"));
        od::value reply = tweet.find_field("in_reply_to_status_id");
        sum += reply.is_null() ? take_mark(check, MARK_NULL) : take_unsigned(check, reply);
        od::object user = tweet.find_field("user");
        sum += take_unsigned(check, user.find_field("id"));
        sum += take_text(check, user.find_field("screen_name"));
        sum += take_unsigned(check, tweet.find_field("retweet_count"));
        sum += take_unsigned(check, tweet.find_field("favorite_count"));
    }
    return sum;
}

/* Only the winner's strings are unescaped. */
static uint64_t top_tweet(od::array tweets, int64_t limit, digest *check)
{
    od::value top_text, top_name;
    int64_t most = -1;
    for (od::object tweet : tweets) {
        const od::value text = tweet.find_field("text");
        const od::value name = tweet.find_field("user").find_field("screen_name");
        const int64_t retweets = tweet.find_field("retweet_count");
        if (most <= retweets && retweets <= limit) {
            most = retweets;
            top_text = text;
            top_name = name;
        }
    }
    uint64_t sum = take_signed(check, most);
    if (most >= 0) {
        sum += take_text(check, top_text);
        sum += take_text(check, top_name);
    }
    return sum;
}

static uint64_t distinct_user_id(od::array tweets, digest *check)
{
    uint64_t sum = 0;
    for (od::object tweet : tweets) {
        sum += take_unsigned(check, tweet.find_field("user").find_field("id"));
        od::value original;
        if (!tweet.find_field("retweeted_status").get(original))
            sum += take_unsigned(check, original.find_field("user").find_field("id"));
    }
    return sum;
}

static uint64_t find_tweet(od::array tweets, int64_t id, digest *check)
{
    for (od::object tweet : tweets)
        if (int64_t(tweet.find_field("id")) == id)
            return take_text(check, tweet.find_field("text"));
    return 0;
}

static uint64_t all_points(od::array points, digest *check)
{
    uint64_t sum = 0;
    for (od::object point : points) {
        sum += take_double(check, point.find_field("x"));
        sum += take_double(check, point.find_field("y"));
        sum += take_double(check, point.find_field("z"));
    }
    return sum;
}

static uint64_t answer(od::value root, const query *q, digest *check)
{
    const od::array list = q->list ? root.find_field(q->list).get_array() : root.get_array();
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

template <bool raw_keys> static bool read_with(od::parser &p, corpus_text text, const task *job)
{
    try {
        od::document doc = p.iterate(text.data, text.len, text.len + CORPUS_PADDING);
        const od::value root = doc.get_value();
        if (job->kind == TASK_QUERY)
            bench_keep(answer(root, job->asked, job->check));
        else if (job->kind == TASK_PICK)
            bench_keep(take_picks(root, job->picks, job->check));
        else
            bench_keep(visit<raw_keys>(root, job->check));
        return true;
    } catch (const simdjson::simdjson_error &) {
        return false;
    }
}

template <bool raw_keys>
static bool read_text(void *memory, unsigned /*threads*/, corpus_text text, const task *job)
{
    if (memory)
        return read_with<raw_keys>(*static_cast<od::parser *>(memory), text, job);
    od::parser fresh;
    return read_with<raw_keys>(fresh, text, job);
}

static void *open_parser(size_t /*longest*/, unsigned /*threads*/)
{
    return new od::parser;
}

static void close_parser(void *memory)
{
    delete static_cast<od::parser *>(memory);
}

static void introduce(bench *b)
{
    bench_note(b, "simdjson On-Demand", "compiled for %s",
               SIMDJSON_STRINGIFY(SIMDJSON_BUILTIN_IMPLEMENTATION));
}

const on_demand ON_DEMAND = {
    {"simdjson On-Demand", 1u << TASK_VISIT | 1u << TASK_PICK | 1u << TASK_QUERY, false,
     open_parser, close_parser, read_text<false>, introduce},
    {"simdjson escaped_key", has_raw_keys<od::field> ? 1u << TASK_VISIT : 0, false, open_parser,
     close_parser, read_text<true>, nullptr}};
