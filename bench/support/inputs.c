/* The files of a corpus, or generated texts in their place. */
#include "run.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SEED 1
#define GENERATED_BYTES 1000000

typedef struct input_list {
    bench *run;
    bench_input *items;
    size_t count;
} input_list;

static void add(input_list *list, const char *name, corpus_text text)
{
    bench_own(list->run, text.data);
    list->items = corpus_resize(list->items, (list->count + 1) * sizeof *list->items);
    list->items[list->count++] = (bench_input){bench_own(list->run, strdup(name)), text};
}

static const bench_input *finish(input_list *list, size_t *count)
{
    *count = list->count;
    return list->items ? bench_own(list->run, list->items) : NULL;
}

/* With or without the extension. */
static bool wants_file(const bench *b, const char *name)
{
    char stem[256];
    const char *const dot = strrchr(name, '.');
    snprintf(stem, sizeof stem, "%.*s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    return bench_matches(b->files, name) || bench_matches(b->files, stem);
}

corpus_text bench_read_file(const char *path)
{
    FILE *const file = fopen(path, "rb");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0)
        bench_fail("%s: %s", path, strerror(errno));
    const size_t len = (size_t)status.st_size;
    char *const data = corpus_resize(NULL, len + CORPUS_PADDING);
    if (fread(data, 1, len, file) != len)
        bench_fail("%s: could not be read whole", path);
    memset(data + len, 0, CORPUS_PADDING);
    fclose(file);
    return (corpus_text){data, len};
}

static void add_file(input_list *list, const char *path, const char *pattern)
{
    const char *const slash = strrchr(path, '/');
    const char *const name = slash ? slash + 1 : path;
    if (bench_matches(pattern, name) && wants_file(list->run, name))
        add(list, name, bench_read_file(path));
}

static void add_path(input_list *list, const char *path, const char *pattern)
{
    struct dirent **entries;
    const int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0) {
        if (errno != ENOTDIR)
            bench_fail("%s: %s", path, strerror(errno));
        add_file(list, path, pattern);
        return;
    }
    for (int i = 0; i < count; i++) {
        char file[4096];
        snprintf(file, sizeof file, "%s/%s", path, entries[i]->d_name);
        add_file(list, file, pattern);
        free(entries[i]);
    }
    free(entries);
}

static void add_named(input_list *list, const char *pattern)
{
    for (size_t i = 0; i < list->run->path_count; i++)
        add_path(list, list->run->paths[i], pattern);
}

static void add_generated(input_list *list, const char *kind, corpus_layout layout)
{
    static const char *const endings[] = {
        [CORPUS_MINIFIED] = "-min.json",
        [CORPUS_PRETTY] = "-pretty.json",
        [CORPUS_LINES] = ".ndjson",
    };
    char name[64];
    snprintf(name, sizeof name, "%s%s", kind, endings[layout]);
    if (wants_file(list->run, name))
        add(list, name, corpus_generate(kind, layout, GENERATED_BYTES, SEED));
}

const bench_input *bench_corpus(bench *b, const char *suffix, size_t *count)
{
    const bool lines = strcmp(suffix, ".json") != 0;
    input_list list = {.run = b};
    add_named(&list, lines ? "*.ndjson,*.jsonl" : "*.json");
    for (size_t i = 0; !b->path_count && corpus_kind(i); i++) {
        add_generated(&list, corpus_kind(i), lines ? CORPUS_LINES : CORPUS_PRETTY);
        if (!lines)
            add_generated(&list, corpus_kind(i), CORPUS_MINIFIED);
    }
    if (!list.count)
        bench_note(b, "corpus", "no %s file was found or chosen", suffix);
    return finish(&list, count);
}

const bench_input *bench_classics(bench *b, size_t *count)
{
    static const struct {
        const char *file, *stand_in;
        corpus_layout layout;
    } classics[] = {
        {"twitter.json", "tweets", CORPUS_PRETTY},
        {"citm_catalog.json", "catalogue", CORPUS_PRETTY},
        {"canada.json", "coordinates", CORPUS_MINIFIED},
    };
    input_list list = {.run = b};
    for (size_t i = 0; i < BENCH_COUNT(classics); i++) {
        const size_t before = list.count;
        add_named(&list, classics[i].file);
        if (list.count == before)
            add_generated(&list, classics[i].stand_in, classics[i].layout);
    }
    return finish(&list, count);
}
