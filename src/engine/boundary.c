/* Finding where a value ends, a byte at a time. boundary.simd.c takes the whole blocks. */
#include "engine/boundary.h"

enum {
    AT_START, /* where a byte order mark may stand */
    IN_MARK,
    OUTSIDE,
    IN_STRING,
    ESCAPED,
    ESCAPED_OUTSIDE, /* which only a bad text has */
    IN_ROOT_SCALAR,
    AFTER_SLASH, /* from here on, in a comment */
    IN_LINE_COMMENT,
    IN_BLOCK_COMMENT,
    AFTER_STAR
};

typedef enum ending { GOES_ON, ENDS_BEFORE, ENDS_AFTER } ending;

#define FOLLOW_ENTRY(name)                                                                         \
    {.follow = jt_follow_brackets_##name, .find_outer_commas = jt_find_outer_commas_##name},

jt_boundary jt_boundary_new(const jt_kernel *kernel, bool comments)
{
    static const jt_boundary starts[JT_KERNEL_COUNT] = {JT_EACH_SIMD_KERNEL(FOLLOW_ENTRY){0}};
    return comments ? (jt_boundary){.comments = true} : starts[kernel->id];
}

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
    else if (c == '\\')
        b->state = ESCAPED_OUTSIDE;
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
    case ESCAPED_OUTSIDE:
        b->state = OUTSIDE;
        return c == '"' || c == '\\' ? GOES_ON : step_outside(b, c);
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

size_t jt_boundary_find(jt_boundary *b, const char *text, size_t len)
{
    for (size_t at = 0; at < len;) {
        if (b->depth > 0 && b->follow && len - at >= JT_BLOCK_BYTES) {
            const size_t blocks = (len - at) & ~(size_t)(JT_BLOCK_BYTES - 1);
            jt_nesting n = {b->depth, b->state == IN_STRING || b->state == ESCAPED,
                            b->state == ESCAPED || b->state == ESCAPED_OUTSIDE};
            const size_t end = b->follow(&n, (const uint8_t *)text + at, blocks);
            if (end != JT_NO_BOUNDARY)
                return at + end;
            b->depth = n.depth;
            static const uint8_t states[2][2] = {{OUTSIDE, ESCAPED_OUTSIDE}, {IN_STRING, ESCAPED}};
            b->state = states[n.in_string][n.escaped];
            at += blocks;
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
    b->depth = 0;
    if (b->state < AFTER_SLASH)
        b->state = OUTSIDE;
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
