/* Random tables, texts that fit them, and the check that every route decodes a text alike. */
#ifndef TESTS_STRUCT_RANDOM_TABLE_H
#define TESTS_STRUCT_RANDOM_TABLE_H

#include "jtape/struct.h"
#include "support/generate.h"

typedef struct test_table {
    const jt_field *fields;
    size_t size; /* of its struct, whose members are not aligned */
    bool has_pointers;
} test_table;

/* Lasts until the next call. */
test_table random_table(rng *r);

/* Appends a text that the table mostly takes. `substitute`, unless NULL, replaces a few values. */
void generate_for_table(rng *r, const jt_field *fields, const text *substitute, text *out);

/* The structs that the two decoders made of a text, and a parse of it. */
typedef struct pair_result {
    char *got, *wanted, *json;
    jt_doc *doc;
} pair_result;

/* Two decoders of one table, with the same options. */
typedef struct decoder_pair {
    test_table table;
    jt_options options;
    jt_codec *codec;
    jt_decoder *of_text, *of_value; /* the second is made from the codec */
    size_t accepted, direct;        /* texts so far; and those that needed no parse */
    size_t round_trips;             /* those that were encoded, and decoded again */
    pair_result last;               /* of the last text that was accepted; at first all NULL */

    jt_decoder *limited;      /* NULL until pair_limit */
    size_t limit, over_limit; /* its max_memory, and the texts that this was too little for */
} decoder_pair;

decoder_pair pair_new(test_table table, jt_options options);
void pair_free(decoder_pair *pair);

/* Adds a third decoder, whose max_memory leaves about this many bytes for its calls. */
void pair_limit(decoder_pair *pair, size_t beyond_the_plan);

/*
 * Aborts unless jt_decode_text gives the struct and the error that a parse with spans and a decode
 * of its value give, with a decoder and, if the table allows, without. The last accepted text's
 * structs must be intact, and the limited decoder must give just what a new one with its limit
 * does. An accepted text's struct must encode alike by the table and by the codec, with some of the
 * writer's options, and come through a round trip unchanged.
 */
void pair_check_text(decoder_pair *pair, const char *json, size_t len);

#endif
