/* RapidJSON's writer, as it comes: it checks neither UTF-8 nor, with NDEBUG, the order of calls. */
#if defined(__x86_64__)
#define RAPIDJSON_SSE2
#endif
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include "replies.h"

namespace
{

using json_writer = rapidjson::Writer<rapidjson::StringBuffer>;

template <size_t size> void key(json_writer &w, const char (&name)[size])
{
    w.Key(name, size - 1);
}

void text(json_writer &w, jt_str s)
{
    w.String(s.ptr, static_cast<rapidjson::SizeType>(s.len));
}

jt_str write_reply(const reply *r)
{
    static rapidjson::StringBuffer buffer;
    static json_writer w;
    buffer.Clear();
    w.Reset(buffer);
    w.StartObject();
    key(w, "id"), w.Uint64(r->id);
    key(w, "created"), w.Int64(r->created);
    key(w, "express"), w.Bool(r->express);
    key(w, "customer"), w.StartObject();
    key(w, "id"), w.Uint64(r->customer);
    key(w, "name"), text(w, r->name);
    key(w, "email"), text(w, r->email);
    w.EndObject();
    key(w, "shipping"), w.StartObject();
    key(w, "street"), text(w, r->street);
    key(w, "city"), text(w, r->city);
    key(w, "lat"), w.Double(r->lat);
    key(w, "lon"), w.Double(r->lon);
    w.EndObject();
    key(w, "items"), w.StartArray();
    for (size_t i = 0; i < r->item_count; i++) {
        w.StartObject();
        key(w, "sku"), text(w, r->items[i].sku);
        key(w, "title"), text(w, r->items[i].title);
        key(w, "qty"), w.Uint64(r->items[i].qty);
        key(w, "price"), w.Double(r->items[i].price);
        w.EndObject();
    }
    w.EndArray();
    key(w, "labels"), w.StartArray();
    for (size_t i = 0; i < r->label_count; i++)
        text(w, r->labels[i]);
    w.EndArray();
    if (r->note.ptr)
        key(w, "note"), text(w, r->note);
    key(w, "total"), w.Double(r->total);
    w.EndObject();
    return {buffer.GetString(), buffer.GetSize()};
}

} // namespace

const reply_writer rapidjson_reply_writers[] = {{"RapidJSON", write_reply}, {}};
