/*
 * I-Regexp against a model that builds no automaton. The text is a pattern, a newline and a
 * subject. It also seeds a random pair, since most changes to it are meant for JSON.
 */
#include <string.h>

#include "base/str.h"
#include "fuzz.h"
#include "jsonpath/regexp_model.h"

static void check(const fuzz_case *c, jt_str pattern, jt_str subject)
{
    regexp_tally tally = {0};
    if (model_agrees_on_a_pattern(pattern, subject, &tally))
        return;
    fprintf(stderr, "pattern: %s\n", quoted(pattern.ptr, pattern.len));
    fprintf(stderr, "subject: %s\n", quoted(subject.ptr, subject.len));
    fuzz_expect_same(c, "regexp", "the model has another verdict or answer");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    const char *const newline = memchr(c.text, '\n', c.len);
    const size_t len = newline ? (size_t)(newline - c.text) : c.len;
    check(&c, (jt_str){c.text, len},
          newline ? (jt_str){newline + 1, c.len - len - 1} : (jt_str){c.text, len});

    rng r = {jt_hash((jt_hash_seed){c.knobs, 0}, (jt_str){c.text, c.len})};
    text pattern = {0}, subject = {0};
    model_pattern(&r, &pattern);
    model_subject(&r, &subject);
    check(&c, (jt_str){pattern.bytes, pattern.len}, (jt_str){subject.bytes, subject.len});
    text_free(&pattern);
    text_free(&subject);
    fuzz_case_free(&c);
    return 0;
}
