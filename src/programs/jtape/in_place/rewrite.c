#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "programs/jtape/in_place/in_place.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* What the workers share. */
typedef struct rewrite {
    const jt_cli *cli;
    const jt_cli_reformat_choices *choices;
    const jt_write_options *opt;

    /* In place. */
    const char *path;
    uint32_t parse_flags;
    jt_cli_new_text text;
    bool keeps_text, keeps_indentation;
    jt_cli_totals *totals;
} rewrite;

typedef struct rewriter {
    rewrite *shared;
    jt_cli_printer printer;
    void *change_context;
    bool is_indented; /* the printer, if it keeps the indentation of each item */
} rewriter;

/* ---- What --replace-bad-unicode takes away --------------------------------------------------- */

/* The unit of a \u escape at `p` in a text that has been parsed, or 0 if there is none. */
static uint32_t escaped_unit(const char *p)
{
    if (p[0] != '\\' || p[1] != 'u')
        return 0;
    return (uint32_t)strtoul((const char[]){p[2], p[3], p[4], p[5], 0}, NULL, 16);
}

static void count_bad_unicode(jt_str text, jt_cli_totals *count)
{
    enum { ESCAPE = 6 };
    for (size_t at = 0, len; at < text.len; at += len) {
        const char *const p = text.ptr + at;
        uint32_t code;
        if (*p == '\\') {
            code = escaped_unit(p);
            const bool paired =
                jt_is_high_surrogate(code) && jt_is_low_surrogate(escaped_unit(p + ESCAPE));
            count->replaced_surrogates += jt_is_surrogate(code) && !paired;
            len = paired ? 2 * ESCAPE : 2;
        } else if ((len = jt_read_character((const uint8_t *)p, text.len - at, &code)) == 0) {
            count->replaced_bytes++;
            len = 1;
        }
    }
}

/* ---- A worker -------------------------------------------------------------------------------- */

/* Each of a file's concatenated documents may have its own. False if there is no memory. */
static bool keep_indentation(rewriter *w, const jt_cli_item *item)
{
    const jt_str blanks = jt_cli_indentation_of(item->source.text);
    if (!blanks.ptr && !w->is_indented)
        return true;
    w->is_indented = blanks.ptr;
    jt_write_options opt = *w->shared->opt;
    if (blanks.ptr) {
        opt.indent = blanks.len > 0 ? (uint32_t)jt_min(blanks.len, JT_WRITE_MAX_INDENT) : 2;
        opt.flags |= *blanks.ptr == '\t' ? JT_WRITE_TABS : 0;
    }
    return jt_cli_printer_open(&w->printer, &opt);
}

/* For a file that is written anew in place. Returns the exit status. */
static int prepare_to_lay_out(rewriter *w, const jt_cli_item *item)
{
    rewrite *const r = w->shared;
    if (r->parse_flags & (JT_ALLOW_COMMENTS | JT_ALLOW_JSON5) &&
        jt_cli_has_comment(item->source.text))
        return jt_cli_tell(item->source.sink, "%s: not replaced: it would lose its comments",
                           r->path);
    if (!item->source.is_record) /* then this is the only worker */
        jt_cli_read_line_ends(item->source.text, &r->text.layout);
    if (r->keeps_indentation && !keep_indentation(w, item))
        return jt_cli_tell(item->source.sink, "out of memory");
    if (r->parse_flags & JT_REPLACE_BAD_UNICODE)
        count_bad_unicode(item->source.text, item->totals);
    if (r->text.layout.is_sequence)
        jt_sink_write(item->source.sink, &(const char){JT_CLI_RECORD_SEPARATOR}, 1);
    return JT_CLI_OK;
}

static int rewrite_item(void *state, const jt_cli_item *item)
{
    rewriter *const w = state;
    const rewrite *const r = w->shared;
    int status = r->text.draft && !r->keeps_text ? prepare_to_lay_out(w, item) : JT_CLI_OK;
    if (status == JT_CLI_OK && r->choices->change)
        status = r->choices->change(w->change_context, item, &w->printer.max_size);
    return status == JT_CLI_OK ? jt_cli_print(&w->printer, item, item->root) : status;
}

static int write_with_header(void *context, const char *text, size_t len)
{
    const jt_cli_source *const old = &((const rewriter *)context)->printer.item->source;
    const jt_cli_splice_header header = {old->text_offset, old->text.len, len};
    jt_sink_write(old->sink, (const char *)&header, sizeof header);
    return jt_sink_write(old->sink, text, len);
}

static bool open_rewriter(void *state, void *context)
{
    rewriter *const w = state;
    const rewrite *const r = w->shared = context;
    const jt_cli_reformat_choices *const c = r->choices;
    w->change_context = c->open_change ? c->open_change(c->change_context) : c->change_context;
    jt_write_options opt = *r->opt;
    if (r->keeps_text) {
        opt.flags = (opt.flags & ~JT_WRITE_LINES) | JT_WRITE_KEEP_TEXT;
        w->printer = (jt_cli_printer){.write = write_with_header, .context = w};
    }
    return (w->change_context || !c->open_change) && jt_cli_printer_open(&w->printer, &opt);
}

static void close_rewriter(void *state)
{
    rewriter *const w = state;
    jt_cli_printer_close(&w->printer);
    if (w->change_context && w->shared->choices->close_change)
        w->shared->choices->close_change(w->change_context);
}

/* ---- The file -------------------------------------------------------------------------------- */

static int write_to_draft(void *context, const char *text, size_t len)
{
    rewrite *const r = context;
    return (r->keeps_text ? jt_cli_splice : jt_cli_write_new_text)(&r->text, text, len);
}

static int rewrite_inputs(rewrite *r, const char *const *paths, size_t count)
{
    const jt_cli_task task = {.context = r,
                              .state_size = sizeof(rewriter),
                              .open = open_rewriter,
                              .close = close_rewriter,
                              .visit = rewrite_item,
                              .write = r->text.draft ? write_to_draft : NULL};
    r->totals = jt_cli_read(r->cli, &task, paths, count);
    return r->totals->status;
}

static bool has_record_a_line(const jt_cli *cli, const char *path)
{
    return jt_cli_is_stream(cli, path) && !(cli->stream.flags & JT_STREAM_CONCATENATED);
}

static int splice_draft(rewrite *r)
{
    jt_cli_new_text *const text = &r->text;
    if (!(text->original = fopen(r->path, "rbe")))
        return jt_cli_error("%s: %s", r->path, strerror(errno));
    if (text->layout.is_utf16) /* offsets count from after its mark */
        jt_cli_read_unit(text->original, &text->layout);
    const int status = rewrite_inputs(r, &r->path, 1);
    if (status == JT_CLI_OK)
        jt_cli_end_splice(text);
    fclose(text->original);
    return status;
}

static int lay_out_draft(rewrite *r)
{
    jt_cli_new_text *const text = &r->text;
    const jt_cli_layout *const layout = &text->layout;
    const bool changes = r->choices->change;
    if (layout->has_bom && changes)
        jt_cli_write_new_text(text, BYTE_ORDER_MARK, 3);
    r->keeps_indentation = changes && !jt_cli_style_sets_indent(&r->choices->style) &&
                           (layout->is_sequence || !has_record_a_line(r->cli, r->path));
    const int status = rewrite_inputs(r, &r->path, 1);
    if (status == JT_CLI_OK && changes && !layout->ends_in_line_end &&
        r->totals->records_kept + r->totals->documents_kept > 0) {
        const off_t len =
            ftello(text->draft) - (off_t)(strlen(layout->line_end) << layout->is_utf16);
        if (fflush(text->draft) != 0 || ftruncate(fileno(text->draft), len) != 0)
            text->error = errno;
    }
    return status;
}

static int write_draft(void *context, FILE *draft)
{
    rewrite *const r = context;
    r->text.draft = draft;
    if (!jt_cli_read_layout(r->path, jt_cli_is_stream(r->cli, r->path), &r->text.layout))
        return jt_cli_error("%s: %s", r->path, strerror(errno));
    if (r->text.layout.is_utf16)
        jt_cli_write_new_text(&r->text, BYTE_ORDER_MARK, 3);
    const int status = r->keeps_text ? splice_draft(r) : lay_out_draft(r);
    return r->text.error ? jt_cli_error("%s: %s", r->path, strerror(r->text.error)) : status;
}

static void note_replaced(const char *path, uint64_t count, const char *one, const char *many)
{
    if (count > 0)
        jt_cli_error("%s: %" PRIu64 " %s replaced by U+FFFD", path, count, count == 1 ? one : many);
}

static int rewrite_file(rewrite r, const char *path)
{
    r.path = path;
    r.parse_flags = r.cli->parse.flags | jt_cli_flags_by_name(path);
    const int status = jt_cli_replace(path, write_draft, &r);
    if (status == JT_CLI_OK) {
        note_replaced(path, r.totals->replaced_bytes, "byte that is not UTF-8 was",
                      "bytes that are not UTF-8 were");
        note_replaced(path, r.totals->replaced_surrogates, "lone surrogate was",
                      "lone surrogates were");
    }
    free(r.totals);
    return status;
}

/* Why replacing the operands would lose something, or cannot be done; NULL if all is well. */
static const char *objection_to_replacing(const rewrite *r)
{
    const jt_cli *const cli = r->cli;
    if (cli->operand_count == 0)
        return "needs a file";
    if (cli->skip_bad || cli->stream.range_start || cli->stream.range_end)
        return "would lose the records that --skip-bad or --range leaves out";
    if (cli->where.count > 0)
        return "would lose the records that --where leaves out";
    if (cli->stream.elements)
        return "would lose the document around the elements of --each";
    for (size_t i = 0; i < cli->operand_count; i++) {
        if (strcmp(cli->operands[i], "-") == 0)
            return "cannot replace standard input";
        const uint32_t flags = cli->parse.flags | jt_cli_flags_by_name(cli->operands[i]);
        if (!r->keeps_text && flags & JT_ALLOW_COMMENTS && jt_cli_is_stream(cli, cli->operands[i]))
            return "would lose the comments between records";
        if (r->opt->indent > 0 && has_record_a_line(cli, cli->operands[i]))
            return "would spread each record over several lines: use min, or --concatenated";
    }
    return NULL;
}

int jt_cli_reformat(const jt_cli *cli, const jt_cli_reformat_choices *choices,
                    const jt_write_options *opt)
{
    rewrite r = {.cli = cli, .choices = choices, .opt = opt};
    if (cli->operand_count > 0)
        jt_cli_prepare_pages(cli->operands[0]);
    int status = JT_CLI_OK;
    if (!choices->in_place) {
        status = rewrite_inputs(&r, cli->operands, cli->operand_count);
        free(r.totals);
        return status;
    }
    const jt_cli_style *const style = &choices->style;
    r.keeps_text = choices->change && !jt_cli_style_sets_indent(style) && !style->sort_keys &&
                   !style->ascii && !style->html_safe &&
                   (!style->nan_inf || opt->flags & JT_WRITE_NAN_INF);
    const char *const conflict = objection_to_replacing(&r);
    if (conflict)
        return jt_cli_error("--in-place %s", conflict);
    for (size_t i = 0; i < cli->operand_count; i++)
        status = jt_cli_worse(status, rewrite_file(r, cli->operands[i]));
    return status;
}
