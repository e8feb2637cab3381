/* Drawing the rows that are on the screen, the status line and the prompt. */
#include <curses.h>

#include "programs/view/viewer.h"

#define LINES_BELOW_TREE 2
#define INDENT 2
#define ELLIPSIS "…"
#define AROUND_HIT SIZE_MAX

#define BROWSING_HINT "/ search  n N next, previous  space fold  < > pan  q quit"
#define TYPING_HINT "  tab: case  enter: keep  esc: cancel"

size_t jt_view_height(void)
{
    return LINES > LINES_BELOW_TREE ? (size_t)LINES - LINES_BELOW_TREE : 1;
}

size_t jt_view_width(void)
{
    return COLS > 0 ? (size_t)COLS : 1;
}

/* Writes along one line, and drops what would pass its end. */
typedef struct pen {
    size_t left; /* columns */
    bool reversed;
} pen;

static pen start_line(size_t line, bool reversed)
{
    return (pen){move((int)line, 0) == OK ? jt_view_width() : 0, reversed};
}

static void put_part(pen *p, jt_str text, jt_range part, jt_range hit, jt_view_style style,
                     bool quoted)
{
    for (size_t at = part.offset; at < part.offset + part.len && p->left > 0;) {
        const jt_cli_glyph glyph = jt_cli_snippet_glyph(text, at, quoted);
        const bool marked =
            hit.len > 0 && at + glyph.bytes > hit.offset && at < hit.offset + hit.len;
        jt_view_use_style(marked ? JT_STYLE_MATCH : style, p->reversed);
        const bool fits = glyph.width <= p->left;
        addstr(fits ? glyph.text : " ");
        p->left = fits ? p->left - glyph.width : 0;
        at += glyph.bytes;
    }
}

static void put(pen *p, const char *text, jt_view_style style)
{
    const size_t len = strlen(text);
    put_part(p, (jt_str){text, len}, (jt_range){0, len}, (jt_range){0}, style, false);
}

static void put_spaces(pen *p, size_t count)
{
    for (; count > 0 && p->left > 0; count--)
        put(p, " ", JT_STYLE_PLAIN);
}

/* The end of a text, in at most `columns`. */
static void put_tail(pen *p, jt_str text, size_t columns)
{
    size_t start = jt_cli_snippet_before(text, text.len, columns, false);
    if (start > 0 && columns > 0) {
        start = jt_cli_snippet_before(text, text.len, columns - 1, false);
        put(p, ELLIPSIS, JT_STYLE_PLAIN);
    }
    put_part(p, text, (jt_range){start, text.len - start}, (jt_range){0}, JT_STYLE_PLAIN, false);
}

/* ---- Rows ------------------------------------------------------------------------------------ */

/* The hit in the key or value that starts at `offset`; of no length if there is none. */
static jt_range hit_at(const jt_viewer *v, size_t offset)
{
    jt_match match;
    if (jt_matches_at(v->tree.matches, jt_view_match_from(&v->tree, offset), &match) != JT_OK ||
        match.node.span.offset != offset)
        return (jt_range){0};
    return (jt_range){match.hit, v->answer.query_len};
}

/* From byte `start`, which may be AROUND_HIT. Returns the first byte shown. */
static size_t put_token(pen *p, jt_str text, size_t start, jt_range hit, size_t columns,
                        jt_view_style style)
{
    const bool quoted = style == JT_STYLE_STRING;
    const size_t marks = quoted ? 4 : 2; /* quotes and ellipses */
    columns -= jt_min(columns, marks);
    const size_t skipped = start == AROUND_HIT ? 0 : start;
    jt_range part = jt_cli_snippet((jt_str){text.ptr + skipped, text.len - skipped},
                                   start == AROUND_HIT ? hit : (jt_range){0}, columns, quoted);
    part.offset += skipped;
    put(p, part.offset > 0 ? ELLIPSIS : "", JT_STYLE_FAINT);
    put(p, quoted ? "\"" : "", style);
    put_part(p, text, part, hit, style, quoted);
    put(p, quoted ? "\"" : "", style);
    put(p, part.offset + part.len < text.len ? ELLIPSIS : "", JT_STYLE_FAINT);
    return part.offset;
}

static void put_label(const jt_viewer *v, pen *p, const jt_view_path *row)
{
    const size_t index = row->steps[row->depth].index;
    const jt_str key = jt_key_at(row->steps[row->depth - 1].value, index);
    if (!key.ptr) {
        char number[24];
        snprintf(number, sizeof number, "%zu", index);
        put(p, number, JT_STYLE_FAINT);
    } else if (key.len == 0) {
        put(p, "\"\"", JT_STYLE_KEY);
    } else {
        put_token(p, key, AROUND_HIT, hit_at(v, jt_view_offset(row)), p->left * 2 / 3,
                  JT_STYLE_KEY);
    }
    put(p, ": ", JT_STYLE_PLAIN);
}

static void put_container(pen *p, jt_value value)
{
    const bool is_array = jt_type_of(value) == JT_ARRAY;
    const size_t size = jt_size(value);
    char summary[48];
    snprintf(summary, sizeof summary, is_array ? "[%zu item%s]" : "{%zu key%s}", size,
             size == 1 ? "" : "s");
    put(p, size > 0 ? summary : is_array ? "[]" : "{}", JT_STYLE_FAINT);
}

static size_t put_value(const jt_viewer *v, pen *p, jt_value value, size_t start)
{
    const jt_type type = jt_type_of(value);
    if (type == JT_ARRAY || type == JT_OBJECT) {
        put_container(p, value);
        return 0;
    }
    const jt_view_style style = type == JT_STRING                    ? JT_STYLE_STRING
                                : type == JT_NULL || type == JT_BOOL ? JT_STYLE_LITERAL
                                                                     : JT_STYLE_NUMBER;
    const jt_node node = jt_cli_node_of(v->tree.doc, value);
    return put_token(p, node.text, start, hit_at(v, node.span.offset), p->left, style);
}

static void draw_row(jt_viewer *v, const jt_view_path *row, size_t line)
{
    const bool is_cursor = line == v->cursor_row;
    const jt_value value = jt_view_value(row);
    pen p = start_line(line, is_cursor);
    /* Deep in a document the tree slides left, so that the cursor's row keeps room for its text. */
    const size_t levels = jt_view_width() / 3 / INDENT;
    const size_t slid = v->cursor.depth - jt_min(v->cursor.depth, levels);
    put_spaces(&p, INDENT * jt_min(row->depth - jt_min(row->depth, slid), 2 * levels));
    const char *const mark = jt_view_is_open(&v->tree, value) ? "▾ " : "▸ ";
    put(&p, jt_size(value) > 0 ? mark : "  ", JT_STYLE_PLAIN);
    if (row->depth > 0)
        put_label(v, &p, row);
    if (!is_cursor) {
        put_value(v, &p, value, AROUND_HIT);
        return;
    }
    v->shown_from = put_value(v, &p, value, v->panned ? v->shown_from : AROUND_HIT);
    put_spaces(&p, p.left);
}

static void draw_tree(jt_viewer *v)
{
    const size_t height = jt_view_height();
    jt_view_path *const row = &v->scratch;
    /* Leave no empty lines at the bottom while there are rows above the top. */
    jt_view_path_copy(row, &v->cursor);
    const size_t below = jt_view_go_down(&v->tree, row, height - 1);
    const size_t above = jt_min(jt_max(v->cursor_row, height - 1 - below), height - 1);
    jt_view_path_copy(row, &v->cursor);
    v->cursor_row = jt_view_go_up(&v->tree, row, above);
    size_t line = 0;
    do
        draw_row(v, row, line);
    while (++line < height && jt_view_go_down(&v->tree, row, 1));
}

/* ---- The two lines below --------------------------------------------------------------------- */

/* From 1; 0 if the cursor's row is no match. */
static size_t match_number(const jt_viewer *v)
{
    const size_t key = jt_view_offset(&v->cursor);
    const size_t value = jt_cli_node_of(v->tree.doc, jt_view_value(&v->cursor)).span.offset;
    const size_t i = jt_view_match_from(&v->tree, key);
    return i < jt_view_match_from(&v->tree, value + 1) ? i + 1 : 0;
}

static void describe_search(const jt_viewer *v, char *text, size_t size)
{
    const size_t count = jt_matches_count(v->tree.matches), number = match_number(v);
    const char *const more = jt_matches_capped(v->tree.matches) ? "+" : "";
    char found[64];
    if (number > 0)
        snprintf(found, sizeof found, "%zu/%zu%s", number, count, more);
    else
        snprintf(found, sizeof found, "%zu%s match%s", count, more, count == 1 ? "" : "es");
    if (v->waiting || !v->tree.matches)
        snprintf(text, size, "%s", v->waiting ? " searching" : "");
    else
        snprintf(text, size, " %s  %.1f ms  %s", found, v->answer.seconds * 1e3,
                 v->answer.by_gpu ? "GPU" : "CPU");
}

static void draw_status(jt_viewer *v)
{
    char search[128];
    describe_search(v, search, sizeof search);
    if (!jt_cli_pointer_at(&v->pointer, v->tree.doc, jt_view_offset(&v->cursor)))
        jt_view_out_of_memory();
    const jt_str pointer = {v->pointer.bytes, v->pointer.len}, root = {"(root)", 6};
    pen p = start_line(jt_view_height(), true);
    const size_t search_columns = jt_min(strlen(search), p.left);
    put_tail(&p, pointer.len > 0 ? pointer : root, p.left - search_columns);
    put_spaces(&p, p.left - search_columns);
    put(&p, search, JT_STYLE_PLAIN);
}

static void draw_prompt(const jt_viewer *v)
{
    pen p = start_line(jt_view_height() + 1, false);
    if (!v->typing && v->query.len == 0) {
        put(&p, BROWSING_HINT, JT_STYLE_FAINT);
        return;
    }
    put(&p, v->query.options.flags & JT_FIND_FOLD_CASE ? "(any case) /" : "/", JT_STYLE_PLAIN);
    put_tail(&p, (jt_str){v->query.text, v->query.len}, p.left - (p.left > 0));
    const size_t caret = jt_view_width() - p.left;
    if (v->answer.failure) {
        put(&p, "  ", JT_STYLE_PLAIN);
        put(&p, v->answer.failure, JT_STYLE_MATCH);
    } else if (v->typing && p.left >= sizeof TYPING_HINT) {
        put_spaces(&p, p.left - sizeof TYPING_HINT);
        put(&p, TYPING_HINT, JT_STYLE_FAINT);
    }
    move((int)jt_view_height() + 1, (int)caret);
}

void jt_view_draw(jt_viewer *v)
{
    erase();
    draw_tree(v);
    draw_status(v);
    draw_prompt(v);
    curs_set(v->typing);
    refresh();
}
