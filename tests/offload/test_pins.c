/* Memory that is pinned where it lies: a reused document's tape, and nothing of the caller's. */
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
    driver.kind = JT_DEVICE_DISCRETE;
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

Test(pins, the_callers_own_read_only_mapping_of_a_file)
{
    FILE *const file = fopen(scratch_file("sample.json", sample.bytes, sample.len), "r");
    char *const json = mmap(NULL, sample.len, PROT_READ, MAP_PRIVATE, fileno(file), 0);
    cr_assert_eq(parse_and_verify(doc, json, sample.len, 0), sample.len);
    cr_assert_eq(driver.pins_made, 0);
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

    /* The child must not see this tape, and the parent must. */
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
