/*
 * The learner: the only part of the automaton that knows JSON's grammar and the selection. It
 * parses one stride a token at a time, and notes what that does to the output.
 */
#include "base/str.h"
#include "engine/automaton/table.h"

/* An object is taken for a map, and its keys for holes, once it has had this many. */
#ifdef JT_TINY
enum { MOST_KEYS = 12, MOST_CHILD_CONTEXTS = 4, LONGEST_FIELD_NAME = 40 };
#else
enum { MOST_KEYS = 256, MOST_CHILD_CONTEXTS = 48, LONGEST_FIELD_NAME = 48 };
#endif

enum { MOST_NUMBERED_KEYS = 2 };

typedef struct stride_learner {
    jt_automaton *automaton;
    const jt_picker *picker;
    const uint8_t *start, *at;
    bool took_long_key;
    jt_stride stride; /* its `at_hole` is the state at `at` */
} stride_learner;

typedef enum token_outcome {
    TOKEN_TAKEN,
    TOKEN_IS_HOLE,
    TOKEN_STARTS_NEXT_STRIDE,
    TOKEN_HALTS
} token_outcome;

/*
 * For a token that cannot be taken. The stride before it is valid and is kept, so the automaton
 * halts only when this token is the first of a stride.
 */
static token_outcome halt_at_token(const stride_learner *l, jt_automaton_halt halt)
{
    if (l->at > l->start)
        return TOKEN_STARTS_NEXT_STRIDE;
    l->automaton->halt = halt;
    return TOKEN_HALTS;
}

static void add_stride_op(stride_learner *l, jt_stride_op_kind kind, size_t len)
{
    const jt_context *const c = l->stride.at_hole.context;
    const size_t offset = (size_t)(l->at - l->start);
    const uint64_t tag = c->is_object ? JT_TAPE_OBJECT : JT_TAPE_ARRAY;
    l->stride.ops[l->stride.op_count++] =
        (jt_stride_op){.word = kind == JT_PUT_KEY ? jt_string_word(offset + 1, len - 2) : tag,
                       .depth = c->depth,
                       .kind = (uint8_t)kind,
                       .offset = (uint8_t)offset,
                       .len = (uint8_t)len,
                       .is_object = c->is_object};
}

/* ---- Brackets and commas --------------------------------------------------------------------- */

static void expect_child(const stride_learner *l, jt_state *state, bool may_close)
{
    const jt_context *const c = state->context;
    const jt_pick *const inside = jt_picker_inside(l->picker, c->pick);
    state->expect = c->is_object ? JT_EXPECT_KEY : JT_EXPECT_VALUE;
    state->pending = inside && !c->is_object ? jt_pick_next_element(inside, &state->index) : NULL;
    state->may_close = may_close;
}

static token_outcome learn_opener(stride_learner *l)
{
    jt_state *const state = &l->stride.at_hole;
    if (state->context->depth == l->picker->pass.builder->max_depth)
        return halt_at_token(l, JT_AUTOMATON_STOPPED);
    const bool is_nulled = state->pending && state->pending->kind == JT_PICK_NULL;
    const jt_context like = {.parent = state->context,
                             .pick = is_nulled ? NULL : state->pending,
                             .parent_index = state->index,
                             .key_hash = state->key_hash,
                             .depth = state->context->depth + 1,
                             .is_object = *l->at == '{'};
    jt_context *const inner = jt_automaton_context(l->automaton, &like);
    if (!inner)
        return halt_at_token(l, JT_AUTOMATON_FULL);
    if (is_nulled)
        add_stride_op(l, JT_PUT_NULL, 1);
    *state = (jt_state){.context = inner};
    if (inner->pick)
        add_stride_op(l, jt_picker_inside(l->picker, inner->pick) ? JT_PUT_OPEN : JT_PUT_OPEN_WHOLE,
                      1);
    expect_child(l, state, true);
    l->at++;
    return TOKEN_TAKEN;
}

static token_outcome learn_closer(stride_learner *l)
{
    jt_state *const state = &l->stride.at_hole;
    const jt_context *const c = state->context;
    if (!c->parent)
        return halt_at_token(l, JT_AUTOMATON_NO_PARENT);
    if (c->pick)
        add_stride_op(l, JT_PUT_CLOSE, 1);
    *state =
        (jt_state){.context = c->parent, .index = c->parent_index, .expect = JT_EXPECT_SEPARATOR};
    l->at++;
    return c->depth == 1 ? TOKEN_STARTS_NEXT_STRIDE : TOKEN_TAKEN;
}

/* ---- Keys ------------------------------------------------------------------------------------ */

static size_t learner_offset(const stride_learner *l, const uint8_t *at)
{
    return (uintptr_t)at - l->automaton->origin;
}

/* The selection's branch for a key with escapes. Its decoded copy is given back at once. */
static const jt_branch *branch_of_escaped_key(const stride_learner *l, const jt_pick *pick,
                                              size_t len)
{
    jt_builder *const b = l->picker->pass.builder;
    const size_t opening = learner_offset(l, l->at);
    const uint64_t word =
        l->automaton->kernel->unescape(&l->picker->pass, opening, opening + len + 1);
    if (word == JT_NO_WORD)
        return NULL;
    const jt_str *const record = jt_tape_record(word);
    const jt_branch *const branch = jt_pick_name(pick, *record);
    const size_t size = (uintptr_t)b->arena.next - (uintptr_t)record;
    b->arena.next -= size;
    b->arena.left += size;
    b->record_bytes -= size;
    return branch;
}

static uint32_t hash_of_key(const uint8_t *key, size_t len)
{
    uint32_t hash = 1;
    for (size_t i = 0; i < jt_min(len, JT_STRIDE_BYTES); i++)
        hash = hash * 33 + key[i];
    return hash;
}

/* The key's word, and its span, go on the tape; or its text is condensed. */
static bool put_stride_key(jt_automaton *a, const jt_stride_op *op, jt_range token)
{
    jt_picker *const p = a->picker;
    if (p->condensed)
        return jt_picker_condense(p, token, true);
    jt_builder *const b = p->pass.builder;
    jt_lane *const lane = &b->lanes[op->depth];
    if (!jt_lane_make_room(b, lane))
        return false;
    if (op->kind == JT_PUT_KEY)
        lane->next[0] = jt_builder_string(b, p->pass.text, token.offset + 1, token.len - 2);
    else
        lane->next[0] = a->kernel->unescape(&p->pass, token.offset, token.offset + token.len - 1);
    if (b->slot_words == 2)
        lane->next[1] = jt_builder_span(b, token.offset, token.len);
    lane->next += b->slot_words;
    return !b->out_of_memory;
}

static bool looks_like_map(jt_context *c, const uint8_t *key, size_t len)
{
    const bool is_number = len > 0 && (uint8_t)(*key - '0') <= 9;
    return ++c->keys > (is_number ? MOST_NUMBERED_KEYS : MOST_KEYS) || len > LONGEST_FIELD_NAME ||
           c->children > MOST_CHILD_CONTEXTS;
}

static token_outcome learn_key(stride_learner *l)
{
    jt_automaton *const a = l->automaton;
    jt_state *const state = &l->stride.at_hole;
    const jt_pick *const inside = jt_picker_inside(l->picker, state->context->pick);
    const uint8_t *const first = l->at + 1;
    const jt_passed_string key = a->kernel->pass_string(first, a->readable_end);
    if (!key.after)
        return halt_at_token(l, JT_AUTOMATON_STOPPED);
    const size_t len = (size_t)(key.after - first) - 1;
    if ((!inside || !inside->name_count) && looks_like_map(state->context, first, len)) {
        state->pending = inside ? inside->any : NULL;
        return TOKEN_IS_HOLE;
    }
    l->took_long_key = key.after - l->start > JT_STRIDE_BYTES;
    if (l->took_long_key && l->at > l->start) {
        l->took_long_key = false;
        return TOKEN_STARTS_NEXT_STRIDE;
    }

    const jt_branch *branch = NULL;
    if (inside && inside->name_count)
        branch = key.escaped ? branch_of_escaped_key(l, inside, len)
                             : jt_pick_name(inside, (jt_str){(const char *)first, len});
    state->pending = branch ? branch->pick : inside ? inside->any : NULL;
    if (state->pending)
        add_stride_op(l, key.escaped ? JT_PUT_ESCAPED_KEY : JT_PUT_KEY, len + 2);
    state->key_hash = hash_of_key(first, len);
    state->expect = JT_EXPECT_COLON;
    state->may_close = false;
    l->at = key.after;
    return l->took_long_key ? TOKEN_STARTS_NEXT_STRIDE : TOKEN_TAKEN;
}

/* ---- A stride -------------------------------------------------------------------------------- */

static token_outcome learn_token(stride_learner *l)
{
    jt_state *const state = &l->stride.at_hole;
    const uint8_t byte = *l->at;
    if (l->at - l->start == JT_STRIDE_BYTES || l->stride.op_count == JT_STRIDE_OPS)
        return TOKEN_STARTS_NEXT_STRIDE;
    if (jt_is_json_space((char)byte)) {
        if (byte == '\n' && l->picker->batch)
            return halt_at_token(l, JT_AUTOMATON_STOPPED);
        l->automaton->has_newline |= byte == '\n';
        do
            l->at++;
        while (*l->at == ' ' && l->at - l->start < JT_STRIDE_BYTES);
        return TOKEN_TAKEN;
    }
    if (byte == (state->context->is_object ? '}' : ']') &&
        (state->may_close || state->expect == JT_EXPECT_SEPARATOR))
        return learn_closer(l);
    if (state->expect == JT_EXPECT_VALUE && (byte == '{' || byte == '['))
        return learn_opener(l);
    if (state->expect == JT_EXPECT_VALUE && state->context->depth > 0 && byte > ' ' &&
        byte != ']' && byte != '}')
        return TOKEN_IS_HOLE;
    if (state->expect == JT_EXPECT_KEY && byte == '"')
        return learn_key(l);
    if (state->expect == JT_EXPECT_SEPARATOR && byte == ',')
        expect_child(l, state, l->picker->pass.flags & JT_ALLOW_TRAILING_COMMAS);
    else if (state->expect == JT_EXPECT_COLON && byte == ':')
        state->expect = JT_EXPECT_VALUE;
    else
        return halt_at_token(l, JT_AUTOMATON_STOPPED);
    l->at++;
    return TOKEN_TAKEN;
}

/* Says what becomes of the hole. A plain key just before it is written together with it. */
static void plan_hole(const jt_automaton *a, jt_stride *s)
{
    const jt_state *const state = &s->at_hole;
    s->depth = state->context->depth;
    if (!state->pending)
        return;
    if (a->condenses || state->pending->kind == JT_PICK_NULL) {
        s->act = JT_TAKES_SLOWLY;
        return;
    }
    const bool starts_child = !state->context->is_object || state->expect == JT_EXPECT_KEY;
    s->act = JT_TAKES | (starts_child ? JT_STARTS_CHILD : 0);
    if (starts_child || s->op_count == 0 || s->ops[s->op_count - 1].kind != JT_PUT_KEY)
        return;
    const jt_stride_op *const key = &s->ops[--s->op_count];
    s->act |= JT_STARTS_CHILD | JT_HAS_KEY;
    s->key = key->word - jt_string_word(s->len, 0);
    s->key_distance = (uint8_t)(s->len - key->offset);
    s->key_len = key->len;
}

/* The bits of `act` that stand for the stride's ops. */
static unsigned act_of_ops(const jt_automaton *a, const jt_stride *s)
{
    const jt_stride_op *op = s->ops, *const end = op + s->op_count;
    const bool closes = op < end && op->kind == JT_PUT_CLOSE && op->is_object;
    op += closes;
    const bool puts_key = op < end && op->kind == JT_PUT_KEY;
    op += puts_key;
    const bool opens = op < end && op->kind == JT_PUT_OPEN && op->is_object;
    if (op + opens < end || (a->condenses && s->op_count > 0))
        return JT_HAS_OPS;
    return closes * JT_CLOSES_OBJECT | puts_key * JT_PUTS_KEY | opens * JT_OPENS_OBJECT;
}

static void plan_ops(const jt_automaton *a, jt_stride *s)
{
    s->act = (uint16_t)(s->act | act_of_ops(a, s));
    if (s->at_hole.context->depth == 0 && s->at_hole.expect == JT_EXPECT_SEPARATOR)
        s->act |= JT_ENDS_ROOT;
}

static jt_stride *unless_full(jt_automaton *a, jt_stride *stride)
{
    if (!stride)
        a->halt = JT_AUTOMATON_FULL;
    return stride;
}

static jt_stride *take_long_key(stride_learner *l, const uint8_t **at)
{
    jt_automaton *const a = l->automaton;
    jt_stride *const after = unless_full(a, jt_automaton_stride_for(a, &l->stride.at_hole));
    const jt_range token = {learner_offset(l, l->start), (size_t)(l->at - l->start)};
    if (!after)
        return NULL;
    if (l->stride.op_count > 0 && !put_stride_key(a, l->stride.ops, token)) {
        a->halt = JT_AUTOMATON_STOPPED;
        return NULL;
    }
    *at = l->at;
    return after;
}

jt_stride *jt_automaton_learn(jt_automaton *a, jt_stride *from, const uint8_t **at)
{
    stride_learner l;
    l.automaton = a;
    l.picker = a->picker;
    l.start = l.at = *at;
    l.took_long_key = false;
    jt_stride *const s = &l.stride;
    s->act = s->op_count = 0;
    s->from = s->at_hole = jt_state_after(from);
    a->credit -= JT_PRICE_OF_LEARNING;

    token_outcome outcome;
    while ((outcome = learn_token(&l)) == TOKEN_TAKEN)
        continue;
    if (outcome == TOKEN_HALTS)
        return NULL;
    /* A key that could not be decoded for lack of memory may have been given the wrong node. */
    if (l.picker->pass.builder->out_of_memory) {
        a->halt = JT_AUTOMATON_STOPPED;
        return NULL;
    }
    if (l.took_long_key)
        return take_long_key(&l, at);

    s->len = (uint8_t)(l.at - l.start);
    /*
     * The mask takes in the next byte too in two cases: a key's hole must start with a quote, and
     * an empty stride would otherwise match any text.
     */
    const bool compares_next =
        s->len == 0 || (outcome == TOKEN_IS_HOLE && s->at_hole.expect == JT_EXPECT_KEY);
    s->mask = UINT64_MAX >> (64 - s->len - compares_next);
    if (outcome == TOKEN_IS_HOLE)
        plan_hole(a, s);
    else
        s->act = JT_NO_HOLE;
    plan_ops(a, s);
    return unless_full(a, jt_automaton_stride(a, s, l.start));
}

bool jt_automaton_do_ops(jt_automaton *a, const jt_stride *stride, size_t first, size_t offset)
{
    jt_picker *const p = a->picker;
    bool done = true;
    for (const jt_stride_op *op = stride->ops + first; done && op < stride->ops + stride->op_count;
         op++) {
        const size_t at = offset + op->offset;
        if (op->kind == JT_PUT_CLOSE)
            done = jt_picker_close(p, op->depth, op->is_object, at + 1);
        else if (op->kind == JT_PUT_OPEN || op->kind == JT_PUT_OPEN_WHOLE)
            done = jt_picker_open(p, op->depth, op->kind == JT_PUT_OPEN_WHOLE, op->is_object, at);
        else if (op->kind == JT_PUT_NULL)
            done = jt_picker_put_null(p, op->depth, at);
        else
            done = put_stride_key(a, op, (jt_range){at, op->len});
    }
    return done;
}
