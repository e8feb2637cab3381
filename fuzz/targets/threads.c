/* A parse on several threads against one on a single thread. It takes tiny segments to matter. */
#include "schedule.h"
#include "support/compare.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    fuzz_draw_schedule(&c);
    jt_options one = fuzz_draw_options(&c);
    one.flags &= ~(JT_ALLOW_COMMENTS | JT_ONE_VALUE); /* these keep threads out */
    const uint32_t kernels = fuzz_simd_kernels();

    jt_options several = one;
    several.threads = 2 + fuzz_draw(&c, 4);
    several.kernel = jt_kernel_name(fuzz_draw(&c, kernels + !kernels));
    fuzz_expect_same(&c, "threads", compare_parses(c.text, c.len, &several, &one));
    fuzz_case_free(&c);
    return 0;
}
