#include "cli/reformat.h"

#include <string.h>

#include "cli/output.h"
#include "cli/pages.h"
#include "cli/replace.h"
#include "jtape/write.h"

typedef struct job {
    const jt_cli *cli;
    const jt_cli_reformat_choices *choices;
    jt_write_options opt;
    const char *path; /* the file being replaced; NULL when writing to standard output */
    jt_writer *writer;
    int status;    /* of the writing */
    bool mid_line; /* standard output has had only the start of a line */
} job;

/* As after a parse error, other items still get their turn, except in a file being replaced. */
static int give_up_on(job *j, const jt_cli_item *item, const jt_error *err)
{
    if (jt_cli_output_failed())
        return JT_CLI_TROUBLE;
    if (item->source.is_record && err->status != JT_ERR_IO)
        jt_cli_error("%s: line %zu: %s", item->source.name, item->line, err->message);
    else
        jt_cli_failure(item->source.name, err);
    j->status = jt_cli_worse(j->status, jt_cli_exit_status(err->status));
    if (j->path)
        return JT_CLI_ENOUGH;
    if (j->mid_line)
        jt_cli_put("\n", 1);
    j->mid_line = false;
    jt_writer_reset(j->writer);
    return j->status;
}

static int write_item(void *context, const jt_cli_item *item)
{
    job *const j = context;
    const int changed =
        j->choices->change ? j->choices->change(j->choices->change_context, item) : JT_CLI_OK;
    if (changed != JT_CLI_OK)
        return changed;

    /* A file being replaced is flushed once, at its end. */
    jt_error err;
    if (jt_write_value(j->writer, item->root) == JT_OK && j->path)
        return JT_CLI_OK;
    return jt_writer_finish(j->writer, &err) == JT_OK ? JT_CLI_OK : give_up_on(j, item, &err);
}

static int pass_to_output(void *context, const char *text, size_t len)
{
    ((job *)context)->mid_line = text[len - 1] != '\n';
    return jt_cli_write(NULL, text, len);
}

static int write_to_output(job *j)
{
    jt_error err;
    if (!(j->writer = jt_writer_new_callback(pass_to_output, j, &j->opt, &err)))
        return jt_cli_failure("<stdout>", &err);
    const int status = jt_cli_read_operands(j->cli, 0, write_item, j);
    jt_writer_free(j->writer);
    return jt_cli_worse(status, j->status);
}

static int write_to_file(void *context, FILE *file)
{
    job *const j = context;
    jt_error err;
    if (!(j->writer = jt_writer_new_file(file, &j->opt, &err)))
        return jt_cli_failure(j->path, &err);
    j->status = JT_CLI_OK;
    int status = jt_cli_read(j->cli, j->path, write_item, j);
    status = jt_cli_worse(status, j->status);
    if (status == JT_CLI_OK && jt_writer_finish(j->writer, &err) != JT_OK)
        status = jt_cli_failure(j->path, &err);
    jt_writer_free(j->writer);
    return status;
}

/* Why replacing the operands would lose something, or cannot be done; NULL if all is well. */
static const char *objection_to_replacing(const jt_cli *cli, bool indented)
{
    if (cli->operand_count == 0)
        return "needs a file";
    if (cli->skip_bad || cli->stream.range_start || cli->stream.range_end)
        return "would lose the records that --skip-bad or --range leaves out";
    if (cli->parse.flags & JT_ALLOW_COMMENTS)
        return "would lose the comments";
    for (size_t i = 0; i < cli->operand_count; i++) {
        if (strcmp(cli->operands[i], "-") == 0)
            return "cannot replace standard input";
        if (indented && jt_cli_is_stream(cli, cli->operands[i]) &&
            !(cli->stream.flags & JT_STREAM_CONCATENATED))
            return "would spread each record over several lines: use min, or --concatenated";
    }
    return NULL;
}

int jt_cli_reformat(const jt_cli *cli, const jt_cli_reformat_choices *choices)
{
    job j = {.cli = cli, .choices = choices, .opt = JT_WRITE_OPTIONS_INIT};
    j.opt.indent = (uint32_t)choices->indent;
    j.opt.flags = JT_WRITE_LINES | JT_WRITE_NUMBERS_AS_TYPED |
                  (choices->ascii ? JT_WRITE_ASCII : 0) |
                  (choices->html_safe ? JT_WRITE_HTML_SAFE : 0);
    if (cli->operand_count > 0)
        jt_cli_prepare_pages(cli->operands[0]);
    if (!choices->in_place)
        return write_to_output(&j);

    const char *const objection = objection_to_replacing(cli, choices->indent > 0);
    if (objection)
        return jt_cli_error("--in-place %s", objection);
    int status = JT_CLI_OK;
    for (size_t i = 0; i < cli->operand_count; i++) {
        j.path = cli->operands[i];
        status = jt_cli_worse(status, jt_cli_replace(j.path, write_to_file, &j));
    }
    return status;
}
