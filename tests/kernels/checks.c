#include "kernels/checks.h"

#include <string.h>

#include "support/compare.h"
#include "support/files.h"
#include "support/generate.h"
#include "support/guard.h"
#include "support/stage1.h"
#include "support/verify.h"

typedef struct trial {
    jt_options opt;
    tally tally;
} trial;

static trial trial_of(const char *kernel)
{
    trial t = {.opt = JT_OPTIONS_INIT};
    t.opt.kernel = kernel;
    return t;
}

static void record(trial *t, const char *difference, const char *json, size_t len)
{
    t->tally.checked++;
    if (difference && t->tally.failed++ < 5)
        fprintf(stderr, "%s, flags %#x: %s\n  %s\n", t->opt.kernel, t->opt.flags, difference,
                quoted(json, len));
}

static void compare_with_scalar(trial *t, const char *json, size_t len)
{
    jt_options scalar = t->opt;
    scalar.kernel = "scalar";
    record(t, compare_parses(json, len, &t->opt, &scalar), json, len);
}

/* Stage 1 alone, which the scalar kernel lacks and the single-file build keeps to itself. */
static void compare_with_definition(trial *t, const text *json, size_t window_bytes)
{
#ifdef ONLY_PUBLIC_API
    (void)t, (void)json, (void)window_bytes;
#else
    if (strcmp(t->opt.kernel, "scalar") != 0)
        record(t, compare_stage1(t->opt.kernel, json->bytes, json->len, window_bytes), json->bytes,
               json->len);
#endif
}

static jt_status status_of(const trial *t, const char *json, size_t len)
{
    jt_error err;
    jt_doc_free(jt_parse(json, len, &t->opt, &err));
    return err.status;
}

tally check_random_texts(const char *kernel, size_t rounds)
{
    trial t = trial_of(kernel);
    rng r = {3};
    text json = {0};
    for (size_t round = 0; round < rounds; round++) {
        text_clear(&json);
        generate_json(&r, rng_below(&r, round % 50 ? 600 : 40000), &json);
        t.opt.flags = (uint32_t)rng_next(&r) & (JT_COPY_INPUT | JT_KEEP_SPANS);
        t.opt.max_depth = 0;
        record(&t, verify_parse(json.bytes, json.len, &t.opt), json.bytes, json.len);

        for (size_t change = 0; change < 3; change++) {
            mutate_json(&r, &json);
            t.opt.flags = rng_one_in(&r, 2) ? 0 : (uint32_t)rng_below(&r, 256) & ~JT_ALLOW_COMMENTS;
            t.opt.max_depth = rng_one_in(&r, 8) ? (uint32_t)rng_below(&r, 12) : 0;
            compare_with_scalar(&t, json.bytes, json.len);
            compare_with_definition(&t, &json, 192);
        }
    }
    text_free(&json);
    return t.tally;
}

static void check_next_text(trial *t, jt_doc *doc, const guard *g, const text *json, rng *r)
{
    const guard_side side = rng_one_in(r, 4) ? GUARD_BEFORE : GUARD_AFTER;
    const char *const placed = guard_place(g, json->bytes, json->len, side);
    record(t, compare_reuse(doc, placed, json->len, &t->opt), json->bytes, json->len);
}

tally check_records(const char *kernel, const char *engine, size_t families)
{
    enum { TEXTS = 6, ROOM = 1 << 20 };
    trial t = trial_of(kernel);
    rng r = {5};
    guard g = guard_new(ROOM);
    text json = {0};
    size_t taken = 0;
    for (size_t family = 0; family < families; family++) {
        t.opt.flags = (uint32_t)rng_next(&r) &
                      (family % 4 ? JT_COPY_INPUT | JT_KEEP_SPANS : 0xFF & ~JT_ALLOW_COMMENTS);
        t.opt.max_depth = family % 8 ? 0 : (uint32_t)rng_below(&r, 6);
        jt_doc *const doc = jt_doc_new(&t.opt, NULL);
        for (size_t i = 0; i < TEXTS; i++) {
            text_clear(&json);
            generate_alike(&r, family, rng_below(&r, rng_one_in(&r, 60) ? 80000 : 500), &json);
            check_next_text(&t, doc, &g, &json, &r);
            taken += !engine || strstr(jt_doc_engines(doc), engine);
            mutate_json(&r, &json);
            check_next_text(&t, doc, &g, &json, &r);
        }
        jt_doc_free(doc);
    }
    /* With AVX-512 the wide engine takes the longer of a reused document's short texts. */
    const size_t least = families * TEXTS / (engine && strcmp(engine, "short") == 0 ? 4 : 2);
    record(&t, taken > least ? NULL : "the engine hardly ran", "", 0);
    text_free(&json);
    guard_free(&g);
    return t.tally;
}

static void check_piece_at(trial *t, const char *const around[3], const char *piece, size_t offset)
{
    text json = {0};
    text_add(&json, around[0]);
    text_repeat(&json, around[1], (offset - json.len) / strlen(around[1]));
    text_repeat(&json, " ", offset - json.len);
    text_add(&json, piece);
    text_repeat(&json, around[1], 1500);
    text_add(&json, around[2]);
    compare_with_scalar(t, json.bytes, json.len);
    if (offset < 4096)
        compare_with_definition(t, &json, 4096);
    text_free(&json);
}

tally check_long_texts(const char *kernel)
{
    static const char *const strings[][3] = {{"[\"", "a", "\"]"}, {"[\"\\n", "a", "\"]"}};
    static const char *const in_strings[] = {
        "\\\"", "\\\\\",\"", "\\\\\\\"", "\\x", "\x1F", "\x7F", "\xC3", "\x80", "\xF0\x9F\x98\x80"};
    static const char *const array[] = {"[", "1,", "1]"};
    static const char *const in_array[] = {
        "{\"key\":\"\\ud83d\\ude00\", \"k\" : [true,null]},-12345.678e-9,", "[{}}"};
    static const size_t edges[] = {2048, 8192};

    trial t = trial_of(kernel);
    for (size_t e = 0; e < sizeof edges / sizeof edges[0]; e++)
        for (size_t offset = edges[e] - 64; offset <= edges[e]; offset++) {
            t.opt.flags = offset % 2 ? JT_KEEP_SPANS : 0;
            for (size_t i = 0; i < 2 * sizeof in_strings / sizeof in_strings[0]; i++)
                check_piece_at(&t, strings[i % 2], in_strings[i / 2], offset);
            for (size_t i = 0; i < sizeof in_array / sizeof in_array[0]; i++)
                check_piece_at(&t, array, in_array[i], offset);
        }
    return t.tally;
}

static void check_guarded(trial *t, const guard *g, const char *json, size_t len)
{
    static const uint32_t flags[] = {0, JT_KEEP_SPANS | JT_COPY_INPUT, JT_ONE_VALUE,
                                     LENIENT_FLAGS & ~JT_ALLOW_COMMENTS, JT_ALLOW_COMMENTS};
    for (guard_side side = GUARD_BEFORE; side <= GUARD_AFTER; side++) {
        const char *const placed = guard_place(g, json, len, side);
        for (size_t i = 0; i < sizeof flags / sizeof flags[0]; i++) {
            t->opt.flags = flags[i];
            compare_with_scalar(t, placed, len);
        }
    }
    t->opt.flags = 0;
}

tally check_guarded_lengths(const char *kernel)
{
    /* Each is stretched by its middle part, to put every kind of token at each end of the input. */
    static const char *const shapes[][3] = {{"\"", "a", "\""},
                                            {"\"", "a", "\\n\""},
                                            {"\"\\t", "a", "\""},
                                            {"\"", "a", "\\ud83d\\ude00\""},
                                            {"\"", "a", "\\ud83d\\u"},
                                            {"\"", "a", "\xF0\x9F"},
                                            {"\"", "\\", ""},
                                            {"1", "0", ""},
                                            {"-0.", "5", ""},
                                            {"", " ", "1.5e"},
                                            {"", " ", "true"},
                                            {"", " ", "fals"},
                                            {"", " ", "-Inf"},
                                            {"null", " ", ""},
                                            {"[", " ", "1.5]"},
                                            {"[", " ", "12345678]"},
                                            {"[1.", "3", "]"},
                                            {"[0", ",0", "]"},
                                            {"{\"", "k", "\":null}"},
                                            {"[", " ", "\"\\n\"]"},
                                            {"", "[", ""},
                                            {"[]", " ", "/"},
                                            {"/*", "*", ""},
                                            {"\xEF\xBB\xBF", " ", "{}"}};
    enum { LONGEST = 300 };
    trial t = trial_of(kernel);
    guard g = guard_new(LONGEST);
    text json = {0};
    for (size_t s = 0; s < sizeof shapes / sizeof shapes[0]; s++) {
        const char *const *const parts = shapes[s];
        const size_t ends = strlen(parts[0]) + strlen(parts[2]);
        for (size_t len = 0; len <= LONGEST; len++) {
            text_clear(&json);
            text_add(&json, parts[0]);
            text_repeat(&json, parts[1], len > ends ? (len - ends) / strlen(parts[1]) : 0);
            text_add(&json, parts[2]);
            check_guarded(&t, &g, json.bytes, len < json.len ? len : json.len);
        }
    }
    text_free(&json);
    guard_free(&g);
    return t.tally;
}

tally check_guarded_prefixes(const char *kernel, const char *json, size_t len)
{
    trial t = trial_of(kernel);
    guard g = guard_new(len);
    for (size_t cut = 1; cut < len; cut++)
        for (guard_side side = GUARD_BEFORE; side <= GUARD_AFTER; side++) {
            const char *const placed = guard_place(&g, json, cut, side);
            jt_error err;
            jt_doc *const doc = jt_parse(placed, cut, &t.opt, &err);
            const char *what =
                err.status == JT_ERR_TRUNCATED && err.offset == cut ? NULL : err.message;
            if (doc) /* only whitespace was cut off */
                what = verify_document(jt_root(doc), placed, cut, 0);
            record(&t, what, json, cut);
            jt_doc_free(doc);
        }
    guard_free(&g);
    return t.tally;
}

static void check_suite_file(const char *path, const text *json, void *context)
{
    trial *const t = context;
    const char *const name = strrchr(path, '/') + 1;
    const jt_status status = status_of(t, json->bytes, json->len);
    const char *what = NULL;
    if (name[0] == 'y' || (name[0] == 'i' && status == JT_OK))
        what = verify_parse(json->bytes, json->len, &t->opt);
    else if (status == JT_OK || status >= JT_ERR_NOT_FOUND)
        what = "not refused as bad JSON";
    record(t, what, name, strlen(name));
    compare_with_scalar(t, json->bytes, json->len);
}

tally check_json_test_suite(const char *kernel, const char *folder)
{
    trial t = trial_of(kernel);
    each_file(folder, "?_*.json", check_suite_file, &t);
    return t.tally;
}
