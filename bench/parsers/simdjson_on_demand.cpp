/*
 * simdjson's On-Demand, in one forward pass. It builds no tree, and does not check the values that
 * it skips. ON_DEMAND names the adapter of this instruction set.
 */
#include "parser.h"

#include <simdjson.h>

namespace od = simdjson::ondemand;

static uint64_t visit_children(od::value v, bool is_array, digest *check);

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
        return visit_children(v, true, check);
    case od::json_type::object:
        return visit_children(v, false, check);
    default:
        return v.is_null() ? take_mark(check, MARK_NULL) : 0;
    }
}

static uint64_t visit_children(od::value v, bool is_array, digest *check)
{
    uint64_t sum = 0;
    if (is_array) {
        for (od::value child : v.get_array())
            sum += visit(child, check);
        return sum + take_mark(check, MARK_ARRAY);
    }
    for (od::field member : v.get_object()) {
        const std::string_view key = member.unescaped_key();
        sum += take_string(check, key.data(), key.size());
        sum += visit(member.value(), check);
    }
    return sum + take_mark(check, MARK_OBJECT);
}

static uint64_t take_picks(od::value v, const pick *at, digest *check)
{
    const pick *step = at->child;
    if (!step)
        return visit(v, check);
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

static bool read_with(od::parser &p, corpus_text text, const task *job)
{
    try {
        od::document doc = p.iterate(text.data, text.len, text.len + CORPUS_PADDING);
        const od::value root = doc.get_value();
        bench_keep(job->kind == TASK_PICK ? take_picks(root, job->picks, job->check)
                                          : visit(root, job->check));
        return true;
    } catch (const simdjson::simdjson_error &) {
        return false;
    }
}

static bool read_text(void *memory, unsigned /*threads*/, corpus_text text, const task *job)
{
    if (memory)
        return read_with(*static_cast<od::parser *>(memory), text, job);
    od::parser fresh;
    return read_with(fresh, text, job);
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

const parser ON_DEMAND = {"simdjson On-Demand",
                          1u << TASK_VISIT | 1u << TASK_PICK,
                          false,
                          open_parser,
                          close_parser,
                          read_text,
                          introduce};
