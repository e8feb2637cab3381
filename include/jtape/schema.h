/*
 * JSON Schema, drafts 2020-12 and 7: checking values against a schema that is compiled once.
 *
 *     jt_schema *schema = jt_schema_new(jt_root(schema_doc), NULL, &schema_err);
 *     jt_validator *validator = jt_validator_new(schema, &err);
 *     if (jt_validate(validator, jt_root(doc), &err) != JT_OK)
 *         refuse();
 *
 * Both the schema and the value may come from a stranger: work is limited, and passing a limit is
 * an error, never a verdict.
 */
#ifndef JTAPE_SCHEMA_H
#define JTAPE_SCHEMA_H

#include "../jtape.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- A compiled schema ----------------------------------------------------------------------- */

typedef enum jt_dialect {
    JT_DRAFT_2020_12 = 0, /* also that of OpenAPI 3.1 */
    JT_DRAFT_7 = 1,
    JT_OPENAPI_3_0 = 2 /* draft 7, with `nullable`, and booleans as exclusiveMinimum and -Maximum */
} jt_dialect;

/*
 * Gives the document that a reference or a "$schema" names. `uri` is resolved and has no fragment;
 * it is relative only if the schema has no absolute base. The value must last until jt_schema_new
 * returns. Any status but JT_OK ends the compiling with that status.
 */
typedef jt_status jt_schema_load_fn(void *context, const char *uri, jt_value *root);

/* Zero is every field's default, and NULL means all defaults. */
typedef struct jt_schema_options {
    jt_dialect dialect;      /* of a document without "$schema" */
    bool check_formats;      /* "format" is a test, and not only a note */
    const char *pointer;     /* where the schema is in its document, as a JSON Pointer; "" */
    const char *uri;         /* of the document: the base of its references; "" */
    jt_schema_load_fn *load; /* without one, a reference to another document is an error */
    void *load_context;

    /* These hold for the compiling, and for each validation apart. */
    const jt_allocator *allocator; /* each validator calls it from its own thread */
    uint64_t max_memory;
    /*
     * In steps of a few nanoseconds. The default is ten million, and a hundred more for each byte
     * of the documents that are read. UINT64_MAX is no limit.
     */
    uint64_t max_work;
} jt_schema_options;

#define JT_SCHEMA_OPTIONS_INIT JT_ZEROS_

/* A text that is too long for its field ends in "...". */
typedef struct jt_schema_error {
    jt_status status;
    jt_value value;    /* what is at fault, for jt_span; missing if the error has no place */
    char uri[256];     /* of its document */
    char pointer[256]; /* to it, within that document */
    char message[256];
} jt_schema_error;

/* It never changes, so any number of threads may share it. */
typedef struct jt_schema jt_schema;

/*
 * Compiles a schema and all that it refers to, for jt_schema_free. Nothing of their documents is
 * kept. NULL on failure, with one of these, or the loader's status:
 *
 *   JT_ERR_SCHEMA      a malformed keyword or pattern, another dialect, a reference that leads
 *                      nowhere, or references that loop without going into the value
 *   JT_ERR_WORK_LIMIT  see max_work; or JT_ERR_TOO_LARGE or JT_ERR_DEPTH for one pattern
 *   another error      a missing document's reason, a bad option, or no memory
 */
JT_API jt_schema *jt_schema_new(jt_value document, const jt_schema_options *opt,
                                jt_schema_error *err);

/* Takes NULL too. Its validators may be freed later, but not used. */
JT_API void jt_schema_free(jt_schema *schema);

/* ---- Validating ------------------------------------------------------------------------------ */

/*
 * For one thread at a time. It keeps its memory from one value to the next, so it allocates only
 * for one that needs more than any before.
 */
typedef struct jt_validator jt_validator;

/* For jt_validator_free. NULL on failure, or if `schema` is NULL. */
JT_API jt_validator *jt_validator_new(const jt_schema *schema, jt_error *err);

/* Takes NULL too. */
JT_API void jt_validator_free(jt_validator *validator);

/*
 * Returns:
 *
 *   JT_OK           the value is valid.
 *   JT_ERR_INVALID  it is not. That includes an object with a repeated key whose members the schema
 *                   looks at, even under "not": readers differ on which of the two counts.
 *   another error   there is no verdict: JT_ERR_WORK_LIMIT, no memory, or a missing value's reason.
 */
JT_API jt_status jt_validate(jt_validator *validator, jt_value value, jt_error *err);

/* One way in which a value is invalid. All texts are UTF-8, and end in a NUL. */
typedef struct jt_violation {
    jt_value value;        /* the part that is at fault, for jt_span */
    jt_str pointer;        /* to it, from the value that was validated */
    const char *keyword;   /* such as "minimum"; "" if the cause is no keyword */
    jt_str schema_uri;     /* of the document that the keyword stands in */
    jt_str schema_pointer; /* to the keyword, within that document */
    const char *expected;  /* such as "at least 1" */
    const char *found;     /* such as "0"; a long value is cut short */
    const char *message;   /* such as "expected at least 1, found 0" */
} jt_violation;

/*
 * The same as jt_validate, and as fast for a valid value. With JT_ERR_INVALID it also lists from 1
 * to `most` violations, which last until the validator's next call. The list ends early at a
 * repeated key, or if the work runs out. With any other status, *count is 0.
 */
JT_API jt_status jt_validate_explain(jt_validator *validator, jt_value value, size_t most,
                                     const jt_violation **violations, size_t *count, jt_error *err);

#ifdef __cplusplus
}
#endif

#endif
