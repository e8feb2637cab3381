/* Telling compressed data by its first bytes. */
#ifndef JT_BASE_COMPRESSED_H
#define JT_BASE_COMPRESSED_H

#include "jtape.h"

/*
 * These bytes are enough to tell any format. No format has a newline among them, and none is valid
 * JSON that far.
 */
#define JT_MAGIC_BYTES 4

/* A message that names the format of a text with this start, and the remedy; or NULL. */
const char *jt_compressed_format(jt_str start);

/* Whether it is too short to tell: further bytes could make it the start of compressed data. */
bool jt_may_become_compressed(jt_str start);

#endif
