/* Texts past 4 GiB. They take PoCL some minutes: make test-gpu-huge */
#include <sys/mman.h>

#include "setup.h"

#define PIECE (MIB)
#define PIECES (4096 + 40)

TestSuite(huge, .init = set_up);

/* The pieces are alike, but each has its own number. */
static char *huge_text(const text *element)
{
    char *const all =
        mmap(NULL, PIECES * PIECE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert_neq(all, MAP_FAILED);
    madvise(all, PIECES * PIECE, MADV_HUGEPAGE);
    for (size_t i = 0; i < PIECES; i++) {
        char *const piece = memset(all + i * PIECE, ' ', PIECE);
        const int len = sprintf(piece, "%c[\"%zu\",\"%5000zu\",", i ? ',' : '[', i, i);
        memcpy(piece + len, element->bytes, element->len);
        piece[PIECE - 2] = ']';
    }
    all[PIECES * PIECE - 1] = ']';
    return all;
}

Test(huge, the_tape_the_index_and_an_error_past_4_gib)
{
    if (!getenv("JTAPE_TEST_HUGE"))
        cr_skip_test("needs JTAPE_TEST_HUGE=1");
    const size_t len = PIECES * PIECE;
    text element = plain_text(50000);
    char *const all = huge_text(&element);

    jt_options opt = with_gpu(JT_GPU_OFF, 0);
    jt_doc *const expected = jt_doc_new(&opt, NULL);
    cr_assert_eq(jt_parse_into(expected, all, len, NULL), JT_OK);
    opt.gpu = JT_GPU_ON;
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    for (size_t round = 0; round < 2; round++) {
        cr_assert_eq(jt_parse_into(doc, all, len, NULL), JT_OK);
        cr_assert_eq(jt_doc_gpu_report(doc).tape_bytes, len);
        cr_assert_null(compare_values(jt_root(doc), jt_root(expected), COMPARE_ROUNDING));
    }

    opt.flags = JT_KEEP_SPANS;
    jt_doc *const indexed = jt_parse(all, len, &opt, NULL);
    cr_assert_eq(jt_doc_gpu_report(indexed).bytes, len);
    cr_assert_null(compare_values(jt_root(indexed), jt_root(expected), COMPARE_ROUNDING));
    jt_doc_free(indexed);

    all[len - PIECE / 2] = ':';
    jt_error err;
    cr_assert_eq(jt_parse_into(doc, all, len, &err), JT_ERR_SYNTAX);
    cr_assert_eq(err.offset, len - PIECE / 2);
    cr_assert_leq(driver.peak, JT_GPU_DEFAULT_BUDGET / 2);
    jt_doc_free(doc);
    jt_doc_free(expected);
    munmap(all, len);
    text_free(&element);
}
