/* Large blocks get huge pages, and the program's own memory is left as it was. */
#include <criterion/criterion.h>
#include <string.h>

#include "jtape/write.h"
#include "mappings.h"
#include "os/heap.h"
#include "support/text.h"

static text ones(size_t count)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "1,", count - 1);
    text_add(&json, "1]");
    return json;
}

/* From the second round on, malloc would serve these sizes from its heap. */
Test(huge_pages, are_asked_for_only_while_a_document_lives)
{
    text json = ones(2000000);
    const size_t before = mapped_bytes_with_flag("hg");
    for (int round = 0; round < 4; round++) {
        jt_doc *const doc = jt_parse(json.bytes, json.len, NULL, NULL);
        cr_assert_eq(jt_size(jt_root(doc)), 2000000);
        cr_assert(mapped_bytes_with_flag("hg") > before || !large_blocks_are_mapped());
        size_t len;
        char *const written = jt_to_json(jt_root(doc), &len, NULL, NULL);
        jt_doc_free(doc);
        cr_assert_eq(mapped_bytes_with_flag("hg"), before);
        cr_assert(len == json.len && memcmp(written, json.bytes, len) == 0);
        free(written);
    }
    text_free(&json);
}

static void *allocate(void *context, size_t size)
{
    (void)context;
    return malloc(size);
}

static void release(void *context, void *block, size_t size)
{
    (void)context, (void)size;
    free(block);
}

Test(huge_pages, are_never_asked_for_in_a_callers_allocator)
{
    text json = ones(2000000);
    const size_t before = mapped_bytes_with_flag("hg");
    const jt_options opt = {.allocator = &(jt_allocator){.allocate = allocate, .release = release}};
    jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
    cr_assert(doc && mapped_bytes_with_flag("hg") == before);
    jt_doc_free(doc);
    text_free(&json);
}

Test(huge_pages, released_blocks_are_reused_up_to_a_bound)
{
    enum { BLOCKS = 2 * JT_LARGE_BYTES_KEPT / JT_LARGE_BLOCK };
    if (!large_blocks_are_mapped())
        return;
    const size_t before = mapped_bytes_with_flag("nh");
    char *blocks[BLOCKS];
    for (size_t i = 0; i < BLOCKS; i++) {
        blocks[i] = jt_large_allocate(JT_LARGE_BLOCK);
        blocks[i][0] = 'x';
    }
    for (size_t i = 0; i < BLOCKS; i++)
        jt_large_release(blocks[i], JT_LARGE_BLOCK);
    cr_assert_eq(mapped_bytes_with_flag("nh"), before + JT_LARGE_BYTES_KEPT);

    /* A new mapping would hold zeros. */
    char *const larger = jt_large_allocate(3 * JT_LARGE_BLOCK);
    cr_assert_eq(larger[0], 'x');
    larger[3 * JT_LARGE_BLOCK - 1] = 'y';
    jt_large_release(larger, 3 * JT_LARGE_BLOCK);
    cr_assert_null(jt_large_allocate(SIZE_MAX));
}

Test(huge_pages, a_block_keeps_its_bytes_as_it_becomes_large_and_small_again)
{
    static const size_t sizes[] = {JT_LARGE_BLOCK - 1, JT_LARGE_BLOCK, 3 * JT_LARGE_BLOCK + 1,
                                   JT_LARGE_BLOCK + 5, 100};
    text bytes = ones(2 * JT_LARGE_BLOCK);
    jt_heap heap;
    jt_heap_init(&heap, NULL, 0);
    char *block = NULL;
    size_t size = 0;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; size = sizes[i++]) {
        block = jt_heap_resize(&heap, block, size, sizes[i]);
        cr_assert(block && heap.held == sizes[i]);
        cr_assert_eq(memcmp(block, bytes.bytes, size < sizes[i] ? size : sizes[i]), 0);
        memcpy(block, bytes.bytes, sizes[i]);
        if (large_blocks_are_mapped()) /* a sanitizer would stop the program */
            cr_assert_null(jt_heap_resize(&heap, block, sizes[i], (size_t)1 << 60));
    }
    jt_heap_release(&heap, block, size);
    text_free(&bytes);
}
