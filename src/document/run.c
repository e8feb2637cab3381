#include "document/run.h"

bool jt_doc_run_on_threads(jt_doc *doc, jt_pass *pass)
{
    const jt_kernel *const kernel = doc->settings.kernel;
    const uint32_t threads = doc->settings.threads;
    jt_parallel_outcome outcome = jt_parallel_parse(pass, kernel, threads, JT_GUESS_STRINGS);
    if (outcome == JT_PARALLEL_GUESSED_WRONG) {
        *pass = jt_doc_start_pass(doc, pass->source);
        outcome = jt_parallel_parse(pass, kernel, threads, JT_COUNT_QUOTES);
    }
    return outcome == JT_PARALLEL_ACCEPTED;
}
