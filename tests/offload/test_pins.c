/* Memory that is pinned where it lies: the caller's text, and a reused document's tape. */
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "setup.h"
#include "support/allocator.h"
#include "support/verify.h"

static text sample;
static jt_doc *doc;

static void set_up_pins(void)
{
    set_up();
    /* On a real GPU the driver's own pins are what is tested. */
    driver.kind = JT_DEVICE_DISCRETE;
    driver.pins_keep_their_pages = strstr(jt_gpu_device_at(0)->platform, "Portable");
    cr_assert(jt_device_configure(&(jt_plugin_config){
        .window_bytes = TINY_WINDOW, .chunk_bytes = 256 << 10, .pinning = JT_PIN_ALWAYS}));
    sample = plain_text(400000);
    const jt_options opt = with_gpu(JT_GPU_ON, 0);
    doc = jt_doc_new(&opt, NULL);
}

static void expect_no_pin_left(void)
{
    jt_doc_free(doc);
    text_free(&sample);
    cr_assert_eq(driver.pins_held, 0);
}

TestSuite(pins, .init = set_up_pins, .timeout = 120);

static void parse_sample(void)
{
    cr_assert_eq(parse_and_verify(doc, sample.bytes, sample.len, 0), sample.len);
}

Test(pins, a_text_that_is_mapped_anew_is_read_anew)
{
    const jt_options opt = with_gpu(JT_GPU_ON, 0);
    const int anonymous = MAP_PRIVATE | MAP_ANONYMOUS, access = PROT_READ | PROT_WRITE;
    char *const room = mmap(NULL, MIB, access, anonymous, -1, 0);
    for (size_t round = 0; round < 3; round++) {
        cr_assert_eq(mmap(room, MIB, access, anonymous | MAP_FIXED, -1, 0), room);
        text t = plain_text(400000 + round);
        const size_t before = driver.uploaded_in_place;
        const char *const json = memcpy(room + 5, t.bytes, t.len);
        cr_assert_eq(parse_and_compare(json, t.len, &opt).tape_bytes, t.len);
        cr_assert(driver.uploaded_in_place - before > t.len / 2 && driver.pins_held == 0);
        room[t.len / 2] = '\1';
        parse_and_compare(json, t.len, &opt);
        cr_assert_eq(driver.pins_held, 0);
        text_free(&t);
    }
    munmap(room, MIB);
    expect_no_pin_left();
}

Test(pins, the_callers_own_read_only_mapping_of_a_file)
{
    FILE *const file = fopen(scratch_file("sample.json", sample.bytes, sample.len), "r");
    char *const json = mmap(NULL, sample.len, PROT_READ, MAP_PRIVATE, fileno(file), 0);
    cr_assert_eq(parse_and_verify(doc, json, sample.len, 0), sample.len);
    munmap(json, sample.len);
    fclose(file);
    expect_no_pin_left();
}

Test(pins, copies_serve_where_pins_are_refused)
{
    driver.refuses_pins = true;
    parse_sample();
    parse_sample();
    cr_assert_eq(driver.pins_made, 0);
    expect_no_pin_left();
}

Test(pins, a_reused_tape_stays_pinned_until_it_is_given_back)
{
    parse_sample();
    cr_assert(driver.pins_held == 0 && driver.downloaded_in_place == 0);
    parse_sample();
    cr_assert(driver.pins_held > 0 && driver.downloaded_in_place > 0);
    cr_assert_eq(jt_parse_into(doc, "1", 1, NULL), JT_OK);
    cr_assert_gt(driver.pins_held, 0);
    jt_doc_trim(doc);
    cr_assert_eq(driver.pins_held, 0);
    parse_sample();
    parse_sample();
    expect_no_pin_left();
}

Test(pins, memory_from_the_callers_allocator_is_never_left_pinned)
{
    counter c;
    counter_init(&c);
    jt_options opt = counter_options(&c);
    opt.gpu = JT_GPU_ON;
    jt_doc_free(doc);
    doc = jt_doc_new(&opt, NULL);
    parse_sample();
    parse_sample();
    cr_assert(driver.pins_held == 0 && driver.downloaded_in_place == 0);
    expect_no_pin_left();
}

static void *parse_shared_text(void *unused)
{
    const jt_options opt = with_gpu(JT_GPU_ON, 0);
    jt_doc *const own = jt_parse(sample.bytes, sample.len, &opt, NULL);
    const bool right = jt_doc_gpu_report(own).tape_bytes == sample.len &&
                       !verify_document(jt_root(own), sample.bytes, sample.len, 0);
    jt_doc_free(own);
    return right ? unused : &sample;
}

/* The layer over the driver aborts if two pins share a page. */
Test(pins, parses_of_one_text_do_not_pin_it_twice)
{
    pthread_t threads[4];
    for (size_t i = 0; i < JT_COUNT_OF(threads); i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, parse_shared_text, NULL), 0);
    for (size_t i = 0; i < JT_COUNT_OF(threads); i++) {
        void *wrong;
        pthread_join(threads[i], &wrong);
        cr_assert_null(wrong);
    }
    cr_assert_gt(driver.pins_made, 0);
    expect_no_pin_left();
}

Test(pins, a_document_outlives_a_lost_device)
{
    parse_sample();
    parse_sample();
    driver_fail("clEnqueueNDRangeKernel", 1);
    const jt_options opt = with_gpu(JT_GPU_AUTO, 1);
    cr_assert_eq(parse_and_compare(sample.bytes, sample.len, &opt).path, JT_PATH_FAILED);
    cr_assert_null(verify_document(jt_root(doc), sample.bytes, sample.len, 0));
    cr_assert_gt(driver.pins_held, 0);
    expect_no_pin_left();
}

/* Criterion's assertions do not work in a child of a test. */
static bool reads_and_frees_without_the_driver(void)
{
    const size_t calls = driver.calls;
    const bool right = !verify_document(jt_root(doc), sample.bytes, sample.len, 0);
    jt_doc_free(doc);
    return right && driver.calls == calls;
}

Test(pins, a_forked_child_reads_a_pinned_tape_and_the_parent_pins_it_afresh)
{
    parse_sample();
    parse_sample();
    cr_assert_gt(driver.pins_held, 0);
    int go[2];
    cr_assert_eq(pipe(go), 0);
    const pid_t child = fork();
    if (child == 0) {
        char byte;
        _exit(read(go[0], &byte, 1) != 1 || !reads_and_frees_without_the_driver());
    }

    /* The child must not see this tape, and the parent must. Pinned text needs no pins made. */
    text other = plain_text(400001);
    jt_gpu_buffer *const buffer = jt_gpu_buffer_new(other.len, NULL, NULL);
    const char *const json = memcpy(jt_gpu_buffer_data(buffer), other.bytes, other.len);
    const size_t made = driver.pins_made, downloaded = driver.downloaded_in_place;
    cr_assert_eq(parse_and_verify(doc, json, other.len, 0), other.len);
    cr_assert(driver.pins_made > made && driver.downloaded_in_place > downloaded);

    int status;
    cr_assert(write(go[1], "", 1) == 1 && waitpid(child, &status, 0) == child && status == 0);
    jt_gpu_buffer_free(buffer);
    text_free(&other);
    expect_no_pin_left();
}
