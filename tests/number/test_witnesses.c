/*
 * The quick ways to read and print a double give what the exact ones do, and leave no trace. So
 * this file compiles copies of both, in which a name that only the exact way uses counts its uses.
 */
#include <criterion/criterion.h>

#include "counted_doubles.h"

#define jt_decimal_to_bits copy_of_decimal_to_bits
#define jt_decimal_text_to_bits copy_of_decimal_text_to_bits
#define jt_decimal_text_misleads copy_of_decimal_text_misleads
#define jt_read_not_finite copy_of_read_not_finite
#define jt_small_powers_of_ten copy_of_small_powers
#include "number/binary.h"
#include "number/decimal.h"

static size_t exact_steps;

#define jt_binary_of(bits) (exact_steps++, jt_binary_of(bits))
#include "number/decimal.c" /* NOLINT(bugprone-suspicious-include) */
#undef jt_binary_of

#undef jt_small_powers_of_ten
#define jt_small_powers_of_ten (exact_steps++, copy_of_small_powers)
#define jt_put_double copy_of_put_double
#define jt_put_fixed copy_of_put_fixed
#define jt_three_digits copy_of_three_digits
#include "number/print.c" /* NOLINT(bugprone-suspicious-include) */

enum { NUMBERS = 10000, RARELY = NUMBERS / 100 };

Test(witnesses, one_product_reads_nearly_every_double)
{
    for (uint64_t i = 1; i <= NUMBERS; i++)
        jt_decimal_to_bits(i * 1234567890123457, (int64_t)(i % 200) - 300);
    cr_expect_lt(exact_steps, RARELY);
    exact_steps = 0;
    static const char tie[] = "9007199254740993.000000000000000000001";
    jt_decimal_text_to_bits((const uint8_t *)tie, strlen(tie));
    cr_expect_gt(exact_steps, 0);
}

Test(witnesses, one_product_prints_nearly_every_double)
{
    uint8_t text[32];
    for (int i = 1; i <= NUMBERS; i++)
        jt_put_double(text, jt_bits_of(1 / (i + 0.37)));
    cr_expect_lt(exact_steps, RARELY);
    exact_steps = 0;
    jt_put_double(text, 1);
    cr_expect_gt(exact_steps, 0);
}

Test(witnesses, common_doubles_and_zeros_are_printed_in_batches_and_the_rest_singly)
{
#define LIST_COUNTER(name) count_doubles_##name,
    static count_doubles_fn *const counters[JT_KERNEL_COUNT] = {JT_EACH_SIMD_KERNEL(LIST_COUNTER)
                                                                    NULL};
    static const double values[] = {0.1, 0.0, -2.5, 1e300, 1e9, -0.0, 7, 1e-3, 0.3, 65.61};
    for (size_t k = 0; jt_kernel_name(k + 1); k++) {
        const doubles_printed printed =
            counters[jt_kernel_choose_id(jt_kernel_name(k), NULL)](values, JT_COUNT_OF(values));
        cr_expect_eq(printed.singly, printed.has_batches ? 2 : 7, "%s", jt_kernel_name(k));
        cr_expect_eq(printed.plainly, printed.has_batches ? 1 : 3, "%s", jt_kernel_name(k));
    }
}
