#include "write/keep/original.h"

#include "base/json5.h"
#include "base/str.h"

static const uint8_t *original_bytes(const jt_original *o, size_t at)
{
    return (const uint8_t *)o->text + at;
}

static size_t wide_space_at(const jt_original *o, size_t at)
{
    return o->is_json5 ? jt_json5_space_length(original_bytes(o, at), o->len - at) : 0;
}

size_t jt_skip_blanks(const jt_original *o, size_t at)
{
    while (jt_byte_at(o, at) == ' ' || jt_byte_at(o, at) == '\t')
        at++;
    return at;
}

/* A line comment ends before its line break. */
static size_t skip_original_comment(const jt_original *o, size_t at)
{
    if (jt_byte_at(o, at + 1) == '*') {
        for (at += 3; at < o->len && !(o->text[at - 1] == '*' && o->text[at] == '/');)
            at++;
        return jt_min(at + 1, o->len);
    }
    while (at < o->len && !jt_is_line_break(o->text[at]) &&
           !(o->is_json5 && jt_starts_with_line_separator(original_bytes(o, at), o->len - at)))
        at++;
    return at;
}

size_t jt_skip_gap(const jt_original *o, size_t at)
{
    for (;;) {
        while (jt_is_json_space(jt_byte_at(o, at)))
            at++;
        const size_t next =
            jt_byte_at(o, at) == '/' ? skip_original_comment(o, at) : at + wide_space_at(o, at);
        if (next == at)
            return at;
        at = next;
    }
}

size_t jt_skip_separator(const jt_original *o, size_t at)
{
    at = jt_skip_gap(o, at);
    return jt_byte_at(o, at) == ',' || jt_byte_at(o, at) == ':' ? jt_skip_gap(o, at + 1) : at;
}

static bool is_punctuation(char c)
{
    return c == ',' || c == ':' || (c | 0x20) == '{' || (c | 0x20) == '}';
}

static size_t skip_original_token(const jt_original *o, size_t at)
{
    const char first = o->text[at++];
    if (first == '"' || first == '\'') {
        while (at < o->len && o->text[at] != first)
            at += o->text[at] == '\\' ? 2 : 1;
        return jt_min(at + 1, o->len);
    }
    while (!is_punctuation(first) && at < o->len && !is_punctuation(o->text[at]) &&
           o->text[at] != '/' && !jt_is_json_space(o->text[at]) && !wide_space_at(o, at))
        at++;
    return at;
}

size_t jt_skip_value(jt_original *o, size_t at)
{
    const size_t start = at;
    for (size_t depth = 0; at < o->len; at = jt_skip_gap(o, at)) {
        depth += (size_t)((o->text[at] | 0x20) == '{') - ((o->text[at] | 0x20) == '}');
        at = skip_original_token(o, at);
        if (depth == 0)
            break;
    }
    o->scanned += at - start;
    return at;
}

/* Where the comments that follow on the same line end, if there are any. */
static size_t skip_line_s_comments(const jt_original *o, size_t end)
{
    for (size_t at; jt_byte_at(o, at = jt_skip_blanks(o, end)) == '/';)
        end = skip_original_comment(o, at);
    return end;
}

jt_tail jt_read_tail(const jt_original *o, size_t at)
{
    jt_tail tail = {.end = at, .next = jt_skip_gap(o, at)};
    if (jt_byte_at(o, tail.next) == ',') {
        tail.comma = tail.next;
        at = jt_skip_blanks(o, skip_line_s_comments(o, at));
        if (jt_is_line_break(o->text[at]) && memchr(o->text + at, '/', tail.comma - at))
            tail.remarks = at;
        tail.end = tail.comma + 1;
        tail.next = jt_skip_gap(o, tail.end);
    }
    const size_t comments_end = skip_line_s_comments(o, tail.end);
    at = jt_skip_blanks(o, comments_end);
    tail.ends_line = jt_is_line_break(jt_byte_at(o, at));
    /* A comment with another child after it on the line is that one's. */
    if (tail.ends_line || (jt_byte_at(o, at) | 0x20) == '}') {
        tail.has_comment = comments_end > tail.end;
        tail.end = tail.ends_line ? at : comments_end;
    }
    return tail;
}

jt_str jt_lead_of(const jt_original *o, size_t token)
{
    size_t at = token;
    while (at > 0 && (o->text[at - 1] == ' ' || o->text[at - 1] == '\t'))
        at--;
    at -= at > 0 && o->text[at - 1] == '\n';
    at -= at > 0 && o->text[at - 1] == '\r';
    return (jt_str){o->text + at, token - at};
}

/* ---- Habits ---------------------------------------------------------------------------------- */

jt_spacing jt_spacing_in(const jt_original *o, size_t opener, size_t closer, jt_spacing otherwise)
{
    enum { SAMPLE_BYTES = 512 };
    jt_original sample = *o;
    sample.len = jt_min(closer, opener + SAMPLE_BYTES);
    jt_spacing found = otherwise;
    bool has_colon = false, has_comma = false;
    for (size_t at = opener; at + 1 < sample.len && !(has_colon && has_comma);
         at = jt_skip_gap(&sample, skip_original_token(&sample, at))) {
        const char c = o->text[at], next = o->text[at + 1];
        if (c == ':' && !has_colon) {
            has_colon = true;
            found.after_colon = jt_is_json_space(next);
        } else if (c == ',' && !has_comma && !jt_is_line_break(next)) {
            has_comma = true;
            found.after_comma = next == ' ';
        }
    }
    if (has_colon && !has_comma)
        found.after_comma = found.after_colon;
    else if (has_comma && !has_colon)
        found.after_colon = found.after_comma;
    return found;
}

/* The blanks of a lead. */
static jt_str without_line_break(jt_str lead)
{
    while (lead.len > 0 && jt_is_line_break(*lead.ptr))
        lead = (jt_str){lead.ptr + 1, lead.len - 1};
    return lead;
}

/* A level is as deep as the first line that stands further in than the root. */
jt_habits jt_habits_of(const jt_original *o, size_t root)
{
    enum { USUAL_INDENT = 2, MOST_INDENT = 16, SAMPLE_TOKENS = 256 };
    jt_habits habits = {{"\n", 1}, ' ', USUAL_INDENT, {false, false}};
    const char *const lf = memchr(o->text, '\n', o->len);
    const char *const cr = memchr(o->text, '\r', lf ? (size_t)(lf - o->text) : o->len);
    if (!lf && !cr) {
        habits.spacing = jt_spacing_in(o, root, o->len, habits.spacing);
        return habits;
    }
    habits.line_break = (jt_str){cr ? cr : lf, cr && cr + 1 == lf ? 2 : 1};

    const jt_str root_lead = jt_lead_of(o, root), root_blanks = without_line_break(root_lead);
    const bool root_starts_line = root_blanks.len < root_lead.len || root_lead.len == root;
    const size_t margin = root_starts_line ? root_blanks.len : 0;
    bool is_spread = false;
    for (size_t at = root, n = 0;
         n < SAMPLE_TOKENS && (at = jt_skip_gap(o, skip_original_token(o, at))) < o->len; n++) {
        const jt_str lead = jt_lead_of(o, at), blanks = without_line_break(lead);
        is_spread |= blanks.len < lead.len;
        if (blanks.len == lead.len || (o->text[at] | 0x20) == '}')
            continue;
        habits.indent = jt_min(blanks.len - jt_min(margin, blanks.len), MOST_INDENT);
        if (habits.indent > 0) {
            habits.blank = blanks.ptr[blanks.len - 1];
            break;
        }
    }
    habits.spacing = jt_spacing_in(o, root, o->len, (jt_spacing){is_spread, is_spread});
    return habits;
}
