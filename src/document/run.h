/* Running a document's SIMD kernel over its text. */
#ifndef JT_DOCUMENT_RUN_H
#define JT_DOCUMENT_RUN_H

#include "base/unicode.h"
#include "document/doc.h"
#include "parse/threads.h"

/* Starts an empty tape, and a pass over the whole text. */
JT_ALWAYS_INLINE jt_pass jt_doc_start_pass(jt_doc *doc, jt_index_source *source)
{
    jt_doc_start_tape(doc);
    const uint8_t *const text = (const uint8_t *)doc->text.ptr;
    return (jt_pass){
        .builder = &doc->builder,
        .text = text,
        .end = doc->text.len,
        .flags = doc->settings.flags,
        .source = source,
        .place = {jt_bom_length(text, doc->text.len), 0, JT_EXPECT_VALUE},
    };
}

bool jt_doc_run_on_threads(jt_doc *doc, jt_pass *pass);

/*
 * Writes the tape for doc->text, on the document's threads. Stage 1 comes from `source`, or from
 * the CPU if that is NULL. Starts from an empty tape, so it may be called again. False if the text
 * was refused, or the source or the memory failed; `stop` is then at or before the first fault.
 */
JT_ALWAYS_INLINE bool jt_doc_run_kernel(jt_doc *doc, jt_index_source *source, jt_checkpoint *stop)
{
    jt_pass pass = jt_doc_start_pass(doc, source);
    const bool accepted = jt_unlikely(jt_parallel_pays(&pass, doc->settings.threads))
                              ? jt_doc_run_on_threads(doc, &pass)
                              : doc->settings.kernel->parse(&pass);
    *stop = pass.place;
    return accepted;
}

#endif
