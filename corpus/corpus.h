/* Seeded JSON texts of any size. The same arguments give the same bytes on every machine. */
#ifndef CORPUS_CORPUS_H
#define CORPUS_CORPUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* From malloc, and followed by CORPUS_PADDING zero bytes, for parsers that read past the end. */
typedef struct corpus_text {
    char *data;
    size_t len;
} corpus_text;

#define CORPUS_PADDING 128

typedef enum corpus_layout {
    CORPUS_MINIFIED,
    CORPUS_PRETTY,
    CORPUS_LINES /* JSON Lines: the records alone, one a line */
} corpus_layout;

/* "tweets", "catalogue", "coordinates", "escapes", "non-latin" and "dense"; then NULL. */
const char *corpus_kind(size_t i);

/* A text of at least `bytes`, and at most one record more. Data is NULL if the kind is unknown. */
corpus_text corpus_generate(const char *kind, corpus_layout layout, size_t bytes, uint64_t seed);

/* One minified message, as a service receives them, within about 60 bytes of the size asked. */
corpus_text corpus_message(size_t bytes, uint64_t seed);

/* The same, but all of one shape: an order, whose size lies in the number of its items. */
corpus_text corpus_order(size_t bytes, uint64_t seed);

/* Texts that are made to defeat the prediction of keys, or the batching of numbers; then NULL. */
const char *corpus_adverse_kind(size_t i);

/* An array of at least `bytes`, and at most one element more. Data is NULL for an unknown kind. */
corpus_text corpus_adverse(const char *kind, size_t bytes, uint64_t seed);

/* Objects with an x, a y and a z, in the forms of simdjson's kostya and large_random tasks. */
corpus_text corpus_labelled_points(size_t count, uint64_t seed);
corpus_text corpus_bare_points(size_t count, uint64_t seed);

/* An array of as many copies of a document as come nearest to `bytes`, and at least one. */
corpus_text corpus_repeat(const char *json, size_t len, size_t bytes);

/* realloc that ends the program when memory runs out. */
void *corpus_resize(void *ptr, size_t size);

#ifdef __cplusplus
}
#endif

#endif
