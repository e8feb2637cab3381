/* For every host: what the shim reads, keeps and frees. */
#include <errno.h>
#include <malloc.h>
#include <pthread.h>

#include "../../plugins/shim/workspace.h"
#include "expect.h"
#include "support/guard.h"

/* The suite is linked with --wrap=malloc: this sees the shim's and jtape's calls, not the host's.
 */
static _Thread_local size_t calls_until_failure;

void *__real_malloc(size_t size);
void *__wrap_malloc(size_t size);

void *__wrap_malloc(size_t size)
{
    if (calls_until_failure && --calls_until_failure == 0) {
        errno = ENOMEM;
        return NULL;
    }
    return __real_malloc(size);
}

size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

static size_t heap_in_use(void)
{
    if (__sanitizer_get_current_allocated_bytes)
        return __sanitizer_get_current_allocated_bytes();
    const struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}

static text array_of(const char *element, size_t count)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, element, count);
    text_add(&json, "0]");
    return json;
}

static void on_new_thread(void *(*work)(void *), void *argument)
{
    pthread_t thread;
    cr_assert(pthread_create(&thread, NULL, work, argument) == 0);
    cr_assert(pthread_join(thread, NULL) == 0);
}

static void *parse_once(void *argument)
{
    const text *const json = argument;
    cr_assert_eq(parse_first(json->bytes, json->len), json->len);
    return NULL;
}

Test(resources, a_thread_that_ends_leaves_nothing)
{
    text json = array_of("true,", 20000);
    on_new_thread(parse_once, &json);
    const size_t before = heap_in_use();
    new_counts();
    for (int i = 0; i < 8; i++)
        on_new_thread(parse_once, &json);
    cr_assert_lt(heap_in_use(), before + 50000);
    expect_counts(8, 0, "threads");
    text_free(&json);
}

Test(resources, what_a_thread_keeps_is_bounded)
{
    /* Escaped strings are copied, so these need twice the bound. */
    text string = {0};
    text_add(&string, "\"\\n");
    text_repeat(&string, "12345678", JT_SHIM_KEPT_BYTES / 64);
    text_add(&string, "\",");
    text json = array_of(string.bytes, 16);
    const size_t before = heap_in_use();
    new_counts();
    parse_once(&json);
    cr_assert_leq(heap_in_use(), before + JT_SHIM_KEPT_BYTES);
    expect_counts(1, 0, "large");
    expect_path(FAST, 0, "[1]");
    text_free(&json);
    text_free(&string);
}

static size_t bytes_in_tree(side who, const char *json)
{
    void *const tree = new_tree(who, json);
    cr_assert_not_null(tree);
    const size_t with_it = heap_in_use();
    free_tree(tree);
    return with_it - heap_in_use();
}

/* Each text is far larger than what a host may keep of it. */
Test(resources, a_tree_holds_no_more_than_the_hosts_own)
{
    enum { IN_MALLOCS_CACHES = 16384 };
    static const struct {
        const char *before, *repeated, *after;
        size_t times, copies;
    } cases[] = {
        {"{", "\"\":0,", "\"\":0}", 100000, 1},
        {"{", "\"a\":0,\"b\":{},", "\"c\":0}", 20, 1000},
        {"{\"a\":[", "[],", "0],\"a\":0}", 20000, 1},
        {"\"", "\\u0041", "\"", 50000, 1},
        {"[", "        ", "]", 100, 500},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        text element = {0};
        text_add(&element, cases[i].before);
        text_repeat(&element, cases[i].repeated, cases[i].times);
        text_printf(&element, "%s,", cases[i].after);
        text json = array_of(element.bytes, cases[i].copies);
        const size_t hosts = bytes_in_tree(HOST, json.bytes);
        new_counts();
        cr_assert_leq(bytes_in_tree(SHIM, json.bytes), hosts + hosts / 50 + IN_MALLOCS_CACHES,
                      "case %zu", i);
        expect_counts(1, 0, cases[i].repeated);
        text_free(&json);
        text_free(&element);
    }
}

typedef struct starved_call {
    size_t fail_at;
    bool reached;
} starved_call;

static void *parse_starved(void *argument)
{
    static const char json[] = "{\"a\":{\"b\":[{\"c\":\"\\n\"},{}]},\"d\":{\"e\":1.5}}";
    starved_call *const call = argument;
    calls_until_failure = call->fail_at;
    const size_t end = parse_first(json, sizeof json - 1);
    call->reached = calls_until_failure == 0;
    calls_until_failure = 0;
    cr_assert_eq(end, sizeof json - 1);
    return NULL;
}

Test(resources, short_of_memory_the_shim_steps_aside)
{
    new_counts();
    starved_call call = {0, true};
    while (call.reached) {
        call.fail_at++;
        on_new_thread(parse_starved, &call);
    }
    cr_assert(call.fail_at > 2 || !jt_shim_vouched_version());
}

/* The buffer is said to be far longer than it can be read, so a scan of the rest would fault. */
Test(resources, a_value_in_a_large_buffer_costs_only_its_own_length)
{
    enum { READABLE = 1 << 18 };
    text json = {0};
    text_repeat(&json, "{\"n\":[1,2,3,45]}", READABLE / 16);
    guard pages = guard_new(json.len);
    const char *const buffer = guard_place(&pages, json.bytes, json.len, GUARD_AFTER);
    new_counts();
    for (size_t i = 0; i < 100; i++)
        cr_assert_eq(parse_first(buffer + 16 * i, 1 << 29), 16);
    expect_counts(100, 0, "valid");
    cr_assert_eq(parse_first(buffer + 4, 1 << 29), 0);
    expect_counts(0, 1, "invalid");
    guard_free(&pages);
    text_free(&json);
}

/* The text and its NUL end `slack` bytes before a page that faults. */
static void expect_end_under_a_bound(const text *json, size_t slack, size_t end)
{
    static const size_t excesses[] = {1, 100, 5000, 1 << 29};
    text padded = {0};
    text_append(&padded, json->bytes, json->len + 1);
    text_repeat(&padded, "x", slack);
    guard pages = guard_new(padded.len);
    const char *const bytes = guard_place(&pages, padded.bytes, padded.len, GUARD_AFTER);
    for (size_t i = 0; i < sizeof excesses / sizeof *excesses; i++) {
        new_counts();
        cr_assert_eq(parse_first(bytes, padded.len + excesses[i]), end);
        expect_counts(1, 0, json->bytes);
    }
    guard_free(&pages);
    text_free(&padded);
}

Test(resources, a_length_may_run_past_a_terminated_text)
{
    for (size_t count = 0; count < 100000; count += 1 + count / 2) {
        text json = array_of("1,", count);
        for (size_t slack = 0; slack < 4096; slack += 1 + 3 * slack)
            expect_end_under_a_bound(&json, slack, json.len);
        text_free(&json);
    }
}

Test(resources, a_length_may_run_past_a_terminated_text_that_is_wrong)
{
    static const char *const texts[] = {"[1,x]", "{\"a\" 1}", "[1x", "x"};
    guard pages = guard_new(16);
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        const char *const bytes = guard_place(&pages, texts[i], strlen(texts[i]) + 1, GUARD_AFTER);
        cr_assert_eq(parse_first(bytes, 1024), 0);
    }
    guard_free(&pages);
}

Test(resources, a_nested_document_fits_a_small_stack)
{
    text json = {0};
    text_repeat(&json, "{\"a\":", 31); /* as deep as json-c goes by default */
    text_add(&json, "1.5");
    text_repeat(&json, "}", 31);
    pthread_attr_t small;
    pthread_attr_init(&small);
    const size_t stack = (size_t)(__sanitizer_get_current_allocated_bytes ? 512 : 64) << 10;
    if (pthread_attr_setstacksize(&small, stack) != 0)
        cr_skip_test("no thread may have so small a stack here");
    pthread_t thread;
    new_counts();
    cr_assert(pthread_create(&thread, &small, parse_once, &json) == 0);
    cr_assert(pthread_join(thread, NULL) == 0);
    expect_counts(1, 0, json.bytes);
    pthread_attr_destroy(&small);
    text_free(&json);
}
