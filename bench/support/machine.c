/* What the OS tells of the machine and of this process. */
#include "run.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

typedef struct file_start {
    char text[4096];
} file_start;

/* What follows `label` on its line near the start of a file, or "". Allocates nothing. */
static const char *read_field(const char *path, const char *label, file_start *buffer)
{
    const int fd = open(path, O_RDONLY);
    if (fd < 0)
        return "";
    const ssize_t len = read(fd, buffer->text, sizeof buffer->text - 1);
    close(fd);
    buffer->text[len > 0 ? len : 0] = '\0';
    char *field = strstr(buffer->text, label);
    if (!field)
        return "";
    field += strlen(label);
    field += strspn(field, " \t:");
    field[strcspn(field, "\n]")] = '\0';
    return field;
}

void bench_describe_machine(bench *b)
{
    file_start buffer;
    struct utsname os;
    cpu_set_t cpus;
    if (uname(&os) != 0 || sched_getaffinity(0, sizeof cpus, &cpus) != 0)
        bench_fail("the OS does not describe this machine");
    const char *const model = read_field("/proc/cpuinfo", "model name", &buffer);
    bench_note(b, "cpu", "%s, %d CPUs", *model ? model : os.machine, CPU_COUNT(&cpus));
    const char *const huge =
        read_field("/sys/kernel/mm/transparent_hugepage/enabled", "[", &buffer);
    bench_note(b, "os",
               "%s %s, transparent huge pages: %s (of the parsers, only jtape asks for them)",
               os.sysname, os.release, *huge ? huge : "unknown");
#ifdef __clang__
    bench_note(b, "compiler", "%s", __VERSION__);
#else
    bench_note(b, "compiler", "gcc %s", __VERSION__);
#endif
    if (!bench_read_counters().instructions)
        bench_note(b, "counters", "the OS gives no cycle or instruction counts");
}

static int open_counter(uint64_t event)
{
    struct perf_event_attr attr = {.type = PERF_TYPE_HARDWARE,
                                   .size = sizeof attr,
                                   .config = event,
                                   .exclude_kernel = 1,
                                   .exclude_hv = 1};
    return (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static uint64_t read_counter(int fd)
{
    uint64_t count;
    return fd >= 0 && read(fd, &count, sizeof count) == sizeof count ? count : 0;
}

bench_counts bench_read_counters(void)
{
    static bool opened;
    static int cycles, instructions;
    if (!opened) {
        opened = true;
        cycles = open_counter(PERF_COUNT_HW_CPU_CYCLES);
        instructions = open_counter(PERF_COUNT_HW_INSTRUCTIONS);
    }
    return (bench_counts){read_counter(cycles), read_counter(instructions)};
}

static size_t status_bytes(const char *label)
{
    file_start buffer;
    return 1024 * strtoull(read_field("/proc/self/status", label, &buffer), NULL, 10);
}

static bool reset_high_water_mark(void)
{
    const int fd = open("/proc/self/clear_refs", O_WRONLY);
    if (fd < 0)
        return false;
    const bool done = write(fd, "5", 1) == 1;
    close(fd);
    return done;
}

typedef struct watch {
    atomic_bool stop;
    size_t highest;
} watch;

static void *watch_resident(void *context)
{
    watch *const w = context;
    while (!w->stop) {
        const size_t resident = status_bytes("VmRSS");
        if (resident > w->highest)
            w->highest = resident;
        usleep(100);
    }
    return NULL;
}

/* For kernels that keep no high-water mark. Only a long run gets enough samples. */
static size_t sampled_peak(void (*run)(void *context), void *context)
{
    watch w = {false, 0};
    pthread_t thread;
    if (pthread_create(&thread, NULL, watch_resident, &w) != 0)
        return 0;
    const double start = bench_now();
    run(context);
    const bool long_enough = bench_now() - start > 20e-3;
    w.stop = true;
    pthread_join(thread, NULL);
    return long_enough ? w.highest : 0;
}

size_t bench_peak_memory(void (*run)(void *context), void *context)
{
#ifdef __GLIBC__
    malloc_trim(0); /* or free memory that is still resident would hide the rise */
#endif
    const size_t before = status_bytes("VmRSS");
    size_t peak;
    if (reset_high_water_mark() && status_bytes("VmHWM")) {
        run(context);
        peak = status_bytes("VmHWM");
    } else {
        peak = sampled_peak(run, context);
    }
    return peak > before ? peak - before : 0;
}
