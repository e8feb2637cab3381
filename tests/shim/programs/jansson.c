/* A program that knows nothing of jtape: prints each argument as Jansson sees it. */
#include <jansson.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        json_error_t error = {0};
        json_t *const tree = json_loads(argv[i], 0, &error);
        json_dumpf(tree, stdout, 0);
        printf(" %d %s\n", error.position, error.text);
        json_decref(tree);
    }
    return 0;
}
