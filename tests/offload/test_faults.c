/* All that can go wrong between the library and the device. */
#include <criterion/criterion.h>
#include <criterion/parameterized.h>
#include <unistd.h>

#include "jtape/tape.h"
#include "plugins/opencl/header.cl"
#include "setup.h"

static void set_up_gpu(void)
{
    set_up();
    driver.kind = JT_DEVICE_DISCRETE;
    use_small_windows(4096);
}

TestSuite(faults, .init = set_up_gpu);

Test(faults, no_plugin)
{
    setenv("JTAPE_PLUGIN_PATH", built_path("tests"), 1);
    expect_no_gpu(JT_PATH_NO_PLUGIN, "JTAPE_PLUGIN_PATH");
    cr_assert_null(jt_gpu_device_at(0));
}

Test(faults, a_plugin_in_the_working_directory_is_not_loaded)
{
    cr_assert_eq(chdir(built_path("plugins")), 0);
    setenv("JTAPE_PLUGIN_PATH", ":.:../plugins:", 1);
    expect_no_gpu(JT_PATH_NO_PLUGIN, "absolute");
}

Test(faults, no_loader)
{
    setenv("JTAPE_PLUGIN_PATH", built_path("tests/stub-plugins/no-loader"), 1);
    expect_no_gpu(JT_PATH_NO_PLUGIN, "libOpenCL-absent.so.1");
}

Test(faults, another_version)
{
    setenv("JTAPE_PLUGIN_PATH", built_path("tests/stub-plugins/other-version"), 1);
    expect_no_gpu(JT_PATH_NO_PLUGIN, "another version");
}

Test(faults, no_platform)
{
    driver_fail("clGetPlatformIDs", 1);
    expect_no_gpu(JT_PATH_NO_DEVICE, "no OpenCL");
}

Test(faults, no_device)
{
    driver_fail("clGetDeviceIDs", 1);
    expect_no_gpu(JT_PATH_NO_DEVICE, "no OpenCL");
}

typedef struct injection {
    char function[32];
    size_t nth;
    char reason[32];
    uint32_t flags, threads;
} injection;

ParameterizedTestParameters(faults, while_starting)
{
    static injection all[] = {
        {"clCreateContext", 1, "creating a context", 0, 1},
        {"clCreateCommandQueue", 3, "creating a queue", 0, 1},
        {"clBuildProgram", 1, "building the kernels", 0, 1},
        {"clCreateKernel", 5, "creating a kernel", 0, 1},
        {"clGetKernelWorkGroupInfo", 2, "describing a kernel", 0, 1},
        {"clCreateBuffer", 7, "out of memory", 0, 1},
        {"clEnqueueMapBuffer", 2, "out of memory", 0, 1},
        {"clEnqueueWriteBuffer", 1, "uploading", 0, 1},
        {"clEnqueueNDRangeKernel", 10, "launching", 0, 1},
    };
    return cr_make_param_array(injection, all, JT_COUNT_OF(all));
}

ParameterizedTest(injection *fault, faults, while_starting)
{
    driver_fail(fault->function, fault->nth);
    expect_no_gpu(JT_PATH_FAILED, fault->reason);
    cr_assert_eq(driver.held, 0);
}

/* The CPU must finish a parse that the device began. */
static jt_gpu_report expect_loss_half_way(uint32_t flags, uint32_t threads, const char *reason)
{
    text t = plain_text(threads > 1 ? 3 * MIB : 200000);
    jt_gpu_buffer *const pinned = jt_gpu_buffer_new(t.len, NULL, NULL); /* or the CPU would race */
    jt_options opt = with_gpu(JT_GPU_AUTO, 1);
    opt.flags = flags;
    opt.threads = threads;
    const jt_gpu_report report =
        parse_and_compare(memcpy(jt_gpu_buffer_data(pinned), t.bytes, t.len), t.len, &opt);
    cr_assert_eq(report.path, JT_PATH_FAILED, "%s", report.reason);
    cr_assert_lt(report.bytes, t.len);
    jt_gpu_buffer_free(pinned);
    expect_no_gpu(JT_PATH_FAILED, reason);
    text_free(&t);
    return report;
}

ParameterizedTestParameters(faults, half_way)
{
    static injection all[] = {
        {"clEnqueueWriteBuffer", 30, "uploading", JT_KEEP_SPANS, 1},
        {"clEnqueueNDRangeKernel", 10, "launching", JT_KEEP_SPANS, 3},
        {"clEnqueueReadBuffer", 60, "downloading", JT_KEEP_SPANS, 1},
        {"clGetEventInfo", 61, "downloading", JT_KEEP_SPANS, 1},
        {"clEnqueueWriteBuffer", 30, "uploading", 0, 1},
        {"clSetKernelArg", 1000, "arguments", JT_REJECT_DUPLICATES, 1},
        {"clEnqueueNDRangeKernel", 205, "launching", JT_COPY_INPUT, 1},
        {"clEnqueueNDRangeKernel", 25, "launching", 0, 3},
        {"clEnqueueReadBuffer", 40, "downloading", 0, 1},
        {"clFlush", 41, "downloading", 0, 1},
        {"clGetEventInfo", 42, "downloading", 0, 1},
    };
    return cr_make_param_array(injection, all, JT_COUNT_OF(all));
}

ParameterizedTest(injection *fault, faults, half_way)
{
    start_device();
    driver_fail(fault->function, fault->nth);
    const jt_gpu_report report = expect_loss_half_way(fault->flags, fault->threads, fault->reason);
    cr_assert_gt(driver.failed_calls, 0);
    if (fault->flags != JT_KEEP_SPANS && fault->threads == 1)
        cr_assert_gt(report.tape_bytes, 0, "what the device had written is kept");
}

Test(faults, a_loss_half_way_is_an_error_if_the_gpu_was_demanded)
{
    start_device();
    driver_fail("clEnqueueReadBuffer", 20);
    text t = plain_text(100000);
    const jt_options opt = with_gpu(JT_GPU_ON, 0);
    jt_error err;
    cr_assert_null(jt_parse(t.bytes, t.len, &opt, &err));
    cr_assert(err.status == JT_ERR_GPU && strstr(err.message, "downloading"));
    text_free(&t);
}

static void spoil_header(void *bytes, size_t size)
{
    if (size == sizeof(jt_cl_header))
        ((jt_cl_header *)bytes)->record_words = 1u << 30;
}

static void spoil_addresses(void *bytes, size_t size)
{
    uint64_t *const words = bytes;
    for (size_t i = 0; size > 2 * sizeof(jt_cl_header) && size % 8 == 0 && i < size / 8; i++)
        words[i] += jt_tape_is_container(words[i]) && words[i] % 32 ? (uint64_t)1 << 40 : 0;
}

Test(faults, a_tape_out_of_bounds)
{
    start_device();
    driver.spoil = spoil_header;
    expect_loss_half_way(0, 1, "impossible tape");
}

Test(faults, wild_addresses_at_start_up)
{
    driver.spoil = spoil_addresses;
    expect_no_gpu(JT_PATH_FAILED, "start-up test");
}

#define SUMMARY_BYTES 16

static void lose_positions(void *bytes, size_t size)
{
    if (size > SUMMARY_BYTES)
        memset((char *)bytes + size - 4, 0xFF, 4);
}

static void inflate_counts(void *bytes, size_t size)
{
    if (size == SUMMARY_BYTES)
        memset(bytes, 0xFF, size);
}

static void shift_last_position(void *bytes, size_t size)
{
    if (size > SUMMARY_BYTES && size != sizeof(jt_cl_header) && *(uint32_t *)bytes < TINY_WINDOW)
        ((uint16_t *)bytes)[size / 2 - 1]--;
}

Test(faults, positions_out_of_bounds)
{
    start_device();
    driver.spoil = lose_positions;
    expect_loss_half_way(JT_KEEP_SPANS, 1, "impossible index");
}

Test(faults, a_count_out_of_bounds)
{
    start_device();
    driver.spoil = inflate_counts;
    expect_loss_half_way(JT_KEEP_SPANS, 1, "impossible index");
}

Test(faults, a_plausible_but_wrong_answer_at_start_up)
{
    driver.spoil = shift_last_position;
    expect_no_gpu(JT_PATH_FAILED, "start-up test");
}

static void expect_device_within(uint64_t bytes)
{
    cr_assert(jt_device_configure(&(jt_plugin_config){0}));
    text t = plain_text(3 * MIB);
    const jt_options opt = with_gpu(JT_GPU_ON, 0);
    cr_assert_eq(parse_and_compare(t.bytes, t.len, &opt).tape_bytes, t.len);
    cr_assert(driver.held <= bytes && driver.held > bytes / 4, "%zu", (size_t)driver.held);
    text_free(&t);
}

Test(faults, a_small_device_is_left_half_of_its_memory)
{
    driver.memory = 64 * MIB;
    expect_device_within(32 * MIB);
}

Test(faults, smaller_chunks_are_tried_if_others_have_taken_the_memory)
{
    driver.free_memory = 20 * MIB;
    expect_device_within(20 * MIB);
}
