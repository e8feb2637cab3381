/* What is json-c's own. The tests in tests/shim are part of this suite too. */
#include <errno.h>
#include <stdio.h>

#include "shim/expect.h"
#include "ways.h"

Test(json_c, its_habits_that_are_certain_are_fast)
{
    expect_path(FAST, way_of(PARSE, 0), "null");
    expect_path(FAST, way_of(PARSE, 0), "[-0, 1.50, 18446744073709551615, \"\\u0000\"] and more");
    expect_path(FAST, way_of(PARSE, 0), "[\"\\ud83d\\ude00\", \"\xF0\x9D\xA0\x80\"]");
    expect_path(PASSED_ON, way_of(PARSE, 0), "[\"\\ud836\\udc00\"]");
    expect_path(PASSED_ON, way_of(BUFFER, 0), "42");
    expect_path(PASSED_ON, way_of(FROM_FD, 0), "null ");
    expect_path(FAST, way_of(BUFFER, SHALLOW), "[[[]]]");
    expect_path(PASSED_ON, way_of(FROM_FD_EX, SHALLOW), "[[[1]]]");
}

Test(json_c, a_buffer_padded_with_nuls_is_fast)
{
    static const char padded[4096] = "{\"keyslots\":{}}";
    new_counts();
    cr_assert_eq(parse_first(padded, sizeof padded), strlen(padded));
    expect_counts(1, 0, padded);
}

Test(json_c, a_tokener_in_mid_document_stays_with_the_host)
{
    json_tokener *const tok = json_tokener_new();
    new_counts();
    cr_assert_null(json_tokener_parse_ex(tok, "[", 1));
    cr_assert_null(json_tokener_parse_ex(tok, "[1]", 3));
    json_object *const tree = json_tokener_parse_ex(tok, "]", 1);
    cr_assert_str_eq(json_object_to_json_string_ext(tree, 0), "[[1]]");
    expect_counts(0, 3, "pieces");
    json_object_put(json_tokener_parse_ex(tok, "[2]", 3));
    expect_counts(1, 0, "whole");
    json_object_put(tree);
    json_tokener_free(tok);
}

Test(json_c, half_a_surrogate_pair_outlives_a_reset)
{
    text seen[2] = {{0}, {0}};
    for (side who = SHIM; who <= HOST; who++) {
        json_tokener *const tok = json_tokener_new();
        cr_assert_null(CALL(who, json_tokener_parse_ex)(tok, "\"\\ud800", 7));
        json_tokener_reset(tok);
        json_object *const tree = CALL(who, json_tokener_parse_ex)(tok, "[\"\\u0041\"]", -1);
        describe(tree, &seen[who]);
        json_object_put(tree);
        json_tokener_free(tok);
    }
    cr_assert_str_eq(seen[SHIM].bytes, seen[HOST].bytes);
    text_free(&seen[SHIM]);
    text_free(&seen[HOST]);
}

/* The shim fills tables itself, so they must bear all that json-c does with its own. */
static void edit_and_describe(json_object *tree, text *out)
{
    json_object *const object = json_object_array_get_idx(tree, 1);
    text_printf(out, "%d ", json_object_get_object(object)->size);
    json_object_object_del(object, "k0");
    for (int i = 3; i < 100; i += 2) {
        char key[16];
        snprintf(key, sizeof key, "k%d", i);
        json_object_object_add(object, key, json_object_new_int(-i));
    }
    json_object_array_add(tree, NULL);
    json_object_set_double(json_object_array_get_idx(tree, 2), 2.25);
    describe(tree, out);
    text_add(out, json_object_to_json_string(tree));
    json_object_put(tree);
}

Test(json_c, a_tree_can_be_edited_under_either_hash_function)
{
    text json = {0}, seen[2] = {{0}, {0}};
    for (int members = 0; members < 90; members++) {
        json_global_set_string_hash(members % 2 ? JSON_C_STR_HASH_PERLLIKE : JSON_C_STR_HASH_DFLT);
        text_clear(&json);
        text_add(&json, "[{},{");
        for (int i = 0; i < members; i++)
            text_printf(&json, "%s\"k%d\":%d", i ? "," : "", i, i);
        text_add(&json, "},1.50]");
        new_counts();
        for (side who = SHIM; who <= HOST; who++) {
            text_clear(&seen[who]);
            edit_and_describe(CALL(who, json_tokener_parse)(json.bytes), &seen[who]);
        }
        cr_assert_str_eq(seen[SHIM].bytes, seen[HOST].bytes);
        expect_counts(1, 0, json.bytes);
    }
    text_free(&json);
    text_free(&seen[SHIM]);
    text_free(&seen[HOST]);
}

Test(json_c, a_table_ends_at_the_hosts_size_however_often_keys_repeat)
{
    static const int cases[][2] = {{12, 11},     {12, 12},      {400, 3},      {5407, 5407},
                                   {5408, 5408}, {40000, 5407}, {40000, 6000}, {90000, 90000}};
    text json = {0};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        const int written = cases[c][0], different = cases[c][1];
        text_clear(&json);
        for (int i = 0; i < written; i++)
            text_printf(&json, "%c\"k%d\":%d", i ? ',' : '{', i % different, i);
        text_add(&json, "}");
        new_counts();
        json_object *const ours = new_tree(SHIM, json.bytes), *const hosts =
                                                                  new_tree(HOST, json.bytes);
        expect_counts(1, 0, json.bytes);
        cr_assert_eq(json_object_get_object(ours)->size, json_object_get_object(hosts)->size);
        cr_assert(json_object_equal(hosts, ours));
        cr_assert_str_eq(json_object_to_json_string(ours), json_object_to_json_string(hosts));
        free_tree(ours);
        free_tree(hosts);
    }
    text_free(&json);
}

Test(json_c, bad_arguments_draw_the_hosts_errors)
{
    json_tokener *const tok = json_tokener_new();
    cr_assert_null(json_tokener_parse_ex(tok, "[1]", -2));
    const enum json_tokener_error error = json_tokener_get_error(tok);
    cr_assert_null(CALL(HOST, json_tokener_parse_ex)(tok, "[1]", -2));
    cr_assert(error > json_tokener_continue && error == json_tokener_get_error(tok));
    json_tokener_free(tok);
    cr_assert(!json_object_from_file("/no/such/file") && errno == ENOENT);
    cr_assert(strstr(json_util_get_last_err(), "error opening file /no/such/file"));
    cr_assert(!json_object_from_fd(-1) && strstr(json_util_get_last_err(), "error reading fd -1"));
}
