#include "hooks.h"

#include <stdlib.h>

#include "expect.h"
#include "support/allocator.h"

static const char json[] = "{\"a\":[1,2.5,\"s\\n\",[],{\"b\":null}],\"c\":\"d\",\"c\":true}";

static counter heap;
static bool parse_in_hook;

/* The size goes in front, so that a block that bypasses either hook is a crash. */
enum { HEADER = 16 };

static void *allocate(size_t size)
{
    if (parse_in_hook) {
        parse_in_hook = false;
        cr_assert_eq(parse_first("[\"\\tinner\",[9]]", 15), 15);
    }
    char *const block = heap.allocator.allocate(heap.allocator.context, size + HEADER);
    if (!block)
        return NULL;
    memcpy(block, &size, sizeof size);
    return block + HEADER;
}

static void release(void *ptr)
{
    char *const block = (char *)ptr - HEADER;
    size_t size;
    memcpy(&size, block, sizeof size);
    heap.allocator.release(heap.allocator.context, block, size + HEADER);
}

static void set_up(void)
{
    counter_init(&heap);
    install_hooks(allocate, release);
    new_counts();
}

TestSuite(hooks, .init = set_up);

Test(hooks, hold_the_whole_tree_and_no_more_than_the_host_asks_of_them)
{
    size_t calls[2], peak[2];
    text seen = {0};
    for (side who = SHIM; who <= HOST; who++) {
        counter_init(&heap);
        observe(who, 0, json, sizeof json - 1, &seen);
        cr_assert_eq(heap.blocks, 0);
        calls[who] = heap.calls;
        peak[who] = heap.peak;
    }
    expect_counts(1, 0, json);
    cr_assert(calls[SHIM] > 10 && calls[SHIM] <= calls[HOST]);
    cr_assert_leq(peak[SHIM], peak[HOST]);
    text_free(&seen);
}

/* An arena gets nothing back from a tree that the shim gives up. */
Test(hooks, are_not_asked_twice_for_a_text_that_the_host_accepts)
{
    static const char *const endings[] = {
        "-0",
        "-0.0",
        "1e999",
        "\"\\u0000\"",
        "\"\t\"",
        "01",
        "18446744073709551616",
        "0.00000000000000000000000000000000000000000000000000000000000000001"};
    text input = {0}, seen = {0};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        text_clear(&input);
        text_printf(&input, "[%s,%s,%s,%s]", json, json, endings[i], json);
        size_t calls[2];
        for (side who = SHIM; who <= HOST; who++) {
            counter_init(&heap);
            observe(who, 0, input.bytes, input.len, &seen);
            calls[who] = heap.calls;
        }
        cr_assert(calls[SHIM] <= calls[HOST] || !parse_first(input.bytes, input.len), "%s",
                  endings[i]);
    }
    expect_path(FAST, 0, "[\"12:00:00 -0500\", -0.0]");
    text_free(&input);
    text_free(&seen);
}

Test(hooks, that_refuse_leave_the_verdict_to_the_host)
{
    for (size_t n = 1;; n++) {
        counter_init(&heap);
        heap.fail_at = n;
        heap.keep_failing = true;
        const size_t end = parse_first(json, sizeof json - 1);
        cr_assert_eq(heap.blocks, 0);
        if (heap.refusals == 0) {
            cr_assert(n > 10 && end == sizeof json - 1);
            break;
        }
        cr_assert_eq(end, 0);
        expect_counts(0, 1, json);
    }
}

Test(hooks, may_parse_too)
{
    text seen[2] = {{0}, {0}};
    observe(HOST, 0, json, sizeof json - 1, &seen[HOST]);
    parse_in_hook = true;
    observe(SHIM, 0, json, sizeof json - 1, &seen[SHIM]);
    cr_assert_str_eq(seen[SHIM].bytes, seen[HOST].bytes);
    expect_counts(2, 0, json);
    text_free(&seen[SHIM]);
    text_free(&seen[HOST]);
}
