/* The GPU path beside the CPU's and simdjson, by the wall clock. docs/gpu.md reads the rows. */
#include <stdio.h>
#include <stdlib.h>

#include "device/device.h"
#include "device/request.h"
#include "engine/kernel.h"
#include "engine/segment.h"
#include "gpu_bench.h"
#include "os/thread.h"

#define CPU_WINDOW_BYTES 8192
#define INDEXED_RANGE_BYTES ((size_t)4 << 20) /* as in a parse */

static const char *sizes = "1K,32K,1M,4M,16M,64M,256M,804M,2G";
static const char *cold_sizes = "1K,64M,804M,2G";
static const char *thread_counts = "1,2,4,8,16";
static const char *chunk = "", *window = "", *queues = "", *pinning = "", *gpu_budget = "";

static const bench_option options[] = {
    {"--sizes", "of the texts, which are arrays of an input", &sizes},
    {"--cold-sizes", "of those that a new process parses, of the first input", &cold_sizes},
    {"--threads", "counts to parse on; those above the CPUs' are left out", &thread_counts},
    {"--gpu-budget", "the plugin's memory, in bytes", &gpu_budget},
    {"--chunk", "the plugin's, in bytes, for tuning", &chunk},
    {"--window", "likewise", &window},
    {"--queues", "the chunks on their way at once, for tuning", &queues},
    {"--pin", "a reused tape in place, always or never, for tuning", &pinning},
    {0},
};

static const jt_plugin *plugin;

/* ---- The index ------------------------------------------------------------------------------- */

static size_t whole_blocks(const corpus_text *text)
{
    return text->len / JT_BLOCK_BYTES * JT_BLOCK_BYTES;
}

static void index_on_cpu(void *context)
{
    const corpus_text *const text = context;
    jt_index_fn *const index = jt_kernel_choose(NULL, NULL)->index;
    uint16_t positions[CPU_WINDOW_BYTES + JT_POSITIONS_SLACK];
    jt_carry carry = {0};
    for (size_t at = 0, len = whole_blocks(text); at < len; at += CPU_WINDOW_BYTES) {
        const size_t bytes = jt_min(CPU_WINDOW_BYTES, len - at);
        if (index((const uint8_t *)text->data + at, bytes, &carry, positions) == JT_INDEX_FAULT)
            bench_fail("stage 1 refused the text");
    }
}

/* Each position is back in host memory, and has passed the plugin's check there. */
static void index_on_device(void *context)
{
    const corpus_text *const text = context;
    const struct jt_plugin_requests *const requests = plugin->requests;
    const uint8_t *const bytes = (const uint8_t *)text->data;
    jt_device_job *const job = requests->begin(bytes, text->len);
    const size_t step = jt_min(requests->range_limit() / 2, INDEXED_RANGE_BYTES);
    for (size_t at = 0, out = 0; at < text->len || out > 0;) {
        if (job && at < text->len && out < requests->request_limit()) {
            const size_t near = jt_min(at + step, text->len);
            const size_t end =
                jt_find_cut(bytes, near, text->len, jt_guess_in_string(bytes, near, text->len));
            const size_t indexed = jt_indexed_bytes(end - at);
            if (indexed)
                requests->send(job, &(jt_request){.begin = at, .end = end, .index_bytes = indexed});
            out += indexed > 0;
            at = end;
            continue;
        }
        jt_request *const request = job ? requests->next(job, true) : NULL;
        if (!request || request->result == JT_RESULT_LOST)
            bench_fail("the device did not index the text");
        if (request->result == JT_RESULT_INDEXED)
            requests->resume(request);
        out--;
    }
    requests->end(job);
}

static void compare_index(bench *b, const char *input, corpus_text *text, corpus_text *pinned)
{
    const size_t first = jt_min(whole_blocks(text), plugin->requests->range_limit() / 2);
    if (jt_crosscheck(plugin, (uint8_t *)text->data, first) != JT_CHECK_SAME_INDEX ||
        jt_crosscheck(plugin, (uint8_t *)pinned->data, first) != JT_CHECK_SAME_INDEX)
        bench_fail("the device's index of %s is not the CPU's", input);
    bench_contender list[] = {
        {.name = "jtape cpu", .run = index_on_cpu, .context = text},
        {.name = "jtape ordinary", .run = index_on_device, .context = text},
        {.name = "jtape pinned", .run = index_on_device, .context = pinned},
        bare_kernels(text),
#ifdef HAVE_simdjson
        simdjson_index(text),
#endif
    };
    bench_compare(b, "index", input, text->len, list, BENCH_COUNT(list));
}

/* ---- The run --------------------------------------------------------------------------------- */

static size_t next_size(const char **list)
{
    return **list ? bench_read_size(list) : 0;
}

/* Takes the next size off a list, and names the text by it. */
static corpus_text next_text(const bench_input *input, const char **list, char name[32])
{
    const corpus_text *const sample = &input->text;
    snprintf(name, 32, "%.*s %.*s", (int)strcspn(input->name, "._"), input->name,
             (int)strcspn(*list, ","), *list);
    const size_t bytes = bench_read_size(list);
    return bytes >= sample->len ? corpus_repeat(sample->data, sample->len, bytes)
                                : corpus_message(bytes, 1);
}

/* Takes the next count off a list; 0 if there are not that many CPUs, or the list is done. */
static uint32_t next_threads(const char **list)
{
    const size_t threads = next_size(list);
    return threads <= jt_thread_count(JT_THREADS_ALL) ? (uint32_t)threads : 0;
}

static void compare_cold(bench *b, const bench_input *sample)
{
    for (const char *list = cold_sizes; *list && !bench_out_of_time(b);) {
        char name[32];
        const corpus_text text = next_text(sample, &list, name);
        const char *counts = thread_counts;
        for (uint32_t threads; (threads = next_threads(&counts)) != 0;)
            cold_compare(b, name, &text, threads);
        free(text.data);
    }
}

static void start_device(bench *b)
{
    const jt_plugin_config config = {.budget = next_size(&gpu_budget),
                                     .window_bytes = next_size(&window),
                                     .chunk_bytes = next_size(&chunk),
                                     .queues = next_size(&queues),
                                     .pinning = !*pinning                       ? JT_PIN_IF_FASTER
                                                : strcmp(pinning, "never") == 0 ? JT_PIN_NEVER
                                                                                : JT_PIN_ALWAYS};
    if ((config.window_bytes | config.chunk_bytes) % JT_BLOCK_BYTES ||
        config.window_bytes & (config.window_bytes - 1) ||
        config.chunk_bytes & (config.chunk_bytes - 1))
        bench_fail("--window and --chunk take a power of two from 64, such as 16Ki");
    jt_device_configure(&config);
    const jt_device_answer answer = jt_device_acquire(JT_GPU_ON);
    if (!answer.plugin)
        bench_fail("%s", answer.reason);
    plugin = answer.plugin;

    jt_gpu_info info;
    jt_gpu_describe(&info, NULL, NULL);
    const jt_gpu_device *const device = jt_gpu_device_at(0);
    bench_note(b, "device", "%s, driver %s; started in %.0f ms, with %.0f MiB; %s thresholds",
               device->name, device->driver, (double)jt_device_start_ns() * 1e-6,
               (double)info.memory / (1 << 20), info.calibrated ? "calibrated" : "default");
}

static void compare_started(bench *b, const bench_input *sample)
{
    jt_options on = JT_OPTIONS_INIT;
    on.gpu = JT_GPU_ON;
    for (const char *list = sizes; *list && !bench_out_of_time(b);) {
        char name[32];
        corpus_text text = next_text(sample, &list, name);
        jt_error err;
        jt_gpu_buffer *const buffer = jt_gpu_buffer_new(text.len, &on, &err);
        if (buffer) {
            corpus_text pinned = {memcpy(jt_gpu_buffer_data(buffer), text.data, text.len),
                                  text.len};
            if (bench_wants_workload(b, "index"))
                compare_index(b, name, &text, &pinned);
            const char *counts = thread_counts;
            for (uint32_t threads; (threads = next_threads(&counts)) != 0;)
                documents_compare(b, name, &text, &pinned, threads);
        } else {
            bench_note(b, name, "left out: %s", err.message);
        }
        jt_gpu_buffer_free(buffer);
        free(text.data);
    }
}

static size_t count_items(const char *list)
{
    size_t count = 0;
    while (next_size(&list))
        count++;
    return count;
}

int main(int argc, char **argv)
{
    const bench_program program = {
        .name = "gpu", .about = "Parsing on an OpenCL device, and on the CPU.", .options = options};
    bench *const b = bench_open(&program, argc, argv);
    size_t count;
    const bench_input *const inputs = bench_classics(b, &count);
    if (count == 0 || !jt_kernel_choose(NULL, NULL)->index)
        bench_fail("this needs an input, and a SIMD kernel");
#ifdef HAVE_simdjson
    simdjson_open(b);
#endif

    const size_t counts = count_items(thread_counts);
    bench_expect(b, count_items(cold_sizes) * counts +
                        count * count_items(sizes) * (1 + DOCUMENT_WORKLOADS * counts));
    compare_cold(b, inputs);
    start_device(b);
    bare_open();
    if (bench_wants_workload(b, "bus"))
        bare_compare_bus(b);
    for (size_t i = 0; i < count; i++)
        compare_started(b, &inputs[i]);
    return bench_close(b);
}
