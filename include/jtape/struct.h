/*
 * C structs from JSON and back. One static table describes a struct for both:
 *
 *     static const jt_field item_fields[] = {
 *         JT_FIELD("sku", JT_AS_CHARS(struct item, sku), JT_REQUIRED),
 *         JT_FIELD("qty", JT_AS_INTEGER(struct item, qty), JT_OPTIONAL),
 *         JT_REFUSE_OTHER_KEYS,
 *     };
 *
 * Tables are only read, so threads may share them. A jt_decoder fills a struct straight from a
 * text, and holds its lists. jt_decode fills one from a value, and allocates nothing.
 */
#ifndef JTAPE_STRUCT_H
#define JTAPE_STRUCT_H

#include "../jtape.h"
#include "write.h"

#ifdef __cplusplus
extern "C++" {
#include <type_traits>
}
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

/* NOLINTBEGIN(bugprone-macro-parentheses): a presence is two initializers */

/*
 * The next three fields point to memory of a jt_decoder, which starts as zeros and is aligned as
 * malloc's. A table may lead back to itself through them. An optional NULL one is not encoded.
 *
 * An array of any length. `element` describes pointer[0], and must be spelled as a JT_AS_ macro.
 * `count` is the integer member that gets the length, whose range limits that.
 */
#define JT_LIST_FIELD(key, T, pointer, element, count, presence)                                   \
    {                                                                                              \
        key, JT_BARE_##element, count, JT_TARGET_(T, pointer), JT_SHAPE_LIST_ + presence           \
    }

/*
 * An object with any keys, as a list of entries in the text's order. An entry is a struct whose
 * jt_str member `name` gets the key, and `element` describes another of its members.
 */
#define JT_MAP_FIELD(key, T, pointer, name, element, count, presence)                              \
    {                                                                                              \
        key, element, count, JT_TARGET_(T, pointer), JT_MAP_SHAPE_(T, pointer, name) + presence    \
    }

/* One value behind a pointer. `element` is as for a list. */
#define JT_POINTER_FIELD(key, T, pointer, element, presence)                                       \
    {                                                                                              \
        key, JT_BARE_##element, JT_FULL, JT_TARGET_(T, pointer), JT_SHAPE_POINTER_ + presence      \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

/*
 * A required key, anywhere in the object, that chooses more fields. `tag` is a JT_AS_ENUM, and
 * `cases` a const jt_field *[] indexed by its value: each is a table of more members of the same
 * struct, or NULL. Other keys are refused if this table or the case's says so. A table has at most
 * one union, and a case has none.
 */
#define JT_UNION_FIELD(key, tag, cases)                                                            \
    {                                                                                              \
        key, tag, JT_STORAGE_(0, 0, 0, 0, 0, JT_COUNT_(cases, jt_field) - 1, cases), 0, 0,         \
            JT_SHAPE_UNION_, 0                                                                     \
    }

/* Every table ends with one of these two. */
#define JT_IGNORE_OTHER_KEYS JT_END_(JT_KIND_END_)
#define JT_REFUSE_OTHER_KEYS JT_END_(JT_KIND_STRICT_END_)

/*
 * An optional field that is absent or null leaves its member alone, so that it can hold a default.
 * JT_OPTIONAL_IF also tells in a bool member whether it was there, and is encoded only if so.
 * JT_NULLABLE tells all three apart in a jt_presence member, and is encoded as that says.
 */
#define JT_REQUIRED 0, 0
#define JT_OPTIONAL 1, 0
#define JT_OPTIONAL_IF(T, flag) 2, (offsetof(T, flag) + 0 * JT_SIZE_IF_(T, flag, bool *))
#define JT_NULLABLE(T, state) 3, (offsetof(T, state) + 0 * JT_SIZE_IF_(T, state, jt_presence *))

typedef uint8_t jt_presence;
enum { JT_ABSENT = 0, JT_PRESENT = 1, JT_PRESENT_NULL = 2 };

/* How member `m` of the struct type T is stored. One of another type does not compile. */

/* An integer type of 8 to 64 bits: its whole range, or the part from `min` to `max`. */
#define JT_AS_INTEGER(T, m) JT_INTEGER_(offsetof(T, m), T, m, JT_KIND_SIGNED_, 0, 0, 0)
#define JT_AS_RANGE(T, m, min, max) JT_INTEGER_(offsetof(T, m), T, m, JT_KIND_SIGNED_, 1, min, max)

/* An integer as protobuf has it: encoded in quotes, and decoded with or without them. */
#define JT_AS_QUOTED(T, m) JT_INTEGER_(offsetof(T, m), T, m, JT_KIND_QUOTED_SIGNED_, 0, 0, 0)

#define JT_AS_DOUBLE(T, m) JT_PLAIN_(offsetof(T, m), T, m, JT_KIND_DOUBLE_, double *)
#define JT_AS_BOOL(T, m) JT_PLAIN_(offsetof(T, m), T, m, JT_KIND_BOOL_, bool *)

/*
 * The nearest float. Of a double that was parsed without JT_KEEP_SPANS the digits are gone, so it
 * is then the float nearest to that double. Encoded with a float's digits: 0.1f as 0.1.
 */
#define JT_AS_FLOAT(T, m) JT_PLAIN_(offsetof(T, m), T, m, JT_KIND_FLOAT_, float *)

/* A jt_str, which lasts as the document's strings do. An optional {NULL, 0} is not encoded. */
#define JT_AS_STR(T, m) JT_PLAIN_(offsetof(T, m), T, m, JT_KIND_STR_, jt_str *)

/* A char array, for a copy and its NUL. A string that is too long or holds a NUL is refused. */
#define JT_AS_CHARS(T, m) JT_CHARS_(offsetof(T, m), T, m)

/* A jt_value, for any JSON at all, null included. An optional missing one is not encoded. */
#define JT_AS_VALUE(T, m) JT_PLAIN_(offsetof(T, m), T, m, JT_KIND_VALUE_, jt_value *)

/*
 * An enum, an enum class or an integer, by name. `names` is a const char *[] indexed by value, with
 * NULL in gaps.
 */
#define JT_AS_ENUM(T, m, names) JT_ENUM_(offsetof(T, m), T, m, names)

/* A struct, by its own table. They may nest 32 deep, and to any depth behind pointers. */
#define JT_AS_STRUCT(T, m, fields) JT_STRUCT_(offsetof(T, m), T, m, fields)

/* A member of any type, up to 256 bytes, by your own functions. `custom` points to a jt_custom. */
#define JT_AS_CUSTOM(T, m, custom) JT_CUSTOM_(offsetof(T, m), T, m, custom)

typedef struct jt_custom {
    /*
     * Fills the member, or returns why not. It may be called again for the same value, or on a copy
     * of the member, so it must change nothing else. NULL if the table is only encoded.
     */
    jt_status (*decode)(jt_value v, void *member, void *context);
    /* Writes one value, or returns why not. NULL if the table is only decoded. */
    jt_status (*encode)(jt_writer *w, const void *member, void *context);
    const char *expected; /* for errors: "a date such as 2031-01-31" */
    void *context;
} jt_custom;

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
    JT_KIND_STRUCT_,
    JT_KIND_QUOTED_SIGNED_,
    JT_KIND_QUOTED_UNSIGNED_,
    JT_KIND_CUSTOM_
};

/* Added to `presence_`. A map has the offset of its entries' name from bit 16 up. */
enum {
    JT_SHAPE_LIST_ = 0x100,
    JT_SHAPE_MAP_ = 0x200,
    JT_SHAPE_POINTER_ = 0x300,
    JT_SHAPE_UNION_ = 0x400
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
    size_t capacity_,
        array_end_; /* of an array; or the size that a pointer steps by, and its offset */
    size_t presence_, flag_offset_;
} jt_field;

#define JT_IN_(T, m) (((T *)0)->m)
#define JT_SIZE_IF_(T, m, pointer) (sizeof JT_IN_(T, m) + 0 * sizeof(&JT_IN_(T, m) - (pointer)1))
#define JT_INTEGER_SIZE_(T, m) (sizeof JT_IN_(T, m) + 0 * sizeof(JT_IN_(T, m) % 2))
#define JT_NOT_BOOL_(T, m) (0 * sizeof(char[(__typeof__(JT_IN_(T, m)))~0 == 1 ? -1 : 1]))
#define JT_COUNT_(array, type)                                                                     \
    (sizeof(array) / sizeof(const type *) +                                                        \
     0 * sizeof(__typeof__((array) - (const type *const *)1)))
#define JT_STORAGE_(kind, has_range, offset, size, min, max, table)                                \
    {                                                                                              \
        (uint32_t)(kind), has_range, offset, size, (int64_t)(min), (int64_t)(max), table           \
    }
#ifdef __cplusplus
#define JT_ENUM_SIZE_(T, m)                                                                        \
    (sizeof JT_IN_(T, m) +                                                                         \
     0 * sizeof(typename std::conditional<std::is_enum<__typeof__(JT_IN_(T, m))>::value, int,      \
                                          __typeof__(JT_IN_(T, m))>::type() %                      \
                2))
#else
#define JT_ENUM_SIZE_(T, m) JT_INTEGER_SIZE_(T, m)
#endif
#define JT_PLAIN_(at, T, m, kind, pointer)                                                         \
    JT_STORAGE_(kind, 0, at, JT_SIZE_IF_(T, m, pointer), 0, 0, NULL)
#define JT_INTEGER_(at, T, m, signed_kind, has_range, min, max)                                    \
    JT_STORAGE_((signed_kind) + ((__typeof__(JT_IN_(T, m)))~0 < 1 ? 0 : 1), has_range, at,         \
                JT_INTEGER_SIZE_(T, m) + JT_NOT_BOOL_(T, m), min, max, NULL)
#define JT_CHARS_(at, T, m) JT_PLAIN_(at, T, m, JT_KIND_CHARS_, char(*)[sizeof JT_IN_(T, m)])
#define JT_ENUM_(at, T, m, names)                                                                  \
    JT_STORAGE_(JT_KIND_ENUM_, 1, at, JT_ENUM_SIZE_(T, m), 0, JT_COUNT_(names, char) - 1, names)
#define JT_STRUCT_(at, T, m, fields)                                                               \
    JT_STORAGE_(JT_KIND_STRUCT_, 0, at, sizeof JT_IN_(T, m), 0, 0, fields)
#define JT_CUSTOM_(at, T, m, custom)                                                               \
    JT_STORAGE_(JT_KIND_CUSTOM_, 0, at, sizeof JT_IN_(T, m),                                       \
                0 * sizeof(__typeof__((custom) - (const jt_custom *)1)), 0, custom)

/* What a pointer leads to has no offset in T. These stand in for the JT_AS_ macros there. */
#define JT_BARE_JT_AS_INTEGER(T, m) JT_INTEGER_(0, T, m, JT_KIND_SIGNED_, 0, 0, 0)
#define JT_BARE_JT_AS_RANGE(T, m, min, max) JT_INTEGER_(0, T, m, JT_KIND_SIGNED_, 1, min, max)
#define JT_BARE_JT_AS_QUOTED(T, m) JT_INTEGER_(0, T, m, JT_KIND_QUOTED_SIGNED_, 0, 0, 0)
#define JT_BARE_JT_AS_DOUBLE(T, m) JT_PLAIN_(0, T, m, JT_KIND_DOUBLE_, double *)
#define JT_BARE_JT_AS_BOOL(T, m) JT_PLAIN_(0, T, m, JT_KIND_BOOL_, bool *)
#define JT_BARE_JT_AS_FLOAT(T, m) JT_PLAIN_(0, T, m, JT_KIND_FLOAT_, float *)
#define JT_BARE_JT_AS_STR(T, m) JT_PLAIN_(0, T, m, JT_KIND_STR_, jt_str *)
#define JT_BARE_JT_AS_CHARS(T, m) JT_CHARS_(0, T, m)
#define JT_BARE_JT_AS_VALUE(T, m) JT_PLAIN_(0, T, m, JT_KIND_VALUE_, jt_value *)
#define JT_BARE_JT_AS_ENUM(T, m, names) JT_ENUM_(0, T, m, names)
#define JT_BARE_JT_AS_STRUCT(T, m, fields) JT_STRUCT_(0, T, m, fields)
#define JT_BARE_JT_AS_CUSTOM(T, m, custom) JT_CUSTOM_(0, T, m, custom)

/* The subtraction refuses an array in place of a pointer. */
#define JT_TARGET_(T, pointer)                                                                     \
    sizeof JT_IN_(T, pointer)[0],                                                                  \
        (offsetof(T, pointer) +                                                                    \
         0 * sizeof(&JT_IN_(T, pointer) - (__typeof__(&JT_IN_(T, pointer)[0]) *)1))
#define JT_MAP_SHAPE_(T, pointer, name)                                                            \
    (JT_SHAPE_MAP_ + (offsetof(__typeof__(JT_IN_(T, pointer)[0]), name) << 16) +                   \
     0 * JT_SIZE_IF_(__typeof__(JT_IN_(T, pointer)[0]), name, jt_str *))
#define JT_END_(kind) JT_FIELD(NULL, JT_STORAGE_(kind, 0, 0, 0, 0, 0, NULL), JT_REQUIRED)

/* ---- Decoding and encoding ------------------------------------------------------------------- */

typedef struct jt_struct_error {
    jt_status status;
    uint32_t place_len; /* of the JSON Pointer that starts `message`; 0 for the whole value */
    jt_value value;     /* decoding: the one at fault, or the object that lacks it; for jt_span */
    /* "/items/3/qty: expected an integer from 0 to 255, found -3". One line of UTF-8, and a NUL. */
    char message[256];
    /* From jt_decode_text: where the fault stands, as in jt_error. Otherwise 0. */
    size_t line, column;
    /* From a decoder, until its next call: the JSON Pointer, exact and never cut. Or {NULL, 0}. */
    jt_str pointer;
} jt_struct_error;

/*
 * Fills the struct at `out` from `v`, or on failure leaves all of it as it was. No other thread may
 * use the struct meanwhile. Of equal keys the last counts. Gives JT_ERR_NOT_FOUND for a required
 * key, JT_ERR_TYPE, JT_ERR_RANGE, JT_ERR_UNKNOWN_KEY, a missing value's reason, or JT_ERR_ARGUMENT
 * for a NULL, a faulty table, or a field that needs a decoder's memory. Only reads `v`.
 */
JT_API jt_status jt_decode(jt_value v, const jt_field *fields, void *out, jt_struct_error *err);

/*
 * A table, compiled, and the memory to decode with. One thread may use it at a time. The tables
 * must outlive it. Once it has grown to fit, a call allocates nothing.
 */
typedef struct jt_decoder jt_decoder;

/*
 * For jt_decoder_free; NULL on failure. Checks every table that `fields` leads to. The options are
 * those of its parses, which always keep spans. max_memory limits all that the decoder holds.
 */
JT_API jt_decoder *jt_decoder_new(const jt_field *fields, const jt_options *opt, jt_error *err);

/* Takes NULL too. */
JT_API void jt_decoder_free(jt_decoder *decoder);

/*
 * What a parse and jt_decode would give, several times as fast. All of the text is checked, and a
 * fault in it reads "line:column: cause".
 *
 * The lists, maps, pointers, strings and values in the struct and in `err` last until the decoder's
 * next call, even one that fails: so `json` must not be one of them, and a struct that is used
 * again needs its defaults again. Strings point into `json` too, unless JT_COPY_INPUT is set.
 */
JT_API jt_status jt_decode_text(jt_decoder *decoder, const char *json, size_t len, void *out,
                                jt_struct_error *err);

/* The same from a value, such as a stream's record. Strings and values are its document's. */
JT_API jt_status jt_decode_value(jt_decoder *decoder, jt_value v, void *out, jt_struct_error *err);

/*
 * Writes the struct at `in` as one value, with its keys in the table's order. What jt_decode would
 * refuse is JT_ERR_RANGE here: a number or a count out of range, an enum without a name, a char
 * array without a NUL. Nesting past JT_DEFAULT_MAX_DEPTH, as in a cycle, is JT_ERR_DEPTH. The
 * writer keeps the error too, so jt_writer_finish may be the only check.
 */
JT_API jt_status jt_encode(jt_writer *w, const jt_field *fields, const void *in,
                           jt_struct_error *err);

#ifdef __cplusplus
}
#endif

#endif
