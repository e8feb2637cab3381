/* Somebody's plugin, with the static library inside it. */
#include "jtape.h"

__attribute__((visibility("default"))) bool module_parse(const char *json, size_t len);

bool module_parse(const char *json, size_t len)
{
    jt_doc *const doc = jt_parse(json, len, NULL, NULL);
    const bool parsed = doc;
    jt_doc_free(doc);
    return parsed;
}

/* The priority puts this after the library's own destructors. */
__attribute__((destructor(101))) static void parse_while_unloading(void)
{
    module_parse("[1]", 3);
}
