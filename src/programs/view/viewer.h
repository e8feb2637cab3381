/* The viewer's state: keys.c changes it, and draw.c shows it. */
#ifndef JT_VIEW_VIEWER_H
#define JT_VIEW_VIEWER_H

#include "programs/jtape/output/output.h"
#include "programs/view/searcher.h"
#include "programs/view/tree.h"

static inline size_t jt_view_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t jt_view_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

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
