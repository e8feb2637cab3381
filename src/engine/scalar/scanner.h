/* The scalar kernel's state, and its readers of single tokens. */
#ifndef JT_ENGINE_SCALAR_SCANNER_H
#define JT_ENGINE_SCALAR_SCANNER_H

#include "base/str.h"
#include "engine/scalar/scalar.h"

#define JT_END_OF_TEXT (-1)

typedef struct jt_scanner {
    const uint8_t *text;
    size_t len;
    size_t at;
    uint32_t flags;
    bool writing; /* false when only looking for a fault */
    jt_builder *builder;
    jt_scalar_result result;
    uint64_t word; /* of the last scalar that the grammar left to a reader below */

    /* For jt_scalar_continue. */
    bool in_pieces, goes_on, lacks_start;
    size_t mark;      /* where to go on from, should the text end in the present token */
    jt_inside inside; /* at the mark */
} jt_scanner;

static inline void jt_set_mark(jt_scanner *s, size_t at, jt_inside inside)
{
    s->mark = at;
    s->inside = inside;
}

/* The byte `ahead` places on, or JT_END_OF_TEXT. */
static inline int jt_peek(const jt_scanner *s, size_t ahead)
{
    return s->len - s->at > ahead ? s->text[s->at + ahead] : JT_END_OF_TEXT;
}

/*
 * Each reads the token at `at`, or the rest of the one that the scanner is `inside`, and moves past
 * it; or it records the fault and returns false. They give a word only when `writing`, and it is
 * JT_NO_WORD if the memory ran out.
 */
bool jt_scan_string(jt_scanner *s, uint64_t *word);
bool jt_scan_number(jt_scanner *s, uint64_t *word);

/* For true, false, null, and NaN and its kin. If it is none of them, no fault is recorded. */
bool jt_scan_word(jt_scanner *s, uint64_t *word);

/*
 * The same for JSON5, which is always read whole and written. Where no such token starts, they
 * record no fault. The first takes an unquoted key too, if a key is due. The second sets *span for
 * a number that JSON spells otherwise.
 */
bool jt_scan_json5_string(jt_scanner *s, bool is_key, uint64_t *word);
bool jt_scan_json5_number(jt_scanner *s, uint64_t *word, uint64_t *span);

/* `text` is a JSON number, and an `integer` if it has neither a point nor an exponent. */
uint64_t jt_number_word(jt_builder *b, jt_str text, bool integer);

#define JT_LEADING_ZERO_MESSAGE "a number with a leading zero: remove the zero, or make it a string"

/* One character from 0x80 up. Sets `replaced` if it is ill-formed and a flag forgives that. */
bool jt_scan_utf8(jt_scanner *s, bool *replaced);

/* These record a fault, and return false. */
bool jt_refuse(jt_scanner *s, jt_status status, size_t offset, const char *message);
bool jt_refuse_cut_short(jt_scanner *s, const char *message);

/* For the byte at `at`, where `expected` was due inside a lane of this kind. Guesses the cause. */
bool jt_refuse_unexpected(jt_scanner *s, jt_expect expected, jt_lane_kind inside);

#endif
