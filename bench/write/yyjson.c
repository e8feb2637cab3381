#include <yyjson.h>

#include "contenders.h"

static void *parse_json(const char *json, size_t len)
{
    return yyjson_read(json, len, 0);
}

static char *write_json(const void *doc, bool indented, size_t *len)
{
    return yyjson_write(doc, indented ? YYJSON_WRITE_PRETTY_TWO_SPACES : 0, len);
}

static void free_json(void *doc)
{
    yyjson_doc_free(doc);
}

const writer_under_test yyjson_writer = {"yyjson", parse_json, write_json, free_json};
