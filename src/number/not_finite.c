#include "number/not_finite.h"

#include "number/decimal.h"

/* `word` is in lower case. */
static size_t common_start_in_any_case(jt_str text, const char *word)
{
    size_t len = 0;
    for (; len < text.len && word[len]; len++) {
        const char c = text.ptr[len];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != word[len])
            break;
    }
    return len;
}

jt_not_finite jt_read_not_finite(jt_str text)
{
    /* The first three letters of each are a word too. Microsoft's printf writes the last two. */
    static const char *const words[] = {"infinity", "nan(ind)", "nan(snan)"};
    enum { SHORT_WORD = 3 };
    const bool negative = text.len > 0 && text.ptr[0] == '-';
    const size_t sign = negative || (text.len > 0 && text.ptr[0] == '+');
    const jt_str letters = {text.ptr + sign, text.len - sign};

    size_t longest = 0, which = 0;
    for (size_t i = 0; i < JT_COUNT_OF(words); i++) {
        const size_t len = common_start_in_any_case(letters, words[i]);
        which = len > longest ? i : which;
        longest = jt_max(longest, len);
    }
    const size_t len = sign + longest;
    if (longest != SHORT_WORD && words[which][longest])
        return (jt_not_finite){len, {NULL, 0}, 0};
    if (words[which][0] == 'n')
        return (jt_not_finite){len, {"NaN", 3}, JT_NAN_BITS};
    return negative ? (jt_not_finite){len, {"-Infinity", 9}, JT_INFINITY_BITS | (uint64_t)1 << 63}
                    : (jt_not_finite){len, {"Infinity", 8}, JT_INFINITY_BITS};
}
