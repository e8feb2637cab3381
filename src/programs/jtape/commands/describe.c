#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "os/thread.h"
#include "programs/jtape/output/output.h"

enum { PATH_COLUMNS = 40, TYPE_COLUMNS = 14 };

static bool as_json;

static const jt_cli_option options[] = {
    {"json", .help = "print a JSON object a path, with a count for each type", .flag = &as_json},
    {0},
};

/* ---- Counting: each worker has a tree of its own, and they are merged at the end ------------- */

static jt_cli_paths all_paths;
static jt_mutex all_paths_lock = JT_MUTEX_INIT;

static int count_item(void *tree, const jt_cli_item *item)
{
    jt_cli_paths *const paths = tree;
    paths->now = (jt_cli_position){item->input_number, item->offset, 0};
    jt_cli_count_value(paths, jt_cli_root_path(paths), item->root, 0);
    return JT_CLI_OK;
}

static void merge_into_all_paths(void *tree)
{
    jt_mutex_lock(&all_paths_lock);
    jt_cli_merge_paths(&all_paths, tree);
    jt_mutex_unlock(&all_paths_lock);
}

static bool count_in_pieces(void *context, jt_cli_input *input, int *status)
{
    (void)context;
    /* The window knows only plain JSON's gaps between values, and a filter needs the whole. */
    const uint32_t harmless = JT_KEEP_SPANS | JT_ZERO_COPY | JT_ALLOW_TRAILING_COMMAS |
                              JT_ALLOW_NAN_INF | JT_REPLACE_BAD_UNICODE | JT_REJECT_DUPLICATES;
    if (input->parse.flags & ~harmless || input->may_be_utf16 || input->cli->where.count > 0)
        return false;
    jt_cli_paths tree = {.now.input = input->number};
    *status = jt_cli_count_large_document(&tree, input);
    merge_into_all_paths(&tree);
    return true;
}

/* ---- Printing -------------------------------------------------------------------------------- */

typedef struct description {
    jt_cli_text path; /* as a JSONPath */
    jt_writer *writer;
} description;

static void add_member_step(jt_cli_text *path, jt_str key)
{
    bool is_name = key.len > 0 && !isdigit((unsigned char)key.ptr[0]);
    for (size_t i = 0; i < key.len; i++)
        is_name &= isalnum((unsigned char)key.ptr[i]) || key.ptr[i] == '_';
    jt_cli_text_add(path, is_name ? "." : "['", is_name ? 1 : 2);
    for (size_t at = 0; at < key.len;) {
        const jt_cli_glyph glyph = jt_cli_glyph_at(key.ptr + at, key.len - at);
        jt_cli_text_add(path, "\\", key.ptr[at] == '\'' || key.ptr[at] == '\\');
        jt_cli_text_add(path, glyph.text, strlen(glyph.text));
        at += glyph.bytes;
    }
    jt_cli_text_add(path, "']", is_name ? 0 : 2);
}

static uint64_t occurrences(const jt_cli_path *p)
{
    uint64_t count = 0;
    for (size_t type = 0; type < JT_COUNT_OF(p->counts); type++)
        count += p->counts[type];
    return count;
}

static void print_object(const description *d, const jt_cli_path *p)
{
    jt_writer *const w = d->writer;
    jt_write_begin_object(w);
    jt_write_key(w, "path");
    jt_write_stringn(w, d->path.buffer.bytes, d->path.buffer.len);
    jt_write_key(w, "count");
    jt_write_uint64(w, occurrences(p));
    jt_write_key(w, "types");
    jt_write_begin_object(w);
    for (jt_type type = JT_OBJECT; type > JT_MISSING; type--) {
        if (p->counts[type] > 0) {
            jt_write_key(w, jt_type_name(type));
            jt_write_uint64(w, p->counts[type]);
        }
    }
    jt_write_end_object(w);
    if (p->example_len > 0) {
        jt_write_key(w, "example");
        jt_write_stringn(w, p->example, p->example_len);
    }
    jt_write_end_object(w);
}

/* `objects` is how many could have had this member, or 0 if it is none. */
static void print_line(const description *d, const jt_cli_path *p, uint64_t objects)
{
    const uint64_t count = occurrences(p);
    char types[80] = "", share[8] = "";
    for (jt_type type = JT_OBJECT; type > JT_MISSING; type--)
        if (p->counts[type] > 0)
            snprintf(types + strlen(types), sizeof types - strlen(types), "%s%s",
                     types[0] ? "|" : "", jt_type_name(type));
    if (count < objects) /* rounded down, so that only a member that is always there has none */
        snprintf(share, sizeof share, "%u%%",
                 (unsigned)jt_min((size_t)(100.0 * (double)count / (double)objects), 99));
    if (strcmp(share, "0%") == 0)
        snprintf(share, sizeof share, "<1%%");
    const size_t width = jt_cli_show(jt_cli_results(), d->path.buffer.bytes, d->path.buffer.len);
    jt_cli_printf("%*s %10" PRIu64 " %4s  %-*s", (int)(PATH_COLUMNS - jt_min(width, PATH_COLUMNS)),
                  "", count, share, p->example_len > 0 ? TYPE_COLUMNS : 0, types);
    const char *const quote = p->example_is_string ? "\"" : "";
    if (p->example_len > 0)
        jt_cli_printf("  %s", quote);
    const jt_str example = {p->example, p->example_len};
    for (size_t at = 0; at < example.len;) {
        const jt_cli_glyph glyph = jt_cli_snippet_glyph(example, at, true);
        jt_cli_printf("%s", glyph.text);
        at += glyph.bytes;
    }
    jt_cli_printf("%s%s\n", p->example_len > 0 ? quote : "", p->example_is_cut ? "..." : "");
}

/* NOLINTNEXTLINE(misc-no-recursion): no tree is deeper than JT_CLI_MOST_LEVELS. */
static void print_path(description *d, jt_cli_path *p, const char *step, uint64_t objects)
{
    if (!p)
        return;
    const size_t len = d->path.buffer.len;
    if (step)
        jt_cli_text_add(&d->path, step, strlen(step));
    else
        add_member_step(&d->path, (jt_str){p->key, p->key_len});
    if (d->path.lacks_memory)
        return;
    if (d->writer)
        print_object(d, p);
    else
        print_line(d, p, objects);
    jt_cli_sort_members(p);
    for (jt_cli_path *member = p->members; member; member = member->next)
        print_path(d, member, NULL, p->counts[JT_OBJECT]);
    print_path(d, p->any_member, ".*", 0);
    print_path(d, p->elements, "[*]", 0);
    d->path.buffer.len = len;
}

static int write_results(void *unused, const char *text, size_t len)
{
    (void)unused;
    jt_cli_put(text, len);
    return 0;
}

static int print_description(void)
{
    description d = {0};
    if (as_json)
        d.writer = jt_writer_new_callback(write_results, NULL,
                                          &(jt_write_options){.flags = JT_WRITE_LINES}, NULL);
    if (d.writer || !as_json)
        print_path(&d, all_paths.root, "$", 0);
    const bool failed =
        d.path.lacks_memory || (as_json && jt_writer_finish(d.writer, NULL) != JT_OK);
    jt_writer_free(d.writer);
    jt_cli_text_release(&d.path);
    if (all_paths.is_cut_short)
        jt_cli_error(
            "some paths are left out: those more than %d levels deep, or past the first %d",
            JT_CLI_MOST_LEVELS, JT_CLI_MOST_PATHS);
    return failed ? jt_cli_error("out of memory") : JT_CLI_OK;
}

static int run(jt_cli *cli)
{
    const jt_cli_task task = {.state_size = sizeof(jt_cli_paths),
                              .close = merge_into_all_paths,
                              .visit = count_item,
                              .read_in_pieces = count_in_pieces};
    jt_cli_totals *const totals = jt_cli_read(cli, &task, cli->operands, cli->operand_count);
    int status = totals->status;
    free(totals);
    /* After any other error, the counts would be those of no one input. */
    if (status == JT_CLI_OK || (status == JT_CLI_NO && cli->skip_bad))
        status = jt_cli_worse(status, print_description());
    jt_cli_free_paths(&all_paths);
    return status;
}

const jt_cli_command jt_cli_command_describe = {
    .name = "describe",
    .operands = "[FILE...]",
    .summary = "show which paths occur, with their types and an example",
    .help = "Prints a line for each path in all the input: the path as a JSONPath, how often\n"
            "it occurs, the share of its objects that have it if some do not, its types, and\n"
            "its first value. The members of an object that serves as a map are summed up\n"
            "as .* and so are keys that look like numbers, dates or hashes.\n",
    .max_operands = JT_CLI_ANY_NUMBER,
    .common = JT_CLI_PARSES | JT_CLI_STREAMS,
    .parse_flags = JT_KEEP_SPANS,
    .options = options,
    .run = run,
};
