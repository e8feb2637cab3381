/* Changes a parsed document and prints it. */
#include <jtape/edit.h>
#include <jtape/write.h>
#include <string.h>

int main(void)
{
    const char *json = "{\"user\":{\"name\":\"Ada\",\"password\":\"secret\"},\"visits\":1}";
    jt_doc *doc = jt_parse(json, strlen(json), NULL, NULL);
    const jt_value root = jt_root(doc);

    const jt_value roles = jt_set_pointer(doc, root, "/user/roles", jt_make_array());
    jt_append(doc, roles, jt_make_string("admin"));
    jt_set(doc, root, "visits", jt_make_int64(2));
    jt_remove_pointer(doc, root, "/user/password");

    jt_status status = jt_edit_status(doc, NULL);
    if (!status)
        status = jt_to_file(root, stdout, NULL, NULL);
    if (status)
        fprintf(stderr, "%s\n", jt_status_name(status));
    jt_doc_free(doc);
    return status ? 1 : 0;
}
