#include "device/crosscheck.h"

#include <stdlib.h>

#include "engine/kernel.h"

#define MAX_WINDOW_BYTES 65536

static jt_index_fn *cpu_stage1(void)
{
    const jt_kernel *const kernel = jt_kernel_choose(jt_kernel_name(0), NULL);
    return kernel ? kernel->index : NULL;
}

static bool same_carry(const jt_carry *a, const jt_carry *b)
{
    return a->last_bytes == b->last_bytes && a->in_string == b->in_string &&
           a->escaped == b->escaped && a->backslash_found == b->backslash_found &&
           a->in_scalar == b->in_scalar && a->in_space == b->in_space;
}

/* The device refuses a byte that can start no character at once; the CPU, at the byte after it. */
static bool ends_in_bad_lead(const uint8_t *text, size_t len)
{
    const uint8_t last = text[len - 1];
    return last == 0xC0 || last == 0xC1 || last > 0xF4;
}

static jt_crosscheck_result compare_windows(const jt_plugin *plugin, jt_plugin_job *job,
                                            const uint8_t *text, size_t len, jt_carry *carry,
                                            uint16_t *expected)
{
    jt_index_fn *const index = cpu_stage1();
    for (size_t done = 0; done < len;) {
        jt_window window = {0};
        const bool clean = plugin->next(job, &window);
        if (!clean && plugin->failure())
            return JT_CHECK_NOT_RUN;
        if (window.bytes == 0 || window.bytes > jt_min(len - done, MAX_WINDOW_BYTES))
            return JT_CHECK_DIFFERENT;

        const size_t count = index(text + done, window.bytes, carry, expected);
        done += window.bytes;
        if (!clean) {
            return count == JT_INDEX_FAULT || ends_in_bad_lead(text, done) ? JT_CHECK_SAME_FAULT
                                                                           : JT_CHECK_DIFFERENT;
        }
        if (count != window.count ||
            memcmp(expected, window.positions, count * sizeof *expected) != 0)
            return JT_CHECK_DIFFERENT;
    }
    return JT_CHECK_SAME_INDEX;
}

jt_crosscheck_result jt_crosscheck(const jt_plugin *plugin, const uint8_t *text, size_t len)
{
    uint16_t *const expected = malloc((MAX_WINDOW_BYTES + JT_POSITIONS_SLACK) * sizeof *expected);
    jt_plugin_job *const job = expected && cpu_stage1() ? plugin->begin(text, len) : NULL;
    jt_crosscheck_result result = JT_CHECK_NOT_RUN;
    if (job) {
        jt_carry on_cpu = {0}, on_device = {0};
        result = compare_windows(plugin, job, text, len, &on_cpu, expected);
        plugin->end(job, &on_device);
        if (result == JT_CHECK_SAME_INDEX && !same_carry(&on_cpu, &on_device))
            result = JT_CHECK_DIFFERENT;
    }
    free(expected);
    return result;
}
