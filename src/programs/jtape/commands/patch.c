#include <inttypes.h>
#include <string.h>

#include "jtape/edit.h"
#include "programs/jtape/in_place/in_place.h"

/* The default of --max-growth. A byte of dense text, such as "[0],", takes some 25 once copied. */
enum { FREE_GROWTH = 64 << 20, GROWTH_PER_BYTE = 32 };

static bool merge;
static uint64_t max_growth;
static jt_cli_reformat_choices choices = {.style = JT_CLI_STYLE_INIT};

static const jt_cli_option options[] = {
    {.name = "merge", .flag = &merge, .help = "take PATCH as a JSON Merge Patch (RFC 7396)"},
    {.name = "max-growth",
     .value = "SIZE",
     .number = &max_growth,
     .min = 1,
     .help = "the most that a document may grow, in memory or as\n"
             "text (default 64M plus 32 times it and PATCH)"},
    JT_CLI_INDENT_OPTIONS(choices.style, "0, and with -i as the file is"),
    JT_CLI_REFORMAT_OPTIONS(choices),
    {0},
};

typedef struct patch_file {
    const char *name;
    jt_doc *doc;
    uint64_t max_memory; /* of each document, or 0 */
    bool may_outgrow;    /* the growth allowed */
} patch_file;

/* Names the input, and then shows the operation at fault in the patch. */
static int report(const patch_file *patch, const jt_cli_item *item, size_t operation, jt_error err)
{
    const jt_cli_item_place place = jt_cli_place_of(item);
    if (item->source.is_record && !item->is_element)
        jt_cli_tell(item->source.sink, "%s:%zu: not patched", item->source.name, item->line);
    else
        jt_cli_tell(item->source.sink, "%s%s: not patched", item->source.name, place.text);
    const jt_value root = jt_root(patch->doc);
    const jt_cli_source source = {
        .sink = item->source.sink, .name = patch->name, .text = jt_doc_text(patch->doc)};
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

static uint64_t growth_allowed(const patch_file *patch, const jt_cli_item *item)
{
    const uint64_t given = item->source.text.len + jt_doc_text(patch->doc).len;
    return max_growth ? max_growth : FREE_GROWTH + GROWTH_PER_BYTE * given;
}

/* Merging into a value that is no object replaces all of it, which in place would lose it. */
static int refuse_merge(const jt_cli_item *item)
{
    const jt_type type = jt_type_of(item->root);
    return jt_cli_tell(
        item->source.sink,
        "%s%s: not replaced: a merge would discard this %s, since it is no object%s",
        item->source.name, jt_cli_place_of(item).text, jt_type_name(type),
        type == JT_ARRAY ? "; to merge into each element, leave out -i and give --each ''" : "");
}

static int apply(void *context, const jt_cli_item *item, uint64_t *max_size)
{
    const patch_file *const patch = context;
    if (merge && choices.in_place && jt_type_of(item->root) != JT_OBJECT)
        return refuse_merge(item);
    const uint64_t growth = growth_allowed(patch, item);
    if (__builtin_add_overflow(item->source.text.len, growth, max_size))
        *max_size = UINT64_MAX;

    /* For the time of the patch, the growth stands in for --max-memory if it leaves less room. */
    const uint64_t held = patch->may_outgrow ? jt_doc_memory(item->doc).reserved : 0;
    const bool growth_binds =
        patch->may_outgrow && growth < (patch->max_memory ? patch->max_memory : UINT64_MAX) - held;
    if (growth_binds)
        jt_doc_set_max_memory(item->doc, held + growth);
    size_t operation = SIZE_MAX;
    jt_error err = {0};
    if (merge) {
        err.status = jt_merge_patch(item->doc, item->root, jt_root(patch->doc));
        err.message = jt_status_name(err.status);
    } else {
        jt_patch(item->doc, item->root, jt_root(patch->doc), &operation, &err);
    }
    if (growth_binds)
        jt_doc_set_max_memory(item->doc, patch->max_memory);

    char message[128];
    if (err.status == JT_ERR_MEMORY_LIMIT && growth_binds) {
        snprintf(message, sizeof message,
                 "the document would grow by more than %" PRIu64
                 " bytes: --max-growth sets a higher limit",
                 growth);
        err.message = message;
    } else if (err.status == JT_ERR_MEMORY_LIMIT) {
        err.message = "the document would pass --max-memory";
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

static bool looks_like_json_patch(jt_value patch)
{
    for (jt_iter it = jt_iterate(patch); jt_type_of(patch) == JT_ARRAY && jt_next(&it);)
        if (jt_type_of(jt_get(it.value, "op")) == JT_STRING &&
            jt_type_of(jt_get(it.value, "path")) == JT_STRING)
            return true;
    return false;
}

/* Only "copy" can add more than the patch holds, and so pass the default of --max-growth. */
static bool has_copy(jt_value patch)
{
    bool found = false;
    for (jt_iter it = jt_iterate(patch); !found && jt_next(&it);) {
        jt_str op = {0};
        found = jt_as_string(jt_get(it.value, "op"), &op) == JT_OK && jt_str_equals(op, "copy");
    }
    return found;
}

/* A merge patch that is no object is valid, and takes the place of the whole document. */
static int check_merge_patch(const patch_file *patch)
{
    const jt_value root = jt_root(patch->doc);
    if (looks_like_json_patch(root))
        return jt_cli_error("%s is a JSON Patch, and as a merge patch would take the place of each "
                            "document: leave out --merge",
                            patch->name);
    if (choices.in_place && jt_type_of(root) != JT_OBJECT)
        return jt_cli_error("%s is no object, so a merge would put this %s in the place of each "
                            "file: the merge patch that changes nothing is {}",
                            patch->name, jt_type_name(jt_type_of(root)));
    return JT_CLI_OK;
}

static int run(jt_cli *cli)
{
    const char *const path = cli->operands[0];
    cli->operands++;
    cli->operand_count--;
    if (strcmp(path, "-") == 0 && reads_standard_input(cli))
        return jt_cli_error("the patch and the document cannot both come from standard input");
    jt_write_options opt;
    if (!jt_cli_apply_style(&choices.style, 0, cli, &opt))
        return JT_CLI_TROUBLE;

    patch_file patch = {jt_cli_input_name(path), NULL, cli->parse.max_memory, false};
    int status = jt_cli_load(cli, path, &patch.doc);
    if (status == JT_CLI_OK && merge)
        status = check_merge_patch(&patch);
    patch.may_outgrow = max_growth || has_copy(jt_root(patch.doc));
    choices.change = apply;
    choices.change_context = &patch;
    if (status == JT_CLI_OK)
        status = jt_cli_reformat(cli, &choices, &opt);
    jt_doc_free(patch.doc);
    return status;
}

const jt_cli_command jt_cli_command_patch = {
    .name = "patch",
    .operands = "PATCH [FILE...]",
    .summary = "apply a JSON Patch or a JSON Merge Patch",
    .help = "PATCH is a file with a JSON Patch (RFC 6902), which is applied to each document\n"
            "or record. One that it does not fit is reported and not printed. Numbers stay\n"
            "as they were typed, in the patch too, and members stay in "
            "order.\n\n" JT_CLI_KEEPS_TEXT_HELP,
    .min_operands = 1,
    .max_operands = JT_CLI_ANY_NUMBER,
    .common = JT_CLI_PARSES | JT_CLI_STREAMS,
    .parse_flags = JT_KEEP_SPANS,
    .options = options,
    .run = run,
};
