/* Invariants. They are checked in the sanitizer builds, and cost nothing in any other. */
#ifndef JT_BASE_ASSERT_H
#define JT_BASE_ASSERT_H

/* An invariant holds for every input, valid or not: it never stands in for a check of the text. */
#ifdef JT_ASSERTIONS
#include <assert.h>
#define jt_assert(condition) assert(condition)
#else
#define jt_assert(condition) ((void)sizeof(!(condition)))
#endif

#endif
