/*
 * One loop goes along a run of sibling slots, and keeps the open containers in the output's levels.
 * Room is checked once a child, for a short key and a short value together; anything longer makes
 * its own.
 */
#include "base/error.h"
#include "document/doc.h"
#include "number/binary.h"
#include "number/print.h"
#include "tape/parts.h"
#include "tape/word.h"
#include "write/output.h"

enum { SHORT_TEXT = 32 }; /* copied as a whole, whatever the true length */

/* Fixed for each copy of the loop, so that it tests none. The copy that sorts tests the others. */
typedef struct layout {
    size_t slot_words;
    bool indented;
    bool sorted;
} layout;

/* What the loop needs of the document. */
typedef struct source {
    const jt_doc *doc;
    const char *strings;
    uint64_t plain_below; /* words below this are plain strings, SHORT_TEXT from the text's end */
    bool as_typed;
} source;

/*
 * A JT_TAPE_STRING word is a string as it stood in the text, with no backslash: so it needs no
 * escaping, unless an option asks for more than JSON does.
 */
static source source_of(const jt_output *out, const jt_doc *doc)
{
    source from = {doc, doc->head.strings, 0, out->flags & JT_WRITE_NUMBERS_AS_TYPED};
    if (!(out->flags & (JT_WRITE_ASCII | JT_WRITE_HTML_SAFE)) && doc->consumed > SHORT_TEXT)
        from.plain_below = jt_string_word(jt_min(doc->consumed - SHORT_TEXT, JT_OFFSET_LIMIT), 0);
    return from;
}

/* `word` is below plain_below. */
JT_ALWAYS_INLINE uint8_t *put_plain_string(jt_output *out, uint8_t *p, source from, uint64_t word)
{
    const char *const text = from.strings + jt_string_range(word).offset;
    const size_t len = jt_string_range(word).len;
    if (jt_likely(len <= SHORT_TEXT))
        memcpy(p + 1, text, SHORT_TEXT);
    else if (jt_likely((ptrdiff_t)len + 2 <= out->limit - p))
        jt_call_memcpy(p + 1, text, len);
    else
        return jt_put_string(out, p, (jt_str){text, len}, 0);
    if (!p)
        __builtin_unreachable(); /* spares the caller its test */
    p[0] = '"';
    p[len + 1] = '"';
    return p + len + 2;
}

JT_ALWAYS_INLINE uint8_t *put_string(jt_output *out, uint8_t *p, source from, uint64_t word)
{
    if (jt_likely(word < from.plain_below))
        return put_plain_string(out, p, from, word);
    return jt_put_string(out, p, jt_tape_string(from.doc, word), 0);
}

JT_ALWAYS_INLINE uint8_t *put_as_typed(jt_output *out, uint8_t *p, const jt_doc *doc, uint64_t span)
{
    const jt_range range = jt_span_range(span);
    const char *const text = doc->text.ptr + range.offset;
    if (jt_unlikely(range.len > SHORT_TEXT || range.offset + SHORT_TEXT > doc->text.len))
        return jt_put_bytes(out, p, (jt_str){text, range.len});
    memcpy(p, text, SHORT_TEXT);
    return p + range.len;
}

/* A number that the word has only the address of. */
static JT_NOINLINE uint8_t *put_wide_number(jt_output *out, uint8_t *p, uint64_t word)
{
    const void *const record = jt_tape_record(word);
    if (word < JT_TAPE_UINT64)
        return jt_put_int64(p, *(const int64_t *)record);
    if (word < JT_TAPE_BIG_INTEGER)
        return jt_put_uint64(p, *(const uint64_t *)record);
    const jt_tape_number *const number = record;
    if (word >= JT_TAPE_BIG_DOUBLE && number->in_range) {
        /* A finite one is a double that misleads, or that an edit copied with its spelling. */
        if (!jt_is_finite(number->nearest))
            return jt_put_not_finite(out, p, number->nearest);
        if (!(out->flags & JT_WRITE_NUMBERS_AS_TYPED))
            return jt_put_double(p, jt_load64(&number->nearest));
    }
    return jt_put_bytes(out, p, number->text);
}

/* Anything but a container. An integer has only one spelling, so it is always as typed. */
JT_ALWAYS_INLINE uint8_t *put_scalar(jt_output *out, uint8_t *p, source from, const uint64_t *slot,
                                     layout shape)
{
    const uint64_t word = *slot;
    if (word < JT_TAPE_NULL)
        return put_string(out, p, from, word);
    if (word >= JT_TAPE_DOUBLE) {
        if (shape.slot_words == 2 && from.as_typed && slot[1] != JT_NO_SPAN)
            return put_as_typed(out, p, from.doc, slot[1]);
        const double value = jt_tape_double(word);
        return jt_put_double(p, jt_load64(&value));
    }
    if (jt_tape_is_small_integer(word))
        return jt_put_int64(p, jt_small_integer_of(word));
    if (word < JT_TAPE_INTEGER) {
        static const char names[4][8] = {"null", "", "false", "true"};
        memcpy(p, names[jt_literal_number(word)], 8);
        return p + 4 + (word == JT_TAPE_FALSE);
    }
    return put_wide_number(out, p, word);
}

typedef struct slots {
    const uint64_t *next, *end;
} slots;

/* The members of such a container come one at a time, from the stack of sort.c. */
JT_ALWAYS_INLINE bool is_sorted(uint64_t container, layout shape)
{
    return shape.sorted && container >= JT_TAPE_OBJECT;
}

/* The next run of a container's children, of which there is at least one more. */
JT_ALWAYS_INLINE slots next_run(jt_output *out, jt_level *level, layout shape)
{
    const size_t step = jt_child_words(level->word, shape.slot_words);
    const jt_tape_run run = is_sorted(level->word, shape)
                                ? (jt_tape_run){1, jt_take_sorted_member(out)}
                                : jt_tape_run_from(level->word, level->next_child, step);
    level->next_child += run.count;
    return (slots){run.first, run.first + run.count * step};
}

/* The first run of a container that is not empty. A rope, an edited or a sorted one has more. */
JT_ALWAYS_INLINE slots first_run(jt_output *out, jt_level *level, layout shape)
{
    if (jt_likely(jt_is_short_container(level->word)) && !is_sorted(level->word, shape)) {
        const uint64_t *const first = jt_tape_body(level->word);
        const size_t step = jt_child_words(level->word, shape.slot_words);
        return (slots){first, first + jt_tape_count(level->word) * step};
    }
    level->next_child = 0;
    return next_run(out, level, shape);
}

JT_ALWAYS_INLINE bool has_more_runs(const jt_level *level, layout shape)
{
    return (jt_unlikely(!jt_is_one_run(level->word)) || is_sorted(level->word, shape)) &&
           level->next_child < jt_tape_count(level->word);
}

/* Each brace is its square bracket plus 32. */
static inline uint8_t bracket(uint8_t square, uint64_t container)
{
    return (uint8_t)(square + (container >= JT_TAPE_OBJECT ? 32 : 0));
}

JT_ALWAYS_INLINE uint8_t *walk(jt_output *out, uint8_t *p, jt_value root, layout shape)
{
    const source from = source_of(out, root.doc_);
    const size_t base = out->depth;
    size_t depth = base;
    slots run = {root.slot_, root.slot_ + shape.slot_words};
    bool in_object = false;

    for (;;) {
        if (shape.indented && depth > base)
            p = jt_put_line_break(out, p, depth * out->indent);
        else
            p = jt_output_reserve(out, p, 0);
        if (jt_unlikely(!p))
            return NULL;

        if (in_object) {
            if (jt_unlikely(!(p = put_string(out, p, from, *run.next))))
                return NULL;
            *p++ = ':';
            if (shape.indented)
                *p++ = ' ';
            run.next += shape.slot_words;
        }

        const uint64_t *const slot = run.next, word = *slot;
        run.next += shape.slot_words;
        if (!jt_tape_is_container(word)) {
            if (jt_unlikely(!(p = put_scalar(out, p, from, slot, shape))))
                return NULL;
        } else if (jt_tape_count(word) == 0) {
            *p++ = bracket('[', word);
            *p++ = bracket(']', word);
        } else {
            if (jt_unlikely(depth == out->max_depth) && !jt_output_deepen(out, p))
                return NULL;
            if (is_sorted(word, shape) &&
                !jt_stack_sorted_members(out, p, jt_value_at(from.doc, slot)))
                return NULL;
            jt_level *const level = &out->levels[depth++];
            level->word = word;
            level->slot = run.next;
            level->end = run.end;
            run = first_run(out, level, shape);
            in_object = word >= JT_TAPE_OBJECT;
            *p++ = bracket('[', word);
            continue;
        }

        while (run.next == run.end) {
            if (depth == base)
                return jt_output_reserve(out, p, 0);
            jt_level *const level = &out->levels[depth - 1];
            if (has_more_runs(level, shape)) {
                run = next_run(out, level, shape);
                break;
            }
            depth--;
            p = shape.indented ? jt_put_line_break(out, p, depth * out->indent)
                               : jt_output_reserve(out, p, 0);
            if (jt_unlikely(!p))
                return NULL;
            *p++ = bracket(']', level->word);
            run = (slots){level->slot, level->end};
            in_object = depth > base && level[-1].word >= JT_TAPE_OBJECT;
        }
        *p++ = ',';
    }
}

static JT_NOINLINE uint8_t *walk_sorted(jt_output *out, uint8_t *p, jt_value v)
{
    return walk(out, p, v, (layout){v.doc_->head.slot_words, out->indent > 0, true});
}

uint8_t *jt_put_value(jt_output *out, uint8_t *p, jt_value v)
{
    if (!v.slot_)
        return jt_output_fail(out, p, jt_tape_reason(v), "the value to be written is missing");
    if (out->flags & JT_WRITE_SORT_KEYS)
        return walk_sorted(out, p, v);
    if (v.doc_->head.slot_words == 1)
        return out->indent ? walk(out, p, v, (layout){1, true, false})
                           : walk(out, p, v, (layout){1, false, false});
    return out->indent ? walk(out, p, v, (layout){2, true, false})
                       : walk(out, p, v, (layout){2, false, false});
}

/* ---- A value in one call --------------------------------------------------------------------- */

static const jt_kernel *kernel_of(jt_value v)
{
    return v.slot_ ? v.doc_->settings.kernel : NULL;
}

static jt_status write_whole(jt_output *out, jt_value v, jt_error *err)
{
    uint8_t *const p = jt_put_value(out, out->cursor, v);
    if (p)
        jt_output_end_record(out, p);
    return jt_output_finish(out, err);
}

char *jt_to_json(jt_value v, size_t *len, const jt_write_options *opt, jt_error *err)
{
    jt_output out;
    if (jt_output_open(&out, kernel_of(v), NULL, NULL, opt, err) != JT_OK)
        return NULL;
    char *const text = write_whole(&out, v, err) == JT_OK ? jt_output_detach(&out, len, err) : NULL;
    jt_output_close(&out);
    return text;
}

jt_status jt_to_callback(jt_value v, jt_write_fn *write, void *context, const jt_write_options *opt,
                         jt_error *err)
{
    if (!write)
        return jt_error_set(err, JT_ERR_ARGUMENT, JT_NO_DESTINATION);
    jt_output out;
    jt_status status = jt_output_open(&out, kernel_of(v), write, context, opt, err);
    if (status != JT_OK)
        return status;
    status = write_whole(&out, v, err);
    jt_output_close(&out);
    return status;
}

jt_status jt_to_file(jt_value v, FILE *file, const jt_write_options *opt, jt_error *err)
{
    return jt_to_callback(v, file ? jt_output_to_file : NULL, file, opt, err);
}
