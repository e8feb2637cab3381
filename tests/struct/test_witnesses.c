/* The fast paths of decoding change no result, so these tests look for their traces. */
#include "struct/decoding.h"
#include "struct/walker.h"

typedef struct point {
    int64_t x, y;
} point;

typedef struct holder {
    point p;
} holder;

static const jt_field point_fields[] = {
    JT_FIELD("x", JT_AS_INTEGER(point, x), JT_REQUIRED),
    JT_FIELD("y", JT_AS_INTEGER(point, y), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};

static const jt_field holder_fields[] = {
    JT_FIELD("p", JT_AS_STRUCT(holder, p, point_fields), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};

/* The level that the walk left for the point, which is all zero if it opened none. */
static jt_struct_level level_of_point(const char *json)
{
    uint64_t room[64];
    jt_arena arena = {NULL, (uint8_t *)room, sizeof room};
    jt_walker w = {.arena = &arena};
    jt_doc *const doc = parse_valid(requoted(json), 0);
    holder h = {{0, 0}};
    cr_assert_eq(jt_decode_with(&w, jt_root(doc), holder_fields, &h, NULL), JT_OK);
    cr_assert(h.p.x == 1 && h.p.y == 2);
    jt_doc_free(doc);
    return w.first_levels[1];
}

Test(witnesses, a_flat_struct_in_the_order_of_its_table_opens_no_level)
{
    cr_expect_null(level_of_point("{'p':{'x':1,'y':2}}").base);
    cr_expect_not_null(level_of_point("{'p':{'y':2,'x':1}}").base);
}

Test(witnesses, keys_are_matched_through_an_index_and_plain_fields_stored_in_a_run)
{
    const jt_struct_level level = level_of_point("{'p':{'y':2,'x':1}}");
    cr_expect_eq(level.count, 2);
    cr_expect_null(level.field, "a field was taken by itself");
}

static int64_t decoded_x(jt_decoder *decoder, const char *json)
{
    point p = {0, 0};
    json = requoted(json);
    cr_assert_eq(jt_decode_text(decoder, json, strlen(json), &p, NULL), JT_OK);
    cr_assert(jt_decoder_went_direct(decoder));
    return p.x;
}

/* Each way is proved by spoiling the plan, so that only that way can find the key. */
Test(witnesses, the_direct_route_finds_keys_by_shortcuts_and_by_learned_guesses)
{
    jt_decoder *const decoder = jt_decoder_new(point_fields, NULL, NULL);
    if (!decoder->direct) {
        jt_decoder_free(decoder);
        cr_skip_test("the scalar kernel has no direct route");
    }
    jt_layout *const layout = decoder->plan.root.by.layout;
    memset(layout->keys.cells, 0, (layout->keys.mask + 1) * sizeof *layout->keys.cells);
    cr_assert_eq(decoded_x(decoder, "{ 'x':1, 'y':2}"), 1);
    cr_assert_eq(decoded_x(decoder, "{ 'x':2, 'y':2}"), 2);
    layout->first.gap.bytes[strlen("{ '")] = 'z';
    cr_expect_eq(decoded_x(decoder, "{ 'z':3, 'y':2}"), 3);
    jt_decoder_free(decoder);
}
