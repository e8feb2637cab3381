/* Short messages as services parse them: with limits, copies and allocators, and many at once. */
#include <pthread.h>

#include "document/doc.h"
#include "jtape/edit.h"
#include "setup.h"
#include "support/allocator.h"
#include "support/must.h"

static void need_the_real_choice(void)
{
#ifdef JT_TINY
    cr_skip_test("a tiny build gives the short engine only a few bytes");
#endif
    if (!jt_kernel_name(1))
        cr_skip_test("this CPU runs only the scalar kernel");
}

TestSuite(service, .init = need_the_real_choice);

static text message_of(size_t size, size_t number)
{
    text json = {0};
    text_printf(&json, "{\"id\":%zu,\"note\":\"a\\nb\"", number);
    for (size_t i = 0; json.len + 24 < size; i++)
        text_printf(&json, ",\"key %zu\":[\"value\",1.5]", i);
    text_add(&json, "}");
    return json;
}

Test(service, a_message_takes_the_short_engine_and_one_allocation)
{
    for (size_t size = 50; size <= 1024; size += 81)
        for (uint32_t way = 0; way < 8; way++) {
            text json = message_of(size, way);
            if (size > 500) /* from there on the wide engine may be faster */
                jt_engine_prefer(JT_ENGINE_SHORT);
            counter c;
            counter_init(&c);
            jt_options opt = counter_options(&c);
            opt.flags = way & 1 ? JT_COPY_INPUT : 0;
            opt.flags |= way & 2 ? JT_REJECT_DUPLICATES : 0;
            opt.max_memory = way & 4 ? 65536 : 0;
            opt.max_depth = 2;
            FOR_EACH_SIMD_KERNEL (opt) {
                c.calls = 0;
                jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
                for (int round = 0; round < 2; round++) {
                    cr_assert(took_short(doc), "%s, way %u, %zu bytes", opt.kernel, way, json.len);
                    cr_assert_null(verify_document(jt_root(doc), json.bytes, json.len, opt.flags));
                    cr_assert_eq(jt_doc_memory(doc).reserved, c.bytes);
                    cr_assert_eq(jt_parse_into(doc, json.bytes, json.len, NULL), JT_OK);
                }
                jt_doc_free(doc);
                cr_assert(c.calls == 1 && c.blocks == 0);
            }
            text_free(&json);
        }
}

Test(service, a_copy_outlives_its_text)
{
    for (uint32_t spans = 0; spans <= JT_KEEP_SPANS; spans += JT_KEEP_SPANS) {
        text json = message_of(300, 1), same = message_of(300, 1);
        jt_doc *const doc = parse_valid(json.bytes, JT_COPY_INPUT | spans);
        memset(json.bytes, 'x', json.len);
        cr_assert(took_short(doc));
        cr_assert_null(verify_document(jt_root(doc), same.bytes, same.len, JT_COPY_INPUT | spans));
        cr_assert(spans ? jt_str_equals(jt_doc_text(doc), same.bytes) : !jt_doc_text(doc).ptr);
        cr_assert_gt(jt_doc_memory(doc).used, same.len + 8 * 4 * jt_size(jt_root(doc)) - 64);
        jt_doc_free(doc);
        text_free(&json);
        text_free(&same);
    }
}

/* Otherwise a used document, whose kept memory is in the way, could refuse what a new one takes. */
Test(service, under_a_limit_it_runs_only_where_any_engine_would_fit)
{
    static const char *const children[] = {"0,", "[0],", "\"\\n\",", "9e999,", "[[[[[]]]]],"};
    for (size_t i = 0; i < 4 * COUNT_OF(children); i++)
        for (size_t size = 130; size < 2000; size += size / 2) {
            text json = {0};
            text_repeat(&json, "[", JT_SHORT_DEPTH - 5);
            text_repeat(&json, children[i / 4], (size - 130) / strlen(children[i / 4]));
            text_add(&json, "0");
            text_repeat(&json, "]", JT_SHORT_DEPTH - 5);
            jt_options opt = options_with(i % 4);
            jt_engine_prefer(JT_ENGINE_SHORT);
            jt_doc *doc = NULL;
            for (opt.max_memory = 1024; !took_short(doc); opt.max_memory += 1024) {
                cr_assert_lt(opt.max_memory, 256 << 10);
                jt_doc_free(doc);
                doc = jt_parse(json.bytes, json.len, &opt, NULL);
            }
            jt_doc_free(doc);
            opt.max_memory -= 1024;
            for (jt_engine engine = JT_ENGINE_TWO_PASS; engine < JT_ENGINE_SHORT; engine++) {
                jt_engine_prefer(engine);
                expect_valid(json.bytes, json.len, opt);
            }
            text_free(&json);
        }
}

Test(service, a_refused_allocation_loses_nothing)
{
    jt_engine_prefer(JT_ENGINE_SHORT);
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "[9e999],\"\\n\",", 70);
    text_add(&json, "0]");
    counter c;
    for (size_t fail_at = 1; fail_at == 1 || c.refusals; fail_at++) {
        counter_init(&c);
        c.fail_at = fail_at;
        c.keep_failing = true;
        jt_options opt = counter_options(&c);
        opt.flags = JT_COPY_INPUT;
        jt_error err;
        jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, &err);
        cr_assert_eq(err.status, c.refusals ? JT_ERR_NO_MEMORY : JT_OK);
        cr_assert(!doc || (took_short(doc) && fail_at > 2));
        cr_assert(!doc || !verify_document(jt_root(doc), json.bytes, json.len, JT_COPY_INPUT));
        jt_doc_free(doc);
        cr_assert_eq(c.blocks, 0);
    }
    text_free(&json);
}

enum { ALIVE = 60 };

typedef struct requests {
    text texts[ALIVE];
    jt_doc *docs[ALIVE];
} requests;

static void *replace_each_document(void *argument)
{
    requests *const r = argument;
    for (size_t i = 0; i < ALIVE; i++) {
        const text *const json = &r->texts[i];
        MUST(!r->docs[i] || !verify_document(jt_root(r->docs[i]), json->bytes, json->len, 0));
        jt_doc_free(r->docs[i]);
        const jt_options opt = options_with((uint32_t)(i + (uintptr_t)r->docs[i] / 64) % 4);
        MUST((r->docs[i] = jt_parse(json->bytes, json->len, &opt, NULL)));
    }
    return NULL;
}

Test(service, many_documents_live_at_once_and_end_on_other_threads)
{
    static requests r;
    for (size_t i = 0; i < ALIVE; i++)
        r.texts[i] = message_of(i * 397 % 2500, i);
    for (size_t round = 0; round < 4; round++) {
        pthread_t thread;
        replace_each_document(&r);
        cr_assert_eq(pthread_create(&thread, NULL, replace_each_document, &r), 0);
        pthread_join(thread, NULL);
    }
    for (size_t i = 0; i < ALIVE; i++) {
        jt_doc_free(r.docs[i]);
        text_free(&r.texts[i]);
    }
}

/* A spare block is not cleared again unless its document had more than one short parse. */
Test(service, nothing_of_a_freed_document_shows_in_the_next)
{
    for (int use = 0; use < 5; use++) {
        jt_doc *doc = parse_valid("{\"a\":\"b\"}", use % 2 ? JT_KEEP_SPANS : 0);
        const size_t reserved = jt_doc_memory(doc).reserved;
        const char *string;
        if (use == 1)
            cr_assert_eq(jt_as_cstring(jt_get(jt_root(doc), "a"), &string), JT_OK);
        if (use == 2)
            cr_assert_eq(jt_status_of(jt_set(doc, jt_root(doc), "c", jt_make_null())), JT_OK);
        if (use == 3)
            cr_assert_eq(jt_parse_into(doc, "\xEF\xBB\xBF[[1]]", 8, NULL), JT_OK);
        if (use == 4)
            cr_assert_eq(jt_parse_into(doc, "[[1]", 4, NULL), JT_ERR_TRUNCATED);
        jt_doc_free(doc);
        doc = parse_valid("[[1],2]", JT_REJECT_DUPLICATES);
        cr_assert(took_short(doc) && !verify_document(jt_root(doc), "[[1],2]", 7, 0));
        cr_assert(jt_doc_memory(doc).used == 32 && jt_doc_memory(doc).reserved == reserved);
        cr_assert(!doc->edits && !doc->cstrings && doc->edit_failure == JT_OK);
        jt_doc_free(doc);
        doc = jt_parse("[", 1, NULL, NULL);
        cr_assert_null(doc);
    }
}

/* Had a block been freed, the call of malloc would get it. */
Test(service, a_thread_reuses_its_block_of_each_size_whatever_the_options)
{
    for (size_t size = 100; size < 2000; size *= 4) {
        text json = message_of(size, 0);
        jt_doc *const first = parse_valid(json.bytes, 0);
        const size_t bytes = jt_doc_memory(first).reserved;
        const uintptr_t address = (uintptr_t)first;
        jt_doc_free(first);
        void *volatile const other = malloc(bytes);
        jt_options opt = {.max_depth = 1};
        cr_assert_null(jt_parse(json.bytes, json.len, &opt, NULL));
        jt_doc *const second = parse_valid(json.bytes, JT_REJECT_DUPLICATES);
        cr_assert_eq((uintptr_t)second, address);
        jt_doc_free(second);
        free(other);
        text_free(&json);
    }
}
