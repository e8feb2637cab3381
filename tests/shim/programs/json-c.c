/* A program that knows nothing of jtape: prints each argument as json-c sees it. */
#include <json-c/json.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        enum json_tokener_error error = json_tokener_success;
        json_object *const tree = json_tokener_parse_verbose(argv[i], &error);
        printf("%s %s\n", json_object_to_json_string(tree), json_tokener_error_desc(error));
        json_object_put(tree);
    }
    return 0;
}
