/* The layout of release 1.0, which programs have compiled in. No number here may ever change. */
#include <jtape/edit.h>
#include <jtape/gpu.h>
#include <jtape/search.h>
#include <jtape/stream.h>
#include <jtape/struct.h>
#include <jtape/write.h>

#include "base/sized.h"

#define FIELD(type, name, offset, size)                                                            \
    _Static_assert(offsetof(type, name) == (offset) &&                                             \
                       sizeof(__typeof__(((type *)0)->name)) == (size),                            \
                   #type "." #name " is not as in 1.0")

/* ---- Options, which may gain fields at their end --------------------------------------------- */

#define GROWS(type, first_size, size)                                                              \
    _Static_assert((first_size) == (size) && sizeof(type) >= (size),                               \
                   #type " had another size in 1.0")

GROWS(jt_options, JT_FIRST_OPTIONS_SIZE, 56);
FIELD(jt_options, size, 0, 4);
FIELD(jt_options, flags, 4, 4);
FIELD(jt_options, max_depth, 8, 4);
FIELD(jt_options, threads, 12, 4);
FIELD(jt_options, max_memory, 16, 8);
FIELD(jt_options, allocator, 24, 8);
FIELD(jt_options, kernel, 32, 8);
FIELD(jt_options, gpu, 40, 4);
FIELD(jt_options, gpu_threshold, 48, 8);

GROWS(jt_stream_options, JT_FIRST_STREAM_OPTIONS_SIZE, 40);
FIELD(jt_stream_options, size, 0, 4);
FIELD(jt_stream_options, flags, 4, 4);
FIELD(jt_stream_options, parse, 8, 8);
FIELD(jt_stream_options, max_record, 16, 8);
FIELD(jt_stream_options, range_start, 24, 8);
FIELD(jt_stream_options, range_end, 32, 8);

GROWS(jt_write_options, JT_FIRST_WRITE_OPTIONS_SIZE, 24);
FIELD(jt_write_options, size, 0, 4);
FIELD(jt_write_options, flags, 4, 4);
FIELD(jt_write_options, indent, 8, 4);
FIELD(jt_write_options, allocator, 16, 8);
FIELD(jt_write_options, max_size, 24, 8);

GROWS(jt_find_options, JT_FIRST_FIND_OPTIONS_SIZE, 16);
FIELD(jt_find_options, size, 0, 4);
FIELD(jt_find_options, flags, 4, 4);
FIELD(jt_find_options, max_matches, 8, 8);

GROWS(jt_calibrate_options, JT_FIRST_CALIBRATE_OPTIONS_SIZE, 48);
FIELD(jt_calibrate_options, size, 0, 4);
FIELD(jt_calibrate_options, threads, 4, 4);
FIELD(jt_calibrate_options, max_bytes, 8, 8);
FIELD(jt_calibrate_options, sample, 16, 16);
FIELD(jt_calibrate_options, progress, 32, 8);
FIELD(jt_calibrate_options, context, 40, 8);

/* ---- Structs with no size field, which can never grow ---------------------------------------- */

#define FIXED(type, size) _Static_assert(sizeof(type) == (size), #type " had another size in 1.0")

/* The library copies an allocator, and steps through a table of fields, by its own sizes. */
FIXED(jt_allocator, 32);
FIELD(jt_allocator, allocate, 0, 8);
FIELD(jt_allocator, reallocate, 8, 8);
FIELD(jt_allocator, release, 16, 8);
FIELD(jt_allocator, context, 24, 8);

FIXED(jt_storage, 48);
FIELD(jt_storage, kind_, 0, 4);
FIELD(jt_storage, has_range_, 4, 4);
FIELD(jt_storage, offset_, 8, 8);
FIELD(jt_storage, size_, 16, 8);
FIELD(jt_storage, min_, 24, 8);
FIELD(jt_storage, max_, 32, 8);
FIELD(jt_storage, table_, 40, 8);

FIXED(jt_field, 136);
FIELD(jt_field, key_, 0, 8);
FIELD(jt_field, value_, 8, 48);
FIELD(jt_field, count_, 56, 48);
FIELD(jt_field, capacity_, 104, 8);
FIELD(jt_field, array_end_, 112, 8);
FIELD(jt_field, presence_, 120, 8);
FIELD(jt_field, flag_offset_, 128, 8);

/* The library fills these in, or they are passed by value. New fields take reserved room. */
FIXED(jt_error, 72);
FIXED(jt_location, 16);
FIXED(jt_str, 16);
FIXED(jt_memory, 16);
FIXED(jt_value, 16);
FIXED(jt_iter, 80);
FIXED(jt_range, 16);
FIXED(jt_item, 24);
FIXED(jt_gpu_report, 72);
FIXED(jt_gpu_device, 40);
FIXED(jt_gpu_thresholds, 24);
FIXED(jt_gpu_info, 96);
FIXED(jt_gpu_trial, 40);
FIXED(jt_node, 56);
FIXED(jt_match, 64);
FIXED(jt_record, 80);
FIXED(jt_struct_error, 312);
