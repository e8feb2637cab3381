#include <string.h>

#include "programs/jtape/output/output.h"

static bool add_nan_inf_flag(const char *how, uint32_t *flags)
{
    if (strcmp(how, "keep") == 0) {
        *flags |= JT_WRITE_NAN_INF;
    } else if (strcmp(how, "null") == 0) {
        *flags |= JT_WRITE_NAN_INF_AS_NULL;
    } else if (strcmp(how, "refuse") != 0) {
        jt_cli_error("--nan-inf takes keep, null or refuse, not '%s'", how);
        return false;
    }
    return true;
}

bool jt_cli_apply_style(const jt_cli_style *style, uint32_t default_indent, jt_cli *cli,
                        jt_write_options *opt)
{
    const bool has_indent = style->indent != JT_CLI_NO_INDENT_GIVEN;
    if (style->tab && has_indent) {
        jt_cli_error("--tab does not go with --indent");
        return false;
    }
    *opt = (jt_write_options)JT_WRITE_OPTIONS_INIT;
    opt->indent = style->tab ? 1 : has_indent ? (uint32_t)style->indent : default_indent;
    opt->flags = JT_WRITE_LINES | JT_WRITE_NUMBERS_AS_TYPED | (style->tab ? JT_WRITE_TABS : 0) |
                 (style->sort_keys ? JT_WRITE_SORT_KEYS : 0) | (style->ascii ? JT_WRITE_ASCII : 0) |
                 (style->html_safe ? JT_WRITE_HTML_SAFE : 0);
    if (style->nan_inf)
        cli->parse.flags |= JT_ALLOW_NAN_INF;
    /* JSON5 has NaN too, but what is printed from it is to be JSON. */
    const char *const by_default = cli->parse.flags & JT_ALLOW_NAN_INF ? "keep" : "refuse";
    return add_nan_inf_flag(style->nan_inf ? style->nan_inf : by_default, &opt->flags);
}
