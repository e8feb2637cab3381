/* Unicode's general categories, and the classes of characters that JSON5 builds on them. */
#ifndef JT_BASE_CATEGORIES_H
#define JT_BASE_CATEGORIES_H

#include "base/compiler.h"
#include "base/unicode.h"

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

/* Whether an unquoted key may have this character, at its start or after it. */
static inline bool jt_is_json5_key_character(uint32_t code, bool is_first)
{
    enum { ZERO_WIDTH_NON_JOINER = 0x200C, ZERO_WIDTH_JOINER = 0x200D };
    if (code < 0x80)
        return (code | 0x20) - 'a' < 26 || code == '$' || code == '_' ||
               (!is_first && code - '0' < 10);
    const jt_json5_class own = jt_json5_class_of(code);
    return own == JT_JSON5_STARTS_KEY ||
           (!is_first && (own == JT_JSON5_CONTINUES_KEY || code == ZERO_WIDTH_NON_JOINER ||
                          code == ZERO_WIDTH_JOINER));
}

/* Whether a text starts with U+2028 or U+2029, which end a line in JSON5. */
static inline bool jt_starts_with_line_separator(const uint8_t *text, size_t len)
{
    return len >= 3 && text[0] == 0xE2 && text[1] == 0x80 && (text[2] | 1) == 0xA9;
}

/* The length of a text's first character, if that is white space in JSON5 but not in JSON; or 0. */
static inline size_t jt_json5_space_length(const uint8_t *text, size_t len)
{
    if (len == 0 || text[0] < 0x80)
        return len > 0 && (text[0] == '\v' || text[0] == '\f');
    uint32_t code;
    const size_t bytes = jt_read_utf8(text, len, &code);
    return bytes && (code == 0xFEFF || jt_json5_class_of(code) == JT_JSON5_SPACE) ? bytes : 0;
}

#endif
