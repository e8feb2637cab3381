/* Running a pattern's automaton over a text. */
#include "base/assert.h"
#include "base/categories.h"
#include "base/unicode.h"
#include "os/grow.h"
#include "regexp/regexp.h"

/* Three arrays side by side. A round enters no state twice, so neither list outgrows the states. */
typedef struct jt_regexp_cell {
    uint64_t round;   /* the last in which the state of this number was entered */
    uint32_t entered; /* a stack of states whose ways onward are still to follow */
    uint32_t waiting; /* a list of states that take a character */
} jt_regexp_cell;

/* The automaton at one place in the text. */
typedef struct regexp_round {
    const jt_regexp *regexp;
    jt_regexp_cell *cells;
    uint64_t number;
    size_t entered, waiting; /* the lengths of the two lists */
    int64_t work;
} regexp_round;

void jt_regexp_memory_release(jt_regexp_memory *memory, jt_heap *heap)
{
    jt_release_array(heap, memory->cells, NULL, sizeof *memory->cells, memory->capacity);
}

static bool reserve_regexp_cells(jt_regexp_memory *memory, jt_heap *heap, size_t needed)
{
    if (needed <= memory->capacity)
        return true;
    jt_regexp_cell *const cells =
        jt_grow_exactly(heap, memory->cells, NULL, sizeof *cells, &memory->capacity,
                        jt_next_capacity(memory->capacity, needed));
    if (!cells)
        return false;
    memory->cells = memset(cells, 0, memory->capacity * sizeof *cells);
    return true;
}

JT_ALWAYS_INLINE void enter_state(regexp_round *r, uint32_t state)
{
    jt_assert(state < r->regexp->state_count);
    if (r->cells[state].round == r->number)
        return;
    r->cells[state].round = r->number;
    r->cells[r->entered++].entered = state;
}

/* Goes on from the entered states to all that wait for a character. Returns whether one accepts. */
JT_ALWAYS_INLINE bool follow_entered_states(regexp_round *r, bool at_start, bool at_end)
{
    bool accepts = false;
    for (r->waiting = 0; r->entered > 0; r->work--) {
        const uint32_t number = r->cells[--r->entered].entered;
        const jt_regexp_state state = r->regexp->states[number];
        if (state.kind == JT_REGEXP_CHARACTER || state.kind == JT_REGEXP_CLASS) {
            r->cells[r->waiting++].waiting = number;
            continue;
        }
        if (state.kind == JT_REGEXP_FORK || state.kind == JT_REGEXP_JUMP)
            enter_state(r, (uint32_t)((int32_t)number + state.operand));
        if (state.kind == JT_REGEXP_FORK || (state.kind == JT_REGEXP_AT_START && at_start) ||
            (state.kind == JT_REGEXP_AT_END && at_end))
            enter_state(r, number + 1);
        accepts |= state.kind == JT_REGEXP_ACCEPT;
    }
    return accepts;
}

static bool class_has_wide_character(const jt_regexp *regexp, const jt_regexp_class *set,
                                     uint32_t code)
{
    bool is_listed = set->categories && set->categories >> jt_category_of(code) & 1;
    for (size_t i = 0; i < set->range_count && !is_listed; i++) {
        const jt_code_range range = regexp->ranges[set->first_range + i];
        is_listed = code >= range.first && code <= range.last;
    }
    return is_listed != set->is_negated;
}

JT_ALWAYS_INLINE bool state_takes(regexp_round *r, jt_regexp_state state, uint32_t code)
{
    if (state.kind == JT_REGEXP_CHARACTER)
        return code == (uint32_t)state.operand;
    const jt_regexp_class *const set = &r->regexp->classes[state.operand];
    if (code < 0x80)
        return set->ascii[code / 64] >> code % 64 & 1;
    r->work -= set->range_count;
    return class_has_wide_character(r->regexp, set, code);
}

uint64_t jt_regexp_steps_per_character(const jt_regexp *regexp)
{
    uint64_t steps = regexp->state_count;
    for (size_t i = 0; i < regexp->state_count; i++)
        if (regexp->states[i].kind == JT_REGEXP_CLASS)
            steps += regexp->classes[regexp->states[i].operand].range_count;
    return steps;
}

jt_status jt_regexp_match(const jt_regexp *regexp, jt_str text, bool anywhere,
                          jt_regexp_memory *memory, jt_heap *heap, int64_t *work, bool *matches)
{
    if (!reserve_regexp_cells(memory, heap, regexp->state_count))
        return heap->failure;
    const uint8_t *const bytes = (const uint8_t *)text.ptr;
    regexp_round r = {regexp, memory->cells, .number = memory->round + 1, .work = *work};
    enter_state(&r, 0);
    for (size_t at = 0;;) {
        *matches =
            follow_entered_states(&r, at == 0, at == text.len) && (anywhere || at == text.len);
        if (*matches || at == text.len || r.work < 0)
            break;
        uint32_t code;
        at += jt_read_character(bytes + at, text.len - at, &code);
        r.number++;
        for (size_t i = 0; i < r.waiting; i++)
            if (state_takes(&r, regexp->states[r.cells[i].waiting], code))
                enter_state(&r, r.cells[i].waiting + 1);
        if (r.entered == 0 && !anywhere)
            break;
        if (r.entered == 0) { /* no match is under way, so pass to where one could begin */
            const size_t from = at;
            while (at < text.len && !regexp->can_begin[bytes[at]])
                at++;
            r.work -= (int64_t)((at - from) / 4);
        }
        if (anywhere)
            enter_state(&r, 0);
    }
    memory->round = r.number;
    *work = r.work;
    return r.work < 0 ? JT_ERR_WORK_LIMIT : JT_OK;
}
