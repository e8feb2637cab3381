/* Which records and errors a stream gives, whatever its source and however its input is split. */
#include <criterion/criterion.h>
#include <sys/mman.h>
#include <unistd.h>

#include "jtape/edit.h"
#include "jtape/write.h"
#include "stream/transcript.h"
#include "support/generate.h"
#include "support/guard.h"

static jt_str str(const char *s)
{
    return (jt_str){s, strlen(s)};
}

static void expect_same(text actual, const text *expected, const char *from, jt_str input)
{
    const char *const difference = transcript_difference(actual, expected);
    if (difference)
        cr_assert_fail("%s from %s: %s", quoted(input.ptr, input.len), from, difference);
}

static void expect_bytes(const jt_stream_options *opt, jt_str input, const char *transcript)
{
    text expected = {0};
    text_add(&expected, transcript);
    guard g = guard_new(input.len);
    for (guard_side side = GUARD_BEFORE; side <= GUARD_AFTER; side++) {
        const jt_str guarded = {guard_place(&g, input.ptr, input.len, side), input.len};
        expect_same(transcript_of_memory(guarded, opt), &expected, "memory", input);
    }
    guard_free(&g);
    expect_same(transcript_of_file(input, opt), &expected, "a file", input);
    expect_same(transcript_of(input, opt, &(source){FROM_FUNCTION, .most = 1, .as_job = true}),
                &expected, "a job on a function", input);
    for (size_t size = 1; size <= input.len; size++)
        expect_same(transcript_of_pushes(input, opt, NULL, size), &expected, "chunks", input);
    text_free(&expected);
}

static void expect(const jt_stream_options *opt, const char *json, const char *transcript)
{
    expect_bytes(opt, str(json), transcript);
}

#define BYTES(literal)                                                                             \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

static const jt_stream_options concatenated = {.flags = JT_STREAM_CONCATENATED};

/* The three `lines` cases of cases.jsonl. */
Test(lines, cases_that_other_parsers_got_wrong)
{
    expect(NULL, "{\"q\":1}\n{\"q\":\n{\"q\":3}\n",
           "ok 0 1 {\"q\":1}\nbad 8 2: text cut short at 13 2:6\nok 14 3 {\"q\":3}\n");
    expect(NULL, "{}\n{  }\n{}\n", "ok 0 1 {}\nok 3 2 {  }\nok 8 3 {}\n");
    expect(NULL, "false \n[", "ok 0 1 false \nbad 7 2: text cut short at 8 2:2\n");
}

Test(lines, as_people_save_them)
{
    expect(NULL, "", "");
    expect(NULL, "\n\r\n \t\n", "");
    expect(NULL, "\xEF\xBB\xBF", "");
    expect(NULL, "1\r\n\r\n2", "ok 0 1 1\nok 5 3 2\n");
    expect(NULL, "\xEF\xBB\xBF[]\n\xEF\xBB\xBF\n\xEF\xBB\xBFx\n",
           "ok 0 1 \xEF\xBB\xBF[]\nbad 10 3: syntax error at 13 3:1\n");
}

Test(lines, a_bad_one_never_swallows_the_next)
{
    expect(NULL, "\"open\n\"b\"\n", "bad 0 1: text cut short at 5 1:6\nok 6 2 \"b\"\n");
    expect(NULL, "\"a\\\r\n2\n", "bad 0 1: text cut short at 3 1:4\nok 5 2 2\n");
    expect(NULL, "[1,\n2]\n3\n",
           "bad 0 1: text cut short at 3 1:4\nbad 4 2: text after the value at 5 2:2\nok 7 3 3\n");
    expect(NULL, "1\n[\"\xC3\xA9\",x]\n", "ok 0 1 1\nbad 2 2: syntax error at 8 2:6\n");
}

Test(lines, comments_are_blank_under_their_flag)
{
    const jt_options parse = {.flags = JT_ALLOW_COMMENTS};
    expect(&(jt_stream_options){.parse = &parse}, "// title\n1 // one\n/*\n2",
           "ok 9 2 1 // one\nbad 18 3: text cut short at 20 3:3\nok 21 4 2\n");
}

Test(lines, the_limit_leaves_the_line_ending_out)
{
    expect(&(jt_stream_options){.max_record = 3}, "123\r\n1234\n123456789\r\n[1]\n1234",
           "ok 0 1 123\nbad 5 2: record too large at 5 2:1\nbad 10 3: record too large at 10 3:1\n"
           "ok 21 4 [1]\nbad 25 5: record too large at 25 5:1\n");
}

Test(lines, nuls_are_an_error_of_their_own_and_the_record_after_them_is_kept)
{
    expect_bytes(&(jt_stream_options){.max_record = 4},
                 (jt_str)BYTES("\0\0\0\0\0\0\0\0\0[1]\n\0x\n\0\n2\n\0"),
                 "bad 0 1: syntax error at 0 1:1\nok 9 1 [1]\n"
                 "bad 13 2: syntax error at 13 2:1\nbad 14 2: syntax error at 14 2:2\n"
                 "bad 16 3: syntax error at 16 3:1\nok 18 4 2\nbad 20 5: syntax error at 20 5:1\n");
    expect_bytes(&(jt_stream_options){.range_end = 1}, (jt_str)BYTES("\0\0[1]\n2\n"),
                 "bad 0 1: syntax error at 0 1:1\nok 2 1 [1]\n");
    expect_bytes(&(jt_stream_options){.range_start = 1}, (jt_str)BYTES("\0\0[1]\n2\n"),
                 "ok 6 1 2\n");
}

Test(compressed, data_ends_the_stream_at_once)
{
    const char *const zstd = "\x28\xB5\x2F\xFD\n1\n2\n", *const refusal =
                                                             "bad 0 1: not UTF-8 at 0 1:1\n";
    expect(NULL, zstd, refusal);
    expect(&concatenated, zstd, refusal);
    expect(&(jt_stream_options){.range_start = 6}, zstd, refusal);
    expect(NULL, "7\nBZh\n2", "ok 0 1 7\nbad 2 2: not UTF-8 at 2 2:1\nok 6 3 2\n");
    expect(&concatenated, "7 77", "ok 0 1 7\nok 2 1 77\n");
}

#define RS "\x1E"

Test(sequence, is_known_by_its_first_byte)
{
    const char *const json = RS "{\"a\":\n1}\n" RS RS " 2\r\n\n" RS "\"s\"";
    const char *const records = "ok 1 1 {\"a\":\n1}\nok 13 3 2\nok 18 5 \"s\"\n";
    expect(NULL, json, records);
    expect(&concatenated, json, records);
    expect(NULL, "\xEF\xBB\xBF" RS "x\n" RS "1\n", "bad 4 1: syntax error at 4 1:2\nok 7 2 1\n");
    expect(NULL, "1\n" RS "2\n", "ok 0 1 1\nbad 2 2: syntax error at 2 2:1\n");
}

Test(sequence, a_bad_record_never_swallows_the_next)
{
    expect(NULL, RS "[1,\n" RS "\"a" RS "3\n",
           "bad 1 1: text cut short at 5 2:1\nbad 6 2: text cut short at 8 2:4\nok 9 2 3\n");
    expect(NULL, RS "x 1\n" RS "1\n2\n3\n" RS "4\n",
           "bad 1 1: syntax error at 1 1:2\nok 6 2 1\nbad 8 3: syntax error at 8 3:1\n"
           "bad 10 4: syntax error at 10 4:1\nok 13 5 4\n");
    expect(&(jt_stream_options){.max_record = 3}, RS "[1,\n2]\n" RS "123\n",
           "bad 1 1: record too large at 1 1:2\nok 9 3 123\n");
}

Test(sequence, a_stray_separator_before_json_lines_costs_one_error_and_no_record)
{
    expect(&(jt_stream_options){.max_record = 4},
           RS "[1]\n[2]\r\n[3\n[4444]\n{}\n [5]\n" RS "6\n[7]",
           "ok 1 1 [1]\nbad 5 2: syntax error at 5 2:1\nok 5 2 [2]\n"
           "bad 10 3: text cut short at 12 3:3\nbad 13 4: record too large at 13 4:1\nok 20 5 {}\n"
           "bad 24 6: syntax error at 24 6:2\nok 29 7 6\nbad 31 8: syntax error at 31 8:1\n"
           "ok 31 8 [7]\n");
}

/* A search to the chunk's end for each line would take quadratic time. Here it would fault. */
Test(sequence, a_line_without_a_separator_is_read_only_to_its_end)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *const chunk =
        mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert(chunk != MAP_FAILED && mprotect(chunk + page, page, PROT_NONE) == 0);
    memset(chunk, '\n', page);
    memset(chunk, '1', 100);
    memcpy(chunk + 101, "[2]\n[3]", sizeof "[2]\n[3]" - 1);

    /* Under the limit the first line is skipped. */
    for (uint64_t max_record = 0; max_record <= 50; max_record += 50) {
        jt_stream *const stream =
            jt_stream_new(&(jt_stream_options){.max_record = max_record}, NULL);
        jt_record record;
        cr_assert_eq(jt_stream_push(stream, RS "[1]\n", 5, NULL), JT_OK);
        cr_expect_eq(jt_stream_next(stream, &record, NULL), JT_OK);
        cr_expect_eq(jt_stream_next(stream, &record, NULL), JT_NEED_INPUT);
        cr_assert_eq(jt_stream_push(stream, chunk, 2 * page, NULL), JT_OK);
        cr_expect_eq(jt_stream_next(stream, &record, NULL),
                     max_record ? JT_ERR_TOO_LARGE : JT_ERR_SYNTAX);
        cr_expect(jt_stream_next(stream, &record, NULL) == JT_OK &&
                  jt_str_equals(record.text, "[2]"));
        jt_stream_free(stream);
    }
    munmap(chunk, 2 * page);
}

/* Long enough to be followed by blocks, which must end a bad record just where single bytes do. */
Test(sequence, a_backslash_outside_a_string_ends_the_same_in_any_chunks)
{
    static const struct {
        const char *stray, *rest;
    } cases[] = {{"\\\"", "bad 203 2: syntax error at 203 2:1\nok 206 3 2\n"},
                 {"\\[]", "bad 204 2: syntax error at 204 2:1\nok 207 3 2\n"},
                 {"\\\\\"", "ok 207 3 2\n"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        for (size_t before = 0; before < 130; before++) {
            text json = {0};
            text_add(&json, RS "[");
            text_repeat(&json, " ", before);
            text_add(&json, cases[i].stray);
            text_repeat(&json, " ", 197 - before);
            text_add(&json, "]\n1\n" RS "2\n");
            char expected[128];
            snprintf(expected, sizeof expected, "bad 1 1: syntax error at %zu 1:%zu\n%s",
                     2 + before, 3 + before, cases[i].rest);
            expect_bytes(NULL, (jt_str){json.bytes, json.len}, expected);
            text_free(&json);
        }
    }
}

/* Section 2.4 of the RFC. */
Test(sequence, a_number_or_word_without_its_newline_may_be_cut_short)
{
    expect(NULL, RS "12" RS "3 " RS "true",
           "bad 1 1: text cut short at 3 1:4\nok 4 1 3 \nbad 7 1: text cut short at 11 1:12\n");
}

Test(sequence, ranges_share_it_out)
{
    const char *const json = RS "[\n1]\n" RS "2\n";
    expect(&(jt_stream_options){.range_end = 7}, json, "ok 1 1 [\n1]\n");
    expect(&(jt_stream_options){.range_start = 7}, json, "ok 7 1 2\n");
    expect(&(jt_stream_options){.range_start = 1, .range_end = 8}, json,
           "ok 1 1 [\n1]\nok 7 3 2\n");
    expect(&(jt_stream_options){.range_start = 8}, json, "");
}

Test(sequence, a_line_too_long_past_the_range_costs_no_later_line_in_any_chunks)
{
    expect(&(jt_stream_options){.range_end = 2, .max_record = 4},
           RS "1\n[1,2,3,4,5,6]\n[7]\n" RS "8\n",
           "ok 1 1 1\nbad 3 2: syntax error at 3 2:1\nbad 3 2: record too large at 3 2:1\nok 17 3 "
           "[7]\n");
}

Test(lines, a_range_has_the_records_that_begin_in_it)
{
    const char *const json = "11\n22\n33\n";
    expect(&(jt_stream_options){.range_end = 3}, json, "ok 0 1 11\n");
    expect(&(jt_stream_options){.range_end = 4}, json, "ok 0 1 11\nok 3 2 22\n");
    expect(&(jt_stream_options){.range_start = 3, .range_end = 4}, json, "ok 3 1 22\n");
    expect(&(jt_stream_options){.range_start = 4, .range_end = 6}, json, "");
    expect(&(jt_stream_options){.range_start = 4}, json, "ok 6 1 33\n");
    expect(&(jt_stream_options){.range_start = UINT64_MAX}, json, "");
}

Test(lines, every_range_agrees_with_the_model)
{
    const jt_str input = str("\xEF\xBB\xBF[1]\r\n\n\"a\\nb\"\n{\n\n  2\n3");
    for (size_t start = 0; start <= input.len + 1; start++) {
        for (size_t end = start; end <= input.len + 1; end++) {
            const jt_stream_options opt = {.range_start = start, .range_end = end};
            text expected = transcript_of_model(input, &opt);
            expect_same(transcript_of_memory(input, &opt), &expected, "memory", input);
            expect_same(transcript_of_file(input, &opt), &expected, "a file", input);
            expect_same(transcript_of_pushes(input, &opt, NULL, 2), &expected, "chunks", input);
            text_free(&expected);
        }
    }
}

Test(concatenated, documents_span_and_share_lines)
{
    expect(&concatenated, " \n", "");
    expect(&concatenated, "{\"a\":\n\"}\\\"\"}[]\"s\\\\\"1 2\ntrue[3]-4",
           "ok 0 1 {\"a\":\n\"}\\\"\"}\nok 12 2 []\nok 14 2 \"s\\\\\"\nok 19 2 1\nok 21 2 2\n"
           "ok 23 3 true\nok 27 3 [3]\nok 30 3 -4\n");
    expect(&concatenated, "\xEF\xBB\xBF {}", "ok 0 1 \xEF\xBB\xBF {}\n");
}

Test(concatenated, the_first_error_is_the_last)
{
    expect(&concatenated, "\"\xC3\xA9\" [1,x] 2",
           "ok 0 1 \"\xC3\xA9\"\nbad 5 1: syntax error at 8 1:8\n");
    expect(&concatenated, "1 [\n x] 2", "ok 0 1 1\nbad 2 1: syntax error at 5 2:2\n");
    expect(&concatenated, "[]] 2", "ok 0 1 []\nbad 2 1: syntax error at 2 1:3\n");
    expect(&concatenated, "truefalse", "bad 0 1: text after the value at 4 1:5\n");
    expect(&concatenated, "1 {\"a\":", "ok 0 1 1\nbad 2 1: text cut short at 7 1:8\n");
    expect(&concatenated, "[1\xC3\xA9]", "bad 0 1: syntax error at 2 1:3\n");
    expect(&concatenated, "tru 1", "bad 0 1: syntax error at 3 1:4\n");
    expect(&concatenated, "1. 2", "bad 0 1: malformed number at 2 1:3\n");
}

Test(concatenated, comments_hide_brackets_and_quotes)
{
    const jt_options parse = {.flags = JT_ALLOW_COMMENTS};
    expect(&(jt_stream_options){.flags = JT_STREAM_CONCATENATED, .parse = &parse},
           "[/*]**/1//\"\n]2// end", "ok 0 1 [/*]**/1//\"\n]\nok 13 2 2\n");
}

Test(concatenated, a_fault_within_the_limit_comes_before_the_limit)
{
    const jt_stream_options opt = {.flags = JT_STREAM_CONCATENATED, .max_record = 3};
    expect(&opt, "123 [1] 1234 5", "ok 0 1 123\nok 4 1 [1]\nbad 8 1: record too large at 8 1:9\n");
    expect(&opt, "[x,1,2]", "bad 0 1: syntax error at 1 1:2\n");
}

static void generate_records(rng *r, size_t size, bool lines, text *out)
{
    text_clear(out);
    while (out->len < size) {
        text record = {0};
        if (rng_one_in(r, 4))
            generate_scalar(r, &record);
        else
            generate_json(r, (size_t)8 << rng_below(r, 8), &record);
        for (size_t i = 0; lines && i < record.len; i++)
            if (record.bytes[i] == '\n')
                record.bytes[i] = ' ';
        if (lines && rng_one_in(r, 10))
            mutate_json(r, &record);
        text_append(out, record.bytes, record.len);
        text_add(out, rng_one_in(r, 5) ? "\r\n\n" : "\n");
        text_free(&record);
    }
    out->len -= rng_below(r, 4);
}

static void agree_with_model(uint32_t threads, size_t size, size_t rounds)
{
    rng r = {size};
    text json = {0};
    for (size_t round = 0; round < rounds; round++) {
        const jt_options parse = {.threads = threads,
                                  .flags = round & 2 ? JT_KEEP_SPANS | JT_COPY_INPUT : 0};
        jt_stream_options opt = {.parse = &parse, .flags = round & 1 ? JT_STREAM_CONCATENATED : 0};
        opt.max_record = round % 6 == 4 ? 500 : 0;
        generate_records(&r, size, !opt.flags, &json);
        const jt_str input = {json.bytes, json.len};
        text expected = transcript_of_model(input, &opt);
        cr_assert_gt(expected.len, size / 10);
        expect_same(transcript_of_memory(input, &opt), &expected, "memory", input);
        expect_same(transcript_of_file(input, &opt), &expected, "a file", input);
        expect_same(transcript_of_pushes(input, &opt, &r, size / 10), &expected, "chunks", input);
        for (source_kind kind = FROM_MEMORY; kind <= FROM_FUNCTION; kind++) {
            const source from = {kind, .most = size / 2, .sizes = &(rng){round}, .as_job = true};
            expect_same(transcript_of(input, &opt, &from), &expected, "a job", input);
        }
        text_free(&expected);
    }
    text_free(&json);
}

Test(random, records_agree_with_the_model)
{
    agree_with_model(1, 5000, 200);
}

Test(random, threads_give_the_same_records_in_order)
{
#ifdef JT_TINY
    agree_with_model(4, 20000, 12);
#else
    agree_with_model(4, 2700000, 3);
#endif
}

/* Records share a document and a tape, which must not show. */
Test(records, are_edited_one_at_a_time)
{
    enum { RECORDS = 30000 };
    text json = {0};
    text_repeat(&json, "{\"a\":[1],\"s\":\"x\"}\n", RECORDS);
    for (uint32_t threads = 1; threads <= 2; threads++) {
        const jt_options parse = {.threads = threads};
        jt_stream *const stream =
            jt_stream_new_memory(json.bytes, json.len, &(jt_stream_options){.parse = &parse}, NULL);
        size_t as_expected = 0;
        for (jt_record record; jt_stream_next(stream, &record, NULL) == JT_OK;) {
            jt_append(record.doc, jt_get(record.root, "a"), jt_make_copy(jt_get(record.root, "s")));
            char *const written = jt_to_json(jt_root(record.doc), NULL, NULL, NULL);
            as_expected += strcmp(written, "{\"a\":[1,\"x\"],\"s\":\"x\"}") == 0 &&
                           jt_doc_text(record.doc).ptr == record.text.ptr &&
                           jt_doc_consumed(record.doc) == record.text.len;
            free(written);
        }
        cr_expect_eq(as_expected, RECORDS);
        jt_stream_free(stream);
    }
    text_free(&json);
}
