/*
 * Search against the naive walk where Criterion cannot run. Without an argument, in every kernel:
 * for an emulated CPU. With one, on the OpenCL device of that name: for Oclgrind.
 */
#include <string.h>

#include "device/device.h"
#include "search/oracle.h"
#include "support/generate.h"
#include "support/guard.h"
#include "support/must.h"

#define MOST_BYTES (1 << 16)

static void check(const text *json, guard *g, const jt_options *opt, rng *r, size_t queries)
{
    const jt_options spans = {.flags = JT_KEEP_SPANS, .gpu = JT_GPU_OFF};
    const char *const placed = guard_place(g, json->bytes, json->len, GUARD_AFTER);
    jt_doc *const doc = jt_parse(placed, json->len, &spans, NULL);
    MUST(doc);
    oracle o = oracle_new(doc);
    jt_error err;
    jt_search *const search = jt_search_new(doc, opt, &err);
    const char *fault = search ? oracle_check_queries(&o, search, r, queries) : err.message;
    if (!fault)
        fault = oracle_check_query(&o, search, (jt_str){"a", 1}, &(jt_find_options){0});
    if (fault)
        fprintf(stderr, "%s\n", fault);
    MUST(!fault);
    jt_search_free(search);
    oracle_free(&o);
    jt_doc_free(doc);
}

static void check_documents(const jt_options *opt, size_t documents)
{
    guard g = guard_new(MOST_BYTES);
    rng r = {1};
    text json = {0};
    for (size_t i = 0; i < documents; i++) {
        text_clear(&json);
        generate_json(&r, rng_below(&r, 600), &json);
        check(&json, &g, opt, &r, 6);
    }
    /* Several of a device's tiles, and more hits than one batch holds. */
    text_clear(&json);
    text_add(&json, "[");
    text_repeat(&json, "\"a\",\"\\ta\",", 70);
    text_repeat(&json, " ", 4000);
    text_repeat(&json, "\"a\",", 30);
    text_add(&json, "\"a\"]");
    check(&json, &g, opt, &r, 0);
    text_free(&json);
    guard_free(&g);
}

int main(int argc, char **argv)
{
    jt_options opt = {.gpu = argc > 1 ? JT_GPU_ON : JT_GPU_OFF};
    if (argc > 1) {
        /* Starting the device tests the parser's kernels, for minutes with full-sized windows. */
        MUST(jt_device_configure(&(jt_plugin_config){
            .window_bytes = 128, .chunk_bytes = 1024, .queues = 1, .deadline_ms = 600000}));
        const jt_gpu_device *const device = jt_gpu_device_at(0);
        MUST(device && strstr(device->name, argv[1]));
        check_documents(&opt, 2);
        printf("search agrees on %s\n", device->name);
        return 0;
    }
    for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
        check_documents(&opt, 200);
        printf("search agrees in the %s kernel\n", opt.kernel);
    }
    return 0;
}
