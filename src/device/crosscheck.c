/* The device's index of a range against that of the CPU's stage 1. */
#include <stdlib.h>

#include "device/device.h"
#include "device/request.h"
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

/* `found` is NULL if the device gave no index. */
static jt_crosscheck_result compare_windows(const uint8_t *text, size_t len,
                                            const jt_index_buffer *found, uint16_t *expected)
{
    const size_t window_bytes = found ? found->window_bytes : MAX_WINDOW_BYTES;
    jt_carry carry = {0};
    for (size_t done = 0; done < len; done += window_bytes) {
        const size_t count =
            cpu_stage1()(text + done, jt_min(len - done, window_bytes), &carry, expected);
        if (count == JT_INDEX_FAULT)
            return found ? JT_CHECK_DIFFERENT : JT_CHECK_SAME_FAULT;
        if (!found)
            continue;
        const jt_window window = jt_index_window(found, done / window_bytes);
        if (count != window.count ||
            memcmp(expected, window.positions, count * sizeof *expected) != 0)
            return JT_CHECK_DIFFERENT;
    }
    if (!found)
        return ends_in_bad_lead(text, len) ? JT_CHECK_SAME_FAULT : JT_CHECK_DECLINED;
    const jt_carry on_device = jt_index_carry(found, text);
    return same_carry(&carry, &on_device) ? JT_CHECK_SAME_INDEX : JT_CHECK_DIFFERENT;
}

jt_crosscheck_result jt_crosscheck(const jt_plugin *plugin, const uint8_t *text, size_t len)
{
    const struct jt_plugin_requests *const requests = plugin->requests;
    uint16_t *const expected = malloc((MAX_WINDOW_BYTES + JT_POSITIONS_SLACK) * sizeof *expected);
    jt_device_job *const job = expected && cpu_stage1() ? requests->begin(text, len) : NULL;
    jt_crosscheck_result result = JT_CHECK_NOT_RUN;
    if (job) {
        requests->send(job, &(jt_request){.end = len, .index_bytes = len});
        jt_request *const request = requests->next(job, true);
        const bool is_indexed = request->result == JT_RESULT_INDEXED;
        if (request->result != JT_RESULT_LOST)
            result = compare_windows(text, len, is_indexed ? &request->index : NULL, expected);
        if (is_indexed)
            requests->resume(request);
        requests->end(job);
    }
    free(expected);
    return result;
}
