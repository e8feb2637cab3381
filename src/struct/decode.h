/* Decoding a value: the route that takes every table and value, and words every error. */
#ifndef JT_STRUCT_DECODE_H
#define JT_STRUCT_DECODE_H

#include "base/hash.h"
#include "jtape/struct.h"
#include "tape/arena.h"

/* As jt_decode, with an arena for what lies behind pointers. `seed` is for the keys of maps. */
jt_status jt_decode_with(jt_arena *arena, jt_hash_seed seed, jt_value v, const jt_field *fields,
                         void *out, jt_struct_error *err);

#endif
