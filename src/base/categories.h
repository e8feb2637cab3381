/* Unicode's general categories. */
#ifndef JT_BASE_CATEGORIES_H
#define JT_BASE_CATEGORIES_H

#include "base/compiler.h"

/* Two letters each. A category's number is its place here. tools/make-categories reads this. */
#define JT_CATEGORY_NAMES "LlLmLoLtLuMcMeMnNdNlNoPcPdPePfPiPoPsZlZpZsScSkSmSoCcCfCnCoCs"

enum { JT_CATEGORY_BITS = 5 };

/* `runs` has, for each run of one category in rising order, its first code point above that. */
static inline uint32_t jt_category_in(const uint32_t *runs, size_t count, uint32_t code)
{
    const uint32_t category_mask = (1u << JT_CATEGORY_BITS) - 1;
    const uint32_t key = code << JT_CATEGORY_BITS | category_mask;
    const uint32_t *run = runs; /* the first starts at 0, so *run <= key throughout */
    for (; count > 1; count -= count / 2)
        run += run[count / 2] <= key ? count / 2 : 0;
    return *run & category_mask;
}

#ifndef JT_CORE
extern const uint32_t jt_category_runs[];
extern const size_t jt_category_run_count;

static inline uint32_t jt_category_of(uint32_t code)
{
    return jt_category_in(jt_category_runs, jt_category_run_count, code);
}
#endif

/*
 * What JSON5 asks of a category. Every program that parses links this table, which has far fewer
 * runs. tools/make-categories lists the categories of each class, in this order.
 */
typedef enum jt_json5_class {
    JT_JSON5_OTHER,
    JT_JSON5_STARTS_KEY,
    JT_JSON5_CONTINUES_KEY,
    JT_JSON5_SPACE
} jt_json5_class;

extern const uint32_t jt_json5_class_runs[];
extern const size_t jt_json5_class_run_count;

static inline jt_json5_class jt_json5_class_of(uint32_t code)
{
    return (jt_json5_class)jt_category_in(jt_json5_class_runs, jt_json5_class_run_count, code);
}

#endif
