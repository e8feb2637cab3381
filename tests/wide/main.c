/* Usage: check-wide [EFFORT [CHECK]]. It compares the wide engine with the oracle. */
#include <string.h>

#include "engine/dispatch.h"
#include "kernels/checks.h"
#include "support/files.h"
#include "wide/trial.h"

static void expect_passed(tally t)
{
    MUST(t.checked > 0 && t.failed == 0);
    texts_compared += t.checked;
}

/* The checks that every kernel gets, of the avx512 kernel's other engines too. */
static void check_as_any_kernel(void)
{
    const char *const suite = data_path("JSONTestSuite/test_parsing");
    for (jt_engine engine = JT_ENGINE_TWO_PASS; engine < JT_ENGINE_ANY; engine++) {
        jt_engine_prefer(engine);
        expect_passed(check_random_texts("avx512", 49 * effort));
        if (suite)
            expect_passed(check_json_test_suite("avx512", suite));
        if (effort > 1) {
            expect_passed(check_long_texts("avx512"));
            expect_passed(check_guarded_lengths("avx512"));
        }
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } checks[] = {
        {"cpu-features", check_cpu_features},
        {"every-byte", check_every_byte},
        {"utf8", check_utf8},
        {"backslash-runs", check_backslash_runs},
        {"guard-pages", check_guard_pages},
        {"batch-misses", check_batch_misses},
        {"numbers", check_numbers},
        {"number-forms", check_number_forms},
        {"vector-unescaping", check_vector_unescaping},
        {"escapes", check_escapes},
        {"damaged-tokens", check_damaged_tokens},
        {"window-ends", check_window_ends},
        {"depth-limit", check_depth_limit},
        {"large-containers", check_large_containers},
        {"random-documents", check_random_documents},
        {"choices", check_choices},
        {"trades", check_trades},
        {"threads-and-streams", check_threads_and_streams},
        {"resources", check_resources},
        {"as-any-kernel", check_as_any_kernel},
    };
    const jt_kernel *const kernel = jt_kernel_choose("avx512", NULL);
    if (!kernel || !jt_kernel_wide(kernel)) {
        fprintf(stderr, "this CPU cannot run the wide engine: try `make check-avx512`\n");
        return 1;
    }
    effort = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;
    size_t ran = 0;
    for (size_t i = 0; i < COUNT_OF(checks) && effort > 0; i++) {
        if (argc > 2 && strcmp(argv[2], checks[i].name) != 0)
            continue;
        jt_engine_prefer(JT_ENGINE_WIDE);
        texts_compared = 0;
        checks[i].run();
        printf("wide    %-20s %8zu cases\n", checks[i].name, texts_compared);
        fflush(stdout);
        ran += texts_compared > 0;
    }
    return ran ? 0 : 1;
}
