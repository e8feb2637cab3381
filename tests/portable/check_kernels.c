/*
 * Checks every kernel that this CPU runs, and needs only libc: for other CPUs and for emulators.
 * Its arguments, if any, are the kernels that the CPU is expected to have, fastest first.
 */
#include <string.h>

#ifndef ONLY_PUBLIC_API
#include "engine/dispatch.h"
#endif
#include "jtape.h"
#include "kernels/checks.h"
#include "support/files.h"

static bool report(const char *kernel, const char *check, tally t)
{
    printf("%-7s %-16s %7zu checks, %zu failed\n", kernel, check, t.checked, t.failed);
    fflush(stdout);
    return t.checked > 0 && t.failed == 0;
}

static bool kernels_are(char *const *names)
{
    size_t i = 0;
    while (names[i] && jt_kernel_name(i) && strcmp(names[i], jt_kernel_name(i)) == 0)
        i++;
    return !names[i] && !jt_kernel_name(i);
}

int main(int argc, char **argv)
{
    const char *const suite = data_path("JSONTestSuite/test_parsing");
    bool passed = true;
    const char *kernel;
    for (size_t k = 0; (kernel = jt_kernel_name(k)); k++) {
        passed &= report(kernel, "random texts", check_random_texts(kernel, 2000));
        passed &= report(kernel, "long texts", check_long_texts(kernel));
        passed &= report(kernel, "guard pages", check_guarded_lengths(kernel));
        const bool is_scalar = strcmp(kernel, "scalar") == 0;
        passed &= report(kernel, "records", check_records(kernel, is_scalar ? NULL : "short", 60));
#ifndef ONLY_PUBLIC_API /* the short engine has taken most of those texts */
        if (!is_scalar) {
            jt_engine_prefer(JT_ENGINE_TWO_PASS);
            passed &= report(kernel, "two-pass", check_random_texts(kernel, 1000));
            passed &= report(kernel, "two-pass, guards", check_guarded_lengths(kernel));
            jt_engine_prefer(JT_ENGINE_SHAPE);
            passed &= report(kernel, "shape", check_records(kernel, "shape", 60));
            jt_engine_prefer(JT_ENGINE_ANY);
        }
#endif
        if (suite)
            passed &= report(kernel, "JSONTestSuite", check_json_test_suite(kernel, suite));
    }
    if (argc > 1 && !kernels_are(argv + 1)) {
        fprintf(stderr, "these are not the kernels that the arguments name\n");
        passed = false;
    }
    return passed ? 0 : 1;
}
