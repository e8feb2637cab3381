/* One round of an automaton, for a match and for the making of a table. */
#ifndef JT_REGEXP_ROUND_H
#define JT_REGEXP_ROUND_H

#include "base/categories.h"
#include "regexp/regexp.h"

/* Three arrays side by side. A round enters no state twice, so neither list outgrows the states. */
typedef struct jt_regexp_cell {
    uint64_t round;   /* the last in which the state of this number was entered */
    uint32_t entered; /* a stack of states whose ways onward are still to follow */
    uint32_t waiting; /* a list of states that take a character */
} jt_regexp_cell;

/* The automaton at one place in the text. */
typedef struct jt_regexp_round {
    const jt_regexp *regexp;
    const jt_regexp_state *states; /* its own, or those of a lookaround */
    jt_regexp_cell *cells;
    uint64_t number;
    size_t entered, waiting; /* the lengths of the two lists */
    int64_t work;
} jt_regexp_round;

JT_ALWAYS_INLINE void jt_regexp_enter(jt_regexp_round *r, uint32_t state)
{
    if (r->cells[state].round == r->number)
        return;
    r->cells[state].round = r->number;
    r->cells[r->entered++].entered = state;
}

/* Goes on from the entered states to all that wait for a character. Returns whether one accepts. */
JT_ALWAYS_INLINE bool jt_regexp_follow(jt_regexp_round *r, bool at_start, bool at_end,
                                       const uint32_t *conditions)
{
    bool accepts = false;
    for (r->waiting = 0; r->entered > 0; r->work--) {
        const uint32_t number = r->cells[--r->entered].entered;
        const jt_regexp_state state = r->states[number];
        if (state.kind == JT_REGEXP_CHARACTER || state.kind == JT_REGEXP_CLASS) {
            r->cells[r->waiting++].waiting = number;
            continue;
        }
        if (state.kind == JT_REGEXP_FORK || state.kind == JT_REGEXP_JUMP)
            jt_regexp_enter(r, (uint32_t)((int32_t)number + state.operand));
        if (state.kind == JT_REGEXP_FORK || (state.kind == JT_REGEXP_AT_START && at_start) ||
            (state.kind == JT_REGEXP_AT_END && at_end))
            jt_regexp_enter(r, number + 1);
        if (conditions && (state.kind == JT_REGEXP_IF || state.kind == JT_REGEXP_UNLESS) &&
            (*conditions >> state.operand & 1) == (state.kind == JT_REGEXP_IF))
            jt_regexp_enter(r, number + 1);
        accepts |= state.kind == JT_REGEXP_ACCEPT;
    }
    return accepts;
}

static inline bool jt_class_has_wide_character(const jt_regexp *regexp, const jt_regexp_class *set,
                                               uint32_t code)
{
    bool is_listed = set->categories && set->categories >> jt_category_of(code) & 1;
    for (size_t i = 0; i < set->range_count && !is_listed; i++) {
        const jt_code_range range = regexp->ranges[set->first_range + i];
        is_listed = code >= range.first && code <= range.last;
    }
    return is_listed != set->is_negated;
}

JT_ALWAYS_INLINE bool jt_regexp_state_takes(jt_regexp_round *r, jt_regexp_state state,
                                            uint32_t code)
{
    if (state.kind == JT_REGEXP_CHARACTER)
        return code == (uint32_t)state.operand;
    const jt_regexp_class *const set = &r->regexp->classes[state.operand];
    if (code < 0x80)
        return set->ascii[code / 64] >> code % 64 & 1;
    r->work -= set->range_count;
    return jt_class_has_wide_character(r->regexp, set, code);
}

/* Begins the next round, with the states that this character leads to. */
JT_ALWAYS_INLINE void jt_regexp_advance(jt_regexp_round *r, uint32_t code)
{
    r->number++;
    for (size_t i = 0; i < r->waiting; i++)
        if (jt_regexp_state_takes(r, r->states[r->cells[i].waiting], code))
            jt_regexp_enter(r, r->cells[i].waiting + 1);
}

#endif
