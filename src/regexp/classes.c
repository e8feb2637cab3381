/* The parts of a pattern that stand for one character. */
#include "base/categories.h"
#include "os/grow.h"
#include "regexp/reader.h"

static void add_ascii_to_class(jt_regexp_class *set, uint32_t code)
{
    set->ascii[code / 64] |= (uint64_t)1 << code % 64;
}

/* A class is finished before the next begins, so its ranges lie side by side. */
bool jt_regexp_add_range(jt_regexp_reader *p, jt_regexp_class *set, jt_code_range range)
{
    jt_regexp *const regexp = p->regexp;
    if (!jt_regexp_spend(p, 1))
        return false;
    for (uint32_t code = range.first; code <= range.last && code < 0x80; code++)
        add_ascii_to_class(set, code);
    if (range.last < 0x80)
        return true;
    if (regexp->range_count == regexp->range_capacity) {
        jt_code_range *const ranges =
            jt_grow(p->heap, regexp->ranges, NULL, sizeof range, &regexp->range_capacity);
        if (!ranges)
            return jt_regexp_fail(p, p->heap->failure, NULL);
        regexp->ranges = ranges;
    }
    regexp->ranges[regexp->range_count++] = range;
    set->range_count++;
    return true;
}

bool jt_regexp_finish_class(jt_regexp_reader *p, jt_regexp_class set, jt_regexp_state *state)
{
    jt_regexp *const regexp = p->regexp;
    /* Looking up the categories of ASCII takes about as long as this many other parts. */
    enum { COST_OF_CATEGORIES = 32 };
    if (set.categories && !jt_regexp_spend(p, COST_OF_CATEGORIES))
        return false;
    for (uint32_t code = 0; set.categories && code < 0x80; code++)
        if (set.categories >> jt_category_of(code) & 1)
            add_ascii_to_class(&set, code);
    for (size_t i = 0; set.is_negated && i < JT_COUNT_OF(set.ascii); i++)
        set.ascii[i] = ~set.ascii[i];
    set.first_range = (uint32_t)regexp->range_count - set.range_count;

    if (regexp->class_count == regexp->class_capacity) {
        jt_regexp_class *const classes =
            jt_grow(p->heap, regexp->classes, NULL, sizeof set, &regexp->class_capacity);
        if (!classes)
            return jt_regexp_fail(p, p->heap->failure, NULL);
        regexp->classes = classes;
    }
    *state = (jt_regexp_state){JT_REGEXP_CLASS, .operand = (int32_t)regexp->class_count};
    regexp->classes[regexp->class_count++] = set;
    return true;
}

/* After \p or \P. One letter stands for all the categories that begin with it. */
static bool read_categories(jt_regexp_reader *p, uint32_t *categories)
{
    static const char names[] = JT_CATEGORY_NAMES;
    *categories = 0;
    if (jt_regexp_take(p, "{")) {
        const uint32_t major = jt_regexp_next(p);
        const bool is_whole = jt_regexp_is_at(p, "}");
        const uint32_t minor = is_whole ? 0 : jt_regexp_next(p);
        for (size_t i = 0; names[2 * i]; i++)
            if (major == (uint8_t)names[2 * i] && (is_whole || minor == (uint8_t)names[2 * i + 1]))
                *categories |= 1u << i;
        const bool is_surrogates = major == 'C' && minor == 's'; /* which I-Regexp leaves out */
        if (*categories && !is_surrogates && jt_regexp_take(p, "}"))
            return true;
    }
    return jt_regexp_refuse(p, "\\p and \\P take a general category, as in \\p{L} or \\p{Nd}");
}

/* One character, or some categories. */
typedef struct class_item {
    uint32_t code;
    uint32_t categories; /* 0 for a character */
} class_item;

/* For an escape that only other dialects have. */
static const char *advice_on_escape(uint32_t code)
{
    static const struct {
        const char *letters, *advice;
    } known[] = {
        {"d", "I-Regexp has no \\d: write [0-9]"},
        {"D", "I-Regexp has no \\D: write [^0-9]"},
        {"w", "I-Regexp has no \\w: write [A-Za-z0-9_]"},
        {"W", "I-Regexp has no \\W: write [^A-Za-z0-9_]"},
        {"s", "I-Regexp has no \\s: write [ \\t\\n\\r]"},
        {"S", "I-Regexp has no \\S: write [^ \\t\\n\\r]"},
        {"b", JT_REGEXP_NO_WORD_BOUNDARY},
        {"AzZ", "I-Regexp has no \\A, \\z or \\Z: write ^ for the start and $ for the end"},
        {"$", "I-Regexp has no \\$: write [$]"},
        {"xu0fv", "I-Regexp has no escapes by number, \\f or \\v: write the character, or \\u00e9 "
                  "with one backslash in the query's string"},
        {"123456789k", "I-Regexp has no back-references: write the group again"},
        {" !\"#%&',/:;<=>@_`~",
         "I-Regexp does not escape this character: write it without the backslash"},
    };
    for (size_t i = 0; i < JT_COUNT_OF(known); i++)
        if (jt_is_one_of(code, known[i].letters))
            return known[i].advice;
    return "I-Regexp can escape only n, r, t and ()*+-.?[\\]^{|}";
}

static bool read_class_item(jt_regexp_reader *p, class_item *item)
{
    *item = (class_item){.code = jt_regexp_next(p)};
    if (item->code != '\\')
        return true;
    const uint32_t code = jt_regexp_next(p);
    if (code == 'p' || code == 'P') {
        if (!read_categories(p, &item->categories))
            return false;
        item->categories = code == 'P' ? ~item->categories : item->categories;
        return true;
    }
    if (!jt_is_one_of(code, "()*+-.?[\\]^{|}nrt"))
        return jt_regexp_refuse(p, advice_on_escape(code));
    item->code = code == 'n' ? '\n' : code == 'r' ? '\r' : code == 't' ? '\t' : code;
    return true;
}

static bool read_item_in_brackets(jt_regexp_reader *p, class_item *item)
{
    if (p->rest.len == 0)
        return jt_regexp_refuse(p, "a [ in the pattern is not closed");
    if (jt_regexp_starts_with(p, "[:"))
        return jt_regexp_refuse(
            p, "I-Regexp has no classes such as [:digit:]: write [0-9] or [A-Za-z]");
    if (jt_regexp_is_at(p, "[]-"))
        return jt_regexp_refuse(p, "a [, ] or - needs a backslash at this place in a class");
    return read_class_item(p, item);
}

/* An item, or a range between two. A hyphen stands for itself when it comes first or last. */
static bool read_class_entry(jt_regexp_reader *p, jt_regexp_class *set, bool is_first)
{
    if ((is_first || jt_regexp_starts_with(p, "-]")) && jt_regexp_take(p, "-"))
        return jt_regexp_add_range(p, set, (jt_code_range){'-', '-'});
    class_item first, last;
    if (!read_item_in_brackets(p, &first))
        return false;
    if (first.categories) {
        set->categories |= first.categories;
        return jt_regexp_spend(p, 1);
    }
    last = first;
    if (!jt_regexp_starts_with(p, "-]") && jt_regexp_take(p, "-") &&
        !read_item_in_brackets(p, &last))
        return false;
    if (last.categories || last.code < first.code)
        return jt_regexp_refuse(p, "a range in a class must rise from one character to another");
    return jt_regexp_add_range(p, set, (jt_code_range){first.code, last.code});
}

bool jt_regexp_read_one_character(jt_regexp_reader *p, jt_regexp_state *state)
{
    jt_regexp_class set = {0};
    if (jt_regexp_take(p, ".")) {
        set.is_negated = true;
        add_ascii_to_class(&set, '\n');
        add_ascii_to_class(&set, '\r');
    } else if (jt_regexp_take(p, "[")) {
        set.is_negated = jt_regexp_take(p, "^");
        for (bool is_first = true; is_first || !jt_regexp_take(p, "]"); is_first = false)
            if (!read_class_entry(p, &set, is_first))
                return false;
    } else {
        class_item item;
        if (!read_class_item(p, &item))
            return false;
        if (!item.categories) {
            *state = (jt_regexp_state){JT_REGEXP_CHARACTER, .operand = (int32_t)item.code};
            return true;
        }
        set.categories = item.categories;
    }
    return jt_regexp_finish_class(p, set, state);
}
