#include <stdlib.h>
#include <sys/stat.h>

#include "base/str.h"
#include "jtape/schema.h"
#include "programs/jtape/input/input.h"

static const char *dialect_name = "2020-12", *schema_pointer;
static bool check_formats;
static jt_cli_texts other_schemas;
static uint64_t max_errors = 20;

static const jt_cli_option options[] = {
    {"dialect", .value = "NAME", .text = &dialect_name,
     .help = "of a schema without \"$schema\": 2020-12 (default), 7\nor openapi-3.0"},
    {"schema-at", .value = "POINTER", .text = &schema_pointer,
     .help = "the schema is this part of its file"},
    {"formats", .help = "check \"format\": date-time, email, uri and others",
     .flag = &check_formats},
    {"ref", .value = "FILE", .texts = &other_schemas,
     .help = "a schema that references name by its \"$id\""},
    {"max-errors", .value = "N", .number = &max_errors, .min = 1,
     .help = "for each document or record (default 20)"},
    {0},
};

/* ---- The schema's files ---------------------------------------------------------------------- */

typedef struct schema_file {
    jt_doc *doc;
    struct schema_file *next;
    char path[];
} schema_file;

typedef struct schema_files {
    const jt_cli *cli;
    schema_file *first; /* the schema's own */
} schema_files;

/* Reads a file unless it has been read. NULL, with the cause reported, on failure. */
static const schema_file *open_schema_file(schema_files *files, const char *path)
{
    schema_file **link = &files->first;
    while (*link && strcmp((*link)->path, path) != 0)
        link = &(*link)->next;
    if (*link)
        return *link;
    *link = calloc(1, sizeof **link + strlen(path) + 1);
    if (!*link) {
        jt_cli_error("out of memory");
        return NULL;
    }
    memcpy((*link)->path, path, strlen(path) + 1);
    return jt_cli_load(files->cli, path, &(*link)->doc) == JT_CLI_OK ? *link : NULL;
}

/* Without its fragment. */
static jt_str id_of_file(const schema_file *file)
{
    const char *const id = jt_cstring_or(jt_get(jt_root(file->doc), "$id"), "");
    return id ? (jt_str){id, strcspn(id, "#")} : (jt_str){"", 0};
}

/* Whether it starts with a scheme or a slash, and so does not count from a folder. */
static bool has_a_root(const char *uri)
{
    return uri[0] == '/' || uri[strcspn(uri, ":/")] == ':';
}

/*
 * The file that lies as far from the schema's file as `uri` does from the schema's "$id". False if
 * they do not have the same scheme and host.
 */
static bool write_path_for(FILE *path, const schema_file *schema, const char *uri)
{
    const jt_str id = id_of_file(schema);
    size_t shared = 0;
    for (size_t i = 0; i < id.len && id.ptr[i] == uri[i]; i++)
        shared = uri[i] == '/' ? i + 1 : shared;
    const char *const slashes = strstr(uri, "://");
    if (shared == 0 ? has_a_root(uri) : slashes && uri + shared <= slashes + 3)
        return false;
    const char *const name = strrchr(schema->path, '/');
    fprintf(path, "%.*s", name ? (int)(name + 1 - schema->path) : 0, schema->path);
    for (size_t i = shared; i < id.len; i++)
        fputs(id.ptr[i] == '/' ? "../" : "", path);
    for (const char *p = uri + shared; *p; p++) {
        const int escaped = jt_percent_escape((jt_str){p, strnlen(p, 3)});
        fputc(escaped >= 0 ? escaped : *p, path);
        p += escaped >= 0 ? 2 : 0;
    }
    return true;
}

static jt_status load_schema_file(void *context, const char *uri, jt_value *root)
{
    schema_files *const files = context;
    const schema_file *const schema = files->first;
    const schema_file *file = jt_str_equals(id_of_file(schema), uri) ? schema : schema->next;
    while (file && !jt_str_equals(id_of_file(file), uri))
        file = file->next;
    if (!file) {
        char *path = NULL;
        size_t len;
        struct stat info;
        FILE *const text = open_memstream(&path, &len);
        const bool is_near = text && write_path_for(text, schema, uri);
        if (text && fclose(text) == 0 && is_near && stat(path, &info) == 0 && S_ISREG(info.st_mode))
            file = open_schema_file(files, strcmp(path, "-") == 0 ? "./-" : path);
        else
            jt_cli_error("no file beside the schema is '%s': give one with --ref", uri);
        free(path);
    }
    if (file)
        *root = jt_root(file->doc);
    return file ? JT_OK : JT_ERR_IO;
}

static const char *pointer_or_root(const char *pointer)
{
    return *pointer ? pointer : "(root)";
}

static void report_bad_schema(const schema_files *files, const jt_schema_error *err)
{
    jt_range span;
    for (const schema_file *file = files->first; file; file = file->next) {
        if (jt_root(file->doc).doc_ == err->value.doc_ && jt_span(err->value, &span) == JT_OK) {
            const jt_str text = jt_doc_text(file->doc);
            const jt_location at = jt_locate(text.ptr, text.len, span.offset);
            jt_cli_note(NULL, "%s:%zu:%zu: %s: %s", jt_cli_input_name(file->path), at.line,
                        at.column, pointer_or_root(err->pointer), err->message);
            return;
        }
    }
    jt_cli_error("%s: %s", jt_cli_input_name(files->first->path), err->message);
}

/* NULL, with the cause reported, on failure. */
static jt_schema *compile_schema_files(const jt_cli *cli, jt_dialect dialect)
{
    schema_files files = {cli, NULL};
    bool is_read = open_schema_file(&files, cli->operands[0]);
    for (size_t i = 0; is_read && i < other_schemas.count; i++)
        is_read = open_schema_file(&files, other_schemas.items[i]);
    const jt_schema_options opt = {dialect,
                                   check_formats,
                                   schema_pointer,
                                   .load = load_schema_file,
                                   .load_context = &files,
                                   .max_memory = cli->parse.max_memory,
                                   .max_work = cli->max_work};
    jt_schema_error err;
    jt_schema *const schema = is_read ? jt_schema_new(jt_root(files.first->doc), &opt, &err) : NULL;
    if (is_read && !schema)
        report_bad_schema(&files, &err);
    for (schema_file *file = files.first, *next; file; file = next) {
        next = file->next;
        jt_doc_free(file->doc);
        free(file);
    }
    return schema;
}

/* ---- Validating ------------------------------------------------------------------------------ */

static bool open_validator(void *state, void *schema)
{
    return (*(jt_validator **)state = jt_validator_new(schema, NULL));
}

static void close_validator(void *state)
{
    jt_validator_free(*(jt_validator **)state);
}

/* Violations mostly come in the order of the text, so each place is counted on from the last. */
static void report_violations(const jt_cli_item *item, const jt_violation *list, size_t count)
{
    const jt_cli_source *const source = &item->source;
    const jt_location start = item->record ? jt_record_start(item->record) : (jt_location){1, 1};
    const bool is_entry = item->record && item->record->doc != item->doc; /* its text is made up */
    jt_location at = {1, 1};
    size_t reached = 0;
    for (size_t i = 0; i < count; i++) {
        jt_range span = {0};
        jt_span(list[i].value, &span);
        at =
            reached > 0 && span.offset >= reached
                ? jt_location_after(at, (jt_str){source->text.ptr + reached, span.offset - reached})
                : jt_locate(source->text.ptr, source->text.len, span.offset);
        reached = span.offset;
        const jt_location place = is_entry ? start : jt_location_within(start, at);
        jt_cli_note(source->sink, "%s:%s%zu:%zu: %s: %s", source->name,
                    source->lines_are_relative ? "+" : "", place.line, place.column,
                    pointer_or_root(list[i].pointer.ptr), list[i].message);
    }
}

static int visit(void *state, const jt_cli_item *item)
{
    const jt_violation *list;
    size_t count;
    jt_error err;
    const size_t shown = (size_t)jt_min64(max_errors, SIZE_MAX - 1);
    const jt_status status =
        jt_validate_explain(*(jt_validator **)state, item->root, shown + 1, &list, &count, &err);
    if (status == JT_OK)
        return JT_CLI_OK;
    if (status != JT_ERR_INVALID)
        return jt_cli_tell(item->source.sink, "%s%s: %s%s", item->source.name,
                           jt_cli_place_of(item).text, err.message,
                           status == JT_ERR_WORK_LIMIT ? ": --max-work allows more" : "");
    report_violations(item, list, jt_min(count, shown));
    if (count > shown)
        jt_cli_tell(item->source.sink, "%s%s: there are more: --max-errors shows them",
                    item->source.name, jt_cli_place_of(item).text);
    return JT_CLI_NO;
}

static int run(jt_cli *cli)
{
    static const char *const dialects[] = {
        [JT_DRAFT_2020_12] = "2020-12", [JT_DRAFT_7] = "7", [JT_OPENAPI_3_0] = "openapi-3.0"};
    size_t dialect = 0;
    while (dialect < JT_COUNT_OF(dialects) && strcmp(dialects[dialect], dialect_name) != 0)
        dialect++;
    if (dialect == JT_COUNT_OF(dialects))
        return jt_cli_error("--dialect takes 2020-12, 7 or openapi-3.0, not '%s'", dialect_name);
    jt_schema *const schema = compile_schema_files(cli, (jt_dialect)dialect);
    if (!schema)
        return JT_CLI_TROUBLE;
    const jt_cli_task task = {.context = schema,
                              .state_size = sizeof(jt_validator *),
                              .open = open_validator,
                              .close = close_validator,
                              .visit = visit};
    jt_cli_totals *const totals =
        jt_cli_read(cli, &task, cli->operands + 1, cli->operand_count - 1);
    const int status = totals->status;
    free(totals);
    jt_schema_free(schema);
    return status;
}

const jt_cli_command jt_cli_command_validate = {
    .name = "validate",
    .operands = "SCHEMA [FILE...]",
    .summary = "check documents or records against a JSON Schema",
    .help = "Prints nothing for a valid value, and \"file:line:column: pointer: cause\" for\n"
            "each fault of another. References lead to files beside the schema; nothing is\n"
            "fetched. The exit status is 1 for an invalid value, and 2 for a bad schema or a\n"
            "passed limit.\n",
    .min_operands = 1,
    .max_operands = JT_CLI_ANY_NUMBER,
    .common = JT_CLI_PARSES | JT_CLI_STREAMS,
    .parse_flags = JT_KEEP_SPANS,
    .options = options,
    .run = run,
};
