#ifndef WRITE_LITERAL_KEYS_H
#define WRITE_LITERAL_KEYS_H

#include "jtape/write.h"

/* Both write the same nine members. The keys of four are long or not plain. */
void write_literal_keys(jt_writer *w);
void write_keys_by_call(jt_writer *w);

/* False in a build without optimisation. */
bool literal_keys_are_inline(void);

#endif
