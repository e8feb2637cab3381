/*
 * A codec has all that a table leads to, checked (table.h), and compiled for reading a text
 * (plan.h) and for writing one (encoder/program.h). A decoder adds the memory that one thread reads
 * with. It tries the direct route (direct/) first, and then a parse and the walker (walker.h).
 */
#ifndef JT_STRUCT_CODEC_H
#define JT_STRUCT_CODEC_H

#include "base/str.h"
#include "document/options.h"
#include "document/room.h"
#include "struct/encoder/program.h"
#include "struct/memory.h"
#include "struct/plan.h"

struct jt_codec {
    jt_table *root; /* the first of `tables` */
    jt_tables tables;
    const char *decoding_fault; /* NULL, or why it can only encode */
    jt_hash_seed seed;          /* for the keys of maps; drawn only if the plan has any */
    jt_plan plan;
    jt_program program;
    jt_pool pool; /* holds all of it, and this struct */
};

/* As jt_codec_new. A decoder's own codec leaves out the encoder's program. */
jt_codec *jt_codec_create(const jt_field *fields, const jt_settings *settings, bool encodes,
                          jt_error *err);

/* For one call, which takes its memory from `arena`. No table is ever missing, so none is added. */
static inline jt_tables jt_codec_tables(const jt_codec *codec, jt_arena *arena)
{
    jt_tables tables = codec->tables;
    tables.arena = arena;
    return tables;
}

/* ---- The direct route ------------------------------------------------------------------------ */

/*
 * Filling a struct straight from a text, without a tape. This route reports no errors: whatever it
 * is not sure of, a fault included, it declines. The decoder then undoes what was stored, and has a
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

/* ---- The decoder ----------------------------------------------------------------------------- */

/* A document, which holds all that one call makes: the text's copy, its tape, and the lists. */
typedef struct jt_decoder_region {
    jt_doc *doc;        /* NULL until it is needed, and after jt_decoder_take */
    size_t small_calls; /* in a row, that used little of the memory that it holds */
} jt_decoder_region;

/*
 * A call touches only `work`, and swaps the two regions if it succeeds. So `result` always holds
 * what the last successful call gave.
 */
struct jt_decoder {
    const jt_codec *codec;
    jt_guess *guesses;    /* its copy of the plan's, which follows this struct */
    jt_direct_fn *direct; /* NULL if the kernel or the options leave every text to a parse */
    jt_decoder_region work, result;
    jt_settings settings; /* of each region */
    jt_codec *own_codec;  /* or NULL */
    jt_heap heap;         /* holds this struct */
};

/* Whether the last text that was accepted took the direct route. Only speed depends on it. */
static inline bool jt_decoder_went_direct(const jt_decoder *decoder)
{
    return decoder->result.doc->root != jt_doc_produced_root(decoder->result.doc);
}

#endif
