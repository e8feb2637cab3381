#include "oracle.h"

#include <charconv>
#include <cstring>

#include <fast_float/fast_float.h>

#include "support/must.h"

uint64_t oracle_read(const char *number, size_t len)
{
    double value = -1;
    MUST(fast_float::from_chars(number, number + len, value).ptr == number + len);
    uint64_t bits;
    std::memcpy(&bits, &value, sizeof bits);
    return bits;
}

void oracle_write(uint64_t bits, char text[32])
{
    double value;
    std::memcpy(&value, &bits, sizeof value);
    *std::to_chars(text, text + 31, value, std::chars_format::scientific).ptr = '\0';
}
