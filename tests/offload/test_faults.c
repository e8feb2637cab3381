/* All that can go wrong between the library and the device. */
#include <criterion/criterion.h>
#include <criterion/parameterized.h>
#include <unistd.h>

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
} injection;

ParameterizedTestParameters(faults, while_starting)
{
    static injection all[] = {
        {"clCreateContext", 1, "creating a context"},
        {"clCreateCommandQueue", 3, "creating a queue"},
        {"clBuildProgram", 1, "building the kernels"},
        {"clCreateKernel", 5, "creating a kernel"},
        {"clGetKernelWorkGroupInfo", 2, "describing a kernel"},
        {"clCreateBuffer", 7, "out of memory"},
        {"clEnqueueMapBuffer", 12, "out of pinned memory"},
        {"clEnqueueNDRangeKernel", 2, "launching"},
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
static void expect_loss_half_way(uint32_t threads, const char *reason)
{
    text t = sample_text(threads > 1 ? 3 * MIB : 200000);
    jt_options opt = with_gpu(JT_GPU_AUTO, 1);
    opt.threads = threads;
    const jt_gpu_report report = parse_and_compare(t.bytes, t.len, &opt);
    cr_assert_eq(report.path, JT_PATH_FAILED, "%s", report.reason);
    cr_assert_lt(report.bytes, t.len);
    expect_no_gpu(JT_PATH_FAILED, reason);
    text_free(&t);
}

ParameterizedTestParameters(faults, half_way)
{
    static injection all[] = {
        {"clEnqueueWriteBuffer", 30, "uploading"},
        {"clEnqueueNDRangeKernel", 90, "launching"},
        {"clEnqueueReadBuffer", 60, "downloading"},
        {"clWaitForEvents", 61, "downloading"},
    };
    return cr_make_param_array(injection, all, JT_COUNT_OF(all));
}

ParameterizedTest(injection *fault, faults, half_way)
{
    start_device();
    driver_fail(fault->function, fault->nth);
    expect_loss_half_way(fault->nth == 90 ? 3 : 1, fault->reason);
    cr_assert_gt(driver.failed_calls, 0);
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

static void wrong_states(void *bytes, size_t size)
{
    for (size_t i = 0; size == SUMMARY_BYTES && i < 4; i++)
        ((uint32_t *)bytes)[i] &= ~3u;
}

Test(faults, positions_out_of_bounds)
{
    start_device();
    driver.spoil = lose_positions;
    expect_loss_half_way(1, "impossible index");
}

Test(faults, a_count_out_of_bounds)
{
    start_device();
    driver.spoil = inflate_counts;
    expect_loss_half_way(1, "impossible index");
}

Test(faults, a_plausible_but_wrong_answer_at_start_up)
{
    driver.spoil = wrong_states;
    expect_no_gpu(JT_PATH_FAILED, "start-up test");
}
