/*
 * C structs from JSON and back. One static table describes a struct for both:
 *
 *     static const jt_field item_fields[] = {
 *         JT_FIELD("sku", JT_AS_CHARS(struct item, sku), JT_REQUIRED),
 *         JT_FIELD("qty", JT_AS_INTEGER(struct item, qty), JT_OPTIONAL),
 *         JT_REFUSE_OTHER_KEYS,
 *     };
 *
 * Tables are only read, so threads may share them. Decoding allocates nothing.
 */
#ifndef JTAPE_STRUCT_H
#define JTAPE_STRUCT_H

#include "../jtape.h"
#include "write.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Tables ---------------------------------------------------------------------------------- */

/*
 * A key, how its value is stored, and whether it must be there. If a table's only field has the
 * key NULL, it stands for the whole value: so an array can be the root, or an element of another.
 */
#define JT_FIELD(key, storage, presence)                                                           \
    {                                                                                              \
        key, storage, JT_FULL, 0, 0, presence                                                      \
    }

/*
 * The same for `array`, a member of T. `element` describes array[0]. `count` is the integer member
 * that says how many are in use, whose range limits that; or JT_FULL, for all of them.
 */
#define JT_ARRAY_FIELD(key, T, array, element, count, presence)                                    \
    {                                                                                              \
        key, element, count, sizeof JT_IN_(T, array) / sizeof JT_IN_(T, array)[0],                 \
            offsetof(T, array) + sizeof JT_IN_(T, array), presence                                 \
    }
#define JT_FULL JT_STORAGE_(0, 0, 0, 0, 0, 0, NULL)

/* Every table ends with one of these two. */
#define JT_IGNORE_OTHER_KEYS JT_END_(JT_KIND_END_)
#define JT_REFUSE_OTHER_KEYS JT_END_(JT_KIND_STRICT_END_)

/*
 * An optional field that is absent or null leaves its member alone, so that it can hold a default.
 * JT_OPTIONAL_IF also tells in a bool member whether it was there, and is encoded only if so.
 */
#define JT_REQUIRED 0, 0
#define JT_OPTIONAL 1, 0
#define JT_OPTIONAL_IF(T, flag) 2, (offsetof(T, flag) + 0 * JT_SIZE_IF_(T, flag, bool *))

/* How member `m` of the struct type T is stored. One of another type does not compile. */

/* An integer type of 8 to 64 bits: its whole range, or the part from `min` to `max`. */
#define JT_AS_INTEGER(T, m) JT_INTEGER_(T, m, 0, 0, 0)
#define JT_AS_RANGE(T, m, min, max) JT_INTEGER_(T, m, 1, min, max)

#define JT_AS_DOUBLE(T, m) JT_PLAIN_(JT_KIND_DOUBLE_, T, m, double *)
#define JT_AS_BOOL(T, m) JT_PLAIN_(JT_KIND_BOOL_, T, m, bool *)

/* The float nearest to what jt_as_double gives. Encoded with a float's digits: 0.1f as 0.1. */
#define JT_AS_FLOAT(T, m) JT_PLAIN_(JT_KIND_FLOAT_, T, m, float *)

/* A jt_str, which lasts as the document's strings do. An optional {NULL, 0} is not encoded. */
#define JT_AS_STR(T, m) JT_PLAIN_(JT_KIND_STR_, T, m, jt_str *)

/* A char array, for a copy and its NUL. A string that is too long or holds a NUL is refused. */
#define JT_AS_CHARS(T, m) JT_PLAIN_(JT_KIND_CHARS_, T, m, char(*)[sizeof JT_IN_(T, m)])

/* A jt_value, for any JSON at all, null included. An optional missing one is not encoded. */
#define JT_AS_VALUE(T, m) JT_PLAIN_(JT_KIND_VALUE_, T, m, jt_value *)

/* An enum or an integer, by name. `names` is a const char *[] indexed by value, NULL in gaps. */
#define JT_AS_ENUM(T, m, names)                                                                    \
    JT_STORAGE_(JT_KIND_ENUM_, 1, offsetof(T, m), JT_INTEGER_SIZE_(T, m), 0,                       \
                JT_NAME_COUNT_(names) - 1, names)

/* A struct, by its own table. They may nest 32 deep. */
#define JT_AS_STRUCT(T, m, fields)                                                                 \
    JT_STORAGE_(JT_KIND_STRUCT_, 0, offsetof(T, m), sizeof JT_IN_(T, m), 0, 0, fields)

/* The rest of this section is private. Programs compile it in, so it never changes. */

enum {
    JT_KIND_END_,
    JT_KIND_STRICT_END_,
    JT_KIND_SIGNED_,
    JT_KIND_UNSIGNED_,
    JT_KIND_DOUBLE_,
    JT_KIND_FLOAT_,
    JT_KIND_BOOL_,
    JT_KIND_STR_,
    JT_KIND_CHARS_,
    JT_KIND_VALUE_,
    JT_KIND_ENUM_,
    JT_KIND_STRUCT_
};

typedef struct jt_storage {
    uint32_t kind_, has_range_;
    size_t offset_, size_;
    int64_t min_, max_;
    const void *table_;
} jt_storage;

typedef struct jt_field {
    const char *key_;
    jt_storage value_, count_;
    size_t capacity_, array_end_; /* 0 unless it is an array */
    size_t presence_, flag_offset_;
} jt_field;

#define JT_IN_(T, m) (((T *)0)->m)
#define JT_SIZE_IF_(T, m, pointer) (sizeof JT_IN_(T, m) + 0 * sizeof(&JT_IN_(T, m) - (pointer)1))
#define JT_INTEGER_SIZE_(T, m) (sizeof JT_IN_(T, m) + 0 * sizeof(JT_IN_(T, m) % 2))
#define JT_NOT_BOOL_(T, m) (0 * sizeof(char[(__typeof__(JT_IN_(T, m)))~0 == 1 ? -1 : 1]))
#define JT_NAME_COUNT_(names)                                                                      \
    (sizeof(names) / sizeof(const char *) +                                                        \
     0 * sizeof(__typeof__((names) - (const char *const *)1)))
#define JT_STORAGE_(kind, has_range, offset, size, min, max, table)                                \
    {                                                                                              \
        (uint32_t)(kind), has_range, offset, size, (int64_t)(min), (int64_t)(max), table           \
    }
#define JT_PLAIN_(kind, T, m, pointer)                                                             \
    JT_STORAGE_(kind, 0, offsetof(T, m), JT_SIZE_IF_(T, m, pointer), 0, 0, NULL)
#define JT_INTEGER_(T, m, has_range, min, max)                                                     \
    JT_STORAGE_((__typeof__(JT_IN_(T, m)))~0 < 1 ? JT_KIND_SIGNED_ : JT_KIND_UNSIGNED_, has_range, \
                offsetof(T, m), JT_INTEGER_SIZE_(T, m) + JT_NOT_BOOL_(T, m), min, max, NULL)
#define JT_END_(kind) JT_FIELD(NULL, JT_STORAGE_(kind, 0, 0, 0, 0, 0, NULL), JT_REQUIRED)

/* ---- Decoding and encoding ------------------------------------------------------------------- */

typedef struct jt_struct_error {
    jt_status status;
    uint32_t place_len; /* of the JSON Pointer that starts `message`; 0 for the whole value */
    jt_value value;     /* decoding: the one at fault, or the object that lacks it; for jt_span */
    /* "/items/3/qty: expected an integer from 0 to 65535". One line of UTF-8, with a NUL. */
    char message[256];
    uint64_t reserved[4];
} jt_struct_error;

/*
 * Fills the struct at `out` from `v`, or on failure leaves all of it alone. Of equal keys the last
 * counts. Gives JT_ERR_NOT_FOUND for a required key, JT_ERR_TYPE, JT_ERR_RANGE, JT_ERR_UNKNOWN_KEY,
 * a missing value's reason, or JT_ERR_ARGUMENT for a NULL or a faulty table. Only reads `v`.
 */
JT_API jt_status jt_decode(jt_value v, const jt_field *fields, void *out, jt_struct_error *err);

/*
 * Writes the struct at `in` as one value, with its keys in the table's order. What jt_decode would
 * refuse is JT_ERR_RANGE here: a number or a count out of range, an enum without a name, a char
 * array without a NUL. The writer keeps the error too, so jt_writer_finish may be the only check.
 */
JT_API jt_status jt_encode(jt_writer *w, const jt_field *fields, const void *in,
                           jt_struct_error *err);

#ifdef __cplusplus
}
#endif

#endif
