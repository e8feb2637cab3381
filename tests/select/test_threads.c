/* A large file is picked from on threads. The values must be those that one thread gives.
 */
#include <unistd.h>

#include "base/assert.h"
#include "select/helpers.h"
#include "select/model.h"
#include "support/allocator.h"
#include "support/compare.h"
#include "support/generate.h"

#ifdef JT_TINY
enum { LARGE = 3000, ROUNDS = 300 };
#else
enum { LARGE = 4300000, ROUNDS = UNLESS_SANITIZED(12, 4) };
#endif

/* The text starts at the file's third byte. */
static jt_doc *pick_from_file(const text *json, jt_options opt, uint32_t threads, jt_error *err)
{
    FILE *const file = tmpfile();
    cr_assert(file && write(fileno(file), "xx", 2) == 2);
    cr_assert_eq(write(fileno(file), json->bytes, json->len), (ssize_t)json->len);
    cr_assert_eq(lseek(fileno(file), 2, SEEK_SET), 2);
    opt.threads = threads;
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    if (jt_parse_fd_into(doc, fileno(file), err) == JT_OK)
        cr_expect_eq(lseek(fileno(file), 0, SEEK_CUR), (off_t)json->len + 2);
    fclose(file);
    return doc;
}

typedef enum route { ON_ONE_THREAD, IN_BLOCKS, WHOLE } route;

/* Returns the route that many threads took. On one thread the automaton is told to insist. */
static route expect_as_on_one_thread(const text *json, jt_options opt)
{
    jt_engine_prefer(JT_ENGINE_AUTOMATON);
    jt_error expected, err;
    jt_doc *const one = pick_from_file(json, opt, 1, &expected);
    jt_doc *const many = pick_from_file(json, opt, 5, &err);
    const char *difference = compare_errors(&expected, &err);
    const bool is_whole = jt_doc_text(one).len == json->len || jt_doc_text(many).len == json->len;
    const route taken =
        err.status != JT_OK || strstr(jt_doc_engines(many), "automaton") || !has_simd()
            ? ON_ONE_THREAD
        : jt_doc_text(many).len == json->len ? WHOLE
                                             : IN_BLOCKS;
    if (!difference && err.status == JT_OK)
        difference = compare_values(jt_root(one), jt_root(many),
                                    (opt.flags & JT_KEEP_SPANS) && !is_whole ? COMPARE_SPANS : 0);
    cr_assert_null(difference, "%s", difference);
    cr_expect_eq(jt_doc_consumed(one), jt_doc_consumed(many));
    jt_doc_free(one);
    jt_doc_free(many);
    return taken;
}

Test(threads, random_paths_and_damage)
{
    size_t shared = 0;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        rng r = {seed};
        text part = {0}, json = {0};
        text_add(&json, seed % 3 ? "[" : "\xEF\xBB\xBF [");
        while (json.len < LARGE) {
            text_clear(&part);
            generate_json(&r, LARGE / 7, &part);
            text_printf(&json, "{\"part\":%s},", part.bytes);
        }
        text_add(&json, "0]\n");
        jt_doc *const sample = parse_valid(json.bytes, 0);
        model m;
        model_start(&m, &r, jt_root(sample));
        jt_doc_free(sample);
        const jt_options opt = {.flags = seed % 2 ? JT_KEEP_SPANS : 0, .select = m.selection};
        shared += expect_as_on_one_thread(&json, opt) != ON_ONE_THREAD;
        json.bytes[rng_below(&r, json.len)] = "\"]}:,\\\xFFx"[rng_below(&r, 8)];
        (void)expect_as_on_one_thread(&json, opt);
        model_free(&m);
        text_free(&part);
        text_free(&json);
    }
    cr_expect(!has_simd() || shared > ROUNDS / 2, "%zu", shared);
}

Test(threads, strings_that_spoil_every_guess_and_text_after_the_root)
{
    jt_selection *const selection = select_valid("$.list[0] $.all");
    text json = {0};
    text_add(&json, "{\"list\":[0");
    for (size_t i = 1; json.len < LARGE; i++) {
        text_add(&json, ",\"");
        text_repeat(&json, i % 2 ? "1,2," : "\\\",\\\"", LARGE / 600 * (i % 5));
        text_add(&json, "\"");
    }
    text_add(&json, "],\"all\":[");
    text_repeat(&json, "[1, 2],", LARGE / 60);
    text_add(&json, "3]}");
    const jt_options opt = {.flags = JT_KEEP_SPANS, .select = selection};
    cr_expect_eq(expect_as_on_one_thread(&json, opt), has_simd() ? IN_BLOCKS : ON_ONE_THREAD);
    jt_selection *const most = select_valid("$.list[*]");
    cr_expect_eq(
        expect_as_on_one_thread(&json, (jt_options){.flags = JT_KEEP_SPANS, .select = most}),
        has_simd() ? WHOLE : ON_ONE_THREAD);
    jt_error err;
    jt_doc *const alone =
        pick_from_file(&json, (jt_options){.flags = JT_KEEP_SPANS, .select = most}, 1, &err);
    cr_expect_eq(jt_doc_text(alone).len == json.len, has_simd());
    cr_expect_eq(jt_size(jt_root(alone)), 1);
    jt_doc_free(alone);
    jt_selection_free(most);
    text_repeat(&json, " ", LARGE / 10);
    text_repeat(&json, ",[1]", LARGE / 20);
    cr_expect_eq(expect_as_on_one_thread(&json, opt), ON_ONE_THREAD);
    text_free(&json);
    jt_selection_free(selection);
}

static size_t shared_prunings;

void jt_witness_hook(const char *path)
{
    if (strcmp(path, "pruning on threads") == 0)
        shared_prunings++;
}

Test(threads, share_the_pruning_of_a_file_that_is_parsed_whole)
{
    static const struct {
        const char *paths, *opening, *key, *closing;
        bool is_shared;
    } cases[] = {
        {"$.data[*].kept", "{\"meta\":[1],\"data\":[", "", "0]}", true},
        {"$.*.kept $.k.n", "{", "\"k\":", "\"last\":0}", true},
        {"$[*].*[*].kept", "[{\"a\":[", "", "0]}]", true},
        {"$[*].kept $[7].n", "[", "", "0]", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text json = {0};
        text_add(&json, cases[i].opening);
        for (size_t n = 0; json.len < LARGE; n++)
            text_printf(&json, "%s{\"n\":%zu,\"kept\":[\"most of the text\",%zu]},", cases[i].key,
                        n, n);
        text_add(&json, cases[i].closing);
        jt_selection *const selection = select_valid(cases[i].paths);
        const jt_options opt = {.flags = i % 2 ? JT_KEEP_SPANS : 0, .select = selection};
        shared_prunings = 0;
        const route taken = expect_as_on_one_thread(&json, opt);
        /* Without spans, a document has no text by which to tell the route. */
        if (opt.flags & JT_KEEP_SPANS)
            cr_expect_eq(taken, has_simd() ? WHOLE : ON_ONE_THREAD, "%s", cases[i].paths);
#ifdef JT_ASSERTIONS
        cr_expect_eq(shared_prunings, has_simd() && cases[i].is_shared, "%s", cases[i].paths);
#endif
        jt_selection_free(selection);
        text_free(&json);
    }
}

static void *refuse_whole_file(void *context, size_t size)
{
    const counter *const c = context;
    return size > LARGE ? NULL : c->allocator.allocate(c->allocator.context, size);
}

static void release_block(void *context, void *block, size_t size)
{
    const counter *const c = context;
    c->allocator.release(c->allocator.context, block, size);
}

Test(threads, a_file_that_does_not_fit_whole_is_picked_from_after_all)
{
#ifdef JT_TINY
    cr_skip_test("the sizes are tiny");
#endif
    if (!has_simd())
        cr_skip_test("the scalar kernel needs a whole parse");
    text json = {0};
    text_add(&json, "{\"kept\":\"");
    text_repeat(&json, "k", LARGE / 5);
    text_add(&json, "\",\"rest\":[");
    text_repeat(&json, "\"dropped\",", LARGE / 10);
    text_add(&json, "0]}");
    counter c;
    counter_init(&c);
    const jt_allocator picky = {
        .allocate = refuse_whole_file, .release = release_block, .context = &c};
    jt_selection *const selection = select_valid("$.kept");
    jt_error err;
    jt_doc *const doc =
        pick_from_file(&json, (jt_options){.allocator = &picky, .select = selection}, 1, &err);
    jt_str kept = {0};
    cr_expect(jt_as_string(jt_get(jt_root(doc), "kept"), &kept) == JT_OK && kept.len == LARGE / 5,
              "%s", err.message);
    jt_doc_free(doc);
    cr_expect_eq(c.blocks, 0);
    jt_selection_free(selection);
    text_free(&json);
}
