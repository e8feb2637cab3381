/* The decoder. */
#ifndef JT_STRUCT_DECODER_H
#define JT_STRUCT_DECODER_H

#include "struct/direct.h"

struct jt_decoder {
    const jt_field *fields;
    jt_plan plan;
    jt_direct_fn *direct; /* NULL if the kernel or the options leave every text to a parse */
    jt_hash_seed seed;    /* drawn only if the plan has maps */
    jt_doc *doc;          /* its arena holds all that one call makes */
    jt_pool pool;         /* holds the plan and this struct */
};

/* Whether the last text was taken by the direct route. Only speed depends on it. */
static inline bool jt_decoder_went_direct(const jt_decoder *decoder)
{
    return !decoder->doc->root;
}

#endif
