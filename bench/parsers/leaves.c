#include "leaves.h"

void digest_word(digest *check, uint64_t word)
{
    const uint64_t mixed = (check->values ^ word) * 0x9E3779B97F4A7C15u + 1;
    check->values = mixed ^ mixed >> 29;
}

void digest_bytes(digest *check, const char *bytes, size_t len)
{
    digest_word(check, len);
    for (size_t at = 0; at < len; at += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, len - at < 8 ? len - at : 8);
        digest_word(check, word);
    }
}
