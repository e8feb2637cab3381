/* The scan: every class of byte, at the edges of blocks and groups, and at those of the input. */
#include <string.h>

#include "support/guard.h"
#include "wide/trial.h"

/* A text this short is one window, whose blocks count from its first byte. */
static const size_t edges[] = {64, 512};

/* `piece` stands at `offset`, within a string or else among whitespace. */
static void check_piece(const char *piece, size_t len, size_t offset, bool in_string)
{
    text json = {0};
    text_add(&json, in_string ? "[\"" : "[");
    text_repeat(&json, in_string ? "a" : " ", offset - json.len);
    text_append(&json, piece, len);
    text_add(&json, in_string ? "\"]" : "]");
    const jt_options opt = wide_options(0);
    expect_as_oracle(json.bytes, json.len, &opt, json.len <= sizes.first_bytes ? "wide" : NULL);
    text_free(&json);
}

void check_every_byte(void)
{
    /* Each has one place where only one class of byte is right. */
    static const char *const frames[] = {
        "[\"?\"]",     "[1?2]",  "[?1]", "[1?]",      "[?1]]",  "[[1?]",  "[{\"a\"?1}]",
        "[?\"a\":1}]", "[\"a?]", "[[?]", "[\"\\?\"]", "[tru?]", "[?ull]", "[\"\\u0?e9\"]"};
    const jt_options opt = wide_options(0);
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        char json[16];
        const size_t len = strlen(frames[i]), place = strcspn(frames[i], "?");
        memcpy(json, frames[i], len);
        for (unsigned byte = 0; byte < 256; byte++) {
            json[place] = (char)byte;
            expect_as_oracle(json, len, &opt, "wide");
        }
    }
}

void check_utf8(void)
{
    static const unsigned char seconds[] = {0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0};
    for (unsigned first = 0xBF; first < 256; first++)
        for (size_t i = 0; i < sizeof seconds; i++) {
            const char piece[] = {(char)first, (char)seconds[i], '\x80', '\xBF'};
            check_piece(piece, 2 + (first >= 0xE0) + (first >= 0xF0), 2, true);
        }

    /* Whole, cut short and too long; and those whose second byte is out of range. */
    static const char *const pieces[] = {
        "\xC3\xA9\x80", "\xE2\x82\xAC\x80", "\xF0\x9F\x98\x80\x80", "\xE0\x9F\x80",
        "\xED\xA0\x80", "\xF0\x8F\x80\x80", "\xF4\x90\x80\x80",     "\xF4\x8F\xBF\xBF"};
    for (size_t e = 0; e < COUNT_OF(edges); e++)
        for (size_t offset = edges[e] - 4; offset <= edges[e]; offset++)
            for (size_t i = 0; i < COUNT_OF(pieces); i++)
                for (size_t len = 1; len <= strlen(pieces[i]); len++)
                    check_piece(pieces[i], len, offset, true);
}

void check_backslash_runs(void)
{
    static const size_t lengths[] = {1, 2, 3, 4, 63, 64, 65, 66, 128, 129, 193, 194};
    text piece = {0};
    for (size_t e = 0; e < COUNT_OF(edges); e++)
        for (size_t offset = edges[e] - 3; offset <= edges[e] + 1; offset++) {
            for (size_t i = 0; i < COUNT_OF(lengths); i++) {
                text_clear(&piece);
                text_repeat(&piece, "\\", lengths[i]);
                text_add(&piece, lengths[i] % 2 ? "\"" : "\",\"");
                check_piece(piece.bytes, piece.len, offset, true);
            }
            static const char *const bare[] = {"[]", "{}", "[}", "[][]", "[]1", "1\"a\"", "\\\""};
            for (size_t i = 0; i < COUNT_OF(bare); i++)
                check_piece(bare[i], strlen(bare[i]), offset, false);
        }

    /* The mark of an escape has to travel to the closing quote, through blocks and groups. */
    for (size_t plain = 0; plain < sizes.most_bytes - 200 && plain < 2000; plain += 61) {
        text_clear(&piece);
        text_add(&piece, "[\"\\n");
        text_repeat(&piece, "a", plain);
        text_add(&piece, "\",\"b\",\"\\t\"]");
        expect_taken(&piece, 0, "wide");
    }
    text_free(&piece);
}

void check_guard_pages(void)
{
    /* The ends of texts, with each kind of token as near the last byte as it can be. */
    static const char *const endings[] = {
        "1,2,3,4]",     "1.5,2.5,3.5]",   "1.5,2,0.12345678901234567]",
        "1,2,1e5]",     "true,null]",     "[]]",
        "\"\\n\"]",     "\"\\u00e9\"]",   "\"\\ud83d\\ude00\"]",
        "\"\\ud83d\"]", "\"\\u\"]",       "1,2,3",
        "\"\\",         "{\"a\":1}]  \n", "\"\xF0\x9F"};
    const size_t longest = sizes.first_bytes + 600;
    guard g = guard_new(longest + 100);
    text json = {0};
    rng r = {1};
    for (size_t round = 0; round < 300 * effort; round++) {
        text_clear(&json);
        text_add(&json, "[");
        const size_t padding = rng_below(&r, round % 16 ? 130 : longest);
        text_repeat(&json, "\"abcde\",", padding / 8);
        text_repeat(&json, " ", padding % 8);
        text_add(&json, endings[round % COUNT_OF(endings)]);
        const jt_options opt = wide_options(layout_flags(rng_next(&r)));
        for (guard_side side = GUARD_BEFORE; side <= GUARD_AFTER; side++)
            expect_as_oracle(guard_place(&g, json.bytes, json.len, side), json.len, &opt, "wide");
    }
    text_free(&json);
    guard_free(&g);
}
