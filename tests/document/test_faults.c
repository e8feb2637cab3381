/* The caller's allocator: each call refused in turn, and max_memory. */
#include <fcntl.h>
#include <unistd.h>

#include "support/allocator.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/generate.h"

/* Needs every kind of record, deep lanes, a rope, and a table for the check of duplicate keys. */
static text demanding_json(void)
{
    text json = {0};
    text_add(&json, "{\"deep\":");
    text_repeat(&json, "[1,", 100);
    text_add(&json, "\"");
    text_repeat(&json, "long", 1100);
    text_add(&json, "\"");
    text_repeat(&json, "]", 100);
    for (size_t i = 0; i < UNLESS_SANITIZED(2000, 150); i++)
        text_printf(&json, ",\"%zu\\n\":[1e999,-1234567890123456789,12345678901234567890123]", i);
    text_add(&json, ",\"escaped\":\"");
    text_repeat(&json, "\\u20ac", 1000);
    text_add(&json, "\"}");
    return json;
}

typedef struct scenario {
    const text *json;
    const char *path; /* to read it from, if not NULL */
    jt_options opt;
} scenario;

static jt_status parse_again(const scenario *s, jt_doc *doc)
{
    if (!s->path)
        return jt_parse_into(doc, s->json->bytes, s->json->len, NULL);
    const int fd = open(s->path, O_RDONLY);
    const jt_status status = jt_parse_fd_into(doc, fd, NULL);
    close(fd);
    return status;
}

static void expect_right(const scenario *s, const jt_doc *doc)
{
    const text *const json = s->json;
    expect_same(verify_document(jt_root(doc), json->bytes, json->len, s->opt.flags), &s->opt,
                json->bytes, json->len);
}

/* Returns false once `n` is past the last call. */
static bool refuse_call(scenario *s, size_t n, bool keep_failing)
{
    counter c;
    counter_init(&c);
    c.fail_at = n;
    c.keep_failing = keep_failing;
    c.allocator.reallocate = keep_failing ? c.allocator.reallocate : NULL;
    s->opt.allocator = &c.allocator;

    jt_error err;
    jt_doc *doc = s->path ? jt_parse_file(s->path, &s->opt, &err)
                          : jt_parse(s->json->bytes, s->json->len, &s->opt, &err);
    if (doc)
        expect_right(s, doc);
    else
        cr_assert(err.status == JT_ERR_NO_MEMORY && c.refusals > 0, "call %zu: %s", n, err.message);
    jt_doc_free(doc);
    cr_assert_eq(c.blocks, 0, "a leak after refusing call %zu", n);

    c.calls = 0;
    if ((doc = jt_doc_new(&s->opt, &err))) {
        const jt_status status = parse_again(s, doc);
        cr_assert(status == JT_OK ||
                  (status == JT_ERR_NO_MEMORY && jt_type_of(jt_root(doc)) == JT_MISSING));
        cr_assert_eq(jt_doc_memory(doc).reserved, c.bytes);
        c.fail_at = 0;
        cr_assert_eq(parse_again(s, doc), JT_OK);
        expect_right(s, doc);
    }
    jt_doc_free(doc);
    cr_assert_eq(c.blocks, 0, "a leak after refusing call %zu", n);
    return c.refusals > 0;
}

static void refuse_each_call(scenario s)
{
    for (int keep_failing = 0; keep_failing < 2; keep_failing++) {
        size_t n = 1;
        while (refuse_call(&s, n, keep_failing))
            n += 1 + n / 32; /* every one of them, but for the hundreds of a tiny build */
        cr_assert_gt(n, 2);
    }
}

Test(faults, each_allocation_of_a_parse_may_fail)
{
    text json = demanding_json();
    scenario s = {&json, NULL, JT_OPTIONS_INIT};
    for (size_t k = 0; (s.opt.kernel = jt_kernel_name(k)); k++) {
        s.opt.flags = 0;
        refuse_each_call(s);
        s.opt.flags = JT_COPY_INPUT | JT_KEEP_SPANS | JT_REJECT_DUPLICATES;
        refuse_each_call(s);
    }
    s.opt.flags = JT_COPY_INPUT | JT_ONE_VALUE;
    refuse_each_call(s);
    text_free(&json);
}

Test(faults, each_allocation_for_a_file_may_fail)
{
    text json = demanding_json(), utf16 = {0};
    text_add(&utf16, "\xFF\xFE");
    for (size_t i = 0; i < json.len; i++)
        text_append(&utf16, (char[]){json.bytes[i], 0}, 2);
    const char *const paths[] = {scratch_file("utf8.json", json.bytes, json.len),
                                 scratch_file("utf16.json", utf16.bytes, utf16.len)};
    refuse_each_call((scenario){&json, paths[0], options_with(JT_KEEP_SPANS)});
    refuse_each_call((scenario){&json, paths[0], options_with(JT_MAP_FILE)});
    refuse_each_call((scenario){&json, paths[1], options_with(0)});
    refuse_each_call((scenario){&json, paths[1], options_with(JT_MAP_FILE)});
    text_free(&utf16);
    text_free(&json);
}

/* A limit can run out at any record, not only where a chunk happens to end. */
Test(faults, max_memory_holds_at_every_size)
{
    rng r = {7};
    size_t refused = 0, parsed = 0;
    for (size_t round = 0; round < UNLESS_SANITIZED(6000, 1200); round++) {
        text json = {0};
        generate_json(&r, (size_t)1 << rng_below(&r, 14), &json);
        counter c;
        counter_init(&c);
        scenario s = {&json, NULL, counter_options(&c)};
        s.opt.flags = (uint32_t)rng_below(&r, 4);
        s.opt.kernel = rng_one_in(&r, 3) ? "scalar" : NULL;
        s.opt.max_memory = 1 + rng_below(&r, 4000 + 8 * json.len);
        jt_error err;
        jt_doc *const doc = jt_parse(json.bytes, json.len, &s.opt, &err);
        if (doc)
            expect_right(&s, doc);
        else
            cr_assert_eq(err.status, JT_ERR_MEMORY_LIMIT, "%s", err.message);
        ++*(doc ? &parsed : &refused);
        jt_doc_free(doc);
        cr_assert(c.peak <= s.opt.max_memory && c.blocks == 0);
        text_free(&json);
    }
    cr_assert(refused > 100 && parsed > 100, "%zu refused, %zu parsed", refused, parsed);
}

Test(faults, kept_capacity_gives_way_under_max_memory)
{
    text numbers = {0}, string = {0};
    text_add(&numbers, "[");
    text_repeat(&numbers, "0,", 60000);
    text_add(&numbers, "0]");
    text_add(&string, "\"");
    text_repeat(&string, "\\n", 200000);
    text_add(&string, "\"");
    counter c;
    counter_init(&c);
    jt_options opt = counter_options(&c);
    opt.flags = JT_COPY_INPUT;
    for (int i = 0; i < 2; i++) /* the limit is what the larger of the two takes alone */
        jt_doc_free(jt_parse((i ? numbers : string).bytes, (i ? numbers : string).len, &opt, NULL));
    opt.max_memory = c.peak + 4096;

    jt_doc *const doc = jt_doc_new(&opt, NULL);
    for (int round = 0; round < 4; round++) {
        const text *const json = round % 2 ? &string : &numbers;
        cr_assert_eq(jt_parse_into(doc, json->bytes, json->len, NULL), JT_OK, "round %d", round);
    }
    jt_doc_free(doc);
    cr_assert_leq(c.peak, opt.max_memory);
    text_free(&numbers);
    text_free(&string);
}

typedef struct region {
    _Alignas(16) char bytes[1 << 20];
    size_t used;
} region;

static void *bump(void *context, size_t size)
{
    region *const r = context;
    size = (size + 15) / 16 * 16;
    if (size > sizeof r->bytes - r->used)
        return NULL;
    r->used += size;
    return r->bytes + r->used - size;
}

Test(faults, an_arena_needs_one_function_and_its_struct_is_copied)
{
    static region memory;
    jt_allocator allocator = {bump, NULL, NULL, &memory};
    jt_options opt = options_with(JT_COPY_INPUT);
    opt.allocator = &allocator;
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    memset(&allocator, 0, sizeof allocator);
    rng r = {8};
    text json = {0};
    generate_json(&r, 20000, &json);
    cr_assert_eq(jt_parse_into(doc, json.bytes, json.len, NULL), JT_OK);
    jt_doc_trim(doc);
    cr_assert_null(verify_document(jt_root(doc), json.bytes, json.len, opt.flags));
    cr_assert_gt(memory.used, json.len);
    jt_doc_free(doc);
    text_free(&json);
}
