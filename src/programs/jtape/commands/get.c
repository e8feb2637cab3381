#define JT_INLINE
#include <inttypes.h>
#include <stdlib.h>

#include "base/pointer.h"
#include "programs/jtape/output/output.h"

static bool raw;
static jt_cli_style style = JT_CLI_STYLE_INIT;

static const jt_cli_option options[] = {
    {"raw", 'r', .help = "print a string bare, without quotes or escapes", .flag = &raw},
    JT_CLI_INDENT_OPTIONS(style, "0"),
    JT_CLI_STYLE_OPTIONS(style),
    {0},
};

typedef struct getter {
    jt_str pointer;
    jt_write_options opt;
    jt_cli_printer printer;
} getter;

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
    jt_cli_tell(item->source.sink, "%s: nothing at %.*s: " JT_STR_FMT " %s", item->source.name,
                (int)(step.ptr + step.len - pointer.ptr), pointer.ptr, JT_STR_ARG(reached), why);
}

static int visit(void *state, const jt_cli_item *item)
{
    getter *const g = state;
    const jt_value value = jt_pointern(item->root, g->pointer.ptr, g->pointer.len);
    if (jt_type_of(value) != JT_MISSING)
        return jt_cli_print(&g->printer, item, value);
    if (!item->source.is_record)
        explain_absence(g->pointer, item);
    ++*(item->source.is_record ? &item->totals->records_without : &item->totals->documents_without);
    return JT_CLI_OK;
}

static bool open_getter(void *state, void *context)
{
    getter *const g = state;
    *g = *(const getter *)context;
    return jt_cli_printer_open(&g->printer, &g->opt);
}

static void close_getter(void *state)
{
    jt_cli_printer_close(&((getter *)state)->printer);
}

static bool reads_records(const jt_cli *cli)
{
    bool any = cli->lines;
    for (size_t i = 1; i < cli->operand_count; i++)
        any |= jt_cli_is_stream(cli, cli->operands[i]);
    return any;
}

static int sum_up(const jt_cli *cli, const char *pointer, const jt_cli_totals *t)
{
    if (t->records_without > 0)
        jt_cli_error("nothing at %s in %" PRIu64 " of %" PRIu64 " records", pointer,
                     t->records_without, t->records_kept);
    /* One share of a file may well be empty, and its job has not failed. */
    const bool empty_range = cli->stream.range_end != 0 && t->records_kept == 0;
    const bool none_kept = cli->where.count > 0 && t->documents_kept + t->records_kept == 0;
    const bool none_found =
        (reads_records(cli) || none_kept) && t->records_without == t->records_kept && !empty_range;
    if (none_found && t->records_kept == 0 && t->status == JT_CLI_OK)
        jt_cli_error("nothing at '%s': %s", pointer,
                     none_kept ? "--where keeps nothing" : "there are no records");
    return jt_cli_search_status(t->status, !none_found && t->documents_without == 0);
}

/*
 * Adds a token of the pointer as a step of a query: ["7",7]. A token that is no index gets one past
 * the end of any array, so that the selection keeps the array's length for explain_absence.
 */
static void add_token_as_step(jt_cli_text *query, jt_str token)
{
    const uint64_t last_index = ((uint64_t)1 << 53) - 1;
    char piece[32];
    jt_cli_text_add(query, "[\"", 2);
    for (const char *at = token.ptr; at < token.ptr + token.len;) {
        const unsigned char byte = (unsigned char)jt_pointer_take_byte(&at);
        const bool is_plain = byte >= ' ' && byte != '"' && byte != '\\';
        jt_cli_text_add(query, piece,
                        (size_t)snprintf(piece, sizeof piece, is_plain ? "%c" : "\\u%04x", byte));
    }
    size_t index;
    const bool is_index = jt_pointer_read_index(token, &index) && index < last_index;
    jt_cli_text_add(
        query, piece,
        (size_t)snprintf(piece, sizeof piece, "\",%" PRIu64 "]", is_index ? index : last_index));
}

/* A query for all that the pointer may lead to. NULL if there is none, as when it is not UTF-8. */
static jt_jsonpath *query_for_pointer(const jt_cli *cli, jt_str pointer)
{
    jt_cli_text query = {0};
    jt_cli_text_add(&query, "$", 1);
    while (pointer.len > 0)
        add_token_as_step(&query, jt_pointer_take_token(&pointer).text);
    jt_jsonpath *const path =
        query.lacks_memory ? NULL
                           : jt_jsonpath_new(query.buffer.bytes, query.buffer.len,
                                             &(jt_options){.kernel = cli->parse.kernel}, NULL);
    jt_cli_text_release(&query);
    return path;
}

static int run(jt_cli *cli)
{
    getter g = {.pointer = {cli->operands[0], strlen(cli->operands[0])}, .printer.raw = raw};
    if (!jt_pointer_is_well_formed(g.pointer))
        return jt_cli_error("'%s' is not a JSON Pointer: write it as /items/0/name, with ~1 for a "
                            "slash in a key and ~0 for a tilde",
                            g.pointer.ptr);
    if (!jt_cli_apply_style(&style, 0, cli, &g.opt))
        return JT_CLI_TROUBLE;
    const jt_cli_query need = {g.pointer.ptr, query_for_pointer(cli, g.pointer)};
    const jt_cli_task task = {.context = &g,
                              .state_size = sizeof g,
                              .open = open_getter,
                              .close = close_getter,
                              .visit = visit,
                              .needs = need.path ? &need : NULL,
                              .need_count = 1};
    jt_cli_totals *const totals =
        jt_cli_read(cli, &task, cli->operands + 1, cli->operand_count - 1);
    const int status = sum_up(cli, g.pointer.ptr, totals);
    free(totals);
    jt_jsonpath_free(need.path);
    return status;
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
