/* The options of the commands that print JSON. */
#ifndef JT_CLI_STYLE_H
#define JT_CLI_STYLE_H

#include "cli/command.h"
#include "jtape/write.h"

typedef struct jt_cli_style {
    uint64_t indent;
    bool tab;
    bool sort_keys;
    bool ascii;
    bool html_safe;
    const char *nan_inf;
} jt_cli_style;

#define JT_CLI_NO_INDENT_GIVEN UINT64_MAX

/* clang-format off */
#define JT_CLI_STYLE_INIT {.indent = JT_CLI_NO_INDENT_GIVEN}

/* The entries of an option table that fill in a static jt_cli_style. */
#define JT_CLI_INDENT_OPTIONS(style, by_default)                                                   \
    {.name = "indent", .value = "N", .number = &(style).indent, .max = JT_WRITE_MAX_INDENT,        \
     .help = "spaces a level, from 0 (one line) to 16;\nby default " by_default},                  \
    {.name = "tab", .flag = &(style).tab,                                                          \
     .help = "indent with a tab a level"}

#define JT_CLI_STYLE_OPTIONS(style)                                                                \
    {.name = "sort-keys", .flag = &(style).sort_keys,                                              \
     .help = "put members in the order of their keys"},                                            \
    {.name = "ascii", .flag = &(style).ascii,                                                      \
     .help = "escape every character past ASCII"},                                                 \
    {.name = "html-safe", .flag = &(style).html_safe,                                              \
     .help = "escape what is unsafe in an HTML script element"},                                   \
    {.name = "nan-inf", .value = "HOW", .text = &(style).nan_inf,                                  \
     .help = "keep, null or refuse: how to print NaN and Infinity;\n"                              \
             "implies --allow-nan-inf, which alone keeps them"}
/* clang-format on */

/*
 * The writer's options for a style: a line or more for each value, with numbers as they were typed.
 * Call it before reading, since it may add to `cli->parse`. False, with the cause reported, on a
 * mistake.
 */
bool jt_cli_apply_style(const jt_cli_style *style, uint32_t default_indent, jt_cli *cli,
                        jt_write_options *opt);

static inline bool jt_cli_style_sets_indent(const jt_cli_style *style)
{
    return style->tab || style->indent != JT_CLI_NO_INDENT_GIVEN;
}

#endif
