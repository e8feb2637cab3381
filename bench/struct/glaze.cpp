/*
 * Orders through Glaze, by reflection. Its structs are used again, so their strings keep their
 * room, and each message is a std::string, which lets it pad. It is not asked to check for missing
 * keys.
 */
#include <glaze/json.hpp>
#include <glaze/version.hpp>

#include "orders.h"

template <> struct glz::meta<order_status> {
    static constexpr auto value =
        enumerate("pending", PENDING, "paid", PAID, "shipped", SHIPPED, "refunded", REFUNDED);
};

/* Reflection needs types with linkage. */
namespace glazed
{

struct customer {
    uint64_t id;
    std::string name, email;
};

struct address {
    std::string street, city;
    double lat, lon;
};

struct line {
    std::string sku, title;
    uint32_t qty;
    double price;
};

struct message {
    uint64_t id;
    int64_t created;
    order_status status;
    bool express;
    glazed::customer customer;
    address shipping;
    std::vector<line> lines;
    std::vector<std::string> tags;
    std::optional<std::string> note;
    double total;
};

} // namespace glazed

namespace
{

constexpr glz::opts options{.error_on_unknown_keys = false};

struct state {
    std::vector<std::string> texts;
    std::vector<glazed::message> to_write;
    glazed::message last{};
    order_with_room view{};
    std::string written;
};

bool read_order(void *context, size_t i)
{
    state *const s = static_cast<state *>(context);
    if (s->last.note)
        s->last.note->clear(); /* which stands for absent, and keeps the room */
    return !glz::read<options>(s->last, s->texts[i]);
}

void *open_state(bench *b, const corpus_text *messages, const order * /*orders*/, size_t count)
{
    if (b)
        bench_note(b, "Glaze", "%d.%d.%d, by %s", glz::version.major, glz::version.minor,
                   glz::version.patch, __VERSION__);
    state *const s = new state;
    for (size_t i = 0; i < count; i++)
        s->texts.emplace_back(messages[i].data, messages[i].len);
    for (size_t i = 0; i < count; i++) {
        s->last = {};
        read_order(s, i);
        s->to_write.push_back(s->last);
    }
    return s;
}

void close_state(void *context)
{
    delete static_cast<state *>(context);
}

jt_str view_of(const std::string &text)
{
    return {text.data(), text.size()};
}

const order *last_read(void *context)
{
    state *const s = static_cast<state *>(context);
    const glazed::message &m = s->last;
    order_with_room &view = s->view;
    view.head = {
        m.id,
        m.created,
        m.status,
        m.express,
        {m.customer.id, view_of(m.customer.name), view_of(m.customer.email)},
        {view_of(m.shipping.street), view_of(m.shipping.city), m.shipping.lat, m.shipping.lon},
        view.lines,
        0,
        view.tags,
        0,
        m.note && !m.note->empty() ? view_of(*m.note) : jt_str{},
        m.total};
    for (const glazed::line &l : m.lines)
        view.lines[view.head.line_count++] = {view_of(l.sku), view_of(l.title), l.qty, l.price};
    for (const std::string &tag : m.tags)
        view.tags[view.head.tag_count++] = view_of(tag);
    return &view.head;
}

jt_str write_order(void *context, size_t i)
{
    state *const s = static_cast<state *>(context);
    return glz::write_json(s->to_write[i], s->written) ? jt_str{} : view_of(s->written);
}

} // namespace

const order_codec glaze_codec = {"Glaze",   open_state,  close_state, read_order,
                                 last_read, write_order, true};
