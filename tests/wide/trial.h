/* What the checks of the wide engine share. They need no test framework, and stop at a failure. */
#ifndef WIDE_TRIAL_H
#define WIDE_TRIAL_H

#include "jtape.h"
#include "support/must.h"
#include "support/rng.h"
#include "support/text.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The sizes in engine/wide, which only a file with its instruction set can include. */
typedef struct wide_sizes {
    size_t first_bytes, most_bytes, most_tokens;
    size_t stack_bytes; /* on which a parse must run */
} wide_sizes;

extern const wide_sizes sizes;

/* How many random cases a check tries, as a multiple of what CI has time for. */
extern size_t effort;

/* The default options, with the avx512 kernel and these flags. */
jt_options wide_options(uint32_t flags);

/* One of the four mixes of JT_KEEP_SPANS and JT_COPY_INPUT. */
uint32_t layout_flags(size_t i);

/*
 * The text must give the oracle's error, or its values and spans. If it is accepted, exactly these
 * `engines` must have taken it, unless that is NULL: an engine that declines is never wrong, so
 * only this can show a valid text declined. Returns the status.
 */
jt_status expect_as_oracle(const char *json, size_t len, const jt_options *opt,
                           const char *engines);

/* The same for a text that must be valid. */
void expect_taken(const text *json, uint32_t flags, const char *engines);

/* How many texts have been compared. */
extern size_t texts_compared;

/* bytes.c */
void check_every_byte(void);
void check_utf8(void);
void check_backslash_runs(void);
void check_guard_pages(void);

/* values.c */
void check_numbers(void);
void check_number_forms(void);
void check_escapes(void);

/* steps.wide.c */
void check_batch_misses(void);
void check_vector_unescaping(void);

/* structure.c */
void check_damaged_tokens(void);
void check_window_ends(void);
void check_depth_limit(void);
void check_large_containers(void);
void check_random_documents(void);

/* driver.c */
void check_cpu_features(void);
void check_choices(void);
void check_trades(void);
void check_threads_and_streams(void);
void check_resources(void);

#endif
