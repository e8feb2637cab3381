/*
 * Numbers against fast_float, on every kernel: each run of number characters in the text, and
 * spellings at and around the point halfway to the next double, where rounding is hardest.
 */
#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include <fast_float/fast_float.h>

#include "fuzz.h"
#include "support/verify.h"

namespace
{

bool is_json_number(const char *s)
{
    const auto digits = [&s] {
        const size_t count = strspn(s, "0123456789");
        s += count;
        return count;
    };
    s += *s == '-';
    const bool zero = *s == '0';
    const size_t whole = digits();
    if (whole == 0 || (zero && whole > 1))
        return false;
    if (*s == '.' && (s++, digits() == 0))
        return false;
    if ((*s == 'e' || *s == 'E') && (s += 1 + (s[1] == '+' || s[1] == '-'), digits() == 0))
        return false;
    return *s == '\0';
}

const char *compare_number(jt_value v, bool valid, double expected)
{
    if ((jt_type_of(v) != JT_MISSING) != valid)
        return valid ? "refuses a number" : "accepts what is no number";
    double value = 0;
    const jt_status status = jt_as_double(v, &value);
    if (!valid || (std::isinf(expected) && status == JT_ERR_RANGE))
        return nullptr;
    const bool same =
        status == JT_OK && value == expected && std::signbit(value) == std::signbit(expected);
    return same ? nullptr : "differs from fast_float";
}

/* One for each kernel, kept from input to input: a new one costs more than to parse a number. */
const std::vector<jt_doc *> &documents()
{
    static std::vector<jt_doc *> &docs = *new std::vector<jt_doc *>;
    jt_options opt = JT_OPTIONS_INIT;
    opt.gpu = JT_GPU_OFF;
    while ((opt.kernel = jt_kernel_name(docs.size())))
        docs.push_back(jt_doc_new(&opt, nullptr));
    return docs;
}

/* A mutation leaves most numbers of a text as they were. This remembers thousands of them. */
bool is_new(const std::string &number)
{
    static size_t seen[1 << 16];
    const size_t hash = std::hash<std::string>{}(number);
    return std::exchange(seen[hash % std::size(seen)], hash) != hash;
}

/* Returns the value, or NaN if it is no number. */
double check(const std::string &number)
{
    const bool valid = is_json_number(number.c_str());
    double expected = NAN;
    if (valid)
        fast_float::from_chars(number.data(), number.data() + number.size(), expected);

    /* Alone it is at both ends of the input; in a longer text it takes the fast path. */
    const std::string spaces(200, ' ');
    const std::string in_array = "[0," + number + "," + spaces + "0]";
    for (std::string json : {number, in_array}) {
        const fuzz_case shown = {json.data(), json.size(), 0};
        for (jt_doc *const doc : documents()) {
            jt_error err;
            jt_parse_into(doc, json.data(), json.size(), &err);
            const jt_value root = jt_root(doc);
            fuzz_expect_same(
                &shown, jt_doc_kernel(doc),
                err.status == JT_ERR_INTERNAL
                    ? err.message
                    : compare_number(jt_size(root) ? jt_at(root, 1) : root, valid, expected));
            if (valid) /* which also knows whether it must remember that it was rounded */
                fuzz_expect_same(&shown, jt_doc_kernel(doc),
                                 verify_document(root, json.data(), json.size(), 0));
        }
    }
    return expected;
}

void check_halfway(double value, int short_digits)
{
    const long double halfway =
        (static_cast<long double>(value) + std::nextafter(value, INFINITY)) / 2;
    char spelling[840];
    for (const int digits : {short_digits, 800}) {
        snprintf(spelling, sizeof spelling, "%.*Le", digits, halfway);
        check(spelling);
    }
    strchr(spelling, 'e')[-1] = '1'; /* a hair past halfway */
    check(spelling);
}

/* A whole number and a tie between floats near `value`, in about as many digits as a double has. */
void check_round_neighbours(double value, int digits)
{
    const float near = static_cast<float>(value);
    const double tie = (static_cast<double>(near) + std::nextafter(near, INFINITY)) / 2;
    for (const long double round :
         {static_cast<long double>(tie), std::floor(value) * (1 + 0x1p-56L)}) {
        char spelling[64];
        snprintf(spelling, sizeof spelling, "%.*Lg", digits, round);
        check(spelling);
    }
}

} // namespace

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    const std::string input(c.text, c.len);
    const char *const characters = "0123456789+-.eE";
    const int short_digits = 15 + static_cast<int>(fuzz_draw(&c, 16));
    size_t at = 0;
    for (int count = 0; count < 8 && (at = input.find_first_of(characters, at)) < input.size();
         count++) {
        const size_t end = std::min(input.find_first_not_of(characters, at), input.size());
        const std::string number = input.substr(at, end - at);
        const double value = is_new(number) ? check(number) : NAN;
        if (std::isfinite(std::nextafter(std::fabs(value), INFINITY)))
            check_halfway(value, short_digits);
        if (std::fabs(value) < 1e38)
            check_round_neighbours(value, short_digits - 1);
        at = end;
    }
    fuzz_case_free(&c);
    return 0;
}
