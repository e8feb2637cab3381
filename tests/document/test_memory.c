/* How much memory and stack a parse takes, and inputs made to take the most. */
#include <limits.h>
#include <pthread.h>

#include "support/allocator.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/generate.h"

/* The manual's bound on a document: so much a byte of input, a level of nesting, and in all. */
enum {
    BYTES_A_BYTE = 40,
    BYTES_A_BYTE_WITH_SPANS = 80,
    BYTES_A_LEVEL = 1024,
    BYTES_BESIDES = 16384
};

typedef struct shape {
    const char *head, *middle, *tail;
} shape;

static text stretch(shape s, size_t size)
{
    text json = {0};
    text_add(&json, s.head);
    text_repeat(&json, s.middle, size / strlen(s.middle));
    text_add(&json, s.tail);
    return json;
}

static size_t peak_of(const text *json, jt_options opt, jt_status status)
{
    counter c;
    counter_init(&c);
    opt.allocator = &c.allocator;
    jt_error err;
    jt_doc *const doc = jt_parse(json->bytes, json->len, &opt, &err);
    expect_same(err.status == status ? NULL : err.message, &opt, json->bytes, json->len);
    cr_assert_eq(jt_doc_memory(doc).reserved, c.bytes);
    cr_assert_leq(jt_doc_memory(doc).used, c.bytes);
    jt_doc_free(doc);
    cr_assert_eq(c.blocks, 0);
    return c.peak;
}

/* A tiny build wastes room in its tiny blocks, on purpose. */
static void need_real_sizes(void)
{
#ifdef JT_TINY
    cr_skip_test("figures of memory do not hold in a tiny build");
#endif
}

Test(memory, reuse_for_the_same_shape_allocates_nothing)
{
    for (uint32_t flags = 0; flags <= (JT_KEEP_SPANS | JT_COPY_INPUT); flags++)
        for (size_t size = 10; size < UNLESS_SANITIZED(2000000, 200000); size *= 7) {
            rng r = {size};
            text json = {0};
            generate_json(&r, size, &json);
            counter c;
            counter_init(&c);
            jt_options opt = counter_options(&c);
            opt.flags = flags;
            for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
                jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
                const size_t calls = c.calls;
                for (int round = 0; round < 2; round++)
                    cr_assert_eq(jt_parse_into(doc, json.bytes, json.len, NULL), JT_OK);
                cr_assert_eq(c.calls, calls, "%s, flags %u, %zu bytes", opt.kernel, flags,
                             json.len);
                jt_doc_free(doc);
            }
            text_free(&json);
        }
}

Test(memory, trimming_gives_back_what_a_larger_input_left)
{
    text large = stretch((shape){"[", "\"\\n\",", "0]"}, 1000000);
    for (uint32_t flags = 0; flags <= (JT_KEEP_SPANS | JT_COPY_INPUT); flags++) {
        jt_doc *const doc = parse_valid(large.bytes, flags);
        const size_t before = jt_doc_memory(doc).reserved;
        cr_assert_eq(jt_parse_into(doc, "[\"a\",\"\\n\"]", 10, NULL), JT_OK);
        cr_assert_eq(jt_doc_memory(doc).reserved, before);
        jt_str held;
        cr_assert_eq(jt_as_string(jt_at(jt_root(doc), 0), &held), JT_OK);
        jt_doc_trim(doc);
        /* The buffers that hold the present text cannot shrink under its strings. */
        const size_t copies = flags & JT_COPY_INPUT ? 1 + (flags & JT_KEEP_SPANS ? 1 : 0) : 0;
        cr_assert_lt(jt_doc_memory(doc).reserved,
                     before / 20 + copies * (large.len + large.len / 8));
        cr_assert(jt_str_equals(held, "a"));
        cr_assert_null(verify_document(jt_root(doc), "[\"a\",\"\\n\"]", 10, flags));
        jt_doc_free(doc);
    }
    text_free(&large);
}

Test(memory, ten_million_numbers_peak_near_one_tape, .init = need_real_sizes)
{
    static const shape flat[] = {{"[", "0,", "0]"}, {"{\"data\":[", "7,", "0]}"}};
    enum { COUNT = 10000000 };
    for (size_t i = 0; i < UNLESS_SANITIZED(COUNT_OF(flat), 1); i++) {
        text json = stretch(flat[i], 2 * COUNT);
        const size_t peak = peak_of(&json, options_with(0), JT_OK);
        cr_assert_leq(peak, 8 * COUNT / 4 * 5, "%zu bytes", peak);
        text_free(&json);
    }
}

Test(memory, real_documents_take_under_half_their_text, .init = need_real_sizes)
{
    static const char *const names[] = {"bench/twitter.json", "bench/citm_catalog.json"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        NEED_DATA(names[i]);
        text json = read_file(data_path(names[i]));
        jt_doc *const doc = parse_valid(json.bytes, 0);
        const jt_memory memory = jt_doc_memory(doc);
        cr_log_info("%s: %zu bytes of text, %zu used, %zu reserved", names[i], json.len,
                    memory.used, memory.reserved);
        cr_assert(memory.used > json.len / 10 && memory.used <= json.len / 2);
        jt_doc_free(doc);
        text_free(&json);
    }
}

static void expect_within_bound(const text *json, size_t depth, jt_status status)
{
    for (uint32_t flags = 0; flags <= JT_KEEP_SPANS; flags += JT_KEEP_SPANS) {
        jt_options opt = options_with(flags);
        opt.max_depth = (uint32_t)depth;
        const size_t rate = flags ? BYTES_A_BYTE_WITH_SPANS : BYTES_A_BYTE;
        const size_t peak = peak_of(json, opt, status);
        cr_assert_leq(peak, rate * json->len + BYTES_A_LEVEL * depth + BYTES_BESIDES,
                      "flags %u: %zu bytes for %zu, %zu deep: %s", flags, peak, json->len, depth,
                      quoted(json->bytes, 20));
    }
}

Test(memory, the_densest_texts_stay_within_the_manuals_bound, .init = need_real_sizes)
{
    static const char *const children[] = {
        "0,",
        "[0],",
        "[[[[[[[]]]]]]],",
        "\"\\n\",",
        "9e999,",
        "{\"\":0},",
        "[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0],"};
    for (size_t i = 0; i < COUNT_OF(children); i++)
        for (size_t size = 10; size < UNLESS_SANITIZED(1500000, 200000); size += size / 2) {
            text json = stretch((shape){"[", children[i], "0]"}, size);
            expect_within_bound(&json, 8, JT_OK);
            text_free(&json);
        }
}

/* Each depth has a block of its own, and these widths leave some of them nearly empty. */
Test(memory, nesting_stays_within_the_manuals_bound, .init = need_real_sizes)
{
    for (size_t width = 0; width < 20000; width += 1 + width / UNLESS_SANITIZED(8, 2)) {
        const size_t depth = (width % 2 ? 170000 : 350000) / (width + 8) + 1;
        text level = stretch((shape){"[", "0,", ""}, 2 * width), json = {0};
        text_repeat(&json, level.bytes, depth);
        expect_within_bound(&json, depth, JT_ERR_TRUNCATED);
        text_add(&json, "0");
        text_repeat(&json, "]", depth);
        expect_within_bound(&json, depth, JT_OK);
        text_free(&json);
        text_free(&level);
    }
}

/* At this size anything worse than linear time would run for days, so a time-out shows it. */
#define HOSTILE_BYTES UNLESS_SANITIZED((size_t)100000000, (size_t)2000000)
TestSuite(hostile, .timeout = 120);

static void expect_bounded(shape s, jt_status status, double bytes_a_byte)
{
    text json = stretch(s, HOSTILE_BYTES);
    jt_options opt = JT_OPTIONS_INIT;
    const char *const kernels[] = {jt_kernel_name(0), "scalar"};
    for (size_t k = 0; k < COUNT_OF(kernels); k++) {
        opt.kernel = kernels[k];
        const size_t peak = peak_of(&json, opt, status);
        cr_expect_leq(peak, bytes_a_byte * (double)json.len + BYTES_A_LEVEL * JT_DEFAULT_MAX_DEPTH,
                      "%s: %zu bytes", opt.kernel, peak);
    }
    text_free(&json);
}

Test(hostile, opening_brackets)
{
    expect_bounded((shape){"", "[", ""}, JT_ERR_DEPTH, 0);
}

Test(hostile, backslashes)
{
    expect_bounded((shape){"[\"", "\\\\", "\"]"}, JT_OK, 1);
    expect_bounded((shape){"", "\\", ""}, JT_ERR_SYNTAX, 0);
}

Test(hostile, one_string)
{
    expect_bounded((shape){"[\"", "a", "\"]"}, JT_OK, 0);
    expect_bounded((shape){"[\"", "a", ""}, JT_ERR_TRUNCATED, 0);
}

Test(hostile, the_digits_of_one_number)
{
    expect_bounded((shape){"[", "9", "]"}, JT_OK, 1);
    expect_bounded((shape){"[9007199254740993.", "0", "1]"}, JT_OK, 0);
}

Test(hostile, empty_arrays)
{
    expect_bounded((shape){"[", "[],", "[]]"}, JT_OK, 3);
}

Test(hostile, a_million_keys_with_duplicates_refused)
{
    text json = {0};
    for (size_t i = 0; i < UNLESS_SANITIZED(1000000, 50000); i++)
        text_printf(&json, "%c\"the same long prefix %zu\":0", i > 0 ? ',' : '{', i);
    const size_t end = json.len;
    text_add(&json, "}");
    const jt_options opt = options_with(JT_REJECT_DUPLICATES);
    cr_assert_leq(peak_of(&json, opt, JT_OK), 4 * json.len);
    json.len = end;
    text_add(&json, ",\"the same long prefix 1\":0}");
    expect_refused(json.bytes, json.len, opt, JT_ERR_DUPLICATE_KEY, end + 1);
    text_free(&json);
}

Test(hostile, nesting_past_the_limit_is_refused_under_a_tight_cap)
{
    static const char *const openers[] = {"[", "{\"\":"};
    for (size_t i = 0; i < 2 * COUNT_OF(openers); i++) {
        text json = stretch((shape){"", openers[i / 2], ""}, HOSTILE_BYTES / 5);
        jt_options opt = JT_OPTIONS_INIT;
        opt.max_depth = i % 2 ? 64 : 0;
        const size_t depth = i % 2 ? 64 : JT_DEFAULT_MAX_DEPTH;
        opt.max_memory = i % 2 ? 128 << 10 : 4 << 20;
        expect_refused(json.bytes, json.len, opt, JT_ERR_DEPTH, depth * strlen(openers[i / 2]));
        text_free(&json);
    }
}

typedef struct small_stack_job {
    text json;
    const char *path;
    size_t parses, successes;
} small_stack_job;

static void *parse_in_every_way(void *argument)
{
    small_stack_job *const job = argument;
    jt_options opt = options_with(JT_KEEP_SPANS | JT_REJECT_DUPLICATES);
    opt.max_depth = 1000000;
    for (opt.threads = 1; opt.threads <= 2; opt.threads++)
        for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
            jt_doc *const doc = jt_parse_file(job->path, &opt, NULL);
            job->parses++;
            job->successes += doc && jt_parse_into(doc, job->json.bytes, job->json.len - 1, NULL) ==
                                         JT_ERR_TRUNCATED;
            jt_doc_free(doc);
        }
    return NULL;
}

Test(memory, a_parse_runs_on_a_64_kib_stack)
{
    enum { PAIRS = UNLESS_SANITIZED(100000, 5000) };
    small_stack_job job = {0};
    text_repeat(&job.json, "[0,{\"a\\n\":", PAIRS);
    text_add(&job.json, "9007199254740993.");
    text_repeat(&job.json, "0", 800);
    text_add(&job.json, "1");
    text_repeat(&job.json, "}]", PAIRS);
    job.path = scratch_file("deep.json", job.json.bytes, job.json.len);

    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    if (pthread_attr_setstacksize(&attributes, UNLESS_SANITIZED(64, 256) * 1024) != 0)
        cr_skip_test("this system has no stacks so small");
    cr_assert_eq(pthread_create(&thread, &attributes, parse_in_every_way, &job), 0);
    pthread_join(thread, NULL);
    cr_assert(job.parses > 0 && job.successes == job.parses);
    text_free(&job.json);
}
