/* Search through the plugin: agreement with a naive walk, the policy, the budget and faults. */
#include <sys/wait.h>
#include <unistd.h>

#include "device/device.h"
#include "search/checks.h"
#include "setup.h"

TestSuite(search, .init = set_up);

typedef struct subject {
    text json;
    jt_doc *doc;
    oracle o;
} subject;

static void use_small_slabs(void)
{
    use_small_windows(TINY_CHUNK);
    driver.max_buffer = 12000; /* the powers of ten need nearly that */
}

static subject open_subject(text json)
{
    jt_doc *const doc = parse_with_spans(json.bytes, json.len, 0);
    return (subject){json, doc, oracle_new(doc)};
}

static void close_subject(subject *s)
{
    oracle_free(&s->o);
    jt_doc_free(s->doc);
    text_free(&s->json);
}

static jt_search *prepare_in_auto_mode(const subject *s, uint64_t threshold, jt_gpu_path path)
{
    const jt_options opt = with_gpu(JT_GPU_AUTO, threshold);
    jt_search *const search = jt_search_new(s->doc, &opt, NULL);
    cr_assert(search);
    const jt_gpu_report report = jt_search_gpu_report(search);
    cr_assert_eq(report.path, path, "%s", report.reason);
    return search;
}

static void expect_path(const subject *s, uint64_t threshold, jt_gpu_path path)
{
    jt_search *const search = prepare_in_auto_mode(s, threshold, path);
    ASSERT_AGREES(oracle_check_queries(&s->o, search, &(rng){1}, 4));
    jt_search_free(search);
}

Test(search, random_documents_across_the_edges_of_slabs)
{
    use_small_slabs();
    rng r = {1};
    for (size_t round = 0; round < 40; round++) {
        text json = {0};
        if (round % 8 == 0)
            generate_scalar(&r, &json);
        else
            generate_json(&r, rng_below(&r, 36000), &json);
        subject s = open_subject(json);
        jt_search *const search = prepare(s.doc, NULL, 1, JT_GPU_ON);
        ASSERT_AGREES(oracle_check_queries(&s.o, search, &r, 15));
        jt_search_free(search);
        close_subject(&s);
    }
}

/* A limit of 3 is no power of two, and gives the groups that other tests have had compiled. */
static void work_within_a_group_limit(const char *kernel)
{
    cr_assert(jt_device_configure(&(jt_plugin_config){.chunk_bytes = 64 << 10}));
    driver.group_limit = 3;
    driver.limited_kernel = kernel;
    subject s = open_subject(sample_text(20000));
    jt_search *const search = prepare(s.doc, NULL, 1, JT_GPU_ON);
    ASSERT_AGREES(oracle_check_queries(&s.o, search, &(rng){1}, 15));
    const jt_options on = with_gpu(JT_GPU_ON, 0);
    cr_assert_eq(parse_and_compare(s.json.bytes, s.json.len, &on).path, JT_PATH_GPU);
    jt_search_free(search);
    close_subject(&s);
}

Test(search, all_kernels_keep_to_their_own_limit_on_a_group)
{
    work_within_a_group_limit(NULL);
}

Test(search, the_lowest_limit_holds_for_the_kernels_that_share_its_tiles)
{
    work_within_a_group_limit("rank_tiles");
}

Test(search, more_hits_than_a_batch_holds_and_more_matches_than_the_cap)
{
    text json = {0};
    text_add(&json, "[\"");
    text_repeat(&json, "a", 100000);
    text_add(&json, "b\"");
    for (size_t i = 0; i < 70000; i++)
        text_printf(&json, ",\"aa%zu\",\"A\",\"\\u0061\\n\"", i);
    text_add(&json, "]");
    subject s = open_subject(json);
    jt_search *const search = prepare(s.doc, NULL, 1, JT_GPU_ON);
    ASSERT_AGREES(check_text(&s.o, search, "a", JT_FIND_FOLD_CASE, 0));
    ASSERT_AGREES(check_text(&s.o, search, "A", JT_FIND_FOLD_CASE, JT_ALL_MATCHES));
    ASSERT_AGREES(check_text(&s.o, search, "a\n", 0, 0));
    ASSERT_AGREES(check_text(&s.o, search, ",", 0, 0));
    ASSERT_AGREES(check_text(&s.o, search, "69999", 0, 0));
    text query = {0};
    text_repeat(&query, "a", 200);
    text_add(&query, "b");
    ASSERT_AGREES(check_text(&s.o, search, query.bytes, 0, 0));
    text_free(&query);
    jt_search_free(search);
    close_subject(&s);
}

Test(search, only_the_query_travels_and_the_memory_comes_back)
{
    driver.max_buffer = 4 * MIB;
    const jt_plugin *const plugin = start_device();
    plugin->search->release(plugin->search->upload((const uint8_t *)"0", 1, 64));
    const uint64_t idle = plugin->memory(); /* with the staging buffer, which is kept */
    text json = {0};
    text_add(&json, "[\"a\\n\",");
    text_repeat(&json, " ", 5 * MIB);
    text_add(&json, "\"last\"]");
    subject s = open_subject(json);
    jt_search *const search = prepare(s.doc, NULL, 1, JT_GPU_ON);
    cr_assert_eq(jt_search_gpu_report(search).bytes, json.len + 2);
    cr_assert_geq(plugin->memory(), idle + json.len);
    const size_t uploaded = driver.uploaded, launches = driver.launches;
    ASSERT_AGREES(check_text(&s.o, search, "a", 0, 0));
    cr_assert_gt(driver.launches, launches);
    cr_assert_lt(driver.uploaded - uploaded, 4096);
    jt_search_free(search);
    cr_assert_eq(plugin->memory(), idle);
    close_subject(&s);
}

Test(search, auto_mode_leaves_small_texts_and_software_devices_alone)
{
    driver.kind = JT_DEVICE_SOFTWARE;
    subject s = open_subject(sample_text(5000));
    expect_path(&s, 0, JT_PATH_SMALL);
    expect_path(&s, s.json.len + 1, JT_PATH_SMALL);
    cr_assert_eq(driver.calls, 0);
    expect_path(&s, s.json.len, JT_PATH_UNSUITABLE);
    close_subject(&s);
}

Test(search, auto_mode_uploads_a_large_text_once_the_device_is_started)
{
    driver.kind = JT_DEVICE_DISCRETE;
    text json = {0};
    text_printf(&json, "%*s", (int)(64 * MIB), "");
    text_add(&json, "1");
    subject s = open_subject(json);
    jt_search_free(prepare_in_auto_mode(&s, 0, JT_PATH_SMALL));
    start_device();
    jt_search_free(prepare_in_auto_mode(&s, 0, JT_PATH_GPU));
    jt_search *const on_threads = prepare(s.doc, NULL, 2, JT_GPU_AUTO);
    cr_assert_eq(jt_search_gpu_report(on_threads).path, JT_PATH_SMALL);
    jt_search_free(on_threads);
    close_subject(&s);
}

Test(search, a_text_past_the_budget_stays_on_the_cpu)
{
    driver.kind = JT_DEVICE_DISCRETE;
    cr_assert_eq(jt_gpu_set_budget(JT_GPU_MIN_BUDGET, NULL), JT_OK);
    subject small = open_subject(sample_text(5000));
    start_device();
    expect_path(&small, 1, JT_PATH_GPU);
    const uint64_t idle = start_device()->memory();
    /* The text fits, but not with its decoded copy. */
    text json = {0};
    text_add(&json, "\"\\n");
    text_repeat(&json, "x", (JT_GPU_MIN_BUDGET - idle) * 2 / 3);
    text_add(&json, "\"");
    subject large = open_subject(json);
    expect_path(&large, 1, JT_PATH_UNSUITABLE);
    cr_assert_eq(start_device()->memory(), idle);
    const jt_options on = with_gpu(JT_GPU_ON, 0);
    jt_error err;
    cr_assert_null(jt_search_new(large.doc, &on, &err));
    cr_assert(err.status == JT_ERR_GPU && strstr(err.message, "budget"));
    expect_path(&small, 1, JT_PATH_GPU);
    cr_assert_leq(driver.peak, JT_GPU_MIN_BUDGET);
    close_subject(&large);
    close_subject(&small);
}

Test(search, a_pinned_text_is_uploaded_from_where_it_lies)
{
    const jt_options on = with_gpu(JT_GPU_ON, 0);
    text t = sample_text(5000);
    jt_gpu_buffer *const pinned = jt_gpu_buffer_new(t.len, &on, NULL);
    cr_assert_not_null(pinned);
    const char *const bytes = memcpy(jt_gpu_buffer_data(pinned), t.bytes, t.len);
    const struct jt_plugin_search *const search = start_device()->search;
    jt_plugin_text *const direct = search->upload((const uint8_t *)bytes, t.len, 64);
    cr_assert(direct && driver.last_upload == bytes);
    jt_plugin_text *const staged = search->upload((const uint8_t *)t.bytes, t.len, 64);
    cr_assert(staged && driver.last_upload != t.bytes);
    search->release(direct);
    search->release(staged);
    jt_gpu_buffer_free(pinned);
    text_free(&t);
}

/* It has three buffers to make, and one piece to send. */
Test(search, a_small_upload_waits_once_for_each_step)
{
    const struct jt_plugin_search *const search = start_device()->search;
    search->release(search->upload((const uint8_t *)"0", 1, 64));
    const size_t waits = driver.spinning_waits;
    jt_plugin_text *const uploaded = search->upload((const uint8_t *)"0", 1, 64);
    cr_assert_not_null(uploaded);
    cr_assert_eq(driver.spinning_waits - waits, 4);
    search->release(uploaded);
}

static void clear_download(void *bytes, size_t size)
{
    memset(bytes, 0, size);
}

static void fill_download(void *bytes, size_t size)
{
    memset(bytes, 0x7F, size);
}

Test(search, a_device_that_misses_hits_is_not_used)
{
    driver.kind = JT_DEVICE_DISCRETE;
    start_device();
    driver.spoil = clear_download;
    subject s = open_subject(sample_text(5000));
    expect_path(&s, 1, JT_PATH_FAILED);
    close_subject(&s);
}

/* Spoils the downloads if `function` is NULL. */
static void fail_during_a_query(const char *function, size_t nth)
{
    driver.kind = JT_DEVICE_DISCRETE;
    use_small_slabs();
    subject s = open_subject(sample_text(50000));
    jt_search *const search = prepare_in_auto_mode(&s, 1, JT_PATH_GPU);
    jt_search *const insisting = prepare(s.doc, NULL, 1, JT_GPU_ON);
    if (function)
        driver_fail(function, nth);
    else
        driver.spoil = fill_download;
    for (int round = 0; round < 2; round++) {
        ASSERT_AGREES(check_text(&s.o, search, "1", 0, 0));
        cr_assert_eq(jt_search_gpu_report(search).path, JT_PATH_FAILED);
        jt_error err;
        cr_assert_null(jt_search_find(insisting, "1", 1, NULL, &err));
        cr_assert_eq(err.status, JT_ERR_GPU);
    }
    jt_search_free(search);
    jt_search_free(insisting);
    close_subject(&s);
}

Test(search, the_cpu_takes_over_when_a_launch_fails)
{
    fail_during_a_query("clEnqueueNDRangeKernel", 11);
}

Test(search, the_cpu_takes_over_when_a_download_fails)
{
    fail_during_a_query("clEnqueueReadBuffer", 5);
}

Test(search, the_cpu_takes_over_when_hits_are_out_of_bounds)
{
    fail_during_a_query(NULL, 0);
}

Test(search, the_cpu_takes_over_when_the_device_hangs)
{
    driver.kind = JT_DEVICE_DISCRETE;
    use_small_slabs();
    subject s = open_subject(sample_text(50000));
    jt_search *const search = prepare_in_auto_mode(&s, 1, JT_PATH_GPU);
    const jt_gpu_device *devices;
    start_device()->list(&devices, 200);
    driver_hang("clEnqueueReadBuffer", 1);
    ASSERT_AGREES(check_text(&s.o, search, "1", 0, 0));
    cr_assert_not_null(strstr(jt_search_gpu_report(search).reason, "stopped answering"));
    jt_search_free(search);
    close_subject(&s);
    /* The download now goes to memory that must still be there. */
    for (driver.hangs = false; driver.hung_calls > 0;)
        usleep(1000);
    usleep(200000);
}

Test(search, a_forked_child_searches_without_the_driver)
{
    driver.kind = JT_DEVICE_DISCRETE;
    subject s = open_subject(sample_text(5000));
    jt_search *const search = prepare_in_auto_mode(&s, 1, JT_PATH_GPU);
    const pid_t child = fork();
    if (child == 0) {
        const size_t calls = driver.calls;
        const bool right = !check_text(&s.o, search, "1", 0, 0) &&
                           jt_search_gpu_report(search).path == JT_PATH_FORKED;
        jt_search_free(search);
        _exit(!right || driver.calls != calls);
    }
    int status;
    cr_assert(waitpid(child, &status, 0) == child && status == 0);
    ASSERT_AGREES(check_text(&s.o, search, "1", 0, 0));
    cr_assert_eq(jt_search_gpu_report(search).path, JT_PATH_GPU);
    jt_search_free(search);
    close_subject(&s);
}
