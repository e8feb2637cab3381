/*
 * Verdicts and values against simdjson, which shares no code and no author with jtape. Set aside
 * are the documented differences: jtape takes numbers that fit no C type, reads -0 as a double, and
 * allows deeper nesting.
 */
#include <cmath>
#include <string_view>
#include <utility>
#include <vector>

#include <simdjson.h>

#include "fuzz.h"

namespace
{

using simdjson::dom::element;
using simdjson::dom::element_type;
using pending = std::vector<std::pair<jt_value, element>>;

bool same_string(jt_str ours, std::string_view theirs)
{
    return ours.ptr && std::string_view(ours.ptr, ours.len) == theirs;
}

bool is_negative_zero(jt_value v)
{
    double value;
    return jt_as_double(v, &value) == JT_OK && value == 0 && std::signbit(value);
}

template <typename T>
bool reads_as(jt_status (*getter)(jt_value, T *), jt_value ours, element theirs)
{
    T value;
    return getter(ours, &value) == JT_OK && value == theirs.get<T>().value_unsafe();
}

/* Leaves a container's children in `later`. */
bool same_value(jt_value ours, element theirs, pending &later)
{
    const jt_type type = jt_type_of(ours);
    size_t count = 0;
    jt_str string = {};
    switch (theirs.type()) {
    case element_type::ARRAY:
        for (const element child : simdjson::dom::array(theirs))
            later.emplace_back(jt_at(ours, count++), child);
        return type == JT_ARRAY && count == jt_size(ours);
    case element_type::OBJECT:
        for (const auto member : simdjson::dom::object(theirs)) {
            if (!same_string(jt_key_at(ours, count), member.key))
                return false;
            later.emplace_back(jt_at(ours, count++), member.value);
        }
        return type == JT_OBJECT && count == jt_size(ours);
    case element_type::STRING:
        return jt_as_string(ours, &string) == JT_OK &&
               same_string(string, std::string_view(theirs));
    case element_type::INT64:
        return (type == JT_INTEGER || is_negative_zero(ours)) &&
               reads_as(jt_as_int64, ours, theirs);
    case element_type::UINT64:
        return type == JT_INTEGER && reads_as(jt_as_uint64, ours, theirs);
    case element_type::DOUBLE:
        return type == JT_DOUBLE && reads_as(jt_as_double, ours, theirs);
    case element_type::BOOL:
        return reads_as(jt_as_bool, ours, theirs);
    default:
        return type == JT_NULL && theirs.is_null();
    }
}

bool same_document(jt_value ours, element theirs)
{
    pending later = {{ours, theirs}};
    while (!later.empty()) {
        const auto next = later.back();
        later.pop_back();
        if (!same_value(next.first, next.second, later))
            return false;
    }
    return true;
}

/* Without spans, only a number that fits no C type has its digits. */
bool has_outsize_number(jt_value root)
{
    std::vector<jt_value> later = {root};
    while (!later.empty()) {
        const jt_value v = later.back();
        later.pop_back();
        jt_str digits;
        if (jt_as_number_text(v, &digits) == JT_OK)
            return true;
        for (size_t i = 0; i < jt_size(v); i++)
            later.push_back(jt_at(v, i));
    }
    return false;
}

const char *compare(const jt_doc *doc, const jt_error &err, const fuzz_case &c)
{
    static simdjson::dom::parser parser;
    element theirs;
    const simdjson::error_code refusal = parser.parse(c.text, c.len).get(theirs);
    if (err.status == JT_ERR_INTERNAL)
        return err.message;
    if (!doc)
        return refusal ? nullptr : err.message;
    if (refusal == simdjson::DEPTH_ERROR || has_outsize_number(jt_root(doc)))
        return nullptr;
    if (refusal)
        return simdjson::error_message(refusal);
    return same_document(jt_root(doc), theirs) ? nullptr : "values differ";
}

} // namespace

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    /* Only later versions of simdjson skip a byte order mark. */
    if (std::string_view(c.text, c.len).substr(0, 3) != "\xEF\xBB\xBF") {
        jt_options opt = JT_OPTIONS_INIT;
        opt.kernel = fuzz_draw(&c, 2) ? "scalar" : nullptr;
        jt_error err;
        jt_doc *const doc = jt_parse(c.text, c.len, &opt, &err);
        fuzz_expect_same(&c, "against simdjson", compare(doc, err, c));
        jt_doc_free(doc);
    }
    fuzz_case_free(&c);
    return 0;
}
