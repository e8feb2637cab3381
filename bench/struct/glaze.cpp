/*
 * Messages through Glaze, by reflection. Its structs are used again, so their strings keep their
 * room, and each message is a std::string, which lets it pad. It is not asked to check for missing
 * keys.
 */
#include <glaze/json.hpp>
#include <glaze/version.hpp>

#include "tasks.h"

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

struct receipt_line {
    std::string_view sku;
    uint32_t qty;
    double amount;
};

struct receipt {
    uint64_t id;
    order_status status;
    std::string_view name;
    std::vector<receipt_line> lines;
    double total;
};

struct report {
    std::string device;
    uint32_t seq;
    int64_t time;
    double lat, lon, altitude, speed;
    int32_t rssi;
    bool charging;
    std::vector<sensor_sample> samples;
};

/* Only the parts of a chat that the benchmark's messages have, and none of its rules. */
struct part {
    std::string type, text;
};

struct arguments {
    std::string name, arguments;
};

struct call {
    std::string id, type;
    glazed::arguments function;
};

struct chat_message {
    std::string role;
    std::optional<std::variant<std::string, std::vector<part>>> content;
    std::optional<std::vector<call>> tool_calls;
    std::optional<std::string> tool_call_id;
};

struct function {
    std::string name, description;
    glz::raw_json parameters;
};

struct tool {
    std::string type;
    glazed::function function;
};

struct chat {
    std::string model;
    std::vector<chat_message> messages;
    std::vector<tool> tools;
    double temperature;
    bool stream;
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

/* ---- The other messages ---------------------------------------------------------------------- */

template <class T> struct job {
    std::vector<std::string> texts;
    std::vector<T> all;
    T last{};
    glazed::receipt reply{};
    std::string written;

    static job &of(void *context)
    {
        return *static_cast<job *>(context);
    }

    static void *open(const corpus_text *messages, size_t count)
    {
        job *const j = new job;
        j->all.resize(count);
        for (size_t i = 0; i < count; i++)
            if (glz::read<options>(j->all[i],
                                   j->texts.emplace_back(messages[i].data, messages[i].len)))
                bench_fail("Glaze refuses message %zu", i);
        return j;
    }

    static void close(void *context)
    {
        delete &of(context);
    }

    static bool read(void *context, size_t i)
    {
        return !glz::read<options>(of(context).last, of(context).texts[i]);
    }

    static bool write(void *context, size_t i)
    {
        return !glz::write_json(of(context).all[i], of(context).written);
    }

    static jt_str last_written(void *context)
    {
        return view_of(of(context).written);
    }

    static jt_str last_read(void *context)
    {
        return glz::write_json(of(context).last, of(context).written) ? jt_str{}
                                                                      : last_written(context);
    }

    static constexpr task reader{"Glaze", open, close, read, last_read, true};
    static constexpr task writer{"Glaze", open, close, write, last_written, true};
};

using order_job = job<glazed::message>;

bool answer_order(void *context, size_t i)
{
    order_job &j = order_job::of(context);
    if (j.last.note)
        j.last.note->clear();
    if (!order_job::read(context, i))
        return false;
    j.reply.id = j.last.id;
    j.reply.status = j.last.status;
    j.reply.name = j.last.customer.name;
    j.reply.total = j.last.total;
    j.reply.lines.clear();
    for (const glazed::line &l : j.last.lines)
        j.reply.lines.push_back({l.sku, l.qty, l.qty * l.price});
    return !glz::write_json(j.reply, j.written);
}

} // namespace

const order_codec glaze_codec = {"Glaze",   open_state,  close_state, read_order,
                                 last_read, write_order, true};
const task glaze_reads_reports = job<glazed::report>::reader;
const task glaze_reads_chat = job<glazed::chat>::reader;
const task glaze_writes_chat = job<glazed::chat>::writer;
const task glaze_writes_counters = job<counters>::writer;
const task glaze_answers_orders = {"Glaze",      order_job::open,         order_job::close,
                                   answer_order, order_job::last_written, true};
