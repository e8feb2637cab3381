/*
 * C structs from JSON and back. One static table describes a struct for both:
 *
 *     static const jt_field item_fields[] = {
 *         JT_FIELD("sku", JT_AS_CHARS(struct item, sku), JT_REQUIRED),
 *         JT_FIELD("qty", JT_AS_INTEGER(struct item, qty), JT_OPTIONAL),
 *         JT_REFUSE_OTHER_KEYS,
 *     };
 *
 * A jt_codec is a table, compiled once for all threads. It encodes structs, and a jt_decoder on it
 * fills them straight from a text. jt_decode and jt_encode take a table as it is, and are slower.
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
 * If its presence allows null, it is encoded as null where it would be left out.
 */
#define JT_FIELD(key, storage, presence)                                                           \
    {                                                                                              \
        key, JT_FORM_SINGLE_, storage, presence, JT_FULL, JT_NO_ARRAY_, JT_NO_TARGET_,             \
            JT_NO_CASES_                                                                           \
    }

/*
 * The same for `array`, a member of T. `element` describes array[0]. `count` is the integer member
 * that says how many are in use, whose range limits that; or JT_FULL, for all of them.
 */
#define JT_ARRAY_FIELD(key, T, array, element, count, presence)                                    \
    {                                                                                              \
        key, JT_FORM_ARRAY_, element, presence, count, JT_ARRAY_(T, array), JT_NO_TARGET_,         \
            JT_NO_CASES_                                                                           \
    }
#define JT_FULL JT_STORAGE_(0, 0, 0, 0, 0, 0, NULL)

/*
 * The next three fields point to memory of a jt_decoder, which starts as zeros and is aligned as
 * malloc's. A table may lead back to itself through them. An optional NULL one is not encoded.
 *
 * An array of any length. `element` describes pointer[0], and must be spelled as a JT_AS_ macro.
 * `count` is the integer member that gets the length, whose range limits that.
 */
#define JT_LIST_FIELD(key, T, pointer, element, count, presence)                                   \
    {                                                                                              \
        key, JT_FORM_LIST_, JT_BARE_##element, presence, count, JT_NO_ARRAY_,                      \
            JT_TARGET_(T, pointer, 0), JT_NO_CASES_                                                \
    }

/*
 * An object with any keys, as a list of entries in the text's order. An entry is a struct whose
 * jt_str member `name` gets the key, and `element` describes another of its members.
 */
#define JT_MAP_FIELD(key, T, pointer, name, element, count, presence)                              \
    {                                                                                              \
        key, JT_FORM_MAP_, element, presence, count, JT_NO_ARRAY_,                                 \
            JT_TARGET_(T, pointer, JT_NAME_OFFSET_(T, pointer, name)), JT_NO_CASES_                \
    }

/* One value behind a pointer. `element` is as for a list. */
#define JT_POINTER_FIELD(key, T, pointer, element, presence)                                       \
    {                                                                                              \
        key, JT_FORM_POINTER_, JT_BARE_##element, presence, JT_FULL, JT_NO_ARRAY_,                 \
            JT_TARGET_(T, pointer, 0), JT_NO_CASES_                                                \
    }

/*
 * A required key, anywhere in the object, that chooses more fields. `tag` is a JT_AS_ENUM or a
 * JT_AS_OPEN_ENUM, and `cases` a const jt_field *[] indexed by its value: each is a table of more
 * members of the same struct, or NULL. Other keys are refused if this table or the case's says so.
 * A table has at most one union, and a case has none.
 */
#define JT_UNION_FIELD(key, tag, cases)                                                            \
    {                                                                                              \
        key, JT_FORM_UNION_, tag, JT_REQUIRED, JT_FULL, JT_NO_ARRAY_, JT_NO_TARGET_,               \
            JT_CASES_(cases)                                                                       \
    }

/* Every table ends with one of the next four. */
#define JT_IGNORE_OTHER_KEYS JT_END_(JT_STORAGE_(JT_KIND_END_, 0, 0, 0, 0, 0, NULL))
#define JT_REFUSE_OTHER_KEYS JT_END_(JT_STORAGE_(JT_KIND_STRICT_END_, 0, 0, 0, 0, 0, NULL))

/* Lists the other members in the jt_others `m`, in a decoder's memory, and encodes them last. */
#define JT_KEEP_OTHER_KEYS(T, m)                                                                   \
    JT_END_(JT_PLAIN_(offsetof(T, m), T, m, JT_KIND_KEEPING_END_, jt_others *))

typedef struct jt_other {
    jt_str key;
    jt_value value;
} jt_other;

typedef struct jt_others {
    jt_other *members;
    size_t count;
} jt_others;

/*
 * A union by the JSON type. The fields before it have the key NULL, and take different types; a
 * last jt_value or custom member takes the rest. The enum or integer `which` has the index of the
 * field.
 */
#define JT_ONE_OF_THESE(T, which)                                                                  \
    JT_END_(JT_STORAGE_(JT_KIND_ONE_OF_END_, 0, offsetof(T, which), JT_ENUM_SIZE_(T, which), 0, 0, \
                        NULL))

/*
 * Whether a key may be absent, and whether it may be null. Either leaves the member alone, so that
 * it can hold a default. An _IF form also tells in a bool member whether there was a value, and
 * encodes the member only if so. JT_NULLABLE tells all three apart in a jt_presence member.
 */
#define JT_REQUIRED JT_PAIR_(0, 0)
#define JT_REQUIRED_NULLABLE JT_PAIR_(JT_MAY_BE_NULL_, 0)
#define JT_REQUIRED_NULLABLE_IF(T, flag) JT_FLAGGED_(JT_MAY_BE_NULL_, T, flag)
#define JT_OPTIONAL JT_PAIR_(JT_MAY_BE_ABSENT_ | JT_MAY_BE_NULL_, 0)
#define JT_OPTIONAL_IF(T, flag) JT_FLAGGED_(JT_MAY_BE_ABSENT_ | JT_MAY_BE_NULL_, T, flag)
#define JT_OPTIONAL_NOT_NULL JT_PAIR_(JT_MAY_BE_ABSENT_, 0)
#define JT_OPTIONAL_NOT_NULL_IF(T, flag) JT_FLAGGED_(JT_MAY_BE_ABSENT_, T, flag)
#define JT_NULLABLE(T, state)                                                                      \
    JT_PAIR_(JT_MAY_BE_ABSENT_ | JT_MAY_BE_NULL_ | JT_HAS_STATE_,                                  \
             JT_OFFSET_IF_(T, state, jt_presence *))

typedef uint8_t jt_presence;
enum { JT_ABSENT = 0, JT_PRESENT = 1, JT_PRESENT_NULL = 2 };

/* How member `m` of the struct type T is stored. One of another type does not compile. */

/*
 * An integer type of 8 to 64 bits: its whole range, or the part from `min` to `max`. Both must fit
 * the member, but for INT64_MIN, SIZE_MAX, and INT64_MAX or more, which stand for no bound.
 */
#define JT_AS_INTEGER(T, m) JT_INTEGER_(offsetof(T, m), T, m, JT_KIND_SIGNED_, 0, 0, 0)
#define JT_AS_RANGE(T, m, min, max) JT_INTEGER_(offsetof(T, m), T, m, JT_KIND_SIGNED_, 1, min, max)

/* An integer as protobuf has it: encoded in quotes, and decoded with or without them. */
#define JT_AS_QUOTED(T, m) JT_INTEGER_(offsetof(T, m), T, m, JT_KIND_QUOTED_SIGNED_, 0, 0, 0)

#define JT_AS_DOUBLE(T, m) JT_PLAIN_(offsetof(T, m), T, m, JT_KIND_DOUBLE_, double *)
#define JT_AS_BOOL(T, m) JT_PLAIN_(offsetof(T, m), T, m, JT_KIND_BOOL_, bool *)

/* The float nearest to the text. Encoded with a float's digits: 0.1f as 0.1. */
#define JT_AS_FLOAT(T, m) JT_PLAIN_(offsetof(T, m), T, m, JT_KIND_FLOAT_, float *)

/* The same from `min` to `max`, both included. An infinity stands for no bound. */
#define JT_AS_DOUBLE_RANGE(T, m, min, max)                                                         \
    JT_REAL_(offsetof(T, m), T, m, JT_KIND_DOUBLE_, double, min, max)
#define JT_AS_FLOAT_RANGE(T, m, min, max)                                                          \
    JT_REAL_(offsetof(T, m), T, m, JT_KIND_FLOAT_, float, min, max)

/* As protobuf has them: also decoded from quotes, and with "NaN", "Infinity" and "-Infinity". */
#define JT_AS_PROTO_DOUBLE(T, m) JT_PLAIN_(offsetof(T, m), T, m, JT_KIND_PROTO_DOUBLE_, double *)
#define JT_AS_PROTO_FLOAT(T, m) JT_PLAIN_(offsetof(T, m), T, m, JT_KIND_PROTO_FLOAT_, float *)

/* A jt_str, into a decoder's memory or a value's document. An optional {NULL, 0} is not encoded. */
#define JT_AS_STR(T, m) JT_PLAIN_(offsetof(T, m), T, m, JT_KIND_STR_, jt_str *)

/* A char array, for a copy and its NUL. A string that is too long or holds a NUL is refused. */
#define JT_AS_CHARS(T, m) JT_CHARS_(offsetof(T, m), T, m)

/* Those two, of `min` to `max` characters. INT64_MAX or more stands for no bound. */
#define JT_AS_STR_RANGE(T, m, min, max)                                                            \
    JT_TEXT_(offsetof(T, m), T, m, JT_KIND_STR_, jt_str *, min, max)
#define JT_AS_CHARS_RANGE(T, m, min, max)                                                          \
    JT_TEXT_(offsetof(T, m), T, m, JT_KIND_CHARS_, JT_CHARS_OF_(T, m), min, max)

/* A jt_value, for any JSON at all, null included. An optional missing one is not encoded. */
#define JT_AS_VALUE(T, m) JT_PLAIN_(offsetof(T, m), T, m, JT_KIND_VALUE_, jt_value *)

/*
 * An enum, an enum class or an integer, by name. `names` is a const char *[] indexed by value, with
 * NULL in gaps.
 */
#define JT_AS_ENUM(T, m, names) JT_ENUM_(offsetof(T, m), T, m, names)

/* A jt_open_enum, which takes any string. */
#define JT_AS_OPEN_ENUM(T, m, names) JT_OPEN_ENUM_(offsetof(T, m), T, m, names)

typedef struct jt_open_enum {
    size_t value; /* the index in `names`; for any other string, the length of that array */
    jt_str name;  /* as a JT_AS_STR. Encoding reads it only if `value` is that length */
} jt_open_enum;

/* A struct, by its own table. They may nest 32 deep, and to any depth behind pointers. */
#define JT_AS_STRUCT(T, m, fields) JT_STRUCT_(offsetof(T, m), T, m, fields)

/* A member of any type, by your own functions. `custom` points to a jt_custom. */
#define JT_AS_CUSTOM(T, m, custom) JT_CUSTOM_(offsetof(T, m), T, m, custom)

/* The memory that a decoded struct points to. */
typedef struct jt_region jt_region;

typedef struct jt_custom {
    /*
     * Fills the member, or returns why not. It may be called again for the same value, and its
     * stores may be taken back, so it must change nothing else. NULL if the table is only encoded.
     */
    jt_status (*decode)(jt_value v, void *member, void *context);
    /* Writes one value, or returns why not. NULL if the table is only decoded. */
    jt_status (*encode)(jt_writer *w, const void *member, void *context);
    const char *expected; /* for errors: "a date such as 2031-01-31" */
    void *context;
    /* In place of `decode`, for a function that calls jt_region_allocate. It needs a decoder. */
    jt_status (*decode_in)(jt_region *region, jt_value v, void *member, void *context);
} jt_custom;

/* The rest of this section is private: only the macros above may fill it in. */

enum {
    JT_KIND_END_,
    JT_KIND_STRICT_END_,
    JT_KIND_KEEPING_END_,
    JT_KIND_ONE_OF_END_,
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
    JT_KIND_PROTO_DOUBLE_,
    JT_KIND_PROTO_FLOAT_,
    JT_KIND_OPEN_ENUM_,
    JT_KIND_CUSTOM_
};

/* How many values a field holds, and where. The last three lie behind a pointer. */
typedef enum jt_form_ {
    JT_FORM_SINGLE_,
    JT_FORM_UNION_,
    JT_FORM_ARRAY_,
    JT_FORM_LIST_,
    JT_FORM_MAP_,
    JT_FORM_POINTER_
} jt_form_;

/* The bits of a field's presence. A flag is a bool, and a state a jt_presence. */
enum { JT_MAY_BE_ABSENT_ = 1, JT_MAY_BE_NULL_ = 2, JT_HAS_FLAG_ = 4, JT_HAS_STATE_ = 8 };

typedef struct jt_storage {
    uint32_t kind_;
    bool has_range_;
    bool min_is_unsigned_, max_is_unsigned_; /* then that bound holds the bits of a uint64_t */
    size_t offset_, size_;
    int64_t min_, max_; /* of an integer, or of a string's length */
    double low_, high_; /* of a double or a float */
    const void *table_; /* an enum's names, a struct's fields, or a jt_custom */
} jt_storage;

typedef struct jt_field {
    const char *key_;
    jt_form_ form_;
    jt_storage value_; /* of the member, or of the first element */
    struct {
        uint32_t rules_;
        size_t flag_offset_;
    } presence_;
    jt_storage count_; /* its size is 0 if there is none */
    struct {
        size_t capacity_, end_offset_;
    } array_;
    struct {
        size_t offset_, item_size_;
        size_t name_offset_; /* of the jt_str in a map's item */
    } pointer_;
    struct {
        const struct jt_field *const *tables_;
        size_t count_;
    } cases_;
} jt_field;

/* MSVC has __typeof__ from version 19.39, and only in C. */
#ifdef __cplusplus
#define JT_TYPE_OF_(value) typename std::remove_reference<decltype(value)>::type
#else
#define JT_TYPE_OF_(value) __typeof__(value)
#endif
#define JT_IN_(T, m) (((T *)0)->m)
#define JT_SIZE_IF_(T, m, pointer) (sizeof JT_IN_(T, m) + 0 * sizeof(&JT_IN_(T, m) - (pointer)1))
#define JT_OFFSET_IF_(T, m, pointer) (offsetof(T, m) + 0 * JT_SIZE_IF_(T, m, pointer))
#define JT_INTEGER_SIZE_(T, m) (sizeof JT_IN_(T, m) + 0 * sizeof(JT_IN_(T, m) % 2))
#define JT_NOT_BOOL_(T, m) (0 * sizeof(char[(JT_TYPE_OF_(JT_IN_(T, m))) ~0 == 1 ? -1 : 1]))
#define JT_COUNT_(array, type)                                                                     \
    (sizeof(array) / sizeof(const type *) +                                                        \
     0 * sizeof(JT_TYPE_OF_((array) - (const type *const *)1)))
#define JT_STORAGE_(kind, has_range, offset, size, min, max, table)                                \
    {                                                                                              \
        (uint32_t)(kind), has_range, (min) > 0, (max) > 0, offset, size, (int64_t)(min),           \
            (int64_t)(max), 0, 0, table                                                            \
    }
#ifdef __cplusplus
#define JT_ENUM_SIZE_(T, m)                                                                        \
    (sizeof JT_IN_(T, m) +                                                                         \
     0 * sizeof(typename std::conditional<std::is_enum<JT_TYPE_OF_(JT_IN_(T, m))>::value, int,     \
                                          JT_TYPE_OF_(JT_IN_(T, m))>::type() %                     \
                2))
#else
#define JT_ENUM_SIZE_(T, m) JT_INTEGER_SIZE_(T, m)
#endif
#define JT_PLAIN_(at, T, m, kind, pointer)                                                         \
    JT_STORAGE_(kind, 0, at, JT_SIZE_IF_(T, m, pointer), 0, 0, NULL)
#define JT_INTEGER_(at, T, m, signed_kind, has_range, min, max)                                    \
    JT_STORAGE_((signed_kind) + ((JT_TYPE_OF_(JT_IN_(T, m))) ~0 < 1 ? 0 : 1), has_range, at,       \
                JT_INTEGER_SIZE_(T, m) + JT_NOT_BOOL_(T, m), min, max, NULL)
#define JT_REAL_(at, T, m, kind, type, min, max)                                                   \
    {                                                                                              \
        kind, 1, 0, 0, at, JT_SIZE_IF_(T, m, JT_TYPE_OF_((type)0) *), 0, 0, (double)(type)(min),   \
            (double)(type)(max), NULL                                                              \
    }
#define JT_TEXT_(at, T, m, kind, pointer, min, max)                                                \
    JT_STORAGE_(kind, 1, at, JT_SIZE_IF_(T, m, pointer), min, max, NULL)
#define JT_CHARS_OF_(T, m) char(*)[sizeof JT_IN_(T, m)]
#define JT_CHARS_(at, T, m) JT_PLAIN_(at, T, m, JT_KIND_CHARS_, JT_CHARS_OF_(T, m))
#define JT_OPEN_ENUM_(at, T, m, names)                                                             \
    JT_STORAGE_(JT_KIND_OPEN_ENUM_, 1, at, JT_SIZE_IF_(T, m, jt_open_enum *), 0,                   \
                JT_COUNT_(names, char) - 1, names)
#define JT_ENUM_(at, T, m, names)                                                                  \
    JT_STORAGE_(JT_KIND_ENUM_, 1, at, JT_ENUM_SIZE_(T, m), 0, JT_COUNT_(names, char) - 1, names)
#define JT_STRUCT_(at, T, m, fields)                                                               \
    JT_STORAGE_(JT_KIND_STRUCT_, 0, at, sizeof JT_IN_(T, m), 0, 0, fields)
#define JT_CUSTOM_(at, T, m, custom)                                                               \
    JT_STORAGE_(JT_KIND_CUSTOM_, 0, at, sizeof JT_IN_(T, m),                                       \
                0 * sizeof(JT_TYPE_OF_((custom) - (const jt_custom *)1)), 0, custom)

/* What a pointer leads to has no offset in T. These stand in for the JT_AS_ macros there. */
#define JT_BARE_JT_AS_INTEGER(T, m) JT_INTEGER_(0, T, m, JT_KIND_SIGNED_, 0, 0, 0)
#define JT_BARE_JT_AS_RANGE(T, m, min, max) JT_INTEGER_(0, T, m, JT_KIND_SIGNED_, 1, min, max)
#define JT_BARE_JT_AS_QUOTED(T, m) JT_INTEGER_(0, T, m, JT_KIND_QUOTED_SIGNED_, 0, 0, 0)
#define JT_BARE_JT_AS_DOUBLE(T, m) JT_PLAIN_(0, T, m, JT_KIND_DOUBLE_, double *)
#define JT_BARE_JT_AS_BOOL(T, m) JT_PLAIN_(0, T, m, JT_KIND_BOOL_, bool *)
#define JT_BARE_JT_AS_FLOAT(T, m) JT_PLAIN_(0, T, m, JT_KIND_FLOAT_, float *)
#define JT_BARE_JT_AS_DOUBLE_RANGE(T, m, min, max)                                                 \
    JT_REAL_(0, T, m, JT_KIND_DOUBLE_, double, min, max)
#define JT_BARE_JT_AS_FLOAT_RANGE(T, m, min, max) JT_REAL_(0, T, m, JT_KIND_FLOAT_, float, min, max)
#define JT_BARE_JT_AS_PROTO_DOUBLE(T, m) JT_PLAIN_(0, T, m, JT_KIND_PROTO_DOUBLE_, double *)
#define JT_BARE_JT_AS_PROTO_FLOAT(T, m) JT_PLAIN_(0, T, m, JT_KIND_PROTO_FLOAT_, float *)
#define JT_BARE_JT_AS_STR_RANGE(T, m, min, max) JT_TEXT_(0, T, m, JT_KIND_STR_, jt_str *, min, max)
#define JT_BARE_JT_AS_CHARS_RANGE(T, m, min, max)                                                  \
    JT_TEXT_(0, T, m, JT_KIND_CHARS_, JT_CHARS_OF_(T, m), min, max)
#define JT_BARE_JT_AS_OPEN_ENUM(T, m, names) JT_OPEN_ENUM_(0, T, m, names)
#define JT_BARE_JT_AS_STR(T, m) JT_PLAIN_(0, T, m, JT_KIND_STR_, jt_str *)
#define JT_BARE_JT_AS_CHARS(T, m) JT_CHARS_(0, T, m)
#define JT_BARE_JT_AS_VALUE(T, m) JT_PLAIN_(0, T, m, JT_KIND_VALUE_, jt_value *)
#define JT_BARE_JT_AS_ENUM(T, m, names) JT_ENUM_(0, T, m, names)
#define JT_BARE_JT_AS_STRUCT(T, m, fields) JT_STRUCT_(0, T, m, fields)
#define JT_BARE_JT_AS_CUSTOM(T, m, custom) JT_CUSTOM_(0, T, m, custom)

#define JT_PAIR_(first, second)                                                                    \
    {                                                                                              \
        first, second                                                                              \
    }
#define JT_FLAGGED_(rules, T, flag) JT_PAIR_((rules) | JT_HAS_FLAG_, JT_OFFSET_IF_(T, flag, bool *))
#define JT_CASES_(cases) JT_PAIR_(cases, JT_COUNT_(cases, jt_field))
#define JT_NO_CASES_ JT_PAIR_(NULL, 0)
#define JT_ARRAY_(T, array)                                                                        \
    JT_PAIR_(sizeof JT_IN_(T, array) / sizeof JT_IN_(T, array)[0],                                 \
             offsetof(T, array) + sizeof JT_IN_(T, array))
#define JT_NO_ARRAY_ JT_PAIR_(0, 0)
#define JT_NO_TARGET_                                                                              \
    {                                                                                              \
        0, 0, 0                                                                                    \
    }

/* The subtraction refuses an array in place of a pointer. */
#define JT_TARGET_(T, pointer, name_offset)                                                        \
    {                                                                                              \
        offsetof(T, pointer) +                                                                     \
            0 * sizeof(&JT_IN_(T, pointer) - (JT_TYPE_OF_(&JT_IN_(T, pointer)[0]) *)1),            \
            sizeof JT_IN_(T, pointer)[0], name_offset                                              \
    }
#define JT_NAME_OFFSET_(T, pointer, name)                                                          \
    JT_OFFSET_IF_(JT_TYPE_OF_(JT_IN_(T, pointer)[0]), name, jt_str *)
#define JT_END_(storage)                                                                           \
    {                                                                                              \
        NULL, JT_FORM_SINGLE_, storage, JT_REQUIRED, JT_FULL, JT_NO_ARRAY_, JT_NO_TARGET_,         \
            JT_NO_CASES_                                                                           \
    }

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
 * for a NULL, a faulty table, or a field that needs a decoder's memory. Only reads `v`. Only
 * for a large struct or hundreds of fields does it borrow memory, from the allocator of `v`.
 */
JT_API jt_status jt_decode(jt_value v, const jt_field *fields, void *out, jt_struct_error *err);

/* A table, compiled. It never changes, so threads may share it. The tables must outlive it. */
typedef struct jt_codec jt_codec;

/*
 * For jt_codec_free; NULL on failure. Checks every table that `fields` leads to. Of the options it
 * uses `allocator`, `max_memory` and `kernel`.
 */
JT_API jt_codec *jt_codec_new(const jt_field *fields, const jt_options *opt, jt_error *err);

/* Takes NULL too. */
JT_API void jt_codec_free(jt_codec *codec);

/*
 * The memory to decode with. One thread may use it at a time. Once it has grown to fit, a call
 * allocates nothing, unless it comes near max_memory. Megabytes that a large request took are given
 * back after a few dozen small ones.
 */
typedef struct jt_decoder jt_decoder;

/*
 * For jt_decoder_free; NULL on failure. The codec must outlive it. The options are those of its
 * parses, which always keep spans.
 *
 * max_memory limits all that the decoder holds: itself, the last result, and the call at hand. So
 * each call may take half of what the decoder leaves, whatever the calls before it did.
 */
JT_API jt_decoder *jt_decoder_new_from_codec(const jt_codec *codec, const jt_options *opt,
                                             jt_error *err);

/* The same with a codec of its own, which counts under max_memory. */
JT_API jt_decoder *jt_decoder_new(const jt_field *fields, const jt_options *opt, jt_error *err);

/* Takes NULL too. */
JT_API void jt_decoder_free(jt_decoder *decoder);

/*
 * What a parse and jt_decode would give, several times as fast. All of the text is checked, and a
 * fault in it reads "line:column: cause".
 *
 * Nothing points into `json` afterwards. The struct's lists, maps, pointers, strings and values
 * last until the decoder's next successful call, so a struct that is used again needs its defaults
 * again. A failure changes neither the struct nor what it points to. What `err` points to lasts
 * until the next call.
 */
JT_API jt_status jt_decode_text(jt_decoder *decoder, const char *json, size_t len, void *out,
                                jt_struct_error *err);

/* The same from a value, such as a stream's record. Strings and values are its document's. */
JT_API jt_status jt_decode_value(jt_decoder *decoder, jt_value v, void *out, jt_struct_error *err);

/*
 * Makes the memory of the last successful call the caller's, for jt_region_free. What that call's
 * struct points to then outlasts later calls, and the decoder. NULL if there is no such memory.
 */
JT_API jt_region *jt_decoder_take(jt_decoder *decoder);

/* Takes NULL too. Any thread may call it, unless the allocator forbids that. */
JT_API void jt_region_free(jt_region *region);

/*
 * Zeros, aligned as malloc's, that last as long as the region's lists. NULL if they are refused: a
 * custom function then returns JT_ERR_NO_MEMORY.
 */
JT_API void *jt_region_allocate(jt_region *region, size_t size);

/*
 * Writes the struct at `in` as one value, with its keys in the table's order. What jt_decode would
 * refuse is JT_ERR_RANGE here: a number or a count out of range, an enum without a name, a char
 * array without a NUL. Nesting past JT_DEFAULT_MAX_DEPTH, as in a cycle, is JT_ERR_DEPTH. The
 * writer keeps the error too, so jt_writer_finish may be the only check.
 */
JT_API jt_status jt_codec_encode(const jt_codec *codec, jt_writer *w, const void *in,
                                 jt_struct_error *err);

/* The same from a table as it is. */
JT_API jt_status jt_encode(jt_writer *w, const jt_field *fields, const void *in,
                           jt_struct_error *err);

#ifdef __cplusplus
}
#endif

#endif
