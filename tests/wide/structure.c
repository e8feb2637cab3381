/* The grammar and the lanes, with damage aimed at the ends of words, vectors and windows. */
#include <string.h>

#include "support/files.h"
#include "support/generate.h"
#include "support/verify.h"
#include "wide/trial.h"

/* A letter a token, with every pair of neighbours that the grammar allows. */
static const char sample[] = "{s:[1,s,{s:s,s:{s:1},s:[s]},[[1],{}],[],e,s],s:e,s:{}}";
static const char alphabet[] = "[]{},:s1e";

static void add_token(text *json, char letter)
{
    if (letter == 's' || letter == 'e')
        text_add(json, letter == 's' ? "\"a\"" : "[]");
    else
        text_printf(json, letter == '[' || letter == '{' ? "%c " : "%c", letter);
}

/*
 * The sample, with the token at `place` replaced by `letter`, or with that put before it. Returns
 * where in the text that is. A `letter` of 0 is no token.
 */
static size_t add_sample(text *json, size_t place, char letter, bool replace)
{
    size_t offset = 0;
    for (size_t i = 0; sample[i]; i++) {
        offset = i == place ? json->len : offset;
        if (i == place && letter)
            add_token(json, letter);
        if (i != place || !replace)
            add_token(json, sample[i]);
    }
    return offset;
}

/* An opener and elements, with a comma after each: `count` tokens, which is at least 6. */
static void add_tokens(text *json, size_t count)
{
    text_add(json, count % 2 ? "[" : "[[ ],");
    text_repeat(json, "1,", (count - (count % 2 ? 1 : 4)) / 2);
}

void check_damaged_tokens(void)
{
    const jt_options opt = wide_options(0);
    text json = {0};
    for (size_t place = 0; sample[place]; place++)
        for (size_t i = 0; i < 2 * sizeof alphabet; i++) {
            text_clear(&json);
            add_sample(&json, place, alphabet[i / 2], i % 2);
            expect_as_oracle(json.bytes, json.len, &opt, "wide");
        }
    text_free(&json);
}

/* Every token of the sample comes to lie at each kind of end: whole, and with damage near it. */
void check_window_ends(void)
{
    const size_t token_ends[] = {64, 128, 512, sizes.most_tokens};
    /* Aligned, so that the first window ends after exactly its size. */
    const size_t room = 2 * sizes.most_tokens + sizes.first_bytes + 1024;
    char *const placed = aligned_alloc(64, room);
    MUST(placed);
    rng r = {4};
    text json = {0}, piece = {0};
    for (size_t round = 0; round < 5 * 2 * strlen(sample) * effort; round++) {
        const size_t place = round / 10 % strlen(sample), end = round / 2 % 5;
        const bool damaged = round % 2;
        const char letter = alphabet[damaged ? rng_below(&r, sizeof alphabet) : strlen(alphabet)];
        text_clear(&piece);
        const size_t offset = add_sample(&piece, place, letter, damaged && rng_one_in(&r, 2));
        text_clear(&json);
        if (end < COUNT_OF(token_ends)) {
            add_tokens(&json, token_ends[end] - place - (damaged ? rng_below(&r, 4) : 0));
        } else {
            const size_t start = sizes.first_bytes - offset - rng_below(&r, 5);
            text_add(&json, "[");
            text_repeat(&json, "\"a string of thirty-two bytes.\",", (start - 1) / 32);
            text_repeat(&json, " ", start - json.len);
        }
        text_append(&json, piece.bytes, piece.len);
        text_add(&json, ",true]");
        MUST(json.len <= room);
        const jt_options opt = wide_options(rng_one_in(&r, 4) ? layout_flags(rng_next(&r)) : 0);
        const jt_status status =
            expect_as_oracle(memcpy(placed, json.bytes, json.len), json.len, &opt, "wide");
        MUST(damaged || status == JT_OK);
    }
    text_free(&json);
    text_free(&piece);
    free(placed);
}

/* On threads, the join learns each segment's depth from the lanes that were readied for it. */
void check_depth_limit(void)
{
    static const char *const innermost[] = {"[]", "{}", "[ ]", "[1]", "{\"a\":1}"};
    static const uint32_t depths[] = {2, 3, 5, 6, 9, 63, 64, 65, 130};
    text json = {0};
    for (size_t d = 0; d < COUNT_OF(depths); d++)
        for (size_t i = 0; i < COUNT_OF(innermost); i++) {
            text_clear(&json);
            text_add(&json, "[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,");
            text_repeat(&json, "[0,", depths[d] - 2);
            text_add(&json, innermost[i]);
            text_repeat(&json, "]", depths[d] - 2);
            text_add(&json, ",[0],1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20]");
            jt_options opt = wide_options(0);
            for (opt.threads = 1; opt.threads <= 2; opt.threads++)
                for (opt.max_depth = depths[d] - 1; opt.max_depth <= depths[d]; opt.max_depth++)
                    MUST(expect_as_oracle(json.bytes, json.len, &opt,
                                          opt.threads == 1 ? "wide" : NULL) ==
                         (opt.max_depth < depths[d] ? JT_ERR_DEPTH : JT_OK));
        }
    text_free(&json);
}

static void add_container(text *json, bool object, const char *value, size_t count)
{
    text_add(json, object ? "{" : "[");
    for (size_t i = 0; i < count; i++)
        text_printf(json, "%s%s%s", i ? "," : " ", object ? "\"k\":" : "", value);
    text_add(json, object ? " }" : " ]");
}

/* Every count around that which a word holds, ropes, and strings too long for their word. */
void check_large_containers(void)
{
    /* The last is several values, and so only for the two ways that make arrays. */
    static const char *const values[] = {"1", "[2]", "[[3]]",
                                         "[1,2,3,4],[ ],[5],6,[7],[1,2,3,4,5]"};
    text json = {0};
    for (size_t way = 0; way < 4 * COUNT_OF(values) - 2; way++) {
        text_clear(&json);
        text_add(&json, "[");
        for (size_t count = 0; count <= 33; count += count < 9 || count > 25 ? 1 : 17) {
            add_container(&json, way & 2, values[way / 4], count);
            text_add(&json, ",");
        }
        add_container(&json, way & 2, values[way / 4], sizes.most_tokens / (1 + way / 4));
        text_add(&json, "]");
        expect_taken(&json, layout_flags(way & 1), "wide");
    }
    for (size_t len = 4094; len <= 4097; len++) {
        text_clear(&json);
        text_add(&json, "[1,\"");
        text_repeat(&json, "a", len);
        text_add(&json, "\",1.");
        text_repeat(&json, "5", len);
        text_add(&json, "]");
        expect_taken(&json, layout_flags(len), sizes.most_bytes > 8192 ? "wide" : NULL);
    }
    text_free(&json);
}

static void check_file(const char *path, const text *json, void *context)
{
    (void)path, (void)context;
    for (size_t i = 0; i < 4; i++)
        expect_taken(json, layout_flags(i), NULL);
}

void check_random_documents(void)
{
    rng r = {5};
    text json = {0};
    for (size_t round = 0; round < 60 * effort; round++) {
        text_clear(&json);
        generate_json(&r, rng_below(&r, round % 8 ? 1500 : 2 * sizes.most_bytes), &json);
        expect_taken(&json, layout_flags(round), NULL);
        for (size_t change = 0; change < 3; change++) {
            mutate_json(&r, &json);
            jt_options opt = wide_options((uint32_t)rng_below(&r, 256) & ~JT_ALLOW_COMMENTS);
            opt.threads = 1 + (uint32_t)rng_one_in(&r, 4);
            expect_as_oracle(json.bytes, json.len, &opt, NULL);
        }
    }
    text_free(&json);
    const char *const folder = effort > 1 ? data_path("bench") : NULL;
    MUST(!folder || each_file(folder, "*.json", check_file, NULL) > 0);
}
