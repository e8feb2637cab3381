#include <poll.h>
#include <unistd.h>

#include "cli/input.h"
#include "cli/progress.h"

static int check_stream(const jt_cli *cli, const char *name, jt_stream *stream, int fd)
{
    const double started = jt_cli_now();
    jt_record around;
    jt_error err;
    while (jt_stream_check(stream, &around, &err) == JT_NEED_INPUT)
        poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, -1);
    if (cli->timing && err.status != JT_ERR_IO)
        jt_cli_note_time(name, "read and check", err.line ? err.offset : around.offset, started);
    const jt_cli_source source = {.name = name, .text = around.text, .text_offset = around.offset};
    return err.status == JT_OK ? JT_CLI_OK : jt_cli_report(&source, &err);
}

static int check_in_pieces(const jt_cli *cli, const char *path)
{
    const char *const name = jt_cli_input_name(path);
    const int fd = jt_cli_open_input(path);
    if (fd < 0)
        return JT_CLI_TROUBLE;
    const jt_stream_options opt = {.parse = &cli->parse};
    jt_error err;
    jt_stream *const stream = jt_stream_new_fd(fd, &opt, &err);
    const int status = stream ? check_stream(cli, name, stream, fd) : jt_cli_failure(name, &err);
    jt_stream_free(stream);
    close(fd);
    return status;
}

/* Duplicates show only in a whole document, and the rest ask about the path that a parse takes. */
static bool needs_a_parse(const jt_cli *cli)
{
    return cli->parse.flags & JT_REJECT_DUPLICATES || cli->parse.gpu == JT_GPU_ON ||
           cli->parse.gpu_threshold || cli->verbose;
}

static int check_input(const jt_cli *cli, const char *path)
{
    return needs_a_parse(cli) || jt_cli_is_stream(cli, path) ? jt_cli_read(cli, path, NULL, NULL)
                                                             : check_in_pieces(cli, path);
}

static int run(jt_cli *cli)
{
    int status = cli->operand_count == 0 ? check_input(cli, "-") : JT_CLI_OK;
    for (size_t i = 0; i < cli->operand_count; i++)
        status = jt_cli_worse(status, check_input(cli, cli->operands[i]));
    return status;
}

const jt_cli_command jt_cli_command_check = {
    .name = "check",
    .operands = "[FILE...]",
    .summary = "check that files are valid JSON",
    .help = "Prints nothing for a valid file, and the first fault of each other one. A\n"
            "document of any size takes a few megabytes, unless --reject-duplicates, -v,\n"
            "--gpu on or --gpu-threshold asks for a whole parse.\n",
    .max_operands = JT_CLI_ANY_NUMBER,
    .common = JT_CLI_PARSES | JT_CLI_STREAMS,
    .run = run,
};
