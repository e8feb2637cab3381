/*
 * jt_format_double and its like. They stand apart, so that a program can link them without a
 * writer.
 */
#include "jtape/write.h"
#include "number/binary.h"
#include "number/print.h"

_Static_assert(JT_NUMBER_SIZE >= JT_FIXED_ROOM && JT_NUMBER_SIZE >= JT_NUMBER_ROOM &&
                   JT_WRITE_MAX_PLACES == JT_MOST_PLACES,
               "the public limits are those of number/print.h");

static size_t end_formatted(const char *buffer, uint8_t *end)
{
    *end = '\0';
    return (size_t)((char *)end - buffer);
}

size_t jt_format_int64(char buffer[JT_NUMBER_SIZE], int64_t value)
{
    return end_formatted(buffer, jt_put_int64((uint8_t *)buffer, value));
}

size_t jt_format_uint64(char buffer[JT_NUMBER_SIZE], uint64_t value)
{
    return end_formatted(buffer, jt_put_uint64((uint8_t *)buffer, value));
}

size_t jt_format_double(char buffer[JT_NUMBER_SIZE], double value)
{
    uint8_t *const p = (uint8_t *)buffer;
    return end_formatted(buffer, jt_is_finite(value) ? jt_put_double(p, jt_bits_of(value)) : p);
}

size_t jt_format_fixed(char buffer[JT_NUMBER_SIZE], double value, unsigned places)
{
    uint8_t *const p = (uint8_t *)buffer;
    const bool has_text = jt_is_finite(value) && places <= JT_WRITE_MAX_PLACES;
    return end_formatted(buffer, has_text ? jt_put_fixed(p, jt_bits_of(value), places) : p);
}
