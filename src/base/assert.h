/* Invariants and witnesses. They act in the sanitizer builds, and cost nothing in any other. */
#ifndef JT_BASE_ASSERT_H
#define JT_BASE_ASSERT_H

/*
 * An invariant holds for every input, valid or not: it never stands in for a check of the text.
 *
 * A witness marks a fast path, or the slow one that it avoids, where nothing else shows which of
 * them ran. A test that defines jt_witness_hook is told its name at each pass.
 */
#ifdef JT_ASSERTIONS
#include <assert.h>
#define jt_assert(condition) assert(condition)
#else
#define jt_assert(condition) ((void)sizeof(!(condition)))
#endif

#if defined(JT_ASSERTIONS) && !defined(JT_AMALGAMATION) /* which would hide the hook */
void jt_witness_hook(const char *path) __attribute__((weak));
#define jt_witness(path) (jt_witness_hook ? jt_witness_hook(path) : (void)0)
#else
#define jt_witness(path) ((void)0)
#endif

#endif
