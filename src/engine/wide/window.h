/*
 * One window of the wide engine: what each step leaves for the next.
 *
 * A token is a bracket, a comma, a colon or an atom. An atom is whatever becomes one word without
 * children: a string, a number, a literal, or `[]` or `{}` with no space inside.
 *
 *     text      {"id": 12,"tags":[]}
 *     kinds     {  "  :  1  ,  "  :  e  }        a byte a token
 *     pairs        1,4   7,9  10,15 17,19        a pair an atom: where it starts, and its end
 *
 * The window lives on the stack, and stays in the first-level cache. So it holds a limited number
 * of tokens, and arrays share their memory where one is dead before the other is written.
 */
#ifndef JT_ENGINE_WIDE_WINDOW_H
#define JT_ENGINE_WIDE_WINDOW_H

#include "base/assert.h"
#include "engine/pass.h"
#include "engine/wide/vectors.h"

#ifdef JT_TINY
enum { MOST_BYTES = 1024, MOST_TOKENS = 256, GROUPS_AT_ONCE = 1 };
#else
enum { MOST_BYTES = 16384, MOST_TOKENS = 2560, GROUPS_AT_ONCE = 8 };
#endif

enum {
    GROUP_BYTES = 512,            /* eight blocks of 64 bytes: a bit for each byte fills a vector */
    FIRST_BYTES = MOST_BYTES / 2, /* before it is known how dense the text is */
    MOST_BLOCKS = MOST_BYTES / 64,
    /* After each group, a window checks whether it has MOST_TOKENS. If so, it takes no more. */
    TOKEN_ROOM = MOST_TOKENS + GROUP_BYTES,
    /* Where the grammar holds, no two atoms are neighbours. Lists are written 32 entries a time. */
    ATOM_ROOM = MOST_TOKENS / 2 + 32,
    /* Rows are read and written a whole vector at a time, and up to a word further on. */
    TOKEN_ROW_WORDS = (TOKEN_ROOM / 64 + 16) & ~7,
    EMPTY_KIND = 'e' /* of `[]` and `{}`. Any other token's kind is its first byte */
};

_Static_assert(MOST_BYTES <= INT16_MAX, "offsets in a window are multiplied as signed 16 bits");

/* Offsets in the window: a string's two quotes, or another atom's first byte and the one after. */
typedef struct atom_pair {
    uint16_t start, end;
} atom_pair;

/* A group's bytes by class, before it is known which lie in strings. */
typedef struct byte_classes {
    vec quotes, backslashes;
    vec punctuation;   /* {}[]:, but for the empty containers */
    vec delimiters;    /* that, and whitespace */
    vec breaks;        /* tab, LF and CR */
    vec empty_openers; /* the first byte of `[]` or `{}` */
} byte_classes;

/* A bit for each byte. */
typedef struct byte_rows {
    uint64_t ends[MOST_BLOCKS];    /* both offsets of each atom's pair */
    uint64_t plain[MOST_BLOCKS];   /* the first bytes of tokens, but for the empty containers */
    uint64_t escaped[MOST_BLOCKS]; /* the closing quotes of the strings that have a backslash */
    uint32_t escaped_blocks[MOST_BLOCKS]; /* the blocks that have any of those */
    size_t escaped_count;
    uint8_t busy_blocks[MOST_BLOCKS / 8]; /* a bit for each that has a token's start or an end */
    uint16_t ends_before[MOST_BLOCKS];    /* for each of those */
} byte_rows;

/* A bit for each token, by its kind alone. */
typedef struct kind_rows {
    uint64_t commas[TOKEN_ROW_WORDS], colons[TOKEN_ROW_WORDS], strings[TOKEN_ROW_WORDS];
    uint64_t openers[TOKEN_ROW_WORDS], closers[TOKEN_ROW_WORDS];
    uint64_t curly[TOKEN_ROW_WORDS];   /* means something only for brackets */
    uint64_t letters[TOKEN_ROW_WORDS]; /* and this only for atoms */
    uint64_t value_ends[TOKEN_ROW_WORDS];
} kind_rows;

/* A bit for each token that the window takes. */
typedef struct token_rows {
    uint64_t atoms[TOKEN_ROW_WORDS], numbers[TOKEN_ROW_WORDS], literals[TOKEN_ROW_WORDS];
    uint64_t brackets[TOKEN_ROW_WORDS];
    uint64_t of_object[TOKEN_ROW_WORDS]; /* see grammar.h */
} token_rows;

/* The atoms of one class. */
typedef struct atom_list {
    atom_pair pairs[ATOM_ROOM];
    uint16_t atoms[ATOM_ROOM]; /* the place of each among all atoms */
} atom_list;

typedef struct bracket_list {
    uint16_t atoms_before[MOST_TOKENS + 64];
    uint8_t codes[MOST_TOKENS + 64]; /* see brackets.h */
} bracket_list;

typedef struct wide_window {
    _Alignas(64) uint64_t token_starts[MOST_BLOCKS]; /* a bit for each byte */
    _Alignas(64) token_rows taken;
    _Alignas(64) uint8_t kinds[TOKEN_ROOM + 64];
    union {
        _Alignas(64) atom_pair pairs[ATOM_ROOM];
        uint16_t offsets[TOKEN_ROOM + 64];       /* the same, as they are written */
        uint16_t bracket_offsets[2 * ATOM_ROOM]; /* only for spans */
    };
    union {
        _Alignas(64) byte_rows by_byte;
        kind_rows by_kind;
        uint64_t slots[ATOM_ROOM + 48]; /* of the atoms. With spans, a window takes half as many */
    };
    union {
        byte_classes classes[GROUPS_AT_ONCE];
        uint16_t escaped_atoms[TOKEN_ROOM / 2];
        atom_list list;
        bracket_list brackets;
    };

    jt_pass *pass;
    /*
     * The window is `len` bytes from `bytes`, which is at offset `base` of the text. To align the
     * loads it may begin `lead` bytes early, even before the text. Those are never read.
     */
    const uint8_t *bytes;
    size_t base, lead, len;
    size_t readable;     /* from `bytes`: at least `len` */
    const uint8_t *copy; /* where `bytes` will be copied to, if to other memory; else NULL */

    size_t blocks, tokens; /* that were listed */
    size_t escaped_count;  /* of escaped_atoms */
    size_t taken_tokens, taken_atoms;
    bool has_strings, has_numbers, has_literals;
    size_t slow_atoms; /* the numbers that went one by one */
    size_t unbatched;  /* how many more numbers go one by one: see numbers.h */
} wide_window;

_Static_assert(sizeof(wide_window) <= 33 << 10, "a parse must run on a stack of 64 KiB");

JT_ALWAYS_INLINE const uint8_t *window_at(const wide_window *w, size_t offset)
{
    return any_address(w->bytes, offset);
}

/* The words of a row that hold `count` bits. */
JT_ALWAYS_INLINE size_t row_words(size_t count)
{
    return (count + 63) / 64;
}

/* Eight pairs, each in the low half of a 64-bit element, as `start * by_start + end * by_end`. */
JT_ALWAYS_INLINE vec weigh_pairs(const atom_pair *pairs, int16_t by_start, int16_t by_end)
{
    const vec widened = _mm512_cvtepu32_epi64(_mm256_loadu_si256((const void *)pairs));
    return _mm512_madd_epi16(widened,
                             splat64((uint64_t)(uint16_t)by_end << 16 | (uint16_t)by_start));
}

#endif
