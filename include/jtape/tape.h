/*
 * The layout of the tape. Private: it is installed only because JT_INLINE needs it. It may change
 * with the soname, and so not in a patch release.
 *
 * Every key and value is one 64-bit word in a slot. The children of a container lie side by side,
 * an object's as key, value, key, value. Under JT_KEEP_SPANS a slot has a second word, its span.
 *
 * A finite double is stored rotated left by one bit, plus 2^53. That moves the patterns of the NaNs
 * and infinities below 2^53, where bits 49 to 52 are a tag for everything else.
 */
#include "../jtape.h" /* outside the guard, because under JT_INLINE it includes this file */

#ifndef JTAPE_TAPE_H
#define JTAPE_TAPE_H

#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Hints for gcc and clang. Any other compiler gets standard C. */
#if defined(__GNUC__) || defined(__clang__)
#define JT_LIKELY_(condition) __builtin_expect(condition, 1)
#define JT_UNLIKELY_(condition) __builtin_expect(condition, 0)
#define JT_UNREACHABLE_() __builtin_unreachable()
#define JT_IS_CONSTANT_(value) __builtin_constant_p(value)
#define JT_ALWAYS_INLINE_ __attribute__((always_inline)) static inline
#else
#define JT_LIKELY_(condition) (condition)
#define JT_UNLIKELY_(condition) (condition)
#define JT_UNREACHABLE_() ((void)0)
#define JT_IS_CONSTANT_(value) 0
#define JT_ALWAYS_INLINE_ static inline
#endif

#define JT_TAPE_TAG(n) ((uint64_t)(n) << 49)

/* In rising order, so that a type is a range of words. */
#define JT_TAPE_STRING JT_TAPE_TAG(0)        /* 38 bits of offset in the text, 12 of length */
#define JT_TAPE_STRING_RECORD JT_TAPE_TAG(2) /* the address of a jt_str */
#define JT_TAPE_NULL JT_TAPE_TAG(3)
#define JT_TAPE_FALSE (JT_TAPE_NULL + 2)
#define JT_TAPE_TRUE (JT_TAPE_NULL + 3)
#define JT_TAPE_INTEGER JT_TAPE_TAG(4) /* JT_TAPE_ZERO plus a value from -2^49 to 2^49 - 1 */
#define JT_TAPE_ZERO JT_TAPE_TAG(5)
#define JT_TAPE_INT64 JT_TAPE_TAG(6)             /* the address of any other int64_t */
#define JT_TAPE_UINT64 JT_TAPE_TAG(7)            /* the address of a uint64_t past INT64_MAX */
#define JT_TAPE_BIG_INTEGER JT_TAPE_TAG(8)       /* the address of a jt_tape_number */
#define JT_TAPE_BIG_DOUBLE JT_TAPE_TAG(9)        /* the same */
#define JT_TAPE_MISLEADING JT_TAPE_TAG(10)       /* the same */
#define JT_TAPE_MISLEADING_TYPED JT_TAPE_TAG(11) /* the same, from a parse with spans */
#define JT_TAPE_ARRAY JT_TAPE_TAG(12)  /* an address times 4, and a form in the low 5 bits */
#define JT_TAPE_OBJECT JT_TAPE_TAG(14) /* the same */
#define JT_TAPE_DOUBLE JT_TAPE_TAG(16)

/* Bit 48, above an address, marks a record that an edit made. */
#define JT_TAPE_ADDRESS_MASK (((uint64_t)1 << 48) - 1)
#define JT_TAPE_LENGTH_BITS 12
#define JT_TAPE_PLAIN 1 /* in the address of a string's record: see jt_tape_is_plain_record */

/* A form below JT_TAPE_RUN is the count of children, and the address is that of the first. */
enum { JT_TAPE_RUN = 29, JT_TAPE_ROPE = 30, JT_TAPE_EDITED = 31, JT_TAPE_FORM_MASK = 31 };

/* Children that lie side by side. */
typedef struct jt_tape_run {
    size_t count;
    const uint64_t *first;
} jt_tape_run;

/* Children `begin` to `end - 1` of a rope. */
typedef struct jt_tape_strand {
    size_t begin;
    size_t end;
    const uint64_t *first;
} jt_tape_strand;

/* Children in several runs. directory[k] is the strand with child k << JT_TAPE_DIRECTORY_SHIFT. */
typedef struct jt_tape_rope {
    size_t count;
    const jt_tape_strand *const *directory;
} jt_tape_rope;

#define JT_TAPE_DIRECTORY_SHIFT 8

/*
 * Where the children of a list with holes are. Its positions form groups, and `sums` is a Fenwick
 * tree of the children in each group: sums[g] counts those in the last (g & -g) groups before g.
 */
typedef struct jt_tape_holes {
    size_t positions;
    size_t groups; /* a power of 2, and enough for all positions */
    size_t *sums;
} jt_tape_holes;

#define JT_TAPE_GROUP 8

/* An edited container points to each child's slot (a member's key), so that slots never move. */
typedef struct jt_tape_edited {
    size_t count;
    uint64_t **children;
    jt_tape_holes *holes; /* if set, NULLs may stand among the children */
} jt_tape_edited;

/*
 * An integer past 64 bits, a double that overflows, or NaN or an infinity under their flag. Also
 * any double that an edit copied from another text with its spelling. And a number whose nearest
 * double would mislead: that is whole or halfway between two floats, and the number is not.
 */
typedef struct jt_tape_number {
    jt_str text;
    double nearest;
    bool in_range; /* false if `nearest` is infinite only through overflow */
} jt_tape_number;

/* How every jt_doc begins. */
typedef struct jt_tape_head {
    const char *strings; /* what the offsets in JT_TAPE_STRING words count from */
    size_t slot_words;   /* 1, or 2 with spans */
} jt_tape_head;

static inline const jt_tape_head *jt_tape_head_of(const jt_doc *doc)
{
    return (const jt_tape_head *)(const void *)doc;
}

/* A missing value has no slot, and its reason in place of a document. */
static inline jt_value jt_tape_missing(jt_status reason)
{
    const jt_value v = {(const jt_doc *)(uintptr_t)reason, NULL};
    return v;
}

static inline jt_status jt_tape_reason(jt_value missing)
{
    return missing.doc_ ? (jt_status)(uintptr_t)missing.doc_ : JT_ERR_NOT_FOUND;
}

static inline const void *jt_tape_record(uint64_t word)
{
    return (const void *)(uintptr_t)(word & (JT_TAPE_ADDRESS_MASK - JT_TAPE_PLAIN));
}

static inline bool jt_tape_is_string(uint64_t word)
{
    return word < JT_TAPE_NULL;
}

/*
 * For a string's word: whether an edit made it, and found only ASCII that JSON need not escape. The
 * bytes then follow their jt_str at once, and may be read in whole blocks of 16, at least one.
 */
static inline bool jt_tape_is_plain_record(uint64_t word)
{
    return word >= JT_TAPE_STRING_RECORD && (word & JT_TAPE_PLAIN);
}

static inline bool jt_tape_is_small_integer(uint64_t word)
{
    return word >= JT_TAPE_INTEGER && word < JT_TAPE_INT64;
}

static inline bool jt_tape_is_container(uint64_t word)
{
    return word >= JT_TAPE_ARRAY && word < JT_TAPE_DOUBLE;
}

static inline bool jt_tape_is_object(uint64_t word)
{
    return word >= JT_TAPE_OBJECT && word < JT_TAPE_DOUBLE;
}

static inline jt_type jt_tape_type(uint64_t word)
{
    if (word >= JT_TAPE_DOUBLE)
        return JT_DOUBLE;
    if (word < JT_TAPE_NULL)
        return JT_STRING;
    if (word >= JT_TAPE_ARRAY)
        return word >= JT_TAPE_OBJECT ? JT_OBJECT : JT_ARRAY;
    if (word >= JT_TAPE_INTEGER)
        return word < JT_TAPE_BIG_DOUBLE ? JT_INTEGER : JT_DOUBLE;
    return word == JT_TAPE_NULL ? JT_NULL : JT_BOOL;
}

static inline double jt_tape_double(uint64_t word)
{
    const uint64_t rotated = word - JT_TAPE_DOUBLE;
    const uint64_t bits = rotated >> 1 | rotated << 63;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline jt_str jt_tape_string(const jt_doc *doc, uint64_t word)
{
    if (JT_UNLIKELY_(word >= JT_TAPE_STRING_RECORD))
        return *(const jt_str *)jt_tape_record(word);
    const jt_str s = {jt_tape_head_of(doc)->strings + (word >> JT_TAPE_LENGTH_BITS),
                      (size_t)(word & ((1u << JT_TAPE_LENGTH_BITS) - 1))};
    return s;
}

/* A container's first child, or its record. */
static inline const void *jt_tape_body(uint64_t word)
{
    return (const void *)(uintptr_t)(word >> 2 & (JT_TAPE_ADDRESS_MASK - 7));
}

static inline size_t jt_tape_count(uint64_t word)
{
    const size_t form = (size_t)(word & JT_TAPE_FORM_MASK);
    return form < JT_TAPE_RUN ? form : *(const size_t *)jt_tape_body(word);
}

static inline const jt_tape_strand *jt_tape_strand_of(const jt_tape_rope *rope, size_t i)
{
    const jt_tape_strand *strand = rope->directory[i >> JT_TAPE_DIRECTORY_SHIFT];
    while (i >= strand->end)
        strand++;
    return strand;
}

/* The length of list->children. */
static inline size_t jt_tape_positions(const jt_tape_edited *list)
{
    return list->holes ? list->holes->positions : list->count;
}

/* Where child `i`, which exists, stands in list->children. */
static inline size_t jt_tape_position(const jt_tape_edited *list, size_t i)
{
    if (JT_LIKELY_(!list->holes))
        return i;
    size_t at = 0;
    for (size_t step = list->holes->groups / 2; step > 0; step /= 2) {
        if (list->holes->sums[at + step] <= i) {
            at += step;
            i -= list->holes->sums[at];
        }
    }
    at *= JT_TAPE_GROUP;
    while (!list->children[at] || i-- > 0)
        at++;
    return at;
}

/* The slot of element `i`, or of the key of member `i`. `step` is the words that a child takes. */
static inline const uint64_t *jt_tape_child(uint64_t word, size_t i, size_t step)
{
    const size_t form = (size_t)(word & JT_TAPE_FORM_MASK);
    const void *const body = jt_tape_body(word);
    if (form < JT_TAPE_RUN)
        return (const uint64_t *)body + i * step;
    if (form == JT_TAPE_RUN)
        return ((const jt_tape_run *)body)->first + i * step;
    if (form == JT_TAPE_EDITED) {
        const jt_tape_edited *const list = (const jt_tape_edited *)body;
        return list->children[jt_tape_position(list, i)];
    }
    const jt_tape_strand *const strand = jt_tape_strand_of((const jt_tape_rope *)body, i);
    return strand->first + (i - strand->begin) * step;
}

/* The children that lie side by side from child `i`, which exists: for loops over a container. */
static inline jt_tape_run jt_tape_run_from(uint64_t word, size_t i, size_t step)
{
    const size_t form = (size_t)(word & JT_TAPE_FORM_MASK);
    size_t end = form == JT_TAPE_EDITED ? i + 1 : jt_tape_count(word);
    if (form == JT_TAPE_ROPE)
        end = jt_tape_strand_of((const jt_tape_rope *)jt_tape_body(word), i)->end;
    const jt_tape_run run = {end - i, jt_tape_child(word, i, step)};
    return run;
}

#ifdef __cplusplus
}
#endif

#endif
