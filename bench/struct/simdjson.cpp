/*
 * Orders through simdjson's On-Demand, written by hand: one forward pass that takes keys in any
 * order, and checks types, ranges and that nothing is missing. It does not check what it skips.
 */
#include "bench/support/simdjson.hpp"
#include "orders.h"

namespace od = simdjson::ondemand;

namespace
{

struct state {
    const corpus_text *messages = nullptr;
    od::parser parser;
    order_with_room out{};
};

bool get(od::value v, jt_str &out)
{
    std::string_view text;
    const bool good = !v.get_string().get(text);
    out = {text.data(), text.size()};
    return good;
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
        if (key == "qty") {
            uint64_t qty = 0;
            const bool good = !value.get_uint64().get(qty) && qty <= UINT32_MAX;
            out.qty = static_cast<uint32_t>(qty);
            return good ? 4u : BAD;
        }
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

__attribute__((flatten)) bool read_order(void *context, size_t i)
{
    state *const s = static_cast<state *>(context);
    const corpus_text message = s->messages[i];
    od::document doc;
    od::value root;
    return !s->parser.iterate(message.data, message.len, message.len + CORPUS_PADDING).get(doc) &&
           !doc.get_value().get(root) && get(root, s->out.head);
}

const order *last_read(void *context)
{
    return &static_cast<state *>(context)->out.head;
}

} // namespace

const order_codec simdjson_codec = {
    "simdjson On-Demand", open_state, close_state, read_order, last_read, nullptr, true};
