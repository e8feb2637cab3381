/* Parsing a document, changing one field, and writing it to memory. */
#include <stdlib.h>

#include "contenders.h"
#include "jtape/edit.h"
#include "jtape/write.h"

static char *forward_with(const char *json, size_t *len, bool adds, bool keeps)
{
    const jt_options opt = {.flags = keeps ? JT_KEEP_SPANS : 0};
    jt_doc *const doc = jt_parse(json, *len, &opt, NULL);
    jt_value v = jt_root(doc);
    while (jt_size(v) > 0 && !(adds && jt_type_of(v) == JT_OBJECT))
        v = jt_at(v, 0);
    if (adds)
        jt_set(doc, v, "hops", jt_make_int64(1));
    else
        jt_set_pointer(doc, v, "", jt_make_int64(1));
    const jt_write_options write = {.flags = keeps ? JT_WRITE_KEEP_TEXT : 0};
    char *const text = jt_to_json(jt_root(doc), len, &write, NULL);
    jt_doc_free(doc);
    return text;
}

static char *forward_kept(const char *json, size_t *len, bool adds)
{
    return forward_with(json, len, adds, true);
}

static char *forward_anew(const char *json, size_t *len, bool adds)
{
    return forward_with(json, len, adds, false);
}

typedef struct forwarding {
    const char *name;
    forward_fn *forward;
    const bench_input *input;
    bool adds;
} forwarding;

static void run_forwarding(void *context)
{
    const forwarding *const f = context;
    size_t len = f->input->text.len;
    free(f->forward(f->input->text.data, &len, f->adds));
}

static jt_doc *result_of(const forwarding *f)
{
    size_t len = f->input->text.len;
    char *const text = f->forward(f->input->text.data, &len, f->adds);
    jt_doc *const doc = jt_parse(text, len, &(jt_options){.flags = JT_COPY_INPUT}, NULL);
    free(text);
    return doc;
}

void compare_forwarding(bench *b, const bench_input *input, bool adds)
{
    const char *const workload = adds ? "forward-add" : "forward-set";
    if (!bench_wants_workload(b, workload))
        return;
    forwarding all[] = {
        {"jtape", forward_kept, input, adds},
        {"jtape-anew", forward_anew, input, adds},
#ifdef HAVE_yyjson
        {"yyjson", yyjson_forward, input, adds},
#endif
    };
    bench_contender contenders[sizeof all / sizeof *all];
    size_t count = 0;
    jt_doc *const expected = result_of(&all[1]);
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        jt_doc *const result = result_of(&all[i]);
        bool same = false;
        jt_equal(jt_root(expected), jt_root(result), &same);
        jt_doc_free(result);
        if (same)
            contenders[count++] =
                (bench_contender){.name = all[i].name, .run = run_forwarding, .context = &all[i]};
        else if (i < 2)
            bench_fail("jtape did not forward %s faithfully", input->name);
        else
            bench_note(b, "left out", "%s changes %s (%s)", all[i].name, input->name, workload);
    }
    jt_doc_free(expected);
    bench_compare(b, workload, input->name, input->text.len, contenders, count);
}
