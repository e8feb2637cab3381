/*
 * The document as rows: one for each value whose parents are all unfolded. Nothing is kept for a
 * row. A place in the tree is a path, and a step to the next row takes constant time on average.
 */
#ifndef JT_VIEW_TREE_H
#define JT_VIEW_TREE_H

#include "jtape/search.h"

typedef struct jt_view_step {
    jt_value value;
    size_t index; /* in the step before */
} jt_view_step;

/* steps[0] is the root, and steps[depth] the row. Start from {0}, and free `steps`. */
typedef struct jt_view_path {
    jt_view_step *steps;
    size_t depth;
    size_t capacity;
} jt_view_path;

/* A container that the user folded or unfolded, by the offset of its bracket. */
typedef struct jt_view_fold {
    size_t offset;
    bool open;
} jt_view_fold;

/* Where the user has not chosen, the root and the parents of the matches are unfolded. */
typedef struct jt_view_tree {
    const jt_doc *doc;
    jt_matches *matches; /* or NULL */
    jt_view_fold *folds; /* by rising offset */
    size_t fold_count;
} jt_view_tree;

static inline jt_value jt_view_value(const jt_view_path *path)
{
    return path->steps[path->depth].value;
}

/* Where the row's text starts: at its key, if it has one. */
size_t jt_view_offset(const jt_view_path *path);

void jt_view_path_copy(jt_view_path *to, const jt_view_path *from);

/* To the row whose key or value holds `offset`, shown or not; or else to the root. */
void jt_view_go_to(const jt_view_tree *tree, jt_view_path *path, size_t offset);

/* To the last row inside this one. */
void jt_view_go_last(const jt_view_tree *tree, jt_view_path *path);

/* Up to `rows` down or up. They return how far they got. */
size_t jt_view_go_down(const jt_view_tree *tree, jt_view_path *path, size_t rows);
size_t jt_view_go_up(const jt_view_tree *tree, jt_view_path *path, size_t rows);

/* To the next or the previous sibling, if there is one. */
bool jt_view_go_across(jt_view_path *path, bool forwards);

bool jt_view_is_open(const jt_view_tree *tree, jt_value value);
void jt_view_set_open(jt_view_tree *tree, jt_value value, bool open);

/* Unfolds the row's parents, so that they stay so whatever the matches are. */
void jt_view_reveal(jt_view_tree *tree, const jt_view_path *path);

/* Takes over `matches`, which may be NULL, and forgets that the user folded their parents. */
void jt_view_set_matches(jt_view_tree *tree, jt_matches *matches);

/* The first match that starts at `offset` or later; or their count. */
size_t jt_view_match_from(const jt_view_tree *tree, size_t offset);

void jt_view_tree_release(jt_view_tree *tree);

#endif
