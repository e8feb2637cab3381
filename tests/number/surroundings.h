/* The rounding modes and the locale that must make no difference. */
#ifndef NUMBER_SURROUNDINGS_H
#define NUMBER_SURROUNDINGS_H

#include <stddef.h>

enum { ROUNDING_MODES = 4 };

/* Sets one of the modes, and a locale with a decimal comma. */
void disturb(size_t mode);

/* Back to rounding to nearest and the C locale. */
void calm(void);

#endif
