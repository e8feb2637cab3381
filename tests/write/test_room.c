/* A value's text, made in the writer's own buffer. */
#include <criterion/criterion.h>
#include <string.h>

#include "model.h"
#include "support/allocator.h"

/* A string of `len` letters, whose room grows seven bytes at a time. */
static bool write_letters_in_place(jt_writer *w, size_t len)
{
    jt_write_room room;
    for (size_t done = 0; done < len + 2; done++) {
        if (done % 7 == 0 && !jt_writer_reserve(w, done + 7, done, &room))
            return false;
        room.start[done] = (char)(done == 0 || done == len + 1 ? '"' : 'a' + (done - 1) % 26);
    }
    return jt_writer_commit(w, len + 2) == JT_OK;
}

/* Returns how many of the strings were made in place. */
static size_t write_records_of_letters(jt_writer *w, bool in_place)
{
    static char letters[100000];
    for (size_t i = 0; i < sizeof letters; i++)
        letters[i] = (char)('a' + i % 26);
    size_t made = 0;
    for (size_t len = 0; len < sizeof letters; len += 1 + len / 3) {
        for (int i = 0; i < 4; i++) {
            if (i == 1)
                jt_write_begin_array(w);
            if (i == 3) {
                jt_write_begin_object(w);
                jt_write_key(w, "k");
            }
            if (in_place && write_letters_in_place(w, len))
                made++;
            else
                jt_write_stringn(w, letters, len);
        }
        jt_write_end_object(w);
        jt_write_end_array(w);
    }
    cr_assert_eq(jt_writer_finish(w, NULL), JT_OK);
    return made;
}

Test(room, gives_the_text_of_the_other_calls_in_every_place_and_destination)
{
    for (uint32_t n = 0; n < 3; n++) {
        const jt_write_options opt =
            write_options(JT_WRITE_LINES | (n == 2 ? JT_WRITE_TABS : 0), n);
        text got = {0};
        jt_writer *const plain = jt_writer_new(&opt, NULL), *const own = jt_writer_new(&opt, NULL);
        jt_writer *const passing = jt_writer_new_callback(collect, &got, &opt, NULL);
        write_records_of_letters(plain, false);
        const size_t all = write_records_of_letters(own, true);
        const size_t held_back = write_records_of_letters(passing, true);
        cr_expect(held_back > 40 && held_back < all, "%zu of %zu", held_back, all);
        cr_expect(jt_str_equals(jt_writer_text(plain), jt_writer_text(own).ptr));
        cr_expect(jt_str_equals(jt_writer_text(plain), got.bytes));
        jt_writer_free(plain);
        jt_writer_free(own);
        jt_writer_free(passing);
        text_free(&got);
    }
}

Test(room, tells_the_options_and_leaves_no_trace_until_the_commit)
{
    counter c;
    counter_init(&c);
    const jt_write_options opt = {JT_WRITE_ASCII, 1, &c.allocator, 50000};
    jt_writer *const w = jt_writer_new(&opt, NULL);
    jt_write_room room;
    jt_write_begin_array(w);
    cr_assert(jt_writer_reserve(w, 3000, 0, &room));
    cr_expect(room.size >= 3000 && room.depth == 1 && room.flags == opt.flags && room.indent == 1);
    memset(room.start, '!', room.size);
    cr_expect_not(jt_writer_reserve(w, 100000, 0, &room));
    cr_expect_not(jt_writer_reserve(w, SIZE_MAX, 0, &room));
    c.fail_at = c.calls + 1;
    cr_expect_not(jt_writer_reserve(w, 30000, 0, &room));
    jt_write_begin_object(w);
    cr_expect_not(jt_writer_reserve(w, 1, 0, &room));
    jt_write_end_object(w);
    jt_write_end_array(w);
    cr_assert_eq(jt_writer_finish(w, NULL), JT_OK);
    cr_expect_str_eq(jt_writer_text(w).ptr, "[\n {}\n]");
    cr_expect_not(jt_writer_reserve(w, 1, 0, &room));
    cr_expect_not(jt_writer_reserve(NULL, 1, 0, &room));
    jt_writer_free(w);
}

Test(room, a_commit_must_be_due_and_fit_the_room_and_the_limit)
{
    const jt_write_options opt = {.max_size = 3};
    jt_writer *const w = jt_writer_new(&opt, NULL);
    jt_write_room room;
    cr_assert(jt_writer_reserve(w, 4, 0, &room));
    const size_t lengths[] = {0, room.size + 1, SIZE_MAX, 4};
    for (size_t i = 0; i < 4; i++) {
        cr_expect_eq(jt_writer_commit(w, lengths[i]), i < 3 ? JT_ERR_ARGUMENT : JT_ERR_TOO_LARGE);
        jt_writer_reset(w);
    }
    jt_write_begin_object(w);
    cr_expect_eq(jt_writer_commit(w, 1), JT_ERR_ARGUMENT);
    jt_writer_free(w);
}
