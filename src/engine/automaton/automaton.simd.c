/* The automaton's loop, which it runs a stretch at a time. table.h explains it. */
#include "base/str.h"
#include "engine/automaton/output.h"
#include "engine/dispatch.h"

/* The credit is checked after each stretch. A text of QUEUES_FROM bytes queues its decimals. */
#ifdef JT_TINY
enum { AUTOMATON_STRETCH = 96, QUEUES_FROM = 200, MOST_SAVED_CREDIT = 4000 };
#else
enum { AUTOMATON_STRETCH = 8192, QUEUES_FROM = 8192, MOST_SAVED_CREDIT = 1 << 19 };
#endif

JT_ALWAYS_INLINE uint64_t unequal_bytes(const uint8_t *p, const uint8_t *q)
{
    match m[BLOCK_VECS];
    FOR_EACH_VEC (i)
        m[i] = vec_equal(vec_load(p + i * VEC_BYTES), vec_load(q + i * VEC_BYTES));
    return ~block_bits(m);
}

JT_ALWAYS_INLINE bool stride_matches(const jt_stride *s, const uint8_t *p)
{
    return !(s->mask & unequal_bytes(p, s->text));
}

/* ---- Slow paths, and profiling --------------------------------------------------------------- */

/* Tries the other successors of `from`, and else learns one. That may move `c->at`. */
JT_NOINLINE static jt_stride *find_successor(automaton_call *c, jt_stride *from)
{
    jt_automaton *const a = c->automaton;
    const uint8_t *const p = c->at;
    size_t i = 1;
    while (i < JT_SUCCESSORS && from->next[i] != &a->none && !stride_matches(from->next[i], p))
        i++;
    a->credit -= i == 1 ? JT_PRICE_OF_SECOND_GUESS : JT_PRICE_OF_LATER_GUESS;
    if (i < JT_SUCCESSORS && from->next[i] != &a->none) {
        jt_stride *const s = from->next[i];
        if (a->is_profiling) {
            from->hits[i]++;
        } else { /* it moves up a place */
            from->next[i] = from->next[i - 1];
            from->next[i - 1] = s;
        }
        return s;
    }
    finish_decimals(&c->decimals); /* a long key may make a lane move */
    jt_stride *const s = jt_automaton_learn(a, from, &c->at);
    if (s && c->at == p) {
        i = from->next[0] == &a->none ? 0 : jt_min(i, JT_SUCCESSORS - 1);
        from->next[i] = s;
        from->hits[i] = 1;
    }
    if (a->credit < 0)
        c->stretch_end = p;
    return s;
}

/* The hole at `c->at` is no ordinary scalar. Returns the stride to go on from, or NULL. */
JT_NOINLINE static jt_stride *leave_hole(automaton_call *c, jt_stride *s)
{
    jt_automaton *const a = c->automaton;
    const uint8_t byte = *c->at;
    a->halt = JT_AUTOMATON_STOPPED;
    if (c->builder->out_of_memory)
        return NULL;
    if (byte == '{' || byte == '[' || byte == ']' || jt_is_json_space((char)byte)) {
        s->inner = jt_automaton_stride_for(a, &s->at_hole);
        a->halt = s->inner ? JT_AUTOMATON_GOES_ON : JT_AUTOMATON_FULL;
        return s->inner;
    }
    const uint8_t *const after = take_not_finite(c, s, c->at);
    if (!after)
        return NULL;
    a->halt = JT_AUTOMATON_GOES_ON;
    a->credit -= JT_PRICE_OF_LATER_GUESS;
    c->at = after;
    return s;
}

/* The bytes of a scalar that others of their kind could replace, and leave it valid. */
JT_ALWAYS_INLINE uint64_t variable_bytes(const uint8_t *p, uint64_t own)
{
    const block bytes = block_load(p);
    const bool is_string = *p == '"';
    if (is_string && (block_equal(bytes, vec_load(jt_bytes.backslash)) & own))
        return 0;
    const uint64_t low = block_below_signed(bytes, vec_splat(is_string ? JT_LOWEST_PLAIN : '0'));
    return and_not(block_at_most(bytes, vec_splat(is_string ? JT_HIGHEST_PLAIN : '9')), low) & own;
}

/* A form gains a vote each time that it comes, and loses more each time that it does not. */
JT_ALWAYS_INLINE void vote_for_form(jt_stride *s, const uint8_t *p, size_t len)
{
    enum { LOSS = 4 };
    const uint64_t own = len <= JT_STRIDE_BYTES ? ((uint64_t)1 << len) - 1 : 0;
    const uint64_t variable = variable_bytes(p, own);
    s->passed++;
    if (len == s->usual_len && variable == s->variable &&
        !(unequal_bytes(p, s->usual) & and_not(own, variable))) {
        s->votes++;
    } else if (s->votes >= LOSS) {
        s->votes -= LOSS;
    } else {
        s->votes = 0;
        s->usual_len = own ? (uint8_t)len : 0;
        s->variable = variable;
        memcpy(s->usual, p, sizeof s->usual);
    }
}

/* The same for its length. A wrong guess there costs a mispredicted branch, so it loses more. */
JT_ALWAYS_INLINE void vote_for_length(jt_stride *s, size_t len)
{
    enum { MOST_VOTES = 60, LOSS = 12 };
    if (len == s->last_len) {
        s->len_votes = (int8_t)(s->len_votes + (s->len_votes < MOST_VOTES));
    } else if (s->len_votes >= LOSS) {
        s->len_votes -= LOSS;
    } else {
        s->len_votes = 0;
        s->last_len = (uint8_t)len;
    }
}

/* ---- Lines ----------------------------------------------------------------------------------- */

/* The newline that follows `p` after nothing but other whitespace, or NULL. */
JT_NOINLINE static const uint8_t *newline_after_space(const uint8_t *p, const uint8_t *end)
{
    while (p < end && *p != '\n' && jt_is_json_space((char)*p))
        p++;
    return end - p > 1 && *p == '\n' ? p : NULL;
}

/* After a line's root: adds the line to the batch. Returns the next one, or NULL to stop here. */
JT_ALWAYS_INLINE const uint8_t *end_line(const automaton_call *c, jt_automaton *a, const uint8_t *p,
                                         bool spans)
{
    jt_line_batch *const batch = c->batch;
    jt_builder *const b = c->builder;
    if (jt_unlikely(*p != '\n') && !(p = newline_after_space(p, a->readable_end)))
        return NULL;
    jt_line_batch_add(batch, b->root, spans, p, offset_of_byte(a, p) + 1);
    a->credit += JT_GAIN_OF_TEXT;
    if (jt_unlikely(++p >= c->last_start || batch->next == batch->end || (*p | 0x20) != '{'))
        return NULL;
    /* The offsets in a line's words count from its own start. */
    jt_pass *const pass = &a->picker->pass;
    pass->text = p;
    pass->end = (size_t)(a->readable_end - p);
    a->origin = (uintptr_t)p;
    b->lanes->next = b->root;
    return p;
}

/* ---- The loop -------------------------------------------------------------------------------- */

/* The bytes of the block at `p + i` that do not fit the chain's pattern. */
JT_ALWAYS_INLINE uint64_t chain_mismatches(const jt_chain *chain, const uint8_t *p, size_t i)
{
    match m[BLOCK_VECS];
    FOR_EACH_VEC (k) {
        const size_t at = i + k * VEC_BYTES;
        const vec above = vec_wrapping_minus(vec_load(p + at), vec_load(chain->lowest + at));
        m[k] = match_or(vec_below_signed(vec_load(chain->width + at), above),
                        vec_equal(above, vec_splat(JT_NEVER_FITS ^ 0x80)));
    }
    return block_bits(m);
}

/*
 * True if the whole chain matches at `*p`, which then moves to its last stride. If only a part
 * does, `*p` and `*from` move past the last value that matched.
 */
JT_ALWAYS_INLINE bool match_chain(const jt_chain *chain, const uint8_t **p, jt_stride **from)
{
    size_t i = 0;
    uint64_t unequal;
    for (;; i += 64) {
        __builtin_prefetch(*p + i + 2048);
        unequal = chain_mismatches(chain, *p, i);
        if (i == chain->last_block) {
            if (jt_unlikely(unequal &= chain->last_mask))
                break;
            *p += chain->skip;
            return true;
        }
        if (jt_unlikely(unequal))
            break;
    }
    /* A value counts only if the byte after it is right too. */
    const uint64_t right = and_not(unequal - 1, unequal);
    const size_t count = chain->values_before[i / 64] +
                         (size_t)__builtin_popcountll(chain->value_ends[i / 64] & right);
    if (count) {
        *p += chain->ends[count - 1];
        *from = chain->after[count - 1];
    }
    return false;
}

/* The fast loop. Goes on to the end of the stretch, or until it sets `halt`. */
JT_ALWAYS_INLINE void take_strides(automaton_call *c, bool spans, bool profiling)
{
    jt_automaton *const a = c->automaton;
    const uint8_t *p = c->at;
    jt_stride *s = c->stride;
    while (jt_likely(p < c->stretch_end)) {
        jt_stride *from = s;
        const jt_chain *const chain = profiling ? NULL : from->chain;
        if (chain && match_chain(chain, &p, &from)) {
            s = chain->last;
        } else if (jt_likely(stride_matches(s = from->next[0], p))) {
            if (profiling)
                from->hits[0]++;
        } else if (!profiling && stride_matches(s = from->next[1], p)) {
            a->credit -= JT_PRICE_OF_SECOND_GUESS;
        } else {
            c->at = p;
            s = find_successor(c, from);
            p = c->at;
            if (jt_unlikely(!s)) {
                s = from;
                break;
            }
            if (jt_unlikely(!s->mask)) /* after a long key */
                continue;
        }
        __builtin_prefetch(p + 2048);
        c->strides++;

        const unsigned act = s->act;
        const uint8_t *after;
        if (act >= JT_NO_HOLE) {
            if ((act & JT_ANY_OPS) && !do_stride_ops(c, s, act, offset_of_byte(a, p), spans)) {
                a->halt = JT_AUTOMATON_STOPPED;
                break;
            }
            if (act & JT_NO_HOLE) {
                p += s->len;
                if (!(act & JT_ENDS_ROOT))
                    continue;
                if (jt_unlikely(s == &a->none)) { /* matched by bytes that are not UTF-8 */
                    s = from;
                } else if (c->batch && (after = end_line(c, a, p, spans))) {
                    p = after;
                    s = a->start;
                    continue;
                }
                a->halt = JT_AUTOMATON_STOPPED;
                break;
            }
        }
        p += s->len;
        if (act & JT_TAKES) {
            after = put_hole(c, a, s, p, spans);
        } else {
            after = pass_hole(a, s, p);
            if (jt_unlikely(act & JT_TAKES_SLOWLY) && after && !put_hole_slowly(c, s, p, after))
                after = NULL;
            if (profiling)
                vote_for_form(s, p, after ? (size_t)(after - p) : 0);
        }
        if (profiling && after)
            vote_for_length(s, (size_t)(after - p));
        /*
         * If the scalar has its predicted length, `p` must come from that and not from `after`, so
         * that the CPU runs on without waiting for the scan. The compiler must not see them equal.
         */
        const uint8_t *predicted = p + s->steady_len, *opaque = predicted;
        jt_forget(opaque);
        if (opaque == after) {
            jt_forget(predicted); /* or gcc makes a conditional move of it */
            p = predicted;
        } else if (jt_likely(after)) {
            p = after;
        } else if (s->inner && (*p | 0x20) == '{' && !c->builder->out_of_memory) {
            a->credit -= JT_PRICE_OF_BRACKET;
            s = s->inner;
        } else {
            c->at = p;
            jt_stride *const next = leave_hole(c, s);
            p = c->at;
            a->credit -= JT_PRICE_OF_LATER_GUESS;
            if (!next) {
                c->at_hole = true;
                break;
            }
            s = next;
        }
    }
    c->at = p;
    c->stride = s;
}

JT_NOINLINE static void take_strides_plain(automaton_call *c)
{
    take_strides(c, false, false);
}

JT_NOINLINE static void take_strides_with_spans(automaton_call *c)
{
    take_strides(c, true, false);
}

JT_NOINLINE static void take_strides_profiling(automaton_call *c)
{
    take_strides(c, c->builder->slot_words == 2, true);
}

/* ---- Stretches ------------------------------------------------------------------------------- */

/* Goes on in a copy of the rest of the text, which is no longer than the margin. */
JT_NOINLINE static void move_to_tail(automaton_call *c, size_t offset)
{
    jt_automaton *const a = c->automaton;
    const jt_pass *const pass = &a->picker->pass;
    uint8_t *const tail = a->tail + 64;
    memcpy(tail, pass->text + offset, pass->end - offset);
    tail[pass->end - offset] = 0;
    a->origin = (uintptr_t)tail - offset;
    a->readable_end = a->tail + sizeof a->tail;
    c->at = tail;
}

/* Starts a stretch of at most `most` bytes. False if there is no text for one. */
JT_ALWAYS_INLINE bool start_stretch(automaton_call *c, size_t most)
{
    const jt_automaton *const a = c->automaton;
    const jt_picker *const picker = a->picker;
    const size_t offset = offset_of_byte(a, c->at);
    if (jt_unlikely(offset >= picker->pass.end))
        return false;
    if (jt_unlikely(a->readable_end - c->at <= JT_AUTOMATON_MARGIN)) {
        if (picker->goes_on)
            return false;
        move_to_tail(c, offset);
    }
    const size_t safe = (size_t)(a->readable_end - c->at) - JT_AUTOMATON_MARGIN;
    c->stretch_end = c->at + jt_min(jt_min(most, safe), picker->pass.end - offset);
    return true;
}

JT_ALWAYS_INLINE void take_stretches(automaton_call *c, bool insist)
{
    jt_automaton *const a = c->automaton;
    const bool against_wide = !c->batch && jt_kernel_wide(a->picker->kernel);
    const ptrdiff_t price = against_wide ? JT_PRICE_OF_WIDE_STRIDE : JT_PRICE_OF_STRIDE;
    while (a->halt == JT_AUTOMATON_GOES_ON) {
        if (insist)
            a->credit = MOST_SAVED_CREDIT;
        /* In debt, it takes a stride at a time until it is after a value. */
        if (jt_unlikely(a->credit < 0) && jt_state_after(c->stride).expect == JT_EXPECT_SEPARATOR) {
            a->halt = JT_AUTOMATON_IN_DEBT;
            return;
        }
        if (jt_unlikely(c->builder->out_of_memory) ||
            !start_stretch(c, a->credit < 0 ? 1 : AUTOMATON_STRETCH)) {
            a->halt = JT_AUTOMATON_STOPPED;
            return;
        }
        if (jt_unlikely(a->bytes >= a->next_profile))
            jt_automaton_profile(a);
        const uint8_t *const from = c->at;
        c->strides = 0;
        if (jt_unlikely(a->is_profiling))
            take_strides_profiling(c);
        else if (c->builder->slot_words == 2)
            take_strides_with_spans(c);
        else
            take_strides_plain(c);
        const size_t taken = (size_t)(c->at - from);
        const ptrdiff_t credit = a->credit + (ptrdiff_t)taken / 2 - (ptrdiff_t)c->strides * price;
        a->bytes += taken;
        a->credit = credit < MOST_SAVED_CREDIT ? credit : MOST_SAVED_CREDIT;
    }
}

jt_automaton_fn JT_SIMD_NAME(jt_automaton_advance);

jt_automaton_halt JT_SIMD_NAME(jt_automaton_advance)(jt_picker *p, bool insist)
{
    static const jt_automaton_kernel kernel = {pass_any_string, escaped_string_word};
    jt_builder *const b = p->pass.builder;
    jt_automaton *const a = jt_automaton_of(b);
    a->picker = p;
    a->kernel = &kernel;
    a->calls++;
    a->origin = (uintptr_t)p->pass.text;
    a->readable_end = p->pass.text + p->pass.end;
    a->credit = b->scratch.automaton_credit + (p->pass.place.depth ? 0 : JT_GAIN_OF_TEXT);
    a->halt = JT_AUTOMATON_GOES_ON;

    automaton_call c;
    c.decimals.count = 0;
    c.decimals.pass = &p->pass;
    c.queues_decimals = !(p->pass.flags & JT_ONE_VALUE) && p->pass.end >= QUEUES_FROM;
    c.shares_keys = c.queues_decimals && !p->in_stream;
    c.batch = p->batch;
    c.last_start = p->pass.text + (p->batch ? p->batch->starts_before : 0);
    c.automaton = a;
    c.builder = b;
    c.at = p->pass.text + p->pass.place.offset;
    c.at_hole = false;
    if (jt_unlikely(p->pass.place.depth > 0))
        c.stride = jt_automaton_enter(a);
    else
        c.stride = jt_likely(a->start) ? a->start : (a->start = jt_automaton_enter(a));
    if (jt_unlikely(!c.stride))
        return JT_AUTOMATON_FULL;

    take_stretches(&c, insist);
    finish_decimals(&c.decimals);
    b->engines |= 1u << JT_ENGINE_AUTOMATON;
    b->scratch.automaton_credit =
        (int32_t)(a->credit > -MOST_SAVED_CREDIT ? a->credit : -MOST_SAVED_CREDIT);
    if (p->batch)
        return a->halt;
    if (jt_likely(c.stride->act & JT_ENDS_ROOT)) {
        p->pass.place = (jt_checkpoint){offset_of_byte(a, c.at), 0, JT_EXPECT_SEPARATOR};
    } else {
        const jt_state state = c.at_hole ? c.stride->at_hole : jt_state_after(c.stride);
        jt_automaton_leave(a, &state, offset_of_byte(a, c.at));
    }
    return a->halt;
}
