/*
 * From a pattern to its states, in one pass. With x and y for the states of two parts:
 *
 *     x|y   FORK to y, x, JUMP past y, y        x{2,}    x, x, FORK back to the second x
 *     x?    FORK past x, x                      x{1,3}   x, FORK to the end, x, FORK to the end, x
 *     x*    FORK to the end, x, FORK back to x
 */
#include "os/grow.h"
#include "regexp/reader.h"

#define UNBOUNDED_REPEATS SIZE_MAX

void jt_regexp_release(jt_regexp *regexp, jt_heap *heap)
{
    jt_release_array(heap, regexp->states, NULL, sizeof *regexp->states, regexp->state_capacity);
    jt_release_array(heap, regexp->classes, NULL, sizeof *regexp->classes, regexp->class_capacity);
    jt_release_array(heap, regexp->ranges, NULL, sizeof *regexp->ranges, regexp->range_capacity);
    for (size_t i = 0; i < regexp->lookaround_count; i++)
        jt_heap_release(heap, regexp->lookarounds[i].states,
                        regexp->lookarounds[i].state_count * sizeof *regexp->states);
    jt_release_array(heap, regexp->lookarounds, NULL, sizeof *regexp->lookarounds,
                     regexp->lookaround_capacity);
}

/* ---- States ---------------------------------------------------------------------------------- */

static bool reserve_states(jt_regexp_reader *p, size_t more)
{
    jt_regexp *const regexp = p->regexp;
    if (!jt_regexp_spend(p, more))
        return false;
    const size_t needed = regexp->state_count + more;
    if (needed <= regexp->state_capacity)
        return true;
    jt_regexp_state *const states =
        jt_grow_exactly(p->heap, regexp->states, NULL, sizeof *states, &regexp->state_capacity,
                        jt_next_capacity(regexp->state_capacity, needed));
    if (!states)
        return jt_regexp_fail(p, p->heap->failure, NULL);
    regexp->states = states;
    return true;
}

/* The states from `at` on are one part, which nothing before it leads into except at its start. */
static bool insert_state(jt_regexp_reader *p, size_t at, jt_regexp_state state)
{
    jt_regexp *const regexp = p->regexp;
    if (!reserve_states(p, 1))
        return false;
    memmove(regexp->states + at + 1, regexp->states + at,
            (regexp->state_count++ - at) * sizeof state);
    regexp->states[at] = state;
    return true;
}

static bool append_state(jt_regexp_reader *p, jt_regexp_state state)
{
    return insert_state(p, p->regexp->state_count, state);
}

static jt_regexp_state fork_state(size_t from, size_t to)
{
    return (jt_regexp_state){JT_REGEXP_FORK, .operand = (int32_t)to - (int32_t)from};
}

/* ---- Quantifiers ----------------------------------------------------------------------------- */

/* Makes the last part, which begins at `start`, stand from `least` to `most` times. */
static bool repeat_last_part(jt_regexp_reader *p, size_t start, size_t least, size_t most)
{
    jt_regexp *const regexp = p->regexp;
    const size_t len = regexp->state_count - start;
    if (len == 0 || most == 0) {
        regexp->state_count = start;
        return true;
    }
    const bool loops = most == UNBOUNDED_REPEATS;
    const size_t copies = loops ? jt_max(least, 1) : most;
    /* Past the limit `end` means nothing, but the pattern is then refused before it is finished. */
    const size_t end =
        (size_t)jt_min64(start + (uint64_t)copies * len + (copies - least) + loops, INT32_MAX);
    if (least == 0) {
        if (!insert_state(p, start, fork_state(start, end)))
            return false;
        start++;
    }
    for (size_t i = 1; i < copies; i++) {
        if (i >= least && !append_state(p, fork_state(regexp->state_count, end)))
            return false;
        if (!reserve_states(p, len))
            return false;
        memcpy(regexp->states + regexp->state_count, regexp->states + start,
               len * sizeof *regexp->states);
        regexp->state_count += len;
    }
    return !loops || append_state(p, fork_state(regexp->state_count, regexp->state_count - len));
}

/* Returns whether there were digits. A count far past any limit stops growing. */
static bool take_repeat_count(jt_regexp_reader *p, size_t *count)
{
    static const char digits[] = "0123456789";
    if (!jt_regexp_is_at(p, digits))
        return false;
    for (*count = 0; jt_regexp_is_at(p, digits);)
        *count = (size_t)jt_min64((uint64_t)*count * 10 + (jt_regexp_next(p) - '0'), INT32_MAX);
    return true;
}

/* In ECMA-262, a brace that begins no repeat stands for itself. */
static bool is_at_ecma_quantifier(const jt_regexp_reader *p)
{
    jt_regexp_reader after = *p;
    size_t count;
    if (!jt_regexp_take(&after, "{"))
        return jt_regexp_is_at(p, "*+?");
    if (!take_repeat_count(&after, &count))
        return false;
    if (jt_regexp_take(&after, ","))
        take_repeat_count(&after, &count);
    return jt_regexp_is_at(&after, "}");
}

static bool read_quantifier(jt_regexp_reader *p, size_t start)
{
    size_t least = 0, most = UNBOUNDED_REPEATS;
    if (p->is_ecma && !is_at_ecma_quantifier(p))
        return true;
    if (jt_regexp_take(p, "+")) {
        least = 1;
    } else if (jt_regexp_take(p, "?")) {
        most = 1;
    } else if (jt_regexp_take(p, "{")) {
        const bool has_least = take_repeat_count(p, &least);
        if (jt_regexp_take(p, ","))
            take_repeat_count(p, &most);
        else
            most = least;
        if (!has_least || most < least || !jt_regexp_take(p, "}"))
            return jt_regexp_refuse(p, "write a repeat as {2}, {2,} or {2,5}, and a brace as \\{");
    } else if (!jt_regexp_take(p, "*")) {
        return true;
    }
    if (p->is_ecma)
        jt_regexp_take(p, "?"); /* a lazy repeat matches the same texts */
    else if (jt_regexp_is_at(p, "?+"))
        return jt_regexp_refuse(
            p,
            "I-Regexp has no lazy or possessive repeats: write * for *? and *+, + for +? and ++");
    return repeat_last_part(p, start, least, most);
}

/* ---- Groups and branches --------------------------------------------------------------------- */

typedef struct regexp_group {
    size_t start;
    size_t branch_start;
    /*
     * The last jump to the group's end, or -1. Until that end is known, each such jump holds the
     * place of the one before it.
     */
    int32_t last_jump;
} regexp_group;

/*
 * The standard's grammar makes ^ and $ plain characters, but its mapping to other dialects leaves
 * them anchors, as JSONPath's test suite expects. So they are anchors at the two ends of a branch.
 */
static bool begin_branch(jt_regexp_reader *p, regexp_group *group)
{
    group->branch_start = p->regexp->state_count;
    jt_regexp_reader after = *p;
    if (p->is_ecma || !jt_regexp_take(&after, "^") || jt_regexp_is_at(&after, "*+?{"))
        return true;
    p->rest = after.rest;
    return append_state(p, (jt_regexp_state){.kind = JT_REGEXP_AT_START});
}

static bool take_end_anchor(jt_regexp_reader *p)
{
    jt_regexp_reader after = *p;
    if (!jt_regexp_take(&after, "$") || (after.rest.len > 0 && !jt_regexp_is_at(&after, "|)")))
        return false;
    p->rest = after.rest;
    return true;
}

static bool begin_regexp_group(jt_regexp_reader *p, regexp_group *group)
{
    *group = (regexp_group){.start = p->regexp->state_count, .last_jump = -1};
    return begin_branch(p, group);
}

static bool begin_another_branch(jt_regexp_reader *p, regexp_group *group)
{
    const size_t start = group->branch_start, next_start = p->regexp->state_count + 2;
    if (!insert_state(p, start, fork_state(start, next_start)) ||
        !append_state(p, (jt_regexp_state){JT_REGEXP_JUMP, .operand = group->last_jump}))
        return false;
    group->last_jump = (int32_t)next_start - 1;
    return begin_branch(p, group);
}

static void end_regexp_group(jt_regexp *regexp, const regexp_group *group)
{
    for (int32_t at = group->last_jump, earlier; at >= 0; at = earlier) {
        earlier = regexp->states[at].operand;
        regexp->states[at].operand = (int32_t)regexp->state_count - at;
    }
}

/* ---- I-Regexp -------------------------------------------------------------------------------- */

/* Anything but a bracket of a group, or a bar. */
static bool read_pattern_piece(jt_regexp_reader *p)
{
    if (take_end_anchor(p))
        return append_state(p, (jt_regexp_state){.kind = JT_REGEXP_AT_END});
    if (jt_regexp_is_at(p, "*+?{"))
        return jt_regexp_refuse(p, "a quantifier has nothing to repeat: write .* for any text, or "
                                   "a backslash before the character itself");
    if (jt_regexp_is_at(p, ")]}"))
        return jt_regexp_refuse(p, "a ), ] or } that closes nothing needs a backslash");
    jt_regexp_state state;
    return jt_regexp_read_one_character(p, &state) && append_state(p, state) &&
           read_quantifier(p, p->regexp->state_count - 1);
}

/* After the (? that begins a group, which only other dialects have. */
static const char *advice_on_group(const jt_regexp_reader *p)
{
    if (jt_regexp_starts_with(p, "=") || jt_regexp_starts_with(p, "!") ||
        jt_regexp_starts_with(p, "<=") || jt_regexp_starts_with(p, "<!"))
        return "I-Regexp has no lookahead or lookbehind: write two tests, as in search(@, 'a') && "
               "!search(@, 'ab')";
    if (jt_regexp_starts_with(p, "i"))
        return "I-Regexp has no (?i): write both cases, as in [Ee]rror";
    if (jt_regexp_starts_with(p, "s"))
        return "I-Regexp has no (?s): write (.|\\n|\\r) for any character";
    return "I-Regexp has no (?:, named groups or flags: write a plain group, as in (ab)";
}

static bool read_whole_pattern(jt_regexp_reader *p)
{
    regexp_group groups[JT_REGEXP_MAX_NESTING + 1]; /* the first is the pattern itself */
    size_t depth = 0;
    bool is_read = begin_regexp_group(p, groups);
    while (is_read && p->rest.len > 0) {
        if (jt_regexp_take(p, "(")) {
            if (jt_regexp_take(p, "?"))
                return jt_regexp_refuse(p, advice_on_group(p));
            if (++depth == JT_COUNT_OF(groups))
                return jt_regexp_fail(p, JT_ERR_DEPTH,
                                      "the pattern has more than 64 groups inside one another");
            is_read = begin_regexp_group(p, &groups[depth]);
        } else if (jt_regexp_take(p, "|")) {
            is_read = begin_another_branch(p, &groups[depth]);
        } else if (depth > 0 && jt_regexp_take(p, ")")) {
            end_regexp_group(p->regexp, &groups[depth]);
            is_read = read_quantifier(p, groups[depth--].start);
        } else {
            is_read = read_pattern_piece(p);
        }
    }
    if (!is_read)
        return false;
    if (depth > 0)
        return jt_regexp_refuse(p, "a ( in the pattern is not closed");
    end_regexp_group(p->regexp, groups);
    return append_state(p, (jt_regexp_state){.kind = JT_REGEXP_ACCEPT});
}

/* ---- ECMA-262 -------------------------------------------------------------------------------- */

typedef struct ecma_group {
    regexp_group branches;
    bool is_lookaround, is_negative;
    bool is_reversed; /* the nearest lookaround around its parts is a lookahead */
} ecma_group;

static void reverse_states(jt_regexp_state *first, jt_regexp_state *end)
{
    for (; end - first > 1; first++) {
        const jt_regexp_state last = *--end;
        *end = *first;
        *first = last;
    }
}

/* The last part begins at `start`. In a reversed group, it changes places with those before it. */
static bool place_last_part(jt_regexp_reader *p, const ecma_group *group, size_t start)
{
    enum { MOVES_A_PART = 64 };
    if (!group->is_reversed || start == p->regexp->state_count)
        return true;
    jt_regexp_state *const states = p->regexp->states;
    const size_t first = group->branches.branch_start, end = p->regexp->state_count;
    reverse_states(states + first, states + start);
    reverse_states(states + start, states + end);
    reverse_states(states + first, states + end);
    return jt_regexp_spend(p, (end - first) / MOVES_A_PART);
}

static bool append_condition(jt_regexp_reader *p, size_t number, bool is_negative)
{
    p->regexp->has_conditions = true;
    return append_state(p, (jt_regexp_state){is_negative ? JT_REGEXP_UNLESS : JT_REGEXP_IF,
                                             .operand = (int32_t)number});
}

/* Moves the states of a finished group out to a lookaround, and leaves a condition for them. */
static bool extract_lookaround(jt_regexp_reader *p, const ecma_group *group)
{
    jt_regexp *const regexp = p->regexp;
    if (regexp->lookaround_count == JT_REGEXP_MAX_LOOKAROUNDS)
        return jt_regexp_fail(p, JT_ERR_TOO_LARGE, "the pattern has more than 31 lookarounds");
    if (!append_state(p, (jt_regexp_state){.kind = JT_REGEXP_ACCEPT}))
        return false;
    if (regexp->lookaround_count == regexp->lookaround_capacity) {
        jt_regexp_lookaround *const grown = jt_grow(p->heap, regexp->lookarounds, NULL,
                                                    sizeof *grown, &regexp->lookaround_capacity);
        if (!grown)
            return jt_regexp_fail(p, p->heap->failure, NULL);
        regexp->lookarounds = grown;
    }
    const size_t start = group->branches.start, count = regexp->state_count - start;
    jt_regexp_state *const states = jt_heap_allocate(p->heap, count * sizeof *states);
    if (!states)
        return jt_regexp_fail(p, p->heap->failure, NULL);
    memcpy(states, regexp->states + start, count * sizeof *states);
    regexp->lookarounds[regexp->lookaround_count++] =
        (jt_regexp_lookaround){states, count, group->is_reversed};
    regexp->state_count = start;
    return append_condition(p, regexp->lookaround_count, group->is_negative);
}

/* After its bracket. Nothing is captured, so the name of a group is only passed. */
static bool begin_ecma_group(jt_regexp_reader *p, ecma_group *group, const ecma_group *outer)
{
    *group = (ecma_group){.is_reversed = outer->is_reversed};
    if (jt_regexp_take(p, "?") && !jt_regexp_take(p, ":")) {
        const bool has_angle = jt_regexp_take(p, "<");
        group->is_negative = jt_regexp_is_at(p, "!");
        group->is_lookaround = jt_regexp_take(p, "=!");
        const size_t left = p->rest.len;
        if (group->is_lookaround)
            group->is_reversed = !has_angle;
        else if (!has_angle)
            return jt_regexp_refuse(p, "(? must go on with :, =, !, <=, <! or <name>: flags such "
                                       "as (?i) are not supported");
        while (!group->is_lookaround && p->rest.len > 0 && !jt_regexp_is_at(p, "<>()[]{}|*+?.^"))
            jt_regexp_next(p);
        if (!group->is_lookaround && (p->rest.len == left || !jt_regexp_take(p, ">")))
            return jt_regexp_refuse(p, "write a named group as (?<name>...)");
    }
    return begin_regexp_group(p, &group->branches);
}

/* Anything but a bracket of a group, or a bar. */
static bool read_ecma_piece(jt_regexp_reader *p)
{
    if (jt_regexp_is_at(p, "^$"))
        return append_state(p,
                            (jt_regexp_state){.kind = jt_regexp_next(p) == '^' ? JT_REGEXP_AT_START
                                                                               : JT_REGEXP_AT_END});
    if (jt_regexp_starts_with(p, "\\b") || jt_regexp_starts_with(p, "\\B")) {
        jt_regexp_next(p);
        return append_condition(p, 0, jt_regexp_next(p) == 'B');
    }
    if (is_at_ecma_quantifier(p))
        return jt_regexp_refuse(p, "a quantifier has nothing to repeat: write .* for any text, or "
                                   "a backslash before the character itself");
    if (jt_regexp_starts_with(p, "{,"))
        return jt_regexp_refuse(p, "write {0,5} for at most five, and a brace as \\{");
    if (jt_regexp_is_at(p, ")"))
        return jt_regexp_refuse(p, "a ) that closes nothing needs a backslash");
    jt_regexp_state state;
    return jt_regexp_read_one_ecma_character(p, &state) && append_state(p, state) &&
           read_quantifier(p, p->regexp->state_count - 1);
}

static bool read_ecma_pattern(jt_regexp_reader *p)
{
    ecma_group groups[JT_REGEXP_MAX_NESTING + 1] = {0}; /* the first is the pattern itself */
    ecma_group *group = groups;
    bool is_read = begin_regexp_group(p, &group->branches);
    while (is_read && p->rest.len > 0) {
        if (jt_regexp_take(p, "(")) {
            if (++group == groups + JT_COUNT_OF(groups))
                return jt_regexp_fail(p, JT_ERR_DEPTH,
                                      "the pattern has more than 64 groups inside one another");
            is_read = begin_ecma_group(p, group, group - 1);
        } else if (jt_regexp_take(p, "|")) {
            is_read = begin_another_branch(p, &group->branches);
        } else if (group > groups && jt_regexp_take(p, ")")) {
            const ecma_group *const inner = group--;
            end_regexp_group(p->regexp, &inner->branches);
            is_read = (inner->is_lookaround ? extract_lookaround(p, inner)
                                            : read_quantifier(p, inner->branches.start)) &&
                      place_last_part(p, group, inner->branches.start);
        } else {
            const size_t start = p->regexp->state_count;
            is_read = read_ecma_piece(p) && place_last_part(p, group, start);
        }
    }
    if (!is_read)
        return false;
    if (group > groups)
        return jt_regexp_refuse(p, "a ( in the pattern is not closed");
    end_regexp_group(p->regexp, &group->branches);
    return append_state(p, (jt_regexp_state){.kind = JT_REGEXP_ACCEPT});
}

/* ---- Where a match can begin ----------------------------------------------------------------- */

/* One pass forwards is enough: a fork leads back only to the start of a part that was passed. */
static void find_first_bytes(jt_regexp *regexp)
{
    enum { FIRST_LEAD_BYTE = 0xC0 };
    jt_regexp_class all = {0}; /* its `ascii` gathers the classes that come first */
    bool has_class = false;
    memset(regexp->can_begin, 0, sizeof regexp->can_begin);
    regexp->states[0].comes_first = true;
    for (size_t i = 0; i < regexp->state_count; i++) {
        jt_regexp_state *const state = &regexp->states[i];
        if (!state->comes_first)
            continue;
        if (state->kind == JT_REGEXP_FORK)
            state[1].comes_first = true;
        if (state->kind == JT_REGEXP_FORK || state->kind == JT_REGEXP_JUMP) {
            state[state->operand].comes_first = true;
        } else if (state->kind == JT_REGEXP_CHARACTER) {
            uint8_t bytes[4];
            jt_put_utf8(bytes, (uint32_t)state->operand);
            regexp->can_begin[bytes[0]] = true;
        } else if (state->kind == JT_REGEXP_CLASS) {
            all.ascii[0] |= regexp->classes[state->operand].ascii[0];
            all.ascii[1] |= regexp->classes[state->operand].ascii[1];
            has_class = true;
        }
    }
    for (size_t byte = 0; has_class && byte < JT_COUNT_OF(regexp->can_begin); byte++)
        if (byte < 0x80 ? all.ascii[byte / 64] >> byte % 64 & 1 : byte >= FIRST_LEAD_BYTE)
            regexp->can_begin[byte] = true;
}

jt_status jt_regexp_compile(jt_regexp *regexp, jt_str pattern, jt_heap *heap, size_t *room,
                            jt_error *err)
{
    jt_regexp_reader p = {pattern, regexp, heap, *room, err, .is_ecma = false};
    regexp->state_count = regexp->class_count = regexp->range_count = 0;
    const bool is_read = read_whole_pattern(&p);
    *room = p.room;
    if (!is_read)
        return err->status;
    find_first_bytes(regexp);
    return JT_OK;
}

jt_status jt_regexp_compile_ecma(jt_regexp *regexp, jt_str pattern, jt_heap *heap, size_t *room,
                                 jt_error *err)
{
    jt_regexp_reader p = {pattern, regexp, heap, *room, err, .is_ecma = true};
    const bool is_read = read_ecma_pattern(&p);
    *room = p.room;
    if (!is_read)
        return err->status;
    find_first_bytes(regexp);
    return JT_OK;
}
