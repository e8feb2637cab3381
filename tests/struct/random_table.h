/* Random tables, texts that fit them, and the check that every route decodes a text alike. */
#ifndef TESTS_STRUCT_RANDOM_TABLE_H
#define TESTS_STRUCT_RANDOM_TABLE_H

#include "jtape/struct.h"
#include "support/generate.h"

typedef struct described {
    const jt_field *fields;
    size_t size; /* of its struct, whose members are not aligned */
    bool has_pointers;
} described;

/* Lasts until the next call. */
described random_table(rng *r);

/* Appends a text that the table mostly takes. `guest`, unless NULL, stands in for a few values. */
void generate_for_table(rng *r, const jt_field *fields, const text *guest, text *out);

/* Two decoders of one table, with the same options. */
typedef struct rivals {
    described table;
    jt_options options;
    jt_decoder *of_text, *of_value;
    size_t accepted, direct; /* texts so far; and those that needed no parse */
} rivals;

rivals rivals_new(described table, jt_options options);
void rivals_free(rivals *pair);

/*
 * Aborts unless jt_decode_text gives the struct and the error that a parse with spans and a decode
 * of its value give, with a decoder and, if the table allows, without.
 */
void rivals_agree(rivals *pair, const char *json, size_t len);

#endif
