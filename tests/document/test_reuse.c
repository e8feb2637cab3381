/* What one parse leaves behind for the next: after failures, under a limit, and for a trim. */
#include <fcntl.h>
#include <unistd.h>

#include "support/allocator.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/rng.h"

enum { LARGE = 400000, LITTLE = 32768 }; /* a table of shapes fits in that */

static text array_of(const char *element, size_t size)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, element, size / strlen(element));
    text_add(&json, "7]");
    return json;
}

static const char *save_as_utf16(const text *ascii)
{
    text wide = {0};
    text_add(&wide, "\xFF\xFE");
    text_repeat(&wide, "  ", ascii->len);
    for (size_t i = 0; i < ascii->len; i++)
        memcpy(wide.bytes + 2 + 2 * i, (char[]){ascii->bytes[i], 0}, 2);
    const char *const path = scratch_file("wide.json", wide.bytes, wide.len);
    text_free(&wide);
    return path;
}

typedef enum source { FROM_MEMORY, FROM_FILE, FROM_UTF16_FILE } source;

static jt_status parse_from(jt_doc *doc, source from, const text *json)
{
    if (from == FROM_MEMORY)
        return jt_parse_into(doc, json->bytes, json->len, NULL);
    const int fd = open(from == FROM_FILE ? scratch_file("plain.json", json->bytes, json->len)
                                          : save_as_utf16(json),
                        O_RDONLY);
    const jt_status status = jt_parse_fd_into(doc, fd, NULL);
    close(fd);
    return status;
}

Test(reuse, a_trim_gives_back_the_tape_of_a_failed_parse)
{
    text json = array_of("0,", LARGE);
    jt_options opt = JT_OPTIONS_INIT;
    for (opt.max_memory = 0; opt.max_memory <= LARGE; opt.max_memory += LARGE)
        for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
            jt_doc *const doc = jt_doc_new(&opt, NULL);
            const size_t empty = jt_doc_memory(doc).reserved;
            cr_assert_eq(jt_parse_into(doc, json.bytes, json.len - 1, NULL),
                         opt.max_memory ? JT_ERR_MEMORY_LIMIT : JT_ERR_TRUNCATED);
            jt_doc_trim(doc);
            cr_assert_eq(jt_doc_memory(doc).reserved, empty);
            cr_assert_eq(jt_parse_into(doc, "[7]", 3, NULL), JT_OK);
            cr_assert(integer_is(jt_at(jt_root(doc), 0), 7));
            jt_doc_free(doc);
        }
    text_free(&json);
}

Test(reuse, a_trim_gives_back_what_a_failed_read_took)
{
    jt_options opt = JT_OPTIONS_INIT;
    opt.max_memory = LARGE;
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    const size_t empty = jt_doc_memory(doc).reserved;
    const int endless = open("/dev/zero", O_RDONLY);
    cr_assert_eq(jt_parse_fd_into(doc, endless, NULL), JT_ERR_MEMORY_LIMIT);
    close(endless);
    jt_doc_trim(doc);
    cr_assert_eq(jt_doc_memory(doc).reserved, empty);
    jt_doc_free(doc);
}

Test(reuse, a_trim_reaches_the_buffers_of_the_text_at_the_next_parse)
{
    text large = array_of(" ", LARGE), small = array_of("\"a\",", 4);
    const jt_options opt = options_with(JT_COPY_INPUT | JT_KEEP_SPANS);
    for (source from = FROM_MEMORY; from <= FROM_UTF16_FILE; from++) {
        jt_doc *const doc = jt_doc_new(&opt, NULL);
        const size_t empty = jt_doc_memory(doc).reserved;
        cr_assert_eq(parse_from(doc, from, &large), JT_OK);
        cr_assert_eq(parse_from(doc, from, &small), JT_OK);
        jt_doc_trim(doc);
        cr_assert(string_is(jt_at(jt_root(doc), 0), "a"));
        cr_assert_eq(parse_from(doc, from, &small), JT_OK);
        cr_assert(string_is(jt_at(jt_root(doc), 0), "a"));
        cr_assert_lt(jt_doc_memory(doc).reserved, empty + LITTLE);
        jt_doc_free(doc);
    }
    text_free(&large);
    text_free(&small);
}

Test(reuse, a_converted_file_keeps_no_utf16)
{
    text json = array_of(" ", LARGE);
    jt_doc *const doc = jt_parse_file(save_as_utf16(&json), NULL, NULL);
    cr_assert(integer_is(jt_at(jt_root(doc), 0), 7));
    cr_assert_lt(jt_doc_memory(doc).reserved, 2 * LARGE);
    jt_doc_free(doc);
    text_free(&json);
}

Test(reuse, under_a_limit_a_used_document_takes_what_a_new_one_does)
{
    static const char *const elements[] = {"0,", " ", "\"\\n\",", "\"a longer string of text\","};
    rng r = {3};
    size_t accepted = 0;
    for (size_t round = 0; round < 300; round++) {
        counter c;
        counter_init(&c);
        if (round % 2)
            c.allocator.reallocate = NULL;
        jt_options opt = counter_options(&c);
        opt.flags = (uint32_t)rng_below(&r, 4);
        opt.max_memory = 2000 + rng_below(&r, 40000);
        jt_doc *const used = jt_doc_new(&opt, NULL);
        for (size_t turn = 0; turn < 8; turn++) {
            const source from = (source)rng_below(&r, round % 2 ? 2 : 3);
            const char *const element = elements[rng_below(&r, COUNT_OF(elements))];
            text json = array_of(element, rng_below(&r, opt.max_memory >> rng_below(&r, 3)));
            const jt_status status = parse_from(used, from, &json);
            cr_assert_leq(c.bytes, opt.max_memory);
            jt_doc *const fresh = jt_doc_new(&opt, NULL);
            if (parse_from(fresh, from, &json) == JT_OK) {
                cr_assert_eq(status, JT_OK, "round %zu, turn %zu, source %d", round, turn, from);
                cr_assert_null(verify_document(jt_root(used), json.bytes, json.len, 0));
                accepted++;
            }
            jt_doc_free(fresh);
            text_free(&json);
        }
        jt_doc_free(used);
        cr_assert_eq(c.blocks, 0);
    }
    cr_assert_gt(accepted, 200);
}

/* The engines allocate in different orders, so near the limit either may be the one that fits. */
Test(reuse, under_a_limit_a_used_document_gets_the_engine_of_a_new_one)
{
    enum { LIMIT = 408507 };
    jt_options opt = {.max_memory = LIMIT};
    text dense = array_of("0,", LIMIT / 8);
    for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
        jt_doc *const used = jt_doc_new(&opt, NULL);
        size_t accepted = 0, refused = 0;
        for (size_t size = LIMIT / 4; size < LIMIT / 2; size += LIMIT / 200) {
            text json = array_of("{\"a\":1,\"bb\":\"x\\ty long enough here\"},", size);
            jt_doc *const fresh = jt_doc_new(&opt, NULL);
            const bool fits = parse_from(fresh, FROM_MEMORY, &json) == JT_OK;
            ++*(fits ? &accepted : &refused);
            cr_assert_eq(parse_from(used, FROM_MEMORY, &dense), JT_OK);
            cr_assert(!fits || parse_from(used, FROM_MEMORY, &json) == JT_OK, "%s, %zu bytes",
                      opt.kernel, json.len);
            jt_doc_free(fresh);
            text_free(&json);
        }
        cr_assert(accepted > 0 && refused > 0);
        jt_doc_free(used);
    }
    text_free(&dense);
}

/* Near the limit a chunk takes half of what is left, and this copy needs more than half. */
Test(reuse, the_tape_leaves_room_for_the_copy_of_the_text)
{
    text dense = array_of("0,", LARGE), json = array_of("\"a string of text\",", LARGE);
    for (uint32_t one_value = 0; one_value <= JT_ONE_VALUE; one_value += JT_ONE_VALUE) {
        jt_options opt = options_with(JT_COPY_INPUT | one_value);
        jt_doc *const unlimited = jt_parse(json.bytes, json.len, &opt, NULL);
        const size_t used = jt_doc_memory(unlimited).used;
        jt_doc_free(unlimited);
        for (opt.max_memory = used + used / 4; opt.max_memory < 2 * used;
             opt.max_memory += used / 16) {
            jt_doc *const doc = jt_doc_new(&opt, NULL);
            cr_assert_eq(parse_from(doc, FROM_MEMORY, &json), JT_OK, "%zu of %zu", used,
                         (size_t)opt.max_memory);
            cr_assert_eq(parse_from(doc, FROM_MEMORY, &dense), JT_ERR_MEMORY_LIMIT);
            cr_assert_eq(parse_from(doc, FROM_MEMORY, &json), JT_OK);
            jt_doc_free(doc);
        }
    }
    text_free(&dense);
    text_free(&json);
}

Test(reuse, a_small_document_is_one_allocation)
{
#ifdef JT_TINY
    enum { BYTES = 200 }; /* from a few hundred on, shapes are learned, in a table */
#else
    enum { BYTES = 2000 };
#endif
    text json = array_of("\"a string of text\",", BYTES);
    counter c;
    counter_init(&c);
    const jt_options opt = counter_options(&c);
    jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
    cr_assert(doc && c.calls == 1, "%zu calls", c.calls);
    jt_doc_free(doc);
    text_free(&json);
}

Test(reuse, a_thread_keeps_the_block_of_a_tiny_document_from_malloc)
{
    jt_doc *doc = jt_parse("[1]", 3, NULL, NULL);
    const uintptr_t address = (uintptr_t)doc;
    const size_t size = jt_doc_memory(doc).reserved;
    jt_doc_free(doc);
    void *volatile const rival = malloc(size); /* it would get a block that was freed */
    doc = jt_parse("[2]", 3, NULL, NULL);
    cr_assert_eq((uintptr_t)doc, address);
    jt_doc_free(doc);
    free(rival);
}
