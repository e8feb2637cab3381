/*
 * A validation under way. A test that returns false has either found the value invalid, or has set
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

/* If two elements are equal, `pair` gets their indices. */
bool jt_has_unique_items(jt_validator *v, const jt_schema_rule *rule, const uint64_t *array,
                         size_t pair[2]);

/* For a rule up to JT_DO_UNIQUE, and a value of one of its kinds. */
bool jt_value_satisfies(jt_validator *v, const jt_schema_rule *rule, const uint64_t *slot);

/* ---- run.c ----------------------------------------------------------------------------------- */

/* Whether the program holds. One for a marked kind leaves its marks in v->marks. */
bool jt_run_program(jt_validator *v, const jt_instruction *program, const uint64_t *slot);

/* The branches of a choice that an object's tag leaves. *tag gets that member's value, or NULL. */
const jt_alternative *jt_branches_for(jt_validator *v, const jt_instruction *at,
                                      const uint64_t *object, const uint64_t **tag);

/* Takes the marks from `first` on, and gives a byte for each child: 0 if it has none. Or NULL. */
const char *jt_take_marks(jt_validator *v, size_t first, size_t children);

/* ---- explain.c, which finds violations, and violations.c, which words them ------------------- */

/* How a frame's value is reached from that of the frame below. */
typedef enum jt_way { JT_SAME_VALUE, JT_BY_KEY, JT_BY_INDEX, JT_KEY_ITSELF } jt_way;

/* A frame: a subschema that must hold for a value. The frames below lead to that value. */
typedef struct jt_explained {
    const jt_schema_rule *rule; /* the one at hand; NULL after the last */
    const uint64_t *slot;
    jt_way way;
    size_t index;
    const jt_instruction *program;
    size_t earlier;     /* the violations that were found before it */
    size_t child, part; /* how far the rule has come */
    bool is_matched;    /* a pattern has matched that child's key */
} jt_explained;

static inline jt_explained *jt_top_frame(const jt_validator *v)
{
    return (jt_explained *)v->frames.items + v->frames.count - 1;
}

typedef struct jt_explainer {
    jt_validator *v;
    size_t most;
    jt_arena texts;
} jt_explainer;

/* Each adds a violation by the value of the top frame, unless `failure` is set. */

/* `successes` is the number of branches that hold, or of elements that "contains" has found. */
void jt_report_rule(jt_explainer *e, const jt_schema_rule *rule, size_t successes);
void jt_report_missing_key(jt_explainer *e, const jt_schema_rule *rule, jt_str key);
void jt_report_tag(jt_explainer *e, const jt_schema_rule *rule, const jt_choice *choice);
void jt_report_repeated_key(jt_explainer *e);
void jt_report_unexplained(jt_explainer *e);

/* Lists the violations of an invalid value. Returns JT_ERR_INVALID, unless memory runs out. */
jt_status jt_list_violations(jt_validator *v, const uint64_t *slot, size_t most);

#endif
