/* What is Jansson's own. The tests in tests/shim are part of this suite too. */
#include <errno.h>
#include <fcntl.h>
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

Test(jansson, a_stream_gives_its_values_one_by_one)
{
    enum { COUNT = 3000 };
    text lines = {0};
    for (int i = 0; i < COUNT; i++)
        text_printf(&lines, "[%d]\n", i);
    FILE *const stream = fdopen(file_holding("", lines.bytes, lines.len), "r");
    new_counts();
    for (int i = 0; i < COUNT; i++) {
        json_t *const line = json_loadf(stream, JSON_DISABLE_EOF_CHECK, NULL);
        cr_assert(line && json_integer_value(json_array_get(line, 0)) == i);
        json_decref(line);
    }
    cr_assert(!json_loadf(stream, JSON_DISABLE_EOF_CHECK, NULL) && feof(stream));
    expect_counts(COUNT, 1, "lines");
    fclose(stream);
    text_free(&lines);
}

Test(jansson, a_byte_that_was_pushed_back_counts)
{
    for (size_t flags = 0; flags <= JSON_DISABLE_EOF_CHECK; flags += JSON_DISABLE_EOF_CHECK) {
        FILE *const stream = fdopen(file_holding("", "  123 ", 6), "r");
        cr_assert(getc(stream) == ' ' && getc(stream) == ' ' && ungetc('-', stream) == '-');
        json_t *const number = json_loadf(stream, flags | JSON_DECODE_ANY, NULL);
        cr_assert_eq(json_integer_value(number), -123);
        json_decref(number);
        fclose(stream);
    }
}

/* The writer stays open, so a read past what Jansson needs would fail and mark the stream. */
Test(jansson, an_open_pipe_is_not_read_ahead)
{
    int ends[2];
    cr_assert(pipe2(ends, O_NONBLOCK) == 0 && write(ends[1], "[1] [x", 6) == 6);
    FILE *const stream = fdopen(ends[0], "r");
    json_t *const first = json_loadf(stream, JSON_DISABLE_EOF_CHECK, NULL);
    cr_assert(json_array_size(first) == 1 && !ferror(stream));
    cr_assert(write(ends[1], " rest", 5) == 5);
    cr_assert(!json_loadf(stream, 0, NULL) && !ferror(stream));
    json_decref(first);
    fclose(stream);
    close(ends[1]);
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
