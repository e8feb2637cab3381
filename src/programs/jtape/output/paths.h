/*
 * The paths that occur in some values, as a tree with counts: what `describe` prints. Trees can be
 * merged, and the result does not depend on who saw which values.
 */
#ifndef JT_CLI_PATHS_H
#define JT_CLI_PATHS_H

#include "programs/jtape/output/output.h"

enum {
    JT_CLI_MOST_KEYS = 200,    /* an object with more different ones is taken for a map */
    JT_CLI_MOST_LEVELS = 64,   /* deeper values are not described */
    JT_CLI_MOST_PATHS = 50000, /* in a tree */
    JT_CLI_KEY_BYTES = 128,    /* a longer key is taken for a map's */
    JT_CLI_EXAMPLE_BYTES = 48
};

/* Where a value stands: the input, the offset of its record, and its number in that. */
typedef struct jt_cli_moment {
    uint64_t input, offset, value;
} jt_cli_moment;

typedef struct jt_cli_path {
    uint64_t counts[JT_OBJECT + 1]; /* by type */
    jt_cli_moment first, example_at;
    char example[JT_CLI_EXAMPLE_BYTES];
    uint8_t example_len; /* 0 if there is none */
    bool example_is_string, example_is_cut;

    struct jt_cli_path *elements, *any_member;
    struct jt_cli_path *members, *next; /* a list, which is empty in a map */
    size_t member_count;
    bool is_map;
    size_t key_len;
    char key[];
} jt_cli_path;

/* Start from {0}. */
typedef struct jt_cli_paths {
    jt_cli_path *root;
    size_t count;
    bool is_cut_short; /* by a limit, or for lack of memory */
    jt_cli_moment now;
} jt_cli_paths;

/* These find or add a path. Each takes NULL, and gives it for a path that is left out. */
jt_cli_path *jt_cli_root_path(jt_cli_paths *tree);
jt_cli_path *jt_cli_element_path(jt_cli_paths *tree, jt_cli_path *array);
jt_cli_path *jt_cli_member_path(jt_cli_paths *tree, jt_cli_path *object, jt_str key);

/* Counts a value whose contents are not at hand. */
void jt_cli_count_type(jt_cli_paths *tree, jt_cli_path *path, jt_type type);

/* Counts a value and all within it. The path lies `level` containers deep. */
void jt_cli_count_value(jt_cli_paths *tree, jt_cli_path *path, jt_value value, size_t level);

/* Reads all of an input that is one document, in bounded memory. Returns an exit status. */
int jt_cli_count_large_document(jt_cli_paths *tree, jt_cli_input *input);

/* Moves all of `from` into `into`. */
void jt_cli_merge_paths(jt_cli_paths *into, jt_cli_paths *from);

/* Puts the members of an object in the order in which they first occurred. */
void jt_cli_sort_members(jt_cli_path *object);

void jt_cli_free_paths(jt_cli_paths *tree);

#endif
