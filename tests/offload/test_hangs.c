/* A device that stops answering, and may come back at any time. */
#include <criterion/criterion.h>
#include <criterion/parameterized.h>
#include <unistd.h>

#include "setup.h"
#include "support/guard.h"
#include "support/verify.h"

#define HUNG "stopped answering"

static text sample;

static void set_up_hangs(void)
{
    set_up();
    driver.kind = JT_DEVICE_DISCRETE;
    cr_assert(jt_device_configure(&(jt_plugin_config){.cpus = 8,
                                                      .window_bytes = TINY_WINDOW,
                                                      .chunk_bytes = 16 << 10,
                                                      .pinning = JT_PIN_ALWAYS}));
    sample = plain_text(300000);
}

static void free_hangs_sample(void)
{
    text_free(&sample);
}

TestSuite(hangs, .init = set_up_hangs, .fini = free_hangs_sample, .timeout = 120);

/* A real start may take long, so the deadline is shortened only after it. */
static void start_impatiently(void)
{
    const jt_gpu_device *devices;
    start_device()->list(&devices, 300);
}

/* Whatever the device was doing, it now does. */
static void let_the_device_go_on(void)
{
    driver.hangs = false;
    driver.busy_until = 0;
    while (driver.hung_calls > 0)
        usleep(1000);
    usleep(200000);
}

typedef struct hang {
    char function[32]; /* or empty, for commands that are accepted and never end */
    size_t nth;
    uint32_t flags, threads;
} hang;

ParameterizedTestParameters(hangs, the_cpu_takes_over)
{
    static hang all[] = {
        {"", 0, 0, 1},
        {"", 0, JT_KEEP_SPANS, 1},
        {"clEnqueueWriteBuffer", 3, 0, 1},
        {"clEnqueueWriteBuffer", 2, JT_KEEP_SPANS, 3},
        {"clEnqueueNDRangeKernel", 25, JT_COPY_INPUT, 3},
        {"clEnqueueReadBuffer", 6, 0, 1},
        {"clEnqueueReadBuffer", 4, JT_KEEP_SPANS, 1},
        {"clFlush", 7, 0, 1},
    };
    return cr_make_param_array(hang, all, JT_COUNT_OF(all));
}

/* The text is unmapped and the document freed before the device comes back. */
ParameterizedTest(hang *h, hangs, the_cpu_takes_over)
{
    start_impatiently();
    if (h->function[0])
        driver_hang(h->function, h->nth);
    else
        driver.busy_until = UINT64_MAX;
    text t = plain_text(h->threads > 1 ? 2 * MIB : 300000);
    guard g = guard_new(t.len);
    jt_options opt = with_gpu(JT_GPU_AUTO, 1);
    opt.flags = h->flags;
    opt.threads = h->threads;
    const jt_gpu_report report =
        parse_and_compare(guard_place(&g, t.bytes, t.len, GUARD_AFTER), t.len, &opt);
    cr_assert(report.path == JT_PATH_FAILED && strstr(report.reason, HUNG), "%s", report.reason);
    guard_free(&g);
    text_free(&t);
    let_the_device_go_on();
    expect_no_gpu(JT_PATH_FAILED, HUNG);
}

/* The downloads that hang go straight into the tape, and are carried out after it is given back. */
Test(hangs, a_pinned_tape_is_never_freed)
{
    const jt_options opt = with_gpu(JT_GPU_ON, 0);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    for (size_t round = 0; round < 2; round++)
        cr_assert_eq(parse_and_verify(doc, sample.bytes, sample.len, 0), sample.len);
    start_impatiently();
    const size_t pins = driver.pins_held;
    driver.hangs_in_place = true;
    driver_hang("clEnqueueReadBuffer", 1);
    jt_error err;
    cr_assert_eq(jt_parse_into(doc, sample.bytes, sample.len, &err), JT_ERR_GPU);
    cr_assert(strstr(err.message, HUNG) && driver.hung_calls > 0);
    jt_doc_free(doc);
    cr_assert(pins > 0 && driver.pins_held == pins);

    /* Were the tape freed, these would be made of it. */
    enum { DOCUMENTS = 8 };
    const jt_options off = with_gpu(JT_GPU_OFF, 0);
    jt_doc *others[DOCUMENTS];
    for (size_t i = 0; i < DOCUMENTS; i++)
        others[i] = jt_parse(sample.bytes, sample.len, &off, NULL);
    let_the_device_go_on();
    for (size_t i = 0; i < DOCUMENTS; i++) {
        cr_assert_null(verify_document(jt_root(others[i]), sample.bytes, sample.len, 0));
        jt_doc_free(others[i]);
    }
}

Test(hangs, pinning_a_tape)
{
    const jt_options opt = with_gpu(JT_GPU_AUTO, 1);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    start_device();
    cr_assert_gt(parse_and_verify(doc, sample.bytes, sample.len, 0), 0);
    start_impatiently();
    driver_hang("clCreateBuffer", 1);
    parse_and_verify(doc, sample.bytes, sample.len, 0);
    cr_assert_eq(jt_doc_gpu_report(doc).path, JT_PATH_FAILED);
    jt_doc_free(doc);
    let_the_device_go_on();
}

/* The device comes back with two pieces still to be copied, from a text that is unmapped by then.
 */
Test(hangs, an_upload_for_a_search)
{
    const struct jt_plugin_search *const search = start_device()->search;
    search->release(search->upload((const uint8_t *)"0", 1, 64));
    start_impatiently();
    text t = {0};
    text_repeat(&t, " ", 16 * MIB);
    guard g = guard_new(t.len);
    driver_hang("clEnqueueWriteBuffer", 2);
    cr_assert_null(search->upload((void *)guard_place(&g, t.bytes, t.len, GUARD_AFTER), t.len, 64));
    guard_free(&g);
    text_free(&t);
    let_the_device_go_on();
    expect_no_gpu(JT_PATH_FAILED, HUNG);
}

Test(hangs, a_start)
{
    cr_assert(jt_device_configure(&(jt_plugin_config){.deadline_ms = 100}));
    driver_hang("clGetPlatformIDs", 1);
    jt_error err;
    cr_assert(jt_gpu_start(NULL, &err) == JT_ERR_GPU && strstr(err.message, HUNG));
    expect_no_gpu(JT_PATH_FAILED, HUNG);
    let_the_device_go_on();
}

Test(hangs, a_parse_does_not_wait_for_a_start)
{
    driver_hang("clCreateContext", 1);
    const jt_options opt = with_gpu(JT_GPU_AUTO, 1);
    for (size_t round = 0; round < 2; round++) {
        cr_assert_eq(parse_and_compare(sample.bytes, sample.len, &opt).path, JT_PATH_SMALL);
        while (driver.hung_calls == 0)
            usleep(1000);
        cr_assert(jt_policy_is_starting());
    }
    let_the_device_go_on();
    await_start();
    cr_assert_eq(parse_and_compare(sample.bytes, sample.len, &opt).path, JT_PATH_GPU);
}
