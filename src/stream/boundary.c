#include "stream/boundary.h"

#include "base/quotes.h"
#include "engine/stage1/window.h"

enum {
    AT_START, /* where a byte order mark may stand */
    IN_MARK,
    OUTSIDE,
    IN_STRING,
    ESCAPED,
    IN_ROOT_SCALAR,
    AFTER_SLASH, /* from here on, in a comment */
    IN_LINE_COMMENT,
    IN_BLOCK_COMMENT,
    AFTER_STAR
};

typedef enum ending { GOES_ON, ENDS_BEFORE, ENDS_AFTER } ending;

static ending step_outside(jt_boundary *b, char c)
{
    b->state = OUTSIDE;
    if (c == '"')
        b->state = IN_STRING;
    else if (c == '[' || c == '{')
        b->depth++;
    else if (c == ']' || c == '}')
        return b->depth == 0 || --b->depth == 0 ? ENDS_AFTER : GOES_ON;
    else if (c == '/' && b->comments)
        b->state = AFTER_SLASH;
    else if (b->depth == 0 && !jt_is_json_space(c))
        b->state = IN_ROOT_SCALAR;
    return GOES_ON;
}

static ending step_byte(jt_boundary *b, char c)
{
    switch (b->state) {
    case AT_START:
    case IN_MARK:
        if (c != '\xEF' && c != '\xBB' && c != '\xBF')
            return step_outside(b, c);
        b->state = c == '\xBF' ? OUTSIDE : IN_MARK;
        return GOES_ON;
    case IN_STRING:
        b->state = c == '"' ? OUTSIDE : c == '\\' ? ESCAPED : IN_STRING;
        return c == '"' && b->depth == 0 ? ENDS_AFTER : GOES_ON;
    case ESCAPED:
        b->state = IN_STRING;
        return GOES_ON;
    case IN_ROOT_SCALAR:
        return jt_ends_bare_value(c) ? ENDS_BEFORE : GOES_ON;
    case AFTER_SLASH:
        b->state = c == '/' ? IN_LINE_COMMENT : IN_BLOCK_COMMENT;
        return c == '/' || c == '*' ? GOES_ON : ENDS_AFTER;
    case IN_LINE_COMMENT:
        b->state = c == '\n' || c == '\r' ? OUTSIDE : IN_LINE_COMMENT;
        return GOES_ON;
    case IN_BLOCK_COMMENT:
    case AFTER_STAR:
        b->state = c == '/' && b->state == AFTER_STAR ? OUTSIDE
                   : c == '*'                         ? AFTER_STAR
                                                      : IN_BLOCK_COMMENT;
        return GOES_ON;
    default:
        return step_outside(b, c);
    }
}

/*
 * What 64 steps would do inside a container without comments, given no backslash outside a string.
 * With one, the document is refused there, wherever it is taken to end.
 */
static size_t scan_block(jt_boundary *b, const uint8_t *block)
{
    jt_quote_scan scan = {b->state != OUTSIDE, b->state == ESCAPED};
    const uint64_t in_string = jt_scan_strings(&scan, block);
    const uint64_t opening = jt_find_bytes(block, '{', 0x20);
    for (uint64_t left = (opening | jt_find_bytes(block, '}', 0x20)) & ~in_string; left;
         left &= left - 1) {
        const unsigned at = (unsigned)__builtin_ctzll(left);
        b->depth += 2 * (opening >> at & 1) - 1;
        if (b->depth == 0)
            return at + 1;
    }
    b->state = !scan.in_string ? OUTSIDE : scan.escaped ? ESCAPED : IN_STRING;
    return JT_NO_BOUNDARY;
}

size_t jt_boundary_find(jt_boundary *b, const char *text, size_t len)
{
    for (size_t at = 0; at < len;) {
        if (b->depth > 0 && !b->comments && len - at >= JT_BLOCK_BYTES) {
            const size_t end = scan_block(b, (const uint8_t *)text + at);
            if (end != JT_NO_BOUNDARY)
                return at + end;
            at += JT_BLOCK_BYTES;
            continue;
        }
        const ending e = step_byte(b, text[at]);
        if (e != GOES_ON)
            return at + (e == ENDS_AFTER);
        at++;
    }
    return JT_NO_BOUNDARY;
}

size_t jt_boundary_pass_gap(jt_boundary *b, const char *text, size_t len)
{
    if (b->state < AFTER_SLASH)
        *b = (jt_boundary){.state = OUTSIDE, .comments = b->comments};
    for (size_t at = 0; at < len; at++) {
        if (b->state != OUTSIDE || (b->comments && text[at] == '/'))
            (void)step_byte(b, text[at]);
        else if (!jt_is_json_space(text[at]))
            return at;
    }
    return JT_NO_BOUNDARY;
}

bool jt_boundary_is_bare(const jt_boundary *b)
{
    return b->state == IN_ROOT_SCALAR;
}
