#define JT_INLINE
#include <inttypes.h>
#include <string.h>

#include "cli/printer.h"
#include "cli/style.h"

static bool raw;
static jt_cli_style style = JT_CLI_STYLE_INIT;

static const jt_cli_option options[] = {
    {"raw", 'r', .help = "print a string bare, without quotes or escapes", .flag = &raw},
    JT_CLI_INDENT_OPTIONS(style, "0"),
    JT_CLI_STYLE_OPTIONS(style),
    {0},
};

typedef struct query {
    jt_str pointer;
    jt_cli_printer printer;
    uint64_t documents;
    uint64_t documents_without;
    uint64_t records;
    uint64_t records_without;
} query;

/* Names the first step of the pointer that leads nowhere. */
static void explain_absence(jt_str pointer, const jt_cli_item *item)
{
    jt_value parent = item->root;
    jt_str step = {pointer.ptr, 0};
    for (;; step.ptr += step.len) {
        step.len = 1 + strcspn(step.ptr + 1, "/");
        const jt_value child = jt_pointern(parent, step.ptr, step.len);
        if (jt_type_of(child) == JT_MISSING)
            break;
        parent = child;
    }
    char why[64];
    const jt_type type = jt_type_of(parent);
    if (type == JT_OBJECT)
        snprintf(why, sizeof why, "has no such key");
    else if (type == JT_ARRAY)
        snprintf(why, sizeof why, "is an array of length %zu", jt_size(parent));
    else
        snprintf(why, sizeof why, "is of type %s", jt_type_name(type));
    const jt_str reached = step.ptr > pointer.ptr
                               ? (jt_str){pointer.ptr, (size_t)(step.ptr - pointer.ptr)}
                               : (jt_str){"the root", 8};
    jt_cli_error("%s: nothing at %.*s: " JT_STR_FMT " %s", item->source.name,
                 (int)(step.ptr + step.len - pointer.ptr), pointer.ptr, JT_STR_ARG(reached), why);
}

static int visit(void *context, const jt_cli_item *item)
{
    query *const q = context;
    const jt_value value = jt_pointern(item->root, q->pointer.ptr, q->pointer.len);
    q->documents += !item->source.is_record;
    q->records += item->source.is_record;
    if (jt_type_of(value) != JT_MISSING)
        return jt_cli_print(&q->printer, item, value);
    if (!item->source.is_record)
        explain_absence(q->pointer, item);
    ++*(item->source.is_record ? &q->records_without : &q->documents_without);
    return JT_CLI_OK;
}

/* Before any input is read, which may take long or never end. */
static bool is_pointer(jt_str pointer)
{
    jt_doc *const doc = jt_parse("{}", 2, NULL, NULL);
    const jt_status status = jt_status_of(jt_pointern(jt_root(doc), pointer.ptr, pointer.len));
    jt_doc_free(doc);
    return status != JT_ERR_POINTER;
}

static bool reads_records(const jt_cli *cli)
{
    bool any = cli->lines;
    for (size_t i = 1; i < cli->operand_count; i++)
        any |= jt_cli_is_stream(cli, cli->operands[i]);
    return any;
}

static int run(jt_cli *cli)
{
    query q = {.pointer = {cli->operands[0], strlen(cli->operands[0])}, .printer.raw = raw};
    if (!is_pointer(q.pointer))
        return jt_cli_error("'%s' is not a JSON Pointer: write it as /items/0/name, with ~1 for a "
                            "slash in a key and ~0 for a tilde",
                            q.pointer.ptr);
    jt_write_options opt;
    if (!jt_cli_apply_style(&style, 0, cli, &opt) ||
        jt_cli_printer_open(&q.printer, &opt) != JT_CLI_OK)
        return JT_CLI_TROUBLE;
    const int status = jt_cli_read_operands(cli, 1, visit, &q);
    jt_cli_printer_close(&q.printer);

    if (q.records_without > 0)
        jt_cli_error("nothing at %s in %" PRIu64 " of %" PRIu64 " records", q.pointer.ptr,
                     q.records_without, q.records);
    /* One share of a file may well be empty, and its job has not failed. */
    const bool empty_range = cli->stream.range_end != 0 && q.records == 0;
    const bool none_kept = cli->where.count > 0 && q.documents + q.records == 0;
    const bool none_found =
        (reads_records(cli) || none_kept) && q.records_without == q.records && !empty_range;
    if (none_found && q.records == 0 && status == JT_CLI_OK)
        jt_cli_error("nothing at '%s': %s", q.pointer.ptr,
                     none_kept ? "--where keeps nothing" : "there are no records");
    return jt_cli_search_status(status, !none_found && q.documents_without == 0);
}

const jt_cli_command jt_cli_command_get = {
    .name = "get",
    .operands = "POINTER [FILE...]",
    .summary = "print the value at a JSON Pointer",
    .help = "POINTER is as in RFC 6901, such as /items/0/name; '' is the whole document.\n"
            "Numbers are printed as they were typed. Records that lack the value are counted\n"
            "on standard error, and the exit status is 1 if no record has it. It is 2 on any\n"
            "error, invalid JSON included.\n",
    .min_operands = 1,
    .max_operands = JT_CLI_ANY_NUMBER,
    .common = JT_CLI_PARSES | JT_CLI_STREAMS,
    .parse_flags = JT_KEEP_SPANS,
    .options = options,
    .run = run,
};
