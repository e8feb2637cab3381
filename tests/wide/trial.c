#include "wide/trial.h"

#include <string.h>

#include "support/compare.h"
#include "support/verify.h"

size_t effort = 1, texts_compared;

jt_options wide_options(uint32_t flags)
{
    jt_options opt = JT_OPTIONS_INIT;
    opt.kernel = "avx512";
    opt.flags = flags;
    return opt;
}

uint32_t layout_flags(size_t i)
{
    return (i & 1 ? JT_KEEP_SPANS : 0) | (i & 2 ? JT_COPY_INPUT : 0);
}

static const char *compare_accepted(const jt_doc *doc, const jt_doc *oracle, const char *json,
                                    uint32_t flags)
{
    const char *const what = compare_values(
        jt_root(doc), jt_root(oracle), flags & JT_KEEP_SPANS ? COMPARE_SPANS : COMPARE_ROUNDING);
    if (what || jt_doc_consumed(doc) != jt_doc_consumed(oracle))
        return what ? what : "the bytes consumed differ";
    /* That also looks for the NUL after each string. */
    return (flags & JT_COPY_INPUT) && !(flags & LENIENT_FLAGS)
               ? verify_document(jt_root(doc), json, jt_doc_consumed(doc), flags)
               : NULL;
}

jt_status expect_as_oracle(const char *json, size_t len, const jt_options *opt, const char *engines)
{
    jt_options scalar = *opt;
    scalar.kernel = "scalar";
    jt_error expected, err;
    jt_doc *const oracle = jt_parse(json, len, &scalar, &expected);
    jt_doc *const doc = jt_parse(json, len, opt, &err);
    const char *what = compare_errors(&err, &expected);
    if (!what && doc)
        what = compare_accepted(doc, oracle, json, opt->flags);
    if (!what && doc && engines && strcmp(jt_doc_engines(doc), engines) != 0)
        what = jt_doc_engines(doc);
    if (what) {
        const size_t from = expected.offset > 100 ? expected.offset - 100 : 0;
        fprintf(stderr, "flags %#x, %u threads, %zu bytes, engines %s: %s\n  from %zu: %s\n",
                opt->flags, opt->threads, len, engines ? engines : "any", what, from,
                quoted(json + from, len - from));
        abort();
    }
    jt_doc_free(oracle);
    jt_doc_free(doc);
    texts_compared++;
    return err.status;
}

void expect_taken(const text *json, uint32_t flags, const char *engines)
{
    const jt_options opt = wide_options(flags);
    MUST(expect_as_oracle(json->bytes, json->len, &opt, engines) == JT_OK);
}
