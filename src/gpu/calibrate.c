/* jt_gpu_calibrate: timing the device against the CPU. device/calibration.c takes the times. */
#include <stdlib.h>

#include "base/error.h"
#include "base/unicode.h"
#include "device/device.h"
#include "os/thread.h"

#define DEFAULT_MAX_BYTES ((uint64_t)256 << 20)
#define SIZE_STEP 4
#define MAX_SIZES 32
#define TRIAL_ROUNDS 5

/* A record such as a web service sends. */
static const char usual_sample[] =
    "{\"id\":48151623420108,\"created\":\"2024-03-09T17:45:12Z\",\"public\":true,\"parent\":null,\n"
    "  \"author\":{\"id\":90210,\"login\":\"user90210\",\"followers\":1523,\"verified\":false,\n"
    "    \"avatar\":\"https://example.com/avatars/90210/large.png\"},\n"
    "  \"text\":\"The caf\xC3\xA9 on the corner opens at seven on weekdays, and at nine on other "
    "days. Ask for the \\\"usual\\\".\",\n"
    "  \"tags\":[\"coffee\",\"hours\",\"local\"],\"place\":[51.5072,-0.1276],\"score\":0.875}";

/* ---- Timing ---------------------------------------------------------------------------------- */

enum { ON_CPU, ON_GPU, FROM_PINNED, TIMED_PATHS };

/* An array of copies of the sample. A bracket in place of a comma cuts it to any count. */
typedef struct trial_text {
    jt_gpu_buffer *ordinary, *pinned;
    size_t stride;
    size_t copies;
} trial_text;

static jt_gpu_buffer *repeat_sample(const trial_text *text, jt_str sample, uint32_t mode,
                                    jt_error *err)
{
    jt_options opt = JT_OPTIONS_INIT;
    opt.gpu = mode;
    jt_gpu_buffer *const buffer = jt_gpu_buffer_new(text->copies * text->stride + 1, &opt, err);
    char *at = jt_gpu_buffer_data(buffer);
    for (size_t i = 0; at && i < text->copies; i++, at += text->stride) {
        at[0] = i ? ',' : '[';
        memcpy(at + 1, sample.ptr, sample.len);
    }
    return buffer;
}

/* Into a new document, where the device gains least: its few threads take all the page faults. */
static bool time_parse(const jt_options *opt, const jt_gpu_buffer *buffer, size_t len,
                       double *seconds, jt_error *err)
{
    char *const text = jt_gpu_buffer_data(buffer);
    text[len - 1] = ']';
    const uint64_t began = jt_clock_ns();
    jt_doc *const doc = jt_parse(text, len, opt, err);
    *seconds = jt_seconds(jt_clock_ns() - began);
    text[len - 1] = ',';
    const jt_gpu_report report = jt_doc_gpu_report(doc);
    if (doc && opt->gpu == JT_GPU_ON && report.path != JT_PATH_GPU)
        jt_error_set(err, JT_ERR_GPU, report.reason);
    jt_doc_free(doc);
    return err->status == JT_OK;
}

static int compare_seconds(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double median_seconds(double *seconds)
{
    qsort(seconds, TRIAL_ROUNDS, sizeof *seconds, compare_seconds);
    return seconds[TRIAL_ROUNDS / 2];
}

/* The paths take turns, so that a busy moment hits all. The first round only warms up. */
static bool run_trial(const trial_text *text, jt_gpu_trial *trial, jt_error *err)
{
    const jt_options on_cpu = {
        .max_depth = JT_DEFAULT_MAX_DEPTH + 1, .threads = trial->threads, .gpu = JT_GPU_OFF};
    jt_options on_gpu = on_cpu;
    on_gpu.gpu = JT_GPU_ON;

    double seconds[TIMED_PATHS][1 + TRIAL_ROUNDS];
    for (size_t round = 0; round <= TRIAL_ROUNDS; round++) {
        if (!time_parse(&on_cpu, text->ordinary, (size_t)trial->bytes, &seconds[ON_CPU][round],
                        err) ||
            !time_parse(&on_gpu, text->pinned, (size_t)trial->bytes, &seconds[FROM_PINNED][round],
                        err) ||
            !time_parse(&on_gpu, text->ordinary, (size_t)trial->bytes, &seconds[ON_GPU][round],
                        err))
            return false;
    }
    trial->cpu_seconds = median_seconds(seconds[ON_CPU] + 1);
    trial->gpu_seconds = median_seconds(seconds[ON_GPU] + 1);
    trial->pinned_seconds = median_seconds(seconds[FROM_PINNED] + 1);
    return true;
}

static size_t copies_for(const trial_text *text, uint64_t bytes)
{
    return (size_t)((bytes + text->stride - 1) / text->stride);
}

static bool fill_row(const trial_text *text, const jt_calibrate_options *opt,
                     jt_calibration_row *row, jt_error *err)
{
    jt_gpu_trial trials[MAX_SIZES];
    size_t count = 0;
    for (size_t copies = copies_for(text, JT_GPU_LEAST_THRESHOLD);; copies *= SIZE_STEP) {
        jt_gpu_trial *const trial = &trials[count++];
        const bool last = copies * 2 > text->copies;
        *trial = (jt_gpu_trial){.bytes = (last ? text->copies : copies) * text->stride + 1,
                                .threads = (uint32_t)row->threads};
        if (!run_trial(text, trial, err))
            return false;
        if (opt->progress)
            opt->progress(opt->context, trial);
        if (last)
            break;
    }
    row->thresholds = jt_calibration_from_trials(trials, count, jt_seconds(jt_device_start_ns()));
    return true;
}

static bool fill_calibration(const trial_text *text, const jt_calibrate_options *opt,
                             jt_calibration *calibration, jt_error *err)
{
    const size_t most = jt_thread_count(opt->threads ? opt->threads : JT_THREADS_ALL);
    calibration->key = jt_calibration_key(jt_device_listed(0));
    for (size_t i = 0;; i++) {
        calibration->rows[i].threads = jt_min((size_t)1 << i, most);
        if (!fill_row(text, opt, &calibration->rows[i], err))
            return false;
        if (calibration->rows[i].threads == most)
            return true;
    }
}

/* ---- The call -------------------------------------------------------------------------------- */

static jt_status read_calibrate_options(jt_calibrate_options *opt,
                                        const jt_calibrate_options *given, jt_error *err)
{
    *opt = given ? *given : (jt_calibrate_options){0};
    if (!opt->max_bytes)
        opt->max_bytes = DEFAULT_MAX_BYTES;
    if (opt->max_bytes < JT_GPU_LEAST_THRESHOLD || opt->max_bytes > PTRDIFF_MAX)
        return jt_error_set(err, JT_ERR_ARGUMENT,
                            "the largest text to calibrate on must be at least 1 MiB, and fit in "
                            "memory");
    if (!opt->sample.ptr && opt->sample.len)
        return jt_error_set(err, JT_ERR_ARGUMENT, "the sample is NULL");
    if (!opt->sample.ptr)
        opt->sample = (jt_str){usual_sample, sizeof usual_sample - 1};

    jt_options on_cpu = JT_OPTIONS_INIT;
    on_cpu.gpu = JT_GPU_OFF;
    jt_doc_free(jt_parse(opt->sample.ptr, opt->sample.len, &on_cpu, err));
    const size_t bom = jt_bom_length((const uint8_t *)opt->sample.ptr, opt->sample.len);
    opt->sample = (jt_str){opt->sample.ptr + bom, opt->sample.len - bom};
    return err->status;
}

jt_status jt_gpu_calibrate(const jt_calibrate_options *opt, jt_error *err)
{
    jt_error unasked;
    if (!err)
        err = &unasked;
    jt_calibrate_options plan;
    if (read_calibrate_options(&plan, opt, err) != JT_OK)
        return err->status;

    trial_text text = {.stride = plan.sample.len + 1};
    text.copies = copies_for(&text, plan.max_bytes);
    text.pinned = repeat_sample(&text, plan.sample, JT_GPU_ON, err);
    if (!text.pinned && err->status == JT_ERR_GPU && jt_device_started())
        jt_error_set(err, JT_ERR_GPU,
                     "the OpenCL driver cannot pin the largest text: calibrate on a smaller one");
    text.ordinary = text.pinned ? repeat_sample(&text, plan.sample, JT_GPU_OFF, err) : NULL;
    jt_calibration calibration = {0};
    if (text.ordinary && fill_calibration(&text, &plan, &calibration, err))
        jt_calibration_adopt(&calibration, err);
    jt_gpu_buffer_free(text.ordinary);
    jt_gpu_buffer_free(text.pinned);
    return err->status;
}
