/* Usage: jtape FILE TIMES. Parses the file so many times, into one document. */
#include <stdlib.h>

#include "jtape.h"

int main(int argc, char **argv)
{
    const jt_options as_it_is = {.flags = JT_ZERO_COPY};
    jt_doc *const file = argc == 3 ? jt_parse_file(argv[1], &as_it_is, NULL) : NULL;
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_str json = jt_doc_text(file);
    bool parsed = file;
    for (long times = parsed ? strtol(argv[2], NULL, 10) : 0; parsed && times > 0; times--)
        parsed = jt_parse_into(doc, json.ptr, json.len, NULL) == JT_OK;
    jt_doc_free(doc);
    jt_doc_free(file);
    return !parsed;
}
