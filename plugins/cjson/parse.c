/* cJSON's four parse functions. As in cJSON, three are short for the fourth. */
#include <langinfo.h>

#include "tree.h"

static struct {
    cJSON *(*parse)(const char *);
    cJSON *(*with_opts)(const char *, const char **, cJSON_bool);
    cJSON *(*with_length)(const char *, size_t);
    cJSON *(*with_length_opts)(const char *, size_t, const char **, cJSON_bool);
} original;

static _Thread_local unsigned originals_running;

jt_cjson_calls jt_cjson;
#define CALL_SYMBOL(function) JT_SHIM_SYMBOL(jt_cjson, function)

const jt_shim_host jt_shim_this_host = {
    .soname = "libcjson.so.1",
    .version_function = "cJSON_Version",
    .versions = (const char *const[]){"1.7.15", "1.7.16", "1.7.17", "1.7.18", "1.7.19", NULL},
    .originals = (const jt_shim_symbol[]){{"cJSON_Parse", &original.parse},
                                          {"cJSON_ParseWithOpts", &original.with_opts},
                                          {"cJSON_ParseWithLength", &original.with_length},
                                          {"cJSON_ParseWithLengthOpts", &original.with_length_opts},
                                          {NULL, NULL}},
    .calls = (const jt_shim_symbol[]){JT_CJSON_CALLS(CALL_SYMBOL){NULL, NULL}},
};

/* What cJSON reads under another decimal point depends on how it was compiled. */
static bool decimal_point_is_plain(void)
{
    const char *const point = nl_langinfo(RADIXCHAR);
    return point[0] == '.' && point[1] == '\0';
}

/* The bytes of a byte order mark, which cJSON skips only if two more follow. */
static size_t mark_length(const char *text, size_t len)
{
    return len > 4 && text[0] == '\xEF' && text[1] == '\xBB' && text[2] == '\xBF' ? 3 : 0;
}

/*
 * cJSON takes every byte up to a space for white, NULs too, but stops on the buffer's last. This
 * reads the very bytes that it would.
 */
static bool find_terminator(jt_str text, size_t *end)
{
    while (*end + 1 < text.len && (unsigned char)text.ptr[*end] <= ' ')
        ++*end;
    return *end < text.len && text.ptr[*end] == '\0';
}

/* Whether a length is that of a string with its NUL, or the program's word for what may be read. */
typedef enum length_kind { MEASURED, GIVEN } length_kind;

/* Counts the call. NULL if it must be passed on. */
static cJSON *try_parse(const char *text, size_t len, length_kind kind, const char **parse_end,
                        bool terminated)
{
    cJSON *tree = NULL;
    size_t end = 0;
    jt_shim_attempt attempt;
    if (jt_shim_begin(&attempt, false) && decimal_point_is_plain() &&
        !jt_cjson_begins_with_long_number((jt_str){text, len})) {
        const size_t mark = mark_length(text, len);
        if (kind == MEASURED
                ? jt_shim_parse_buffer(&attempt, text + mark, len - mark)
                : jt_shim_parse_bounded(&attempt, text + mark, len - mark, JT_SHIM_VALUE)) {
            end = mark + attempt.value_end;
            if (!terminated || find_terminator((jt_str){text, len}, &end))
                tree = jt_cjson_tree(&attempt);
        }
    }
    jt_shim_end(&attempt);
    if (!tree) {
        jt_shim_count_passed_on();
        return NULL;
    }
    jt_shim_count_fast();
    /* Given no text, the original clears its error pointer and does nothing else. */
    if (jt_cjson.cJSON_GetErrorPtr())
        original.with_length_opts(NULL, 0, NULL, false);
    if (parse_end)
        *parse_end = text + end;
    return tree;
}

static cJSON *parse(const char *text, size_t len, length_kind kind, const char **end,
                    cJSON_bool terminated)
{
    cJSON *const tree = try_parse(text, len, kind, end, terminated);
    return tree ? tree : original.with_length_opts(text, len, end, terminated);
}

/* If not, the call goes to the original of its own name, which may be short for nothing. */
static bool may_try(const char *text)
{
    return jt_shim_vouched_version() && text;
}

/* The originals may call each other through the shim. Only the outermost call counts. */
static void enter_original(void)
{
    if (originals_running++ == 0)
        jt_shim_count_passed_on();
}

static cJSON *leave_original(cJSON *tree)
{
    originals_running--;
    return tree;
}

JT_SHIM_EXPORT cJSON *cJSON_Parse(const char *value)
{
    if (may_try(value))
        return parse(value, strlen(value) + 1, MEASURED, NULL, false);
    enter_original();
    return leave_original(original.parse(value));
}

JT_SHIM_EXPORT cJSON *cJSON_ParseWithOpts(const char *value, const char **return_parse_end,
                                          cJSON_bool require_null_terminated)
{
    if (may_try(value))
        return parse(value, strlen(value) + 1, MEASURED, return_parse_end, require_null_terminated);
    enter_original();
    return leave_original(original.with_opts(value, return_parse_end, require_null_terminated));
}

JT_SHIM_EXPORT cJSON *cJSON_ParseWithLength(const char *value, size_t buffer_length)
{
    if (may_try(value))
        return parse(value, buffer_length, GIVEN, NULL, false);
    enter_original();
    return leave_original(original.with_length(value, buffer_length));
}

JT_SHIM_EXPORT cJSON *cJSON_ParseWithLengthOpts(const char *value, size_t buffer_length,
                                                const char **return_parse_end,
                                                cJSON_bool require_null_terminated)
{
    if (may_try(value))
        return parse(value, buffer_length, GIVEN, return_parse_end, require_null_terminated);
    enter_original();
    return leave_original(
        original.with_length_opts(value, buffer_length, return_parse_end, require_null_terminated));
}
