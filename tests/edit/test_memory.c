/* Running out of memory at every point, and the bounds on memory. */
#include "edit/helpers.h"
#include "jtape/search.h"
#include "support/compare.h"
#include "support/starve.h"
#include "support/text.h"

typedef jt_status edit_fn(jt_doc *doc, jt_value argument);

static void add_members(text *t, size_t count, const char *value)
{
    for (size_t i = 0; i < count; i++)
        text_printf(t, "\"k%zu\":%s,", i, value);
}

static void add_nest(text *t, size_t depth)
{
    text_repeat(t, "{\"n\":", depth);
    text_add(t, "[18446744073709551615,1e999,\"s\"]");
    text_repeat(t, ",\"m\":0}", depth);
}

/* With a large object, a repeated key, and more depth than a stack holds without allocating. */
static text subject(void)
{
    text t = {0};
    text_add(&t, "{\"twice\":1,\"list\":[1,2,3],\"wide\":{");
    add_members(&t, 60, "0");
    text_add(&t, "\"k0\":1},\"twice\":2,\"same\":{");
    text_repeat(&t, "\"k\":0,", 40);
    text_printf(&t, "\"k\":1%0300d},\"deep\":", 0);
    add_nest(&t, 70);
    text_add(&t, "}");
    return t;
}

/* More than any edit below takes from the arena. */
enum { AMPLE = 1 << 16 };

typedef struct trial {
    edit_fn *edit;
    text json;
    jt_doc *argument, *before, *after;
} trial;

static void *(*allocate_counted)(void *context, size_t size);
static bool refuses_slabs;

static void *allocate_but_for_slabs(void *context, size_t size)
{
    return refuses_slabs && size == JT_SMALLEST_SLAB ? NULL : allocate_counted(context, size);
}

static void expect_memory(const jt_doc *doc, jt_memory expected)
{
    const jt_memory now = jt_doc_memory(doc);
    cr_assert(now.used == expected.used && now.reserved == expected.reserved,
              "%zu of %zu, and not %zu of %zu", now.used, now.reserved, expected.used,
              expected.reserved);
}

/*
 * Edits a fresh document whose arena has `bytes` left, and whose allocator grants `calls` calls. If
 * those are ample, it grants no slab. True if that was enough.
 */
static bool is_enough(const trial *t, size_t bytes, size_t calls)
{
    counter memory;
    counter_init(&memory);
    allocate_counted = memory.allocator.allocate;
    memory.allocator.allocate = allocate_but_for_slabs;
    const jt_options opt = counter_options(&memory);
    jt_doc *const doc = jt_parse(t->json.bytes, t->json.len, &opt, NULL);
    cr_assert(doc);
    doc->builder.arena.next = jt_arena_allocate(&doc->builder.arena, AMPLE);
    doc->builder.arena.left = AMPLE;
    /* An edit takes another path in a list, and is taken back in another way after the first. */
    if ((bytes / 8 + calls) % 2) {
        const jt_value wide = jt_get(jt_root(doc), "wide"), list = jt_get(jt_root(doc), "list");
        jt_append(doc, list, jt_make_null());
        jt_set(doc, wide, "brief", jt_make_null());
        cr_assert(!jt_remove_at(doc, list, 3) && !jt_remove(doc, wide, "brief"));
    }
    starve(doc, &memory, bytes, calls);

    refuses_slabs = calls == AMPLE;
    const jt_status status = t->edit(doc, jt_root(t->argument));
    refuses_slabs = false;
    stop_starving(&memory);
    if (status) {
        cr_assert_eq(status, JT_ERR_NO_MEMORY);
        cr_assert_null(compare_values(jt_root(doc), jt_root(t->before), 0));
        cr_assert_eq(t->edit(doc, jt_root(t->argument)), JT_OK);
    }
    cr_assert_null(compare_values(jt_root(doc), jt_root(t->after), 0));
    jt_doc_free(doc);
    cr_assert_eq(memory.blocks, 0);
    return status == JT_OK;
}

/* Refuses each piece of the arena in turn, and then each call to the allocator. */
static void sweep(edit_fn *edit, const char *argument)
{
    const uint32_t flags = JT_COPY_INPUT | JT_KEEP_SPANS;
    trial t = {.edit = edit, .json = subject(), .argument = parse_with(argument, flags)};
    t.before = parse(t.json.bytes);
    t.after = parse(t.json.bytes);
    cr_assert_eq(edit(t.after, jt_root(t.argument)), JT_OK);
    size_t bytes = 0;
    for (; !is_enough(&t, bytes, AMPLE); bytes += 8)
        cr_assert_lt(bytes, AMPLE);
    cr_assert_gt(bytes, 0);
    for (size_t room = 0; room < 2; room++)
        for (size_t calls = 0; !is_enough(&t, 8 * room, calls); calls++)
            cr_assert_lt(calls, 100);
    jt_doc_free(t.after);
    jt_doc_free(t.before);
    jt_doc_free(t.argument);
    text_free(&t.json);
}

static jt_status set_new_key(jt_doc *doc, jt_value v)
{
    return jt_status_of(jt_set(doc, jt_get(jt_root(doc), "wide"), "new", jt_make_copy(v)));
}

static jt_status set_repeated_key(jt_doc *doc, jt_value v)
{
    return jt_status_of(jt_set(doc, jt_root(doc), "twice", jt_make_copy(v)));
}

static jt_str string_of(jt_value v)
{
    jt_str string = {NULL, 0};
    jt_as_string(v, &string);
    return string;
}

static jt_status insert_own_root(jt_doc *doc, jt_value pointer)
{
    const jt_item root = jt_make_copy(jt_root(doc));
    return jt_status_of(jt_insert_pointer(doc, jt_root(doc), string_of(pointer).ptr, root));
}

static jt_status set_string(jt_doc *doc, jt_value v)
{
    const char *const string = string_of(v).ptr;
    return jt_status_of(jt_set(doc, jt_get(jt_root(doc), "wide"), string, jt_make_string(string)));
}

static jt_status append_string(jt_doc *doc, jt_value v)
{
    const jt_item item = jt_make_string(string_of(v).ptr);
    return jt_status_of(jt_append(doc, jt_get(jt_root(doc), "list"), item));
}

static jt_status move_member(jt_doc *doc, jt_value key)
{
    const jt_item item = jt_make_move(jt_get(jt_root(doc), string_of(key).ptr));
    return jt_status_of(jt_set(doc, jt_get(jt_root(doc), "wide"), "k0", item));
}

static jt_status detach_member(jt_doc *doc, jt_value key)
{
    return jt_status_of(
        jt_new_detached(doc, jt_make_move(jt_get(jt_root(doc), string_of(key).ptr))));
}

static jt_status remove_key(jt_doc *doc, jt_value key)
{
    return jt_remove(doc, jt_get(jt_root(doc), "wide"), string_of(key).ptr);
}

static jt_status merge(jt_doc *doc, jt_value v)
{
    return jt_merge_patch(doc, jt_root(doc), v);
}

static jt_status merge_own_part(jt_doc *doc, jt_value key)
{
    return merge(doc, jt_get(jt_root(doc), string_of(key).ptr));
}

static jt_status patch(jt_doc *doc, jt_value v)
{
    return jt_patch(doc, jt_root(doc), v, NULL, NULL);
}

Test(memory, a_failed_edit_changes_nothing)
{
    sweep(set_new_key, "{\"a\":[\"b\",18446744073709551615,1e999,1.50,{}]}");
    sweep(set_repeated_key, "\"text\"");
    sweep(insert_own_root, "\"/list/1\"");
    sweep(remove_key, "\"k0\"");
    sweep(set_string, "\"new\"");
    sweep(append_string, "\"new\"");
    sweep(move_member, "\"deep\"");
    sweep(detach_member, "\"deep\"");
}

Test(memory, a_failed_merge_changes_nothing)
{
    text t = {0};
    text_add(&t, "{\"twice\":null,\"list\":{\"a\":[1]},\"wide\":{");
    add_members(&t, 50, "null");
    add_members(&t, 20, "\"v\"");
    text_add(&t, "\"new\":1},\"deep\":");
    add_nest(&t, 35);
    text_add(&t, "}");
    sweep(merge, t.bytes);
    sweep(merge_own_part, "\"wide\"");
    text_free(&t);
}

Test(memory, a_failed_patch_changes_nothing)
{
    text t = {0};
    text_add(&t, "[{\"op\":\"move\",\"from\":\"/twice\",\"path\":\"/list/0\"},"
                 "{\"op\":\"copy\",\"from\":\"/list\",\"path\":\"/~0");
    text_repeat(&t, "long", 300);
    text_add(&t, "\"},");
    for (int i = 0; i < 20; i++)
        text_printf(&t, "{\"op\":\"move\",\"from\":\"/wide/k%d\",\"path\":\"/wide/m%d\"},", i, i);
    text_add(&t, "{\"op\":\"test\",\"path\":\"/same\",\"value\":{\"k\":1e300}},");
    text_add(&t, "{\"op\":\"test\",\"path\":\"/deep\",\"value\":");
    add_nest(&t, 70);
    text_add(&t, "},{\"op\":\"replace\",\"path\":\"\",\"value\":[\"all\"]}]");
    sweep(patch, t.bytes);
    text_free(&t);
}

Test(memory, a_failed_comparison_says_so)
{
    text json = {0};
    text_add(&json, "{");
    add_members(&json, 100, "[]");
    text_add(&json, "\"k0\":1}");
    counter memory;
    counter_init(&memory);
    const jt_options opt = counter_options(&memory);
    jt_doc *const a = jt_parse(json.bytes, json.len, &opt, NULL);
    jt_doc *const b = jt_parse(json.bytes, json.len, &opt, NULL);
    const size_t blocks = memory.blocks;
    bool same = false;
    size_t failures = 0;
    for (; !same; failures++) {
        memory.fail_at = memory.calls + failures + 1;
        const jt_status status = jt_equal(jt_root(a), jt_root(b), &same);
        cr_assert_eq(status, same ? JT_OK : JT_ERR_NO_MEMORY);
        cr_assert_eq(memory.blocks, blocks);
    }
    cr_assert_gt(failures, 2); /* of the table of keys and of the stack, and the success */
    jt_doc_free(a);
    jt_doc_free(b);
    text_free(&json);
}

static jt_doc *doublings(const char *pointer, size_t count)
{
    text t = {0};
    for (size_t i = 0; i < count; i++)
        text_printf(&t, "%c{\"op\":\"copy\",\"from\":\"%s\",\"path\":\"%s/-\"}", i ? ',' : '[',
                    pointer, pointer);
    text_add(&t, "]");
    jt_doc *const doc = parse_with(t.bytes, JT_COPY_INPUT);
    text_free(&t);
    return doc;
}

Test(memory, a_copy_counts_at_its_full_size)
{
    static const char *const forms[][2] = {{"[\"", "\"]"}, {"[\"\\n", "\"]"}, {"[{\"", "\":0}]"},
                                           {"[1", "]"},    {"[1.", "]"},      {"[1e999", "]"}};
    const jt_options opt = {.flags = JT_KEEP_SPANS, .max_memory = 1 << 20};
    jt_doc *const once = doublings("", 1);
    for (size_t i = 0; i < 2 * sizeof forms / sizeof *forms; i++) {
        text json = {0};
        text_add(&json, forms[i / 2][0]);
        text_repeat(&json, "0", i % 2 ? 1000 : 10000);
        text_add(&json, forms[i / 2][1]);
        jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
        jt_status status = JT_OK;
        for (int round = 0; !status && round < 12; round++)
            status = patch(doc, jt_root(once));
        cr_assert_eq(status, JT_ERR_MEMORY_LIMIT);
        char *const written = json_of(jt_root(doc));
        cr_assert(strlen(written) > opt.max_memory / 4 && strlen(written) < opt.max_memory);
        free(written);
        jt_doc_free(doc);
        text_free(&json);
    }
    jt_doc_free(once);
}

Test(memory, a_refused_patch_leaves_all_the_room_that_there_was)
{
    static const char zeros[800000];
    const char *const json = "{\"name\":\"Ada\",\"tags\":[1]}";
    const jt_options opt = {.max_memory = 1 << 20};
    jt_doc *const doc = jt_parse(json, strlen(json), &opt, NULL);
    jt_doc *const bomb = doublings("/tags", 30);
    for (size_t len = 8; len <= sizeof zeros; len *= 10) {
        const jt_memory before = jt_doc_memory(doc);
        cr_assert_eq(patch(doc, jt_root(bomb)), JT_ERR_MEMORY_LIMIT);
        expect_memory(doc, before);
        EXPECT_MADE(jt_set(doc, jt_root(doc), "note", jt_make_stringn(zeros, len)));
        cr_assert_eq(jt_remove(doc, jt_root(doc), "note"), JT_OK);
        expect_json(jt_root(doc), json);
    }
    jt_doc_free(bomb);
    jt_doc_free(doc);
}

/* Each would otherwise leave one more array with the room that it grew to. */
Test(memory, refused_patches_of_many_arrays_do_not_fill_the_document)
{
    enum { ARRAYS = 12, LIMIT = 1 << 18 };
    jt_doc *const doc = jt_doc_new(&(jt_options){.max_memory = LIMIT}, NULL);
    const jt_value root = jt_set_root(doc, jt_make_array());
    for (size_t i = 0; i < ARRAYS; i++)
        jt_append(doc, root, jt_make_array());
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "{\"op\":\"add\",\"path\":\"/-\",\"value\":0},", LIMIT / 16);
    json.bytes[json.len - 1] = ']';
    jt_doc *const additions = parse(json.bytes);
    const jt_memory before = jt_doc_memory(doc);
    for (size_t i = 0; i < ARRAYS; i++)
        cr_assert_eq(jt_patch(doc, jt_at(root, i), jt_root(additions), NULL, NULL),
                     JT_ERR_MEMORY_LIMIT);
    expect_memory(doc, before);
    jt_doc_free(additions);
    jt_doc_free(doc);
    text_free(&json);
}

Test(memory, search_and_iterators_outlive_what_edits_nothing)
{
    jt_doc *const doc = parse_with("{\"a\":\"pier\",\"b\":[1]}", JT_KEEP_SPANS);
    jt_doc *const patches =
        parse("[[{\"op\":\"remove\",\"path\":\"/a\"},{\"op\":\"no\"}],"
              "[{\"op\":\"test\",\"path\":\"/b\",\"value\":[1]}],{\"c\":null}]");
    const jt_value root = jt_root(doc);
    jt_search *const search = jt_search_new(doc, NULL, NULL);
    jt_matches *const matches = jt_search_find(search, "pier", 4, NULL, NULL);
    jt_iter it = jt_iterate(root);
    cr_assert(jt_next(&it));

    cr_assert_eq(jt_remove(doc, root, "password"), JT_ERR_NOT_FOUND);
    EXPECT_REASON(jt_set(doc, root, "\xFF", jt_make_null()), JT_ERR_ENCODING);
    cr_assert_eq(patch(doc, jt_at(jt_root(patches), 0)), JT_ERR_PATCH);
    cr_assert_eq(patch(doc, jt_at(jt_root(patches), 1)), JT_OK);
    cr_assert_eq(merge(doc, jt_at(jt_root(patches), 2)), JT_OK);

    jt_node node;
    jt_match match;
    cr_assert(jt_next(&it) && jt_str_equals(it.key, "b"));
    cr_assert(jt_node_at(doc, 6, &node) == JT_OK && jt_str_equals(node.text, "pier"));
    cr_assert(jt_matches_at(matches, 0, &match) == JT_OK && match.node.span.offset == 5);
    cr_assert_eq(jt_remove(doc, root, "a"), JT_OK);
    cr_assert_neq(jt_matches_at(matches, 0, &match), JT_OK);
    jt_matches_free(matches);
    jt_search_free(search);
    jt_doc_free(patches);
    jt_doc_free(doc);
}

Test(memory, max_memory_stops_a_patch_that_doubles_the_document)
{
    jt_doc *const bomb = doublings("", 64);
    counter memory;
    counter_init(&memory);
    jt_options opt = counter_options(&memory);
    opt.max_memory = 1 << 20;
    jt_doc *const doc = jt_parse("[0]", 3, &opt, NULL);
    cr_assert_eq(patch(doc, jt_root(bomb)), JT_ERR_MEMORY_LIMIT);
    cr_assert_leq(memory.peak, opt.max_memory);
    EXPECT_MADE(jt_append(doc, jt_root(doc), jt_make_int64(1)));
    expect_json(jt_root(doc), "[0,1]");
    jt_doc_free(doc);
    jt_doc_free(bomb);
}
