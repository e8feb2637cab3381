/* The witness of the macro jt_set: a short key that is a literal never reaches jt_setn. */
#define jt_setn counted_setn
#include "edit/helpers.h"

static size_t general_calls;

jt_value counted_setn(jt_doc *doc, jt_value object, const char *key, size_t len, jt_item item)
{
    (void)len;
    general_calls++;
    return (jt_set)(doc, object, key, item);
}

Test(literal_keys, are_measured_and_checked_by_the_compiler)
{
#ifndef __OPTIMIZE__
    cr_skip_test("the macro needs the optimiser");
#endif
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_value object = jt_set_root(doc, jt_make_object());
    jt_set(doc, object, "order_count", jt_make_int64(1));
    cr_expect_eq(general_calls, 0);
    jt_set(doc, object, "needs\tan escape", jt_make_int64(2));
    cr_expect_eq(general_calls, 1);
    expect_json(object, "{\"order_count\":1,\"needs\\tan escape\":2}");
    jt_doc_free(doc);
}
