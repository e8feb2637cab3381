/* Usage: yyjson FILE TIMES. Parses the file so many times, into one pool. */
#include <stdio.h>
#include <stdlib.h>
#include <yyjson.h>

int main(int argc, char **argv)
{
    enum { MOST_BYTES = 1 << 24 };
    static char json[MOST_BYTES];
    FILE *const file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    const size_t len = file ? fread(json, 1, sizeof json, file) : 0;
    const size_t pool_size = yyjson_read_max_memory_usage(len, 0);
    void *const pool = malloc(pool_size);
    yyjson_alc allocator;
    bool parsed = file && fclose(file) == 0;
    for (long times = parsed ? strtol(argv[2], NULL, 10) : 0; parsed && times > 0; times--)
        parsed = yyjson_alc_pool_init(&allocator, pool, pool_size) &&
                 yyjson_read_opts(json, len, 0, &allocator, NULL);
    free(pool);
    return !parsed;
}
