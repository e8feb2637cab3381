/* A program that needs nothing of its host but PARSE, one of the functions of altered_copy.c. */
#include <stddef.h>

void *PARSE(const char *text, size_t unused, void *error);

int main(int argc, char **argv)
{
    return argc < 2 || PARSE(argv[1], 0, NULL) != NULL;
}
