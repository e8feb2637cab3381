/*
 * What every adapter does with a value. While timed, that is next to nothing: the functions return
 * a number for the caller to add up, from the value, or from a string's length and first byte. With
 * a digest they also hash all of it, in order, to show that the parsers agree.
 */
#ifndef BENCH_PARSERS_LEAVES_H
#define BENCH_PARSERS_LEAVES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct digest {
    uint64_t values;   /* with integers as doubles, which is all that cJSON keeps */
    uint64_t integers; /* their exact sum */
} digest;

void digest_word(digest *check, uint64_t word);
void digest_bytes(digest *check, const char *bytes, size_t len);

#define CHECKING(check) __builtin_expect((check) != NULL, 0)

typedef enum mark { MARK_NULL = 1, MARK_FALSE, MARK_TRUE, MARK_ARRAY, MARK_OBJECT } mark;

/* A literal, or the end of a container. */
static inline uint64_t take_mark(digest *check, mark which)
{
    if (CHECKING(check))
        digest_word(check, which);
    return which;
}

static inline uint64_t take_bool(digest *check, bool value)
{
    return take_mark(check, value ? MARK_TRUE : MARK_FALSE);
}

static inline uint64_t take_double(digest *check, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (CHECKING(check))
        digest_word(check, value == 0 ? 0 : bits); /* most parsers read -0 as the integer 0 */
    return bits;
}

static inline uint64_t take_unsigned(digest *check, uint64_t value)
{
    if (CHECKING(check)) {
        take_double(check, (double)value);
        check->integers += value;
    }
    return value;
}

static inline uint64_t take_signed(digest *check, int64_t value)
{
    if (CHECKING(check)) {
        take_double(check, (double)value);
        check->integers += (uint64_t)value;
    }
    return (uint64_t)value;
}

/* A key too. Every parser here leaves a byte to read after an empty string. */
static inline uint64_t take_string(digest *check, const char *bytes, size_t len)
{
    if (CHECKING(check))
        digest_bytes(check, bytes, len);
    return len + (unsigned char)bytes[0];
}

#ifdef __cplusplus
}
#endif

#endif
