/* The scalar kernel's grammar. Each step takes one token, and says what is expected next. */
#include "base/categories.h"
#include "engine/scalar/common.h"

typedef struct parser {
    jt_scanner scan;
    size_t depth;
    jt_expect expect;
    bool may_close; /* a closing bracket may stand where a key or an element is expected */
    jt_open_keys keys;
    size_t key_len; /* see jt_scalar_state */
} parser;

/*
 * What changes with every token. No function that is not inlined sees it, so it stays in registers.
 * Before a call that reads the scanner's place, `lend` sets that; `take_back` does the reverse.
 */
typedef struct scalar_cursor {
    const uint8_t *at, *end;
    jt_lane *lane;
    jt_expect expect;
    bool may_close;
    bool writing; /* a constant in each copy of the loop */
} scalar_cursor;

JT_ALWAYS_INLINE size_t place_of(const parser *p, const scalar_cursor *c)
{
    return (size_t)(c->at - p->scan.text);
}

JT_ALWAYS_INLINE jt_scanner *lend(parser *p, const scalar_cursor *c)
{
    p->scan.at = place_of(p, c);
    return &p->scan;
}

/* Passes `result` on. */
JT_ALWAYS_INLINE bool take_back(const parser *p, scalar_cursor *c, bool result)
{
    c->at = p->scan.text + p->scan.at;
    return result;
}

JT_ALWAYS_INLINE int next_byte(const scalar_cursor *c)
{
    return jt_likely(c->at < c->end) ? *c->at : JT_END_OF_TEXT;
}

JT_ALWAYS_INLINE bool unexpected(parser *p, const scalar_cursor *c)
{
    (void)jt_refuse_unexpected(lend(p, c), c->expect, c->lane->kind);
    return false;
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

/* From a byte that may be whitespace or start a comment. */
JT_NOINLINE static bool skip_comments(jt_scanner *s)
{
    for (;;) {
        s->at = (size_t)(jt_pass_whitespace(s->text + s->at, s->text + s->len) - s->text);
        jt_set_mark(s, s->at, JT_INSIDE_NOTHING);
        if (jt_peek(s, 0) != '/' || !(s->flags & JT_ALLOW_COMMENTS))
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

/* Sets *first to the next token's first byte. A parse that writes has no use for the mark. */
JT_ALWAYS_INLINE bool skip_space(parser *p, scalar_cursor *c, int *first)
{
    if ((*first = next_byte(c)) <= ' ') {
        c->at = jt_pass_whitespace(c->at, c->end);
        *first = next_byte(c);
    }
    if (!c->writing)
        jt_set_mark(&p->scan, place_of(p, c), JT_INSIDE_NOTHING);
    if (jt_likely(*first != '/'))
        return true;
    const bool passed = take_back(p, c, skip_comments(lend(p, c)));
    *first = next_byte(c);
    return passed;
}

/* Before an element, or a member's key. */
JT_ALWAYS_INLINE bool make_room_in_lane(parser *p, const scalar_cursor *c)
{
    return !c->writing || jt_likely(c->lane->next < c->lane->limit) ||
           jt_builder_extend(p->scan.builder, c->lane);
}

/* Writes the slot of a key or value that began at `start` and has just been read. */
JT_ALWAYS_INLINE bool put(parser *p, const scalar_cursor *c, uint64_t word, const uint8_t *start)
{
    if (!c->writing)
        return true;
    jt_builder *const b = p->scan.builder;
    *c->lane->next++ = word;
    if (jt_unlikely(b->slot_words == 2))
        *c->lane->next++ =
            jt_builder_span(b, (size_t)(start - p->scan.text), (size_t)(c->at - start));
    return !b->out_of_memory;
}

JT_ALWAYS_INLINE bool enter_container(parser *p, scalar_cursor *c, jt_lane_kind kind)
{
    jt_builder *const b = p->scan.builder;
    if (jt_unlikely(p->depth == b->max_depth))
        return jt_refuse(&p->scan, JT_ERR_DEPTH, place_of(p, c),
                         "nested too deeply: raise max_depth (--max-depth) if this is intended");
    if (jt_unlikely(c->lane == b->deepest)) {
        if (!jt_builder_deepen(b))
            return false;
        c->lane = &b->lanes[p->depth];
    }
    if (c->writing)
        c->lane->next[0] = place_of(p, c); /* its slot is idle until it closes */
    p->depth++;
    c->lane++;
    c->lane->kind = kind;
    c->lane->first = c->lane->next;
    c->at++;
    c->expect = kind == JT_LANE_ARRAY ? JT_EXPECT_VALUE : JT_EXPECT_KEY;
    c->may_close = true;
    return true;
}

JT_ALWAYS_INLINE bool close_container(parser *p, scalar_cursor *c)
{
    jt_lane *const lane = c->lane--;
    if (jt_unlikely(p->keys.count))
        jt_open_keys_close(&p->keys, p->depth);
    p->depth--;
    c->at++;
    c->expect = JT_EXPECT_SEPARATOR;
    return !c->writing || put(p, c, jt_builder_close(p->scan.builder, lane),
                              p->scan.text + (size_t)c->lane->next[0]);
}

static bool starts_nan_or_infinity(int c)
{
    return (c | 0x20) == 'n' || (c | 0x20) == 'i';
}

/* Any value but a container. If none starts here, it records no fault. */
JT_NOINLINE static bool scan_scalar(jt_scanner *s, int first)
{
    jt_witness("uncommon scalar");
    if (first == '"')
        return jt_scan_string(s, &s->word);
    const bool is_number =
        jt_is_digit(first) || (first == '-' && !starts_nan_or_infinity(jt_peek(s, 1)));
    if (!(is_number ? jt_scan_number(s, &s->word) : jt_scan_word(s, &s->word)))
        return false;
    /* More digits may follow, or "inity" after "inf". */
    return !s->goes_on || s->at < s->len || jt_refuse_cut_short(s, NULL);
}

JT_ALWAYS_INLINE bool take_scalar(parser *p, scalar_cursor *c, int first)
{
    const uint8_t *const start = c->at, *after = NULL;
    uint64_t word = JT_NO_WORD;
    if (c->writing)
        after = first == '"' ? jt_common_string(p->scan.text, start, c->end, &word)
                : jt_is_digit(first) || first == '-'
                    ? jt_common_number(p->scan.builder, start, c->end, &word)
                    : jt_common_word(start, c->end, &word);
    if (jt_likely(after))
        c->at = after;
    else if (take_back(p, c, scan_scalar(lend(p, c), first)))
        word = p->scan.word;
    else
        return p->scan.result.status == JT_OK && unexpected(p, c);
    return put(p, c, word, start);
}

JT_ALWAYS_INLINE bool take_value(parser *p, scalar_cursor *c, int first)
{
    if (c->lane->kind == JT_LANE_ARRAY) {
        if (first == ']' && c->may_close)
            return close_container(p, c);
        if (!make_room_in_lane(p, c))
            return false;
    }
    if (first == '[' || first == '{')
        return enter_container(p, c, first == '[' ? JT_LANE_ARRAY : JT_LANE_OBJECT);
    if (!take_scalar(p, c, first))
        return false;
    c->expect = JT_EXPECT_SEPARATOR;
    return true;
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

JT_ALWAYS_INLINE bool take_key(parser *p, scalar_cursor *c, int first)
{
    jt_scanner *const s = &p->scan;
    if (first == '}' && c->may_close)
        return close_container(p, c);
    if (first != '"')
        return unexpected(p, c);
    const size_t start = place_of(p, c) - (c->writing ? 0 : p->key_len);
    if (!make_room_in_lane(p, c) || !take_scalar(p, c, '"')) {
        p->key_len = s->flags & JT_REJECT_DUPLICATES ? s->mark - start : 0;
        return false;
    }
    if (jt_unlikely(s->flags & JT_REJECT_DUPLICATES)) {
        lend(p, c);
        if (!note_key(p, c->writing ? *(c->lane->next - s->builder->slot_words) : JT_NO_WORD,
                      start))
            return false;
    }
    c->expect = JT_EXPECT_COLON;
    return true;
}

JT_ALWAYS_INLINE bool take_colon(parser *p, scalar_cursor *c, int first)
{
    if (first != ':')
        return unexpected(p, c);
    c->at++;
    c->expect = JT_EXPECT_VALUE;
    return true;
}

JT_ALWAYS_INLINE bool take_separator(parser *p, scalar_cursor *c, int first)
{
    const bool in_array = c->lane->kind == JT_LANE_ARRAY;
    if (first != ',')
        return first == (in_array ? ']' : '}') ? close_container(p, c) : unexpected(p, c);
    c->at++;
    c->expect = in_array ? JT_EXPECT_VALUE : JT_EXPECT_KEY;
    c->may_close = p->scan.flags & JT_ALLOW_TRAILING_COMMAS;
    return true;
}

/* The steps stand in the order in which they mostly follow, so that the tests between them fold. */
JT_ALWAYS_INLINE bool take_tokens(parser *p, scalar_cursor *c)
{
    for (int first;;) {
        if (c->expect == JT_EXPECT_KEY && !(skip_space(p, c, &first) && take_key(p, c, first)))
            return false;
        if (c->expect == JT_EXPECT_COLON && !(skip_space(p, c, &first) && take_colon(p, c, first)))
            return false;
        if (c->expect == JT_EXPECT_VALUE && !(skip_space(p, c, &first) && take_value(p, c, first)))
            return false;
        if (c->expect != JT_EXPECT_SEPARATOR)
            continue;
        if (p->depth == 0)
            return true;
        if (!(skip_space(p, c, &first) && take_separator(p, c, first)))
            return false;
    }
}

/* The rest of a token that was cut goes to its step as if that had just seen its first byte. */
JT_ALWAYS_INLINE bool take_rest(parser *p, scalar_cursor *c)
{
    const jt_inside inside = p->scan.inside;
    if (inside > JT_INSIDE_STRING)
        return take_back(p, c, skip_comment(lend(p, c), inside));
    const int first = inside == JT_INSIDE_STRING ? '"' : '0';
    return c->expect == JT_EXPECT_KEY ? take_key(p, c, first) : take_value(p, c, first);
}

JT_ALWAYS_INLINE scalar_cursor cursor_of(const parser *p, bool writing)
{
    const jt_scanner *const s = &p->scan;
    return (scalar_cursor){s->text + s->at, s->text + s->len, &s->builder->lanes[p->depth],
                           p->expect,       p->may_close,     writing};
}

JT_ALWAYS_INLINE bool take_all(parser *p, bool writing)
{
    jt_scanner *const s = &p->scan;
    scalar_cursor c = cursor_of(p, writing);
    const bool taken = (writing || !s->inside || take_rest(p, &c)) && take_tokens(p, &c);
    lend(p, &c);
    p->expect = c.expect;
    p->may_close = c.may_close;
    return taken && ((s->flags & JT_ONE_VALUE) ||
                     (skip_comments(s) &&
                      (s->at == s->len || jt_refuse_unexpected(s, c.expect, JT_LANE_ROOT))));
}

/* ---- JSON5: other tokens, in the same grammar ------------------------------------------------ */

static bool skip_json5_space(jt_scanner *s)
{
    for (size_t len = 1; len > 0; s->at += len) {
        if (!skip_comments(s))
            return false;
        len = jt_json5_space_length(s->text + s->at, s->len - s->at);
    }
    return true;
}

static bool take_json5_key(parser *p, scalar_cursor *c, int first)
{
    jt_scanner *const s = &p->scan;
    if (first == '}')
        return close_container(p, c);
    const size_t start = s->at;
    uint64_t word;
    if (!make_room_in_lane(p, c) || !take_back(p, c, jt_scan_json5_string(s, true, &word)))
        return s->result.status == JT_OK && unexpected(p, c);
    c->expect = JT_EXPECT_COLON;
    return put(p, c, word, s->text + start) &&
           (!(s->flags & JT_REJECT_DUPLICATES) || note_key(p, word, start));
}

static bool take_json5_value(parser *p, scalar_cursor *c, int first)
{
    jt_scanner *const s = &p->scan;
    const bool in_array = c->lane->kind == JT_LANE_ARRAY;
    if (first == ']' && in_array)
        return close_container(p, c);
    if (in_array && !make_room_in_lane(p, c))
        return false;
    if (first == '[' || first == '{')
        return enter_container(p, c, first == '[' ? JT_LANE_ARRAY : JT_LANE_OBJECT);
    const uint8_t *const start = c->at;
    uint64_t word, span = JT_NO_SPAN;
    /* Words come before numbers, since JT_ALLOW_NAN_INF adds some that start with a sign. */
    const bool may_be_word =
        (first != '-' && first != '+') || starts_nan_or_infinity(jt_peek(s, 1));
    const bool found = first == '"' || first == '\''
                           ? jt_scan_json5_string(s, false, &word)
                           : (may_be_word && jt_scan_word(s, &word)) ||
                                 (!s->result.status && jt_scan_json5_number(s, &word, &span));
    if (!take_back(p, c, found))
        return s->result.status == JT_OK && unexpected(p, c);
    c->expect = JT_EXPECT_SEPARATOR;
    if (!put(p, c, word, start))
        return false;
    if (span != JT_NO_SPAN && s->builder->slot_words == 2)
        c->lane->next[-1] = span;
    return true;
}

static bool take_all_json5(parser *p)
{
    jt_scanner *const s = &p->scan;
    scalar_cursor c = cursor_of(p, true);
    while (p->depth > 0 || c.expect != JT_EXPECT_SEPARATOR) {
        if (!take_back(p, &c, skip_json5_space(lend(p, &c))))
            return false;
        const int first = next_byte(&c);
        if (!(c.expect == JT_EXPECT_VALUE   ? take_json5_value(p, &c, first)
              : c.expect == JT_EXPECT_KEY   ? take_json5_key(p, &c, first)
              : c.expect == JT_EXPECT_COLON ? take_colon(p, &c, first)
                                            : take_separator(p, &c, first)))
            return false;
    }
    lend(p, &c);
    return (s->flags & JT_ONE_VALUE) ||
           (take_back(p, &c, skip_json5_space(s)) && (s->at == s->len || unexpected(p, &c)));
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

JT_NOINLINE static bool check_all(parser *p)
{
    return take_all(p, false);
}

static jt_scalar_result result_of(parser *p, bool taken)
{
    const jt_builder *const b = p->scan.builder;
    if (taken)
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
    return result_of(&p, flags & JT_ALLOW_JSON5 ? take_all_json5(&p) : take_all(&p, true));
}

jt_scalar_result jt_scalar_resume(jt_builder *b, jt_str text, uint32_t flags, jt_checkpoint from)
{
    parser p = parser_at(b, text, flags, from);
    p.may_close = (flags & JT_ALLOW_TRAILING_COMMAS) || follows_opener(text, from);
    return result_of(&p, check_all(&p));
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
    const jt_scalar_result result = result_of(&p, check_all(&p));
    *state = (jt_scalar_state){
        {s->mark, p.depth, p.expect}, s->inside, p.may_close, s->lacks_start, p.keys, p.key_len};
    return result;
}
