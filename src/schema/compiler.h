/* A schema being compiled. Whatever returns false or NULL for a failure has recorded it. */
#ifndef JT_SCHEMA_COMPILER_H
#define JT_SCHEMA_COMPILER_H

#include "schema/program.h"

/* The groups of keywords that a meta-schema can turn on. */
enum {
    JT_CORE_WORDS = 1,
    JT_APPLICATOR_WORDS = 2,
    JT_VALIDATION_WORDS = 4,
    JT_UNEVALUATED_WORDS = 8,
    JT_FORMAT_ASSERTION = 16,
    JT_USUAL_WORDS = 15
};

typedef struct jt_schema_place jt_schema_place;

/* A list of names that "$dynamicAnchor" has bound. */
typedef struct jt_binding {
    jt_str name;
    jt_schema_place *place;
    const struct jt_binding *next;
} jt_binding;

/*
 * A document, or a subschema with an "$id". One that has only a "$schema" gets a copy in that
 * dialect, so the original is always root->resource.
 */
typedef struct jt_resource {
    jt_str uri;
    jt_schema_place *root;
    jt_dialect dialect;
    unsigned vocabularies;
    const jt_binding *dynamic_anchors;
} jt_resource;

/* A value in a schema's document. */
struct jt_schema_place {
    jt_value value;
    jt_schema_place *parent;
    jt_str key;                /* an index in digits; for the root, the document's URI */
    jt_schema_place *children; /* NULL until jt_expand */
    jt_resource *resource;     /* NULL until it has been scanned as a schema */
    const jt_schema_location *location;
    jt_schema_place *next_to_scan;
};

/*
 * One place gives a subschema for each dynamic scope that it is reached in. So a "$dynamicRef" is
 * resolved while compiling, and costs a validation no more than a "$ref".
 */
typedef struct jt_pending_schema {
    jt_subschema schema;    /* comes first: every subschema lies in one of these */
    jt_schema_place *place; /* NULL for one that the compiler has made up */
    const jt_binding *scope;
    struct jt_pending_schema *next;

    /* For plan.c, which goes depth first through the parts that apply to the same value. */
    enum { JT_UNPLANNED, JT_BEING_PLANNED, JT_PLANNED } state;
    struct jt_pending_schema *caller;
    const jt_schema_rule *rule;
    size_t part;
} jt_pending_schema;

typedef struct jt_compiler {
    jt_schema *schema;
    jt_schema_options opt;
    jt_schema_error *err;
    jt_heap *heap;
    int64_t work;
    int64_t dfa_work; /* for all patterns' tables; when it runs out, patterns are only slower */
    jt_arena kept, scratch;
    jt_pool scratch_memory;
    jt_regexp_memory regexp_memory;

    struct jt_memo *memos;
    size_t memo_count, memo_capacity;

    jt_pending_schema *first, **last; /* all subschemas, in the order that they were found */
    bool needs_marks;
} jt_compiler;

/* ---- compiler.c ------------------------------------------------------------------------------ */

/* Only the first failure is recorded. `place` may be NULL. Each returns false. */
bool jt_fail_compiling(jt_compiler *c, jt_status status, jt_schema_place *place,
                       const char *message);
bool jt_fail_for_memory(jt_compiler *c);

/* JT_ERR_SCHEMA, with "expected ..., found ...". */
bool jt_refuse_keyword(jt_compiler *c, jt_schema_place *place, const char *expected);

bool jt_spend_compiling(jt_compiler *c, size_t steps);

/* Zeroed memory from one of the two arenas. A byte costs a step, so work also bounds memory. */
void *jt_take_zeroed(jt_compiler *c, jt_arena *arena, size_t size);

/* Points *text at a copy that the schema keeps, with a NUL. */
bool jt_keep_text(jt_compiler *c, jt_str *text);

/*
 * The compiler has one hash table for all these lookups. Each is given as its key, and its value.
 */
typedef enum jt_memo_kind {
    JT_MEMO_CHILD,     /* a place and a key: a place */
    JT_MEMO_RESOURCE,  /* a URI: a resource */
    JT_MEMO_META,      /* the URI of a meta-schema: a resource that has its dialect */
    JT_MEMO_ANCHOR,    /* a resource's root and a name: a place */
    JT_MEMO_SCOPE,     /* a resource and a scope: the scope once that resource is entered */
    JT_MEMO_SUBSCHEMA, /* a place and a scope: a subschema */
    JT_MEMO_PATTERN    /* a text: a pattern */
} jt_memo_kind;

/* Where the entry's value is, which is NULL at first. Valid until the next call. */
void **jt_memo_for(jt_compiler *c, jt_memo_kind kind, const void *a, const void *b, jt_str text);
void jt_release_memos(jt_compiler *c);

const jt_schema_location *jt_location_of(jt_compiler *c, jt_schema_place *place);

/* A table with room for this many names. */
bool jt_start_names(jt_compiler *c, jt_name_table *table, size_t most);

/* Finds the name, or adds it. The schema keeps `text` already. Never fails. */
jt_listed_name *jt_add_name(const jt_compiler *c, jt_name_table *table, jt_str text);

/* ---- uri.c ----------------------------------------------------------------------------------- */

/* Resolves a reference as RFC 3986 does. *uri ends in a NUL; *fragment has its escapes read. */
bool jt_resolve_uri(jt_compiler *c, jt_str base, jt_str reference, jt_str *uri, jt_str *fragment);

/* ---- places.c -------------------------------------------------------------------------------- */

/* Gives a container its children's places, and refuses a repeated key. */
bool jt_expand(jt_compiler *c, jt_schema_place *place);

/* The place of the schema that the options name in the caller's document. */
jt_schema_place *jt_open_schema(jt_compiler *c, jt_value document);

/* Where the string at `reference` leads from a schema in this scope. */
jt_schema_place *jt_follow_reference(jt_compiler *c, jt_schema_place *reference, bool is_dynamic,
                                     const jt_binding *scope);

/* Finds the subschema, or adds it to those whose rules are still to read. `place` may be NULL. */
jt_subschema *jt_subschema_at(jt_compiler *c, jt_schema_place *place, const jt_binding *scope);

/* ---- keywords.c and plan.c ------------------------------------------------------------------- */

bool jt_read_keywords(jt_compiler *c, jt_pending_schema *pending);
bool jt_plan_programs(jt_compiler *c);

#endif
