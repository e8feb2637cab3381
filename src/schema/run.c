/*
 * Running programs, without recursion. All that must still hold lies on a stack of tasks, and the
 * value is valid once that is empty. So the first test that fails settles the verdict, unless it is
 * within an attempt, as a branch of an anyOf is. Then only the tasks of that attempt are dropped,
 * and the one below them is told.
 */
#include "schema/validator.h"

typedef struct schema_task {
    const jt_instruction *at;
    const uint64_t *slot;
    size_t index; /* for an instruction that resumes: the next element, or its first mark */
} schema_task;

typedef struct schema_attempt {
    size_t tasks, marks; /* the heights of those stacks when it began */
    size_t successes;    /* of the earlier attempts of the same instruction */
    const jt_alternative *next_branch;
} schema_attempt;

/* What stays in registers. */
typedef struct schema_machine {
    jt_validator *v;
    const jt_instruction *at;
    const uint64_t *slot;
    size_t index; /* of the task at hand */
    bool held;    /* for an instruction that resumes: the result of its attempt */
} schema_machine;

typedef enum step_outcome {
    STEP_FAILS,
    STEP_HOLDS,  /* go on with the next instruction */
    STEP_JUMPS,  /* go on with m->at and m->slot */
    STEP_DEFERS, /* all that is left of this program is on the stack */
} step_outcome;

/* ---- Tests of one value: quick ways to what jt_value_satisfies would say --------------------- */

/* Rounding keeps the order, so only a number that rounds like the bound needs its digits. */
JT_ALWAYS_INLINE bool is_within(jt_validator *v, const jt_schema_rule *bound, const uint64_t *slot)
{
    if (*slot >= JT_TAPE_DOUBLE || jt_tape_is_small_integer(*slot)) {
        const double x =
            *slot >= JT_TAPE_DOUBLE ? jt_tape_double(*slot) : (double)jt_small_integer_of(*slot);
        if (__builtin_isless(x, bound->nearest))
            return bound->orders & JT_IF_LESS;
        if (__builtin_isgreater(x, bound->nearest))
            return bound->orders & JT_IF_GREATER;
    }
    return jt_value_satisfies(v, bound, slot);
}

JT_ALWAYS_INLINE bool is_listed(jt_validator *v, const jt_schema_rule *rule, const uint64_t *slot)
{
    if (jt_tape_is_string(*slot)) {
        const jt_str text = jt_tape_string(v->doc, *slot);
        v->work -= (int64_t)(text.len / 8);
        return jt_find_name(&rule->names, v->seed, text);
    }
    if (!jt_tape_is_small_integer(*slot) || !rule->integers)
        return jt_value_satisfies(v, rule, slot);
    size_t i = 0;
    while (i < rule->most && rule->integers[i] != *slot)
        i++;
    v->work -= (int64_t)(i / 4);
    return i < rule->most;
}

JT_ALWAYS_INLINE bool passes_test(jt_validator *v, const jt_instruction *at, const uint64_t *slot)
{
    const jt_schema_rule *const rule = at->rule;
    if (at->op == JT_DO_ENUM)
        return is_listed(v, rule, slot);
    if (at->op == JT_DO_PATTERN)
        return jt_pattern_finds(v, rule->pattern, jt_tape_string(v->doc, *slot));
    if (at->op == JT_DO_BOUND)
        return is_within(v, rule, slot);
    if (at->op == JT_DO_LENGTH) {
        const size_t bytes = jt_tape_string(v->doc, *slot).len; /* from 1 to 4 for a character */
        if (bytes <= rule->most && (bytes + 3) / 4 >= rule->least)
            return true;
    }
    return at->op != JT_DO_REJECT && jt_value_satisfies(v, rule, slot);
}

JT_NOINLINE static bool passes_simple_program(jt_validator *v, const jt_instruction *at,
                                              const uint64_t *slot)
{
    for (; passes_test(v, at, slot) && (v->work--, jt_has_work_left(v)); at++)
        if (at->is_last)
            return true;
    return false;
}

/* ---- The stacks ------------------------------------------------------------------------------ */

JT_ALWAYS_INLINE bool push_task(jt_validator *v, const jt_instruction *at, const uint64_t *slot,
                                size_t index)
{
    schema_task *const task = jt_push(v, &v->tasks, sizeof *task);
    if (jt_likely(task))
        *task = (schema_task){at, slot, index};
    return task != NULL;
}

/* Puts off the instructions after the one at hand. */
JT_ALWAYS_INLINE bool defer_the_rest(const schema_machine *m)
{
    return m->at->is_last || push_task(m->v, m->at + 1, m->slot, 0);
}

JT_ALWAYS_INLINE step_outcome jump_to(schema_machine *m, const jt_instruction *program,
                                      const uint64_t *slot)
{
    m->at = program;
    m->slot = slot;
    return program ? STEP_JUMPS : STEP_DEFERS;
}

/* Runs a program for the same value, and then the rest of this one. */
JT_ALWAYS_INLINE step_outcome call_program(schema_machine *m, const jt_instruction *program)
{
    return !program ? STEP_HOLDS : defer_the_rest(m) ? jump_to(m, program, m->slot) : STEP_FAILS;
}

/* Runs a program whose result comes back to the instruction at hand. */
JT_ALWAYS_INLINE step_outcome begin_attempt(schema_machine *m, const jt_instruction *program,
                                            const uint64_t *slot, size_t successes,
                                            const jt_alternative *next_branch)
{
    jt_validator *const v = m->v;
    schema_attempt *attempt;
    if (!push_task(v, m->at, m->slot, m->index) ||
        !(attempt = jt_push(v, &v->attempts, sizeof *attempt)))
        return STEP_FAILS;
    *attempt = (schema_attempt){v->tasks.count, v->marks.count, successes, next_branch};
    return jump_to(m, program, slot);
}

JT_ALWAYS_INLINE const schema_attempt *end_attempt(jt_validator *v)
{
    return (const schema_attempt *)v->attempts.items + --v->attempts.count;
}

/* Tests a child at once if that is simple, so that a wrong one spares the work on its siblings. */
JT_ALWAYS_INLINE bool defer_child(jt_validator *v, const jt_subschema *schema, const uint64_t *slot)
{
    const jt_instruction *const program = schema->programs[jt_kind_of(*slot)];
    return !program || (program->is_simple ? passes_simple_program(v, program, slot)
                                           : push_task(v, program, slot, 0));
}

/* ---- Marks ----------------------------------------------------------------------------------- */

/* A mark costs as many steps as it has bytes, so that work bounds this stack too. */
static bool mark_children(jt_validator *v, size_t begin, size_t end)
{
    jt_mark *const mark = jt_push(v, &v->marks, sizeof *mark);
    if (mark)
        *mark = (jt_mark){begin, end};
    v->work -= (int64_t)sizeof *mark;
    return mark != NULL;
}

static bool mark_evaluated(jt_validator *v, const jt_schema_rule *rule, const uint64_t *slot)
{
    const size_t count = jt_tape_count(*slot);
    if (rule->other || rule->op == JT_DO_ITEMS)
        return mark_children(v, 0, rule->other ? count : jt_min(count, rule->part_count));
    size_t begin = 0, i = 0;
    for (jt_iter it = jt_inline_iterate(jt_value_at(v->doc, slot)); jt_inline_next(&it); i++) {
        const jt_listed_name *const name = jt_find_name(&rule->names, v->seed, it.key);
        bool is_evaluated = name && name->schema;
        for (size_t j = 0; j < rule->part_count && !is_evaluated && jt_has_work_left(v); j++)
            is_evaluated = jt_pattern_finds(v, rule->patterns[j], it.key);
        if (v->failure || (!is_evaluated && begin < i && !mark_children(v, begin, i)))
            return false;
        begin = is_evaluated ? begin : i + 1;
    }
    return begin == count || mark_children(v, begin, count);
}

const char *jt_take_marks(jt_validator *v, size_t first, size_t children)
{
    if (!jt_grow_stack(v, &v->cells, children))
        return NULL;
    char *const is_marked = memset(v->cells.items, 0, children);
    for (v->work -= (int64_t)children; v->marks.count > first;) {
        const jt_mark mark = ((const jt_mark *)v->marks.items)[--v->marks.count];
        memset(is_marked + mark.begin, 1, mark.end - mark.begin);
        v->work -= (int64_t)((mark.end - mark.begin) / 64);
        if (!jt_has_work_left(v))
            return NULL;
    }
    return is_marked;
}

static bool defer_unevaluated(jt_validator *v, const jt_instruction *at, const uint64_t *slot,
                              size_t first_mark)
{
    const char *is_marked = jt_take_marks(v, first_mark, jt_tape_count(*slot));
    if (!is_marked)
        return false;
    for (jt_iter it = jt_inline_iterate(jt_value_at(v->doc, slot)); jt_inline_next(&it);)
        if (!*is_marked++ && !defer_child(v, at->rule->other, it.value.slot_))
            return false;
    return !at->marks || mark_children(v, 0, jt_tape_count(*slot));
}

/* ---- Objects --------------------------------------------------------------------------------- */

/* For a member that patterns may apply to. `name` may be NULL. */
static bool defer_by_patterns(jt_validator *v, const jt_schema_rule *rule,
                              const jt_listed_name *name, jt_str key, const uint64_t *slot)
{
    bool is_evaluated = name && name->schema;
    if (is_evaluated && !defer_child(v, name->schema, slot))
        return false;
    for (size_t i = 0; i < rule->part_count; i++) {
        const bool matches = jt_pattern_finds(v, rule->patterns[i], key);
        if (v->failure || !jt_has_work_left(v) ||
            (matches && !defer_child(v, rule->parts[i], slot)))
            return false;
        is_evaluated |= matches;
    }
    return is_evaluated || !rule->other || defer_child(v, rule->other, slot);
}

static uint32_t next_stamp(jt_validator *v)
{
    if (jt_unlikely(++v->stamp == 0)) {
        memset(v->stamps, 0, v->stamp_count * sizeof *v->stamps);
        v->stamp = 1;
    }
    return v->stamp;
}

/*
 * One pass over the keys, which leaves a task for each value that its kind does not settle. It goes
 * on after a failure, because a repeated key must be found even under a "not". A key whose stamp is
 * already this pass's may be one, and then the exact search decides.
 */
JT_ALWAYS_INLINE bool defer_members(jt_validator *v, const jt_schema_rule *rule,
                                    const uint64_t *object, size_t slot_words)
{
    const uint32_t stamp = next_stamp(v);
    const uint64_t word = *object;
    const size_t count = jt_tape_count(word);
    size_t required = 0;
    bool holds = true, may_repeat = false;
    for (size_t done = 0; done < count;) {
        const jt_tape_run run = jt_likely(jt_is_short_container(word))
                                    ? (jt_tape_run){count, jt_tape_body(word)}
                                    : jt_tape_run_from(word, done, 2 * slot_words);
        const uint64_t *const end = run.first + run.count * 2 * slot_words;
        done += run.count;
        for (const uint64_t *slot = run.first; slot != end; slot += 2 * slot_words) {
            const jt_str key = jt_tape_string(v->doc, *slot);
            const jt_hashed_text h = jt_hash_text(v->seed, key);
            const jt_listed_name *const name = *jt_cell_of_name(&rule->names, key, h);
            uint32_t *const seen = &v->stamps[name ? JT_HASHED_STAMPS + (size_t)name->number
                                                   : h.hash % JT_HASHED_STAMPS];
            if (jt_unlikely(*seen == stamp))
                may_repeat = true;
            *seen = stamp;
            if (jt_unlikely(key.len > 16))
                v->work -= (int64_t)(key.len / 8);
            if (name)
                required += name->is_required;
            const uint64_t *const value = slot + slot_words;
            if (jt_unlikely(!holds))
                continue;
            if (jt_likely(name && name->is_plain))
                holds = defer_child(v, name->schema, value);
            else if (rule->part_count == 0)
                holds = !rule->other || defer_child(v, rule->other, value);
            else
                holds = defer_by_patterns(v, rule, name, key, value);
        }
    }
    v->work -= (int64_t)count;
    return (!may_repeat || jt_has_distinct_keys(v, rule, object)) && holds &&
           required == rule->least;
}

/* The commonest loop of all gets the registers to itself, and a constant size of slot. */
JT_NOINLINE static bool defer_members_of(jt_validator *v, const jt_schema_rule *rule,
                                         const uint64_t *object)
{
    return v->doc->head.slot_words == 1 ? defer_members(v, rule, object, 1)
                                        : defer_members(v, rule, object, 2);
}

static bool defer_keys(jt_validator *v, const jt_schema_rule *rule, const uint64_t *object)
{
    v->work -= (int64_t)jt_tape_count(*object);
    for (jt_iter it = jt_inline_iterate(jt_value_at(v->doc, object)); jt_inline_next(&it);)
        if (!defer_child(v, rule->other, it.value.slot_ - v->doc->head.slot_words))
            return false;
    return true;
}

static const uint64_t *find_value_of_key(jt_validator *v, const uint64_t *object, jt_str key)
{
    v->work -= (int64_t)((uint64_t)jt_tape_count(*object) * (1 + key.len / 32));
    return jt_find_member(v->doc, *object, key, key.len, jt_same_key);
}

/*
 * A branch that the tag rules out would have looked for repeated keys. Any other branch that
 * restricts the tag will, so they are looked for here only if none of those is left.
 */
const jt_alternative *jt_branches_for(jt_validator *v, const jt_instruction *at,
                                      const uint64_t *object, const uint64_t **tag)
{
    const jt_choice *const choice = at->choice;
    *tag = choice->tag.ptr ? find_value_of_key(v, object, choice->tag) : NULL;
    if (!*tag || !jt_tape_is_string(**tag))
        return choice->branches;
    const jt_str text = jt_tape_string(v->doc, **tag);
    const jt_listed_name *const name = jt_find_name(&choice->by_tag, v->seed, text);
    v->work -= (int64_t)(text.len / 8);
    return name                                        ? name->branches
           : jt_has_distinct_keys(v, at->rule, object) ? choice->untagged
                                                       : NULL;
}

/* ---- Instructions that resume ---------------------------------------------------------------- */

/* Tests the simple elements, and jumps to the first other one. */
JT_ALWAYS_INLINE step_outcome resume_items(schema_machine *m)
{
    const jt_schema_rule *const rule = m->at->rule;
    const size_t step = m->v->doc->head.slot_words, all = jt_tape_count(*m->slot);
    const size_t count = rule->other ? all : jt_min(all, rule->part_count);
    for (size_t i = m->index; i < count;) {
        const jt_tape_run run = jt_tape_run_from(*m->slot, i, step);
        const size_t end = jt_min(i + run.count, count);
        for (const uint64_t *slot = run.first; i < end; slot += step) {
            const jt_subschema *const schema = i < rule->part_count ? rule->parts[i] : rule->other;
            const jt_instruction *const program = schema->programs[jt_kind_of(*slot)];
            i++;
            if (program && program->is_simple && !passes_simple_program(m->v, program, slot))
                return STEP_FAILS;
            if (program && !program->is_simple)
                return (i == count ? defer_the_rest(m) : push_task(m->v, m->at, m->slot, i))
                           ? jump_to(m, program, slot)
                           : STEP_FAILS;
        }
    }
    return STEP_HOLDS;
}

JT_ALWAYS_INLINE step_outcome resume_contains(schema_machine *m, size_t found)
{
    const jt_schema_rule *const rule = m->at->rule;
    const bool is_enough = found >= rule->least && rule->most == SIZE_MAX && !m->at->marks;
    if (is_enough || found > rule->most || m->index == jt_tape_count(*m->slot))
        return found >= rule->least && found <= rule->most ? STEP_HOLDS : STEP_FAILS;
    const uint64_t *const slot = jt_tape_child(*m->slot, m->index++, m->v->doc->head.slot_words);
    return begin_attempt(m, rule->other->programs[jt_kind_of(*slot)], slot, found, NULL);
}

/* The last branch needs no attempt if none has held: its result is that of the choice. */
JT_ALWAYS_INLINE step_outcome resume_choice(schema_machine *m, const jt_alternative *branch,
                                            size_t successes)
{
    const uint64_t most = m->at->rule->most;
    if (!branch || successes > most || (successes > 0 && most > 1 && !m->at->marks))
        return successes > 0 && successes <= most ? STEP_HOLDS : STEP_FAILS;
    if (successes == 0 && !branch->next)
        return call_program(m, branch->program);
    return begin_attempt(m, branch->program, m->slot, successes, branch->next);
}

/* ---- The machine ----------------------------------------------------------------------------- */

JT_ALWAYS_INLINE step_outcome holds_if(bool condition)
{
    return condition ? STEP_HOLDS : STEP_FAILS;
}

JT_ALWAYS_INLINE step_outcome execute_instruction(schema_machine *m)
{
    jt_validator *const v = m->v;
    const jt_instruction *const at = m->at;
    const jt_schema_rule *const rule = at->rule;
    const uint64_t *const slot = m->slot, *tag;
    const schema_attempt *attempt;
    switch ((jt_schema_op)at->op) {
    case JT_DO_COUNT:
        return holds_if(jt_tape_count(*slot) >= rule->least && jt_tape_count(*slot) <= rule->most);
    case JT_DO_MEMBERS:
        return defer_the_rest(m) && defer_members_of(v, rule, slot) ? STEP_DEFERS : STEP_FAILS;
    case JT_DO_NAMES:
        return defer_the_rest(m) && defer_keys(v, rule, slot) ? STEP_DEFERS : STEP_FAILS;
    case JT_DO_ITEMS:
        m->at++;
        m->index = 0;
        v->work -= (int64_t)(jt_tape_count(*slot) / 2);
        __attribute__((fallthrough));
    case JT_RESUME_ITEMS:
        return resume_items(m);
    case JT_DO_CONTAINS:
        m->at++;
        m->index = 0;
        return resume_contains(m, 0);
    case JT_RESUME_CONTAINS:
        attempt = end_attempt(v);
        if (m->held && at->marks && !mark_children(v, m->index - 1, m->index))
            return STEP_FAILS;
        return resume_contains(m, attempt->successes + m->held);
    case JT_DO_ALL:
        return call_program(m, at->then);
    case JT_DO_DEPENDENT:
        return call_program(m, find_value_of_key(v, slot, rule->key) ? at->then : NULL);
    case JT_DO_NOT:
    case JT_DO_IF:
        m->at++;
        return begin_attempt(m, at->then, slot, 0, NULL);
    case JT_RESUME_NOT:
        end_attempt(v);
        return holds_if(!m->held);
    case JT_RESUME_IF:
        end_attempt(v);
        return call_program(m, m->held ? at->then : at->otherwise);
    case JT_DO_CHOICE:
        m->at++;
        return resume_choice(
            m, at->choice->tag.ptr ? jt_branches_for(v, at, slot, &tag) : at->choice->branches, 0);
    case JT_RESUME_CHOICE:
        attempt = end_attempt(v);
        return resume_choice(m, attempt->next_branch, attempt->successes + m->held);
    case JT_DO_UNEVALUATED:
        return push_task(v, at + 1, slot, v->marks.count) ? jump_to(m, at->then, slot) : STEP_FAILS;
    case JT_RESUME_UNEVALUATED:
        return defer_the_rest(m) && defer_unevaluated(v, at, slot, m->index) ? STEP_DEFERS
                                                                             : STEP_FAILS;
    case JT_DO_MARK:
        return holds_if(mark_evaluated(v, rule, slot));
    default:
        return holds_if(passes_test(v, at, slot));
    }
}

bool jt_run_program(jt_validator *v, const jt_instruction *program, const uint64_t *slot)
{
    schema_machine m = {v, program, slot, 0, true};
    v->tasks.count = v->attempts.count = v->marks.count = 0;
    if (!program)
        return true;
    for (;;) {
        if (jt_unlikely(--v->work < 0) && !jt_get_more_work(v))
            return false;
        const step_outcome outcome = execute_instruction(&m);
        if (outcome == STEP_JUMPS)
            continue;
        if (outcome == STEP_HOLDS && !m.at->is_last) {
            m.at++;
            continue;
        }
        m.held = outcome != STEP_FAILS;
        if (!m.held) {
            if (v->attempts.count == 0 || v->failure)
                return false;
            const schema_attempt *const attempt =
                (const schema_attempt *)v->attempts.items + v->attempts.count - 1;
            v->tasks.count = attempt->tasks;
            v->marks.count = attempt->marks;
        } else if (v->tasks.count == 0) {
            return !v->failure;
        }
        const schema_task *const task = (const schema_task *)v->tasks.items + --v->tasks.count;
        m.at = task->at;
        m.slot = task->slot;
        m.index = task->index;
    }
}
