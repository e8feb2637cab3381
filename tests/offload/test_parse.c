/* Whole parses on the device against the oracle. */
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "setup.h"
#include "support/allocator.h"

TestSuite(parse, .init = set_up);

static void expect_on_device(const char *json, size_t len, const jt_options *opt)
{
    const size_t uploaded = driver.uploaded;
    const jt_gpu_report report = parse_and_compare(json, len, opt);
    cr_assert_eq(report.path, JT_PATH_GPU, "%s", report.reason);
    cr_assert_str_eq(report.reason, jt_gpu_device_at(0)->name);
    if (opt->flags & JT_KEEP_SPANS)
        cr_assert_eq(report.tape_bytes, 0);
    cr_assert_gt(report.bytes, 0);
    cr_assert_geq(driver.uploaded - uploaded, opt->flags & JT_KEEP_SPANS ? 1 : report.bytes);
}

static void check_suite_file(const char *path, const text *content, void *on_device)
{
    (void)path;
    jt_options opt = with_gpu(JT_GPU_ON, 0);
    opt.flags = JT_KEEP_SPANS;
    text t = {0};
    text_repeat(&t, " ", TINY_WINDOW - 1 - content->len % 7);
    text_append(&t, content->bytes, content->len);
    text_repeat(&t, " ", 512);
    *(size_t *)on_device += parse_and_compare(t.bytes, t.len, &opt).path == JT_PATH_GPU;
    text_free(&t);
}

Test(parse, documents_and_errors_with_tiny_chunks)
{
    static const uint32_t flags[] = {0, JT_KEEP_SPANS, JT_COPY_INPUT, JT_REJECT_DUPLICATES,
                                     JT_REPLACE_BAD_UNICODE | JT_ALLOW_TRAILING_COMMAS};
    use_small_windows(TINY_CHUNK);
    jt_options opt = with_gpu(JT_GPU_ON, 0);
    rng r = {1};
    for (size_t round = 0; round < 120; round++) {
        text t = sample_text(1000 + round * 7);
        opt.flags = round % 2 ? JT_KEEP_SPANS : 0;
        expect_on_device(t.bytes, t.len, &opt);
        opt.flags = RNG_PICK(&r, flags);
        mutate_json(&r, &t);
        parse_and_compare(t.bytes, t.len, &opt);
        parse_and_compare(t.bytes, rng_below(&r, t.len), &opt);
        text_free(&t);
    }
    opt.flags = 0;
    cr_assert_eq(parse_and_compare("[1]", 3, &opt).path, JT_PATH_SMALL);
    parse_and_compare("", 0, &opt);
}

Test(parse, the_conformance_suite_with_the_devices_index)
{
    use_small_windows(512 << 10);
    if (data_path("JSONTestSuite/test_parsing")) {
        size_t on_device = 0;
        const size_t files = each_file(data_path("JSONTestSuite/test_parsing"), "*.json",
                                       check_suite_file, &on_device);
        cr_assert(files > 300 && on_device == files, "%zu of %zu", on_device, files);
    }
}

static void *parse_beside_others(void *argument)
{
    const text *const t = argument;
    jt_options opt = with_gpu(JT_GPU_ON, 0);
    for (size_t round = 0; round < 3; round++) {
        opt.flags = (t->len + round) % 2 ? JT_KEEP_SPANS : 0;
        jt_doc *const doc = jt_parse(t->bytes, t->len, &opt, NULL);
        const jt_options off = with_gpu(JT_GPU_OFF, 0);
        jt_doc *const oracle = jt_parse(t->bytes, t->len, &off, NULL);
        const bool right = jt_doc_gpu_report(doc).path == JT_PATH_GPU &&
                           !compare_values(jt_root(doc), jt_root(oracle), COMPARE_ROUNDING);
        jt_doc_free(oracle);
        jt_doc_free(doc);
        if (!right)
            return NULL;
    }
    return argument;
}

/* They race to load and start the device too, and mix index and tape. */
Test(parse, many_at_once_on_small_stacks)
{
    enum { THREADS = 30 };
    use_small_windows(4096);
    pthread_attr_t small;
    pthread_attr_init(&small);
    cr_assert_eq(pthread_attr_setstacksize(&small, jt_max(64 << 10, PTHREAD_STACK_MIN)), 0);
    pthread_t threads[THREADS];
    text texts[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        texts[i] = sample_text(10000 + i * 500);
    for (size_t i = 0; i < THREADS; i++)
        cr_assert_eq(pthread_create(&threads[i], &small, parse_beside_others, &texts[i]), 0);
    for (size_t i = 0; i < THREADS; i++) {
        void *result;
        pthread_join(threads[i], &result);
        cr_assert_eq(result, &texts[i]);
        text_free(&texts[i]);
    }
}

Test(parse, a_text_larger_than_the_budget_on_one_thread_and_many)
{
    driver.kind = JT_DEVICE_DISCRETE;
    cr_assert_eq(jt_gpu_set_budget(JT_GPU_MIN_BUDGET - 1, NULL), JT_ERR_ARGUMENT);
    cr_assert_eq(jt_gpu_set_budget(4 * MIB, NULL), JT_OK);
    text t = plain_text(5 * MIB);
    jt_options opt = with_gpu(JT_GPU_ON, 0);
    expect_on_device(t.bytes, t.len, &opt);

    jt_doc *const doc = jt_parse_file(scratch_file("large.json", t.bytes, t.len), &opt, NULL);
    cr_assert_eq(jt_doc_gpu_report(doc).tape_bytes, t.len);
    cr_assert_eq(jt_doc_gpu_report(doc).start_seconds, 0);
    jt_doc_free(doc);

    opt.flags = JT_KEEP_SPANS;
    cr_assert_gt(parse_and_compare(t.bytes, t.len, &opt).bytes, t.len / 10 * 9);
    opt.threads = 4;
    cr_assert_gt(parse_and_compare(t.bytes, t.len, &opt).bytes, 0);
    t.bytes[t.len / 3 * 2] = '\1';
    cr_assert_eq(parse_and_compare(t.bytes, t.len, &opt).path, JT_PATH_GPU);

    jt_gpu_info info;
    cr_assert_eq(jt_gpu_describe(&info, &opt, NULL), JT_OK);
    cr_assert(info.started && info.budget == 4 * MIB && info.memory == driver.held);
    cr_assert(driver.peak > 0 && driver.peak <= 2 * MIB);
    cr_assert_eq(jt_gpu_set_budget(8 * MIB, NULL), JT_ERR_ARGUMENT);
    text_free(&t);
}

static bool uploads_from(const char *json, size_t len)
{
    const jt_options opt = with_gpu(JT_GPU_ON, 0);
    expect_on_device(json, len, &opt);
    const char *const from = driver.last_upload;
    return from >= json && from < json + len;
}

Test(parse, pinned_input_is_not_copied)
{
    driver.kind = JT_DEVICE_DISCRETE;
    driver.max_buffer = MIB;
    text t = sample_text(100000);
    counter c;
    counter_init(&c);
    jt_options opt = counter_options(&c);
    jt_gpu_buffer *const buffer = jt_gpu_buffer_new(t.len + 3, &opt, NULL);
    cr_assert(jt_gpu_buffer_is_pinned(buffer));
    char *const pinned = memcpy(jt_gpu_buffer_data(buffer) + 3, t.bytes, t.len);
    cr_assert(uploads_from(pinned, t.len));
    cr_assert_not(uploads_from(t.bytes, t.len));
    cr_assert_not(start_device()->is_pinned(pinned, t.len + 1));
    const size_t held = driver.held;
    jt_gpu_buffer_free(buffer);
    cr_assert_eq(driver.held, held - t.len - 3);
    cr_assert_not(start_device()->is_pinned(pinned, 1));

    c.fail_at = c.calls + 1;
    jt_error err;
    cr_assert_null(jt_gpu_buffer_new(100, &opt, &err));
    cr_assert(err.status == JT_ERR_NO_MEMORY && driver.held == held - t.len - 3);

    /* More than the device allows is no failure of the device. */
    jt_gpu_buffer *const ordinary = jt_gpu_buffer_new(2 * MIB, &opt, NULL);
    cr_assert(ordinary && !jt_gpu_buffer_is_pinned(ordinary) && c.bytes > 2 * MIB);
    memset(jt_gpu_buffer_data(ordinary), 1, 2 * MIB);
    jt_gpu_buffer_free(ordinary);
    opt.gpu = JT_GPU_ON;
    cr_assert(!jt_gpu_buffer_new(2 * MIB, &opt, &err) && err.status == JT_ERR_GPU);
    cr_assert(!jt_gpu_buffer_new(SIZE_MAX, &opt, &err) && err.status == JT_ERR_NO_MEMORY);
    cr_assert_not(uploads_from(t.bytes, t.len));
    cr_assert_eq(c.blocks, 0);
    jt_gpu_buffer_free(NULL);
    text_free(&t);
}

/* Criterion's assertions do not work in a child of a test. */
static bool parses_without_the_driver(const text *t, jt_gpu_buffer *inherited)
{
    const size_t calls = driver.calls;
    jt_options opt = with_gpu(JT_GPU_AUTO, 1);
    jt_doc *const doc = jt_parse(t->bytes, t->len, &opt, NULL);
    opt.gpu = JT_GPU_ON;
    jt_error err;
    jt_gpu_info info;
    jt_gpu_buffer_free(inherited);
    return jt_size(jt_root(doc)) > 0 && jt_doc_gpu_report(doc).path == JT_PATH_FORKED &&
           !jt_parse(t->bytes, t->len, &opt, &err) && err.status == JT_ERR_GPU &&
           jt_gpu_describe(&info, NULL, NULL) == JT_OK && !info.started && !jt_gpu_device_at(0) &&
           !jt_gpu_buffer_is_pinned(jt_gpu_buffer_new(1, NULL, NULL)) && driver.calls == calls;
}

Test(parse, a_forked_child_stays_on_the_cpu, .timeout = 120)
{
    driver.kind = JT_DEVICE_DISCRETE;
    text t = sample_text(5000);
    jt_gpu_buffer *const buffer = jt_gpu_buffer_new(100, NULL, NULL);
    cr_assert(jt_gpu_buffer_is_pinned(buffer));
    const pid_t child = fork();
    if (child == 0)
        _exit(!parses_without_the_driver(&t, buffer));
    int status;
    cr_assert(waitpid(child, &status, 0) == child && status == 0);

    const jt_options opt = with_gpu(JT_GPU_AUTO, 1);
    expect_on_device(t.bytes, t.len, &opt);
    jt_gpu_buffer_free(buffer);
    text_free(&t);
}

/* The join's records come after the device's slabs, and must not be sized by them. */
Test(parse, a_reused_document_on_threads_reserves_little_more_than_it_uses)
{
    text t = {0};
    while (t.len < 12 * MIB)
        text_printf(&t, "%c{\"a\":[[%zu,\"%100s\"],[1,2,3,4]]}", t.len ? ',' : '[', t.len, "");
    text_add(&t, "]");
    jt_options opt = with_gpu(JT_GPU_ON, 0);
    for (opt.threads = 1; opt.threads <= 6; opt.threads++) {
        jt_doc *const doc = jt_doc_new(&opt, NULL);
        for (size_t round = 0; round < 4; round++) {
            cr_assert_eq(jt_parse_into(doc, t.bytes, t.len, NULL), JT_OK);
            const jt_memory memory = jt_doc_memory(doc);
            cr_assert_lt(memory.reserved, 3 * memory.used, "on %u threads", opt.threads);
        }
        jt_doc_free(doc);
    }
    text_free(&t);
}

static size_t launches_for(size_t len, uint32_t flags)
{
    text t = plain_text(len - 1000);
    jt_options opt = with_gpu(JT_GPU_ON, 0);
    opt.flags = flags;
    const size_t before = driver.launches;
    jt_doc *const doc = jt_parse(t.bytes, t.len, &opt, NULL);
    cr_assert_eq(jt_doc_gpu_report(doc).bytes, t.len);
    jt_doc_free(doc);
    text_free(&t);
    return driver.launches - before;
}

Test(parse, one_thread_cuts_a_text_to_suit_the_queues)
{
    cr_assert(jt_device_configure(&(jt_plugin_config){.chunk_bytes = 8 * MIB, .queues = 3}));
    start_device();
    /* No round of tapes is left with a lone range. */
    const size_t for_a_tape = launches_for(10000, 0);
    cr_assert_eq(launches_for(8 * MIB, 0), 3 * for_a_tape);
    cr_assert_eq(launches_for(13 * MIB, 0), 6 * for_a_tape);
    /* Indexes of 0.5, 0.5, 1, 2, 4 and 4 MiB. */
    const size_t for_an_index = launches_for(10000, JT_KEEP_SPANS);
    cr_assert_eq(launches_for(MIB, JT_KEEP_SPANS), 2 * for_an_index);
    cr_assert_eq(launches_for(12 * MIB, JT_KEEP_SPANS), 6 * for_an_index);
}
