/* Writes a generated text, or a large array of copies of a file, to standard output. */
#include "bench/support/bench.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int usage(void)
{
    fputs("usage: generate KIND min|pretty|lines SIZE [SEED]\n"
          "       generate ADVERSE min SIZE [SEED]\n"
          "       generate repeat FILE SIZE\n"
          "SIZE is such as 100, 4Ki or 804M. KIND is one of:",
          stderr);
    for (size_t i = 0; corpus_kind(i); i++)
        fprintf(stderr, " %s", corpus_kind(i));
    fputs("\nADVERSE is one of:", stderr);
    for (size_t i = 0; corpus_adverse_kind(i); i++)
        fprintf(stderr, " %s", corpus_adverse_kind(i));
    fputc('\n', stderr);
    return 2;
}

static corpus_text generate(const char *kind, const char *layout, size_t bytes, uint64_t seed)
{
    static const char *const layouts[] = {
        [CORPUS_MINIFIED] = "min", [CORPUS_PRETTY] = "pretty", [CORPUS_LINES] = "lines"};
    for (size_t i = 0; corpus_adverse_kind(i); i++)
        if (strcmp(kind, corpus_adverse_kind(i)) == 0 && strcmp(layout, "min") == 0)
            return corpus_adverse(kind, bytes, seed);
    for (size_t i = 0; i < BENCH_COUNT(layouts); i++)
        if (strcmp(layout, layouts[i]) == 0)
            return corpus_generate(kind, (corpus_layout)i, bytes, seed);
    return (corpus_text){NULL, 0};
}

static corpus_text repeat(const char *path, size_t bytes)
{
    const corpus_text file = bench_read_file(path);
    const corpus_text array = corpus_repeat(file.data, file.len, bytes);
    free(file.data);
    return array;
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 5)
        return usage();
    const char *size = argv[3];
    const size_t bytes = bench_read_size(&size);
    const char *seed = argc == 5 ? argv[4] : "1";
    const corpus_text text = strcmp(argv[1], "repeat") == 0
                                 ? repeat(argv[2], bytes)
                                 : generate(argv[1], argv[2], bytes, bench_read_size(&seed));
    if (!text.data)
        return usage();
    if (fwrite(text.data, 1, text.len, stdout) != text.len || fflush(stdout) != 0)
        bench_fail("cannot write: %s", strerror(errno));
    free(text.data);
    return 0;
}
