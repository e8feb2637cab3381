/* A library with its own parsers under the hosts' names. Here they refuse every text. */
#include <stddef.h>
#include <stdio.h>

static void *refuse(const char *text)
{
    printf("the copy was given %s\n", text);
    return NULL;
}

void *json_loads(const char *text, size_t flags, void *error)
{
    (void)flags, (void)error;
    return refuse(text);
}

void *json_tokener_parse_verbose(const char *text, void *error)
{
    (void)error;
    return refuse(text);
}

void *cJSON_Parse(const char *text)
{
    return refuse(text);
}
