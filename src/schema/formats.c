/* The values of "format" that are checked. A function named take_... passes what it accepts. */
#include "base/str.h"
#include "schema/program.h"

#define DECIMAL_DIGITS "0123456789"
#define HEX_DIGITS DECIMAL_DIGITS "abcdefABCDEF"

static bool is_byte_among(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

static bool is_letter_or_digit(char c)
{
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static jt_str take_format_bytes(jt_str *text, size_t len)
{
    *text = (jt_str){text->ptr + len, text->len - len};
    return (jt_str){text->ptr - len, len};
}

static bool take_byte_among(jt_str *text, const char *bytes)
{
    return text->len > 0 && is_byte_among(text->ptr[0], bytes) && take_format_bytes(text, 1).len;
}

static jt_str take_all_among(jt_str *text, const char *bytes)
{
    size_t len = 0;
    while (len < text->len && is_byte_among(text->ptr[len], bytes))
        len++;
    return take_format_bytes(text, len);
}

static jt_str take_word_with(jt_str *text, const char *punctuation)
{
    size_t len = 0;
    while (len < text->len &&
           (is_letter_or_digit(text->ptr[len]) || is_byte_among(text->ptr[len], punctuation)))
        len++;
    return take_format_bytes(text, len);
}

/* A run of exactly `len` digits whose value is at most `most`. */
static bool take_fixed_number(jt_str *text, size_t len, int most, int *value)
{
    const jt_str digits = take_all_among(text, DECIMAL_DIGITS);
    *value = 0;
    for (size_t i = 0; i < len && digits.len == len; i++)
        *value = *value * 10 + (digits.ptr[i] - '0');
    return digits.len == len && *value <= most;
}

/* ---- Dates and times: RFC 3339 --------------------------------------------------------------- */

static bool take_full_date(jt_str *text)
{
    static const int days[] = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int year, month, day;
    if (!take_fixed_number(text, 4, 9999, &year) || !take_byte_among(text, "-") ||
        !take_fixed_number(text, 2, 12, &month) || !take_byte_among(text, "-"))
        return false;
    const bool has_leap_day = month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return take_fixed_number(text, 2, days[month] + has_leap_day, &day) && day > 0;
}

static bool take_hours_and_minutes(jt_str *text, int *minutes)
{
    int hours;
    if (!take_fixed_number(text, 2, 23, &hours) || !take_byte_among(text, ":") ||
        !take_fixed_number(text, 2, 59, minutes))
        return false;
    *minutes += 60 * hours;
    return true;
}

static bool is_time_format(jt_str text)
{
    enum { MINUTES_A_DAY = 24 * 60 };
    int minutes, second, offset = 0;
    if (!take_hours_and_minutes(&text, &minutes) || !take_byte_among(&text, ":") ||
        !take_fixed_number(&text, 2, 60, &second) ||
        (take_byte_among(&text, ".") && take_all_among(&text, DECIMAL_DIGITS).len == 0))
        return false;
    const bool is_west = text.len > 0 && text.ptr[0] == '-';
    if (!take_byte_among(&text, "Zz") &&
        !(take_byte_among(&text, "+-") && take_hours_and_minutes(&text, &offset)))
        return false;
    /* A leap second ends a day of UTC. */
    const int in_utc = (minutes + (is_west ? offset : MINUTES_A_DAY - offset)) % MINUTES_A_DAY;
    return text.len == 0 && (second < 60 || in_utc == MINUTES_A_DAY - 1);
}

static bool is_date_format(jt_str text)
{
    return take_full_date(&text) && text.len == 0;
}

static bool is_date_time_format(jt_str text)
{
    return take_full_date(&text) && take_byte_among(&text, "Tt") && is_time_format(text);
}

/* ---- Addresses ------------------------------------------------------------------------------- */

static bool is_uuid_format(jt_str text)
{
    static const size_t lengths[] = {8, 4, 4, 4, 12};
    for (size_t i = 0; i < JT_COUNT_OF(lengths); i++)
        if ((i > 0 && !take_byte_among(&text, "-")) ||
            take_all_among(&text, HEX_DIGITS).len != lengths[i])
            return false;
    return text.len == 0;
}

/* Without leading zeros, which some readers take for octal. */
static bool is_ipv4_format(jt_str text)
{
    for (int i = 0; i < 4; i++) {
        if (i > 0 && !take_byte_among(&text, "."))
            return false;
        const jt_str n = take_all_among(&text, DECIMAL_DIGITS);
        if (n.len == 0 || n.len > 3 || (n.len > 1 && n.ptr[0] == '0') ||
            (n.len == 3 && memcmp(n.ptr, "255", 3) > 0))
            return false;
    }
    return text.len == 0;
}

static bool is_ipv6_format(jt_str text)
{
    size_t groups = 0;
    bool has_gap = take_byte_among(&text, ":");
    if (has_gap && !take_byte_among(&text, ":"))
        return false;
    while (text.len > 0) {
        if (is_ipv4_format(text)) {
            groups += 2;
            break;
        }
        const size_t digits = take_all_among(&text, HEX_DIGITS).len;
        if (digits == 0 || digits > 4 || ++groups > 8)
            return false;
        if (text.len > 0 && (!take_byte_among(&text, ":") || text.len == 0))
            return false;
        has_gap = has_gap || take_byte_among(&text, ":");
    }
    return has_gap ? groups < 8 : groups == 8;
}

/* RFC 1123. */
static bool is_hostname_format(jt_str text)
{
    if (text.len > 253)
        return false;
    do {
        const jt_str label = take_word_with(&text, "-");
        if (label.len == 0 || label.len > 63 || label.ptr[0] == '-' ||
            label.ptr[label.len - 1] == '-')
            return false;
    } while (take_byte_among(&text, "."));
    return text.len == 0;
}

/* What comes before the @. */
static bool take_local_part(jt_str *text)
{
    if (!take_byte_among(text, "\"")) {
        while (take_word_with(text, "!#$%&'*+-/=?^_`{|}~").len > 0)
            if (!take_byte_among(text, "."))
                return true;
        return false;
    }
    while (!take_byte_among(text, "\"")) {
        take_byte_among(text, "\\");
        if (text->len == 0 || (uint8_t)text->ptr[0] < ' ' || (uint8_t)text->ptr[0] > '~')
            return false;
        take_format_bytes(text, 1);
    }
    return true;
}

/* A mailbox of RFC 5321. */
static bool is_email_format(jt_str text)
{
    if (!take_local_part(&text) || !take_byte_among(&text, "@"))
        return false;
    if (!take_byte_among(&text, "["))
        return is_hostname_format(text);
    if (text.len == 0 || text.ptr[--text.len] != ']')
        return false;
    return is_ipv4_format(text) || (take_byte_among(&text, "Ii") && take_byte_among(&text, "Pp") &&
                                    take_byte_among(&text, "Vv") && take_byte_among(&text, "6") &&
                                    take_byte_among(&text, ":") && is_ipv6_format(text));
}

/* ---- URIs: RFC 3986 -------------------------------------------------------------------------- */

#define URI_PUNCTUATION "-._~!$&'()*+,;="

/* Stops before a % that begins no escape. */
static void take_uri_text(jt_str *text, const char *punctuation)
{
    for (;; take_format_bytes(text, 3)) {
        take_word_with(text, punctuation);
        if (jt_percent_escape(*text) < 0)
            return;
    }
}

static bool is_ip_literal(jt_str text)
{
    if (!take_byte_among(&text, "vV"))
        return is_ipv6_format(text);
    return take_all_among(&text, HEX_DIGITS).len > 0 && take_byte_among(&text, ".") && text.len > 0;
}

static bool take_uri_authority(jt_str *text)
{
    jt_str after_user = *text;
    take_uri_text(&after_user, URI_PUNCTUATION ":");
    if (take_byte_among(&after_user, "@"))
        *text = after_user;
    if (!take_byte_among(text, "["))
        take_uri_text(text, URI_PUNCTUATION);
    else if (!is_ip_literal(take_word_with(text, URI_PUNCTUATION ":")) ||
             !take_byte_among(text, "]"))
        return false;
    if (take_byte_among(text, ":"))
        take_all_among(text, DECIMAL_DIGITS);
    return text->len == 0 || is_byte_among(text->ptr[0], "/?#");
}

static bool is_uri_format(jt_str text)
{
    const jt_str scheme = take_word_with(&text, "+-.");
    if (scheme.len == 0 || is_byte_among(scheme.ptr[0], DECIMAL_DIGITS "+-.") ||
        !take_byte_among(&text, ":"))
        return false;
    if (text.len >= 2 && memcmp(text.ptr, "//", 2) == 0) {
        take_format_bytes(&text, 2);
        if (!take_uri_authority(&text))
            return false;
    }
    take_uri_text(&text, URI_PUNCTUATION ":@/?");
    if (take_byte_among(&text, "#"))
        take_uri_text(&text, URI_PUNCTUATION ":@/?");
    return text.len == 0;
}

const jt_format *jt_format_named(jt_str name)
{
    static const jt_format formats[] = {
        {"date-time", is_date_time_format}, {"date", is_date_format}, {"time", is_time_format},
        {"uuid", is_uuid_format},           {"uri", is_uri_format},   {"email", is_email_format},
        {"hostname", is_hostname_format},   {"ipv4", is_ipv4_format}, {"ipv6", is_ipv6_format},
    };
    for (size_t i = 0; i < JT_COUNT_OF(formats); i++)
        if (jt_str_equals(name, formats[i].name))
            return &formats[i];
    return NULL;
}
