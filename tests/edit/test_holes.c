/* Many scattered removals, which leave holes, among other edits. */
#include "edit/helpers.h"
#include "jtape/tape.h"
#include "support/generate.h"
#include "support/must.h"
#include "support/text.h"

TestSuite(holes, .timeout = 120);

static bool has_holes(jt_value v)
{
    return (*v.slot_ & JT_TAPE_FORM_MASK) == JT_TAPE_EDITED &&
           ((const jt_tape_edited *)jt_tape_body(*v.slot_))->holes;
}

/* The numbers below `count`: an array, or with `repeats` an object with each as a key so often. */
static jt_doc *numbered(size_t count, size_t repeats)
{
    text json = {0};
    for (size_t i = 0; i < count * (repeats ? repeats : 1); i++) {
        text_add(&json, i ? "," : repeats ? "{" : "[");
        if (repeats)
            text_printf(&json, "\"%zu\":", i % count);
        text_printf(&json, "%zu", i % count);
    }
    text_add(&json, repeats ? "}" : "]");
    jt_doc *const doc = parse_with(json.bytes, JT_COPY_INPUT);
    text_free(&json);
    return doc;
}

/* Each removal that leaves no hole moves many pointers, so their number bounds the time. */
Test(holes, few_scattered_removals_move_the_other_children)
{
    enum { COUNT = 40000, STRIDE = 7919 };
    for (size_t repeats = 0; repeats < 3; repeats++) {
        jt_doc *const doc = numbered(COUNT, repeats);
        const jt_value root = jt_root(doc);
        size_t moving = 0;
        for (size_t i = 0; i < COUNT; i++) {
            char key[24];
            snprintf(key, sizeof key, "%zu", i * STRIDE % COUNT);
            moving += !has_holes(root) && jt_size(root) > 2000;
            MUST(!(repeats ? jt_remove(doc, root, key)
                           : jt_remove_at(doc, root, i * STRIDE % jt_size(root))));
        }
        cr_assert(jt_size(root) == 0 && !has_holes(root));
        cr_assert_lt(moving, COUNT / 40);
        jt_doc_free(doc);
    }
}

Test(holes, a_few_removals_leave_none)
{
    jt_doc *const doc = numbered(10000, 0);
    cr_assert(!jt_remove_at(doc, jt_root(doc), 5000) && !jt_remove_at(doc, jt_root(doc), 5000));
    cr_assert(!has_holes(jt_root(doc)));
    jt_doc_free(doc);
}

enum { FIRST_COUNT = 3000, MOST = 20000 };

typedef struct numbers {
    size_t count, next;
    size_t values[MOST];
} numbers;

static void expect_numbers(jt_value v, const numbers *n)
{
    MUST(jt_size(v) == n->count);
    size_t i = 0;
    for (jt_iter it = jt_iterate(v); jt_next(&it); i++)
        MUST(
            jt_uint64_or(it.value, SIZE_MAX) == n->values[i] &&
            jt_at(v, i).slot_ == it.value.slot_ &&
            (!it.key.ptr || i % 500 || jt_getn(v, it.key.ptr, it.key.len).slot_ == it.value.slot_));
    MUST(i == n->count);
}

/* Adds an operation and a comma to `patch`, and carries it out on `n`. */
static void draw_operation(rng *r, numbers *n, bool object, bool removes, text *patch)
{
    if (removes && n->count > 0) {
        const size_t i = rng_below(r, n->count--);
        text_printf(patch, "{\"op\":\"remove\",\"path\":\"/%zu\"},", object ? n->values[i] : i);
        memmove(n->values + i, n->values + i + 1, (n->count - i) * sizeof *n->values);
        return;
    }
    const size_t places[] = {0, n->count, rng_below(r, n->count + 1)};
    const size_t i = object ? n->count : RNG_PICK(r, places);
    text_printf(patch, "{\"op\":\"add\",\"path\":\"/%zu\",\"value\":%zu},", object ? n->next : i,
                n->next);
    memmove(n->values + i + 1, n->values + i, (n->count++ - i) * sizeof *n->values);
    n->values[i] = n->next++;
}

Test(holes, patches_keep_the_order_or_are_undone)
{
    static numbers kept, tried;
    rng r = {5};
    for (size_t object = 0; object < 2; object++) {
        jt_doc *const doc = numbered(FIRST_COUNT, object);
        const jt_value root = jt_root(doc);
        kept.count = kept.next = FIRST_COUNT;
        for (size_t i = 0; i < FIRST_COUNT; i++)
            kept.values[i] = i;
        size_t rounds_with_holes = 0;
        for (size_t round = 0; round < 300; round++) {
            tried = kept;
            const size_t removals_in_8 = rng_below(&r, 7) + (kept.count > FIRST_COUNT ? 2 : 0);
            text json = {0};
            text_add(&json, "[");
            for (size_t left = 1 + rng_below(&r, round % 8 ? 200 : 4000); left > 0; left--)
                draw_operation(&r, &tried, object, rng_below(&r, 8) < removals_in_8, &json);
            const bool fails = rng_one_in(&r, 2);
            json.len -= !fails;
            text_add(&json, fails ? "null]" : "]");
            jt_doc *const patch = parse(json.bytes);
            const size_t used = jt_doc_memory(doc).used;
            MUST(jt_patch(doc, root, jt_root(patch), NULL, NULL) == (fails ? JT_ERR_PATCH : JT_OK));
            MUST(!fails || jt_doc_memory(doc).used <= used);
            if (!fails)
                kept = tried;
            expect_numbers(root, &kept);
            rounds_with_holes += has_holes(root);
            jt_doc_free(patch);
            text_free(&json);
        }
        cr_assert_gt(rounds_with_holes, 30);
        jt_doc_free(doc);
    }
}

Test(holes, a_full_document_can_still_be_emptied)
{
    jt_doc *const doc = jt_doc_new(&(jt_options){.max_memory = 1 << 20}, NULL);
    const jt_value array = jt_set_root(doc, jt_make_array());
    const jt_value filler = jt_append(doc, array, jt_make_array());
    for (int i = 0; i < 5000; i++)
        jt_append(doc, array, jt_make_null());
    static const char zeros[1 << 20];
    for (size_t len = sizeof zeros; len > 0; len /= 2)
        jt_append(doc, filler, jt_make_stringn(zeros, len));
    while (jt_size(array) > 1)
        cr_assert_eq(jt_remove_at(doc, array, jt_size(array) / 2), JT_OK);
    jt_doc_free(doc);
}
