#include <inttypes.h>
#include <string.h>

#include "jtape/gpu.h"
#include "programs/jtape/input/input.h"

static uint64_t threads, max_size;

static const jt_cli_option options[] = {
    {.name = "threads",
     .value = "N",
     .help = "try 1, 2, 4 and so on up to N threads (all CPUs)",
     .number = &threads,
     .min = 1,
     .max = 256},
    {.name = "max-size",
     .value = "SIZE",
     .help = "the largest text to try (256M)",
     .number = &max_size,
     .min = 1 << 20},
    {0},
};

/* The thread counts that were tried. */
typedef struct counts {
    uint32_t threads[16];
    size_t count;
} counts;

static void print_trial(void *context, const jt_gpu_trial *trial)
{
    counts *const seen = context;
    if (seen->count == 0) {
        jt_cli_printf("%s\n\n%7s %10s %10s %10s %12s\n", jt_gpu_device_at(0)->name, "threads",
                      "MiB", "CPU GB/s", "GPU GB/s", "pinned GB/s");
    }
    if (seen->count == 0 || seen->threads[seen->count - 1] != trial->threads)
        seen->threads[seen->count++] = trial->threads;
    const double gigabytes = (double)trial->bytes * 1e-9;
    jt_cli_printf("%7" PRIu32 " %10" PRIu64 " %10.2f %10.2f %12.2f\n", trial->threads,
                  trial->bytes >> 20, gigabytes / trial->cpu_seconds,
                  gigabytes / trial->gpu_seconds, gigabytes / trial->pinned_seconds);
    jt_cli_flush();
}

static void print_threshold(uint64_t bytes)
{
    if (bytes == JT_GPU_NEVER)
        jt_cli_printf(" %14s", "never");
    else
        jt_cli_printf(" %10" PRIu64 " MiB", bytes >> 20);
}

static void print_result(const counts *seen)
{
    jt_cli_printf("\nAuto mode uses the device from:\n%7s %14s %14s %14s\n", "threads", "cold",
                  "started", "pinned");
    jt_gpu_info info = {0};
    for (size_t i = 0; i < seen->count; i++) {
        jt_options opt = JT_OPTIONS_INIT;
        opt.threads = seen->threads[i];
        jt_gpu_describe(&info, &opt, NULL);
        jt_cli_printf("%7" PRIu32, opt.threads);
        print_threshold(info.thresholds.cold);
        print_threshold(info.thresholds.started);
        print_threshold(info.thresholds.pinned);
        jt_cli_printf("\n");
    }
    if (info.problem)
        jt_cli_printf("It is not used at all, because %s.\n", info.problem);
}

static int run(jt_cli *cli)
{
    jt_doc *sample = NULL;
    if (cli->operand_count > 0) {
        cli->parse.gpu = JT_GPU_OFF;
        const int status = jt_cli_load(cli, cli->operands[0], &sample);
        if (status != JT_CLI_OK)
            return status;
    }

    counts seen = {0};
    jt_calibrate_options opt = JT_CALIBRATE_OPTIONS_INIT;
    opt.threads = (uint32_t)threads;
    opt.max_bytes = max_size;
    opt.sample = jt_doc_text(sample);
    opt.progress = print_trial;
    opt.context = &seen;
    jt_error err;
    const jt_status status = jt_gpu_calibrate(&opt, &err);
    jt_doc_free(sample);
    if (status == JT_ERR_IO)
        return jt_cli_error("%s: %s", err.message, strerror(err.os_errno));
    if (status != JT_OK)
        return jt_cli_failure(NULL, "calibrate", &err);
    print_result(&seen);
    return JT_CLI_OK;
}

const jt_cli_command jt_cli_command_calibrate = {
    .name = "calibrate",
    .operands = "[SAMPLE]",
    .summary = "time the CPU and the GPU, and remember from what size each wins",
    .help = "Parses arrays of copies of SAMPLE, or of a built-in record, on both paths. The\n"
            "result replaces the default thresholds of --gpu auto, for every program that\n"
            "uses jtape. It is kept in $XDG_CACHE_HOME/jtape/gpu-calibration (~/.cache by\n"
            "default): delete that to undo it. Run this on a quiet machine. More threads\n"
            "than were tried get \"never\", and so do those for which the GPU lost on the\n"
            "largest text.\n",
    .max_operands = 1,
    .options = options,
    .run = run,
};
