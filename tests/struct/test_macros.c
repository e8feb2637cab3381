/* The macros in a user's program, with the compilers that are at hand. */
#include <criterion/criterion.h>

#include "support/run.h"

static const char *const compilers[] = {"cc -std=c99 -x c", "c++ -std=c++17 -x c++"};

static bool compiles(const char *compiler, const char *storage)
{
    run_result r =
        run_shell("echo 'extern const char letters[2][8]; extern const jt_field t[];"
                  "const jt_field t[] = {JT_FIELD(\"k\", %s, JT_REQUIRED),"
                  "JT_FIELD(\"s\", JT_AS_STRUCT(sample, i8, sample_fields), JT_REQUIRED)};' | "
                  "%s -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Werror -Iinclude "
                  "-include tests/struct/sample.h -",
                  storage, compiler);
    const bool succeeded = r.status == 0;
    run_free(&r);
    return succeeded;
}

Test(macros, compile_only_for_a_member_of_the_right_type)
{
    static const char *const wrong[] = {"JT_AS_INTEGER(sample, ratio)",
                                        "JT_AS_INTEGER(sample, flag)",
                                        "JT_AS_DOUBLE(sample, i64)",
                                        "JT_AS_FLOAT(sample, ratio)",
                                        "JT_AS_ENUM(sample, paint, letters)",
                                        "JT_AS_BOOL(sample, u8)",
                                        "JT_AS_STR(sample, name)",
                                        "JT_AS_CHARS(sample, view.ptr)",
                                        "JT_AS_VALUE(sample, view)",
                                        "JT_AS_ENUM(sample, ratio, color_names)"};
    for (size_t c = 0; c < 2; c++) {
        cr_assert(compiles(compilers[c], "JT_AS_BOOL(sample, flag)"), "%s", compilers[c]);
        for (size_t i = 0; i < sizeof wrong / sizeof wrong[0]; i++)
            cr_assert(!compiles(compilers[c], wrong[i]), "%s: %s", compilers[c], wrong[i]);
    }
}
