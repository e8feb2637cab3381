#include "ways.h"

#include <stdlib.h>
#include <string.h>

#include "shim/observe.h"

const unsigned way_count = WAYS;

bool way_is_fast(unsigned way)
{
    return way != BUFFER_TERMINATED; /* the buffer has no NUL */
}

static void describe(const cJSON *item, text *out)
{
    text_printf(out, "(%d %d %a %s%s %s%s", item->type, item->valueint, item->valuedouble,
                item->string ? "k" : "-", item->string ? item->string : "",
                item->valuestring ? "v" : "-", item->valuestring ? item->valuestring : "");
    for (const cJSON *child = item->child; child; child = child->next) {
        const cJSON *const after = child->next ? child->next : item->child;
        text_add(out, after->prev == child ? "," : "?");
        describe(child, out);
    }
    text_add(out, ")");
}

static cJSON *call_shim(unsigned way, const char *input, size_t len, const char **end)
{
    switch (way) {
    case BUFFER:
        return cJSON_ParseWithLength(input, len);
    case STRING:
        return cJSON_Parse(input);
    case STRING_OPTS:
    case STRING_TERMINATED:
        return cJSON_ParseWithOpts(input, end, way == STRING_TERMINATED);
    default:
        return cJSON_ParseWithLengthOpts(input, len, end, way == BUFFER_TERMINATED);
    }
}

/* The host's other three functions may call this one through the shim, so they prove nothing. */
static cJSON *call_host(unsigned way, const char *input, size_t len, const char **end)
{
    return CALL(HOST,
                cJSON_ParseWithLengthOpts)(input, len, way == BUFFER || way == STRING ? NULL : end,
                                           way == BUFFER_TERMINATED || way == STRING_TERMINATED);
}

void observe(side who, unsigned way, const char *bytes, size_t len, text *out)
{
    if (way >= STRING_OPTS)
        len = strlen(bytes) + 1;
    char *const copy = exact_copy(bytes, len);
    const char *end = NULL;
    cJSON *const tree = (who == SHIM ? call_shim : call_host)(way, copy, len, &end);
    const char *const error = cJSON_GetErrorPtr();
    text_printf(out, "end %td, error %td ", end ? end - copy : -1, error ? error - copy : -1);
    free(copy);
    if (tree) {
        text_add(out, tree->prev || tree->next ? "?" : "");
        describe(tree, out);
    }
    cJSON_Delete(tree);
}

size_t parse_first(const char *bytes, size_t len)
{
    const char *end = NULL;
    cJSON *const tree = cJSON_ParseWithLengthOpts(bytes, len, &end, false);
    const size_t offset = tree ? (size_t)(end - bytes) : 0;
    cJSON_Delete(tree);
    return offset;
}

void *new_tree(side who, const char *json)
{
    return CALL(who, cJSON_Parse)(json);
}

void free_tree(void *tree)
{
    cJSON_Delete(tree);
}
