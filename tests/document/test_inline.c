/* The inline accessors must pass the tests of the exported ones. */
#define JT_INLINE
#include "test_values.c" // NOLINT(bugprone-suspicious-include)

Test(inline_values, are_the_ones_under_test)
{
    cr_assert_eq(&jt_at, &jt_inline_at);
}
