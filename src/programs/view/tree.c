
#include <stdlib.h>

#include "programs/view/viewer.h"

static jt_range span_of(jt_value value)
{
    jt_range span = {0};
    jt_span(value, &span);
    return span;
}

/* ---- Matches and folds ----------------------------------------------------------------------- */

static size_t match_offset(const jt_view_tree *tree, size_t i)
{
    jt_match match;
    return jt_matches_at(tree->matches, i, &match) == JT_OK ? match.node.span.offset : SIZE_MAX;
}

size_t jt_view_match_from(const jt_view_tree *tree, size_t offset)
{
    size_t low = 0, high = jt_matches_count(tree->matches);
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (match_offset(tree, middle) < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool holds_a_match(const jt_view_tree *tree, jt_range span)
{
    return match_offset(tree, jt_view_match_from(tree, span.offset)) < span.offset + span.len;
}

/* There can be many: each step to a match unfolds all its parents. */
static size_t fold_from(const jt_view_tree *tree, size_t offset)
{
    size_t low = 0, high = tree->fold_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (tree->folds[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool jt_view_is_open(const jt_view_tree *tree, jt_value value)
{
    if (jt_size(value) == 0)
        return false;
    const jt_range span = span_of(value);
    const size_t i = fold_from(tree, span.offset);
    if (i < tree->fold_count && tree->folds[i].offset == span.offset)
        return tree->folds[i].open;
    return span.offset == span_of(jt_root(tree->doc)).offset || holds_a_match(tree, span);
}

void jt_view_set_open(jt_view_tree *tree, jt_value value, bool open)
{
    const size_t offset = span_of(value).offset, i = fold_from(tree, offset);
    if (i == tree->fold_count || tree->folds[i].offset != offset) {
        tree->folds = jt_view_resize(tree->folds, (tree->fold_count + 1) * sizeof *tree->folds);
        memmove(tree->folds + i + 1, tree->folds + i,
                (tree->fold_count++ - i) * sizeof *tree->folds);
    }
    tree->folds[i] = (jt_view_fold){offset, open};
}

void jt_view_reveal(jt_view_tree *tree, const jt_view_path *path)
{
    for (size_t depth = 0; depth < path->depth; depth++)
        jt_view_set_open(tree, path->steps[depth].value, true);
}

void jt_view_set_matches(jt_view_tree *tree, jt_matches *matches)
{
    jt_matches_free(tree->matches);
    tree->matches = matches;
    size_t kept = 0;
    for (size_t i = 0; i < tree->fold_count; i++) {
        jt_node folded = {0};
        if (!tree->folds[i].open)
            jt_node_at(tree->doc, tree->folds[i].offset, &folded);
        if (!holds_a_match(tree, folded.span))
            tree->folds[kept++] = tree->folds[i];
    }
    tree->fold_count = kept;
}

void jt_view_tree_release(jt_view_tree *tree)
{
    jt_matches_free(tree->matches);
    free(tree->folds);
}

/* ---- Paths ----------------------------------------------------------------------------------- */

static void reserve(jt_view_path *path, size_t depth)
{
    if (depth < path->capacity)
        return;
    path->capacity = 2 * depth + 16;
    path->steps = jt_view_resize(path->steps, path->capacity * sizeof *path->steps);
}

static void enter(jt_view_path *path, size_t index)
{
    const jt_value child = jt_at(jt_view_value(path), index);
    reserve(path, ++path->depth);
    path->steps[path->depth] = (jt_view_step){child, index};
}

size_t jt_view_offset(const jt_view_path *path)
{
    jt_range span = span_of(jt_view_value(path));
    if (path->depth > 0)
        jt_key_span(path->steps[path->depth - 1].value, path->steps[path->depth].index, &span);
    return span.offset;
}

void jt_view_path_copy(jt_view_path *to, const jt_view_path *from)
{
    reserve(to, from->depth);
    memcpy(to->steps, from->steps, (from->depth + 1) * sizeof *to->steps);
    to->depth = from->depth;
}

void jt_view_go_to(const jt_view_tree *tree, jt_view_path *path, size_t offset)
{
    reserve(path, 0);
    path->depth = 0;
    path->steps[0] = (jt_view_step){jt_root(tree->doc), 0};
    for (size_t index; jt_child_at(jt_view_value(path), offset, &index) == JT_OK;)
        enter(path, index);
}

void jt_view_go_last(const jt_view_tree *tree, jt_view_path *path)
{
    while (jt_view_is_open(tree, jt_view_value(path)))
        enter(path, jt_size(jt_view_value(path)) - 1);
}

bool jt_view_go_across(jt_view_path *path, bool forwards)
{
    if (path->depth == 0)
        return false;
    const size_t index = path->steps[path->depth].index;
    if (forwards ? index + 1 == jt_size(path->steps[path->depth - 1].value) : index == 0)
        return false;
    path->depth--;
    enter(path, forwards ? index + 1 : index - 1);
    return true;
}

static bool step_down(const jt_view_tree *tree, jt_view_path *path)
{
    if (jt_view_is_open(tree, jt_view_value(path))) {
        enter(path, 0);
        return true;
    }
    const size_t depth = path->depth;
    for (; path->depth > 0; path->depth--)
        if (jt_view_go_across(path, true))
            return true;
    path->depth = depth;
    return false;
}

size_t jt_view_go_down(const jt_view_tree *tree, jt_view_path *path, size_t rows)
{
    size_t gone = 0;
    while (gone < rows && step_down(tree, path))
        gone++;
    return gone;
}

size_t jt_view_go_up(const jt_view_tree *tree, jt_view_path *path, size_t rows)
{
    size_t gone = 0;
    for (; gone < rows && path->depth > 0; gone++) {
        if (jt_view_go_across(path, false))
            jt_view_go_last(tree, path);
        else
            path->depth--;
    }
    return gone;
}
