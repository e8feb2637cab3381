/* Work for Oclgrind to watch: `make oclgrind`. The argument is the size of a window. */
#include "offload/crosscheck.h"
#include "offload/device.h"
#include "support/generate.h"
#include "support/must.h"

int main(int argc, char **argv)
{
    MUST(argc == 2);
    const size_t window = strtoul(argv[1], NULL, 10);

    /* The simulator runs one command at a time. */
    const bool small = window < 1024;
    const jt_plugin_config config = {
        .window_bytes = window, .chunk_bytes = (small ? 8 : 1) * window, .queues = 1};
    MUST(jt_device_configure(&config));
    const jt_device_answer answer = jt_device_acquire(JT_GPU_ON);
    printf("windows of %zu bytes: %s\n", window, answer.reason);
    MUST(answer.plugin && strstr(answer.reason, "Oclgrind"));

    /* A position for every byte fills each buffer to its end. */
    text t = {0};
    text_repeat(&t, "1 ", (small ? 16 : 1) * window / 2);
    MUST(jt_crosscheck(answer.plugin, (uint8_t *)t.bytes, t.len) == JT_CHECK_SAME_INDEX);

    rng r = {window};
    for (size_t round = 0; round < (small ? 12 : 2); round++) {
        text_clear(&t);
        generate_json(&r, 2000, &t);
        text_repeat(&t, " ", jt_round_up(t.len, JT_BLOCK_BYTES) - t.len);
        const bool spoiled = round % 2;
        if (spoiled)
            t.bytes[rng_below(&r, t.len)] = '\1';
        MUST(jt_crosscheck(answer.plugin, (uint8_t *)t.bytes, t.len) ==
             (spoiled ? JT_CHECK_SAME_FAULT : JT_CHECK_SAME_INDEX));
    }
    text_free(&t);
    return 0;
}
