/*
 * A parse with random paths against a whole parse and a pruning. The text is repeated, as the
 * elements of an array or as lines, so that the automaton learns it and joins its values into
 * chains. One document then gets that, a copy with a byte changed, and the first again.
 */
#include <string.h>

#include "engine/dispatch.h"
#include "fuzz.h"
#include "select/model.h"

typedef enum route { FROM_MEMORY, FROM_FILE, AS_LINES, AS_ELEMENTS, ROUTES } route;

/* In the second half, now and then a number grows by a digit: a chain may hold the shorter one. */
static void lengthen_numbers(rng *r, text *all)
{
    for (size_t at = all->len / 2; at < all->len; at++)
        if (all->bytes[at] >= '1' && all->bytes[at] <= '9' && rng_one_in(r, 8))
            text_splice(all, ++at, 0, "7", 1);
}

static text repeated(const fuzz_case *c, rng *r, size_t times, bool as_lines)
{
    text all = {0};
    text_add(&all, times > 1 && !as_lines ? "[" : "");
    for (size_t i = 0; i < times; i++) {
        text_append(&all, c->text, c->len);
        text_add(&all, as_lines ? "\n" : times == 1 ? "" : i + 1 < times ? "," : "]");
    }
    if (rng_one_in(r, 2))
        lengthen_numbers(r, &all);
    /* In a block of just its size, so that a stray read is caught. */
    char *const exact = malloc(all.len + !all.len);
    MUST(exact);
    const text result = {memcpy(exact, all.bytes, all.len), all.len, all.len};
    text_free(&all);
    return result;
}

/*
 * A byte of the second half, and what to put there. Half of the time it aims at what a chain must
 * refuse in a value of the usual form: a 0 before digits, or a byte that is special in a string.
 */
static char *draw_damage(rng *r, const text *all, char *wrong)
{
    static const struct {
        char least, most; /* of the byte that is replaced */
        const char *by;
    } kinds[] = {{'1', '9', "0"}, {'a', 'z', "\\\\\"\n\xC3"}};
    static const char anywhere[] = "\",:}]{\\ 10e.\n\r\xC3u";
    char *const last = all->bytes + all->len - 1;
    char *byte = last - rng_below(r, all->len / 2);
    const size_t k = rng_below(r, 4);
    const char *const choices = k < 2 ? kinds[k].by : anywhere;
    while (k < 2 && byte < last && (*byte < kinds[k].least || *byte > kinds[k].most))
        byte++;
    *wrong = choices[rng_below(r, strlen(choices))];
    return byte;
}

static void check_route(const fuzz_case *c, const model *m, jt_doc *doc, const text *t,
                        const jt_options *opt, route way)
{
    const jt_str json = {t->bytes, t->len};
    const jt_stream_options records = {.parse = opt, .elements = way == AS_LINES ? NULL : ""};
    size_t by_automaton = 0;
    const char *const difference =
        way >= AS_LINES
            ? model_check_stream(m, json, records, &by_automaton)
            : model_check_file(m, doc, json, opt, way == FROM_FILE ? 1 + t->len % 300 : 0);
    fuzz_expect_same(c, m->written.bytes, difference);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const jt_engine engines[] = {JT_ENGINE_AUTOMATON, JT_ENGINE_AUTOMATON,
                                        JT_ENGINE_ANY,       JT_ENGINE_ANY,
                                        JT_ENGINE_SHORT,     JT_ENGINE_TWO_PASS};
    fuzz_case c = fuzz_case_read(data, size);
    rng r = {c.knobs + ((uint64_t)c.len << 32)};
    jt_options opt = fuzz_draw_options(&c);
    if (!rng_one_in(&r, 4)) /* these take the picker's work away */
        opt.flags &= ~(JT_ONE_VALUE | JT_REJECT_DUPLICATES | JT_ALLOW_COMMENTS | JT_ALLOW_JSON5 |
                       JT_REPLACE_BAD_UNICODE);
    opt.kernel = jt_kernel_name(rng_below(&r, fuzz_simd_kernels() + rng_one_in(&r, 8)));
    opt.threads = rng_one_in(&r, 64) ? 4 : 1;
    const route way = (route)rng_below(&r, ROUTES);
    const size_t times = rng_one_in(&r, 4) ? 1 : 2 + rng_below(&r, 3000 / (c.len + 50) + 4);
    text all = repeated(&c, &r, times, way == AS_LINES);

    jt_engine_prefer(JT_ENGINE_ANY);
    jt_doc *const sample = way >= AS_LINES ? jt_parse(c.text, c.len, &opt, NULL)
                                           : jt_parse(all.bytes, all.len, &opt, NULL);
    model m;
    model_start(&m, &r, jt_root(sample));
    jt_doc_free(sample);
    jt_engine_prefer(RNG_PICK(&r, engines));
    jt_options selecting = opt;
    selecting.select = m.selection;
    jt_doc *const doc = jt_doc_new(&selecting, NULL);
    check_route(&c, &m, doc, &all, &opt, way);
    for (int round = 0; all.len > 0 && round < 2; round++) {
        char wrong;
        char *const byte = draw_damage(&r, &all, &wrong);
        const char right = *byte;
        *byte = wrong;
        check_route(&c, &m, doc, &all, &opt, way);
        *byte = right;
    }
    check_route(&c, &m, doc, &all, &opt, way < AS_LINES ? (route)rng_below(&r, AS_LINES) : way);
    jt_doc_free(doc);
    model_free(&m);
    free(all.bytes);
    fuzz_case_free(&c);
    return 0;
}
