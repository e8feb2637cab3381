/* The memory that a call parses in. Each thread keeps one workspace, up to a bound. */
#ifndef JT_SHIM_WORKSPACE_H
#define JT_SHIM_WORKSPACE_H

#define JT_INLINE
#include <jtape.h>

/*
 * Deeper texts go to the host. So a builder's recursion is bounded, and the limits that Jansson and
 * cJSON were compiled with never matter.
 */
#define JT_SHIM_MAX_DEPTH 128

/* A workspace that has grown past this many bytes is freed when its call ends. */
#define JT_SHIM_KEPT_BYTES ((size_t)8 << 20)

typedef struct jt_shim_workspace {
    jt_doc *doc;
    char *buffer; /* for the text of a file */
    size_t capacity;
    size_t usual_len; /* of the larger among recent values, for jt_shim_parse_bounded */
    bool kept;        /* by its thread; otherwise it lasts one call, and is wiped as it is freed */
    bool busy;
} jt_shim_workspace;

/*
 * NULL if memory is short. A `secret` call leaves nothing of its text in the heap. That is for a
 * program with allocator hooks, whose usual purpose is to wipe what is freed.
 */
jt_shim_workspace *jt_shim_workspace_take(bool secret);

/* Parses the first value of a text into workspace->doc, and ends the values that it had. */
jt_status jt_shim_workspace_parse(jt_shim_workspace *workspace, const char *json, size_t len);

/* Grows the buffer to at least `capacity`, keeping what it holds. */
bool jt_shim_workspace_reserve(jt_shim_workspace *workspace, size_t capacity);

/* Ends the call's use. Takes NULL too. */
void jt_shim_workspace_return(jt_shim_workspace *workspace);

#endif
