/*
 * Step 6: the atoms' slots go to their lanes. The atoms between two brackets are siblings, so they
 * are copied as one run, and the loop has a round for each bracket only. A leaf, a container with
 * nothing but atoms in it, takes one round for both of its brackets and never becomes the open one.
 *
 * This is the first step that changes the lanes, and the window has passed every check but one:
 * after a closer, the container that is open again must be of the kind that the next token takes it
 * for. If not, the loop stops after that closer, which is a valid place. Lane 0 is of neither kind,
 * so the same test stops it after the root.
 *
 * As in the two-pass engine, a loop without calls takes the common cases, and one general step
 * takes the bracket at which that stops. `slot_words` is a constant wherever the loop is compiled.
 */
#ifndef JT_ENGINE_WIDE_LANES_H
#define JT_ENGINE_WIDE_LANES_H

#include "engine/wide/brackets.h"

/* Runs are copied in whole vectors, which may write this many words too far. */
enum { OVERSHOOT_WORDS = 8 };

typedef struct lane_filler {
    jt_lane *lane;
    uint64_t *out;  /* stands for lane->next */
    size_t bracket; /* the next to take */
    size_t copied;  /* words of the window's slots */
} lane_filler;

typedef enum filling { FILLING_GOES_ON, FILLED, FILLING_STOPPED, FILLING_FAILED } filling;

/* The two codes of an array leaf, if what follows suits a lane of this kind (never lane 0). */
JT_ALWAYS_INLINE size_t array_leaf_codes(size_t kind)
{
    return ('[' | ']' << 8) + (kind - JT_LANE_ARRAY) * (THEN_OBJECT << 8);
}

enum { OBJECT_LEAF_OVER_ARRAY_LEAF = THEN_OBJECT + CURLY_CODE + (CURLY_CODE << 8) };

JT_ALWAYS_INLINE uint32_t kind_after(size_t code)
{
    return (uint32_t)(JT_LANE_ARRAY + code / THEN_OBJECT % 2);
}

JT_ALWAYS_INLINE size_t words_before(const wide_window *w, size_t bracket, size_t slot_words)
{
    return w->brackets.atoms_before[bracket] * slot_words;
}

JT_ALWAYS_INLINE bool fits_with_overshoot(const jt_lane *lane, const uint64_t *next, size_t words)
{
    return jt_likely((uintptr_t)next + (words + OVERSHOOT_WORDS) * sizeof *next <
                     (uintptr_t)lane->limit);
}

/* `usual` is 4 or 8: the words that are copied without a branch. */
JT_ALWAYS_INLINE void copy_words(uint64_t *to, const uint64_t *from, size_t words, size_t usual)
{
    enum { AHEAD = 512 };
    __builtin_prefetch(any_address(to, AHEAD), 1);
    if (usual == 4)
        _mm256_storeu_si256((void *)to, _mm256_loadu_si256((const void *)from));
    else
        store_vec(to, load_vec(from));
    if (jt_unlikely(words > usual)) {
        size_t i = usual;
        do {
            store_vec(to + i, load_vec(from + i));
            i += 8;
            jt_forget(i); /* or the loop may become a call to memcpy */
        } while (i < words);
    }
}

/* Copies the slots up to word `end`. If true, the lane has room for one more. */
JT_ALWAYS_INLINE bool append_run(const wide_window *w, lane_filler *f, size_t end, size_t usual)
{
    const size_t words = end - f->copied;
    if (!fits_with_overshoot(f->lane, f->out, words))
        return words == 0 && f->out < f->lane->limit;
    copy_words(f->out, w->slots + f->copied, words, usual);
    f->out += words;
    f->copied = end;
    return true;
}

static bool is_after_key(const lane_filler *f, size_t slot_words)
{
    const uint64_t *const first = f->lane->first ? f->lane->first : f->lane->block->words;
    return f->lane->kind == JT_LANE_OBJECT && ((size_t)(f->out - first) & slot_words);
}

/* For a run that may not fit its block. False if memory is lacking. */
static bool append_run_slowly(const wide_window *w, lane_filler *f, size_t end, bool then_value)
{
    jt_builder *const b = w->pass->builder;
    jt_lane *const lane = f->lane;
    while (f->copied < end || then_value) {
        /* A lane is extended only before a child, so that a value lies beside its key. */
        const bool full = f->out >= lane->limit;
        if (full && !is_after_key(f, b->slot_words)) {
            lane->next = f->out;
            if (!jt_builder_extend(b, lane))
                return false;
            f->out = lane->next;
            continue;
        }
        const size_t room = full ? 1 : (size_t)(lane->limit - f->out);
        const size_t part = jt_min(end - f->copied, jt_round_up(room, b->slot_words));
        if (part == 0)
            break;
        for (size_t i = 0; i < part; i += 8)
            _mm512_mask_storeu_epi64(f->out + i, (__mmask8)first_bits(part - i),
                                     load_vec(w->slots + f->copied + i));
        f->out += part;
        f->copied += part;
    }
    return true;
}

/* The word for children that lie side by side. JT_NO_WORD if it needs a record and a new chunk. */
JT_ALWAYS_INLINE uint64_t word_of_run(const wide_window *w, uint64_t tag, const uint64_t *first,
                                      size_t count)
{
    if (jt_likely(count < JT_TAPE_RUN))
        return jt_container_word(tag, first, count);
    jt_builder *const b = w->pass->builder;
    if (jt_unlikely(!first || b->arena.left < sizeof(jt_tape_run)))
        return JT_NO_WORD;
    jt_tape_run *const record = jt_arena_take(&b->arena, sizeof *record);
    b->record_bytes += sizeof *record;
    *record = (jt_tape_run){count, first};
    return jt_container_word(tag, record, JT_TAPE_RUN);
}

/* The run before a leaf, and the leaf. If false, it has taken at most the run. */
JT_ALWAYS_INLINE bool take_leaf(const wide_window *w, lane_filler *f, uint64_t tag,
                                size_t slot_words)
{
    const size_t first = words_before(w, f->bracket, slot_words);
    if ((first != f->copied || jt_unlikely(f->out >= f->lane->limit)) &&
        !append_run(w, f, first, 4))
        return false;

    jt_lane *const below = f->lane + 1;
    uint64_t *const body = below->next;
    const size_t end = words_before(w, f->bracket + 1, slot_words), words = end - first;
    if (!fits_with_overshoot(below, body, words))
        return false;
    const size_t count = words / jt_child_words(tag, slot_words);
    f->out[0] = word_of_run(w, tag, body, count);
    if (count >= JT_TAPE_RUN && f->out[0] == JT_NO_WORD)
        return false;
    below->next = body + words;
    copy_words(body, w->slots + first, words, tag == JT_TAPE_ARRAY && slot_words == 1 ? 4 : 8);
    if (slot_words == 2) {
        const uint16_t *const offsets = w->bracket_offsets + f->bracket;
        f->out[1] = jt_span_word(w->base + offsets[0], (size_t)offsets[1] + 1 - offsets[0]);
    }
    f->out += slot_words;
    f->copied = end;
    f->bracket += 2;
    return true;
}

/* After a leaf, those that follow it directly and have up to four elements, such as coordinates. */
JT_ALWAYS_INLINE void take_short_arrays(const wide_window *w, lane_filler *f, size_t array_leaf)
{
    enum { MOST = 4 };
    jt_lane *const below = f->lane + 1;
    uint64_t *body = below->next;
    const uint64_t *const body_limit = below->limit, *const limit = f->lane->limit;
    do {
        const size_t count = words_before(w, f->bracket + 1, 1) - f->copied;
        if (jt_unlikely(words_before(w, f->bracket, 1) != f->copied || count > MOST ||
                        body_limit - body <= MOST || f->out >= limit))
            break;
        *f->out++ = jt_container_word(JT_TAPE_ARRAY, body, count);
        copy_words(body, w->slots + f->copied, MOST, MOST);
        body += count;
        f->copied += count;
        f->bracket += 2;
    } while (jt_load16(w->brackets.codes + f->bracket) == array_leaf);
    below->next = body;
}

JT_ALWAYS_INLINE void enter_container(const wide_window *w, lane_filler *f, size_t code,
                                      size_t slot_words)
{
    jt_assert(f->lane < w->pass->builder->deepest);
    if (slot_words == 2)
        f->out[1] = w->base + w->bracket_offsets[f->bracket]; /* until the span is known */
    f->lane->next = f->out;
    f->lane++;
    f->out = f->lane->first = f->lane->next;
    f->lane->kind = kind_after(code);
    f->bracket++;
}

/* Of the container that the next bracket closes. `slot` is its slot. */
JT_ALWAYS_INLINE size_t span_length(const wide_window *w, const lane_filler *f,
                                    const uint64_t *slot)
{
    return w->base + w->bracket_offsets[f->bracket] + 1 - slot[1];
}

/* Once the container's slot is written. */
JT_ALWAYS_INLINE filling leave_container(lane_filler *f, size_t code, size_t slot_words)
{
    /* The grammar has handed the kind on from the opener. */
    jt_assert(f->lane->kind == (code & CURLY_CODE ? JT_LANE_OBJECT : JT_LANE_ARRAY));
    f->lane->next = f->out;
    f->lane--;
    f->out = f->lane->next + slot_words;
    f->bracket++;
    return jt_likely(f->lane->kind == kind_after(code)) ? FILLING_GOES_ON : FILLING_STOPPED;
}

/* Writes the open container's slot. If false, it has changed nothing. */
JT_ALWAYS_INLINE bool finish_container(const wide_window *w, const lane_filler *f, size_t code,
                                       size_t slot_words)
{
    uint64_t *const slot = f->lane[-1].next;
    if (slot_words == 2 && jt_unlikely(span_length(w, f, slot) >> JT_SPAN_LENGTH_BITS))
        return false;
    /* As in two_pass/cursor.h, a rope's `first` of NULL makes this count far too large. */
    const uint64_t *const first = f->lane->first;
    const size_t is_object = code / CURLY_CODE % 2;
    const size_t count =
        ((uintptr_t)f->out - (uintptr_t)first) / (slot_words * sizeof *first) >> is_object;
    slot[0] =
        word_of_run(w, JT_TAPE_ARRAY + is_object * (JT_TAPE_OBJECT - JT_TAPE_ARRAY), first, count);
    if (count >= JT_TAPE_RUN && slot[0] == JT_NO_WORD)
        return false;
    if (slot_words == 2)
        slot[1] = jt_span_word(slot[1], span_length(w, f, slot));
    return true;
}

JT_ALWAYS_INLINE filling take_common_brackets(const wide_window *w, lane_filler *filler,
                                              size_t slot_words)
{
    lane_filler f = *filler;
    size_t array_leaf = array_leaf_codes(f.lane->kind);
    filling state = FILLING_GOES_ON;
    for (;;) {
        const size_t codes = jt_load16(w->brackets.codes + f.bracket);
        if (codes == array_leaf) {
            if (jt_unlikely(!take_leaf(w, &f, JT_TAPE_ARRAY, slot_words)))
                break;
            if (slot_words == 1 && jt_load16(w->brackets.codes + f.bracket) == array_leaf)
                take_short_arrays(w, &f, array_leaf);
        } else if (codes == array_leaf + OBJECT_LEAF_OVER_ARRAY_LEAF) {
            if (jt_unlikely(!take_leaf(w, &f, JT_TAPE_OBJECT, slot_words)))
                break;
        } else if (codes & OPENER_CODE) {
            if (jt_unlikely(!append_run(w, &f, words_before(w, f.bracket, slot_words), 8)))
                break;
            enter_container(w, &f, codes, slot_words);
            array_leaf = array_leaf_codes(kind_after(codes));
        } else {
            if (jt_unlikely(!append_run(w, &f, words_before(w, f.bracket, slot_words), 8) ||
                            !(codes & CLOSER_CODE) || !finish_container(w, &f, codes, slot_words)))
                break;
            if ((state = leave_container(&f, codes, slot_words)) != FILLING_GOES_ON)
                break;
            array_leaf = array_leaf_codes(f.lane->kind);
        }
    }
    *filler = f;
    return state;
}

JT_NOINLINE static filling take_plain_brackets(const wide_window *w, lane_filler *f)
{
    return take_common_brackets(w, f, 1);
}

JT_NOINLINE static filling take_brackets_with_spans(const wide_window *w, lane_filler *f)
{
    return take_common_brackets(w, f, 2);
}

/* The next bracket, whatever it needs, with the run before it. Or the last run. */
static filling take_any_bracket(const wide_window *w, lane_filler *f)
{
    jt_builder *const b = w->pass->builder;
    const size_t code = w->brackets.codes[f->bracket];
    if (!append_run_slowly(w, f, words_before(w, f->bracket, b->slot_words), code & OPENER_CODE))
        return FILLING_FAILED;
    if (code & OPENER_CODE) {
        enter_container(w, f, code, b->slot_words);
        return FILLING_GOES_ON;
    }
    if (!(code & CLOSER_CODE))
        return FILLED;
    uint64_t *const slot = f->lane[-1].next;
    f->lane->next = f->out;
    slot[0] = jt_builder_close(b, f->lane);
    if (b->slot_words == 2)
        slot[1] = jt_builder_span(b, slot[1], span_length(w, f, slot));
    return b->out_of_memory ? FILLING_FAILED : leave_container(f, code, b->slot_words);
}

/*
 * Sets the depth of the pass's place, and `taken` to the number of brackets that it took. It fails
 * only for lack of memory, after which the tape is of no use.
 */
JT_ALWAYS_INLINE filling fill_lanes(const wide_window *w, size_t *taken)
{
    jt_builder *const b = w->pass->builder;
    lane_filler f = {.lane = b->lanes + w->pass->place.depth};
    f.out = f.lane->next;
    filling state;
    do {
        state = (b->slot_words == 1 ? take_plain_brackets : take_brackets_with_spans)(w, &f);
    } while (state == FILLING_GOES_ON && (state = take_any_bracket(w, &f)) == FILLING_GOES_ON);
    f.lane->next = f.out;
    w->pass->place.depth = (size_t)(f.lane - b->lanes);
    *taken = f.bracket;
    return state;
}

#endif
