/* simdjson's DOM. The input comes padded, so it copies nothing. */
#include "bench/support/simdjson.hpp"

namespace dom = simdjson::dom;

using node = dom::element;
#define FOR_EACH_ELEMENT(element, list)                                                            \
    const dom::array elements = (list).get_array().value_unsafe();                                 \
    for (const node element : elements)
#include "tree_queries.h"

ALWAYS_INLINE uint64_t visit(node v, digest *check)
{
    switch (v.type()) {
    case dom::element_type::STRING: {
        const std::string_view s = v.get_string().value_unsafe();
        return take_string(check, s.data(), s.size());
    }
    case dom::element_type::INT64:
        return take_signed(check, v.get_int64().value_unsafe());
    case dom::element_type::UINT64:
        return take_unsigned(check, v.get_uint64().value_unsafe());
    case dom::element_type::DOUBLE:
        return take_double(check, v.get_double().value_unsafe());
    case dom::element_type::BOOL:
        return take_bool(check, v.get_bool().value_unsafe());
    case dom::element_type::ARRAY:
    case dom::element_type::OBJECT:
        return visit_children(v, check);
    default:
        return take_mark(check, MARK_NULL);
    }
}

static uint64_t visit_children(node v, digest *check)
{
    uint64_t sum = 0;
    if (v.is_array()) {
        const dom::array array = v.get_array().value_unsafe();
        for (const node child : array)
            sum += visit(child, check);
        return sum + take_mark(check, MARK_ARRAY);
    }
    const dom::object object = v.get_object().value_unsafe();
    for (const dom::key_value_pair member : object) {
        sum += take_string(check, member.key.data(), member.key.size());
        sum += visit(member.value, check);
    }
    return sum + take_mark(check, MARK_OBJECT);
}

static bool follow(node v, const pick *step, node *child)
{
    return !(step->key ? v.at_key({step->key, step->key_len}) : v.at(step->index)).get(*child);
}

ALWAYS_INLINE bool find(node object, const char *key, node *child)
{
    return !object.at_key(key).get(*child);
}

ALWAYS_INLINE int64_t integer_of(node v)
{
    int64_t value;
    return v.get(value) ? -1 : value;
}

static bool index_with(dom::parser &p, corpus_text text)
{
    if (p.capacity() < text.len && p.allocate(text.len))
        return false;
    return !p.implementation->stage1(reinterpret_cast<const uint8_t *>(text.data), text.len,
                                     simdjson::stage1_mode::regular);
}

static bool read_with(dom::parser &p, corpus_text text, const task *job)
{
    if (job->kind == TASK_STAGE1)
        return index_with(p, text);
    node root;
    if (job->path ? p.load(job->path).get(root)
                  : p.parse(text.data, text.len, /*realloc_if_needed=*/false).get(root))
        return false;
    do_task_or_query(root, job);
    return true;
}

static bool read_text(void *memory, unsigned /*threads*/, corpus_text text, const task *job)
{
    if (memory)
        return read_with(*static_cast<dom::parser *>(memory), text, job);
    dom::parser fresh;
    return read_with(fresh, text, job);
}

static void *open_parser(size_t /*longest*/, unsigned /*threads*/)
{
    return new dom::parser;
}

static void close_parser(void *memory)
{
    delete static_cast<dom::parser *>(memory);
}

const parser simdjson_parser = {"simdjson",
                                TASKS_OF_A_FAST_TREE | 1u << TASK_STAGE1,
                                false,
                                open_parser,
                                close_parser,
                                read_text,
                                bench_use_simdjson};
