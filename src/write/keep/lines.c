/* Line breaks, indentation and spacing for new and moved text, in the style of the old. */
#include "write/keep/keeper.h"

const jt_text_style *jt_keep_style(keeper *k)
{
    if (!k->knows_style)
        k->style = jt_text_style_of(&k->old, k->root);
    k->knows_style = true;
    return &k->style;
}

jt_spacing jt_keep_spacing(keeper *k, size_t from, size_t to, jt_separators wanted)
{
    const jt_spacing own = jt_spacing_in(&k->old, from, to, wanted);
    if (own.known)
        return own;
    if (k->spacing.known < wanted)
        k->spacing = jt_spacing_in(&k->old, k->root, k->old.len, wanted);
    if (!k->spacing.known)
        k->spacing = (jt_spacing){JT_COLONS_AND_COMMAS, jt_keep_style(k)->is_spread,
                                  jt_keep_style(k)->is_spread};
    return k->spacing;
}

static void emit_blanks(keeper *k, ptrdiff_t count)
{
    for (; count > 0 && k->p; count--)
        emit_mark(k, jt_keep_style(k)->blank, false);
}

/* A backslash before a line break may continue a string, whose blanks must stay as they are. */
void jt_emit_shifted(keeper *k, jt_str text)
{
    const char *const end = text.ptr + text.len;
    for (const char *p = text.ptr; k->shift != 0 && p < end;) {
        if (*p == '\\' && end - p > 2 && p[1] == '\r' && p[2] == '\n')
            p += 2;
        else if (*p == '\\' && end - p > 1)
            p++;
        else if (jt_is_line_break(*p) && (p + 1 == end || !jt_is_line_break(p[1]))) {
            emit(k, text.ptr, (size_t)(p + 1 - text.ptr));
            emit_blanks(k, k->shift);
            for (ptrdiff_t n = k->shift; n < 0 && end - p > 1 && (p[1] == ' ' || p[1] == '\t'); n++)
                p++;
            text.ptr = p + 1;
        }
        p++;
    }
    emit(k, text.ptr, (size_t)(end - text.ptr));
}

line_start jt_line_before(const keeper *k, size_t token)
{
    const jt_str lead = jt_lead_of(&k->old, token);
    return starts_line(lead) ? (line_start){lead, k->shift} : (line_start){0};
}

static inline size_t line_break_length(line_start line)
{
    return line.lead.len > 1 && line.lead.ptr[1] == '\n' ? 2 : 1;
}

ptrdiff_t jt_blanks_of(line_start line)
{
    const ptrdiff_t blanks = (ptrdiff_t)(line.lead.len - line_break_length(line)) + line.more;
    return blanks > 0 ? blanks : 0;
}

line_start jt_one_level_in(keeper *k, line_start line)
{
    line.more += (ptrdiff_t)jt_keep_style(k)->indent;
    return line;
}

void jt_emit_line_start(keeper *k, line_start line)
{
    emit(k, line.lead.ptr,
         jt_min(line.lead.len, line_break_length(line) + (size_t)jt_blanks_of(line)));
    emit_blanks(k, line.more);
}
