#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/input.h"
#include "cli/output.h"
#include "cli/snippet.h"
#include "jtape/write.h"

#define TEXT_COLUMNS 72
#define MEMBER_COLUMNS 40 /* of the value after a key that matches */

static struct {
    bool fold_case, keys, values, count, json;
    uint64_t max;
} given;

static const jt_cli_option options[] = {
    {"ignore-case", 'i', .help = "take A to Z for a to z", .flag = &given.fold_case},
    {"keys", .help = "search only the keys", .flag = &given.keys},
    {"values", .help = "search only the values", .flag = &given.values},
    {"count", 'c', .help = "print only the number of matches", .flag = &given.count},
    {"max", 'm', .value = "N", .help = "stop after N matches in a file (default 0: no limit)",
     .number = &given.max},
    {"json", .help = "print a JSON object a match, with its whole text", .flag = &given.json},
    {0},
};

typedef struct finder {
    const jt_cli *cli;
    jt_str query;
    jt_options search_options;
    uint32_t flags;
    uint64_t max;
    bool color;
    jt_writer *writer; /* with --json */
    jt_cli_pointer pointer;

    /* Of the file in hand. */
    char *label; /* its name, if there are several */
    uint64_t found;
    bool capped;
} finder;

static void put(const char *text)
{
    fputs_unlocked(text, jt_cli_results());
}

/* Controls are escaped for a pipe too, so that a match is always one line with one tab. */
static void put_glyphs(jt_str text, jt_range part, jt_range marked, bool quoted)
{
    FILE *const out = jt_cli_results();
    bool marking = false;
    for (size_t at = part.offset; at < part.offset + part.len;) {
        const jt_cli_glyph glyph = jt_cli_snippet_glyph(text, at, quoted);
        if (marking != (at + glyph.bytes > marked.offset && at < marked.offset + marked.len)) {
            marking = !marking;
            put(marking ? "\033[1;31m" : "\033[m");
        }
        for (const char *c = glyph.text; *c; c++)
            putc_unlocked(*c, out);
        at += glyph.bytes;
    }
    if (marking)
        put("\033[m");
}

static void put_node(const finder *f, const jt_node *node, jt_range hit, size_t columns)
{
    const jt_type type = node->is_key ? JT_STRING : jt_type_of(node->value);
    if (type == JT_ARRAY || type == JT_OBJECT) {
        put(type == JT_ARRAY ? "[" : "{");
        put(jt_size(node->value) > 0 ? "..." : "");
        put(type == JT_ARRAY ? "]" : "}");
        return;
    }
    const bool quoted = type == JT_STRING;
    const jt_range part = jt_cli_snippet(node->text, hit, columns, quoted);
    put(part.offset > 0 ? "..." : "");
    put(quoted ? "\"" : "");
    put_glyphs(node->text, part, f->color && hit.len > 0 ? hit : (jt_range){0}, quoted);
    put(quoted ? "\"" : "");
    put(part.offset + part.len < node->text.len ? "..." : "");
}

static void print_line(const finder *f, const jt_cli_item *item, const jt_match *match)
{
    if (f->label)
        jt_cli_printf("%s:", f->label);
    if (item->source.is_record)
        jt_cli_printf("%zu:", item->line);
    put_glyphs((jt_str){f->pointer.bytes, f->pointer.len}, (jt_range){0, f->pointer.len},
               (jt_range){0}, false);
    put("\t");
    put_node(f, &match->node, (jt_range){match->hit, f->query.len}, TEXT_COLUMNS);
    if (match->node.is_key) {
        const jt_node value = jt_cli_node_of(item->doc, match->node.value);
        put(": ");
        put_node(f, &value, (jt_range){0}, MEMBER_COLUMNS);
    }
    put("\n");
}

static void write_number(jt_writer *w, const char *key, uint64_t number)
{
    jt_write_key(w, key);
    jt_write_uint64(w, number);
}

static void write_text(jt_writer *w, const char *key, const char *text, size_t len)
{
    jt_write_key(w, key);
    jt_write_stringn(w, text, len);
}

static void begin_object(const finder *f)
{
    jt_write_begin_object(f->writer);
    if (f->label)
        write_text(f->writer, "file", f->label, strlen(f->label));
}

static void print_object(const finder *f, const jt_cli_item *item, const jt_match *match)
{
    jt_writer *const w = f->writer;
    const jt_node *const node = &match->node;
    const char *const kind = node->is_key ? "key" : "value";
    const char *const type = jt_type_name(jt_type_of(node->value));
    begin_object(f);
    if (item->source.is_record)
        write_number(w, "line", item->line);
    write_text(w, "pointer", f->pointer.bytes, f->pointer.len);
    write_text(w, "kind", kind, strlen(kind));
    write_text(w, "type", type, strlen(type));
    write_number(w, "offset", item->source.text_offset + node->span.offset);
    write_number(w, "length", node->span.len);
    write_text(w, "text", node->text.ptr, node->text.len);
    write_number(w, "hit", match->hit);
    jt_write_end_object(w);
}

static int flush_objects(const finder *f, const char *name)
{
    jt_error err;
    if (!f->writer || jt_writer_finish(f->writer, &err) == JT_OK)
        return JT_CLI_OK;
    if (!jt_cli_output_failed())
        jt_cli_failure(name, &err);
    return JT_CLI_TROUBLE;
}

static int print_matches(finder *f, const jt_cli_item *item, const jt_matches *matches,
                         size_t count)
{
    jt_match match;
    for (size_t i = 0; i < count && !jt_cli_output_failed(); i++) {
        jt_matches_at(matches, i, &match);
        if (!jt_cli_pointer_at(&f->pointer, item->doc, match.node.span.offset))
            return jt_cli_error("out of memory");
        (f->writer ? print_object : print_line)(f, item, &match);
    }
    return count > 0 ? flush_objects(f, item->source.name) : JT_CLI_OK;
}

static int search_item(void *context, const jt_cli_item *item)
{
    finder *const f = context;
    /* With no room left, one more match is still looked for, to say that there are more. */
    const uint64_t room = f->max - f->found;
    const jt_find_options opt = {.flags = f->flags, .max_matches = room > 0 ? room : 1};
    jt_error err;
    jt_search *const search = jt_search_new(item->doc, &f->search_options, &err);
    jt_matches *const matches =
        search ? jt_search_find(search, f->query.ptr, f->query.len, &opt, &err) : NULL;
    if (matches && f->cli->verbose && !item->source.is_record) {
        const jt_gpu_report report = jt_search_gpu_report(search);
        jt_cli_note("%s: searched by the %s: %s", item->source.name,
                    report.path == JT_PATH_GPU ? "GPU" : "CPU", report.reason);
    }
    jt_search_free(search);
    if (!matches) {
        jt_cli_failure(item->source.name, &err);
        return JT_CLI_TROUBLE;
    }
    const size_t count = room > 0 ? jt_matches_count(matches) : 0;
    f->found += count;
    f->capped = jt_matches_capped(matches) || count < jt_matches_count(matches);
    const int status = given.count ? JT_CLI_OK : print_matches(f, item, matches, count);
    jt_matches_free(matches);
    return status == JT_CLI_OK && f->capped ? JT_CLI_ENOUGH : status;
}

static int print_count(const finder *f, const char *name)
{
    if (!f->writer) {
        jt_cli_printf("%s%s%" PRIu64 "\n", f->label ? f->label : "", f->label ? ":" : "", f->found);
        return JT_CLI_OK;
    }
    begin_object(f);
    write_number(f->writer, "count", f->found);
    jt_write_key(f->writer, "capped");
    jt_write_bool(f->writer, f->capped);
    jt_write_end_object(f->writer);
    return flush_objects(f, name);
}

static bool is_utf8(const char *text)
{
    for (size_t at = 0, len = strlen(text); at < len;) {
        const size_t bytes = jt_cli_glyph_at(text + at, len - at).bytes;
        if (bytes == 1 && (unsigned char)text[at] >= 0x80)
            return false;
        at += bytes;
    }
    return true;
}

/* For free(), or NULL. A script gets the name that opens the file, if JSON can hold it. */
static char *label_of(const char *name)
{
    if (given.json && is_utf8(name))
        return strdup(name);
    char *label = NULL;
    size_t len;
    FILE *const file = open_memstream(&label, &len);
    if (file) {
        jt_cli_show(file, name, strlen(name));
        fclose(file);
    }
    return label;
}

/* Whether the file was searched without trouble. To find, as to grep, bad input is trouble. */
static bool search_file(finder *f, const char *path, bool labelled)
{
    const char *const name = jt_cli_input_name(path);
    f->found = 0;
    f->capped = false;
    f->label = labelled ? label_of(name) : NULL;
    if (labelled && !f->label) {
        jt_cli_error("out of memory");
        return false;
    }
    int status = jt_cli_read(f->cli, path, search_item, f);
    if (given.count && (status == JT_CLI_OK || (status == JT_CLI_NO && f->cli->skip_bad)))
        status = jt_cli_worse(status, print_count(f, name));
    if (f->capped && !jt_cli_output_failed()) {
        jt_cli_flush();
        jt_cli_error("%s: there are more than %" PRIu64 " matches; --max 0 finds all", name,
                     f->max);
    }
    free(f->label);
    return status == JT_CLI_OK;
}

static int run(jt_cli *cli)
{
    finder f = {.cli = cli,
                .query = {cli->operands[0], strlen(cli->operands[0])},
                .search_options = cli->parse,
                .flags = (given.fold_case ? JT_FIND_FOLD_CASE : 0) |
                         (given.keys ? JT_FIND_KEYS : 0) | (given.values ? JT_FIND_VALUES : 0),
                .max = given.max > 0 ? given.max : JT_ALL_MATCHES,
                .color = jt_cli_output_has_color()};
    /* One query never repays the upload. */
    if (cli->parse.gpu == JT_GPU_AUTO && cli->parse.gpu_threshold == 0)
        f.search_options.gpu_threshold = JT_GPU_NEVER;
    if (given.json) {
        const jt_write_options lines = {.flags = JT_WRITE_LINES};
        f.writer = jt_writer_new_callback(jt_cli_write, NULL, &lines, NULL);
        if (!f.writer)
            return jt_cli_error("out of memory");
    }
    const size_t files = cli->operand_count - 1;
    bool trouble = false, any = false;
    for (size_t i = 0; i < (files > 0 ? files : 1) && !jt_cli_output_failed(); i++) {
        trouble |= !search_file(&f, files > 0 ? cli->operands[1 + i] : "-", files > 1);
        any |= f.found > 0;
    }
    jt_writer_free(f.writer);
    free(f.pointer.bytes);
    return jt_cli_search_status(trouble ? JT_CLI_TROUBLE : JT_CLI_OK, any);
}

const jt_cli_command jt_cli_command_find = {
    .name = "find",
    .operands = "TEXT [FILE...]",
    .summary = "list the keys and values that hold a text",
    .help = "Prints a line a match: its JSON Pointer, a tab, and the value, shortened around\n"
            "the hit; for a key, the key and then its value. Strings match by their decoded\n"
            "text. A record's line number comes first, and with several files their name.\n"
            "Exits with 0 if something matches, 1 if nothing does, and 2 on any error,\n"
            "invalid JSON included.\n",
    .min_operands = 1,
    .max_operands = JT_CLI_ANY_NUMBER,
    .common = JT_CLI_PARSES | JT_CLI_STREAMS,
    .parse_flags = JT_KEEP_SPANS,
    .options = options,
    .run = run,
};
