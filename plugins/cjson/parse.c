/* cJSON's four parse functions. As in cJSON, three are short for the fourth. */
#include <langinfo.h>

#include "../shim/host.h"
#include "tree.h"

static struct {
    cJSON *(*with_opts)(const char *, const char **, cJSON_bool);
    cJSON *(*with_length_opts)(const char *, size_t, const char **, cJSON_bool);
} original;

static _Thread_local bool in_original;

const jt_shim_host jt_shim_this_host = {
    .version_function = "cJSON_Version",
    .versions = (const char *const[]){"1.7.15", "1.7.16", "1.7.17", "1.7.18", "1.7.19", NULL},
    .originals =
        (const jt_shim_original[]){{"cJSON_ParseWithOpts", &original.with_opts},
                                   {"cJSON_ParseWithLengthOpts", &original.with_length_opts},
                                   {NULL, NULL}},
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
    return len > 4 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

/* cJSON takes every byte up to a space for white, NULs too, but stops on the buffer's last. */
static bool find_terminator(jt_str text, size_t *end)
{
    while (*end + 1 < text.len && (unsigned char)text.ptr[*end] <= ' ')
        ++*end;
    return *end < text.len && text.ptr[*end] == '\0';
}

/* Counts the call. NULL if it must be passed on. */
static cJSON *try_parse(const char *text, size_t len, const char **parse_end, bool terminated)
{
    cJSON *tree = NULL;
    size_t end = 0;
    jt_shim_attempt attempt;
    if (jt_shim_begin(&attempt, false) && text && decimal_point_is_plain()) {
        const size_t mark = mark_length(text, len);
        if (jt_shim_parse_buffer(&attempt, text + mark, len - mark)) {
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
    if (cJSON_GetErrorPtr())
        original.with_length_opts(NULL, 0, NULL, false);
    if (parse_end)
        *parse_end = text + end;
    return tree;
}

static cJSON *parse_buffer(const char *text, size_t len, const char **end, cJSON_bool terminated)
{
    /* The host's own cJSON_ParseWithOpts may call this, with a call that is counted already. */
    cJSON *const tree = in_original ? NULL : try_parse(text, len, end, terminated);
    return tree ? tree : original.with_length_opts(text, len, end, terminated);
}

static cJSON *parse_string(const char *text, const char **end, cJSON_bool terminated)
{
    if (jt_shim_vouched_version() && text)
        return parse_buffer(text, strlen(text) + 1, end, terminated);
    jt_shim_count_passed_on();
    in_original = true;
    cJSON *const tree = original.with_opts(text, end, terminated);
    in_original = false;
    return tree;
}

JT_SHIM_EXPORT cJSON *cJSON_Parse(const char *value)
{
    return parse_string(value, NULL, false);
}

JT_SHIM_EXPORT cJSON *cJSON_ParseWithOpts(const char *value, const char **return_parse_end,
                                          cJSON_bool require_null_terminated)
{
    return parse_string(value, return_parse_end, require_null_terminated);
}

JT_SHIM_EXPORT cJSON *cJSON_ParseWithLength(const char *value, size_t buffer_length)
{
    return parse_buffer(value, buffer_length, NULL, false);
}

JT_SHIM_EXPORT cJSON *cJSON_ParseWithLengthOpts(const char *value, size_t buffer_length,
                                                const char **return_parse_end,
                                                cJSON_bool require_null_terminated)
{
    return parse_buffer(value, buffer_length, return_parse_end, require_null_terminated);
}
