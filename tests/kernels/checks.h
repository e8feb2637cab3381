/*
 * Checks of one kernel that need no test framework, so that they also run cross-built, under an
 * emulator. Each reports failures on standard error.
 */
#ifndef KERNELS_CHECKS_H
#define KERNELS_CHECKS_H

#include <stddef.h>

typedef struct tally {
    size_t checked;
    size_t failed;
} tally;

/* Seeded documents and their mutations: against the text, the scalar kernel and stage 1's
 * definition. */
tally check_random_texts(const char *kernel, size_t rounds);

/*
 * Texts with the same keys, one after another into one document and up against a guard page, and
 * changed copies between them. Some must have been taken by `engine`, unless that is NULL.
 */
tally check_records(const char *kernel, const char *engine, size_t families);

/* Each kind of byte and token deep inside a long text, at every place around the edges of windows.
 */
tally check_long_texts(const char *kernel);

/* Texts of every length up to 300 bytes, against a guard page on each side. */
tally check_guarded_lengths(const char *kernel);

/* The same for every prefix of one valid text, which must be reported as cut short. */
tally check_guarded_prefixes(const char *kernel, const char *json, size_t len);

/* The files in JSONTestSuite's folder test_parsing. */
tally check_json_test_suite(const char *kernel, const char *folder);

#endif
