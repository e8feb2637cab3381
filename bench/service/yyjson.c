/* yyjson, whose getters are all inline. Not in situ: the input is const for all. */
#include "service.h"

#include <yyjson.h>

static yyjson_doc *read_message(corpus_text text, const yyjson_alc *allocator)
{
    return yyjson_read_opts(text.data, text.len, YYJSON_READ_NOFLAG, allocator, NULL);
}

static void release(void *context, void *ptr)
{
    (void)context;
    free(ptr);
}

void yyjson_parse_fresh(void *context)
{
    traffic *const t = context;
    const jt_allocator *const a = t->opt ? t->opt->allocator : NULL;
    const yyjson_alc given = {a ? a->allocate : NULL, a ? a->reallocate : NULL, release, NULL};
    yyjson_doc *docs[MOST_ALIVE];
    t->sum = 0;
    for (size_t first = 0; first < t->count; first += t->alive) {
        for (size_t i = 0; i < t->alive; i++)
            docs[i] = read_message(t->texts[first + i], a ? &given : NULL);
        for (size_t i = 0; i < t->alive; i++) {
            t->sum += docs[i] != NULL;
            yyjson_doc_free(docs[i]);
        }
    }
}

void *yyjson_new_pool(size_t longest)
{
    const size_t size = yyjson_read_max_memory_usage(longest, YYJSON_READ_NOFLAG);
    yyjson_alc *const pool = corpus_resize(NULL, sizeof *pool + size);
    yyjson_alc_pool_init(pool, pool + 1, size);
    return pool;
}

void yyjson_parse_reused(void *context)
{
    traffic *const t = context;
    t->sum = 0;
    for (size_t i = 0; i < t->count; i++) {
        yyjson_doc *const doc = read_message(t->texts[i], t->memory);
        t->sum += doc != NULL;
        yyjson_doc_free(doc);
    }
}

void yyjson_handle(void *context)
{
    traffic *const t = context;
    uint64_t sum = 0;
    for (size_t i = 0; i < t->count; i++) {
        yyjson_doc *const doc = read_message(t->texts[i], NULL);
        yyjson_val *const order = yyjson_doc_get_root(doc);
        yyjson_val *const customer = yyjson_obj_get(order, "customer");
        sum += (uint64_t)yyjson_get_num(yyjson_obj_get(order, "total")) +
               yyjson_get_uint(yyjson_obj_get(order, "id")) +
               yyjson_get_uint(yyjson_obj_get(order, "created_at")) +
               yyjson_get_len(yyjson_obj_get(order, "status")) +
               yyjson_get_len(yyjson_obj_get(order, "channel")) +
               yyjson_get_len(yyjson_obj_get(order, "items")) +
               yyjson_get_len(yyjson_obj_get(order, "note"));
        sum += yyjson_get_uint(yyjson_obj_get(customer, "id")) +
               yyjson_get_len(yyjson_obj_get(customer, "name")) +
               yyjson_get_len(yyjson_obj_get(customer, "profile")) +
               yyjson_get_len(yyjson_obj_get(customer, "address")) +
               yyjson_get_len(yyjson_obj_get(customer, "coupon"));
        yyjson_doc_free(doc);
    }
    t->sum = sum;
}
