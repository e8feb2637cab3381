/* The parts of jtape-view. */
#ifndef JT_VIEW_VIEWER_H
#define JT_VIEW_VIEWER_H

#include "base/compiler.h"
#include "jtape/search.h"
#include "programs/jtape/output/output.h"

/* ---- terminal.c: taking over the terminal, waiting for it, and leaving it as it was ---------- */

typedef enum jt_view_style {
    JT_STYLE_PLAIN,
    JT_STYLE_FAINT,
    JT_STYLE_KEY,
    JT_STYLE_STRING,
    JT_STYLE_NUMBER,
    JT_STYLE_LITERAL,
    JT_STYLE_MATCH,
    JT_STYLE_COUNT
} jt_view_style;

/* Keys come from /dev/tty, so that the document may come from a pipe. Reports a failure. */
bool jt_view_terminal_open(void);
void jt_view_terminal_close(void);

/* For what is drawn next. */
void jt_view_use_style(jt_view_style style, bool reversed);

/* Until there is a key, a new size, or input on `fd`. False if the terminal is gone. */
bool jt_view_wait(int fd);

/* realloc. When memory runs out it restores the terminal, and ends the program. */
void *jt_view_resize(void *ptr, size_t size);
__attribute__((noreturn)) void jt_view_out_of_memory(void);

/* ---- tree.c ---------------------------------------------------------------------------------- */

/*
 * The document as rows: one for each value whose parents are all unfolded. Nothing is kept for a
 * row. A place in the tree is a path, and a step to the next row takes constant time on average.
 */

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

/* ---- searcher.c: searching on a thread of its own. Only the newest question counts ----------- */

#define JT_VIEW_QUERY_BYTES 1024

typedef struct jt_view_query {
    char text[JT_VIEW_QUERY_BYTES];
    size_t len;
    jt_find_options options;
} jt_view_query;

typedef struct jt_view_answer {
    jt_matches *matches; /* the taker's to free */
    const char *failure; /* if there are none */
    size_t query_len;
    double seconds;
    bool by_gpu;
} jt_view_answer;

typedef struct jt_view_searcher jt_view_searcher;

/* Starts to prepare the document at once. NULL, with errno set, on failure. */
jt_view_searcher *jt_view_searcher_start(const jt_doc *doc, const jt_options *options);

/* NULL only withdraws the question before. */
void jt_view_searcher_ask(jt_view_searcher *searcher, const jt_view_query *query);

/* Becomes readable when there may be an answer to take. */
int jt_view_searcher_fd(const jt_view_searcher *searcher);
bool jt_view_searcher_take(jt_view_searcher *searcher, jt_view_answer *answer);

/* Frees it, unless it is at work: then false, and the document must be left alone for good. */
bool jt_view_searcher_stop(jt_view_searcher *searcher);

/* ---- The viewer's state: keys.c changes it, and draw.c shows it ------------------------------ */

typedef struct jt_viewer {
    jt_view_tree tree;
    jt_view_path cursor;
    size_t cursor_row; /* on the screen; drawing brings it within what is possible */
    size_t shown_from; /* the first byte on the screen of the cursor's value */
    bool panned;       /* the user chose that byte; otherwise drawing does */

    jt_view_searcher *searcher;
    jt_view_query query;
    bool typing;
    bool waiting;          /* for the answer to `query` */
    size_t origin;         /* the offset of the row where the typing began */
    bool follows_answer;   /* the cursor has not been moved since the question */
    ptrdiff_t steps_owed;  /* n less N, pressed while waiting */
    jt_view_answer answer; /* the last; its matches are the tree's */

    jt_view_path scratch;
    jt_cli_pointer pointer;
} jt_viewer;

/* A key as getch gives it. False to quit. */
bool jt_view_press(jt_viewer *v, int key);
void jt_view_accept(jt_viewer *v, const jt_view_answer *answer);

/* The rows and columns that the tree has on the screen. */
size_t jt_view_height(void);
size_t jt_view_width(void);

void jt_view_draw(jt_viewer *v);

#endif
