/* The decoder. */
#ifndef JT_STRUCT_DECODER_H
#define JT_STRUCT_DECODER_H

#include "base/str.h"
#include "document/room.h"
#include "struct/codec.h"
#include "struct/memory.h"

/* ---- The direct route ------------------------------------------------------------------------ */

/*
 * Filling a struct straight from a text, without a tape. This route only ever says yes: whatever it
 * is not sure of, a fault included, it declines. The decoder then takes its stores back, and has a
 * parse and jt_decode_with do the work.
 */

typedef struct jt_direct_job {
    /*
     * Gives its text, options and arena; with a tape started if the plan has values. Its text is
     * then changed to a copy in the arena, into which the struct's strings and values point.
     */
    jt_doc *doc;
    const jt_codec *codec;
    jt_guess *guesses;
    char *out;
    const jt_journal *journal; /* NULL at first; then what was overwritten in `out` */
} jt_direct_job;

typedef bool jt_direct_fn(jt_direct_job *job);

#define JT_DECLARE_DIRECT(name) jt_direct_fn jt_direct_##name;
JT_EACH_SIMD_KERNEL(JT_DECLARE_DIRECT)

/* ---- The decoder itself ---------------------------------------------------------------------- */

/* A document, which holds all that one call makes: the text's copy, its tape, and the lists. */
typedef struct jt_decoder_store {
    jt_doc *doc;        /* NULL until it is needed, and after jt_decoder_take */
    size_t small_calls; /* in a row, that used little of the memory that it holds */
} jt_decoder_store;

/*
 * A call touches only `work`, and swaps the two stores if it succeeds. So `result` always holds
 * what the last successful call gave.
 */
struct jt_decoder {
    const jt_codec *codec;
    jt_guess *guesses;    /* its copy of the plan's, which follows this struct */
    jt_direct_fn *direct; /* NULL if the kernel or the options leave every text to a parse */
    jt_decoder_store work, result;
    jt_settings settings; /* of each store */
    jt_codec *own_codec;  /* or NULL */
    jt_heap heap;         /* holds this struct */
};

/* Whether the last text that was accepted took the direct route. Only speed depends on it. */
static inline bool jt_decoder_went_direct(const jt_decoder *decoder)
{
    return decoder->result.doc->root != jt_doc_produced_root(decoder->result.doc);
}

#endif
