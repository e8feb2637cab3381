#include "cli/reformat.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/unicode.h"
#include "cli/layout.h"
#include "cli/pages.h"
#include "cli/printer.h"
#include "cli/replace.h"

typedef struct job {
    const jt_cli *cli;
    const jt_cli_reformat_choices *choices;
    const jt_write_options *opt;
    jt_cli_printer printer;
} job;

static int change_item(job *j, const jt_cli_item *item)
{
    const jt_cli_reformat_choices *const c = j->choices;
    return c->change ? c->change(c->change_context, item, &j->printer.max_size) : JT_CLI_OK;
}

/* ---- To standard output ---------------------------------------------------------------------- */

static int print_item(void *context, const jt_cli_item *item)
{
    job *const j = context;
    const int status = change_item(j, item);
    return status != JT_CLI_OK ? status : jt_cli_print(&j->printer, item, item->root);
}

static int print_all(job *j)
{
    int status = jt_cli_printer_open(&j->printer, j->opt);
    if (status == JT_CLI_OK)
        status = jt_cli_read_operands(j->cli, 0, print_item, j);
    jt_cli_printer_close(&j->printer);
    return status;
}

/* ---- What --replace-bad-unicode takes away --------------------------------------------------- */

typedef struct bad_unicode {
    uint64_t bytes;
    uint64_t surrogates;
} bad_unicode;

/* The unit of a \u escape at `p` in a text that has been parsed, or 0 if there is none. */
static uint32_t escaped_unit(const char *p)
{
    if (p[0] != '\\' || p[1] != 'u')
        return 0;
    return (uint32_t)strtoul((const char[]){p[2], p[3], p[4], p[5], 0}, NULL, 16);
}

static void count_bad_unicode(jt_str text, bad_unicode *count)
{
    enum { ESCAPE = 6 };
    for (size_t at = 0, len; at < text.len; at += len) {
        const char *const p = text.ptr + at;
        uint32_t code;
        if (*p == '\\') {
            code = escaped_unit(p);
            const bool paired =
                jt_is_high_surrogate(code) && jt_is_low_surrogate(escaped_unit(p + ESCAPE));
            count->surrogates += jt_is_surrogate(code) && !paired;
            len = paired ? 2 * ESCAPE : 2;
        } else if ((len = jt_read_character((const uint8_t *)p, text.len - at, &code)) == 0) {
            count->bytes++;
            len = 1;
        }
    }
}

/* ---- In place -------------------------------------------------------------------------------- */

typedef struct rewrite {
    job job;
    const char *path;
    FILE *draft;
    jt_cli_layout layout; /* line_end is NULL before the first item */
    jt_cli_indentation indentation;
    bad_unicode replaced;
    int status; /* of the writing */
} rewrite;

/* The writer cannot break lines without indenting them: it is given tabs, which are then dropped.
 */
static bool is_flush_left(jt_cli_indentation indentation)
{
    return indentation.spread && indentation.width == 0;
}

/* The writer escapes newlines and tabs in strings, so all that come here are its layout. */
static int write_to_draft(void *context, const char *text, size_t len)
{
    const rewrite *const r = context;
    const bool as_it_is = r->layout.line_end[0] == '\n' && !is_flush_left(r->indentation);
    for (const char *const end = text + len; text < end;) {
        while (is_flush_left(r->indentation) && text < end && *text == '\t')
            text++;
        const char *const newline = as_it_is ? NULL : memchr(text, '\n', (size_t)(end - text));
        fwrite_unlocked(text, 1, (size_t)((newline ? newline : end) - text), r->draft);
        if (!newline)
            break;
        fputs_unlocked(r->layout.line_end, r->draft);
        text = newline + 1;
    }
    return !ferror_unlocked(r->draft) ? 0 : errno ? errno : EIO;
}

static int begin_draft(rewrite *r, const jt_cli_item *first)
{
    if (!jt_cli_read_layout(r->path, first, &r->layout))
        return jt_cli_error("%s: %s", r->path, strerror(errno));
    if (r->layout.has_bom && r->job.choices->change)
        fputs("\xEF\xBB\xBF", r->draft);
    r->job.printer = (jt_cli_printer){.write = write_to_draft, .context = r};
    return jt_cli_printer_open(&r->job.printer, r->job.opt);
}

static bool has_record_a_line(const jt_cli *cli, const char *path)
{
    return jt_cli_is_stream(cli, path) && !(cli->stream.flags & JT_STREAM_CONCATENATED);
}

/* Each of a file's concatenated documents may have its own. */
static int keep_indentation(rewrite *r, const jt_cli_item *item)
{
    const jt_cli_indentation found = jt_cli_indentation_of(item->source.text);
    if (!found.spread && !r->indentation.spread)
        return JT_CLI_OK;
    r->indentation = found;
    jt_write_options opt = *r->job.opt;
    opt.indent = found.spread ? found.width : 0;
    opt.flags |= found.tabs || is_flush_left(found) ? JT_WRITE_TABS : 0;
    return jt_cli_printer_open(&r->job.printer, &opt);
}

static int rewrite_item(void *context, const jt_cli_item *item)
{
    rewrite *const r = context;
    job *const j = &r->job;
    int status = r->layout.line_end ? JT_CLI_OK : begin_draft(r, item);
    const bool may_span_lines = r->layout.is_sequence || !has_record_a_line(j->cli, r->path);
    if (status == JT_CLI_OK && j->choices->change && may_span_lines &&
        !jt_cli_style_sets_indent(&j->choices->style))
        status = keep_indentation(r, item);
    if (status == JT_CLI_OK)
        status = change_item(j, item);
    if (status != JT_CLI_OK)
        return status;
    if (j->cli->parse.flags & JT_REPLACE_BAD_UNICODE)
        count_bad_unicode(item->source.text, &r->replaced);
    if (r->layout.is_sequence)
        fputc_unlocked(JT_CLI_RECORD_SEPARATOR, r->draft);
    r->status = jt_cli_print(&j->printer, item, item->root);
    return r->status == JT_CLI_OK ? JT_CLI_OK : JT_CLI_ENOUGH;
}

static int drop_last_line_end(const rewrite *r)
{
    const off_t len = ftello(r->draft) - (off_t)strlen(r->layout.line_end);
    if (fflush(r->draft) == 0 && ftruncate(fileno(r->draft), len) == 0)
        return JT_CLI_OK;
    return jt_cli_error("%s: %s", r->path, strerror(errno));
}

static int write_draft(void *context, FILE *draft)
{
    rewrite *const r = context;
    r->draft = draft;
    int status = jt_cli_read(r->job.cli, r->path, rewrite_item, r);
    status = jt_cli_worse(status, r->status);
    jt_cli_printer_close(&r->job.printer);
    if (status == JT_CLI_OK && r->job.choices->change && r->layout.line_end &&
        !r->layout.ends_in_line_end)
        status = drop_last_line_end(r);
    return status;
}

static void note_replaced(const char *path, uint64_t count, const char *one, const char *many)
{
    if (count > 0)
        jt_cli_error("%s: %" PRIu64 " %s replaced by U+FFFD", path, count, count == 1 ? one : many);
}

static int rewrite_file(const job *j, const char *path)
{
    rewrite r = {.job = *j, .path = path};
    const int status = jt_cli_replace(path, write_draft, &r);
    if (status != JT_CLI_OK)
        return status;
    note_replaced(path, r.replaced.bytes, "byte that is not UTF-8 was",
                  "bytes that are not UTF-8 were");
    note_replaced(path, r.replaced.surrogates, "lone surrogate was", "lone surrogates were");
    if (r.layout.is_utf16)
        jt_cli_error("%s: it was UTF-16, and is now UTF-8", path);
    return JT_CLI_OK;
}

/* Why replacing the operands would lose something, or cannot be done; NULL if all is well. */
static const char *objection_to_replacing(const jt_cli *cli, bool indented)
{
    if (cli->operand_count == 0)
        return "needs a file";
    if (cli->skip_bad || cli->stream.range_start || cli->stream.range_end)
        return "would lose the records that --skip-bad or --range leaves out";
    if (cli->where.count > 0)
        return "would lose the records that --where leaves out";
    if (cli->stream.elements)
        return "would lose the document around the elements of --each";
    if (cli->parse.flags & JT_ALLOW_COMMENTS)
        return "would lose the comments";
    for (size_t i = 0; i < cli->operand_count; i++) {
        if (strcmp(cli->operands[i], "-") == 0)
            return "cannot replace standard input";
        if (indented && has_record_a_line(cli, cli->operands[i]))
            return "would spread each record over several lines: use min, or --concatenated";
    }
    return NULL;
}

int jt_cli_reformat(const jt_cli *cli, const jt_cli_reformat_choices *choices,
                    const jt_write_options *opt)
{
    job j = {.cli = cli, .choices = choices, .opt = opt};
    if (cli->operand_count > 0)
        jt_cli_prepare_pages(cli->operands[0]);
    if (!choices->in_place)
        return print_all(&j);

    const char *const objection = objection_to_replacing(cli, opt->indent > 0);
    if (objection)
        return jt_cli_error("--in-place %s", objection);
    int status = JT_CLI_OK;
    for (size_t i = 0; i < cli->operand_count; i++)
        status = jt_cli_worse(status, rewrite_file(&j, cli->operands[i]));
    return status;
}
