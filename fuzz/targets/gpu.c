/* The device's index and segments against the CPU's, and a parse on it against the scalar kernel.
 */
#include "device/device.h"

#include "fuzz.h"
#include "support/compare.h"

#define WINDOW_BYTES 128
#define CHUNK_BYTES 2048

static const jt_plugin *started_device(void)
{
    jt_device_configure(
        &(jt_plugin_config){.window_bytes = WINDOW_BYTES, .chunk_bytes = CHUNK_BYTES});
    const jt_device_answer answer = jt_device_acquire(JT_GPU_ON);
    if (!answer.plugin)
        must_fail(__FILE__, __LINE__, answer.reason);
    return answer.plugin;
}

/* From the input's first comma on, as a range between two cuts. */
static void check_segment(const jt_plugin *plugin, const fuzz_case *c)
{
    const char *const comma = c->len ? memchr(c->text, ',', c->len) : NULL;
    if (!comma)
        return;
    const size_t begin = (size_t)(comma - c->text);
    const jt_text_range range = {(const uint8_t *)c->text, begin,
                                 jt_min(c->len, begin + CHUNK_BYTES), true, true};
    const jt_crosscheck_result result = jt_crosscheck_tape(plugin, range);
    const bool same = result != JT_CHECK_DIFFERENT && result != JT_CHECK_NOT_RUN;
    fuzz_expect_same(c, "the device's segment", same ? NULL : "it is not the CPU's");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const jt_plugin *const plugin = started_device();
    fuzz_case c = fuzz_case_read(data, size);
    jt_options scalar = fuzz_draw_options(&c);
    scalar.flags &= ~(JT_ONE_VALUE | JT_ALLOW_COMMENTS);
    jt_options on_device = scalar;
    scalar.kernel = "scalar";
    on_device.gpu = JT_GPU_ON;
    on_device.threads = 1 + fuzz_draw(&c, 4);

    /* The input is moved over the edges of windows and chunks. */
    text t = {0};
    const size_t moved = fuzz_draw(&c, CHUNK_BYTES);
    text_repeat(&t, " ", moved);
    text_append(&t, c.text, c.len);
    text_repeat(&t, " ", CHUNK_BYTES / 2);

    /* Half a chunk has room for a position at every byte. */
    const size_t from = moved - moved % WINDOW_BYTES;
    const jt_crosscheck_result result =
        jt_crosscheck(plugin, (uint8_t *)t.bytes + from, CHUNK_BYTES / 2);
    const bool same = result == JT_CHECK_SAME_INDEX || result == JT_CHECK_SAME_FAULT;
    fuzz_expect_same(&c, "the device's index", same ? NULL : "it is not the CPU's");
    check_segment(plugin, &c);
    fuzz_expect_same(&c, "as it is", compare_parses(c.text, c.len, &on_device, &scalar));
    fuzz_expect_same(&c, "moved", compare_parses(t.bytes, t.len, &on_device, &scalar));
    MUST(!plugin->failure());

    text_free(&t);
    fuzz_case_free(&c);
    return 0;
}
