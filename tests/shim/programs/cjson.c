/* A program that knows nothing of jtape: prints each argument as cJSON sees it. */
#include <cjson/cJSON.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        cJSON *const tree = cJSON_Parse(argv[i]);
        char *const printed = cJSON_PrintUnformatted(tree);
        const char *const error = cJSON_GetErrorPtr();
        printf("%s %s\n", printed ? printed : "-", error ? error : "-");
        cJSON_free(printed);
        cJSON_Delete(tree);
    }
    return 0;
}
