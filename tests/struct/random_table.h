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

/* The structs that the two decoders made of a text, and a parse of it. */
typedef struct rivals_result {
    char *got, *wanted, *json;
    jt_doc *doc;
} rivals_result;

/* Two decoders of one table, with the same options. */
typedef struct rivals {
    described table;
    jt_options options;
    jt_codec *codec;
    jt_decoder *of_text, *of_value; /* the second is made from the codec */
    size_t accepted, direct;        /* texts so far; and those that needed no parse */
    size_t round_trips;             /* those that were encoded, and decoded again */
    rivals_result last;             /* of the last text that was accepted; at first all NULL */

    jt_decoder *limited;   /* NULL until rivals_limit */
    size_t limit, starved; /* its max_memory, and the texts that this was too little for */
} rivals;

rivals rivals_new(described table, jt_options options);
void rivals_free(rivals *pair);

/* Adds a third decoder, whose max_memory leaves about this many bytes for its calls. */
void rivals_limit(rivals *pair, size_t beyond_the_plan);

/*
 * Aborts unless jt_decode_text gives the struct and the error that a parse with spans and a decode
 * of its value give, with a decoder and, if the table allows, without. The last accepted text's
 * structs must be intact, and the limited decoder must give just what a new one with its limit
 * does. An accepted text's struct must encode alike by the table and by the codec, with some of the
 * writer's options, and come through a round trip unchanged.
 */
void rivals_agree(rivals *pair, const char *json, size_t len);

#endif
