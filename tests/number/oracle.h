/* Other people's conversions, to compare ours with. Call them while rounding to nearest. */
#ifndef NUMBER_ORACLE_H
#define NUMBER_ORACLE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The bits that fast_float reads from a JSON number. */
uint64_t oracle_read(const char *number, size_t len);

/* The shortest scientific notation of a double, from std::to_chars, with a NUL. */
void oracle_write(uint64_t bits, char text[32]);

#ifdef __cplusplus
}
#endif

#endif
