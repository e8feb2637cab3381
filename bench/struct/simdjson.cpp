/*
 * Messages through simdjson's On-Demand, written by hand: one forward pass that takes keys in any
 * order, and checks types, ranges and that nothing is missing. It does not check what it skips.
 */
#include "bench/support/simdjson.hpp"
#include "tasks.h"

namespace od = simdjson::ondemand;

namespace
{

struct state {
    const corpus_text *messages = nullptr;
    od::parser parser;
    order_with_room out{};
    sensor_report report{};
    log_entry entry{};
};

bool get(od::value v, jt_str &out)
{
    std::string_view text;
    const bool good = !v.get_string().get(text);
    out = {text.data(), text.size()};
    return good;
}

bool get(od::value v, int32_t &out)
{
    int64_t wide = 0;
    const bool good = !v.get_int64().get(wide);
    out = static_cast<int32_t>(wide);
    return good && out == wide;
}

bool get(od::value v, uint32_t &out)
{
    uint64_t wide = 0;
    const bool good = !v.get_uint64().get(wide);
    out = static_cast<uint32_t>(wide);
    return good && out == wide;
}

/* `member` returns the bit of a key that it has read, 0 for one that may be absent, or BAD. */
constexpr unsigned BAD = 1u << 31;

template <class F> bool get_object(od::value v, unsigned required, F member)
{
    od::object object;
    if (v.get_object().get(object))
        return false;
    unsigned seen = 0;
    for (auto next : object) {
        od::field field;
        if (std::move(next).get(field))
            return false;
        seen |= member(field.escaped_key(), field.value());
        if (seen & BAD)
            return false;
    }
    return seen == required;
}

template <class T> bool get_array(od::value v, T *items, size_t most, size_t &count);

bool get(od::value v, order_customer &out)
{
    return get_object(v, 7, [&](std::string_view key, od::value value) {
        if (key == "id")
            return value.get_uint64().get(out.id) ? BAD : 1u;
        if (key == "name")
            return get(value, out.name) ? 2u : BAD;
        if (key == "email")
            return get(value, out.email) ? 4u : BAD;
        return 0u;
    });
}

bool get(od::value v, order_address &out)
{
    return get_object(v, 15, [&](std::string_view key, od::value value) {
        if (key == "street")
            return get(value, out.street) ? 1u : BAD;
        if (key == "city")
            return get(value, out.city) ? 2u : BAD;
        if (key == "lat")
            return value.get_double().get(out.lat) ? BAD : 4u;
        if (key == "lon")
            return value.get_double().get(out.lon) ? BAD : 8u;
        return 0u;
    });
}

bool get(od::value v, order_line &out)
{
    return get_object(v, 15, [&](std::string_view key, od::value value) {
        if (key == "sku")
            return get(value, out.sku) ? 1u : BAD;
        if (key == "title")
            return get(value, out.title) ? 2u : BAD;
        if (key == "qty")
            return get(value, out.qty) ? 4u : BAD;
        if (key == "price")
            return value.get_double().get(out.price) ? BAD : 8u;
        return 0u;
    });
}

bool get(od::value v, order_status &out)
{
    std::string_view name;
    if (v.get_string().get(name))
        return false;
    for (int status = 0; status < STATUS_COUNT; status++) {
        if (name == status_names[status]) {
            out = static_cast<order_status>(status);
            return true;
        }
    }
    return false;
}

bool get(od::value v, sensor_sample &out)
{
    return get_object(v, 31, [&](std::string_view key, od::value value) {
        if (key == "t")
            return value.get_uint64().get(out.t) ? BAD : 1u;
        if (key == "x")
            return value.get_double().get(out.x) ? BAD : 2u;
        if (key == "y")
            return value.get_double().get(out.y) ? BAD : 4u;
        if (key == "z")
            return value.get_double().get(out.z) ? BAD : 8u;
        if (key == "level")
            return get(value, out.level) ? 16u : BAD;
        return 0u;
    });
}

template <class T> bool get_array(od::value v, T *items, size_t most, size_t &count)
{
    od::array array;
    if (v.get_array().get(array))
        return false;
    count = 0;
    for (auto next : array) {
        od::value item;
        if (count == most || next.get(item) || !get(item, items[count++]))
            return false;
    }
    return true;
}

bool get(od::value v, order &out)
{
    out.note = {nullptr, 0};
    return get_object(v, 511, [&](std::string_view key, od::value value) {
        if (key == "id")
            return value.get_uint64().get(out.id) ? BAD : 1u;
        if (key == "created")
            return value.get_int64().get(out.created) ? BAD : 2u;
        if (key == "status")
            return get(value, out.status) ? 4u : BAD;
        if (key == "express")
            return value.get_bool().get(out.express) ? BAD : 8u;
        if (key == "customer")
            return get(value, out.customer) ? 16u : BAD;
        if (key == "shipping")
            return get(value, out.shipping) ? 32u : BAD;
        if (key == "lines")
            return get_array(value, out.lines, MOST_LINES, out.line_count) ? 64u : BAD;
        if (key == "tags")
            return get_array(value, out.tags, MOST_TAGS, out.tag_count) ? 128u : BAD;
        if (key == "note")
            return get(value, out.note) ? 0u : BAD;
        if (key == "total")
            return value.get_double().get(out.total) ? BAD : 256u;
        return 0u;
    });
}

bool get(od::value v, sensor_report &out)
{
    return get_object(v, 1023, [&](std::string_view key, od::value value) {
        if (key == "device")
            return get(value, out.device) ? 1u : BAD;
        if (key == "seq")
            return get(value, out.seq) ? 2u : BAD;
        if (key == "time")
            return value.get_int64().get(out.time) ? BAD : 4u;
        if (key == "lat")
            return value.get_double().get(out.lat) ? BAD : 8u;
        if (key == "lon")
            return value.get_double().get(out.lon) ? BAD : 16u;
        if (key == "altitude")
            return value.get_double().get(out.altitude) ? BAD : 32u;
        if (key == "speed")
            return value.get_double().get(out.speed) ? BAD : 64u;
        if (key == "rssi")
            return get(value, out.rssi) ? 128u : BAD;
        if (key == "charging")
            return value.get_bool().get(out.charging) ? BAD : 256u;
        if (key == "samples")
            return get_array(value, out.samples, MOST_SAMPLES, out.sample_count) ? 512u : BAD;
        return 0u;
    });
}

bool get(od::value v, log_entry &out)
{
    return get_object(v, 31, [&](std::string_view key, od::value value) {
        if (key == "timestamp")
            return value.get_uint64().get(out.timestamp) ? BAD : 1u;
        if (key == "path")
            return get(value, out.path) ? 2u : BAD;
        if (key == "status")
            return get(value, out.status) ? 4u : BAD;
        if (key == "duration_ms")
            return value.get_double().get(out.duration_ms) ? BAD : 8u;
        if (key == "user_id")
            return get(value, out.user_id) ? 16u : BAD;
        return 0u;
    });
}

void *open_state(bench *b, const corpus_text *messages, const order * /*orders*/, size_t /*count*/)
{
    if (b)
        bench_use_simdjson(b);
    state *const s = new state;
    s->messages = messages;
    s->out.head.lines = s->out.lines;
    s->out.head.tags = s->out.tags;
    return s;
}

void close_state(void *context)
{
    delete static_cast<state *>(context);
}

template <class T> bool read_into(state *s, size_t i, T &out)
{
    const corpus_text message = s->messages[i];
    od::document doc;
    od::value root;
    return !s->parser.iterate(message.data, message.len, message.len + CORPUS_PADDING).get(doc) &&
           !doc.get_value().get(root) && get(root, out);
}

__attribute__((flatten)) bool read_order(void *context, size_t i)
{
    state *const s = static_cast<state *>(context);
    return read_into(s, i, s->out.head);
}

template <auto member> __attribute__((flatten)) bool read_member(void *context, size_t i)
{
    state *const s = static_cast<state *>(context);
    return read_into(s, i, s->*member);
}

void *open_task(const corpus_text *messages, size_t count)
{
    return open_state(nullptr, messages, nullptr, count);
}

jt_str last_report(void *context)
{
    return spell_report(&static_cast<state *>(context)->report);
}

jt_str last_entry(void *context)
{
    return spell_log_entry(&static_cast<state *>(context)->entry);
}

const order *last_read(void *context)
{
    return &static_cast<state *>(context)->out.head;
}

} // namespace

const order_codec simdjson_codec = {
    "simdjson On-Demand", open_state, close_state, read_order, last_read, nullptr, true};
const task simdjson_reads_reports = {"simdjson On-Demand",        open_task,   close_state,
                                     read_member<&state::report>, last_report, true};
const task simdjson_reads_log = {"simdjson On-Demand",       open_task,  close_state,
                                 read_member<&state::entry>, last_entry, true};
