/* Skipping over the tokens, comments and values of the old text, and sampling its style. */
#include "write/keep/original.h"

#include "base/categories.h"
#include "base/str.h"
#include "engine/boundary.h"

static const uint8_t *original_bytes(const jt_original *o, size_t at)
{
    return (const uint8_t *)o->text + at;
}

static size_t wide_space_at(const jt_original *o, size_t at)
{
    return o->flags & JT_ALLOW_JSON5 ? jt_json5_space_length(original_bytes(o, at), o->len - at)
                                     : 0;
}

size_t jt_skip_blanks(const jt_original *o, size_t at)
{
    while (jt_byte_at(o, at) == ' ' || jt_byte_at(o, at) == '\t')
        at++;
    return at;
}

/* A line comment ends before its line break. */
size_t jt_skip_old_comment(const jt_original *o, size_t at)
{
    if (jt_byte_at(o, at + 1) == '*') {
        for (at += 3; at < o->len && !(o->text[at - 1] == '*' && o->text[at] == '/');)
            at++;
        return jt_min(at + 1, o->len);
    }
    while (at < o->len && !jt_is_line_break(o->text[at]) &&
           !(o->flags & JT_ALLOW_JSON5 &&
             jt_starts_with_line_separator(original_bytes(o, at), o->len - at)))
        at++;
    return at;
}

size_t jt_skip_any_gap(const jt_original *o, size_t at)
{
    for (;;) {
        while (jt_is_json_space(jt_byte_at(o, at)))
            at++;
        const size_t next =
            jt_byte_at(o, at) == '/' ? jt_skip_old_comment(o, at) : at + wide_space_at(o, at);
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

/* From the byte after the opening quote. A quote is escaped if an odd number of \ precede it. */
static size_t skip_original_string(const jt_original *o, size_t at, char quote)
{
    for (const char *found; (found = memchr(o->text + at, quote, o->len - at));) {
        at = (size_t)(found + 1 - o->text);
        const char *run = found;
        while (run[-1] == '\\')
            run--;
        if ((found - run) % 2 == 0)
            return at;
    }
    return o->len;
}

JT_ALWAYS_INLINE size_t skip_original_token(const jt_original *o, size_t at)
{
    const char first = o->text[at++];
    if (first == '"' || first == '\'')
        return skip_original_string(o, at, first);
    if (is_punctuation(first))
        return at;
    while (jt_is_at_token(o, at) ? !is_punctuation(o->text[at])
                                 : jt_skip_any_gap(o, at) == at && at < o->len)
        at++;
    return at;
}

/* Only JSON5 has to be read token by token. */
static size_t skip_original_container(const jt_original *o, size_t at)
{
    if (!(o->flags & JT_ALLOW_JSON5)) {
        jt_boundary end = jt_boundary_new(o->kernel, o->flags & JT_ALLOW_COMMENTS);
        return at + jt_boundary_find(&end, o->text + at, o->len - at);
    }
    for (size_t depth = 0;; at = jt_skip_gap(o, at)) {
        depth += (size_t)((o->text[at] | 0x20) == '{') - ((o->text[at] | 0x20) == '}');
        at = skip_original_token(o, at);
        if (depth == 0 || at == o->len)
            return at;
    }
}

size_t jt_skip_value(jt_original *o, size_t at)
{
    const size_t end = (jt_byte_at(o, at) | 0x20) == '{' ? skip_original_container(o, at)
                                                         : skip_original_token(o, at);
    o->scanned += end - at;
    return end;
}

/* Where the comments that follow on the same line end, if there are any. */
static size_t skip_same_line_comments(const jt_original *o, size_t end)
{
    for (size_t at; jt_byte_at(o, at = jt_skip_blanks(o, end)) == '/';)
        end = jt_skip_old_comment(o, at);
    return end;
}

static JT_NOINLINE jt_tail read_tail_with_gaps(const jt_original *o, size_t at)
{
    jt_tail tail = {.end = at, .next = jt_skip_gap(o, at)};
    if (jt_byte_at(o, tail.next) == ',') {
        tail.comma = tail.next;
        at = jt_skip_blanks(o, skip_same_line_comments(o, at));
        if (jt_is_line_break(o->text[at]) && memchr(o->text + at, '/', tail.comma - at))
            tail.comment_lines = at;
        tail.end = tail.comma + 1;
        tail.next = jt_skip_gap(o, tail.end);
    }
    const size_t comments_end = skip_same_line_comments(o, tail.end);
    at = jt_skip_blanks(o, comments_end);
    tail.ends_line = jt_is_line_break(jt_byte_at(o, at));
    /* A comment with another child after it on the line is that one's. */
    if (tail.ends_line || (jt_byte_at(o, at) | 0x20) == '}') {
        tail.has_comment = comments_end > tail.end;
        tail.end = tail.ends_line ? at : comments_end;
    }
    return tail;
}

jt_tail jt_read_tail(const jt_original *o, size_t at)
{
    const size_t comma = jt_byte_at(o, at) == ',' ? at : 0, end = at + (comma > 0);
    const size_t next = end + (jt_byte_at(o, end) == ' ');
    if (jt_is_at_token(o, next) && o->text[next] != ',')
        return (jt_tail){.comma = comma, .end = end, .next = next};
    return read_tail_with_gaps(o, at);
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

/* ---- The style of the text ------------------------------------------------------------------- */

jt_spacing jt_spacing_in(const jt_original *o, size_t opener, size_t closer, jt_separators wanted)
{
    enum { SAMPLE_BYTES = 512 };
    jt_original sample = *o;
    sample.len = jt_min(closer, opener + SAMPLE_BYTES);
    bool has_colon = false, has_comma = false, after_colon = false, after_comma = false;
    for (size_t at = opener;
         at + 1 < sample.len && !(has_colon && (has_comma || wanted == JT_COLONS));
         at = jt_skip_gap(&sample, skip_original_token(&sample, at))) {
        const char c = o->text[at], next = o->text[at + 1];
        if (c == ':' && !has_colon) {
            has_colon = true;
            after_colon = jt_is_json_space(next);
        } else if (c == ',' && !has_comma && !jt_is_line_break(next)) {
            has_comma = true;
            after_comma = next == ' ';
        }
    }
    return (jt_spacing){has_colon || has_comma ? wanted : JT_NO_SEPARATORS,
                        has_colon ? after_colon : after_comma,
                        has_comma ? after_comma : after_colon};
}

/* The blanks of a lead. */
static jt_str without_line_break(jt_str lead)
{
    while (lead.len > 0 && jt_is_line_break(*lead.ptr))
        lead = (jt_str){lead.ptr + 1, lead.len - 1};
    return lead;
}

/* A level is as deep as the first line that stands further in than the root. */
jt_text_style jt_text_style_of(const jt_original *o, size_t root)
{
    enum { USUAL_INDENT = 2, MOST_INDENT = 16, SAMPLE_TOKENS = 256 };
    jt_text_style style = {{"\n", 1}, ' ', USUAL_INDENT, false};
    const char *const lf = memchr(o->text, '\n', o->len);
    const char *const cr = memchr(o->text, '\r', lf ? (size_t)(lf - o->text) : o->len);
    if (!lf && !cr)
        return style;
    style.line_break = (jt_str){cr ? cr : lf, cr && cr + 1 == lf ? 2 : 1};

    const jt_str root_lead = jt_lead_of(o, root), root_blanks = without_line_break(root_lead);
    const bool root_starts_line = root_blanks.len < root_lead.len || root_lead.len == root;
    const size_t margin = root_starts_line ? root_blanks.len : 0;
    for (size_t at = root, n = 0;
         n < SAMPLE_TOKENS && (at = jt_skip_gap(o, skip_original_token(o, at))) < o->len; n++) {
        const jt_str lead = jt_lead_of(o, at), blanks = without_line_break(lead);
        style.is_spread |= blanks.len < lead.len;
        if (blanks.len == lead.len || (o->text[at] | 0x20) == '}')
            continue;
        style.indent = jt_min(blanks.len - jt_min(margin, blanks.len), MOST_INDENT);
        if (style.indent > 0) {
            style.blank = blanks.ptr[blanks.len - 1];
            break;
        }
    }
    return style;
}
