/* A keyed hash for tables of untrusted keys: SipHash-1-3. */
#ifndef JT_BASE_HASH_H
#define JT_BASE_HASH_H

#include "jtape.h"

/* os/platform.h gives one that nobody can guess. */
typedef struct jt_hash_seed {
    uint64_t k0, k1;
} jt_hash_seed;

uint64_t jt_hash(jt_hash_seed seed, jt_str key);

#endif
