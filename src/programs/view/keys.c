/* What each key does. */
#include <curses.h>

#include "programs/view/viewer.h"

#define CONTROL(letter) ((letter)&0x1F)
#define KEY_ESCAPE 27
#define KEY_RUBOUT 127

/* ---- Moving ---------------------------------------------------------------------------------- */

static void move_down(jt_viewer *v, size_t rows)
{
    v->cursor_row += jt_view_go_down(&v->tree, &v->cursor, rows);
}

static void move_up(jt_viewer *v, size_t rows)
{
    v->cursor_row -= jt_min(v->cursor_row, jt_view_go_up(&v->tree, &v->cursor, rows));
}

/* Leaves the screen still if the row is on it, and else puts the row in its middle. */
static void jump(jt_viewer *v, size_t offset)
{
    const size_t height = jt_view_height();
    jt_view_path *const shown = &v->scratch;
    jt_view_path_copy(shown, &v->cursor);
    jt_view_go_up(&v->tree, shown, jt_min(v->cursor_row, height - 1));
    jt_view_go_to(&v->tree, &v->cursor, offset);
    const size_t target = jt_view_offset(&v->cursor);
    size_t row = 0;
    while (row < height && jt_view_offset(shown) != target)
        row = jt_view_go_down(&v->tree, shown, 1) ? row + 1 : height;
    v->cursor_row = row < height ? row : height / 2;
}

static void move_across(jt_viewer *v, bool forwards)
{
    jt_view_path_copy(&v->scratch, &v->cursor);
    if (jt_view_go_across(&v->scratch, forwards))
        jump(v, jt_view_offset(&v->scratch));
}

static void fold_or_leave(jt_viewer *v)
{
    const jt_value value = jt_view_value(&v->cursor);
    if (jt_view_is_open(&v->tree, value)) {
        jt_view_set_open(&v->tree, value, false);
    } else if (v->cursor.depth > 0) {
        jt_view_path_copy(&v->scratch, &v->cursor);
        v->scratch.depth--;
        jump(v, jt_view_offset(&v->scratch));
    }
}

static void toggle_fold(jt_viewer *v)
{
    const jt_value value = jt_view_value(&v->cursor);
    if (jt_size(value) > 0)
        jt_view_set_open(&v->tree, value, !jt_view_is_open(&v->tree, value));
}

static void pan(jt_viewer *v, bool forwards)
{
    /* Panning goes on from what is shown, which may be the part around a hit. */
    if (!v->panned)
        jt_view_draw(v);
    v->panned = true;
    const jt_str text = jt_cli_node_of(v->tree.doc, jt_view_value(&v->cursor)).text;
    const size_t columns = jt_view_width() / 4 + 1;
    if (!forwards) {
        v->shown_from = jt_cli_snippet_before(text, v->shown_from, columns, true);
        return;
    }
    const jt_str rest = {text.ptr + v->shown_from, text.len - v->shown_from};
    const size_t step = jt_cli_snippet(rest, (jt_range){0}, columns, true).len;
    if (step < rest.len)
        v->shown_from += step;
}

/* ---- Searching ------------------------------------------------------------------------------- */

static size_t offset_of_match(const jt_viewer *v, size_t i)
{
    jt_match match = {0};
    jt_matches_at(v->tree.matches, i % jt_matches_count(v->tree.matches), &match);
    return match.node.span.offset;
}

/* A row whose key and value both match is one stop. The ends wrap around. */
static void step_to_match(jt_viewer *v, bool forwards)
{
    /* The matches in hand are an earlier query's. */
    if (v->waiting) {
        v->steps_owed += forwards ? 1 : -1;
        return;
    }
    const size_t count = jt_matches_count(v->tree.matches);
    if (count == 0)
        return;
    const size_t value_offset = jt_cli_node_of(v->tree.doc, jt_view_value(&v->cursor)).span.offset;
    const size_t i = forwards
                         ? jt_view_match_from(&v->tree, value_offset + 1)
                         : jt_view_match_from(&v->tree, jt_view_offset(&v->cursor)) + count - 1;
    jt_view_go_to(&v->tree, &v->scratch, offset_of_match(v, i));
    jt_view_reveal(&v->tree, &v->scratch);
    jump(v, offset_of_match(v, i));
}

void jt_view_accept(jt_viewer *v, const jt_view_answer *answer)
{
    if (!v->follows_answer)
        jt_view_reveal(&v->tree, &v->cursor);
    v->waiting = false;
    v->answer = *answer;
    jt_view_set_matches(&v->tree, answer->matches);
    if (v->follows_answer) {
        const bool any = jt_matches_count(answer->matches) > 0;
        jump(v, any ? offset_of_match(v, jt_view_match_from(&v->tree, v->origin)) : v->origin);
        v->panned = false;
    }
    for (; v->steps_owed != 0; v->steps_owed += v->steps_owed > 0 ? -1 : 1)
        step_to_match(v, v->steps_owed > 0);
}

static void ask(jt_viewer *v)
{
    v->steps_owed = 0;
    v->waiting = v->query.len > 0;
    jt_view_searcher_ask(v->searcher, v->waiting ? &v->query : NULL);
    if (!v->waiting)
        jt_view_accept(v, &(jt_view_answer){0});
}

static void clear_query(jt_viewer *v)
{
    v->query.len = 0;
    ask(v);
}

static void begin_typing(jt_viewer *v)
{
    clear_query(v);
    v->typing = v->follows_answer = true;
    v->origin = jt_view_offset(&v->cursor);
}

static size_t last_character(const jt_view_query *query)
{
    size_t start = query->len - (query->len > 0);
    while (start > 0 && jt_cli_is_continuation(query->text[start]))
        start--;
    return start;
}

/* A character arrives a byte at a time, and is searched for once it is whole. */
static void type_byte(jt_viewer *v, char byte)
{
    jt_view_query *const query = &v->query;
    const size_t last = last_character(query);
    const bool unfinished =
        query->len > 0 && query->len - last < jt_cli_sequence_length(query->text[last]);
    /* A terminal that does not send UTF-8 never finishes it. */
    if (unfinished && !jt_cli_is_continuation(byte))
        query->len = last;
    if ((jt_cli_is_continuation(byte) && !unfinished) ||
        query->len + jt_cli_sequence_length(byte) > sizeof query->text)
        return;
    query->text[query->len++] = byte;
    const size_t start = last_character(query);
    if (query->len - start == jt_cli_sequence_length(query->text[start]))
        ask(v);
}

static void press_while_typing(jt_viewer *v, int key)
{
    switch (key) {
    case '\r':
    case '\n':
    case KEY_ENTER:
        v->typing = false;
        break;
    case KEY_ESCAPE:
        v->typing = false;
        clear_query(v);
        break;
    case CONTROL('U'):
        clear_query(v);
        break;
    case KEY_BACKSPACE:
    case KEY_RUBOUT:
    case CONTROL('H'):
        v->query.len = last_character(&v->query);
        ask(v);
        break;
    case '\t':
        v->query.options.flags ^= JT_FIND_FOLD_CASE;
        ask(v);
        break;
    case KEY_DOWN:
    case KEY_UP:
        step_to_match(v, key == KEY_DOWN);
        break;
    default:
        if (key >= ' ' && key <= 0xFF)
            type_byte(v, (char)key);
    }
}

/* ---- Browsing -------------------------------------------------------------------------------- */

static void press_while_browsing(jt_viewer *v, int key)
{
    switch (key) {
    case KEY_DOWN:
    case 'j':
        move_down(v, 1);
        break;
    case KEY_UP:
    case 'k':
        move_up(v, 1);
        break;
    case 'J':
    case 'K':
        move_across(v, key == 'J');
        break;
    case KEY_NPAGE:
    case CONTROL('F'):
        jt_view_go_down(&v->tree, &v->cursor, jt_view_height());
        break;
    case KEY_PPAGE:
    case CONTROL('B'):
        jt_view_go_up(&v->tree, &v->cursor, jt_view_height());
        break;
    case KEY_HOME:
    case 'g':
        v->cursor.depth = v->cursor_row = 0;
        break;
    case KEY_END:
    case 'G':
        v->cursor.depth = 0;
        jt_view_go_last(&v->tree, &v->cursor);
        v->cursor_row = jt_view_height();
        break;
    case KEY_LEFT:
    case 'h':
        fold_or_leave(v);
        break;
    case KEY_RIGHT:
    case 'l':
        if (jt_view_is_open(&v->tree, jt_view_value(&v->cursor)))
            move_down(v, 1);
        else
            toggle_fold(v);
        break;
    case ' ':
    case '\r':
    case '\n':
    case KEY_ENTER:
        toggle_fold(v);
        break;
    case '<':
    case '>':
        pan(v, key == '>');
        break;
    case '/':
        begin_typing(v);
        break;
    case 'n':
    case 'N':
        step_to_match(v, key == 'n');
        break;
    case KEY_ESCAPE:
        clear_query(v);
        break;
    default:
        break;
    }
}

bool jt_view_press(jt_viewer *v, int key)
{
    if (key == CONTROL('L'))
        clearok(curscr, TRUE);
    if (key == KEY_RESIZE || key == CONTROL('L'))
        return true;
    if (key != '<' && key != '>')
        v->panned = false;
    if (v->typing) {
        press_while_typing(v, key);
        return true;
    }
    /* An answer that comes late must not pull the cursor from where the user has taken it. */
    if (!v->waiting || (key != 'n' && key != 'N')) {
        v->follows_answer = false;
        v->steps_owed = 0;
    }
    press_while_browsing(v, key);
    v->cursor_row = jt_min(v->cursor_row, jt_view_height() - 1);
    return key != 'q';
}
