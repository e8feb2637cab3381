#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "programs/jtape/args/args.h"

enum { HELP_COLUMN = 26 };

/* Takes "K", "KB" and "KiB" alike, in either case. */
static bool parse_unit(jt_str unit, unsigned *shift)
{
    static const char letters[] = {'K', 'M', 'G', 'T'};
    *shift = 0;
    if (unit.len == 0)
        return true;
    const char *const letter = memchr(letters, toupper((unsigned char)unit.ptr[0]), sizeof letters);
    if (!letter)
        return false;
    *shift = 10 * (unsigned)(letter - letters + 1);
    return unit.len == 1 ||
           (unit.len <= 3 && !strncasecmp(unit.ptr + 1, unit.len == 2 ? "B" : "iB", unit.len - 1));
}

bool jt_cli_parse_number(jt_str text, uint64_t *number)
{
    uint64_t value = 0;
    size_t digits = 0;
    for (; digits < text.len && isdigit((unsigned char)text.ptr[digits]); digits++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, text.ptr[digits] - '0', &value))
            return false;
    unsigned shift;
    if (digits == 0 || !parse_unit((jt_str){text.ptr + digits, text.len - digits}, &shift) ||
        value > UINT64_MAX >> shift)
        return false;
    *number = value << shift;
    return true;
}

static bool add_text(jt_cli_texts *texts, const char *value)
{
    const char **const items = realloc(texts->items, (texts->count + 1) * sizeof *items);
    if (!items) {
        jt_cli_error("out of memory");
        return false;
    }
    items[texts->count++] = value;
    texts->items = items;
    return true;
}

static bool set_value(const jt_cli_option *option, const char *value)
{
    if (!value) {
        jt_cli_error("--%s needs a value: --%s %s", option->name, option->name, option->value);
        return false;
    }
    if (option->texts)
        return add_text(option->texts, value);
    if (option->text) {
        *option->text = value;
        return true;
    }
    uint64_t number;
    if (jt_cli_parse_number((jt_str){value, strlen(value)}, &number) && number >= option->min &&
        (!option->max || number <= option->max)) {
        *option->number = number;
        return true;
    }
    if (option->max)
        jt_cli_error("--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                     option->name, option->min, option->max, value);
    else
        jt_cli_error("--%s takes a whole number from %" PRIu64 ", such as 500 or 64M, not '%s'",
                     option->name, option->min, value);
    return false;
}

const jt_cli_option *jt_cli_find_option(const jt_cli_option *const *tables, char letter,
                                        jt_str name)
{
    for (; *tables; tables++)
        for (const jt_cli_option *option = *tables; option->name; option++)
            if (letter ? option->letter == letter : jt_str_equals(name, option->name))
                return option;
    return NULL;
}

/* Both return how many arguments they took, or 0 on a mistake. */

static size_t take_long(char *const *args, const jt_cli_option *const *tables)
{
    const jt_str name = {args[0] + 2, strcspn(args[0] + 2, "=")};
    const bool joined = name.ptr[name.len] == '=';
    const jt_cli_option *const option = jt_cli_find_option(tables, 0, name);
    if (!option) {
        jt_cli_error("unknown option '--" JT_STR_FMT "'", JT_STR_ARG(name));
        return 0;
    }
    if (!option->flag) {
        if (!set_value(option, joined ? name.ptr + name.len + 1 : args[1]))
            return 0;
        return joined ? 1 : 2;
    }
    if (joined) {
        jt_cli_error("--%s takes no value", option->name);
        return 0;
    }
    *option->flag = true;
    return 1;
}

static size_t take_letters(char *const *args, const jt_cli_option *const *tables)
{
    for (const char *letter = args[0] + 1; *letter; letter++) {
        const jt_cli_option *const option = jt_cli_find_option(tables, *letter, (jt_str){NULL, 0});
        if (!option) {
            jt_cli_error("unknown option '%s'; put -- before an operand that starts with -",
                         args[0]);
            return 0;
        }
        if (!option->flag) {
            if (!set_value(option, letter[1] ? letter + 1 : args[1]))
                return 0;
            return letter[1] ? 1 : 2;
        }
        *option->flag = true;
    }
    return 1;
}

bool jt_cli_parse_options(char *const *args, const jt_cli_option *const *tables,
                          const char **operands, size_t *operand_count)
{
    *operand_count = 0;
    bool only_operands = false;
    while (*args) {
        const char *const arg = *args;
        size_t taken = 1;
        if (only_operands || arg[0] != '-' || !arg[1])
            operands[(*operand_count)++] = arg;
        else if (strcmp(arg, "--") == 0)
            only_operands = true;
        else
            taken = arg[1] == '-' ? take_long(args, tables) : take_letters(args, tables);
        if (taken == 0)
            return false;
        args += taken;
    }
    return true;
}

void jt_cli_print_options(const jt_cli_option *table)
{
    for (const jt_cli_option *option = table; option->name; option++) {
        char usage[80];
        const char letter[] = {'-', option->letter, ',', 0};
        snprintf(usage, sizeof usage, "  %3s --%s %s", option->letter ? letter : "", option->name,
                 option->value ? option->value : "");
        const char *left = usage;
        if (strlen(usage) >= HELP_COLUMN + (option->value ? 0 : 1)) {
            jt_cli_printf("%s\n", usage);
            left = "";
        }
        for (const char *line = option->help; *line; left = "") {
            const size_t len = strcspn(line, "\n");
            jt_cli_printf("%-*s%.*s\n", HELP_COLUMN, left, (int)len, line);
            line += len + (line[len] == '\n');
        }
    }
}
