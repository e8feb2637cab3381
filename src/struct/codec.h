/* A codec: all that a table leads to, checked, and compiled for reading a text and for writing one.
 */
#ifndef JT_STRUCT_CODEC_H
#define JT_STRUCT_CODEC_H

#include "document/options.h"
#include "struct/encoder/program.h"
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

#endif
