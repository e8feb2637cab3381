#include <inttypes.h>

#include "jtape/gpu.h"
#include "programs/jtape/args/args.h"

static void print_size(uint64_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    if (bytes == JT_GPU_NEVER) {
        jt_cli_printf("never");
        return;
    }
    size_t unit = 0;
    while (unit + 1 < sizeof units / sizeof *units && bytes >> 10 * (unit + 1))
        unit++;
    jt_cli_printf("%.4g %s", (double)bytes / (double)((uint64_t)1 << 10 * unit), units[unit]);
}

static void print_devices(void)
{
    size_t count = 0;
    for (const jt_gpu_device *device; (device = jt_gpu_device_at(count)); count++) {
        jt_cli_printf("device:     %s (%s, ", device->name,
                      device->kind == JT_DEVICE_DISCRETE     ? "discrete GPU"
                      : device->kind == JT_DEVICE_INTEGRATED ? "integrated GPU"
                                                             : "software");
        print_size(device->memory);
        jt_cli_printf("; %s, driver %s)\n", device->platform, device->driver);
    }
    if (count == 0)
        jt_cli_printf("device:     none\n");
}

static void print_thresholds(const jt_gpu_info *gpu, const jt_options *opt)
{
    const jt_gpu_thresholds *const t = &gpu->thresholds;
    jt_cli_printf("threshold:  ");
    print_size(t->cold);
    if (t->started != t->cold || t->pinned != t->cold) {
        jt_cli_printf(" from cold, ");
        print_size(t->started);
        jt_cli_printf(" once started, ");
        print_size(t->pinned);
        jt_cli_printf(" from pinned memory");
    }
    jt_cli_printf("%s\n", gpu->calibrated && !opt->gpu_threshold ? " (calibrated)" : "");
}

static int print_gpu(const jt_options *opt)
{
    jt_gpu_info gpu;
    jt_error err;
    if (jt_gpu_describe(&gpu, opt, &err) != JT_OK)
        return jt_cli_error("%s", err.message);
    jt_cli_printf("plugin:     %s\n", gpu.plugin ? gpu.plugin : "none");
    print_devices();
    jt_cli_printf("gpu:        %s\n", gpu.problem ? gpu.problem : "ready");
    print_thresholds(&gpu, opt);
    jt_cli_printf("budget:     ");
    print_size(gpu.budget);
    jt_cli_printf("\n");
    return JT_CLI_OK;
}

static int run(jt_cli *cli)
{
    jt_error err;
    jt_doc *const doc = jt_doc_new(&cli->parse, &err);
    if (!doc)
        return jt_cli_error("%s", err.message);
    jt_cli_printf("version:    %s\nkernel:     %s\nkernels:   ", jt_version(), jt_doc_kernel(doc));
    jt_doc_free(doc);
    for (size_t i = 0; jt_kernel_name(i); i++)
        jt_cli_printf(" %s", jt_kernel_name(i));
    jt_cli_printf("\n");
    /* Loading a driver can take a second. */
    jt_cli_flush();
    return print_gpu(&cli->parse);
}

const jt_cli_command jt_cli_command_info = {
    .name = "info",
    .summary = "show the version, the kernels and the GPU",
    .help = "Shows what a parse with the same options would use: its kernel, the others that\n"
            "this CPU runs, the OpenCL plugin and its devices, and the input sizes from which\n"
            "the GPU takes over.\n",
    .common = JT_CLI_PARSES,
    .run = run,
};
