/* When the wide engine runs, and how it shares a text with threads, streams and other engines. */
#include <cpuid.h>
#include <pthread.h>
#include <string.h>

#include "engine/dispatch.h"
#include "engine/kernel.h"
#include "jtape/stream.h"
#include "parse/threads.h"
#include "support/allocator.h"
#include "support/files.h"
#include "support/verify.h"
#include "wide/trial.h"

static const char member[] = "{\"id\":12,\"tags\":[\"a\\n\",true,[]],\"at\":{\"x\":1.5,\"y\":-2}},";

static void add_members(text *json, size_t bytes)
{
    text_repeat(json, member, bytes / strlen(member));
}

static text document_of(size_t bytes)
{
    text json = {0};
    text_add(&json, "[");
    add_members(&json, bytes);
    text_add(&json, "0]");
    return json;
}

/* Without any one feature that its code is compiled with, it must not run. */
void check_cpu_features(void)
{
    static const unsigned of_kernel[] = {bit_AVX512VBMI, bit_AVX512VBMI2};
    static const unsigned of_wide[] = {bit_GFNI, bit_VPCLMULQDQ, bit_AVX512VPOPCNTDQ};
    const uint32_t both = 1u << JT_KERNEL_avx512 | 1u << JT_CPU_WIDE;
    jt_x86_features cpu = {~0u, ~0u, ~0u, ~0u, ~0u};
    MUST((jt_x86_kernels(&cpu) & both) == both);
    for (size_t i = 0; i < COUNT_OF(of_wide); i++, texts_compared++) {
        cpu.later_ecx = ~of_wide[i];
        MUST((jt_x86_kernels(&cpu) & both) == 1u << JT_KERNEL_avx512);
    }
    for (size_t i = 0; i < COUNT_OF(of_kernel); i++, texts_compared++) {
        cpu.later_ecx = ~of_kernel[i];
        MUST((jt_x86_kernels(&cpu) & both) == 0);
    }
    cpu.later_ecx = ~0u;
    cpu.saved = 0x07; /* an OS that saves no more than the registers of AVX2 */
    MUST((jt_x86_kernels(&cpu) & (both | 1u << JT_KERNEL_avx2)) == 1u << JT_KERNEL_avx2);
}

/* What only the two-pass engine takes stands between two stretches that the wide one does. */
static void check_handover(const char *open, const char *filling, const char *close, uint32_t flags)
{
    text json = {0};
    text_add(&json, "[");
    add_members(&json, sizes.most_bytes);
    text_add(&json, open);
    text_repeat(&json, filling, 2 * sizes.most_bytes);
    text_add(&json, close);
    add_members(&json, 6 * sizes.most_bytes);
    text_add(&json, "0]");
    expect_taken(&json, flags | JT_COPY_INPUT, "wide+two-pass");
    /* A fault after the wide engine has come back. */
    json.bytes[json.len - 5] = ']';
    const jt_options opt = wide_options(flags);
    MUST(expect_as_oracle(json.bytes, json.len, &opt, NULL) != JT_OK);
    text_free(&json);
}

/* An array of at least `bytes`, with this element over and over. It ends with `0]`. */
static void expect_choice(const char *element, size_t bytes, uint32_t flags, const char *engines)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, element, bytes / strlen(element) + 1);
    text_add(&json, "0]");
    expect_taken(&json, flags, engines);
    text_free(&json);
}

/* Keys that never come again, which the shape engine gives up on. */
static void check_taking_back(size_t bytes)
{
    text json = {0};
    rng r = {6};
    text_add(&json, "[");
    while (json.len < bytes)
        text_printf(&json, "{\"%016llx\":\"%60s\"},", (unsigned long long)rng_next(&r), "");
    text_add(&json, "0]");
    const jt_options opt = wide_options(0);
    expect_taken(&json, 0, NULL);
    jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
    MUST(strncmp(jt_doc_engines(doc), "wide+shape", 10) == 0);
    jt_doc_free(doc);
    text_free(&json);
}

/* Each message is one window, so the verdict has to be kept from one to the next. */
static void check_slow_messages(void)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "1e5,", 600);
    text_add(&json, "0]");
    const jt_options opt = wide_options(0);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    for (size_t parsed = 0; parsed < 2 * sizes.most_bytes + json.len; parsed += json.len) {
        MUST(jt_parse_into(doc, json.bytes, json.len, NULL) == JT_OK);
        if (parsed == 0)
            MUST(strcmp(jt_doc_engines(doc), "wide") == 0 || sizes.most_bytes < json.len);
    }
    MUST(strstr(jt_doc_engines(doc), "two-pass") || sizes.most_bytes < 2 * json.len);
    jt_doc_free(doc);
    text_free(&json);
}

/* It leaves to the others what they do better, and keeps the rest. */
void check_trades(void)
{
    static const char sparse[] =
        "{\"a long name for a key\":\"and a longer string for its value\"},";
    const size_t few_windows = 4 * sizes.most_bytes, past_cache = 72 * sizes.most_bytes;
    jt_engine_prefer(JT_ENGINE_ANY);
    expect_choice("1.5,", few_windows, 0, "wide");
    expect_choice("1e5,", few_windows, 0, "wide+two-pass");
    expect_choice("\"\\n\",", few_windows, 0, "wide+two-pass");
    expect_choice(sparse, few_windows, 0, "wide");
    expect_choice(sparse, past_cache, JT_KEEP_SPANS, "wide+shape");
    expect_choice(sparse, past_cache, JT_COPY_INPUT, "wide");
    check_taking_back(past_cache);
    check_slow_messages();
    jt_engine_prefer(JT_ENGINE_WIDE);
    expect_choice("1e5,", few_windows, 0, "wide");
}

void check_choices(void)
{
    jt_engine_prefer(JT_ENGINE_ANY);
    text small = document_of(100), large = document_of(3 * sizes.most_bytes);
    expect_taken(&small, 0, sizes.most_bytes < 4096 ? "two-pass" : "short");
    expect_taken(&large, 0, "wide");
    check_handover("\"", "a", "\",", 0);
    check_handover("[1,],", "", "", JT_ALLOW_TRAILING_COMMAS | JT_KEEP_SPANS);

    /* A file's strings are ended in place, behind the engine. */
    const jt_options opt = wide_options(0);
    jt_doc *const doc = jt_parse_file(scratch_file("a.json", large.bytes, large.len), &opt, NULL);
    MUST(doc && strcmp(jt_doc_engines(doc), "wide") == 0);
    MUST(!verify_document(jt_root(doc), large.bytes, large.len, JT_COPY_INPUT));
    jt_doc_free(doc);

    jt_engine_prefer(JT_ENGINE_TWO_PASS);
    expect_taken(&large, 0, "two-pass");
    jt_engine_prefer(JT_ENGINE_WIDE);
    expect_taken(&small, 0, "wide");

    /* One value ends at its closer, whatever follows. */
    static const char *const rests[] = {"", "[1]", ",[[[[1]]]]", "]", "\n{\"a\":1}"};
    for (size_t i = 0; i < COUNT_OF(rests); i++) {
        text json = document_of(1000);
        text_add(&json, rests[i]);
        expect_taken(&json, JT_ONE_VALUE | layout_flags(i), "wide");
        expect_as_oracle(json.bytes, json.len, &opt, "wide");
        text_free(&json);
    }
    text_free(&small);
    text_free(&large);
}

static void check_stream(void)
{
    text record = document_of(300), lines = {0};
    for (size_t i = 0; i < 12; i++) /* the sixth is cut short */
        text_printf(&lines, "%.*s\n", (int)(record.len - (i == 5)), record.bytes);
    const jt_options parse = wide_options(JT_KEEP_SPANS);
    jt_stream_options opt = JT_STREAM_OPTIONS_INIT;
    opt.parse = &parse;
    jt_stream *const stream = jt_stream_new_memory(lines.bytes, lines.len, &opt, NULL);
    jt_record next;
    for (size_t i = 0; i < 12; i++, texts_compared++) {
        MUST(jt_stream_next(stream, &next, NULL) == (i == 5 ? JT_ERR_TRUNCATED : JT_OK));
        MUST(i == 5 || !verify_document(next.root, record.bytes, record.len, JT_KEEP_SPANS));
        MUST(i == 5 || strncmp(jt_doc_engines(next.doc), "wide", 4) == 0);
    }
    MUST(jt_stream_next(stream, &next, NULL) == JT_END);
    jt_stream_free(stream);
    text_free(&record);
    text_free(&lines);
}

void check_threads_and_streams(void)
{
    check_stream();
    text json = {0};
    /* Mostly long strings, which are quick in emulation, so that real sizes are cut too. */
    text_add(&json, "[[");
    while (json.len < 2 * JT_SMALLEST_RANGE + 2000) {
        text_add(&json, "{\"list\":[");
        add_members(&json, 200);
        text_add(&json, "\"");
        text_repeat(&json, "a", JT_SMALLEST_RANGE / 256);
        text_add(&json, "\"]},");
    }
    text_add(&json, "0]]");
    jt_options opt = wide_options(JT_KEEP_SPANS | JT_COPY_INPUT);
    opt.threads = 2;
    MUST(expect_as_oracle(json.bytes, json.len, &opt, NULL) == JT_OK);
    jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
    MUST(strncmp(jt_doc_engines(doc), "wide", 4) == 0);
    jt_doc_free(doc);

    /* An edge every few bytes, after which the dispatcher must stop starting it. */
    jt_engine_prefer(JT_ENGINE_ANY);
    text_clear(&json);
    text_repeat(&json, "[", 500);
    text_add(&json, "0");
    text_repeat(&json, " ", JT_SMALLEST_RANGE);
    text_repeat(&json, ",1]", 500);
    text_repeat(&json, " ", JT_SMALLEST_RANGE);
    MUST(expect_as_oracle(json.bytes, json.len, &opt, NULL) == JT_OK);
    text_free(&json);
}

static void *parse_deep_text(void *json)
{
    expect_taken(json, JT_KEEP_SPANS, "wide");
    return NULL;
}

/* Under a limit, a text takes the same memory wherever it lies. */
static void check_memory_by_address(void)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "\"\\n a string that is decoded\",1,2,3,4,5,6,7,8,", sizes.most_bytes / 16);
    text_add(&json, "0]");
    char *const room = malloc(json.len + 64);
    MUST(room);
    ptrdiff_t first_breaks = 0;
    for (size_t shift = 0; shift < 64; shift += 7, texts_compared++) {
        jt_options opt = wide_options(0);
        opt.max_memory = 1 << 30;
        jt_doc *const doc =
            jt_parse(memcpy(room + shift, json.bytes, json.len), json.len, &opt, NULL);
        MUST(doc);
        /* The sum of the places at which something else was allocated between two strings. */
        ptrdiff_t breaks = 0;
        for (size_t i = 9; i < jt_size(jt_root(doc)) - 1; i += 9) {
            jt_str a, b;
            MUST(jt_as_string(jt_at(jt_root(doc), i - 9), &a) == JT_OK);
            MUST(jt_as_string(jt_at(jt_root(doc), i), &b) == JT_OK);
            breaks += (uintptr_t)b.ptr - (uintptr_t)a.ptr > 64 ? (ptrdiff_t)i : 0;
        }
        first_breaks = shift ? first_breaks : breaks;
        MUST(breaks > 0 && breaks == first_breaks);
        jt_doc_free(doc);
    }
    free(room);
    text_free(&json);
}

void check_resources(void)
{
    check_memory_by_address();
    /* Lanes, ropes, records of numbers and unescaped strings all take memory. */
    text json = {0};
    text_repeat(&json, "[0,", 12);
    text_repeat(&json, "\"\\n\",1e999,12345678901234567,9007199254740993.000000000000000001,[1],",
                40);
    text_repeat(&json, "1,", 3000);
    text_add(&json, "0]]]]]]]]]]]]");
    counter c;
    counter_init(&c);
    jt_options opt = counter_options(&c);
    opt.kernel = "avx512";
    jt_doc *doc = NULL;
    for (size_t fail_at = 1; !doc; fail_at++, texts_compared++) {
        jt_error err;
        c.fail_at = c.calls + fail_at;
        doc = jt_parse(json.bytes, json.len, &opt, &err);
        MUST(doc || (err.status == JT_ERR_NO_MEMORY && c.blocks == 0));
    }
    MUST(c.refusals > 0 && !verify_document(jt_root(doc), json.bytes, json.len, 0));
    jt_doc_free(doc);

    pthread_attr_t attributes;
    pthread_t thread;
    MUST(pthread_attr_init(&attributes) == 0);
    MUST(pthread_attr_setstacksize(&attributes, sizes.stack_bytes) == 0);
    MUST(pthread_create(&thread, &attributes, parse_deep_text, &json) == 0);
    MUST(pthread_join(thread, NULL) == 0);
    text_free(&json);
}
