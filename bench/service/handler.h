/* jtape's handler, under the name HANDLER. Compiled with and without JT_INLINE. */
#include "service.h"

static inline uint64_t integer_of(jt_value v)
{
    int64_t value = 0;
    jt_as_int64(v, &value);
    return (uint64_t)value;
}

static inline uint64_t length_of(jt_value v)
{
    jt_str s = {"", 0};
    jt_as_string(v, &s);
    return s.len;
}

void HANDLER(void *context)
{
    traffic *const t = context;
    uint64_t sum = 0;
    for (size_t i = 0; i < t->count; i++) {
        jt_doc *const doc = jt_parse(t->texts[i].data, t->texts[i].len, t->opt, NULL);
        const jt_value order = jt_root(doc), customer = jt_get(order, "customer");
        double total = 0;
        jt_as_double(jt_get(order, "total"), &total);
        sum += (uint64_t)total + integer_of(jt_get(order, "id")) +
               integer_of(jt_get(order, "created_at")) + length_of(jt_get(order, "status")) +
               length_of(jt_get(order, "channel")) + jt_size(jt_get(order, "items")) +
               length_of(jt_get(order, "note"));
        sum += integer_of(jt_get(customer, "id")) + length_of(jt_get(customer, "name")) +
               length_of(jt_get(customer, "profile")) + length_of(jt_get(customer, "address")) +
               length_of(jt_get(customer, "coupon"));
        jt_doc_free(doc);
    }
    t->sum = sum;
}
