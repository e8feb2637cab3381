/* The fast paths of decoding change no result, so these tests look for their traces. */
#include "struct/decoding.h"
#include "struct/sample.h"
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
    static jt_call_room room;
    jt_walker w = {.tables = jt_call_room_open(&room, true)};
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

static jt_decoder *direct_decoder(void)
{
    if (!jt_kernel_name(1) ||
        !strcmp(getenv("JTAPE_KERNEL") ? getenv("JTAPE_KERNEL") : "", "scalar"))
        cr_skip_test("the scalar kernel has no direct route");
    return jt_decoder_new(point_fields, NULL, NULL);
}

static jt_guess *first_guess(const jt_decoder *decoder)
{
    return &decoder->guesses[decoder->codec->plan.root.by.layout->first / sizeof(jt_guess)];
}

/* Each way is proved by spoiling the codec or the guess, so that no other can give the result. */
Test(witnesses, the_direct_route_finds_keys_by_shortcuts_and_by_learned_guesses)
{
    jt_decoder *const decoder = direct_decoder();
    cr_assert(decoded_x(decoder, "{'x':1,'y':2}") == 1 && first_guess(decoder)->hits == 1);
    jt_name *const keys = decoder->codec->root->keys.all;
    keys[0].len = keys[1].len = 99;
    cr_assert_eq(decoded_x(decoder, "{ 'x':1, 'y':2}"), 1);
    first_guess(decoder)->gap.bytes[strlen("{ '")] = 'z';
    cr_expect_eq(decoded_x(decoder, "{ 'z':3, 'y':2}"), 3);
    jt_decoder_free(decoder);
}

Test(witnesses, unknown_keys_are_passed_without_a_lookup)
{
    jt_decoder *const decoder = direct_decoder();
    jt_names_add(&decoder->codec->root->keys, 1, "other");
    cr_assert_eq(decoded_x(decoder, "{'x':1,'other':'a','other':[],'y':2}"), 1);
    jt_decoder_free(decoder);
}

Test(witnesses, a_guess_stays_if_it_is_mostly_right_and_backs_off_if_it_is_not)
{
    jt_decoder *const decoder = direct_decoder();
    const jt_guess *const guess = first_guess(decoder);
    for (size_t i = 0; i < 1000; i++)
        decoded_x(decoder, i % 5 ? "{'x':1,'y':2}" : "{'y':1,'x':2}");
    cr_assert(guess->gap.needed != UINT64_MAX && guess->step->number == 0);
    for (size_t i = 0; i < 200; i++) {
        char json[64];
        snprintf(json, sizeof json, "{%*s'x':1,'y':2}", (int)(i % 23), "");
        decoded_x(decoder, json);
    }
    cr_assert_eq(guess->gap.needed, UINT64_MAX);
    for (size_t i = 0; i < 1100; i++)
        decoded_x(decoder, "{'y':1,'x':2}");
    cr_assert(guess->gap.needed != UINT64_MAX && guess->step->number == 1);
    jt_decoder_free(decoder);
}

/* A value's handler takes its usual form. The slow path, spoiled here, would decline. */
Test(witnesses, usual_values_are_taken_by_their_handlers)
{
    jt_decoder_free(direct_decoder());
    jt_decoder *const decoder = jt_decoder_new(sample_fields, NULL, NULL);
    for (const jt_layout *l = decoder->codec->plan.root.by.layout; l; l = l->next)
        for (size_t i = 0; i < l->count; i++)
            l->steps[i].action = JT_READ_NOTHING;
    const char *const json =
        requoted("{'i8':-1,'u16':2,'i32':-3,'u32':4,'i64':-5,'u64':6,'percent':7,'ratio':-0.5,"
                 "'flag':true,'view':'a','name':'b','paint':'red','best':{'qty':1},"
                 "'items':[{'qty':1},{'qty':2}],'point':[1,2.5]}");
    sample s;
    cr_assert(!jt_decode_text(decoder, json, strlen(json), &s, NULL) &&
              jt_decoder_went_direct(decoder));
    jt_decoder_free(decoder);
}
