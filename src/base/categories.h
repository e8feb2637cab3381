/* Unicode's general categories. */
#ifndef JT_BASE_CATEGORIES_H
#define JT_BASE_CATEGORIES_H

#include "base/compiler.h"

/* Two letters each. A category's number is its place here. tools/make-categories reads this. */
#define JT_CATEGORY_NAMES "LlLmLoLtLuMcMeMnNdNlNoPcPdPePfPiPoPsZlZpZsScSkSmSoCcCfCnCoCs"

enum { JT_CATEGORY_BITS = 5 };

/* For each run of one category, in rising order: its first code point, above the category. */
extern const uint32_t jt_category_runs[];
extern const size_t jt_category_run_count;

static inline uint32_t jt_category_of(uint32_t code)
{
    const uint32_t category_mask = (1u << JT_CATEGORY_BITS) - 1;
    const uint32_t key = code << JT_CATEGORY_BITS | category_mask;
    const uint32_t *run = jt_category_runs; /* the first starts at 0, so *run <= key throughout */
    for (size_t count = jt_category_run_count; count > 1; count -= count / 2)
        run += run[count / 2] <= key ? count / 2 : 0;
    return *run & category_mask;
}

#endif
