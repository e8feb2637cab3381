#include <jtape/schema.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    const char *rules = "{\"type\": \"object\", \"required\": [\"sku\", \"price\"],"
                        " \"properties\": {\"price\": {\"minimum\": 0, \"multipleOf\": 0.01}}}";
    const char *request = "{\"price\": 19.995}";

    jt_schema_error fault;
    jt_doc *doc = jt_parse(rules, strlen(rules), NULL, NULL);
    jt_schema *schema = jt_schema_new(jt_root(doc), NULL, &fault);
    jt_doc_free(doc);
    if (!schema) {
        fprintf(stderr, "schema%s: %s\n", fault.pointer, fault.message);
        return 2;
    }

    jt_error err;
    const jt_violation *list = NULL;
    size_t count = 0;
    jt_validator *validator = jt_validator_new(schema, &err); /* one for each thread */
    doc = validator ? jt_parse(request, strlen(request), NULL, &err) : NULL;
    if (doc)
        jt_validate_explain(validator, jt_root(doc), 10, &list, &count, &err);
    printf("%s\n", err.message);
    for (size_t i = 0; i < count; i++)
        printf("request%s: %s\n", list[i].pointer.ptr, list[i].message);

    jt_doc_free(doc);
    jt_validator_free(validator);
    jt_schema_free(schema);
    return err.status != JT_OK;
}
