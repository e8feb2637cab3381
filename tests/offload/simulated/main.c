/* Work for Oclgrind to watch: `make oclgrind`. The argument is the size of a window. */
#include "device/device.h"
#include "device/request.h"
#include "support/generate.h"
#include "support/must.h"

static jt_crosscheck_result check_tape(const jt_plugin *plugin, const text *t)
{
    return jt_crosscheck_tape(plugin, (jt_text_range){(uint8_t *)t->bytes, 0, t->len, true, true});
}

/* A range of one piece over and over: as long as the device takes, up to a window and a bit. */
static void fill_range(const jt_plugin *plugin, text *t, const char *piece)
{
    text_clear(t);
    text_repeat(t, piece, jt_min(plugin->requests->range_limit(), 4200) / strlen(piece));
}

/* The start-up test has been through every kind of value. These fill the buffers, or are no JSON.
 */
static void check_tapes(const jt_plugin *plugin, size_t rounds)
{
    text t = {0};
    fill_range(plugin, &t, ",1");
    MUST(check_tape(plugin, &t) == JT_CHECK_SAME_TAPE);
    static const char *const too_much[] = {",\"\\n\"", "\"\"", "[", "]", "[]", ":", "\"", "\\"};
    for (size_t i = 0; i < jt_min(JT_COUNT_OF(too_much), rounds); i++) {
        fill_range(plugin, &t, too_much[i]);
        const jt_crosscheck_result result = check_tape(plugin, &t);
        MUST(result != JT_CHECK_DIFFERENT && result != JT_CHECK_NOT_RUN);
    }
    rng r = {rounds};
    for (size_t round = 0; round < rounds; round++) {
        text_clear(&t);
        generate_json(&r, 200, &t);
        mutate_json(&r, &t);
        text_splice(&t, 0, 0, ",", 1);
        MUST(check_tape(plugin, &t) != JT_CHECK_DIFFERENT);
    }
    MUST(!plugin->failure());
    text_free(&t);
}

int main(int argc, char **argv)
{
    MUST(argc == 2);
    const size_t window = strtoul(argv[1], NULL, 10);

    /* The simulator runs one command at a time. */
    const bool small = window < 1024;
    const jt_plugin_config config = {.window_bytes = window,
                                     .chunk_bytes = (small ? 4 : 2) * window,
                                     .queues = 1,
                                     .deadline_ms = 600000};
    MUST(jt_device_configure(&config));
    const jt_device_answer answer = jt_device_acquire(JT_GPU_ON);
    printf("windows of %zu bytes: %s\n", window, answer.reason);
    MUST(answer.plugin && strstr(answer.reason, "Oclgrind"));

    /* A position for every byte is the most that the kernels write. */
    text t = {0};
    text_repeat(&t, "1 ", config.chunk_bytes / 2);
    MUST(jt_crosscheck(answer.plugin, (uint8_t *)t.bytes, t.len) == JT_CHECK_DECLINED);
    MUST(jt_crosscheck(answer.plugin, (uint8_t *)t.bytes, t.len / 2) == JT_CHECK_SAME_INDEX);

    rng r = {window};
    for (size_t round = 0; round < (small ? 6 : 2); round++) {
        text_clear(&t);
        generate_json(&r, 2000, &t);
        text_repeat(&t, " ", jt_round_up(t.len, JT_BLOCK_BYTES) - t.len);
        t.len = jt_min(t.len, config.chunk_bytes / 2);
        const bool spoiled = round % 2;
        if (spoiled)
            t.bytes[rng_below(&r, t.len)] = '\1';
        MUST(jt_crosscheck(answer.plugin, (uint8_t *)t.bytes, t.len) ==
             (spoiled ? JT_CHECK_SAME_FAULT : JT_CHECK_SAME_INDEX));
    }
    check_tapes(answer.plugin, small ? 8 : 1);
    text_free(&t);
    return 0;
}
