/* The macros in a user's program, with the compilers that are at hand. */
#include <criterion/criterion.h>
#include <stdio.h>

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
                                        "JT_AS_DOUBLE_RANGE(sample, i64, 0, 1)",
                                        "JT_AS_OPEN_ENUM(sample, paint, color_names)",
                                        "JT_AS_ENUM(sample, ratio, color_names)"};
    for (size_t c = 0; c < 2; c++) {
        cr_assert(compiles(compilers[c], "JT_AS_BOOL(sample, flag)"), "%s", compilers[c]);
        for (size_t i = 0; i < sizeof wrong / sizeof wrong[0]; i++)
            cr_assert(!compiles(compilers[c], wrong[i]), "%s: %s", compilers[c], wrong[i]);
    }
}

static bool compiles_with_event(const char *compiler, const char *code)
{
    run_result r = run_shell("echo '%s' | %s -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion "
                             "-Wcast-qual -Werror -Iinclude -include tests/struct/event.h -",
                             code, compiler);
    const bool succeeded = r.status == 0;
    run_free(&r);
    return succeeded;
}

Test(macros, of_lists_maps_and_unions_check_their_types_too)
{
    static const char *const fields[] = {
        "JT_POINTER_FIELD(\"k\", event, tags, JT_AS_STR(event, tags[0]), JT_REQUIRED)", /* right */
        "JT_POINTER_FIELD(\"k\", event, tags, JT_AS_DOUBLE(event, tags[0]), JT_REQUIRED)",
        "JT_POINTER_FIELD(0, payment, as.last4, JT_AS_INTEGER(payment, as.last4[0]), JT_REQUIRED)",
        "JT_MAP_FIELD(\"k\", event, labels, rank, JT_AS_STR(label, name), JT_FULL, JT_REQUIRED)",
        "JT_UNION_FIELD(\"k\", JT_AS_ENUM(payment, by, method_names), method_names)",
        "JT_FIELD(\"k\", JT_AS_CUSTOM(event, color, card_fields), JT_REQUIRED)",
        "JT_FIELD(\"k\", JT_AS_STR(event, note), JT_NULLABLE(event, has_payment))"};
    for (size_t i = 0; i < 2 * sizeof fields / sizeof fields[0]; i++) {
        char code[256];
        snprintf(code, sizeof code, "extern const jt_field f; const jt_field f = %s;",
                 fields[i / 2]);
        cr_assert_eq(compiles_with_event(compilers[i % 2], code), i < 2, "%s", code);
    }
    for (size_t i = 0; i < 2; i++)
        cr_assert(compiles_with_event(compilers[i], "#include \"examples/chat.h\""), "%s",
                  compilers[i]);
    cr_assert(compiles_with_event(
        compilers[1], "enum class way : short { card, bank }; struct s { way one, *many; int n; };"
                      "extern constexpr jt_field t[] = {"
                      "JT_UNION_FIELD(\"a\", JT_AS_ENUM(s, one, method_names), method_cases),"
                      "JT_LIST_FIELD(\"b\", s, many, JT_AS_ENUM(s, many[0], method_names),"
                      "JT_AS_INTEGER(s, n), JT_REQUIRED)};"
                      "static_assert(t[0].value_.size_ == 2 && t[1].value_.size_ == 2);"));
}
