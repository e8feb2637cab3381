/*
 * The parts of an ECMA-262 pattern that stand for one character. They mean what they do under the
 * flag u. As without that flag, any punctuation may be escaped, and a hyphen beside \w is a hyphen.
 */
#include "base/categories.h"
#include "base/str.h"
#include "regexp/reader.h"

enum { LAST_CODE_POINT = 0x10FFFF };

/* What an escape gives in place of a character once it has added a set, such as \d, to a class. */
#define ADDED_A_SET JT_REGEXP_NO_CHARACTER

/* ---- Sets ------------------------------------------------------------------------------------ */

/* `ranges` rise, and end with one whose `last` is 0. */
static bool add_ecma_set(jt_regexp_reader *p, jt_regexp_class *set, const jt_code_range *ranges,
                         bool is_negated)
{
    uint32_t next = 0;
    for (; ranges->last; next = ranges++->last + 1)
        if (!jt_regexp_add_range(p, set,
                                 is_negated ? (jt_code_range){next, ranges->first - 1} : *ranges))
            return false;
    return !is_negated || jt_regexp_add_range(p, set, (jt_code_range){next, LAST_CODE_POINT});
}

static const jt_code_range *ecma_set_named(uint32_t letter)
{
    static const jt_code_range digits[] = {{'0', '9'}, {0, 0}};
    static const jt_code_range word[] = {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}, {0, 0}};
    static const jt_code_range spaces[] = {{'\t', '\r'},
                                           {' ', ' '},
                                           {0xA0, 0xA0},
                                           {0x1680, 0x1680},
                                           {0x2000, 0x200A},
                                           {0x2028, 0x2029},
                                           {0x202F, 0x202F},
                                           {0x205F, 0x205F},
                                           {0x3000, 0x3000},
                                           {0xFEFF, 0xFEFF},
                                           {0, 0}};
    return letter == 'd' ? digits : letter == 'w' ? word : spaces;
}

/* The short name of a general category, such as L for Letter. Any other name stays as it is. */
static jt_str short_category_name(jt_str name)
{
    static const char aliases[] =
        "Letter=L Cased_Letter=LC Lowercase_Letter=Ll Modifier_Letter=Lm Other_Letter=Lo "
        "Titlecase_Letter=Lt Uppercase_Letter=Lu Mark=M Combining_Mark=M Spacing_Mark=Mc "
        "Enclosing_Mark=Me Nonspacing_Mark=Mn Number=N Decimal_Number=Nd digit=Nd Letter_Number=Nl "
        "Other_Number=No Punctuation=P punct=P Connector_Punctuation=Pc Dash_Punctuation=Pd "
        "Close_Punctuation=Pe Final_Punctuation=Pf Initial_Punctuation=Pi Other_Punctuation=Po "
        "Open_Punctuation=Ps Separator=Z Line_Separator=Zl Paragraph_Separator=Zp "
        "Space_Separator=Zs Symbol=S Currency_Symbol=Sc Modifier_Symbol=Sk Math_Symbol=Sm "
        "Other_Symbol=So Other=C Control=Cc cntrl=Cc Format=Cf Unassigned=Cn Private_Use=Co "
        "Surrogate=Cs ";
    for (const char *alias = aliases; *alias; alias = strchr(alias, ' ') + 1)
        if (jt_same_bytes(name, (jt_str){alias, strcspn(alias, "=")}))
            return (jt_str){alias + name.len + 1, strcspn(alias + name.len + 1, " ")};
    return name;
}

/* After \p or \P. */
static bool read_ecma_property(jt_regexp_reader *p, jt_regexp_class *set, bool is_negated)
{
    static const char names[] = JT_CATEGORY_NAMES;
    const bool has_brace = jt_regexp_take(p, "{");
    if (jt_regexp_starts_with(p, "gc=") || jt_regexp_starts_with(p, "General_Category="))
        while (jt_regexp_next(p) != '=')
            continue;
    jt_str name = {p->rest.ptr, 0};
    while (p->rest.len > 0 && !jt_regexp_is_at(p, "}"))
        jt_regexp_next(p);
    name.len = (size_t)(p->rest.ptr - name.ptr);
    name = short_category_name(name);

    uint32_t categories = 0;
    for (const char *pair = names; *pair; pair += 2)
        if (jt_same_bytes(name, (jt_str){pair, 1}) || jt_same_bytes(name, (jt_str){pair, 2}) ||
            (jt_str_equals(name, "LC") && pair[0] == 'L' && strchr("ltu", pair[1])))
            categories |= 1u << (pair - names) / 2;
    if (!has_brace || !categories || !jt_regexp_take(p, "}"))
        return jt_regexp_refuse(p, "\\p and \\P take a general category, as in \\p{L} or "
                                   "\\p{Letter}: scripts and other properties are not supported");
    set->categories |= is_negated ? ~categories : categories;
    return jt_regexp_spend(p, 1);
}

/* ---- Escapes --------------------------------------------------------------------------------- */

/* Reads from `least` to `most` digits. A value past the last code point stops growing. */
static bool take_hex_digits(jt_regexp_reader *p, size_t least, size_t most, uint32_t *code)
{
    size_t count = 0;
    for (*code = 0; count < most && p->rest.len > 0 && jt_hex_value(*p->rest.ptr) >= 0; count++) {
        const uint32_t digit = (uint32_t)jt_hex_value((int)jt_regexp_next(p));
        *code = (uint32_t)jt_min(*code, LAST_CODE_POINT) * 16 + digit;
    }
    return count >= least && *code <= LAST_CODE_POINT;
}

/* After \u. Two escapes that are a surrogate pair are one character. */
static bool take_code_point(jt_regexp_reader *p, uint32_t *code)
{
    if (jt_regexp_take(p, "{"))
        return take_hex_digits(p, 1, SIZE_MAX, code) && jt_regexp_take(p, "}");
    if (!take_hex_digits(p, 4, 4, code))
        return false;
    jt_regexp_reader after = *p;
    uint32_t low;
    if (jt_is_high_surrogate(*code) && jt_regexp_take(&after, "\\") &&
        jt_regexp_take(&after, "u") && take_hex_digits(&after, 4, 4, &low) &&
        jt_is_low_surrogate(low)) {
        *code = jt_join_surrogates(*code, low);
        p->rest = after.rest;
    }
    return true;
}

static bool is_ascii_letter_code(uint32_t code)
{
    return (code | 0x20) >= 'a' && (code | 0x20) <= 'z';
}

/* A character or an escape. Sets *code to the character, or to ADDED_A_SET. */
static bool read_ecma_item(jt_regexp_reader *p, jt_regexp_class *set, uint32_t *code)
{
    static const char control_letters[] = "btnvfr"; /* for the characters from 8 on */
    *code = jt_regexp_next(p);
    if (*code != '\\')
        return true;
    if (p->rest.len == 0)
        return jt_regexp_refuse(p, "the pattern ends in a backslash");
    const uint32_t letter = jt_regexp_next(p);
    *code = ADDED_A_SET;
    if (jt_is_one_of(letter, "dDsSwW"))
        return add_ecma_set(p, set, ecma_set_named(letter | 0x20), letter < 'a');
    if (jt_is_one_of(letter, "pP"))
        return read_ecma_property(p, set, letter == 'P');
    if (jt_is_one_of(letter, "xu"))
        return (letter == 'x' ? take_hex_digits(p, 2, 2, code) : take_code_point(p, code)) ||
               jt_regexp_refuse(p, "write a character's number as \\xE9, \\u00E9 or \\u{1F600}");
    if (jt_is_one_of(letter, "123456789k") || (letter == '0' && jt_regexp_is_at(p, "0123456789")))
        return jt_regexp_refuse(p, "back-references and octal escapes are not supported");
    if (letter == 'c' && p->rest.len > 0 && is_ascii_letter_code((uint8_t)p->rest.ptr[0]))
        *code = jt_regexp_next(p) % 32;
    else if (jt_is_one_of(letter, control_letters))
        *code = '\b' + (uint32_t)(strchr(control_letters, (int)letter) - control_letters);
    else if (is_ascii_letter_code(letter))
        return jt_regexp_refuse(p, "ECMA-262 has no such escape: for \\A and \\z, write ^ and $");
    else
        *code = letter == '0' ? 0 : letter;
    return true;
}

/* ---- Classes --------------------------------------------------------------------------------- */

static bool add_ecma_character(jt_regexp_reader *p, jt_regexp_class *set, uint32_t code)
{
    return code == ADDED_A_SET || jt_regexp_add_range(p, set, (jt_code_range){code, code});
}

/* An item, or a range between two. */
static bool read_ecma_class_entry(jt_regexp_reader *p, jt_regexp_class *set)
{
    uint32_t first, last;
    if (p->rest.len == 0)
        return jt_regexp_refuse(p, "a [ in the pattern is not closed");
    if (!read_ecma_item(p, set, &first))
        return false;
    if (p->rest.len < 2 || jt_regexp_starts_with(p, "-]") || !jt_regexp_take(p, "-"))
        return add_ecma_character(p, set, first);
    if (!read_ecma_item(p, set, &last))
        return false;
    if (first == ADDED_A_SET || last == ADDED_A_SET)
        return add_ecma_character(p, set, first) && add_ecma_character(p, set, '-') &&
               add_ecma_character(p, set, last);
    if (last < first)
        return jt_regexp_refuse(p, "a range in a class must rise from one character to another");
    return jt_regexp_add_range(p, set, (jt_code_range){first, last});
}

bool jt_regexp_read_one_ecma_character(jt_regexp_reader *p, jt_regexp_state *state)
{
    static const jt_code_range line_ends[] = {{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}, {0, 0}};
    jt_regexp_class set = {0};
    if (jt_regexp_take(p, ".")) {
        set.is_negated = true;
        if (!add_ecma_set(p, &set, line_ends, false))
            return false;
    } else if (jt_regexp_take(p, "[")) {
        set.is_negated = jt_regexp_take(p, "^");
        while (!jt_regexp_take(p, "]"))
            if (!read_ecma_class_entry(p, &set))
                return false;
    } else {
        uint32_t code;
        if (!read_ecma_item(p, &set, &code))
            return false;
        if (code != ADDED_A_SET) {
            *state = (jt_regexp_state){JT_REGEXP_CHARACTER, .operand = (int32_t)code};
            return true;
        }
    }
    return jt_regexp_finish_class(p, set, state);
}
