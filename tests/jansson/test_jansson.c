/* What is Jansson's own. The tests in tests/shim are part of this suite too. */
#include <errno.h>
#include <unistd.h>

#include "shim/expect.h"
#include "shim/hooks.h"
#include "support/guard.h"
#include "ways.h"

void install_hooks(void *(*allocate)(size_t), void (*release)(void *))
{
    json_set_alloc_funcs(allocate, release);
}

Test(jansson, each_flag_opens_or_closes_the_fast_path)
{
    static const struct {
        unsigned flag;
        path with;
        const char *json;
    } cases[] = {
        {JSON_DECODE_ANY, FAST, "42"},
        {JSON_DISABLE_EOF_CHECK, FAST, "[1] x"},
        {JSON_ALLOW_NUL, FAST, "[\"\\u0000\"]"},
        {JSON_DECODE_INT_AS_REAL, FAST, "[18446744073709551616]"},
        {JSON_DECODE_INT_AS_REAL, FAST, "[-0]"},
        {JSON_REJECT_DUPLICATES, PASSED_ON, "[{\"a\":1,\"\\u0061\":2}]"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_path(cases[i].with, way_of(LOADS, cases[i].flag), cases[i].json);
        expect_path(cases[i].with == FAST ? PASSED_ON : FAST, way_of(LOADS, 0), cases[i].json);
    }
    expect_path(FAST, 0, "[-0.0, -0.5, 1e-0, \"a-0\"]");
}

Test(jansson, a_large_file_is_fast_through_each_function)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "\"0123456789abcdef\",", 8000);
    text_add(&json, "0]\n");
    for (entry e = LOADB; e < ENTRIES; e++) {
        if (e == LOADF_PIPE)
            continue;
        expect_path(FAST, way_of(e, 0), json.bytes);
        expect_path(FAST, way_of(e, JSON_DISABLE_EOF_CHECK), json.bytes);
    }
    text_free(&json);
}

Test(jansson, bad_arguments_draw_the_hosts_errors)
{
    json_error_t error;
    cr_assert(!json_loads(NULL, 0, &error) && strstr(error.text, "wrong arguments"));
    cr_assert(!json_loadb(NULL, 3, 0, &error) && strstr(error.text, "wrong arguments"));
    cr_assert(!json_loadf(NULL, 0, &error) && strstr(error.text, "wrong arguments"));
    cr_assert(!json_loadfd(-1, 0, &error) && strstr(error.text, "wrong arguments"));
    cr_assert(!json_load_file(NULL, 0, &error) && strstr(error.text, "wrong arguments"));
    cr_assert(!json_load_file("/no/such/file", 0, &error) && errno == ENOENT);
    cr_assert_eq(json_error_code(&error), json_error_cannot_open_file);
    cr_assert_str_eq(error.source, "/no/such/file");
}

Test(jansson, standard_input_is_named_so)
{
    cr_assert_eq(dup2(file_holding("", "[1][2]", 6), STDIN_FILENO), STDIN_FILENO);
    json_error_t error;
    new_counts();
    json_decref(json_loadfd(STDIN_FILENO, JSON_DISABLE_EOF_CHECK, &error));
    cr_assert_str_eq(error.source, "<stdin>");
    json_decref(json_loadf(stdin, 0, &error));
    cr_assert_str_eq(error.source, "<stdin>");
    expect_counts(2, 0, "stdin");
}

/* The suite is linked with --wrap=explicit_bzero. */
static const char secret[] = "open sesame";
static size_t secrets_wiped;

void __wrap_explicit_bzero(void *block, size_t size)
{
    secrets_wiped += memmem(block, size, secret, sizeof secret - 1) != NULL;
    memset(block, 0, size);
}

static void release(void *block)
{
    free(block);
}

Test(jansson, with_hooks_the_text_and_the_tape_are_wiped_after_each_call)
{
    const char json[] = "[\"\\nopen sesame\"]";
    const int fd = file_holding("", json, sizeof json - 1);
    json_set_alloc_funcs(malloc, release);
    json_decref(json_load_file(path_of(fd), 0, NULL));
    cr_assert_eq(secrets_wiped, jt_shim_vouched_version() ? 2 : 0);
}

/* The string has no NUL before the guard page, so a strlen would fault. */
Test(jansson, a_value_in_a_long_string_costs_only_its_own_length)
{
    text json = {0};
    text_repeat(&json, "[1] ", 1 << 16);
    guard pages = guard_new(json.len);
    const char *const string = guard_place(&pages, json.bytes, json.len, GUARD_AFTER);
    new_counts();
    json_t *const first = json_loads(string, JSON_DISABLE_EOF_CHECK, NULL);
    cr_assert_eq(json_array_size(first), 1);
    cr_assert_null(json_loads(string, 0, NULL));
    expect_counts(1, 1, "long");
    json_decref(first);
    guard_free(&pages);
    text_free(&json);
}
