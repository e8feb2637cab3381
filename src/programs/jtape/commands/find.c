#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "programs/jtape/output/output.h"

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
    jt_find_options find_options;
    bool color, labels;

    /* A worker's own. */
    jt_cli_text label; /* the input's name, if there are several */
    jt_cli_text line;
    jt_writer *writer; /* with --json; it writes to `line` */
    jt_cli_pointer pointer;
} finder;

JT_ALWAYS_INLINE void put(finder *f, const char *text)
{
    jt_cli_text_add(&f->line, text, strlen(text));
}

static void put_number(finder *f, uint64_t number, const char *then)
{
    char digits[JT_NUMBER_SIZE];
    jt_cli_text_add(&f->line, digits, jt_format_uint64(digits, number));
    put(f, then);
}

/* Controls are escaped for a pipe too, so that a match is always one line with one tab. */
static void put_glyphs(finder *f, jt_str text, jt_range part, jt_range marked, bool quoted)
{
    const jt_str shown = {text.ptr + part.offset, part.len};
    if (marked.len == 0 && jt_cli_is_plain(shown)) {
        jt_cli_text_add(&f->line, shown.ptr, shown.len);
        return;
    }
    bool marking = false;
    for (size_t at = part.offset; at < part.offset + part.len;) {
        const jt_cli_glyph glyph = jt_cli_snippet_glyph(text, at, quoted);
        if (marking != (at + glyph.bytes > marked.offset && at < marked.offset + marked.len)) {
            marking = !marking;
            put(f, marking ? "\033[1;31m" : "\033[m");
        }
        put(f, glyph.text);
        at += glyph.bytes;
    }
    if (marking)
        put(f, "\033[m");
}

static void put_node(finder *f, const jt_node *node, jt_range hit, size_t columns)
{
    const jt_type type = node->is_key ? JT_STRING : jt_type_of(node->value);
    if (type == JT_ARRAY || type == JT_OBJECT) {
        put(f, type == JT_ARRAY ? "[" : "{");
        put(f, jt_size(node->value) > 0 ? "..." : "");
        put(f, type == JT_ARRAY ? "]" : "}");
        return;
    }
    const bool quoted = type == JT_STRING;
    const jt_range part = jt_cli_snippet(node->text, hit, columns, quoted);
    put(f, part.offset > 0 ? "..." : "");
    put(f, quoted ? "\"" : "");
    put_glyphs(f, node->text, part, f->color && hit.len > 0 ? hit : (jt_range){0}, quoted);
    put(f, quoted ? "\"" : "");
    put(f, part.offset + part.len < node->text.len ? "..." : "");
}

static void put_label(finder *f)
{
    if (!f->labels)
        return;
    jt_cli_text_add(&f->line, f->label.buffer.bytes, f->label.buffer.len);
    put(f, ":");
}

static void print_line(finder *f, const jt_cli_item *item, const jt_match *match)
{
    put_label(f);
    if (item->source.is_record)
        put_number(f, item->line, ":");
    put_glyphs(f, (jt_str){f->pointer.bytes, f->pointer.len}, (jt_range){0, f->pointer.len},
               (jt_range){0}, false);
    put(f, "\t");
    put_node(f, &match->node, (jt_range){match->hit, f->query.len}, TEXT_COLUMNS);
    if (match->node.is_key) {
        const jt_node value = jt_cli_node_of(item->doc, match->node.value);
        put(f, ": ");
        put_node(f, &value, (jt_range){0}, MEMBER_COLUMNS);
    }
    put(f, "\n");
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

static void begin_object(finder *f)
{
    jt_write_begin_object(f->writer);
    if (f->labels)
        write_text(f->writer, "file", f->label.buffer.bytes, f->label.buffer.len);
}

static void print_object(finder *f, const jt_cli_item *item, const jt_match *match)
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

/* A script gets the name that opens the file, if JSON can hold it. */
static void make_label(finder *f, const char *name)
{
    const size_t len = strlen(name);
    if (given.json && is_utf8(name))
        jt_cli_text_add(&f->label, name, len);
    else
        put_glyphs(f, (jt_str){name, len}, (jt_range){0, len}, (jt_range){0}, false);
    if (f->line.buffer.len > 0)
        jt_cli_text_add(&f->label, f->line.buffer.bytes, f->line.buffer.len);
    f->line.buffer.len = 0;
    f->line.lacks_memory |= f->label.lacks_memory;
}

static int add_to_line(void *context, const char *text, size_t len)
{
    jt_cli_text_add(&((finder *)context)->line, text, len);
    return 0;
}

static int end_line(finder *f, const jt_cli_source *to)
{
    f->line.lacks_memory |= f->writer && jt_writer_finish(f->writer, NULL) != JT_OK;
    return jt_cli_text_write(&f->line, to);
}

static int print_matches(finder *f, const jt_cli_item *item, const jt_matches *matches)
{
    if (f->labels && f->label.buffer.len == 0)
        make_label(f, item->source.name);
    jt_match match;
    for (size_t i = 0; jt_matches_at(matches, i, &match) == JT_OK; i++) {
        f->line.lacks_memory |= !jt_cli_pointer_at(&f->pointer, item->doc, match.node.span.offset);
        if (!f->line.lacks_memory)
            (f->writer ? print_object : print_line)(f, item, &match);
        if (end_line(f, &item->source) != JT_CLI_OK)
            return JT_CLI_TROUBLE;
    }
    return JT_CLI_OK;
}

static int search_item(void *state, const jt_cli_item *item)
{
    finder *const f = state;
    const jt_cli_source *const source = &item->source;
    if (source->is_record &&
        !jt_search_may_match(item->doc, f->query.ptr, f->query.len, &f->find_options))
        return JT_CLI_OK;
    jt_options opt = f->search_options;
    opt.threads = item->threads;
    jt_error err;
    jt_search *const search = jt_search_new(item->doc, &opt, &err);
    jt_matches *const matches =
        search ? jt_search_find(search, f->query.ptr, f->query.len, &f->find_options, &err) : NULL;
    if (matches && f->cli->verbose && !source->is_record) {
        const jt_gpu_report report = jt_search_gpu_report(search);
        jt_cli_note(source->sink, "%s: searched by the %s: %s", source->name,
                    report.path == JT_PATH_GPU ? "GPU" : "CPU", report.reason);
    }
    jt_search_free(search);
    if (!matches)
        return jt_cli_worse(jt_cli_failure(source->sink, source->name, &err), JT_CLI_TROUBLE);
    const int status = given.count ? JT_CLI_OK : print_matches(f, item, matches);
    const size_t found = jt_matches_count(matches) + jt_matches_capped(matches);
    jt_matches_free(matches);
    item->totals->found += found;
    /* The input ends with the record that passes --max, so no later one may share its piece. */
    if (found > 0 && given.max > 0)
        jt_sink_end_piece(source->sink);
    return status;
}

static bool open_finder(void *state, void *context)
{
    finder *const f = state;
    *f = *(const finder *)context;
    const jt_write_options lines = {.flags = JT_WRITE_LINES};
    return !given.json || (f->writer = jt_writer_new_callback(add_to_line, f, &lines, NULL));
}

static void close_finder(void *state)
{
    finder *const f = state;
    jt_writer_free(f->writer);
    jt_cli_text_release(&f->label);
    jt_cli_text_release(&f->line);
    free(f->pointer.bytes);
}

static int print_count(void *context, const jt_cli_source *input, uint64_t count, bool capped)
{
    finder f;
    if (!open_finder(&f, context))
        return jt_cli_tell(input->sink, "out of memory");
    if (f.labels)
        make_label(&f, input->name);
    if (f.writer) {
        begin_object(&f);
        write_number(f.writer, "count", count);
        jt_write_key(f.writer, "capped");
        jt_write_bool(f.writer, capped);
        jt_write_end_object(f.writer);
    } else {
        put_label(&f);
        put_number(&f, count, "\n");
    }
    const int status = end_line(&f, input);
    close_finder(&f);
    return status;
}

static int finish_input(void *context, const jt_cli_source *input, const jt_cli_totals *t)
{
    const bool capped = given.max > 0 && t->found > given.max;
    const bool is_whole = t->status == JT_CLI_OK ||
                          (t->status == JT_CLI_NO && ((const finder *)context)->cli->skip_bad);
    const int status = given.count && is_whole
                           ? print_count(context, input, capped ? given.max : t->found, capped)
                           : JT_CLI_OK;
    if (capped)
        jt_cli_tell(input->sink, "%s: there are more than %" PRIu64 " matches; --max 0 finds all",
                    input->name, given.max);
    return status;
}

static int run(jt_cli *cli)
{
    finder f = {.cli = cli,
                .query = {cli->operands[0], strlen(cli->operands[0])},
                .search_options = cli->parse,
                .find_options = {.flags = (given.fold_case ? JT_FIND_FOLD_CASE : 0) |
                                          (given.keys ? JT_FIND_KEYS : 0) |
                                          (given.values ? JT_FIND_VALUES : 0),
                                 .max_matches = given.max},
                .color = jt_cli_output_has_color(),
                .labels = cli->operand_count > 2};
    /* Uploading the text to a GPU takes longer than one search on the CPU. */
    if (cli->parse.gpu == JT_GPU_AUTO && cli->parse.gpu_threshold == 0)
        f.search_options.gpu_threshold = JT_GPU_NEVER;
    const jt_cli_task task = {.context = &f,
                              .state_size = sizeof f,
                              .open = open_finder,
                              .close = close_finder,
                              .visit = search_item,
                              .finish = finish_input,
                              .most_found = given.max,
                              .escapes_itself = !given.json};
    jt_cli_totals *const totals =
        jt_cli_read(cli, &task, cli->operands + 1, cli->operand_count - 1);
    const int status = jt_cli_search_status(totals->status, totals->found > 0);
    free(totals);
    return status;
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
