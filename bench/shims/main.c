/*
 * Parse and free through each shim, against its host alone. Both are loaded privately, since the
 * hosts export clashing names, and the host first, so that its calls to itself stay its own.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "worker.h"

/* Jansson's functions take two arguments more, or one; see `parse` and `print`. */
typedef struct host {
    const char *name;
    const char *library;
    const char *version;
    const char *parse;
    const char *release;
    const char *print;
    bool takes_flags;
    bool print_allocates;
} host;

static const host hosts[] = {
    {"jansson", "libjansson.so.4", "jansson_version_str", "json_loads", "json_delete", "json_dumps",
     true, true},
    {"json-c", "libjson-c.so.5", "json_c_version", "json_tokener_parse", "json_object_put",
     "json_object_to_json_string", false, false},
    {"cjson", "libcjson.so.1", "cJSON_Version", "cJSON_Parse", "cJSON_Delete",
     "cJSON_PrintUnformatted", false, true},
};

static const char message[] = "{\"id\":48213,\"method\":\"sensor.update\",\"params\":{\"room\":"
                              "\"kitchen\",\"temp\":21.5,\"on\":true,\"tags\":[1,2]}}";
_Static_assert(sizeof message == 100 + 1, "the message is 100 bytes");

typedef void function(void);

typedef struct side {
    const host *host;
    function *parse;
    function *release;
    function *print;
    const char *text;
} side;

static function *find(void *library, const char *name)
{
    void *const address = dlsym(library, name);
    if (!address)
        bench_fail("%s", dlerror());
    function *found;
    memcpy(&found, &address, sizeof found);
    return found;
}

static side side_of(const host *h, void *library)
{
    return (side){h, find(library, h->parse), find(library, h->release), find(library, h->print),
                  NULL};
}

static void *parse(const side *s)
{
    void *const tree = s->host->takes_flags
                           ? ((void *(*)(const char *, size_t, void *))s->parse)(s->text, 0, NULL)
                           : ((void *(*)(const char *))s->parse)(s->text);
    if (!tree)
        bench_fail("%s refuses the input", s->host->name);
    return tree;
}

static void release(const side *s, void *tree)
{
    ((void (*)(void *))s->release)(tree);
}

static void parse_and_free(void *context)
{
    release(context, parse(context));
}

/* For the caller to free. */
static char *print(const side *s)
{
    void *const tree = parse(s);
    char *printed = s->host->takes_flags ? ((char *(*)(void *, size_t))s->print)(tree, 0)
                                         : ((char *(*)(void *))s->print)(tree);
    if (printed && !s->host->print_allocates)
        printed = strdup(printed);
    if (!printed)
        bench_fail("%s cannot print the input", s->host->name);
    release(s, tree);
    return printed;
}

typedef enum workload_kind { OWN_HEAP, SHARED_HEAP, MESSAGE } workload_kind;

static void compare(bench *b, workload_kind kind, const char *input, const char *text,
                    side sides[2])
{
    static const char *const kinds[] = {"own-heap", "shared-heap", "message"};
    char workload[32];
    snprintf(workload, sizeof workload, "%s-%s", sides[0].host->name, kinds[kind]);
    if (!bench_wants_workload(b, workload))
        return;
    sides[0].text = sides[1].text = text;
    char *const ours = print(&sides[0]);
    char *const theirs = print(&sides[1]);
    if (strcmp(ours, theirs) != 0)
        bench_fail("%s and its shim differ on %s", sides[0].host->name, input);
    free(ours);
    free(theirs);

    bench_contender list[] = {
        {.name = "jtape-shim", .run = parse_and_free, .context = &sides[0]},
        {.name = sides[1].host->name, .run = parse_and_free, .context = &sides[1]}};
    worker workers[2];
    for (size_t i = 0; kind == OWN_HEAP && i < 2; i++)
        list[i] = worker_start(&workers[i], &list[i]);
    bench_compare(b, workload, input, strlen(text), list, 2);
    for (size_t i = 0; kind == OWN_HEAP && i < 2; i++)
        worker_stop(&workers[i]);
}

static void compare_host(bench *b, const host *h, const char *folder, const bench_input *inputs,
                         size_t count)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/libjtape-%s.so", folder, h->name);
    void *const library = dlopen(h->library, RTLD_NOW);
    void *const shim = library ? dlopen(path, RTLD_NOW) : NULL;
    if (!shim) {
        bench_note(b, h->name, "skipped: %s", dlerror());
        return;
    }
    bench_note(b, h->name, "%s", ((const char *(*)(void))find(library, h->version))());
    side sides[2] = {side_of(h, shim), side_of(h, library)};
    for (workload_kind kind = OWN_HEAP; kind <= SHARED_HEAP; kind++) {
        for (size_t i = 0; i < count; i++)
            compare(b, kind, inputs[i].name, inputs[i].text.data, sides);
    }
    compare(b, MESSAGE, "100 bytes", message, sides);
}

int main(int argc, char **argv)
{
    const char *folder = "$ORIGIN/../plugins";
    const bench_option options[] = {{"--plugins", "the folder of the shims", &folder}, {0}};
    const bench_program program = {"shims", "parse and free through each shim and its host",
                                   options};
    bench *const b = bench_open(&program, argc, argv);
    setenv("JTAPE_STATS", "1", 0); /* the counts at the end show which path was timed */
    size_t count;
    const bench_input *const inputs = bench_classics(b, &count);
    bench_expect(b, BENCH_COUNT(hosts) * (2 * count + 1));
    for (size_t i = 0; i < BENCH_COUNT(hosts); i++) {
        if (bench_wants_peer(b, hosts[i].name))
            compare_host(b, &hosts[i], folder, inputs, count);
    }
    return bench_close(b);
}
