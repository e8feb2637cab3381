/* A document whose tape the device wrote is a document like any other. */
#include <pthread.h>
#include <unistd.h>

#include "jtape/edit.h"
#include "os/platform.h"
#include "setup.h"
#include "support/allocator.h"
#include "support/verify.h"

static text sample;

static void set_up_documents(void)
{
    set_up();
    driver.kind = JT_DEVICE_DISCRETE;
    use_small_windows(32 << 10);
    sample = plain_text(100000);
    text far = {0};
    text_printf(&far, "\"%5000s\",\"%6000s\",", "first", "second");
    text_splice(&sample, 1, 0, far.bytes, far.len);
    text_splice(&sample, sample.len - 1, 0, ",0]", 1);
    text_splice(&sample, sample.len - 1, 0, far.bytes, far.len - 1);
    text_free(&far);
}

static void free_documents_sample(void)
{
    text_free(&sample);
}

TestSuite(documents, .init = set_up_documents, .fini = free_documents_sample, .timeout = 120);

static jt_doc *new_document(uint32_t flags)
{
    jt_options opt = with_gpu(JT_GPU_ON, 0);
    opt.flags = flags;
    return jt_doc_new(&opt, NULL);
}

static void expect_sample_owned(const jt_doc *doc)
{
    cr_assert_eq(jt_doc_gpu_report(doc).tape_bytes, sample.len);
    const char *const difference =
        verify_document(jt_root(doc), sample.bytes, sample.len, JT_COPY_INPUT);
    cr_assert_null(difference, "%s", difference);
}

Test(documents, copied_strings_are_ended_and_outlive_the_text)
{
    jt_options opt = with_gpu(JT_GPU_ON, 0);
    opt.flags = JT_COPY_INPUT;
    /* Under a limit the copy is made after the parse, and not during it. */
    for (; opt.max_memory <= 64 * MIB; opt.max_memory += 64 * MIB) {
        char *const json = strdup(sample.bytes);
        jt_doc *const doc = jt_parse(json, sample.len, &opt, NULL);
        memset(json, '#', sample.len);
        expect_sample_owned(doc);
        free(json);
        jt_doc_free(doc);
    }
}

Test(documents, files_read_and_mapped)
{
    const char *const path = scratch_file("sample.json", sample.bytes, sample.len);
    jt_options opt = with_gpu(JT_GPU_ON, 0);
    jt_doc *doc = jt_parse_file(path, &opt, NULL);
    expect_sample_owned(doc);
    jt_doc_free(doc);

    opt.flags = JT_MAP_FILE;
    doc = jt_parse_file(path, &opt, NULL);
    cr_assert_eq(jt_doc_gpu_report(doc).tape_bytes, sample.len);
    cr_assert_null(verify_document(jt_root(doc), sample.bytes, sample.len, 0));
    jt_doc_free(doc);
}

static void expect_said(const char *command, const text *input, const char *said, bool is_said)
{
    const char *const path = scratch_file("input.json", input->bytes, input->len);
    run_result result = run_shell("$JTAPE_BUILD/jtape %s -v --gpu on %s", command, path);
    cr_assert_eq(strstr(result.err.bytes, said) != NULL, is_said, "%s", result.err.bytes);
    run_free(&result);
}

Test(documents, the_command_says_what_the_device_did)
{
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1); /* the drivers' */
    expect_said("check", &sample, "tape on the GPU", true);
    expect_said("min", &sample, "stage 1 on the GPU", true);
    expect_said("check --max-memory 50K", &sample, "GPU", false);
    text deep = {0};
    text_repeat(&deep, "[", 400);
    text_repeat(&deep, "]", 400);
    expect_said("check", &deep, "declined by the GPU", true);
    text_free(&deep);
}

/* Some of the objects lie within a range, and some across a cut. */
Test(documents, a_duplicate_key_is_found_wherever_it_is)
{
    jt_options opt = with_gpu(JT_GPU_ON, 0);
    opt.flags = JT_REJECT_DUPLICATES;
    text t = plain_text(40000);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    cr_assert_eq(parse_and_verify(doc, t.bytes, t.len, 0), t.len);
    size_t count = 0;
    for (char *key = t.bytes; (key = strstr(key + 1, "\"at\"")) != NULL; count++) {
        const size_t offset = (size_t)(key - t.bytes), stretch = 8 << 10;
        if (count % 50 && (offset + 100) % stretch > 200)
            continue;
        key[1] = 'i';
        key[2] = 'd';
        jt_error err;
        cr_assert_eq(jt_parse_into(doc, t.bytes, t.len, &err), JT_ERR_DUPLICATE_KEY);
        cr_assert(err.offset == offset && jt_doc_gpu_report(doc).tape_bytes == t.len);
        key[1] = 'a';
        key[2] = 't';
    }
    cr_assert_gt(count, 300);
    jt_doc_free(doc);
    text_free(&t);
}

static void edit(jt_doc *doc)
{
    const jt_value root = jt_root(doc);
    for (size_t i = 2; i + 2 < jt_size(root); i += 13) {
        const jt_value item = jt_at(root, i);
        cr_assert_not_null(jt_set(doc, item, "id", jt_make_string("new")).slot_);
        cr_assert_not_null(
            jt_append(doc, jt_get(item, "at"), jt_make_copy(jt_at(root, i + 1))).slot_);
        cr_assert_eq(jt_remove(doc, item, "text"), JT_OK);
    }
    cr_assert_eq(jt_remove_at(doc, root, 5), JT_OK);
}

Test(documents, edits_reuse_and_trimming)
{
    const jt_options off = with_gpu(JT_GPU_OFF, 0);
    jt_doc *const expected = jt_parse(sample.bytes, sample.len, &off, NULL);
    const size_t used_by_cpu = jt_doc_memory(expected).used;
    edit(expected);

    jt_doc *const doc = new_document(0);
    size_t first_held = 0;
    for (size_t round = 0; round < 8; round++) {
        cr_assert_eq(parse_and_verify(doc, sample.bytes, sample.len, 0), sample.len);
        const jt_memory memory = jt_doc_memory(doc);
        first_held = round > 1 ? first_held : memory.reserved; /* with what edits took */
        cr_assert(memory.used > used_by_cpu * 0.9 && memory.used < used_by_cpu * 1.2);
        cr_assert_lt(memory.reserved, 2 * first_held);
        edit(doc);
        if (round % 2)
            jt_doc_trim(doc);
        cr_assert_null(compare_values(jt_root(doc), jt_root(expected), COMPARE_ROUNDING));
    }
    cr_assert_eq(jt_parse_into(doc, "[1]", 3, NULL), JT_OK);
    jt_doc_trim(doc);
    cr_assert_lt(jt_doc_memory(doc).reserved, used_by_cpu / 2);
    jt_doc_free(doc);
    jt_doc_free(expected);
}

static pthread_t caller;
static void *(*counted_allocate)(void *context, size_t size);

static void *allocate_on_caller(void *context, size_t size)
{
    cr_assert(pthread_equal(pthread_self(), caller));
    return counted_allocate(context, size);
}

Test(documents, the_callers_allocator_has_all_the_tape_and_may_refuse_any_of_it)
{
    caller = pthread_self();
    for (size_t fail_at = 2;; fail_at++) {
        counter c;
        counter_init(&c);
        counted_allocate = c.allocator.allocate;
        c.allocator.allocate = allocate_on_caller;
        c.fail_at = fail_at;
        c.keep_failing = fail_at % 2;
        jt_options opt = counter_options(&c);
        opt.gpu = JT_GPU_ON;
        jt_doc *const doc = jt_doc_new(&opt, NULL);
        const jt_status status = jt_parse_into(doc, sample.bytes, sample.len, NULL);
        cr_assert(status == JT_OK || (status == JT_ERR_NO_MEMORY && c.refusals));
        if (status == JT_OK)
            cr_assert_null(verify_document(jt_root(doc), sample.bytes, sample.len, 0));
        cr_assert_eq(jt_doc_memory(doc).reserved, c.bytes);
        const size_t written = jt_doc_gpu_report(doc).tape_bytes;
        jt_doc_free(doc);
        cr_assert_eq(c.blocks, 0);
        if (!c.refusals) {
            cr_assert(fail_at > 3 && written == sample.len);
            break;
        }
    }
}

/* Auto mode must take any text that the CPU alone takes. */
Test(documents, the_tape_counts_under_max_memory)
{
    start_device();
    size_t refused = 0, on_device = 0;
    for (size_t limit = 40000; limit < 2 * MIB; limit += limit / 4) {
        jt_options opt = with_gpu(JT_GPU_OFF, 1);
        opt.max_memory = limit;
        jt_error alone;
        jt_doc_free(jt_parse(sample.bytes, sample.len, &opt, &alone));
        for (uint32_t mode = JT_GPU_AUTO; mode <= JT_GPU_ON; mode += JT_GPU_ON) {
            opt.gpu = mode;
            jt_doc *const doc = jt_doc_new(&opt, NULL);
            const jt_status status = jt_parse_into(doc, sample.bytes, sample.len, NULL);
            cr_assert_leq(jt_doc_memory(doc).reserved, limit);
            if (status == JT_OK)
                cr_assert_null(verify_document(jt_root(doc), sample.bytes, sample.len, 0));
            else
                cr_assert(status == JT_ERR_MEMORY_LIMIT && (mode == JT_GPU_ON || alone.status));
            refused += status != JT_OK;
            on_device += jt_doc_gpu_report(doc).tape_bytes == sample.len;
            jt_doc_free(doc);
        }
    }
    cr_assert(refused > 0 && on_device > 0);
}

/* ---- Sharing the work ------------------------------------------------------------------------ */

#define MILLISECONDS(count) ((uint64_t)(count)*1000000)

Test(documents, threads_take_what_a_slow_device_has_not_claimed)
{
    start_device();
    text t = plain_text(2 * MIB);
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        jt_options opt = with_gpu(JT_GPU_AUTO, 1);
        opt.threads = threads;
        jt_doc *const doc = jt_doc_new(&opt, NULL);
        driver.busy_until = jt_clock_ns() + MILLISECONDS(100);
        const size_t written = parse_and_verify(doc, t.bytes, t.len, 0);
        cr_assert(written > 0 && written < t.len, "%zu", written);
        cr_assert_eq(strncmp(jt_doc_engines(doc), "gpu+", 4), 0);
        jt_doc_free(doc);
    }
    text_free(&t);
}

/* The shortest nap would allow 10,000 polls for each queue, and a spin millions. */
Test(documents, waiting_does_not_spin)
{
    start_device();
    for (uint32_t flags = 0; flags <= JT_KEEP_SPANS; flags += JT_KEEP_SPANS) {
        jt_doc *const doc = new_document(flags);
        const size_t spins = driver.spinning_waits, polls = driver.polls;
        const uint64_t began = jt_clock_ns();
        driver.busy_until = began + MILLISECONDS(200);
        parse_and_verify(doc, sample.bytes, sample.len, flags);
        cr_assert_eq(driver.spinning_waits, spins);
        cr_assert_lt(driver.polls - polls, 1000 + 4 * (jt_clock_ns() - began) / 200000);
        cr_assert_gt(jt_doc_gpu_report(doc).wait_seconds, 0);
        jt_doc_free(doc);
    }
}

/* Each allocation of the parse is a moment at which a test can act. */
static void (*at_allocation)(size_t call);

static void *allocate_and_act(void *context, size_t size)
{
    at_allocation(((counter *)context)->calls);
    return counted_allocate(context, size);
}

static jt_gpu_report parse_while_starting(void (*act)(size_t call))
{
    counter c;
    counter_init(&c);
    counted_allocate = c.allocator.allocate;
    c.allocator.allocate = allocate_and_act;
    at_allocation = act;
    jt_options opt = counter_options(&c);
    opt.gpu_threshold = 1;
    driver.busy_until = UINT64_MAX;
    text t = plain_text(3 * MIB);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    parse_and_verify(doc, t.bytes, t.len, 0);
    const jt_gpu_report report = jt_doc_gpu_report(doc);
    jt_doc_free(doc);
    text_free(&t);
    return report;
}

/* Were the CPU to wait for the device, it would never get this far. */
static void let_the_device_start(size_t call)
{
    if (call != 2)
        return;
    driver.busy_until = 0;
    while (!jt_device_started())
        usleep(1000);
    usleep(100000);
}

Test(documents, the_cpu_parses_while_the_device_starts_and_then_shares)
{
    jt_device_configure(&(jt_plugin_config){.window_bytes = TINY_WINDOW, .chunk_bytes = 2 * MIB});
    const jt_gpu_report report = parse_while_starting(let_the_device_start);
    cr_assert_eq(report.path, JT_PATH_GPU, "%s", report.reason);
    cr_assert(report.start_seconds > 0 && report.tape_bytes > 0 && report.tape_bytes < 3 * MIB);
}
