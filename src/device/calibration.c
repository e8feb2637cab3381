/*
 * The thresholds that jt_gpu_calibrate found, and their file in the user's cache.
 *
 * The file is lines of decimal numbers. One that is damaged, or of another version, is ignored.
 *
 *     jtape VERSION
 *     KEY CHECK
 *     THREADS COLD STARTED PINNED      a line for each row
 */
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/compiler.h"
#include "base/error.h"
#include "base/str.h"
#include "device/device.h"
#include "device/plugin.h"
#include "os/process.h"

static uint64_t hash_onto(uint64_t so_far, const void *bytes, size_t len)
{
    return jt_hash((jt_hash_seed){so_far, 0}, (jt_str){bytes, len});
}

uint64_t jt_calibration_key(const jt_gpu_device *device)
{
    const char *const parts[] = {JT_VERSION, device->name, device->platform, device->driver};
    uint64_t key = JT_PLUGIN_VERSION;
    for (size_t i = 0; i < JT_COUNT_OF(parts); i++)
        key = hash_onto(key, parts[i], strlen(parts[i]));
    return key;
}

bool jt_calibration_has_a_win(const jt_calibration *calibration)
{
    for (size_t i = 0; calibration && i < JT_CALIBRATION_MAX_ROWS && calibration->rows[i].threads;
         i++) {
        const jt_gpu_thresholds *const t = &calibration->rows[i].thresholds;
        if (t->started != JT_GPU_NEVER || t->pinned != JT_GPU_NEVER)
            return true;
    }
    return false;
}

jt_gpu_thresholds jt_calibration_thresholds(const jt_calibration *calibration, size_t threads)
{
    for (size_t i = 0; i < JT_CALIBRATION_MAX_ROWS; i++) {
        if (calibration->rows[i].threads >= threads)
            return calibration->rows[i].thresholds;
    }
    return (jt_gpu_thresholds){JT_GPU_NEVER, JT_GPU_NEVER, JT_GPU_NEVER};
}

/* ---- From timings to thresholds -------------------------------------------------------------- */

/* Other texts and other days differ, so the device must win by more than noise. */
#define WINNING_SHARE 0.93

/* The least size from which the device won every trial. */
static uint64_t break_even(const jt_gpu_trial *trials, size_t count, bool pinned)
{
    uint64_t from = JT_GPU_NEVER;
    for (; count > 0; count--) {
        const jt_gpu_trial *const t = &trials[count - 1];
        if ((pinned ? t->pinned_seconds : t->gpu_seconds) > t->cpu_seconds * WINNING_SHARE)
            break;
        from = jt_max64(t->bytes, JT_GPU_LEAST_THRESHOLD);
    }
    return from;
}

jt_gpu_thresholds jt_calibration_from_trials(const jt_gpu_trial *trials, size_t count,
                                             double start_seconds)
{
    jt_gpu_thresholds from = {.cold = JT_GPU_NEVER, .started = break_even(trials, count, false)};
    from.pinned = jt_min64(break_even(trials, count, true), from.started);
    if (from.started != JT_GPU_NEVER) {
        /* The CPU parses all through the start. After that, the gain must pay for a slow exit. */
        const jt_gpu_trial *const t = &trials[count - 1];
        const double exit_seconds = start_seconds, gain = t->cpu_seconds - t->gpu_seconds;
        const double bytes =
            (start_seconds / t->cpu_seconds + exit_seconds / gain) * (double)t->bytes;
        if (bytes < 0x1p62)
            from.cold =
                jt_max64(jt_max64((uint64_t)bytes, from.started), JT_GPU_LEAST_COLD_THRESHOLD);
    }
    return from;
}

/* ---- The file -------------------------------------------------------------------------------- */

#if JT_HAS_GPU

#define CALIBRATION_FILE "gpu-calibration"
#define CALIBRATION_HEADING "jtape " JT_VERSION "\n"

/* A number has at most 20 digits, and a space or a line's end. */
enum { CALIBRATION_BYTES = sizeof CALIBRATION_HEADING + 21 * (2 + 4 * JT_CALIBRATION_MAX_ROWS) };

static size_t encode_calibration(const jt_calibration *calibration, char text[CALIBRATION_BYTES])
{
    int len = snprintf(text, CALIBRATION_BYTES, CALIBRATION_HEADING "%" PRIu64 " %" PRIu64 "\n",
                       calibration->key, hash_onto(0, calibration, sizeof *calibration));
    for (size_t i = 0; i < JT_CALIBRATION_MAX_ROWS && calibration->rows[i].threads; i++) {
        const jt_calibration_row *const row = &calibration->rows[i];
        len += snprintf(text + len, (size_t)(CALIBRATION_BYTES - len),
                        "%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", row->threads,
                        row->thresholds.cold, row->thresholds.started, row->thresholds.pinned);
    }
    return (size_t)len;
}

/*
 * `text` is terminated. Its numbers are taken on trust, and are zero once they run out. Then what
 * they make is written again, check and all, and must give the very same text.
 */
static bool decode_calibration(jt_str text, jt_calibration *calibration)
{
    char *at = strchr(text.ptr, '\n');
    if (!at)
        return false;
    calibration->key = strtoull(at, &at, 10);
    (void)strtoull(at, &at, 10);
    for (jt_calibration_row *row = calibration->rows;
         row < calibration->rows + JT_CALIBRATION_MAX_ROWS; row++) {
        row->threads = strtoull(at, &at, 10);
        row->thresholds.cold = strtoull(at, &at, 10);
        row->thresholds.started = strtoull(at, &at, 10);
        row->thresholds.pinned = strtoull(at, &at, 10);
    }
    char again[CALIBRATION_BYTES];
    return encode_calibration(calibration, again) == text.len &&
           memcmp(again, text.ptr, text.len) == 0;
}

/* Readers may still hold an earlier calibration, so none is ever freed. */
typedef struct kept_calibration {
    jt_calibration calibration;
    const struct kept_calibration *earlier;
} kept_calibration;

static _Atomic(const kept_calibration *) current_calibration;

static void read_calibration(void)
{
    static kept_calibration from_file;
    char text[CALIBRATION_BYTES + 1];
    const size_t len = jt_cache_read(CALIBRATION_FILE, text, CALIBRATION_BYTES);
    text[len] = '\0';
    if (decode_calibration((jt_str){text, len}, &from_file.calibration))
        current_calibration = &from_file;
}

const jt_calibration *jt_calibration_for(const jt_gpu_device *device)
{
    static jt_once once = JT_ONCE_INIT;
    jt_run_once(&once, read_calibration);
    const kept_calibration *const kept = current_calibration;
    return kept && (!device || kept->calibration.key == jt_calibration_key(device))
               ? &kept->calibration
               : NULL;
}

jt_status jt_calibration_adopt(const jt_calibration *calibration, jt_error *err)
{
    jt_calibration_for(NULL); /* or the file, read later, would replace it */
    kept_calibration *const kept = malloc(sizeof *kept);
    if (!kept)
        return jt_error_set(err, JT_ERR_NO_MEMORY, NULL);
    kept->calibration = *calibration;
    kept->earlier = atomic_exchange(&current_calibration, kept);

    char text[CALIBRATION_BYTES];
    const int error =
        jt_cache_replace(CALIBRATION_FILE, (jt_str){text, encode_calibration(calibration, text)});
    if (error)
        return jt_error_set_io(err, error,
                               "cannot save the calibration under $XDG_CACHE_HOME or ~/.cache");
    return jt_error_clear(err);
}

#else

const jt_calibration *jt_calibration_for(const jt_gpu_device *device)
{
    (void)device;
    return NULL;
}

jt_status jt_calibration_adopt(const jt_calibration *calibration, jt_error *err)
{
    (void)calibration;
    return jt_error_set(err, JT_ERR_GPU, JT_WHY_NO_GPU);
}

#endif
