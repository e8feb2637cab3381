/* A caller's allocator is never called from two threads at once. */
#include <stdatomic.h>
#include <unistd.h>

#include "jtape/search.h"
#include "support/expect.h"

static atomic_size_t inside, overlaps;

/* It is slow, so that another thread comes meanwhile unless a lock keeps that out. */
static void *allocate_slowly(void *context, size_t size)
{
    (void)context;
    overlaps += inside++ > 0;
    usleep(2000);
    inside--;
    return malloc(size);
}

static void release(void *context, void *ptr, size_t size)
{
    (void)context, (void)size;
    overlaps += inside > 0;
    free(ptr);
}

Test(allocator, threads_of_a_parse_and_of_a_search_call_it_in_turn)
{
    text json = {0};
    text_add(&json, "[");
    for (size_t i = 0; i < 30000; i++)
        text_printf(&json, "\"text%200s\",", "");
    text_add(&json, "0]");
    const jt_allocator slow = {.allocate = allocate_slowly, .release = release};
    const jt_options opt = {
        .flags = JT_KEEP_SPANS, .threads = 3, .allocator = &slow, .gpu = JT_GPU_OFF};
    jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
    cr_expect_eq(atomic_exchange(&overlaps, 0), 0, "in the parse");
    jt_search *const search = jt_search_new(doc, NULL, NULL);
    jt_matches *const matches = jt_search_find(search, "text", 4, NULL, NULL);
    cr_expect_eq(jt_matches_count(matches), 30000);
    cr_expect_eq(overlaps, 0, "in the search");
    jt_matches_free(matches);
    jt_search_free(search);
    jt_doc_free(doc);
    text_free(&json);
}
