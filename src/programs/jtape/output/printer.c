#define JT_INLINE

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "programs/jtape/output/output.h"

static bool is_past_limit(const jt_cli_printer *printer)
{
    return printer->max_size > 0 && printer->printed > printer->max_size;
}

static int pass_on(void *context, const char *text, size_t len)
{
    jt_cli_printer *const printer = context;
    printer->printed += len;
    if (is_past_limit(printer))
        return EFBIG;
    printer->mid_line = text[len - 1] != '\n';
    return printer->write ? printer->write(printer->context, text, len)
                          : jt_sink_write(printer->item->source.sink, text, len);
}

bool jt_cli_printer_open(jt_cli_printer *printer, const jt_write_options *opt)
{
    jt_cli_printer_close(printer);
    printer->flags = opt->flags;
    printer->writer = jt_writer_new_callback(pass_on, printer, opt, NULL);
    return printer->writer;
}

void jt_cli_printer_close(jt_cli_printer *printer)
{
    jt_writer_free(printer->writer);
    printer->writer = NULL;
}

bool jt_cli_find_ready_text(const jt_cli_printer *printer, const jt_cli_item *item, jt_value value,
                            jt_str *text)
{
    if (jt_as_string(value, text) != JT_OK) /* NaN and Infinity end in a letter, and have options */
        return jt_as_number_text(value, text) == JT_OK && text->ptr[text->len - 1] <= '9';
    if (printer->raw)
        return true;
    if (printer->flags & (JT_WRITE_ASCII | JT_WRITE_HTML_SAFE) ||
        !jt_cli_lies_in_input(item, *text))
        return false;
    *text = (jt_str){text->ptr - 1, text->len + 2};
    return true;
}

static int report(const jt_cli_printer *printer, const jt_cli_item *item, const jt_error *err)
{
    const jt_cli_item_place place = jt_cli_place_of(item);
    if (is_past_limit(printer))
        return jt_cli_tell(item->source.sink,
                           "%s%s: the new text is longer than %" PRIu64
                           " bytes: --max-growth sets a higher limit",
                           item->source.name, place.text, printer->max_size);
    if (err->status == JT_ERR_IO)
        return jt_cli_failure(item->source.sink, item->source.name, err);
    jt_cli_tell(item->source.sink, "%s%s: %s", item->source.name, place.text, err->message);
    return jt_cli_exit_status(err->status);
}

int jt_cli_print(jt_cli_printer *printer, const jt_cli_item *item, jt_value value)
{
    jt_sink *const sink = item->source.sink;
    printer->item = item;
    jt_str text;
    if (!printer->write && printer->max_size == 0 &&
        jt_cli_find_ready_text(printer, item, value, &text)) {
        jt_sink_write(sink, text.ptr, text.len);
        return jt_sink_write(sink, "\n", 1) == 0 ? JT_CLI_OK : JT_CLI_TROUBLE;
    }
    printer->printed = 0;
    printer->mid_line = false;
    jt_error err;
    jt_write_value(printer->writer, value);
    if (jt_writer_finish(printer->writer, &err) != JT_OK || !(printer->flags & JT_WRITE_LINES))
        jt_writer_reset(printer->writer);
    if (err.status == JT_OK)
        return JT_CLI_OK;
    if (printer->mid_line && !printer->write)
        jt_sink_write(sink, "\n", 1);
    return err.os_errno == ECANCELED ? JT_CLI_TROUBLE : report(printer, item, &err);
}

/* ---- From a style to the writer's options ---------------------------------------------------- */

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
