/* JSON Patch, RFC 6902. */
#include "base/error.h"
#include "document/equal.h"
#include "document/numbers.h"
#include "edit/change.h"
#include "jtape/inline.h"
#include "number/print.h"

#ifdef JT_TINY
enum { LONG_NUMBER = 3 };
#else
enum { LONG_NUMBER = 256 };
#endif

typedef enum verb { ADD, REMOVE, REPLACE, MOVE, COPY, TEST, VERBS } verb;

typedef struct instruction {
    verb op;
    jt_str path;
    jt_str from;
    jt_value value;
} instruction;

typedef struct patcher {
    jt_comparison comparison; /* first, so that its functions can find the rest */
    jt_change change;
    jt_stack spellings; /* of the long numbers that have been tested */
    jt_value tested;    /* an object from the address of each one's text to its place there */
    uint64_t *target;
    const char *message; /* of the failure; NULL for the status's own */
} patcher;

static jt_status fail_patch(patcher *p, jt_status status, const char *message)
{
    p->message = message;
    return status;
}

/* ---- Reading an operation -------------------------------------------------------------------- */

typedef enum operand { OPERAND_OP, OPERAND_PATH, OPERAND_FROM, OPERAND_VALUE, OPERANDS } operand;

JT_ALWAYS_INLINE bool is_named(jt_str text, const char *name)
{
    return jt_same_key(text, (jt_str){name, strlen(name)});
}

/* Fills in those that the object has. Returns a bit for each that it has more than once. */
static unsigned find_operands(jt_value object, jt_value found[OPERANDS])
{
    unsigned repeated = 0;
    for (jt_iter it = jt_inline_iterate(object); jt_inline_next(&it);) {
        const operand which = is_named(it.key, "op")      ? OPERAND_OP
                              : is_named(it.key, "path")  ? OPERAND_PATH
                              : is_named(it.key, "from")  ? OPERAND_FROM
                              : is_named(it.key, "value") ? OPERAND_VALUE
                                                          : OPERANDS;
        if (which == OPERANDS)
            continue;
        repeated |= found[which].slot_ ? 1u << which : 0;
        found[which] = it.value;
    }
    return repeated;
}

static verb verb_of(jt_value op)
{
    static const char *const names[VERBS] = {"add", "remove", "replace", "move", "copy", "test"};
    jt_str name = {NULL, 0};
    jt_as_string(op, &name);
    verb found = ADD;
    while (found < VERBS && !jt_str_equals(name, names[found]))
        found++;
    return found;
}

static bool takes_from(verb op)
{
    return op == MOVE || op == COPY;
}

static jt_status read_operation(patcher *p, jt_value object, instruction *out)
{
    if (jt_type_of(object) != JT_OBJECT)
        return fail_patch(p, JT_ERR_PATCH, "an operation must be an object");
    jt_value found[OPERANDS] = {0};
    const unsigned repeated = find_operands(object, found);
    *out = (instruction){.op = verb_of(found[OPERAND_OP]), .value = found[OPERAND_VALUE]};
    const bool needs_from = takes_from(out->op);
    const bool needs_value = !needs_from && out->op != REMOVE;
    const unsigned ignored =
        (needs_from ? 0 : 1u << OPERAND_FROM) | (needs_value ? 0 : 1u << OPERAND_VALUE);
    /* Other readers of the patch might take the first of two, and so approve another operation. */
    if (repeated & ~ignored)
        return fail_patch(p, JT_ERR_PATCH, "the operation has a member twice");
    if (out->op == VERBS)
        return fail_patch(p, JT_ERR_PATCH,
                          "\"op\" must be add, remove, replace, move, copy or test");
    if (jt_as_string(found[OPERAND_PATH], &out->path))
        return fail_patch(p, JT_ERR_PATCH, "the operation needs a string as its \"path\"");
    if (needs_from && jt_as_string(found[OPERAND_FROM], &out->from))
        return fail_patch(p, JT_ERR_PATCH, "the operation needs a string as its \"from\"");
    if (needs_value && jt_status_of(out->value))
        return fail_patch(p, JT_ERR_PATCH, "the operation needs a \"value\"");
    return JT_OK;
}

/* ---- Testing --------------------------------------------------------------------------------- */

/*
 * A value that is found may be far larger than the one that it equals, through hidden members and
 * zeros in numbers, and a patch may test it again and again. So a test finds keys through the
 * tables of edits, and reads each long number once. Its time is then linear in what it expects.
 */

static bool match_found_object(jt_comparison *c, jt_value expected, jt_value found)
{
    jt_change *const change = &((patcher *)c)->change;
    if (!jt_members_fill(&c->members, expected)) {
        c->failure = c->heap->failure;
        return false;
    }
    jt_place place = {JT_PLACE_KEY, .may_be_absent = true, .slot = jt_writable(found.slot_)};
    for (jt_iter it = jt_iterate(expected); jt_next(&it);) {
        if (jt_members_hide(&c->members, it.value))
            continue;
        uint64_t *slot;
        place.key = it.key;
        c->failure = jt_change_find(change, place, &slot);
        if (c->failure || !slot || !jt_match_children(c, it.value, jt_value_at(found.doc_, slot)))
            return false;
    }
    size_t keys = jt_size(found);
    if (keys != c->members.distinct)
        c->failure = jt_change_count_keys(change, place.slot, &keys);
    return !c->failure && keys == c->members.distinct;
}

/* No text is freed before the change ends, so its address stands for it. */
static jt_status recall_spelling(patcher *p, jt_str text, const jt_spelling **spelling)
{
    uint8_t address[24];
    const uint8_t *const end = jt_put_uint64(address, (uintptr_t)text.ptr);
    const jt_str key = {(const char *)address, (size_t)(end - address)};
    const bool was_visible = p->change.visible; /* no reader sees the edits of `tested` */
    uint64_t *slot = NULL;
    jt_status status = jt_stack_reserve(&p->spellings, 1);
    if (!status && !p->tested.slot_)
        status = jt_change_make(&p->change, jt_make_object(), &p->tested);
    if (!status)
        status = jt_change_open(&p->change, jt_place_key(jt_writable(p->tested.slot_), key), &slot);
    p->change.visible = was_visible;
    if (status)
        return status;
    if (*slot == JT_TAPE_NULL) {
        *slot = jt_small_integer_word((int64_t)p->spellings.count);
        *(jt_spelling *)jt_stack_push(&p->spellings) = jt_read_spelling(text);
    }
    *spelling = (const jt_spelling *)(void *)p->spellings.entries + jt_small_integer_of(*slot);
    return JT_OK;
}

static bool match_found_number(jt_comparison *c, jt_value expected, jt_value found)
{
    const jt_spelling *spelling = NULL;
    jt_str text;
    if (jt_as_number_text(found, &text) == JT_OK && text.len >= LONG_NUMBER)
        c->failure = recall_spelling((patcher *)c, text, &spelling);
    return !c->failure && jt_compare_numbers(expected, found, spelling) == JT_EQUAL;
}

static jt_status test(patcher *p, jt_value found, jt_value expected)
{
    jt_comparison *const c = &p->comparison;
    jt_pool *const pool = &p->change.doc->pool;
    int64_t work = INT64_MAX;
    jt_comparison_init(c, &pool->heap, &work);
    c->match_objects = match_found_object;
    c->match_numbers = match_found_number;
    bool equal = jt_are_equal(c, expected, found);
    if (c->failure == JT_ERR_MEMORY_LIMIT && pool->spare) { /* idle chunks took its room */
        jt_pool_trim(pool);
        equal = jt_are_equal(c, expected, found);
    }
    jt_comparison_release(c);
    if (c->failure || equal)
        return c->failure;
    return fail_patch(p, JT_ERR_PATCH_TEST, "the test does not hold: \"path\" has another value");
}

/* ---- Carrying it out ------------------------------------------------------------------------- */

typedef struct pointer_messages {
    const char *malformed, *not_found, *wrong_type;
} pointer_messages;

#define MESSAGES_FOR(name)                                                                         \
    {                                                                                              \
        "\"" name "\" is not a JSON Pointer: start it with /, and write ~ as ~0",                  \
            "\"" name "\" names a key or an index that is not there",                              \
            "\"" name "\" leads into a value that has no such members or elements"                 \
    }

static const pointer_messages about_path = MESSAGES_FOR("path");
static const pointer_messages about_from = MESSAGES_FOR("from");

static jt_status fail_at_pointer(patcher *p, const pointer_messages *about, jt_status status)
{
    return fail_patch(p, status,
                      status == JT_ERR_POINTER     ? about->malformed
                      : status == JT_ERR_NOT_FOUND ? about->not_found
                      : status == JT_ERR_TYPE      ? about->wrong_type
                                                   : NULL);
}

/* The place and the slot of a value that must be there. */
static jt_status find_target(patcher *p, jt_str pointer, const pointer_messages *about,
                             jt_place *place, uint64_t **slot)
{
    const jt_status status = jt_path_resolve(&p->change, p->target, pointer, JT_PLACE_INDEX, place);
    return fail_at_pointer(p, about, status ? status : jt_change_find(&p->change, *place, slot));
}

/* These two edit at the place that `pointer` has just been resolved to. */

static jt_status put_at(patcher *p, jt_str pointer, jt_place place, jt_item item, uint64_t **slot)
{
    const jt_status status = jt_change_put(&p->change, place, item, slot);
    return status ? status : jt_path_drop_hidden(&p->change, p->target, pointer);
}

static jt_status remove_at(patcher *p, jt_str pointer, jt_place place, uint64_t **slot)
{
    const jt_status status = jt_change_remove(&p->change, place, slot);
    return status ? status : jt_path_drop_hidden(&p->change, p->target, pointer);
}

static jt_status apply_add(patcher *p, jt_str path, jt_item item, uint64_t **slot)
{
    jt_place place;
    const jt_status status = jt_path_resolve(&p->change, p->target, path, JT_PLACE_BEFORE, &place);
    return fail_at_pointer(p, &about_path, status ? status : put_at(p, path, place, item, slot));
}

static jt_status apply_remove(patcher *p, jt_str path)
{
    if (path.len == 0)
        return fail_patch(p, JT_ERR_PATCH, "the whole document cannot be removed");
    jt_place place;
    uint64_t *slot;
    const jt_status status = jt_path_resolve(&p->change, p->target, path, JT_PLACE_INDEX, &place);
    return fail_at_pointer(p, &about_path, status ? status : remove_at(p, path, place, &slot));
}

/* The pointers tell whether the value would go into itself, so that none of it need be read. */
static jt_status move(patcher *p, const instruction *in, jt_place from)
{
    const size_t len = in->from.len;
    if (in->path.len >= len && memcmp(in->path.ptr, in->from.ptr, len) == 0) {
        if (in->path.len == len)
            return JT_OK;
        if (in->path.ptr[len] == '/')
            return fail_patch(p, JT_ERR_PATCH, "a value cannot be moved into itself");
    }
    if (from.kind == JT_PLACE_SELF) /* every well-formed path is caught above */
        return fail_at_pointer(p, &about_path, JT_ERR_POINTER);
    uint64_t *old_slot = NULL, *new_slot;
    jt_place to;
    jt_status status = remove_at(p, in->from, from, &old_slot);
    if (!status)
        status = jt_path_resolve(&p->change, p->target, in->path, JT_PLACE_BEFORE, &to);
    if (!status)
        status = jt_change_move(&p->change, to, old_slot, &new_slot);
    if (!status)
        status = jt_path_drop_hidden(&p->change, p->target, in->path);
    return fail_at_pointer(p, &about_path, status);
}

static jt_status carry_out(patcher *p, const instruction *in)
{
    uint64_t *slot = NULL;
    if (in->op == ADD)
        return apply_add(p, in->path, jt_make_copy(in->value), &slot);
    if (in->op == REMOVE)
        return apply_remove(p, in->path);

    jt_place place;
    const jt_status status = takes_from(in->op)
                                 ? find_target(p, in->from, &about_from, &place, &slot)
                                 : find_target(p, in->path, &about_path, &place, &slot);
    if (status)
        return status;
    const jt_value found = jt_value_at(p->change.doc, slot);
    switch (in->op) {
    case REPLACE:
        return put_at(p, in->path, place, jt_make_copy(in->value), &slot);
    case MOVE:
        return move(p, in, place);
    case COPY:
        return apply_add(p, in->path, jt_make_copy(found), &slot);
    default:
        return test(p, found, in->value);
    }
}

jt_status jt_patch(jt_doc *doc, jt_value target, jt_value patch, size_t *operation, jt_error *err)
{
    patcher p;
    p.target = jt_writable(target.slot_);
    p.message = NULL;
    p.tested.slot_ = NULL;
    jt_status status = jt_change_begin(&p.change, doc, target);
    jt_stack_init(&p.spellings, p.change.log.pool, sizeof(jt_spelling));
    if (!status)
        status = jt_change_snapshot(&p.change, &patch);
    if (!status && jt_type_of(patch) != JT_ARRAY)
        status = fail_patch(&p, JT_ERR_PATCH, "a JSON Patch must be an array of operations");

    size_t failed = SIZE_MAX;
    for (size_t i = 0; !status && i < jt_size(patch); i++) {
        instruction in;
        status = read_operation(&p, jt_at(patch, i), &in);
        if (!status)
            status = carry_out(&p, &in);
        if (status)
            failed = i;
    }
    jt_stack_free(&p.spellings);
    jt_change_end(&p.change, status);
    if (operation)
        *operation = failed;
    return status ? jt_error_set(err, status, p.message) : jt_error_clear(err);
}
