/*
 * Usage: wasm FILE...
 * Prints the speed of each kernel as a multiple of yyjson's: the median over rounds in which they
 * take turns. Both reuse their memory. It needs none of the benchmarks' support, which WASI cannot
 * build.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <yyjson.h>

#include "jtape.h"

enum { ROUNDS = 31, MOST_BYTES = 1 << 22 };

static char json[MOST_BYTES], pool[16 * MOST_BYTES];

static double now(void)
{
    struct timespec t;
    (void)timespec_get(&t, TIME_UTC);
    return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* 0 if either refuses the text. */
static double ratio_of(const char *kernel, size_t len)
{
    jt_doc *const doc = jt_doc_new(&(jt_options){.kernel = kernel}, NULL);
    double ratios[ROUNDS];
    bool parsed = true;
    for (size_t i = 0; i < ROUNDS; i++) {
        yyjson_alc allocator;
        const double start = now();
        parsed &= yyjson_alc_pool_init(&allocator, pool, sizeof pool) &&
                  yyjson_read_opts(json, len, 0, &allocator, NULL);
        const double middle = now();
        parsed &= jt_parse_into(doc, json, len, NULL) == JT_OK;
        ratios[i] = (middle - start) / (now() - middle);
    }
    jt_doc_free(doc);
    qsort(ratios, ROUNDS, sizeof *ratios, by_size);
    return parsed ? ratios[ROUNDS / 2] : 0;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        FILE *const file = fopen(argv[i], "rb");
        if (!file)
            return 1;
        const size_t len = fread(json, 1, sizeof json, file);
        (void)fclose(file);
        for (size_t k = 0; jt_kernel_name(k); k++)
            printf("%s %.2f  ", jt_kernel_name(k), ratio_of(jt_kernel_name(k), len));
        puts(argv[i]);
    }
    return 0;
}
