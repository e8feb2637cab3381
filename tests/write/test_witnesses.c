/* The fast paths of writing change no text, so these tests look for their traces. */
#include "support/expect.h"
#include "write/output.h"

static size_t escapes;

static uint8_t *count_escapes(uint8_t *p, const uint8_t *bytes, const uint8_t *end, uint32_t flags)
{
    escapes++;
    return jt_escape_scalar(p, bytes, end, flags);
}

Test(witnesses, a_string_that_had_no_backslash_is_copied_unread)
{
    jt_doc *const doc =
        parse_valid("{\"a\":\"short\",\"b\":\"longer than the thirty-two bytes of one "
                    "move\",\"c\":\"\\n\",\"d\":[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]}",
                    0);
    jt_output out;
    cr_assert_eq(jt_output_open(&out, NULL, NULL, NULL, NULL, NULL), JT_OK);
    out.escape = count_escapes;
    cr_assert(jt_put_value(&out, out.cursor, jt_root(doc)));
    cr_expect_eq(escapes, 1);
    jt_output_close(&out);
    jt_doc_free(doc);
}

/* A vector is stored whole before its first byte is refused; the scalar code stores one word. */
Test(witnesses, an_output_escapes_with_the_vectors_of_its_kernel)
{
    uint8_t bytes[128], written[JT_ESCAPE_GROWTH * sizeof bytes + JT_ESCAPE_SLACK];
    memset(bytes, 'a', sizeof bytes);
    bytes[0] = 0xFF;
    for (size_t k = 0; jt_kernel_name(k); k++) {
        const jt_kernel *const kernel = jt_kernel_choose(jt_kernel_name(k), NULL);
        jt_output out;
        cr_assert_eq(jt_output_open(&out, kernel, NULL, NULL, NULL, NULL), JT_OK);
        written[15] = 0;
        cr_assert_null(out.escape(written, bytes, bytes + sizeof bytes, JT_WRITE_ASCII));
        cr_expect_eq(written[15] == 'a', strcmp(kernel->name, "scalar") != 0, "%s", kernel->name);
        jt_output_close(&out);
    }
}
