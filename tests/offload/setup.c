#include "setup.h"

#include <stdlib.h>
#include <unistd.h>

#include "support/verify.h"

void set_up(void)
{
    setenv("JTAPE_PLUGIN_PATH", built_path("plugins"), 1);
    setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
    unsetenv("JTAPE_KERNEL");
}

void use_small_windows(size_t chunk_bytes)
{
    const jt_plugin_config config = {.window_bytes = TINY_WINDOW, .chunk_bytes = chunk_bytes};
    cr_assert(jt_device_configure(&config));
}

const jt_plugin *start_device(void)
{
    const jt_device_answer answer = jt_device_acquire(JT_GPU_ON);
    cr_assert_not_null(answer.plugin, "%s", answer.reason);
    return answer.plugin;
}

void await_start(void)
{
    while (jt_policy_is_starting())
        usleep(1000);
}

jt_options with_gpu(uint32_t mode, uint64_t threshold)
{
    jt_options opt = JT_OPTIONS_INIT;
    opt.gpu = mode;
    opt.gpu_threshold = threshold;
    return opt;
}

text sample_text(size_t size)
{
    rng r = {size};
    text t = {0};
    do {
        text_add(&t, t.len ? "," : "[");
        generate_json(&r, 500, &t);
    } while (t.len < size);
    text_add(&t, "]");
    return t;
}

text plain_text(size_t size)
{
    text t = {0};
    for (size_t i = size; t.len < size; i++) {
        text_printf(
            &t,
            "%c{\"id\":%zu,\"big\":-%zu00000000001,\"text\":\"line\\n%zu\",\n \"at\":[%zu.25,"
            "true,null,{}],\"k%zu\":\"caf\xC3\xA9\"}",
            t.len ? ',' : '[', i, 1 + i % 999999, i * i, i, i % 7);
    }
    text_add(&t, "]");
    return t;
}

size_t parse_and_verify(jt_doc *doc, const char *json, size_t len, uint32_t flags)
{
    jt_error err;
    cr_assert_eq(jt_parse_into(doc, json, len, &err), JT_OK, "%s", err.message);
    const char *const difference = verify_document(jt_root(doc), json, len, flags);
    cr_assert_null(difference, "%s, in %s", difference, quoted(json, len));
    return jt_doc_gpu_report(doc).tape_bytes;
}

jt_gpu_report parse_and_compare(const char *json, size_t len, const jt_options *opt)
{
    jt_options scalar = *opt;
    scalar.gpu = JT_GPU_OFF;
    scalar.kernel = "scalar";
    jt_error expected, err;
    jt_doc *const oracle = jt_parse(json, len, &scalar, &expected);
    jt_doc *const doc = jt_doc_new(opt, NULL);
    jt_parse_into(doc, json, len, &err);

    const char *difference = compare_errors(&err, &expected);
    if (!difference && oracle) {
        const unsigned how = opt->flags & JT_KEEP_SPANS ? COMPARE_SPANS : COMPARE_ROUNDING;
        difference = compare_values(jt_root(doc), jt_root(oracle), how);
    }
    if (difference)
        cr_assert_fail("%s, in %s", difference, quoted(json, len));

    const jt_gpu_report report = jt_doc_gpu_report(doc);
    jt_doc_free(doc);
    jt_doc_free(oracle);
    return report;
}

void expect_no_gpu(jt_gpu_path path, const char *reason_part)
{
    text t = sample_text(5000);
    jt_options opt = with_gpu(JT_GPU_AUTO, 1);
    parse_and_compare(t.bytes, t.len, &opt);
    await_start();
    const jt_gpu_report report = parse_and_compare(t.bytes, t.len, &opt);
    cr_assert_eq(report.path, path, "%d: %s", report.path, report.reason);
    cr_assert_not_null(strstr(report.reason, reason_part), "%s", report.reason);

    /* What is broken is not tried again. */
    const size_t calls = driver.calls;
    cr_assert_eq(parse_and_compare(t.bytes, t.len, &opt).path, path);

    opt.gpu = JT_GPU_ON;
    jt_error err;
    cr_assert_null(jt_parse(t.bytes, t.len, &opt, &err));
    cr_assert_eq(err.status, JT_ERR_GPU);
    cr_assert_str_eq(err.message, report.reason);
    cr_assert_eq(jt_gpu_start(&opt, NULL), JT_ERR_GPU);
    cr_assert_null(jt_gpu_buffer_new(100, &opt, NULL));

    jt_gpu_info info;
    cr_assert_eq(jt_gpu_describe(&info, NULL, NULL), JT_OK);
    cr_assert_str_eq(info.problem, report.reason);
    cr_assert(!info.started && info.thresholds.pinned == JT_GPU_NEVER);
    cr_assert_eq(driver.calls, calls);
    text_free(&t);
}
