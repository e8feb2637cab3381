/* The fast paths of edits and comparisons change no result, so these tests look for their traces.
 */
#include "document/equal.h"
#include "edit/helpers.h"
#include "edit/list.h"
#include "support/allocator.h"
#include "support/text.h"

/* The keys are alike in length and at both ends, which is all that the quick hash reads. */
static jt_doc *object_of(size_t count, const jt_options *opt)
{
    text json = {0};
    for (size_t i = 0; i < count; i++)
        text_printf(&json, "%c\"head%06zutail\":%zu", i ? ',' : '{', i, i);
    text_add(&json, ",\"head000000tail\":-1}");
    jt_options own = opt ? *opt : (jt_options){0};
    own.flags |= JT_COPY_INPUT;
    jt_doc *const doc = jt_parse(json.bytes, json.len, &own, NULL);
    text_free(&json);
    return doc;
}

static size_t longest_cluster(const jt_members *m)
{
    size_t longest = 0;
    for (size_t i = 0, len = 0; i < m->capacity; i++) {
        len = m->cells[i] ? len + 1 : 0;
        longest = jt_max(longest, len);
    }
    return longest;
}

Test(witnesses, few_keys_take_no_memory_and_many_get_a_seeded_hash)
{
    enum { MANY = 5000 };
    static const size_t counts[] = {1, JT_FEW_MEMBERS - 1, JT_FEW_MEMBERS, MANY};
    for (size_t i = 0; i < JT_COUNT_OF(counts); i++) {
        jt_doc *const doc = object_of(counts[i], NULL);
        jt_heap heap;
        jt_heap_init(&heap, NULL, 0);
        jt_members m;
        jt_members_init(&m, &heap);
        cr_assert(jt_members_fill(&m, jt_root(doc)));
        cr_assert(m.count == counts[i] + 1 && m.distinct == counts[i]);
        for (size_t k = 0; k < m.count; k++)
            cr_assert_eq(jt_members_hide(&m, jt_at(jt_root(doc), k)), k == 0);
        cr_expect_eq(m.seed.k0 || m.seed.k1, m.count > JT_FEW_MEMBERS);
        cr_expect(m.count > JT_FEW_MEMBERS || heap.held == 0);
        cr_expect_lt(longest_cluster(&m), MANY / 5);
        jt_members_release(&m);
        cr_expect_eq(heap.held, 0);
        jt_doc_free(doc);
    }
}

Test(witnesses, an_object_that_is_often_edited_gets_a_table_of_keys)
{
    jt_doc *const doc = object_of(100, NULL);
    for (int i = 0; i < 2 * JT_SCANS_BEFORE_TABLE + 2; i++) {
        cr_assert(i > 1 || !jt_keys_table_of(*jt_root(doc).slot_));
        EXPECT_MADE(jt_set(doc, jt_root(doc), "head000007tail", jt_make_int64(i)));
    }
    cr_assert(jt_keys_table_of(*jt_root(doc).slot_));
    jt_doc_free(doc);
}

/* A draft puts a value's record after its child. The other paths make the value first. */
static bool was_drafted(jt_value v)
{
    const uint64_t word = *v.slot_;
    const void *const record =
        jt_tape_is_container(word) ? jt_tape_body(word) : jt_tape_record(word);
    return (uintptr_t)record > (uintptr_t)v.slot_;
}

Test(witnesses, additions_are_drafted)
{
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_value array = jt_set_root(doc, jt_make_array());
    const jt_value object = jt_append(doc, array, jt_make_object());
    const char *volatile const key = "not a literal";
    cr_expect(was_drafted(object));
    cr_expect(was_drafted(jt_append(doc, array, jt_make_string("\xC3\xA9"))));
    cr_expect(was_drafted(jt_set(doc, object, "literal", jt_make_string("text"))));
    cr_expect(was_drafted(jt_set(doc, object, key, jt_make_array())));
    cr_expect(!was_drafted(jt_set(doc, object, "\"", jt_make_string("text"))));
    jt_doc_free(doc);
}

/* Each logged step on a list ends its drafts, and only the direct path lets them start again. */
Test(witnesses, a_list_grows_and_is_searched_without_the_log)
{
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_value array = jt_set_root(doc, jt_make_array());
    const jt_value object = jt_append(doc, array, jt_make_object());
    size_t logged = 0;
    for (int i = 0; i < 2000; i++) {
        char key[32];
        snprintf(key, sizeof key, "a key that is long: %d", i);
        EXPECT_MADE(jt_set(doc, object, key, jt_make_null()));
        EXPECT_MADE(jt_append(doc, array, jt_make_null()));
        logged += jt_list_of(*object.slot_)->draft_limit == 0;
        cr_assert_geq(jt_list_of(*array.slot_)->draft_limit, jt_size(array));
    }
    cr_expect_lt(logged, 50);
    jt_doc_free(doc);
}

static int64_t steps_to_compare(const jt_doc *a, const jt_doc *b)
{
    jt_heap heap;
    jt_heap_init(&heap, NULL, 0);
    int64_t work = INT64_MAX;
    jt_comparison c;
    jt_comparison_init(&c, &heap, &work);
    jt_are_equal(&c, jt_root(a), jt_root(b));
    cr_assert_eq(c.failure, JT_OK);
    jt_comparison_release(&c);
    return INT64_MAX - work;
}

Test(witnesses, the_smaller_object_bounds_a_comparison)
{
    jt_doc *const small = object_of(2, NULL), *const large = object_of(5000, NULL);
    cr_expect_lt(steps_to_compare(small, large), 50);
    cr_expect_lt(steps_to_compare(large, small), 50);
    cr_expect_eq(steps_to_compare(large, large), 1);
    jt_doc_free(small);
    jt_doc_free(large);
}

Test(witnesses, a_long_array_is_compared_without_memory)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "{\"a\":[1]},", 1000);
    text_add(&json, "0]");
    counter memory;
    counter_init(&memory);
    const jt_options opt = counter_options(&memory);
    jt_doc *const a = jt_parse(json.bytes, json.len, &opt, NULL), *const b = parse(json.bytes);
    const size_t calls = memory.calls;
    cr_expect(equal(jt_root(a), jt_root(b)) && memory.calls == calls);
    jt_doc_free(a);
    jt_doc_free(b);
    text_free(&json);
}
