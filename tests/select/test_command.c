/* `get` and `query` select by themselves. That must show in their memory, and in nothing else. */
#include <unistd.h>

#include "select/helpers.h"

#include "cli/expect.h"

static void write_long_document(void)
{
    text json = long_document(UNLESS_SANITIZED(4000000, 1500000));
    given("f", json.bytes);
    json.bytes[json.len - 2000] = '\1';
    given("bad", json.bytes);
    text_free(&json);
}

TestSuite(command, .init = write_long_document);

Test(command, needs_less_memory_than_the_text)
{
    if (!has_simd())
        cr_skip_test("only the scalar kernel runs here");
    expect("jtape get --max-memory 1M /meta/id f", 0, "7\n", "");
    expect("cat f | jtape get --max-memory 1M /data/3/x", 0, "3.25\n", "");
    expect("cat f | jtape query --max-memory 1M --where '@.meta.id == 7' '$.data[1].n'", 0, "1\n",
           "");
    expect("jtape get --max-memory 1M /data f", 2, "", "jtape: f: *memory*");
}

/* --reject-duplicates makes it a whole parse. */
static void expect_as_whole(const char *command, const char *operands)
{
    text script = {0};
    text_printf(&script, "jtape %s --reject-duplicates %s", command, operands);
    run_result whole = run_script(script.bytes);
    text_clear(&script);
    text_printf(&script, "jtape %s %s", command, operands);
    run_result picked = run_script(script.bytes);
    cr_expect(whole.status == picked.status && whole.out.len + whole.err.len > 0 &&
                  strcmp(whole.out.bytes, picked.out.bytes) == 0 &&
                  strcmp(whole.err.bytes, picked.err.bytes) == 0,
              "%s: %.300s%.300s", script.bytes, picked.out.bytes, picked.err.bytes);
    run_free(&whole);
    run_free(&picked);
    text_free(&script);
}

Test(command, prints_what_a_whole_parse_would)
{
    static const char *const pointers[] = {
        "/data/x f",         "/data/- f",
        "/data/01 f",        "/data/99999999 f",
        "/meta/id/0 f",      "/data/2/0 f",
        "'/a\"\\' f",        "/meta/id bad",
        "--each /data /x f", "--each /data --entries /value/n f"};
    for (size_t i = 0; i < COUNT_OF(pointers); i++)
        expect_as_whole("get", pointers[i]);
    expect_as_whole("query", "--paths '$.data[?@.n > 9 && @.x < $.meta.id].kind' f");
    expect_as_whole("query", "-c '$.data[-3:]..n' f");
    expect_as_whole("query", "--each /data --where 'length(@) == 6' -e '$.n' f");
    expect_as_whole("query", "--each /data --where '@.x > 900' -r -e '$.n' -e '$.text' bad");
}

Test(command, the_manuals_example_prints_its_two_fields)
{
    given("tweets.json",
          "{\"statuses\":[{\"id\":1,\"x\":2,\"user\":{\"screen_name\":\"a\",\"y\":3}}]}");
    expect("\"$JTAPE_BUILD/examples/select\"", 0,
           "{\"statuses\":[{\"id\":1,\"user\":{\"screen_name\":\"a\"}}]}", "");
}

/* A selection would try the file's start, give up, and read it again. */
Test(command, reads_a_file_once_for_a_far_element_of_a_dense_array)
{
    enum { ELEMENTS = 4500000, LEAST_WINDOW = 256 << 10 };
    if (access("/proc/self/io", R_OK) != 0)
        cr_skip_test("this system does not count the bytes that a process reads");
    text json = {0}, script = {0};
    text_add(&json, "[");
    text_repeat(&json, "1,", ELEMENTS);
    text_add(&json, "2]");
    given("dense", json.bytes);
    text_printf(
        &script,
        "jtape get /%d dense && jtape query '$[%d]' dense && read -r name bytes </proc/$$/io "
        "&& [ $bytes -lt %zu ]",
        ELEMENTS, ELEMENTS - 1, 2 * json.len + LEAST_WINDOW);
    expect(script.bytes, 0, "2\n1\n", "");
    text_free(&script);
    text_free(&json);
}
