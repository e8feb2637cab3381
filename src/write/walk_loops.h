/*
 * The walk of a value, straight from its tape. It is a template, with no guard. Before it, define:
 *
 *   put_double, put_uint64   as in number/print_simd.h
 *   WALK_HAS_VECTORS         if the file is a *.simd.c, and has included escape/short.h
 *   WALK_HAS_BATCHES         if it has AVX2 and put_many_numbers too
 *
 * Objects and arrays have a loop each, so that each has branches of its own. Every value is
 * followed by a comma, which a closing bracket takes back, so no child asks whether it is the
 * first. Room is checked once a child, for a short key and a short value together; anything longer
 * makes its own. At such a check the text so far is final, as max_size and callbacks need.
 */
#include "document/doc.h"
#include "tape/word.h"
#include "write/output.h"

/* A text of up to this length is copied as a whole, whatever its true length. */
#ifdef WALK_HAS_BATCHES
enum { SHORT_KEY = 32, SHORT_VALUE = 64 };
#else
enum { SHORT_KEY = 32, SHORT_VALUE = 32 };
#endif

/* The longest key that is written without a check of the room: see put_string_for_options. */
enum { UNCHECKED_KEY = 63 };

_Static_assert(JT_OUTPUT_LINE + UNCHECKED_KEY + 4 + JT_ESCAPE_SLACK + 3 < JT_OUTPUT_ROOM,
               "one check of the room covers a short member");

/* Most copies of the loops get these as constants, and so need not test them. */
typedef struct layout {
    size_t slot_words;
    bool indented;
    bool sorted;
} layout;

/* What the loops need of the document and the options. */
typedef struct source {
    const jt_doc *doc;
    const char *strings;
    uint64_t plain_below; /* words below this are plain strings, SHORT_VALUE from the text's end */
    bool escapes_more;    /* than JSON demands */
    bool as_typed;
} source;

/*
 * A JT_TAPE_STRING word is a string as it stood in the text, with no backslash: so it needs no
 * escaping, unless an option asks for more than JSON does.
 */
JT_ALWAYS_INLINE source source_of(const jt_output *out, const jt_doc *doc)
{
    source from = {doc, doc->head.strings, 0, out->flags & (JT_WRITE_ASCII | JT_WRITE_HTML_SAFE),
                   out->flags & JT_WRITE_NUMBERS_AS_TYPED};
    if (!from.escapes_more && doc->consumed > SHORT_VALUE)
        from.plain_below = jt_string_word(jt_min(doc->consumed - SHORT_VALUE, JT_OFFSET_LIMIT), 0);
    return from;
}

/* ---- Leaves ---------------------------------------------------------------------------------- */

/* `size` is a constant multiple of 32. For memcpy, gcc would take moves of 16 bytes. */
JT_ALWAYS_INLINE void move_whole(uint8_t *to, const void *from, size_t size)
{
#ifdef WALK_HAS_BATCHES
#pragma GCC unroll 2
    for (size_t at = 0; at < size; at += 32)
        _mm256_storeu_si256((void *)(to + at),
                            _mm256_loadu_si256((const void *)((const char *)from + at)));
#else
    memcpy(to, from, size);
#endif
}

/* In 64 bits, because a string of 358 MB would overflow 32. */
JT_ALWAYS_INLINE int64_t longest_escaped(jt_str s)
{
    return (int64_t)((uint64_t)s.len * JT_ESCAPE_GROWTH);
}

static uint8_t *put_string_in_slices(jt_output *out, uint8_t *p, jt_str s)
{
    p = jt_put_string(out, p, s, 0);
    return p ? p - 1 : NULL;
}

/* As put_open_string, for any word, where only JSON's own escapes are wanted. */
static JT_NOINLINE uint8_t *put_other_string(jt_output *out, uint8_t *p, const jt_doc *doc,
                                             uint64_t word)
{
    const jt_str s = jt_tape_string(doc, word);
    const uint8_t *const bytes = (const uint8_t *)s.ptr;
    const bool plain = word < JT_TAPE_STRING_RECORD || jt_tape_is_plain_record(word);
    const ptrdiff_t room = out->limit - p;
    *p = '"';
#ifdef WALK_HAS_VECTORS
    if (s.len <= SHORT_STRING && room >= SHORT_STRING &&
        !needs_escapes(copy_short(p + 1, bytes, s.len, SHORT_STRING)))
        return p + 1 + s.len;
#endif
    if (plain && (ptrdiff_t)s.len < room) {
        jt_call_memcpy(p + 1, bytes, s.len);
        return p + 1 + s.len;
    }
    if (longest_escaped(s) < room)
        return out->escape(p + 1, bytes, bytes + s.len, 0);
    return put_string_in_slices(out, p, s);
}

/* The same under JT_WRITE_ASCII or JT_WRITE_HTML_SAFE. */
static JT_NOINLINE uint8_t *put_string_for_options(jt_output *out, uint8_t *p, const jt_doc *doc,
                                                   uint64_t word)
{
    const jt_str s = jt_tape_string(doc, word);
    const uint8_t *const bytes = (const uint8_t *)s.ptr;
    const uint32_t flags = out->flags & (JT_WRITE_ASCII | JT_WRITE_HTML_SAFE);
    *p = '"';
#ifdef WALK_HAS_VECTORS
    _Static_assert(UNCHECKED_KEY + 1 == SHORT_STRING, "as copy_unless_special takes it");
    if (s.len <= UNCHECKED_KEY && word < JT_TAPE_STRING_RECORD &&
        jt_string_range(word).offset + SHORT_STRING < doc->consumed &&
        copy_unless_special(p + 1, bytes, s.len, flags))
        return p + 1 + s.len;
#endif
    if (longest_escaped(s) < out->limit - p) {
        uint8_t *const end = out->escape(p + 1, bytes, bytes + s.len, flags);
        if (jt_likely(end))
            return end;
    }
    return put_string_in_slices(out, p, s);
}

/* A string without its closing quote. `most` is SHORT_KEY or SHORT_VALUE. */
JT_ALWAYS_INLINE uint8_t *put_open_string(jt_output *out, uint8_t *p, const source *from,
                                          uint64_t word, size_t most)
{
    const jt_range range = jt_string_range(word);
    if (jt_likely(word < from->plain_below && range.len <= most)) {
        *p = '"';
        move_whole(p + 1, from->strings + range.offset, most);
        return jt_not_null(p + 1 + range.len);
    }
    if (jt_tape_is_plain_record(word) && !from->escapes_more) {
        const jt_str *const record = jt_tape_record(word);
        const size_t len = record->len;
        if (jt_likely(len <= 32)) {
            /* The second block of 16 is the first again, unless the string has it. */
            const size_t second = len > 16 ? 16 : 0;
            *p = '"';
            memcpy(p + 1, record + 1, 16);
            memcpy(p + 1 + second, (const char *)(record + 1) + second, 16);
            return jt_not_null(p + 1 + len);
        }
    }
    return from->escapes_more ? put_string_for_options(out, p, from->doc, word)
                              : put_other_string(out, p, from->doc, word);
}

JT_ALWAYS_INLINE uint8_t *put_as_typed(jt_output *out, uint8_t *p, const jt_doc *doc, uint64_t span)
{
    const jt_range range = jt_span_range(span);
    const char *const text = doc->text.ptr + range.offset;
    if (jt_unlikely(range.len > SHORT_KEY || range.offset + SHORT_KEY > doc->text.len))
        return jt_put_bytes(out, p, (jt_str){text, range.len});
    move_whole(p, text, SHORT_KEY);
    return jt_not_null(p + range.len);
}

JT_ALWAYS_INLINE uint8_t *put_comma(uint8_t *p)
{
    *p = ',';
    return jt_not_null(p + 1);
}

JT_ALWAYS_INLINE uint64_t double_bits_of(uint64_t word)
{
    const double value = jt_tape_double(word);
    return jt_load_native64(&value);
}

JT_ALWAYS_INLINE bool is_object_word(uint64_t container)
{
    return container & (JT_TAPE_OBJECT - JT_TAPE_ARRAY);
}

/* Each brace is its square bracket plus 32. */
JT_ALWAYS_INLINE unsigned bracket(unsigned square, uint64_t container)
{
    return square + (unsigned)(container / ((JT_TAPE_OBJECT - JT_TAPE_ARRAY) / 32) & 32);
}

/* A word's tag, which is compared with small constants where the word would need wide ones. */
#define TAG_OF(word) ((word) / JT_TAPE_TAG(1))

/*
 * A value and its comma. For a container with children it writes nothing, and sets `opens`.
 * An integer has only one spelling, so it is always as typed.
 */
JT_ALWAYS_INLINE uint8_t *put_leaf(jt_output *out, uint8_t *p, const source *from,
                                   const uint64_t *slot, layout shape, bool *opens)
{
    const uint64_t word = *slot;
    uint64_t tag = TAG_OF(word);
    jt_forget(tag);
    if (tag < TAG_OF(JT_TAPE_NULL)) {
        if (jt_unlikely(!(p = put_open_string(out, p, from, word, SHORT_VALUE))))
            return NULL;
        jt_store16(p, '"' | ',' << 8);
        return jt_not_null(p + 2);
    }
    if (tag == TAG_OF(JT_TAPE_ZERO))
        return put_comma(put_uint64(p, word % JT_TAPE_TAG(1)));
    if (tag >= TAG_OF(JT_TAPE_DOUBLE)) {
        if (shape.slot_words == 1 || !from->as_typed || slot[1] == JT_NO_SPAN)
            return put_comma(put_double(p, double_bits_of(word)));
        p = put_as_typed(out, p, from->doc, slot[1]);
    } else if (tag >= TAG_OF(JT_TAPE_ARRAY)) {
        const size_t form = word & JT_TAPE_FORM_MASK;
        if ((*opens = form > 0 && (jt_likely(form < JT_TAPE_RUN) || jt_tape_count(word) > 0)))
            return jt_not_null(p);
        jt_store32(p, ('[' | ']' << 8 | ',' << 16) + bracket(0, word) * 0x101);
        return jt_not_null(p + 3);
    } else if (tag == TAG_OF(JT_TAPE_NULL)) {
        return jt_not_null(jt_put_numbered_literal(p, word % 4) + 1);
    } else if (tag == TAG_OF(JT_TAPE_INTEGER)) {
        *p = '-';
        return put_comma(put_uint64(p + 1, JT_TAPE_ZERO - word));
    } else {
        p = jt_put_number_record(out, p, word);
    }
    return p ? put_comma(p) : NULL;
}

/* ---- Containers ------------------------------------------------------------------------------ */

typedef struct walk_state {
    uint8_t *p;
    const uint64_t *slot, *end; /* what is left of the present run of children */
    jt_level *level;            /* the first that is free */
    size_t spaces;              /* before a child */
} walk_state;

typedef enum walk_step { WALK_FAILS, WALK_OPENS, WALK_ENDS_RUN } walk_step;

/* Makes room for a child or a closing bracket, on a new line if there are lines. */
JT_ALWAYS_INLINE bool start_line(jt_output *out, walk_state *at, layout shape)
{
    at->p = shape.indented ? jt_put_line_break(out, at->p, at->spaces)
                           : jt_output_reserve(out, at->p, 0);
    return jt_likely(at->p);
}

/* Goes along the run, which is not empty, and stops after the slot of a container with children. */
JT_ALWAYS_INLINE walk_step put_run(jt_output *out, walk_state *at, const source *from, layout shape,
                                   bool members)
{
    do {
        if (!start_line(out, at, shape))
            return WALK_FAILS;
        if (members) {
            if (jt_unlikely(!(at->p = put_open_string(out, at->p, from, *at->slot, SHORT_KEY))))
                return WALK_FAILS;
            jt_put_literal(at->p, "\": ");
            at->p += 2 + shape.indented;
            at->slot += shape.slot_words;
        }
        bool opens = false;
        at->p = put_leaf(out, at->p, from, at->slot, shape, &opens);
        at->slot += shape.slot_words;
        if (opens)
            return WALK_OPENS;
        if (jt_unlikely(!at->p))
            return WALK_FAILS;
    } while (at->slot != at->end);
    return WALK_ENDS_RUN;
}

/* The members of such a container come one at a time, from the stack of sort.c. */
JT_ALWAYS_INLINE bool is_sorted(uint64_t container, layout shape)
{
    return shape.sorted && is_object_word(container);
}

/* Takes the next run of the innermost container's children, of which there is at least one more. */
JT_ALWAYS_INLINE void take_run(jt_output *out, walk_state *at, uint64_t word, layout shape)
{
    jt_level *const level = at->level - 1;
    const size_t step = is_object_word(word) ? 2 * shape.slot_words : shape.slot_words;
    jt_tape_run run;
    if (is_sorted(word, shape))
        run = (jt_tape_run){1, jt_take_sorted_member(out)};
    else if (jt_is_edited_container(word))
        run = (jt_tape_run){1, jt_tape_child(word, level->next_child, step)};
    else
        run = jt_tape_run_from(word, level->next_child, step);
    level->next_child += run.count;
    at->slot = run.first;
    at->end = run.first + run.count * step;
}

/* Makes the container whose slot was just passed the innermost. */
JT_ALWAYS_INLINE bool enter_level(jt_output *out, walk_state *at, const source *from, layout shape)
{
    const uint64_t *const slot = at->slot - shape.slot_words, word = *slot;
    if (jt_unlikely(at->level == out->levels_end)) {
        const size_t depth = out->max_depth;
        if (!jt_output_deepen(out, at->p))
            return false;
        at->level = out->levels + depth;
    }
    if (is_sorted(word, shape) &&
        !jt_stack_sorted_members(out, at->p, jt_value_at(from->doc, slot)))
        return false;
    at->level->word = word;
    at->level->slot = at->slot;
    at->level++->end = at->end;
    at->spaces += shape.indented ? out->indent : 0;
    return true;
}

/* `root` has children. */
JT_ALWAYS_INLINE uint8_t *walk(jt_output *out, uint8_t *p, jt_value root, layout shape)
{
    const source from = source_of(out, root.doc_);
    /* The root's run is the only one with no end. */
    walk_state at = {NULL, root.slot_ + shape.slot_words, NULL, out->levels + out->depth,
                     out->depth * out->indent};
    at.p = p;
    walk_step step;
    uint64_t word;

open:
    word = at.slot[-(ptrdiff_t)shape.slot_words];
    if (!enter_level(out, &at, &from, shape))
        return NULL;
    if (jt_unlikely(!jt_is_short_container(word)) || is_sorted(word, shape)) {
        *at.p++ = (uint8_t)bracket('[', word);
        at.level[-1].next_child = 0;
        goto next_run;
    }
    at.slot = jt_tape_body(word);
    if (!is_object_word(word)) {
        *at.p++ = '[';
        at.end = at.slot + jt_tape_count(word) * shape.slot_words;
        goto elements;
    }
    *at.p++ = '{';
    at.end = at.slot + jt_tape_count(word) * 2 * shape.slot_words;

members:
    if ((step = put_run(out, &at, &from, shape, true)) == WALK_OPENS)
        goto open;
    if (step == WALK_FAILS)
        return NULL;
    goto end_of_run;

next_run:
    take_run(out, &at, word, shape);
    if (is_object_word(word))
        goto members;
#ifdef WALK_HAS_BATCHES
    if (!shape.indented && shape.slot_words == 1 && at.end - at.slot >= FEWEST_IN_BATCH) {
        const batch_end taken = put_many_numbers(out, (batch_end){at.p, at.slot}, at.end);
        if (!(at.p = taken.p))
            return NULL;
        if ((at.slot = taken.slot) == at.end)
            goto end_of_run;
    }
#endif

elements:
    if ((step = put_run(out, &at, &from, shape, false)) == WALK_OPENS)
        goto open;
    if (step == WALK_FAILS)
        return NULL;

end_of_run:
    do {
        const jt_level *const level = at.level - 1;
        word = level->word;
        if ((jt_unlikely(!jt_is_one_run(word)) || is_sorted(word, shape)) &&
            level->next_child < jt_tape_count(word))
            goto next_run;
        at.p--;
        at.spaces -= shape.indented ? out->indent : 0;
        if (!start_line(out, &at, shape))
            return NULL;
        at.slot = level->slot;
        at.end = level->end;
        at.level--;
        jt_store16(at.p, (uint16_t)bracket(']' | ',' << 8, word));
        at.p += 2;
    } while (at.slot == at.end);
    if (jt_unlikely(!at.end))
        return jt_output_reserve(out, at.p - 1, 0);
    if (is_object_word(at.level[-1].word))
        goto members;
    goto elements;
}

/* ---- A copy of the loops for each common layout ---------------------------------------------- */

static JT_NOINLINE uint8_t *walk_compact(jt_output *out, uint8_t *p, jt_value v)
{
    return walk(out, p, v, (layout){1, false, false});
}

static JT_NOINLINE uint8_t *walk_indented(jt_output *out, uint8_t *p, jt_value v)
{
    return walk(out, p, v, (layout){1, true, false});
}

static JT_NOINLINE uint8_t *walk_compact_spans(jt_output *out, uint8_t *p, jt_value v)
{
    return walk(out, p, v, (layout){2, false, false});
}

static JT_NOINLINE uint8_t *walk_indented_spans(jt_output *out, uint8_t *p, jt_value v)
{
    return walk(out, p, v, (layout){2, true, false});
}

/* The layout of `jtape --sort-keys`, whose documents keep their spans. */
static JT_NOINLINE uint8_t *walk_sorted_spans(jt_output *out, uint8_t *p, jt_value v)
{
    return walk(out, p, v, (layout){2, out->indent > 0, true});
}

static JT_NOINLINE uint8_t *walk_in_any_layout(jt_output *out, uint8_t *p, jt_value v)
{
    const layout shape = {v.doc_->head.slot_words, out->indent > 0,
                          out->flags & JT_WRITE_SORT_KEYS};
    return walk(out, p, v, shape);
}

/* The core build keeps only two copies for each kernel, and put_anew sends them nothing else. */
static uint8_t *walk_by_layout(jt_output *out, uint8_t *p, jt_value v)
{
    if (!JT_IS_CORE && out->flags & JT_WRITE_SORT_KEYS)
        return v.doc_->head.slot_words == 1 ? walk_in_any_layout(out, p, v)
                                            : walk_sorted_spans(out, p, v);
    if (JT_IS_CORE || v.doc_->head.slot_words == 1)
        return out->indent ? walk_indented(out, p, v) : walk_compact(out, p, v);
    return out->indent ? walk_indented_spans(out, p, v) : walk_compact_spans(out, p, v);
}

#undef TAG_OF
