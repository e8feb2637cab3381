/*
 * A validation under way. A test that returns false has either found the value wanting, or has set
 * `failure`. A failure ends the whole validation, so no "not" can turn it into a verdict.
 */
#ifndef JT_SCHEMA_VALIDATOR_H
#define JT_SCHEMA_VALIDATOR_H

#include "document/equal.h"
#include "schema/program.h"

/* An array that grows, and is kept from one validation to the next. */
typedef struct jt_kept_stack {
    void *items;
    size_t count;
    size_t size; /* in bytes */
} jt_kept_stack;

/* Children `begin` to `end - 1` of the container at hand have been evaluated. */
typedef struct jt_mark {
    size_t begin, end;
} jt_mark;

/* A key that a rule does not name gets the stamp that its hash picks among this many. */
#ifdef JT_TINY
enum { JT_HASHED_STAMPS = 4 };
#else
enum { JT_HASHED_STAMPS = 2048 };
#endif

struct jt_validator {
    const jt_schema *schema;
    jt_hash_seed seed;
    const jt_doc *doc;
    int64_t work;
    bool may_get_more_work;
    jt_status failure;          /* JT_ERR_DUPLICATE_KEY, with the next field, for a repeated key */
    const uint64_t *repeated;   /* the value of a member whose key comes again */
    const jt_schema_rule *rule; /* the last to have looked for one */

    jt_kept_stack tasks, attempts, marks;      /* of run.c */
    jt_kept_stack walk, cells;                 /* of values.c */
    jt_kept_stack frames, violations, pending; /* of explain.c */
    jt_pool texts;                             /* of the violations; its heap is the validator's */
    jt_regexp_memory regexp_memory;
    jt_comparison comparison;

    /* Each pass over an object has a new `stamp`, and gives it to each key that it meets. */
    uint32_t stamp;
    size_t stamp_count;
    uint32_t stamps[]; /* the hashed ones, and then one for each name of a rule */
};

/* ---- values.c: work, memory, and the rules that look at one value ---------------------------- */

/* Once the work has run out: gives the default's share for the document, or sets `failure`. */
bool jt_get_more_work(jt_validator *v);

static inline bool jt_has_work_left(jt_validator *v)
{
    return jt_likely(v->work >= 0) || jt_get_more_work(v);
}

bool jt_grow_stack(jt_validator *v, jt_kept_stack *stack, size_t size);

/* Room for one more item, or NULL. */
JT_ALWAYS_INLINE void *jt_push(jt_validator *v, jt_kept_stack *stack, size_t item_size)
{
    const size_t used = stack->count * item_size;
    if (jt_unlikely(used + item_size > stack->size) && !jt_grow_stack(v, stack, used + item_size))
        return NULL;
    stack->count++;
    return (char *)stack->items + used;
}

/* Sets `failure` if the object has a repeated key. */
bool jt_has_distinct_keys(jt_validator *v, const jt_schema_rule *rule, const uint64_t *object);

bool jt_pattern_finds_slowly(jt_validator *v, const jt_schema_pattern *pattern, jt_str text);

JT_ALWAYS_INLINE bool jt_pattern_finds(jt_validator *v, const jt_schema_pattern *pattern,
                                       jt_str text)
{
    const size_t answer = jt_dfa_search(&pattern->dfa, text);
    v->work -= 1 + (int64_t)text.len;
    return answer == JT_DFA_NO_ANSWER ? jt_pattern_finds_slowly(v, pattern, text)
                                      : answer == JT_DFA_MATCH;
}

size_t jt_length_in_characters(jt_str text);

/* If two elements are equal, `pair` gets their indices. */
bool jt_has_unique_items(jt_validator *v, const jt_schema_rule *rule, const uint64_t *array,
                         size_t pair[2]);

/* For a rule up to JT_DO_UNIQUE, and a value of one of its kinds. */
bool jt_value_satisfies(jt_validator *v, const jt_schema_rule *rule, const uint64_t *slot);

/* ---- run.c ----------------------------------------------------------------------------------- */

/* Whether the program holds. One for a marked kind leaves its marks in v->marks. */
bool jt_run_program(jt_validator *v, const jt_instruction *program, const uint64_t *slot);

/* The branches of a choice that an object's tag leaves. *tag gets that member's value, or NULL. */
const jt_alternative *jt_branches_for(jt_validator *v, const jt_instruction *choice,
                                      const uint64_t *object, const uint64_t **tag);

/* Takes the marks from `first` on, and gives a byte for each child: 0 if it has none. Or NULL. */
const char *jt_take_marks(jt_validator *v, size_t first, size_t children);

/* ---- explain.c ------------------------------------------------------------------------------- */

/* Lists the violations of an invalid value. Returns JT_ERR_INVALID, unless memory runs out. */
jt_status jt_list_violations(jt_validator *v, const uint64_t *slot, size_t most);

#endif
