/*
 * simdjson's string builder, which checks no order of calls. "simdjson" escapes keys and checks
 * UTF-8, as jtape does. "simdjson unchecked" does neither.
 */
#include <simdjson.h>

#include "replies.h"

#ifdef SIMDJSON_BUILDER_H

namespace
{

using builder = simdjson::builder::string_builder;

template <bool checks, size_t size>
simdjson_inline void key(builder &b, const char (&name)[size], bool first = false)
{
    if (!first)
        b.append_comma();
    if (checks) {
        b.escape_and_append_with_quotes(std::string_view(name, size - 1));
        b.append_colon();
    } else {
        char quoted[size + 2] = {'"'};
        std::memcpy(quoted + 1, name, size - 1);
        quoted[size] = '"';
        quoted[size + 1] = ':';
        b.append_raw(quoted, sizeof quoted);
    }
}

simdjson_inline void text(builder &b, jt_str s)
{
    b.escape_and_append_with_quotes(std::string_view(s.ptr, s.len));
}

template <bool checks> jt_str write_reply(const reply *r)
{
    static builder b;
    b.clear();
    b.start_object();
    key<checks>(b, "id", true), b.append(r->id);
    key<checks>(b, "created"), b.append(r->created);
    key<checks>(b, "express"), b.append(r->express);
    key<checks>(b, "customer"), b.start_object();
    key<checks>(b, "id", true), b.append(r->customer);
    key<checks>(b, "name"), text(b, r->name);
    key<checks>(b, "email"), text(b, r->email);
    b.end_object();
    key<checks>(b, "shipping"), b.start_object();
    key<checks>(b, "street", true), text(b, r->street);
    key<checks>(b, "city"), text(b, r->city);
    key<checks>(b, "lat"), b.append(r->lat);
    key<checks>(b, "lon"), b.append(r->lon);
    b.end_object();
    key<checks>(b, "items"), b.start_array();
    for (size_t i = 0; i < r->item_count; i++) {
        if (i > 0)
            b.append_comma();
        b.start_object();
        key<checks>(b, "sku", true), text(b, r->items[i].sku);
        key<checks>(b, "title"), text(b, r->items[i].title);
        key<checks>(b, "qty"), b.append(r->items[i].qty);
        key<checks>(b, "price"), b.append(r->items[i].price);
        b.end_object();
    }
    b.end_array();
    key<checks>(b, "labels"), b.start_array();
    for (size_t i = 0; i < r->label_count; i++) {
        if (i > 0)
            b.append_comma();
        text(b, r->labels[i]);
    }
    b.end_array();
    if (r->note.ptr)
        key<checks>(b, "note"), text(b, r->note);
    key<checks>(b, "total"), b.append(r->total);
    b.end_object();
    std::string_view written;
    if (b.view().get(written) || (checks && !b.validate_unicode()))
        return {"", 0};
    return {written.data(), written.size()};
}

} // namespace

const reply_writer simdjson_reply_writers[] = {
    {"simdjson", write_reply<true>}, {"simdjson unchecked", write_reply<false>}, {}};

#else

const reply_writer simdjson_reply_writers[] = {{}};

#endif
