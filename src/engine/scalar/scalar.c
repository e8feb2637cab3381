/* The scalar kernel's grammar. Each step takes one token, and says what is expected next. */
#include "base/json5.h"
#include "engine/scalar/scanner.h"

typedef struct parser {
    jt_scanner scan;
    size_t depth;
    jt_expect expect;
    bool may_close; /* a closing bracket may stand where a key or an element is expected */
    jt_open_keys keys;
    size_t key_len; /* see jt_scalar_state */
} parser;

static jt_lane *lane_of(const parser *p)
{
    return &p->scan.builder->lanes[p->depth];
}

static bool unexpected(parser *p)
{
    return jt_refuse_unexpected(&p->scan, p->expect, lane_of(p)->kind);
}

/* From inside a comment. A last star may be half of its end, so the mark stays before that. */
static bool skip_comment(jt_scanner *s, jt_inside kind)
{
    const bool block = kind == JT_INSIDE_BLOCK_COMMENT;
    while (s->at < s->len) {
        const int c = jt_peek(s, 0);
        bool replaced;
        if (block ? c == '*' && jt_peek(s, 1) == '/' : c == '\n' || c == '\r') {
            s->at += block ? 2 : 0;
            return true;
        }
        if (c < 0x80) {
            if (block && c == '*' && s->at + 1 == s->len)
                break;
            s->at++;
        } else if (!block && s->flags & JT_ALLOW_JSON5 &&
                   jt_starts_with_line_separator(s->text + s->at, s->len - s->at)) {
            return true;
        } else if (!jt_scan_utf8(s, &replaced)) {
            jt_set_mark(s, s->at, kind);
            return false;
        }
    }
    jt_set_mark(s, s->at, kind);
    return (!block && !s->goes_on) ||
           jt_refuse_cut_short(s, "unexpected end: the text is cut short in a comment");
}

JT_ALWAYS_INLINE bool skip_space(parser *p)
{
    jt_scanner *const s = &p->scan;
    for (;;) {
        const int c = jt_peek(s, 0);
        if (c == ' ' || c == '\n' || c == '\r' || c == '\t') {
            s->at++;
            continue;
        }
        jt_set_mark(s, s->at, JT_INSIDE_NOTHING);
        if (c != '/' || !(s->flags & JT_ALLOW_COMMENTS))
            return true;
        const int second = jt_peek(s, 1);
        if (second == JT_END_OF_TEXT)
            return jt_refuse_cut_short(s, "unexpected end: the text is cut short in a comment");
        if (second != '/' && second != '*')
            return true;
        s->at += 2;
        if (!skip_comment(s, second == '*' ? JT_INSIDE_BLOCK_COMMENT : JT_INSIDE_LINE_COMMENT))
            return false;
    }
}

/* Before an element, or a member's key. */
static bool make_room_in_lane(parser *p)
{
    jt_lane *const lane = lane_of(p);
    return !p->scan.writing || lane->next < lane->limit || jt_builder_extend(p->scan.builder, lane);
}

/* Writes the slot of a key or value that began at `start` and has just been read. */
static inline bool put(parser *p, uint64_t word, size_t start)
{
    if (!p->scan.writing)
        return true;
    jt_builder *const b = p->scan.builder;
    jt_lane *const lane = lane_of(p);
    lane->next[0] = word;
    if (b->slot_words == 2)
        lane->next[1] = jt_builder_span(b, start, p->scan.at - start);
    lane->next += b->slot_words;
    return !b->out_of_memory;
}

static bool enter_container(parser *p, jt_lane_kind kind)
{
    jt_builder *const b = p->scan.builder;
    if (p->depth == b->max_depth)
        return jt_refuse(&p->scan, JT_ERR_DEPTH, p->scan.at,
                         "nested too deeply: raise max_depth (--max-depth) if this is intended");
    if (lane_of(p) == b->deepest && !jt_builder_deepen(b))
        return false;
    if (p->scan.writing)
        lane_of(p)->next[0] = p->scan.at; /* its slot is idle until it closes */
    p->depth++;
    lane_of(p)->kind = kind;
    lane_of(p)->first = lane_of(p)->next;
    p->scan.at++;
    p->expect = kind == JT_LANE_ARRAY ? JT_EXPECT_VALUE : JT_EXPECT_KEY;
    p->may_close = true;
    return true;
}

static bool close_container(parser *p)
{
    jt_lane *const lane = lane_of(p);
    jt_open_keys_close(&p->keys, p->depth);
    p->depth--;
    p->scan.at++;
    p->expect = JT_EXPECT_SEPARATOR;
    return !p->scan.writing ||
           put(p, jt_builder_close(p->scan.builder, lane), (size_t)lane_of(p)->next[0]);
}

static bool starts_nan_or_infinity(int c)
{
    return (c | 0x20) == 'n' || (c | 0x20) == 'i';
}

static bool take_value(parser *p, int c)
{
    jt_scanner *const s = &p->scan;
    if (lane_of(p)->kind == JT_LANE_ARRAY) {
        if (c == ']' && p->may_close)
            return close_container(p);
        if (!make_room_in_lane(p))
            return false;
    }
    if (c == '[' || c == '{')
        return enter_container(p, c == '[' ? JT_LANE_ARRAY : JT_LANE_OBJECT);

    const size_t start = s->at;
    uint64_t word = JT_NO_WORD;
    if (c == '"') {
        if (!jt_scan_string(s, &word))
            return false;
    } else if (jt_is_digit(c) || (c == '-' && !starts_nan_or_infinity(jt_peek(s, 1)))) {
        if (!jt_scan_number(s, &word))
            return false;
    } else if (!jt_scan_word(s, &word)) {
        return s->result.status == JT_OK && unexpected(p);
    }
    /* More digits may follow, or "inity" after "inf". */
    if (jt_unlikely(s->goes_on) && s->at == s->len && c != '"')
        return jt_refuse_cut_short(s, NULL);
    p->expect = JT_EXPECT_SEPARATOR;
    return put(p, word, start);
}

/* The key has just been read, from `start` on. False if its object has it already. */
static bool note_key(parser *p, uint64_t word, size_t start)
{
    jt_scanner *const s = &p->scan;
    if (s->in_pieces) { /* it is read once more, into a copy that outlasts the piece */
        jt_set_mark(s, s->at = start, JT_INSIDE_NOTHING);
        p->key_len = 0;
        s->writing = true;
        jt_scan_string(s, &word);
        s->writing = false;
    }
    if (word == JT_NO_WORD) /* the memory ran out, or jt_scalar_resume ignores keys */
        return !s->builder->out_of_memory;
    const jt_str key = word < JT_TAPE_STRING_RECORD
                           ? (jt_str){(const char *)s->text + start + 1, s->at - start - 2}
                           : *(const jt_str *)jt_tape_record(word);
    return jt_open_keys_add(&p->keys, s->builder, key, p->depth) ||
           jt_refuse(s, JT_ERR_DUPLICATE_KEY, start, JT_DUPLICATE_KEY_MESSAGE);
}

static bool take_key(parser *p, int c)
{
    jt_scanner *const s = &p->scan;
    if (c == '}' && p->may_close)
        return close_container(p);
    if (c != '"')
        return unexpected(p);
    const size_t start = s->at - p->key_len;
    uint64_t word = JT_NO_WORD;
    if (!make_room_in_lane(p) || !jt_scan_string(s, &word) || !put(p, word, start)) {
        p->key_len = s->flags & JT_REJECT_DUPLICATES ? s->mark - start : 0;
        return false;
    }
    if (s->flags & JT_REJECT_DUPLICATES && !note_key(p, word, start))
        return false;
    p->expect = JT_EXPECT_COLON;
    return true;
}

static bool take_colon(parser *p, int c)
{
    if (c != ':')
        return unexpected(p);
    p->scan.at++;
    p->expect = JT_EXPECT_VALUE;
    return true;
}

static bool take_separator(parser *p, int c)
{
    const bool in_array = lane_of(p)->kind == JT_LANE_ARRAY;
    if (c == (in_array ? ']' : '}'))
        return close_container(p);
    if (c != ',')
        return unexpected(p);
    p->scan.at++;
    p->expect = in_array ? JT_EXPECT_VALUE : JT_EXPECT_KEY;
    p->may_close = p->scan.flags & JT_ALLOW_TRAILING_COMMAS;
    return true;
}

static bool take_all(parser *p)
{
    static bool (*const steps[])(parser *, int) = {
        [JT_EXPECT_VALUE] = take_value,
        [JT_EXPECT_KEY] = take_key,
        [JT_EXPECT_COLON] = take_colon,
        [JT_EXPECT_SEPARATOR] = take_separator,
    };
    jt_scanner *const s = &p->scan;
    /* The rest of a token that was cut goes to its step as if that had just seen its first byte. */
    if (s->inside && !(s->inside > JT_INSIDE_STRING
                           ? skip_comment(s, s->inside)
                           : steps[p->expect](p, s->inside == JT_INSIDE_STRING ? '"' : '0')))
        return false;
    while (p->depth > 0 || p->expect != JT_EXPECT_SEPARATOR)
        if (!skip_space(p) || !steps[p->expect](p, jt_peek(s, 0)))
            return false;
    return (s->flags & JT_ONE_VALUE) || (skip_space(p) && (s->at == s->len || unexpected(p)));
}

/* ---- JSON5: other tokens, in the same grammar ------------------------------------------------ */

static bool skip_json5_space(parser *p)
{
    jt_scanner *const s = &p->scan;
    for (size_t len = 1; len > 0; s->at += len) {
        if (!skip_space(p))
            return false;
        len = jt_json5_space_length(s->text + s->at, s->len - s->at);
    }
    return true;
}

static bool take_json5_key(parser *p, int c)
{
    jt_scanner *const s = &p->scan;
    if (c == '}')
        return close_container(p);
    const size_t start = s->at;
    uint64_t word;
    if (!make_room_in_lane(p) || !jt_scan_json5_string(s, true, &word))
        return s->result.status == JT_OK && unexpected(p);
    p->expect = JT_EXPECT_COLON;
    return put(p, word, start) && (!(s->flags & JT_REJECT_DUPLICATES) || note_key(p, word, start));
}

static bool take_json5_value(parser *p, int c)
{
    jt_scanner *const s = &p->scan;
    if (c == '[' || c == '{' || c == ']')
        return take_value(p, c);
    const size_t start = s->at;
    uint64_t word, span = JT_NO_SPAN;
    if (lane_of(p)->kind == JT_LANE_ARRAY && !make_room_in_lane(p))
        return false;
    /* Words come before numbers, since JT_ALLOW_NAN_INF adds some that start with a sign. */
    const bool may_be_word = (c != '-' && c != '+') || starts_nan_or_infinity(jt_peek(s, 1));
    const bool found = c == '"' || c == '\''
                           ? jt_scan_json5_string(s, false, &word)
                           : (may_be_word && jt_scan_word(s, &word)) ||
                                 (!s->result.status && jt_scan_json5_number(s, &word, &span));
    if (!found)
        return s->result.status == JT_OK && unexpected(p);
    p->expect = JT_EXPECT_SEPARATOR;
    if (!put(p, word, start))
        return false;
    if (span != JT_NO_SPAN && s->builder->slot_words == 2)
        lane_of(p)->next[-1] = span;
    return true;
}

static bool take_all_json5(parser *p)
{
    static bool (*const steps[])(parser *, int) = {
        [JT_EXPECT_VALUE] = take_json5_value,
        [JT_EXPECT_KEY] = take_json5_key,
        [JT_EXPECT_COLON] = take_colon,
        [JT_EXPECT_SEPARATOR] = take_separator,
    };
    jt_scanner *const s = &p->scan;
    while (p->depth > 0 || p->expect != JT_EXPECT_SEPARATOR)
        if (!skip_json5_space(p) || !steps[p->expect](p, jt_peek(s, 0)))
            return false;
    return (s->flags & JT_ONE_VALUE) || (skip_json5_space(p) && (s->at == s->len || unexpected(p)));
}

/* ---- The entries ----------------------------------------------------------------------------- */

/*
 * Whether the last token before the place is an opening bracket. No checkpoint lies in a text with
 * comments, so only whitespace can stand between.
 */
static bool follows_opener(jt_str text, jt_checkpoint place)
{
    size_t at = place.depth ? place.offset : 0;
    while (at > 0 && (uint8_t)text.ptr[at - 1] <= ' ')
        at--;
    return at > 0 && (text.ptr[at - 1] == '[' || text.ptr[at - 1] == '{');
}

static jt_scalar_result run(parser *p)
{
    const jt_builder *const b = p->scan.builder;
    if (p->scan.flags & JT_ALLOW_JSON5 ? take_all_json5(p) : take_all(p))
        p->scan.result.offset = p->scan.at;
    else if (b->out_of_memory)
        return (jt_scalar_result){.status = b->arena.pool->heap.failure};
    return p->scan.result;
}

static parser parser_at(jt_builder *b, jt_str text, uint32_t flags, jt_checkpoint from)
{
    return (parser){
        .scan = {(const uint8_t *)text.ptr, text.len, from.offset, flags, .builder = b},
        .depth = from.depth,
        .expect = from.expect,
    };
}

jt_scalar_result jt_scalar_parse(jt_builder *b, jt_str text, uint32_t flags)
{
    const size_t start = jt_bom_length((const uint8_t *)text.ptr, text.len);
    parser p = parser_at(b, text, flags, (jt_checkpoint){start, 0, JT_EXPECT_VALUE});
    p.scan.writing = true;
    return run(&p);
}

jt_scalar_result jt_scalar_resume(jt_builder *b, jt_str text, uint32_t flags, jt_checkpoint from)
{
    parser p = parser_at(b, text, flags, from);
    p.may_close = (flags & JT_ALLOW_TRAILING_COMMAS) || follows_opener(text, from);
    return run(&p);
}

jt_scalar_result jt_scalar_continue(jt_builder *b, jt_str text, uint32_t flags, bool goes_on,
                                    jt_scalar_state *state)
{
    parser p = parser_at(b, text, flags, state->place);
    jt_scanner *const s = &p.scan;
    jt_set_mark(s, s->at, state->inside);
    s->in_pieces = true;
    s->goes_on = goes_on;
    s->lacks_start = state->lacks_start;
    p.may_close = state->may_close;
    p.keys = state->keys;
    p.key_len = state->key_len;
    const jt_scalar_result result = run(&p);
    *state = (jt_scalar_state){
        {s->mark, p.depth, p.expect}, s->inside, p.may_close, s->lacks_start, p.keys, p.key_len};
    return result;
}
