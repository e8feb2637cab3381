/* Running a pattern's automaton over a text. */
#include "base/unicode.h"
#include "os/grow.h"
#include "regexp/round.h"

void jt_regexp_memory_release(jt_regexp_memory *memory, jt_heap *heap)
{
    jt_release_array(heap, memory->cells, NULL, sizeof *memory->cells, memory->capacity);
    jt_release_array(heap, memory->conditions, NULL, sizeof *memory->conditions,
                     memory->condition_capacity);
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
    jt_regexp_round r = {regexp, regexp->states, memory->cells, .number = memory->round + 1,
                         .work = *work};
    jt_regexp_enter(&r, 0);
    for (size_t at = 0;;) {
        *matches =
            jt_regexp_follow(&r, at == 0, at == text.len, NULL) && (anywhere || at == text.len);
        if (*matches || at == text.len || r.work < 0)
            break;
        uint32_t code;
        at += jt_read_character(bytes + at, text.len - at, &code);
        jt_regexp_advance(&r, code);
        if (r.entered == 0 && !anywhere)
            break;
        if (r.entered == 0) { /* no match is under way, so pass to where one could begin */
            const size_t from = at;
            while (at < text.len && !regexp->can_begin[bytes[at]])
                at++;
            r.work -= (int64_t)((at - from) / 4);
        }
        if (anywhere)
            jt_regexp_enter(&r, 0);
    }
    memory->round = r.number;
    *work = r.work;
    return r.work < 0 ? JT_ERR_WORK_LIMIT : JT_OK;
}

/* ---- Patterns with conditions ---------------------------------------------------------------- */

/*
 * Starts a match at every place. Sets `bit` in the conditions of each place where one ends. If
 * `bit` is 0, returns true at the first such place instead.
 */
static bool scan_for_matches(jt_regexp_round *r, jt_str text, bool backwards, uint32_t *conditions,
                             uint32_t bit)
{
    const uint8_t *const bytes = (const uint8_t *)text.ptr;
    r->number++;
    for (size_t at = backwards ? text.len : 0;;) {
        jt_regexp_enter(r, 0);
        if (jt_regexp_follow(r, at == 0, at == text.len, &conditions[at])) {
            if (!bit)
                return true;
            conditions[at] |= bit;
        }
        if (at == (backwards ? 0 : text.len) || r->work < 0)
            return false;
        while (backwards && jt_is_continuation(bytes[--at]))
            continue;
        uint32_t code;
        const size_t len = jt_read_character(bytes + at, text.len - at, &code);
        at += backwards ? 0 : len;
        jt_regexp_advance(r, code);
    }
}

static bool is_word_character(char c)
{
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
}

jt_status jt_regexp_search(const jt_regexp *regexp, jt_str text, jt_regexp_memory *memory,
                           jt_heap *heap, int64_t *work, bool *matches)
{
    if (!regexp->has_conditions)
        return jt_regexp_match(regexp, text, true, memory, heap, work, matches);
    size_t most_states = regexp->state_count;
    for (size_t i = 0; i < regexp->lookaround_count; i++)
        most_states = jt_max(most_states, regexp->lookarounds[i].state_count);
    if (!reserve_regexp_cells(memory, heap, most_states))
        return heap->failure;
    if (text.len >= memory->condition_capacity) {
        uint32_t *const grown = jt_grow_exactly(
            heap, memory->conditions, NULL, sizeof *grown, &memory->condition_capacity,
            jt_next_capacity(memory->condition_capacity, text.len + 1));
        if (!grown)
            return heap->failure;
        memory->conditions = grown;
    }
    bool was_in_word = false;
    for (size_t at = 0; at <= text.len; at++) {
        const bool is_in_word = at < text.len && is_word_character(text.ptr[at]);
        memory->conditions[at] = is_in_word != was_in_word;
        was_in_word = is_in_word;
    }

    jt_regexp_round r = {regexp, .cells = memory->cells, .number = memory->round,
                         .work = *work - (int64_t)text.len};
    for (size_t i = 0; i < regexp->lookaround_count; i++) {
        r.states = regexp->lookarounds[i].states;
        scan_for_matches(&r, text, regexp->lookarounds[i].is_ahead, memory->conditions, 2u << i);
    }
    r.states = regexp->states;
    *matches = scan_for_matches(&r, text, false, memory->conditions, 0);
    memory->round = r.number;
    *work = r.work;
    return r.work < 0 ? JT_ERR_WORK_LIMIT : JT_OK;
}
