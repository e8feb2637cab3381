/* What a host program may do to the library: cancel, hold two copies of it, fork, exit. */
#include <dlfcn.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "setup.h"

static text sample;

static void set_up_host(void)
{
    set_up();
    driver.kind = JT_DEVICE_DISCRETE;
    use_small_windows(4096);
    sample = sample_text(30000);
}

static void free_sample(void)
{
    text_free(&sample);
}

TestSuite(host, .init = set_up_host, .fini = free_sample, .timeout = 120);

static void expect_device_to_work(void)
{
    const jt_options opt = with_gpu(JT_GPU_ON, 0);
    const jt_gpu_report report = parse_and_compare(sample.bytes, sample.len, &opt);
    cr_assert_eq(report.path, JT_PATH_GPU, "%s", report.reason);
}

static void *work_while_cancelled(void *steps_done)
{
    size_t *const done = steps_done;
    const jt_options opt = with_gpu(JT_GPU_ON, 0);
    pthread_cancel(pthread_self());
    *done += jt_gpu_start(&opt, NULL) == JT_OK;
    jt_gpu_buffer *const buffer = jt_gpu_buffer_new(100, &opt, NULL);
    *done += jt_gpu_buffer_is_pinned(buffer);
    jt_gpu_buffer_free(buffer);
    jt_doc *const doc = jt_parse(sample.bytes, sample.len, &opt, NULL);
    *done += jt_doc_gpu_report(doc).path == JT_PATH_GPU;
    jt_doc_free(doc);

    /* The request is still pending, and is no longer held off. */
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    *done += state == PTHREAD_CANCEL_ENABLE;
    return NULL;
}

Test(host, a_cancelled_thread_finishes_its_calls)
{
    pthread_t thread;
    size_t done = 0;
    cr_assert_eq(pthread_create(&thread, NULL, work_while_cancelled, &done), 0);
    pthread_join(thread, NULL);
    cr_assert_eq(done, 4);
    expect_device_to_work();
}

/* The path of a parse by libjtape.so, which shares nothing with this program's jtape. 0 if none. */
static jt_gpu_path path_in_another_copy(void)
{
    void *const library = dlopen(built_path("libjtape.so"), RTLD_NOW);
    if (!library)
        return 0;
    __typeof__(jt_parse) *const parse = dlsym(library, "jt_parse");
    __typeof__(jt_doc_gpu_report) *const report = dlsym(library, "jt_doc_gpu_report");
    __typeof__(jt_doc_free) *const free_doc = dlsym(library, "jt_doc_free");
    __typeof__(jt_gpu_start) *const start = dlsym(library, "jt_gpu_start");
    const jt_options opt = with_gpu(JT_GPU_AUTO, 1);
    start(&opt, NULL);
    jt_doc *const doc = parse(sample.bytes, sample.len, &opt, NULL);
    const jt_gpu_path path = doc ? report(doc).path : 0;
    free_doc(doc);
    dlclose(library);
    return path;
}

static jt_gpu_path path_in_this_copy(void)
{
    const jt_options opt = with_gpu(JT_GPU_AUTO, 1);
    jt_gpu_start(&opt, NULL);
    jt_doc *const doc = jt_parse(sample.bytes, sample.len, &opt, NULL);
    const jt_gpu_path path = doc ? jt_doc_gpu_report(doc).path : 0;
    jt_doc_free(doc);
    return path;
}

/* 0 if the child called the driver. */
static jt_gpu_path path_in_child(jt_gpu_path (*parse)(void))
{
    const pid_t child = fork();
    if (child == 0) {
        alarm(30);
        const size_t calls = driver.calls;
        const jt_gpu_path path = parse();
        _exit(driver.calls == calls ? (int)path : 0);
    }
    int status;
    cr_assert(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return (jt_gpu_path)WEXITSTATUS(status);
}

Test(host, two_copies_of_the_library_share_the_device)
{
    expect_device_to_work();
    const size_t held = driver.held;
    for (size_t loads = 0; loads < 2; loads++) {
        cr_assert_eq(path_in_another_copy(), JT_PATH_GPU);
        cr_assert_eq(driver.held, held);
        expect_device_to_work();
    }
}

Test(host, a_child_knows_of_a_start_by_another_copy)
{
    cr_assert_eq(path_in_another_copy(), JT_PATH_GPU);
    cr_assert_not(jt_device_was_probed());
    cr_assert_eq(path_in_child(path_in_this_copy), JT_PATH_FORKED);
}

Test(host, a_child_of_a_parent_without_a_plugin_says_so)
{
    setenv("JTAPE_PLUGIN_PATH", "/", 1);
    cr_assert_eq(path_in_this_copy(), JT_PATH_NO_PLUGIN);
    cr_assert_eq(path_in_child(path_in_this_copy), JT_PATH_NO_PLUGIN);
}

static void *parse_for_ever(void *unused)
{
    while (path_in_this_copy()) {
    }
    _exit(3);
    return unused;
}

/* Registered first, so it runs after the plugin's handlers and the driver's. */
static void check_at_exit(void)
{
    const size_t calls = driver.calls;
    const bool on_cpu = path_in_this_copy() == JT_PATH_FAILED;
    usleep(50000);
    _exit(!on_cpu || driver.calls != calls);
}

Test(host, the_driver_is_left_alone_from_exit_on)
{
    const pid_t child = fork();
    if (child == 0) {
        alarm(100);
        pthread_t thread;
        if (atexit(check_at_exit) != 0 || path_in_this_copy() != JT_PATH_GPU ||
            pthread_create(&thread, NULL, parse_for_ever, NULL) != 0)
            _exit(2);
        for (const size_t launches = driver.launches; driver.launches == launches;)
            usleep(100);
        exit(4);
    }
    int status;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert_eq(status, 0, "%#x", status);
}

static void exit_while_in_the_driver(void)
{
    _exit(driver.hung_calls > 0 ? 5 : 0);
}

static void *release_the_driver(void *unused)
{
    usleep(300000);
    driver.hangs = false;
    return unused;
}

static void *start_on_a_thread(void *unused)
{
    jt_gpu_start(NULL, NULL);
    return unused;
}

static void *parse_and_return(void *unused)
{
    const jt_options opt = with_gpu(JT_GPU_AUTO, 1);
    jt_doc_free(jt_parse(sample.bytes, sample.len, &opt, NULL));
    while (driver.hung_calls == 0)
        usleep(1000);
    pthread_t thread;
    pthread_create(&thread, NULL, release_the_driver, NULL);
    pthread_detach(thread);
    return unused;
}

/* The handler stands for one that the driver adds as it loads, which must not run beside it. */
static void add_handler_and_exit(useconds_t pause)
{
    if (atexit(exit_while_in_the_driver) != 0)
        _exit(2);
    if (pause)
        usleep(pause);
    exit(4);
}

static void *parse_and_exit(void *unused)
{
    parse_and_return(unused);
    add_handler_and_exit(0);
    return unused;
}

static void *parse_and_exit_on_a_thread(void *unused)
{
    pthread_t thread;
    pthread_create(&thread, NULL, parse_and_exit, NULL);
    pthread_join(thread, NULL);
    return unused;
}

static void *exit_after_a_thread_has_parsed(void *unused)
{
    pthread_t thread;
    pthread_create(&thread, NULL, parse_and_return, NULL);
    pthread_join(thread, NULL);
    add_handler_and_exit(0);
    return unused;
}

/* The pause lets the plugin add its own handler again, as it does every few milliseconds. */
static void *exit_beside_a_thread_that_starts(void *unused)
{
    pthread_t thread;
    pthread_create(&thread, NULL, start_on_a_thread, NULL);
    while (driver.hung_calls == 0)
        usleep(1000);
    pthread_create(&thread, NULL, release_the_driver, NULL);
    add_handler_and_exit(200000);
    return unused;
}

Test(host, an_exit_waits_until_a_start_has_left_the_driver)
{
    void *(*const ways[])(void *) = {parse_and_exit, parse_and_exit_on_a_thread,
                                     exit_after_a_thread_has_parsed,
                                     exit_beside_a_thread_that_starts};
    for (size_t i = 0; i < JT_COUNT_OF(ways); i++) {
        const pid_t child = fork();
        if (child == 0) {
            alarm(100);
            driver_hang("clCreateContext", 1);
            ways[i](NULL);
        }
        int status;
        cr_assert_eq(waitpid(child, &status, 0), child);
        cr_assert_eq(status, 0, "way %zu: %#x", i, status);
    }
}

Test(host, the_device_outlives_the_thread_that_set_its_start_off)
{
    driver_hang("clCreateContext", 1);
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, parse_and_return, NULL), 0);
    pthread_join(thread, NULL);
    cr_assert_eq(driver.hung_calls, 0);
    expect_device_to_work();
}

/* The fourth word of the kernel's struct sched_attr. It is 0 before Linux 6.12. */
static uint64_t time_slice_ns(void)
{
    uint64_t attributes[6] = {0};
    syscall(SYS_sched_getattr, 0, attributes, sizeof attributes, 0);
    return attributes[3];
}

static _Atomic uint64_t shortest_slice_ns = UINT64_MAX;

/* The thread that feeds the device allocates the tape. */
static void *allocate_and_note_slice(void *context, size_t size)
{
    (void)context;
    if (time_slice_ns() < shortest_slice_ns)
        shortest_slice_ns = time_slice_ns();
    return malloc(size);
}

static void release_noted(void *context, void *block, size_t size)
{
    (void)context;
    (void)size;
    free(block);
}

/* Which thread of a parse feeds the device is a race, so it may take several. */
Test(host, the_feeding_thread_gets_quick_wakes_unless_it_is_the_callers)
{
    const uint64_t usual_ns = time_slice_ns();
    if (usual_ns == 0)
        cr_skip_test("this kernel has no time slice for each thread");
    expect_device_to_work();
    text t = plain_text(4 * MIB);
    jt_options opt = with_gpu(JT_GPU_ON, 0);
    opt.allocator = &(jt_allocator){.allocate = allocate_and_note_slice, .release = release_noted};
    opt.threads = 7;
    for (size_t round = 0; round < 2000 && shortest_slice_ns >= usual_ns; round++)
        jt_doc_free(jt_parse(t.bytes, t.len, &opt, NULL));
    cr_assert_lt(shortest_slice_ns, usual_ns);
    cr_assert_eq(time_slice_ns(), usual_ns);
    text_free(&t);
}

/* The queues are far ahead when the parse stops. */
Test(host, the_text_is_not_read_after_an_early_error)
{
    jt_options opt = with_gpu(JT_GPU_ON, 0);
    for (size_t round = 0; round < 20; round++) {
        opt.flags = round % 2 ? JT_KEEP_SPANS : 0;
        text t = sample_text(100000);
        t.bytes[1] = '}';
        cr_assert_eq(parse_and_compare(t.bytes, t.len, &opt).path, JT_PATH_GPU);
        const size_t calls = driver.calls;
        text_free(&t);
        usleep(2000);
        cr_assert_eq(driver.calls, calls);
    }
}
