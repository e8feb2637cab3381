/*
 * Items are filled in directly, since their layout is cJSON's public interface. Each is linked into
 * the tree before it is filled, so that one cJSON_Delete of the root undoes a failed build.
 */
#include "tree.h"

#include <limits.h>
#include <math.h>

/* cJSON before 1.7.19 reads only this much of a number, unless its packager has patched that. */
enum { LONGEST_NUMBER = 63 };

typedef unsigned char sample __attribute__((vector_size(16)));

/* A longer number covers one of the samples that are taken this far apart. */
enum { STRIDE = LONGEST_NUMBER + 1 - sizeof(sample) };

/* For one byte or a vector. Also takes a slash, which lies among the others. */
#define MAY_BE_IN_NUMBER(c) ((((c) >= '-') & ((c) <= '9')) | (((c) | 0x20) == 'e') | ((c) == '+'))

static inline bool may_be_all_number(const char *bytes)
{
    sample s;
    memcpy(&s, bytes, sizeof s);
    s = (sample)MAY_BE_IN_NUMBER(s);
    uint64_t halves[2];
    memcpy(halves, &s, sizeof halves);
    return (halves[0] & halves[1]) == UINT64_MAX;
}

/* May also take a piece of a string for one. */
static bool has_long_number(jt_str text)
{
    for (size_t at = 0; at + sizeof(sample) <= text.len; at += STRIDE) {
        if (!may_be_all_number(text.ptr + at))
            continue;
        size_t begin = at;
        size_t end = at + sizeof(sample);
        while (begin > 0 && MAY_BE_IN_NUMBER(text.ptr[begin - 1]))
            begin--;
        while (end < text.len && MAY_BE_IN_NUMBER(text.ptr[end]))
            end++;
        if (end - begin > LONGEST_NUMBER && jt_shim_may_begin_value(text, begin))
            return true;
        at = end - end % STRIDE;
    }
    return false;
}

bool jt_cjson_begins_with_long_number(jt_str text)
{
    size_t len = 0;
    while (len < text.len && len <= LONGEST_NUMBER && MAY_BE_IN_NUMBER(text.ptr[len]))
        len++;
    return len > LONGEST_NUMBER;
}

static inline cJSON *new_item(void)
{
    cJSON *const item = jt_cjson.cJSON_malloc(sizeof *item);
    if (item)
        memset(item, 0, sizeof *item);
    return item;
}

/* A \u0000 is copied like any other byte, and so cuts the string short as it does in cJSON. */
__attribute__((always_inline)) static inline char *new_string(jt_str s)
{
    char *const copy = jt_cjson.cJSON_malloc(s.len + 2); /* cJSON too leaves a byte to spare */
    if (copy)
        jt_shim_copy(copy, s);
    return copy;
}

/* What strtod makes of a number that overflows. The tape keeps the text of those. */
static double infinity_for(jt_value value)
{
    jt_str text = {"", 0};
    jt_as_number_text(value, &text);
    return text.ptr[0] == '-' ? -HUGE_VAL : HUGE_VAL;
}

static inline void fill_number(cJSON *item, jt_value value)
{
    double number;
    if (jt_as_double(value, &number) != JT_OK)
        number = infinity_for(value);
    item->type = cJSON_Number;
    item->valuedouble = number;
    item->valueint = number >= INT_MAX ? INT_MAX : number <= INT_MIN ? INT_MIN : (int)number;
}

static bool fill_children(cJSON *parent, jt_value container);

/* Inlined, so that only a container costs a call. */
__attribute__((always_inline)) static inline bool fill(cJSON *item, jt_value value)
{
    const jt_type type = jt_type_of(value);
    if (type == JT_DOUBLE || type == JT_INTEGER) {
        fill_number(item, value);
        return true;
    }
    if (type == JT_STRING) {
        jt_str s = {"", 0};
        jt_as_string(value, &s);
        item->type = cJSON_String;
        item->valuestring = new_string(s);
        return item->valuestring != NULL;
    }
    if (type == JT_ARRAY || type == JT_OBJECT) {
        item->type = type == JT_ARRAY ? cJSON_Array : cJSON_Object;
        return jt_size(value) == 0 || fill_children(item, value);
    }
    bool truth = false;
    item->type = jt_as_bool(value, &truth) != JT_OK ? cJSON_NULL : truth ? cJSON_True : cJSON_False;
    item->valueint = truth;
    return true;
}

/*
 * The container must not be empty. Goes from the last child to the first, which is the reverse of
 * the order that cJSON_Delete frees in. Allocators hand back the latest block first, so the next
 * tree gets this one's blocks in the same order. Going forward shuffles them further each time,
 * until most items are a cache miss.
 */
static bool fill_children(cJSON *parent, jt_value container)
{
    const bool keyed = parent->type == cJSON_Object;
    size_t i = jt_size(container);
    cJSON *const last = new_item();
    if (!last)
        return false;
    for (cJSON *item = last;;) {
        parent->child = item;
        i--;
        if (keyed) {
            item->string = new_string(jt_key_at(container, i));
            if (!item->string)
                return false;
        }
        if (!fill(item, jt_at(container, i)))
            return false;
        item->prev = i == 0 ? last : new_item();
        if (i == 0 || !item->prev)
            return i == 0;
        item->prev->next = item;
        item = item->prev;
    }
}

cJSON *jt_cjson_tree(const jt_shim_attempt *attempt)
{
    if (has_long_number((jt_str){attempt->text.ptr, attempt->value_end}))
        return NULL;
    cJSON *const root = new_item();
    if (!root || fill(root, attempt->root))
        return root;
    jt_cjson.cJSON_Delete(root);
    return NULL;
}
