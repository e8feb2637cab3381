/*
 * Random edits, moves and patches of the input and of detached values, some of them short of
 * memory. After each, the document must equal a simple model, and every value looked up earlier
 * must still be the same value.
 */
#include <math.h>
#include <string.h>

#include "base/str.h" /* before the type `text`, which a parameter would hide */
#include "edit/model.h"
#include "fuzz.h"
#include "jtape/edit.h"
#include "jtape/write.h"
#include "support/allocator.h"
#include "support/starve.h"

enum { EDITS = 24, LARGEST_COPY = 60, LARGEST_INPUT = 600, LONGEST_WAY = 64, MOST_DETACHED = 6 };

static const char extras_text[] =
    "[{\"\":0,\"a\":1,\"b\":2,\"c\":3,\"~/\":4,\"-\":5,\"0\":6,\"\\u0000\":7,\"\\u00e9\":8,"
    "\"fifteen letters\":9,\"sixteen  letters\":10,\"a \\\" in a long key\":11},"
    "null,true,false,-0,1.5,562949953421312,-9223372036854775808,18446744073709551615,1e999,"
    "18446744073709551616,\"\",\"text\",\"\\\\\",\"text of more than two blocks, plain\","
    "\"text of more than\\ttwo blocks, not "
    "plain\",[],{},{\"a\":null,\"b\":{\"c\":null},\"b\":{\"a\":1}},"
    "{\"a\":1,\"b\":2,\"a\":[3],\"c\":4,\"b\":5,\"a\":6},"
    "{\"a\":{\"b\":1},\"b\":[],\"a\":{\"b\":[],\"b\":[2]},\"b\":[{\"c\":3}]},"
    "[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19]]";

typedef struct world {
    rng r;
    counter memory;
    jt_doc *doc;
    node *all;           /* an array of the root and then the detached values */
    node *next;          /* a clone of that, which the edit in hand changes */
    jt_value sources[2]; /* the input and the extras, never edited */
} world;

/* A child that need not exist; or, without a parent, the root. */
typedef struct spot {
    node *parent;
    jt_str key;
    size_t index;
    bool is_dash;
    node *found;
    text pointer;
    node *way[LONGEST_WAY]; /* the values that the pointer leads through, from root to parent */
    size_t depth;
} spot;

typedef enum verb { SET, INSERT, REMOVE } verb;

/* ---- Random choices -------------------------------------------------------------------------- */

static void add_token(spot *s)
{
    text_add(&s->pointer, s->is_dash ? "/-" : "/");
    if (s->parent->type == JT_ARRAY && !s->is_dash)
        text_printf(&s->pointer, "%zu", s->index);
    for (size_t i = 0; s->parent->type != JT_ARRAY && i < s->key.len; i++) {
        if (s->key.ptr[i] == '~' || s->key.ptr[i] == '/')
            text_add(&s->pointer, s->key.ptr[i] == '~' ? "~0" : "~1");
        else
            text_append(&s->pointer, s->key.ptr + i, 1);
    }
}

static spot pick_spot(world *w, node *root)
{
    spot s = {.found = root};
    text_add(&s.pointer, "");
    while (s.found && s.depth < LONGEST_WAY && !rng_one_in(&w->r, !s.parent ? 40 : 3)) {
        node *const n = s.found;
        if (n->type != JT_ARRAY && n->type != JT_OBJECT && !rng_one_in(&w->r, 20))
            break;
        const jt_value keys = jt_at(w->sources[1], 0);
        s.parent = s.way[s.depth++] = n;
        s.index = rng_below(&w->r, n->count + 1 + rng_one_in(&w->r, 4));
        s.is_dash = n->type == JT_ARRAY && s.index == n->count && rng_one_in(&w->r, 2);
        s.key = n->type == JT_OBJECT && s.index < n->count
                    ? n->children[s.index]->key
                    : jt_key_at(keys, rng_below(&w->r, jt_size(keys)));
        if (n->type == JT_OBJECT)
            s.index = model_find(n, s.key);
        s.found = s.index < n->count ? n->children[s.index] : NULL;
        add_token(&s);
    }
    return s;
}

static node *pick_node(world *w, node *n)
{
    while (n->count && !rng_one_in(&w->r, 3))
        n = n->children[rng_below(&w->r, n->count)];
    return n;
}

static node *pick_outermost(world *w, const node *all)
{
    return all->children[rng_one_in(&w->r, 2) ? 0 : rng_below(&w->r, all->count)];
}

static jt_value pick_source(world *w)
{
    jt_value v = RNG_PICK(&w->r, w->sources);
    while (jt_size(v) && (jt_size(v) > LARGEST_COPY || !rng_one_in(&w->r, 2)))
        v = jt_at(v, rng_below(&w->r, jt_size(v)));
    return v;
}

/* From the document itself, or from another. */
static jt_value pick_value(world *w, node **model)
{
    const node *const own = pick_node(w, pick_outermost(w, w->all));
    if (rng_one_in(&w->r, 3) && model_size(own) <= LARGEST_COPY) {
        *model = model_clone(own, false);
        return own->handle;
    }
    const jt_value v = pick_source(w);
    *model = model_of(v);
    return v;
}

static jt_item item_of(world *w, jt_value v)
{
    jt_str string;
    int64_t integer;
    uint64_t natural;
    double number;
    bool truth;
    const jt_type type = rng_one_in(&w->r, 2) ? jt_type_of(v) : JT_MISSING;
    if (type == JT_STRING && !jt_as_string(v, &string))
        return jt_make_stringn(string.ptr, string.len);
    if (type == JT_INTEGER && !jt_as_uint64(v, &natural))
        return jt_make_uint64(natural);
    if (type == JT_INTEGER && !jt_as_int64(v, &integer))
        return jt_make_int64(integer);
    if (type == JT_DOUBLE && !jt_as_double(v, &number))
        return jt_make_double(number);
    if (type == JT_BOOL && !jt_as_bool(v, &truth))
        return jt_make_bool(truth);
    if ((type == JT_ARRAY || type == JT_OBJECT) && jt_size(v) == 0)
        return type == JT_ARRAY ? jt_make_array() : jt_make_object();
    return type == JT_NULL ? jt_make_null() : jt_make_copy(v);
}

/* ---- The model's side ------------------------------------------------------------------------ */

/* Takes the value out of `n`, with the handles inside it, and leaves a null. */
static node *model_lift(const world *w, node *n)
{
    node *const value = model_clone(n, true);
    value->handle = (jt_value){0};
    model_replace(n, model_of(jt_at(w->sources[1], 1)));
    return value;
}

static void model_end_if_detached(const world *w, const node *n)
{
    for (size_t i = 1; i < w->next->count; i++)
        if (w->next->children[i] == n)
            model_remove_at(w->next, i);
}

static jt_status model_edit(node *root, const spot *s, verb what, node *value)
{
    if (!s->parent) {
        if (what == REMOVE)
            return JT_ERR_ARGUMENT;
        model_replace(root, value);
    } else if (s->parent->type != JT_OBJECT && s->parent->type != JT_ARRAY) {
        return JT_ERR_TYPE;
    } else if (what == REMOVE) {
        if (!s->found)
            return JT_ERR_NOT_FOUND;
        if (s->parent->type == JT_OBJECT)
            model_remove(s->parent, s->key);
        else
            model_remove_at(s->parent, s->index);
    } else if (s->parent->type == JT_OBJECT) {
        model_set(s->parent, s->key, value);
    } else if (what == INSERT || s->is_dash) {
        if (s->index > s->parent->count)
            return JT_ERR_NOT_FOUND;
        model_insert(s->parent, s->index, value);
    } else {
        if (!s->found)
            return JT_ERR_NOT_FOUND;
        model_replace(s->found, value);
    }
    for (size_t i = 1; i < s->depth; i++)
        if (s->way[i - 1]->type == JT_OBJECT)
            model_make_single(s->way[i - 1], s->way[i]->key);
    return JT_OK;
}

/* ---- Edits ----------------------------------------------------------------------------------- */

/* Each changes `root`, one of the children of w->next, and says what it should and did give. */
typedef struct outcome {
    jt_status expected, got;
} outcome;

static jt_status edit_by_pointer(const world *w, jt_value root, const char *pointer, verb what,
                                 jt_item item)
{
    if (what == REMOVE)
        return jt_remove_pointer(w->doc, root, pointer);
    if (!*pointer && root.slot_ == jt_root(w->doc).slot_ && what == SET)
        return jt_status_of(jt_set_root(w->doc, item));
    return jt_status_of(
        (what == SET ? jt_set_pointer : jt_insert_pointer)(w->doc, root, pointer, item));
}

/* A key that is a literal takes a path of its own. */
static jt_value set_member(jt_doc *doc, jt_value object, jt_str key, jt_item item)
{
    if (jt_str_equals(key, "a"))
        return jt_set(doc, object, "a", item);
    if (jt_str_equals(key, "fifteen letters"))
        return jt_set(doc, object, "fifteen letters", item);
    return jt_setn(doc, object, key.ptr, key.len, item);
}

static jt_status edit_by_handle(const world *w, const spot *s, verb what, jt_item item)
{
    const jt_value parent = s->parent->handle;
    if (s->parent->type == JT_OBJECT)
        return what == REMOVE ? jt_removen(w->doc, parent, s->key.ptr, s->key.len)
                              : jt_status_of(set_member(w->doc, parent, s->key, item));
    if (what == REMOVE)
        return jt_remove_at(w->doc, parent, s->index);
    if (s->is_dash)
        return jt_status_of(jt_append(w->doc, parent, item));
    return jt_status_of((what == SET ? jt_set_at : jt_insert_at)(w->doc, parent, s->index, item));
}

/* Uses up the spot's pointer. An edit by handle has no way, on which it would drop members. */
static jt_status edit_either_way(world *w, const node *root, spot *s, verb what, jt_item item)
{
    const bool has_nul = strlen(s->pointer.bytes) != s->pointer.len;
    const bool by_pointer = !s->parent || (!has_nul && rng_one_in(&w->r, 2));
    const jt_status got = by_pointer
                              ? edit_by_pointer(w, root->handle, s->pointer.bytes, what, item)
                              : edit_by_handle(w, s, what, item);
    if (!by_pointer)
        s->depth = 0;
    text_free(&s->pointer);
    return got;
}

static outcome edit_at_spot(world *w, node *root)
{
    node *value;
    const jt_item item = item_of(w, pick_value(w, &value));
    const verb what = (verb)rng_below(&w->r, 3);
    spot s = pick_spot(w, root);
    const jt_status got = edit_either_way(w, root, &s, what, item);
    return (outcome){model_edit(root, &s, what, value), got};
}

static outcome move_to_spot(world *w, node *root)
{
    node *const source = pick_node(w, pick_outermost(w, w->next));
    const verb what = rng_one_in(&w->r, 2) ? SET : INSERT;
    spot s = pick_spot(w, root);
    const jt_status got = edit_either_way(w, root, &s, what, jt_make_move(source->handle));
    if (s.parent && model_holds(source, s.parent))
        return (outcome){JT_ERR_ARGUMENT, got};
    const jt_status expected = model_edit(root, &s, what, model_lift(w, source));
    if (source != root)
        model_end_if_detached(w, source);
    return (outcome){expected, got};
}

/* Makes a detached value, from an item or by a move, or else ends one. */
static outcome detach_or_discard(world *w, node *root)
{
    node *const n = pick_node(w, root);
    if (w->next->count > MOST_DETACHED || rng_one_in(&w->r, 4)) {
        const bool is_detached = n == root && root != w->next->children[0];
        model_end_if_detached(w, n);
        return (outcome){is_detached ? JT_OK : JT_ERR_ARGUMENT, jt_discard(w->doc, n->handle)};
    }
    node *value;
    jt_item item = item_of(w, pick_value(w, &value));
    if (rng_one_in(&w->r, 3)) {
        item = jt_make_move(n->handle);
        value = model_lift(w, n);
        model_end_if_detached(w, n);
    }
    value->handle = jt_new_detached(w->doc, item);
    model_insert(w->next, w->next->count, value);
    return (outcome){JT_OK, jt_status_of(value->handle)};
}

/* Additions in a row, as in building. The later ones go into the containers among the earlier. */
static outcome fill(world *w, node *root)
{
    const jt_value extras = w->sources[1], keys = jt_at(extras, 0);
    node *n = pick_node(w, root);
    for (size_t left = rng_below(&w->r, 24); left > 0 && !w->memory.fail_at; left--) {
        const jt_value v = jt_at(extras, rng_below(&w->r, jt_size(extras)));
        const jt_str key = jt_key_at(keys, rng_below(&w->r, jt_size(keys)));
        if (jt_size(v) > 0 || (n->type != JT_ARRAY && n->type != JT_OBJECT))
            continue;
        node *value = model_of(v);
        if (n->type == JT_ARRAY && rng_one_in(&w->r, 4)) {
            value->handle = jt_insert_at(w->doc, n->handle, 0, item_of(w, v));
            model_insert(n, 0, value);
        } else if (n->type == JT_ARRAY) {
            value->handle = jt_append(w->doc, n->handle, item_of(w, v));
            model_insert(n, n->count, value);
        } else {
            value->handle = set_member(w->doc, n->handle, key, item_of(w, v));
            model_set(n, key, value);
        }
        MUST(!jt_status_of(value->handle));
        if (value->type == JT_ARRAY || value->type == JT_OBJECT)
            n = n->type == JT_ARRAY ? value : n->children[model_find(n, key)];
    }
    return (outcome){JT_OK, JT_OK};
}

/* Reaches the members that later ones hide, too. */
static outcome edit_by_position(world *w, node *root)
{
    node *value;
    const jt_item item = item_of(w, pick_value(w, &value));
    node *const n = pick_node(w, root);
    if (n->count == 0)
        return (outcome){JT_OK, JT_OK};
    const size_t i = rng_below(&w->r, n->count);
    if (rng_one_in(&w->r, 2)) {
        model_remove_at(n, i);
        return (outcome){JT_OK, jt_remove_at(w->doc, n->handle, i)};
    }
    model_replace(n->children[i], value);
    return (outcome){JT_OK, jt_status_of(jt_set_at(w->doc, n->handle, i, item))};
}

/* Enough removals from one container for it to get holes. */
static outcome thin_out(world *w, node *root)
{
    node *const n = pick_node(w, root);
    for (size_t left = n->count / 2; left > 0 && !w->memory.fail_at; left--) {
        const size_t i = rng_below(&w->r, n->count);
        model_remove_at(n, i);
        MUST(jt_remove_at(w->doc, n->handle, i) == JT_OK);
    }
    return (outcome){JT_OK, JT_OK};
}

static outcome merge(world *w, node *root)
{
    node *model;
    const jt_value patch = pick_value(w, &model);
    node *const target = pick_node(w, root);
    model_merge(target, model);
    return (outcome){JT_OK, jt_merge_patch(w->doc, target->handle, patch)};
}

static outcome compare(world *w, node *root)
{
    node *model;
    const jt_value v = pick_value(w, &model);
    const node *const n = pick_node(w, root);
    bool equal = false;
    const jt_status status = jt_equal(n->handle, v, &equal);
    MUST(status || equal == model_equal(n, model));
    return (outcome){JT_OK, status};
}

/* ---- JSON Patch ------------------------------------------------------------------------------ */

static void set_text(jt_doc *doc, jt_value object, const char *key, const text *t)
{
    MUST(!jt_status_of(jt_set(doc, object, key, jt_make_stringn(t->bytes, t->len))));
}

static bool starts_with(const text *t, const text *start)
{
    return t->len >= start->len && memcmp(t->bytes, start->bytes, start->len) == 0;
}

static jt_status model_move_or_copy(world *w, node *root, const spot *from, bool move, text *path)
{
    node *const before = model_clone(root, true);
    node *const value = model_clone(from->found, move);
    value->handle = (jt_value){0};
    if (move && from->parent)
        model_edit(root, from, REMOVE, NULL);
    spot to = pick_spot(w, root);
    text_append(path, to.pointer.bytes, to.pointer.len);
    text_free(&to.pointer);
    if (move && starts_with(path, &from->pointer)) {
        if (path->len == from->pointer.len) {
            *root = *before;
            return JT_OK;
        }
        if (path->bytes[from->pointer.len] == '/')
            return JT_ERR_PATCH;
    }
    return model_edit(root, &to, INSERT, value);
}

/* Fills in one operation, and applies it to the model. */
static jt_status draw_operation(world *w, node *root, jt_doc *doc, jt_value operation)
{
    static const char *const names[] = {"add", "remove", "replace", "test", "move", "copy"};
    spot s = pick_spot(w, root);
    size_t op = s.found || rng_one_in(&w->r, 8) ? rng_below(&w->r, 6) : 0;
    if (op == 5 && s.found && model_size(s.found) > LARGEST_COPY)
        op = 4;
    const jt_value v = pick_source(w);
    MUST(!jt_status_of(jt_set(doc, operation, "op", jt_make_string(names[op]))));
    MUST(!jt_status_of(jt_set(doc, operation, "value", jt_make_copy(v))));
    set_text(doc, operation, "path", &s.pointer);
    set_text(doc, operation, "from", &s.pointer);

    jt_status status;
    if (op == 0) {
        status = model_edit(root, &s, INSERT, model_of(v));
    } else if (op == 1 || !s.found) {
        status = s.parent ? model_edit(root, &s, REMOVE, NULL) : JT_ERR_PATCH;
    } else if (op == 2) {
        status = model_edit(root, &s, SET, model_of(v));
    } else if (op == 3) {
        status = model_equal(s.found, model_of(v)) ? JT_OK : JT_ERR_PATCH_TEST;
    } else {
        text path = {0};
        status = model_move_or_copy(w, root, &s, op == 4, &path);
        set_text(doc, operation, "path", &path);
        text_free(&path);
    }
    text_free(&s.pointer);
    return status;
}

static outcome patch(world *w, node *root)
{
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_value operations = jt_set_root(doc, jt_make_array());
    jt_status expected = JT_OK;
    for (size_t left = 1 + rng_below(&w->r, 8); left > 0 && !expected; left--)
        expected = draw_operation(w, root, doc, jt_append(doc, operations, jt_make_object()));
    size_t failed;
    const jt_status got = jt_patch(w->doc, root->handle, operations, &failed, NULL);
    MUST(got != expected || failed == (got ? jt_size(operations) - 1 : SIZE_MAX));
    jt_doc_free(doc);
    return (outcome){expected, got};
}

/* ---- The run --------------------------------------------------------------------------------- */

static void check_all(const world *w)
{
    model_check(w->all->children[0], jt_root(w->doc));
    for (size_t i = 1; i < w->all->count; i++)
        model_check(w->all->children[i], w->all->children[i]->handle);
}

/* The writer trusts what edits have found out about their strings. */
static void check_written(jt_value v)
{
    size_t len = 0;
    char *const json = jt_to_json(v, &len, NULL, NULL);
    MUST(json);
    jt_doc *const again = jt_parse(json, len, NULL, NULL);
    char *const second = jt_to_json(jt_root(again), NULL, NULL, NULL);
    MUST(second && strcmp(json, second) == 0);
    free(second);
    jt_doc_free(again);
    free(json);
}

static void run_edits(world *w)
{
    static outcome (*const edits[])(world *, node *) = {
        edit_at_spot, edit_at_spot, edit_at_spot, edit_by_position, thin_out,     merge,
        compare,      patch,        patch,        move_to_spot,     move_to_spot, detach_or_discard,
        fill,         fill};
    for (size_t i = 0; i < EDITS; i++) {
        check_all(w);
        const bool starved = rng_one_in(&w->r, 4);
        if (starved)
            starve(w->doc, &w->memory, 8 * rng_below(&w->r, 40), rng_one_in(&w->r, 4));
        w->next = model_clone(w->all, true);
        const size_t held = w->memory.bytes;
        const jt_status first_failure = jt_edit_status(w->doc, NULL);
        outcome (*const edit)(world *, node *) = RNG_PICK(&w->r, edits);
        const outcome o = edit(w, pick_outermost(w, w->next));
        MUST(jt_edit_status(w->doc, NULL) ==
             (first_failure || edit == compare ? first_failure : o.got));
        MUST(o.got == o.expected || (starved && o.got == JT_ERR_NO_MEMORY));
        if (o.got == JT_OK)
            w->all = w->next;
        else if (edit == patch || edit == merge)
            MUST(w->memory.bytes <= held);
        stop_starving(&w->memory);
    }
    check_all(w);
    check_written(jt_root(w->doc));
}

static void edit_document(world *w, const fuzz_case *c, uint32_t flags, bool built)
{
    counter_init(&w->memory);
    jt_options opt = counter_options(&w->memory);
    opt.flags = flags;
    w->doc = jt_doc_new(&opt, NULL);
    MUST(built ? !jt_status_of(jt_set_root(w->doc, jt_make_copy(w->sources[0])))
               : !jt_parse_into(w->doc, c->text, c->len, NULL));
    run_edits(w);
    if (built) { /* all that edits took, they must give back */
        for (size_t i = 1; i < w->all->count; i++)
            MUST(!jt_discard(w->doc, w->all->children[i]->handle));
        MUST(!jt_status_of(jt_set_root(w->doc, jt_make_null())));
        MUST(jt_doc_memory(w->doc).used <= 2 * sizeof(uint64_t));
    }
    jt_doc_free(w->doc);
    MUST(w->memory.blocks == 0);
}

/*
 * Whether some double may compare differently with its digits than without. The model cannot tell
 * which copies have kept them, so such an input gets no spans.
 */
static bool has_telling_digits(jt_value v)
{
    for (size_t i = 0; i < jt_size(v); i++)
        if (has_telling_digits(jt_at(v, i)))
            return true;
    jt_str typed;
    double number;
    if (jt_type_of(v) != JT_DOUBLE || jt_as_number_text(v, &typed) || jt_as_double(v, &number))
        return false;
    const bool has_exponent =
        memchr(typed.ptr, 'e', typed.len) || memchr(typed.ptr, 'E', typed.len);
    return typed.len > 15 || fabs(number) >= 0x1p53 || (has_exponent && fabs(number) < 1e-300);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    jt_options opt = JT_OPTIONS_INIT;
    opt.max_depth = 32; /* the model recurses */
    opt.flags = JT_KEEP_SPANS;
    jt_doc *const typed = jt_parse(c.text, c.len, &opt, NULL);
    const uint32_t spans = has_telling_digits(jt_root(typed)) ? 0 : JT_KEEP_SPANS;
    jt_doc_free(typed);
    opt.flags = c.knobs % 2 ? spans : 0;
    jt_doc *const input = jt_parse(c.text, c.len, &opt, NULL);
    jt_doc *const extras = jt_parse(extras_text, strlen(extras_text), &opt, NULL);
    world w = {.r = {c.knobs}, .sources = {jt_root(input), jt_root(extras)}};
    for (size_t i = 0; i < c.len; i++)
        w.r.state = w.r.state * 31 + (uint8_t)c.text[i];

    node *const root = model_of(w.sources[0]);
    if (input && model_size(root) <= LARGEST_INPUT) {
        w.all = model_of((jt_value){0});
        model_insert(w.all, 0, root);
        uint32_t flags = rng_one_in(&w.r, 2) ? spans : 0;
        flags |= rng_one_in(&w.r, 2) ? JT_COPY_INPUT : 0;
        edit_document(&w, &c, flags, rng_one_in(&w.r, 3));
    }
    model_free_all();
    jt_doc_free(extras);
    jt_doc_free(input);
    fuzz_case_free(&c);
    return 0;
}
