/*
 * jtape: a JSON parser for C. This header covers parsing and reading. The other parts have a header
 * each under <jtape/...>, such as stream.h, write.h and struct.h.
 *
 * Rules that hold everywhere, unless a function says otherwise:
 *
 *   Input     is only read, needs no padding or terminator, and nothing outside it is touched.
 *   Lifetime  Values and strings belong to their document, and end when it is freed or parsed into
 *             again. Strings also point into the input, which must stay unchanged while they are
 *             in use, unless JT_COPY_INPUT is set or the text came from a file.
 *   Threads   Any number of threads may read one document at once. A function that takes a
 *             non-const jt_doc needs that document to itself. Documents share nothing.
 *   Errors    An `err` argument comes last and may be NULL. It is filled on success too.
 *   Options   Zero is the default of every field, so `jt_options opt = {.max_depth = 64}` will do.
 *             The _INIT macros give all zeros, in C and in C++. Set fields by name, not by place.
 *   Versions  A program must be rebuilt for each new MAJOR.MINOR, which is the library's soname.
 *
 * The library never prints, exits or recurses on input, and ignores the locale and the rounding
 * mode.
 */
#ifndef JTAPE_H
#define JTAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define JT_VERSION "2.0.0"

/* Marks each public function. Define it yourself to hide them, or to export them from a DLL. */
#ifndef JT_API
#if defined(__GNUC__) && !defined(_WIN32)
#define JT_API __attribute__((visibility("default")))
#else
#define JT_API
#endif
#endif

/* clang-format off */
#ifdef __cplusplus
#define JT_ZEROS_ {}
#else
#define JT_ZEROS_ {0}
#endif
/* clang-format on */

/* The version of the library in use, which may be another patch release. A static string. */
JT_API const char *jt_version(void);

/* ---- Errors ---------------------------------------------------------------------------------- */

/* The numbers never change. Later versions may add more. */
typedef enum jt_status {
    JT_OK = 0,

    /* The text is refused: 1 to 19. */
    JT_ERR_SYNTAX = 1,         /* a byte that cannot stand there */
    JT_ERR_TRUNCATED = 2,      /* right so far, but cut short */
    JT_ERR_EMPTY = 3,          /* no value at all */
    JT_ERR_TRAILING = 4,       /* more text after the value */
    JT_ERR_NUMBER = 5,         /* a malformed number */
    JT_ERR_STRING = 6,         /* a bad escape, or a raw control character, in a string */
    JT_ERR_ENCODING = 7,       /* not UTF-8 */
    JT_ERR_SURROGATE = 8,      /* a \u escape that is half of a surrogate pair */
    JT_ERR_DEPTH = 9,          /* nested deeper than max_depth */
    JT_ERR_DUPLICATE_KEY = 10, /* under JT_REJECT_DUPLICATES */
    JT_ERR_TOO_LARGE = 11,     /* past a limit: a record, a written text, or 2 GiB on 32 bits */

    /* A value is not as asked: 20 to 39. */
    JT_ERR_NOT_FOUND = 20,   /* no such key or index */
    JT_ERR_TYPE = 21,        /* the value, or one on the way to it, has another type */
    JT_ERR_RANGE = 22,       /* the value does not fit, or is not an exact integer */
    JT_ERR_POINTER = 23,     /* a malformed JSON Pointer */
    JT_ERR_NO_SPANS = 24,    /* the value's place in the text was not kept */
    JT_ERR_UNKNOWN_KEY = 25, /* a key that a struct's description does not list */
    JT_ERR_PATCH = 26,       /* a malformed JSON Patch */
    JT_ERR_PATCH_TEST = 27,  /* a JSON Patch "test" does not hold */
    JT_ERR_NO_NUL = 28,      /* no call gives it */
    JT_ERR_JSONPATH = 29,    /* a malformed JSONPath query */
    JT_ERR_SCHEMA = 30,      /* a malformed JSON Schema, or one of another dialect */
    JT_ERR_INVALID = 31,     /* the value does not satisfy its schema */

    /* The call could not do its work: 40 to 59. */
    JT_ERR_ARGUMENT = 40,     /* a bad argument or option, or calls in the wrong order */
    JT_ERR_NO_MEMORY = 41,    /* the allocator refused */
    JT_ERR_MEMORY_LIMIT = 42, /* max_memory would be passed */
    JT_ERR_IO = 43,           /* see os_errno */
    JT_ERR_KERNEL = 44,       /* an unknown kernel or engine, or a kernel this CPU lacks */
    JT_ERR_GPU = 45,          /* JT_GPU_ON, and no device could do the work */
    JT_ERR_INTERNAL = 46,     /* a bug in jtape: please report it with the input */
    JT_ERR_WORK_LIMIT = 47,   /* a query or a schema would take too many steps */

    /* A stream has no record to give: 60 and up. */
    JT_NEED_INPUT = 60,
    JT_END = 61
} jt_status;

typedef struct jt_error {
    jt_status status;
    int os_errno;        /* with JT_ERR_IO; otherwise 0 */
    size_t offset;       /* of the first fault, in bytes from the start of the text */
    size_t line;         /* from 1; 0 if the error has no place in a text */
    size_t column;       /* from 1, in characters */
    const char *message; /* the cause, and the remedy where there is one; static, never NULL */
} jt_error;

/* A status in a few words, such as "not found". A static string, for any number. */
JT_API const char *jt_status_name(jt_status status);

/* The line and column of a byte offset in a text, counted as in jt_error. Takes O(offset) time. */
typedef struct jt_location {
    size_t line;
    size_t column;
} jt_location;

JT_API jt_location jt_locate(const char *text, size_t len, size_t offset);

/* ---- Options --------------------------------------------------------------------------------- */

/*
 * Memory must be aligned as malloc's, and lie below 2^48 as all ordinary memory does. `size` is
 * never 0. `reallocate` may be NULL; `release` may be NULL for an arena. A parse on several threads
 * calls these from any of its threads, and so may the readers that ask a document for C strings,
 * but for one document never two at once.
 */
typedef struct jt_allocator {
    void *(*allocate)(void *context, size_t size);
    void *(*reallocate)(void *context, void *ptr, size_t old_size, size_t size);
    void (*release)(void *context, void *ptr, size_t size);
    void *context;
} jt_allocator;

/* The document copies what it needs of the input, and every string ends in a NUL as well. */
#define JT_COPY_INPUT 0x001u
/* Record where each key and value stands in the text. Doubles the size of the tape. */
#define JT_KEEP_SPANS 0x002u
/* Stop after the first value, in time bounded by it, but read a file whole. See jt_doc_consumed. */
#define JT_ONE_VALUE 0x004u
/* Refuse an object that has a key twice. */
#define JT_REJECT_DUPLICATES 0x008u
/* Accept line and block comments. Parses on one thread, with the scalar kernel. */
#define JT_ALLOW_COMMENTS 0x010u
/* Accept a comma before a closing bracket. */
#define JT_ALLOW_TRAILING_COMMAS 0x020u
/* Accept NaN, Infinity and -Infinity as doubles, and nan, -nan, inf, -inf, +Inf and the like. */
#define JT_ALLOW_NAN_INF 0x040u
/* Read bytes that are not UTF-8, and lone surrogate escapes, as U+FFFD: in strings and edits. */
#define JT_REPLACE_BAD_UNICODE 0x080u
/* Files: leave strings as they lie in the text that was read, without a NUL. Saves a pass. */
#define JT_ZERO_COPY 0x100u
/* Files: as JT_ZERO_COPY, and map a regular file. If it shrinks meanwhile, expect SIGBUS. */
#define JT_MAP_FILE 0x200u
/* Accept JSON5, and so comments, trailing commas, NaN and Infinity. With the scalar kernel. */
#define JT_ALLOW_JSON5 0x400u

#define JT_DEFAULT_MAX_DEPTH 10000u
#define JT_THREADS_ALL 0xFFFFFFFFu /* one thread for each CPU that the process may use */

enum { JT_GPU_AUTO = 0, JT_GPU_OFF = 1, JT_GPU_ON = 2 }; /* see <jtape/gpu.h> */

typedef struct jt_selection jt_selection; /* see <jtape/select.h> */

/* Zero is every field's default, and a NULL jt_options means all defaults. Calls copy it. */
typedef struct jt_options {
    uint32_t flags;                /* unknown ones are refused */
    uint32_t max_depth;            /* containers inside one another; JT_DEFAULT_MAX_DEPTH */
    uint32_t threads;              /* at most this many work on a large input; 1 */
    uint64_t max_memory;           /* bytes that a document may hold, spare room included */
    const jt_allocator *allocator; /* malloc, and mappings for large blocks */
    const char *kernel;            /* a jt_kernel_name; $JTAPE_KERNEL, or else the fastest */
    uint32_t gpu;                  /* JT_GPU_AUTO */
    uint64_t gpu_threshold;        /* JT_GPU_AUTO takes inputs from this size; as measured */
    const jt_selection *select;    /* a parse keeps only what this selects; all */
} jt_options;

#define JT_OPTIONS_INIT JT_ZEROS_

/* The kernels that this CPU runs, fastest first and "scalar" last; then NULL. Static strings. */
JT_API const char *jt_kernel_name(size_t i);

/* ---- Strings --------------------------------------------------------------------------------- */

/* UTF-8 that may hold NULs, and has no terminator unless the document was told to add them. */
typedef struct jt_str {
    const char *ptr;
    size_t len;
} jt_str;

/* printf("name: " JT_STR_FMT "\n", JT_STR_ARG(name)); */
#define JT_STR_FMT "%.*s"
#define JT_STR_ARG(s) (int)((s).len < 0x7FFFFFFF ? (s).len : 0x7FFFFFFF), ((s).ptr ? (s).ptr : "")

/* Whether `s` has exactly the bytes of `text`. The {NULL, 0} of a failed call equals nothing. */
JT_API bool jt_str_equals(jt_str s, const char *text);

/* Copies `s` and a NUL. JT_ERR_RANGE, and nothing written, if it is too long or holds a NUL. */
JT_API jt_status jt_str_copy(jt_str s, char *buffer, size_t size);

/* ---- Documents ------------------------------------------------------------------------------- */

typedef struct jt_doc jt_doc;

/* Parses `len` bytes into a new document, for jt_doc_free. NULL on failure. */
JT_API jt_doc *jt_parse(const char *json, size_t len, const jt_options *opt, jt_error *err);

/*
 * The same for a file or a pipe. The document owns the text, and its strings end in a NUL unless
 * JT_ZERO_COPY or JT_MAP_FILE is set. UTF-16 with a byte order mark is converted, and offsets then
 * count the UTF-8. On Windows the path is UTF-8.
 */
JT_API jt_doc *jt_parse_file(const char *path, const jt_options *opt, jt_error *err);

/* An empty document, to parse into again and again with these options. NULL on failure. */
JT_API jt_doc *jt_doc_new(const jt_options *opt, jt_error *err);

/*
 * Parses into the memory that `doc` already has. Ends all its earlier values and strings, so `json`
 * must not be one of them, nor a text that `doc` owns. After a failure the root is missing, and the
 * document is still usable.
 */
JT_API jt_status jt_parse_into(jt_doc *doc, const char *json, size_t len, jt_error *err);

/* jt_parse_into for what is left to read of `fd`, taken as by jt_parse_file. Leaves `fd` open. */
JT_API jt_status jt_parse_fd_into(jt_doc *doc, int fd, jt_error *err);

/*
 * Reads up to `size` bytes, sets *len to their number, which is 0 only at the end, and returns 0.
 * Or returns an errno value, which becomes that of a JT_ERR_IO. After EINTR it is called again. It
 * runs only on the thread that has called jtape.
 */
typedef int jt_read_fn(void *context, char *buffer, size_t size, size_t *len);

/* The same for all that `read` gives, as from a FILE, a TLS session or a decompressor. */
JT_API jt_status jt_parse_callback_into(jt_doc *doc, jt_read_fn *read, void *context,
                                        jt_error *err);

/* Takes NULL too. Never reads the input, which may be gone already. */
JT_API void jt_doc_free(jt_doc *doc);

/*
 * Gives back the memory kept from earlier, larger inputs or from a failed parse, and the shapes
 * learned from earlier texts. Values stay valid, so a buffer that is too large for the present text
 * goes only when the next parse starts.
 */
JT_API void jt_doc_trim(jt_doc *doc);

typedef struct jt_memory {
    size_t used;     /* by the present values, and by the text if the document owns it */
    size_t reserved; /* taken from the allocator: what max_memory limits */
} jt_memory;

JT_API jt_memory jt_doc_memory(const jt_doc *doc);

/* Changes the document's max_memory; 0 is no limit. What the document holds already stays. */
JT_API void jt_doc_set_max_memory(jt_doc *doc, uint64_t max_memory);

/*
 * The text of the last parse, even a failed one: what offsets refer to. {NULL, 0} if the document
 * has it only with NULs put in, which JT_KEEP_SPANS avoids by keeping a second copy. A failed
 * parse copies nothing, so after one from memory this is the caller's own text.
 */
JT_API jt_str jt_doc_text(const jt_doc *doc);

/* The bytes parsed: up to the value's last byte under JT_ONE_VALUE, else all. 0 after a failure. */
JT_API size_t jt_doc_consumed(const jt_doc *doc);

/* The name of the kernel that the document parses with. A static string. */
JT_API const char *jt_doc_kernel(const jt_doc *doc);

/*
 * The kernel's engines that wrote the present values, such as "shape" or "wide+two-pass"; "" if
 * there are none. A static string, for logs: the values never depend on it.
 */
JT_API const char *jt_doc_engines(const jt_doc *doc);

/* ---- Values ---------------------------------------------------------------------------------- */

/*
 * A failed lookup gives a JT_MISSING value that remembers why. Every function takes one, as it does
 * a zeroed value, and passes the reason on: so lookups chain, and one check at the end will do.
 */
typedef struct jt_value {
    const jt_doc *doc_; /* both private */
    const uint64_t *slot_;
} jt_value;

typedef enum jt_type {
    JT_MISSING = 0,
    JT_NULL = 1,
    JT_BOOL = 2,
    JT_INTEGER = 3, /* written without a point or an exponent, and not -0 */
    JT_DOUBLE = 4,
    JT_STRING = 5,
    JT_ARRAY = 6,
    JT_OBJECT = 7
} jt_type;

/* "missing", "null", "boolean", "integer", "double", "string", "array" or "object". */
JT_API const char *jt_type_name(jt_type type);

/* Missing if `doc` is NULL, or its last parse failed. */
JT_API jt_value jt_root(const jt_doc *doc);

JT_API jt_type jt_type_of(jt_value v);

/* JT_OK, or why `v` is missing: after a lookup, JT_ERR_NOT_FOUND, _TYPE, _POINTER or _ARGUMENT. */
JT_API jt_status jt_status_of(jt_value v);

/* The elements of an array or the members of an object; 0 for all else. O(1). */
JT_API size_t jt_size(jt_value v);

/*
 * Element `i` of an array, or the value of member `i` of an object. O(1), or O(log n) in a large
 * container from whose middle edits have removed many children.
 */
JT_API jt_value jt_at(jt_value v, size_t i);

/* The key of member `i`, or {NULL, 0} if there is none. As fast as jt_at. */
JT_API jt_str jt_key_at(jt_value object, size_t i);

/*
 * The fastest way through an array or an object; any other value has no children. Editing the
 * container ends its iterators.
 *
 *     for (jt_iter it = jt_iterate(object); jt_next(&it);)
 *         use(it.key, it.value);
 */
typedef struct jt_iter {
    jt_str key; /* {NULL, 0} in an array */
    jt_value value;
    const uint64_t *next_, *end_; /* these and the rest are private */
    uint64_t container_;
    size_t passed_, key_words_, step_;
} jt_iter;

JT_API jt_iter jt_iterate(jt_value v);
JT_API bool jt_next(jt_iter *it);

/* The value of the last member with this key. Linear: see jt_index for large objects. */
JT_API jt_value jt_get(jt_value object, const char *key);
JT_API jt_value jt_getn(jt_value object, const char *key, size_t len);

/* The value at an RFC 6901 JSON Pointer, such as "/items/0/name". "" is `v` itself. */
JT_API jt_value jt_pointer(jt_value v, const char *pointer);
JT_API jt_value jt_pointern(jt_value v, const char *pointer, size_t len);

/*
 * Getters. A failed one leaves *out alone, so that it can hold a default. They return a missing
 * value's reason, JT_ERR_TYPE for another type, or JT_ERR_RANGE for a number that does not fit.
 * Those for integers also take a double below 2^53 whose text is a whole number, such as 1e3. Any
 * fraction is JT_ERR_RANGE, even one that rounding loses, as in 0.99999999999999999 or 1e-400. So
 * is a larger double such as 1.7e18, which may have been rounded. jt_as_double takes any number,
 * and gives the nearest double.
 */
JT_API jt_status jt_as_bool(jt_value v, bool *out);
JT_API jt_status jt_as_int64(jt_value v, int64_t *out);
JT_API jt_status jt_as_uint64(jt_value v, uint64_t *out);
JT_API jt_status jt_as_double(jt_value v, double *out);
JT_API jt_status jt_as_string(jt_value v, jt_str *out);

/*
 * A string that ends in a NUL, from any document. One with a NUL inside is JT_ERR_RANGE. If it lies
 * in the text, the first call copies it or its page, with the document's allocator, and may give
 * JT_ERR_NO_MEMORY or JT_ERR_MEMORY_LIMIT. Copies last as the document's strings do, and add up to
 * twice the text at most. Under JT_COPY_INPUT and from jt_parse_file none is needed.
 */
JT_API jt_status jt_as_cstring(jt_value v, const char **out);

/* What the getter of that type gives, or `fallback` if it fails for any reason. */
JT_API bool jt_bool_or(jt_value v, bool fallback);
JT_API int64_t jt_int64_or(jt_value v, int64_t fallback);
JT_API uint64_t jt_uint64_or(jt_value v, uint64_t fallback);
JT_API double jt_double_or(jt_value v, double fallback);

/*
 * The same, but a lack of memory never gives the fallback. The copy is made even past max_memory,
 * and if the allocator refuses it, this gives NULL and sets errno to ENOMEM, as strdup does.
 */
JT_API const char *jt_cstring_or(jt_value v, const char *fallback);

/*
 * A number as it was typed. Always there for an integer past 64 bits, a double that overflows, and
 * one that rounding made whole or a tie between two floats. Other numbers need JT_KEEP_SPANS, or
 * give JT_ERR_NO_SPANS. NaN and the infinities give NaN, Infinity or -Infinity. A number that only
 * JSON5 has gives its text in JSON: 0.5 for .5, and 255 for 0xFF.
 */
JT_API jt_status jt_as_number_text(jt_value v, jt_str *out);

/* Bytes of jt_doc_text. */
typedef struct jt_range {
    size_t offset;
    size_t len;
} jt_range;

/* Where a value, or the key of member `i`, stands, with its quotes. Needs JT_KEEP_SPANS. */
JT_API jt_status jt_span(jt_value v, jt_range *out);
JT_API jt_status jt_key_span(jt_value object, size_t i, jt_range *out);

/* ---- An index for a large object ------------------------------------------------------------- */

/*
 * A hash table of one object's keys, seeded at random, so that chosen keys cannot slow it down.
 * Lookups give what jt_get would, in O(1), from any number of threads. It is valid until the
 * object ends or is edited, and may be freed later. It takes memory from the document's allocator,
 * on the calling thread, within the room that max_memory leaves.
 */
typedef struct jt_index jt_index;

JT_API jt_index *jt_index_new(jt_value object, jt_error *err);
JT_API jt_value jt_index_get(const jt_index *index, const char *key);
JT_API jt_value jt_index_getn(const jt_index *index, const char *key, size_t len);
JT_API void jt_index_free(jt_index *index);

#ifdef __cplusplus
}
#endif

/* Define JT_INLINE before including this header to compile the hot accessors into your program. */
#ifdef JT_INLINE
#include "jtape/inline.h"
#endif

#endif
