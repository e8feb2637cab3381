#include <string.h>

#include "cli/input.h"
#include "cli/reformat.h"
#include "jtape/edit.h"
#include "jtape/write.h"

static bool merge;
static jt_cli_reformat_choices choices;

static const jt_cli_option options[] = {
    {.name = "merge", .flag = &merge, .help = "take PATCH as a JSON Merge Patch (RFC 7396)"},
    {.name = "indent",
     .value = "N",
     .number = &choices.indent,
     .max = JT_WRITE_MAX_INDENT,
     .help = "spaces for each level; compact if not given"},
    JT_CLI_REFORMAT_OPTIONS(choices),
    {0},
};

typedef struct patch_file {
    const char *name;
    jt_doc *doc;
} patch_file;

/* Names the input, and then shows the operation at fault in the patch. */
static int report(const patch_file *patch, const jt_cli_item *item, size_t operation, jt_error err)
{
    if (item->source.is_record)
        jt_cli_error("%s:%zu: not patched", item->source.name, item->line);
    else
        jt_cli_error("%s: not patched", item->source.name);
    const jt_value root = jt_root(patch->doc);
    const jt_cli_source source = {.name = patch->name, .text = jt_doc_text(patch->doc)};
    jt_range span = {0, 0};
    jt_span(operation == SIZE_MAX ? root : jt_at(root, operation), &span);
    const jt_location at = jt_locate(source.text.ptr, source.text.len, span.offset);
    err.offset = span.offset;
    err.line = at.line;
    err.column = at.column;
    if (operation == SIZE_MAX && err.status == JT_ERR_PATCH)
        err.message = "a JSON Patch must be an array: use --merge for a JSON Merge Patch";
    jt_cli_report(&source, &err);
    return err.status >= JT_ERR_ARGUMENT ? JT_CLI_TROUBLE : JT_CLI_NO;
}

static int apply(void *context, const jt_cli_item *item)
{
    const patch_file *const patch = context;
    size_t operation = SIZE_MAX;
    jt_error err = {0};
    if (merge) {
        err.status = jt_merge_patch(item->doc, item->root, jt_root(patch->doc));
        err.message = jt_status_name(err.status);
    } else {
        jt_patch(item->doc, item->root, jt_root(patch->doc), &operation, &err);
    }
    return err.status ? report(patch, item, operation, err) : JT_CLI_OK;
}

static bool reads_standard_input(const jt_cli *cli)
{
    for (size_t i = 0; i < cli->operand_count; i++)
        if (strcmp(cli->operands[i], "-") == 0)
            return true;
    return cli->operand_count == 0;
}

static int run(jt_cli *cli)
{
    const char *const path = cli->operands[0];
    cli->operands++;
    cli->operand_count--;
    if (strcmp(path, "-") == 0 && reads_standard_input(cli))
        return jt_cli_error("the patch and the document cannot both come from standard input");

    patch_file patch = {jt_cli_input_name(path), NULL};
    int status = jt_cli_load(cli, path, &patch.doc);
    choices.change = apply;
    choices.change_context = &patch;
    if (status == JT_CLI_OK)
        status = jt_cli_reformat(cli, &choices);
    jt_doc_free(patch.doc);
    return status;
}

const jt_cli_command jt_cli_command_patch = {
    .name = "patch",
    .operands = "PATCH [FILE...]",
    .summary = "apply a JSON Patch or a JSON Merge Patch",
    .help = "PATCH is a file with a JSON Patch (RFC 6902), which is applied to each document\n"
            "or record. One that it does not fit is reported and not printed. Numbers stay\n"
            "as they were typed, in the patch too, and members stay in order.\n",
    .min_operands = 1,
    .max_operands = JT_CLI_ANY_NUMBER,
    .common = JT_CLI_PARSES | JT_CLI_STREAMS,
    .parse_flags = JT_KEEP_SPANS,
    .options = options,
    .run = run,
};
