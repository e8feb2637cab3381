/* Whole values: freeing and copying them without recursion, and making one from a jt_item. */
#include "edit/change.h"
#include "number/decimal.h"

/* ---- Freeing --------------------------------------------------------------------------------- */

/* All of a value but its children. */
JT_ALWAYS_INLINE void free_shell(jt_doc *doc, uint64_t word)
{
    if (jt_has_edit_record(word)) {
        jt_scalar_free(doc, word);
    } else if (jt_tape_is_container(word) && jt_is_edited_container(word)) {
        jt_keys_free(doc, jt_list_of(word));
        jt_holes_free(doc, jt_list_of(word)->head.holes);
        jt_list_free(doc, jt_list_of(word));
    }
}

/* All of a child but its value. */
JT_ALWAYS_INLINE void free_slots(jt_doc *doc, uint64_t container, uint64_t *child)
{
    const bool has_own_key = jt_tape_is_object(container) && jt_has_edit_record(*child);
    const size_t key_size = has_own_key ? jt_text_record_size(jt_tape_string(doc, *child).len) : 0;
    jt_store_give(doc, child, jt_child_size(doc, container) + key_size);
}

/*
 * The containers that wait to be freed form a chain through their own memory: each gives up its
 * first value, which is dealt with at once, and keeps the next container's word in that slot.
 */
JT_ALWAYS_INLINE void free_or_chain(jt_doc *doc, uint64_t word, uint64_t *chain)
{
    while (jt_tape_is_container(word) && jt_tape_count(word) > 0) {
        uint64_t *const first = jt_value_slot_at(doc, word, 0);
        const uint64_t value = *first;
        *first = *chain;
        *chain = word;
        word = value;
    }
    free_shell(doc, word);
}

/* Of a container from the chain, which has that `tag`. */
JT_ALWAYS_INLINE void free_children(jt_doc *doc, uint64_t container, uint64_t tag, uint64_t *chain)
{
    const size_t step = jt_child_words(tag, doc->head.slot_words);
    const bool is_one_run = jt_is_one_run(container);
    uint64_t *const first = jt_child_slot(doc, container, 0);
    for (size_t i = jt_tape_count(container); i-- > 0;) {
        uint64_t *const child = is_one_run ? first + i * step : jt_child_slot(doc, container, i);
        if (i > 0)
            free_or_chain(doc, *jt_child_value(doc, tag, child), chain);
        free_slots(doc, tag, child);
    }
}

void jt_tree_free(jt_doc *doc, uint64_t word)
{
    uint64_t chain = JT_TAPE_NULL;
    free_or_chain(doc, word, &chain);
    while (chain != JT_TAPE_NULL) {
        const uint64_t container = chain;
        chain = *jt_value_slot_at(doc, container, 0);
        if (jt_tape_is_object(container))
            free_children(doc, container, JT_TAPE_OBJECT, &chain);
        else
            free_children(doc, container, JT_TAPE_ARRAY, &chain);
        free_shell(doc, container);
    }
}

void jt_tree_free_child(jt_doc *doc, uint64_t container, uint64_t *child)
{
    jt_tree_free(doc, *jt_child_value(doc, container, child));
    free_slots(doc, container, child);
}

/* ---- Copying --------------------------------------------------------------------------------- */

uint64_t *jt_tree_new_child(jt_doc *doc, uint64_t container, jt_str key)
{
    const bool is_member = jt_tape_is_object(container);
    const size_t slots = jt_child_size(doc, container);
    uint64_t *const child =
        jt_store_take(doc, slots + (is_member ? jt_text_record_size(key.len) : 0));
    if (!child)
        return NULL;
    if (is_member) {
        const uint64_t word = jt_text_store((uint8_t *)child + slots, key);
        jt_slot_store(doc, child, (jt_content){word, JT_NO_SPAN});
    }
    jt_slot_store(doc, jt_child_value(doc, container, child),
                  (jt_content){JT_TAPE_NULL, JT_NO_SPAN});
    return child;
}

/* A copy that lacks some children yet. It is a whole value all along, so it can be freed. */
typedef struct unfinished {
    uint64_t original;
    uint64_t copy;
} unfinished;

/*
 * A number keeps its digits: through its span where the text is the same, or else in a record. One
 * that is longer than any double needs gets a record anyway, so that it counts at its full size.
 */
static jt_status copy_scalar(jt_doc *doc, jt_value original, uint64_t *copy)
{
    enum { LONGEST_DOUBLE = 24 };
    const uint64_t word = *original.slot_;
    const jt_type type = jt_tape_type(word);
    const bool same_text = original.doc_ == doc;
    if (same_text && (type == JT_INTEGER || type == JT_DOUBLE))
        jt_slot_store(doc, copy, (jt_content){*copy, jt_slot_load(doc, original.slot_).span});
    jt_str text;
    if (word >= JT_TAPE_DOUBLE && jt_as_number_text(original, &text) == JT_OK &&
        (!same_text || text.len > LONGEST_DOUBLE))
        return jt_scalar_typed_double(doc, word, text, copy);
    return jt_scalar_copy(doc, original.doc_, word, copy);
}

/* Copies a scalar, or starts on a container. `copy` holds null, and still does after a failure. */
static jt_status begin_copy(jt_doc *doc, jt_value original, uint64_t *copy, jt_stack *stack)
{
    const uint64_t word = *original.slot_;
    if (!jt_tape_is_container(word))
        return copy_scalar(doc, original, copy);
    if (jt_tape_count(word) == 0) {
        *copy = jt_container_tag(word);
        return JT_OK;
    }
    jt_status status = jt_stack_reserve(stack, 1);
    if (!status)
        status = jt_list_new(doc, word, jt_tape_count(word), copy);
    if (status)
        return status;
    jt_list_of(*copy)->filter = JT_ANY_KEY;
    *(unfinished *)jt_stack_push(stack) = (unfinished){word, *copy};
    return JT_OK;
}

static jt_status copy_next_child(jt_doc *doc, const jt_doc *from, jt_stack *stack)
{
    const unfinished top = *(const unfinished *)jt_stack_top(stack);
    jt_list *const list = jt_list_of(top.copy);
    uint64_t *const original = jt_child_slot(from, top.original, list->head.count);

    const jt_str key =
        jt_tape_is_object(top.original) ? jt_tape_string(from, *original) : (jt_str){NULL, 0};
    uint64_t *const child = jt_tree_new_child(doc, top.copy, key);
    if (!child)
        return jt_store_failure(doc);
    list->head.children[list->head.count++] = child;
    if (list->head.count == jt_tape_count(top.original))
        jt_stack_pop(stack);
    return begin_copy(doc, jt_value_at(from, jt_child_value(from, top.original, original)),
                      jt_child_value(doc, top.copy, child), stack);
}

static jt_status copy_tree(jt_doc *doc, jt_value original, jt_content *content)
{
    if (!original.slot_)
        return jt_tape_reason(original);
    jt_stack stack;
    jt_stack_init(&stack, &doc->pool, sizeof(unfinished));
    uint64_t copy[2] = {JT_TAPE_NULL, JT_NO_SPAN};
    jt_status status = begin_copy(doc, original, copy, &stack);
    while (!status && stack.count > 0)
        status = copy_next_child(doc, original.doc_, &stack);
    jt_stack_free(&stack);
    if (status)
        jt_tree_free(doc, copy[0]);
    else
        *content = jt_slot_load(doc, copy);
    return status;
}

/* ---- Items ----------------------------------------------------------------------------------- */

/* `more` is a length or an address. One that cannot be true leaves an item that is refused. */
static jt_item item_with(uint64_t kind, uint64_t more, const void *pointer)
{
    const bool fits =
        more >> (64 - JT_ITEM_KIND_BITS) == 0 && (kind != JT_ITEM_STRING || more <= PTRDIFF_MAX);
    return (jt_item){fits ? more << JT_ITEM_KIND_BITS | kind : 0, (uintptr_t)pointer};
}

jt_item jt_make_null(void)
{
    return (jt_item){JT_ITEM_WORD, JT_TAPE_NULL};
}

jt_item jt_make_bool(bool value)
{
    return (jt_item){JT_ITEM_WORD, value ? JT_TAPE_TRUE : JT_TAPE_FALSE};
}

jt_item jt_make_int64(int64_t value)
{
    return jt_likely(jt_fits_small_integer(value))
               ? (jt_item){JT_ITEM_WORD, jt_small_integer_word(value)}
               : (jt_item){JT_ITEM_INT64, (uint64_t)value};
}

jt_item jt_make_uint64(uint64_t value)
{
    return value > INT64_MAX ? (jt_item){JT_ITEM_UINT64, value} : jt_make_int64((int64_t)value);
}

jt_item jt_make_double(double value)
{
    const uint64_t bits = jt_load_native64(&value), magnitude = bits & INT64_MAX;
    return jt_likely(magnitude < JT_INFINITY_BITS)
               ? (jt_item){JT_ITEM_WORD, jt_double_word(magnitude, bits >> 63)}
               : (jt_item){JT_ITEM_NOT_FINITE, bits};
}

jt_item jt_make_string(const char *text)
{
    return item_with(JT_ITEM_STRING, text ? strlen(text) : 0, text);
}

jt_item jt_make_stringn(const char *text, size_t len)
{
    return item_with(JT_ITEM_STRING, len, text);
}

jt_item jt_make_array(void)
{
    return (jt_item){JT_ITEM_CONTAINER, JT_TAPE_ARRAY};
}

jt_item jt_make_object(void)
{
    return (jt_item){JT_ITEM_CONTAINER, JT_TAPE_OBJECT};
}

jt_item jt_make_copy(jt_value v)
{
    return item_with(JT_ITEM_COPY, (uintptr_t)v.doc_, v.slot_);
}

jt_item jt_make_move(jt_value v)
{
    return item_with(JT_ITEM_MOVE, (uintptr_t)v.doc_, v.slot_);
}

static jt_status make_container(jt_doc *doc, uint64_t tag, uint64_t *word)
{
    const jt_status status = jt_list_new(doc, tag, JT_FIRST_ROOM, word);
    if (!status)
        jt_list_allow_drafts(doc, jt_list_of(*word));
    return status;
}

jt_status jt_tree_make(jt_doc *doc, jt_item item, jt_content *content)
{
    *content = (jt_content){JT_TAPE_NULL, JT_NO_SPAN};
    switch (jt_item_kind(item)) {
    case JT_ITEM_WORD:
        content->word = item.bits_;
        return JT_OK;
    case JT_ITEM_CONTAINER:
        return make_container(doc, item.bits_, &content->word);
    case JT_ITEM_INT64:
        return jt_scalar_wide_integer(doc, JT_TAPE_INT64, item.bits_, &content->word);
    case JT_ITEM_UINT64:
        return jt_scalar_wide_integer(doc, JT_TAPE_UINT64, item.bits_, &content->word);
    case JT_ITEM_NOT_FINITE:
        return jt_scalar_not_finite(doc, item.bits_, &content->word);
    case JT_ITEM_STRING:
        return item.bits_ ? jt_scalar_string(doc, jt_item_string(item), &content->word)
                          : JT_ERR_ARGUMENT;
    case JT_ITEM_COPY:
        return copy_tree(doc, jt_item_value(item), content);
    default:
        return JT_ERR_ARGUMENT;
    }
}
