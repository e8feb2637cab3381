#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "programs/jtape/in_place/in_place.h"

/* What the workers share. */
typedef struct rewrite {
    const jt_cli *cli;
    const jt_cli_reformat_choices *choices;
    const jt_write_options *opt;

    /* In place. */
    const char *path;
    FILE *draft;
    int draft_error;
    uint8_t character[4]; /* the start of one, on its way to UTF-16 */
    size_t character_len;
    jt_cli_layout layout;
    bool keeps_indentation;
    jt_cli_totals *totals;
} rewrite;

typedef struct rewriter {
    rewrite *shared;
    jt_cli_printer printer;
    jt_cli_indentation indentation; /* that the printer has, if it keeps that of each item */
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

/*
 * The writer cannot break lines without indenting them, so for a flush left text it is given tabs.
 * It escapes those in strings, so all that come here are to be dropped.
 */
static int write_without_tabs(void *context, const char *text, size_t len)
{
    const rewriter *const w = context;
    int failure = 0;
    for (size_t at = 0, end; at < len && !failure; at = end + 1) {
        const char *const tab = memchr(text + at, '\t', len - at);
        end = tab ? (size_t)(tab - text) : len;
        failure = jt_sink_write(w->printer.item->source.sink, text + at, end - at);
    }
    return failure;
}

/* Each of a file's concatenated documents may have its own. False if there is no memory. */
static bool keep_indentation(rewriter *w, const jt_cli_item *item)
{
    const jt_cli_indentation found = jt_cli_indentation_of(item->source.text);
    if (!found.spread && !w->indentation.spread)
        return true;
    w->indentation = found;
    const bool is_flush_left = found.spread && found.width == 0;
    jt_write_options opt = *w->shared->opt;
    opt.indent = found.spread ? found.width : 0;
    opt.flags |= found.tabs || is_flush_left ? JT_WRITE_TABS : 0;
    w->printer.write = is_flush_left ? write_without_tabs : NULL;
    w->printer.context = w;
    return jt_cli_printer_open(&w->printer, &opt);
}

static int rewrite_item(void *state, const jt_cli_item *item)
{
    rewriter *const w = state;
    rewrite *const r = w->shared;
    const jt_cli_reformat_choices *const c = r->choices;
    if (r->draft && !item->source.is_record) /* then this is the only worker */
        jt_cli_read_line_ends(item->source.text, &r->layout);
    if (r->keeps_indentation && !keep_indentation(w, item))
        return jt_cli_tell(item->source.sink, "out of memory");
    const int status =
        c->change ? c->change(c->change_context, item, &w->printer.max_size) : JT_CLI_OK;
    if (status != JT_CLI_OK)
        return status;
    if (r->draft && r->cli->parse.flags & JT_REPLACE_BAD_UNICODE)
        count_bad_unicode(item->source.text, item->totals);
    if (r->layout.is_sequence)
        jt_sink_write(item->source.sink, &(const char){JT_CLI_RECORD_SEPARATOR}, 1);
    return jt_cli_print(&w->printer, item, item->root);
}

static bool open_rewriter(void *state, void *context)
{
    rewriter *const w = state;
    w->shared = context;
    return jt_cli_printer_open(&w->printer, w->shared->opt);
}

static void close_rewriter(void *state)
{
    jt_cli_printer_close(&((rewriter *)state)->printer);
}

/* ---- The file -------------------------------------------------------------------------------- */

static void put_utf16_unit(const rewrite *r, uint32_t unit)
{
    putc_unlocked((int)(r->layout.is_big_endian ? unit >> 8 : unit & 0xFF), r->draft);
    putc_unlocked((int)(r->layout.is_big_endian ? unit & 0xFF : unit >> 8), r->draft);
}

/* In the file's own encoding. The text is valid UTF-8, in pieces that are split anywhere. */
static void put_encoded(rewrite *r, const char *text, size_t len)
{
    if (!r->layout.is_utf16)
        fwrite_unlocked(text, 1, len, r->draft);
    for (size_t i = 0; r->layout.is_utf16 && i < len; i++) {
        r->character[r->character_len++] = (uint8_t)text[i];
        uint32_t code = 0;
        if (r->character_len < jt_cli_sequence_length((char)r->character[0]))
            continue;
        jt_read_character(r->character, r->character_len, &code);
        r->character_len = 0;
        if (code > 0xFFFF)
            put_utf16_unit(r, 0xD800 + ((code - 0x10000) >> 10));
        put_utf16_unit(r, code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
    }
}

/* The writer escapes newlines in strings, so all that come here are its layout. */
static int write_to_draft(void *context, const char *text, size_t len)
{
    rewrite *const r = context;
    const bool as_it_is = r->layout.line_end[0] == '\n';
    for (const char *const end = text + len; text < end;) {
        const char *const newline = as_it_is ? NULL : memchr(text, '\n', (size_t)(end - text));
        put_encoded(r, text, (size_t)((newline ? newline : end) - text));
        if (!newline)
            break;
        put_encoded(r, r->layout.line_end, strlen(r->layout.line_end));
        text = newline + 1;
    }
    r->draft_error = !ferror_unlocked(r->draft) ? 0 : errno ? errno : EIO;
    return r->draft_error;
}

static int rewrite_inputs(rewrite *r, const char *const *paths, size_t count)
{
    const jt_cli_task task = {.context = r,
                              .state_size = sizeof(rewriter),
                              .open = open_rewriter,
                              .close = close_rewriter,
                              .visit = rewrite_item,
                              .write = r->draft ? write_to_draft : NULL};
    r->totals = jt_cli_read(r->cli, &task, paths, count);
    return r->totals->status;
}

static bool has_record_a_line(const jt_cli *cli, const char *path)
{
    return jt_cli_is_stream(cli, path) && !(cli->stream.flags & JT_STREAM_CONCATENATED);
}

static int write_draft(void *context, FILE *draft)
{
    rewrite *const r = context;
    const bool changes = r->choices->change;
    r->draft = draft;
    if (!jt_cli_read_layout(r->path, jt_cli_is_stream(r->cli, r->path), &r->layout))
        return jt_cli_error("%s: %s", r->path, strerror(errno));
    if (r->layout.is_utf16 || (r->layout.has_bom && changes))
        put_encoded(r, "\xEF\xBB\xBF", 3);
    r->keeps_indentation = changes && !jt_cli_style_sets_indent(&r->choices->style) &&
                           (r->layout.is_sequence || !has_record_a_line(r->cli, r->path));
    const int status = rewrite_inputs(r, &r->path, 1);
    if (status == JT_CLI_OK && changes && !r->layout.ends_in_line_end &&
        r->totals->records_kept + r->totals->documents_kept > 0) {
        const off_t len = ftello(draft) - (off_t)(strlen(r->layout.line_end) << r->layout.is_utf16);
        r->draft_error = fflush(draft) == 0 && ftruncate(fileno(draft), len) == 0 ? 0 : errno;
    }
    return r->draft_error ? jt_cli_error("%s: %s", r->path, strerror(r->draft_error)) : status;
}

static void note_replaced(const char *path, uint64_t count, const char *one, const char *many)
{
    if (count > 0)
        jt_cli_error("%s: %" PRIu64 " %s replaced by U+FFFD", path, count, count == 1 ? one : many);
}

static int rewrite_file(rewrite r, const char *path)
{
    r.path = path;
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
    rewrite r = {.cli = cli, .choices = choices, .opt = opt};
    if (cli->operand_count > 0)
        jt_cli_prepare_pages(cli->operands[0]);
    int status = JT_CLI_OK;
    if (!choices->in_place) {
        status = rewrite_inputs(&r, cli->operands, cli->operand_count);
        free(r.totals);
        return status;
    }
    const char *const objection = objection_to_replacing(cli, opt->indent > 0);
    if (objection)
        return jt_cli_error("--in-place %s", objection);
    for (size_t i = 0; i < cli->operand_count; i++)
        status = jt_cli_worse(status, rewrite_file(r, cli->operands[i]));
    return status;
}
