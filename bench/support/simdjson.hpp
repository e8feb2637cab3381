/* Holds simdjson to the instruction set of the run. Call it before making any parser. */
#ifndef BENCH_SUPPORT_SIMDJSON_HPP
#define BENCH_SUPPORT_SIMDJSON_HPP

#include "bench.h"

#include <cstring>
#include <simdjson.h>

static_assert(CORPUS_PADDING >= simdjson::SIMDJSON_PADDING, "inputs are given to it as padded");

static inline void bench_use_simdjson(bench *b)
{
    static const char *const names[][2] = {{"avx512", "icelake"},
                                           {"avx2", "haswell"},
                                           {"sse42", "westmere"},
                                           {"neon", "arm64"},
                                           {"scalar", "fallback"}};
    for (const auto &pair : names) {
        if (std::strcmp(pair[0], bench_isa(b)) != 0)
            continue;
        const simdjson::implementation *const kernel =
            simdjson::get_available_implementations()[pair[1]];
        if (kernel && kernel->supported_by_runtime_system())
            simdjson::get_active_implementation() = kernel;
    }
    bench_note(b, "simdjson", "%d.%d.%d, %s kernel", simdjson::SIMDJSON_VERSION_MAJOR,
               simdjson::SIMDJSON_VERSION_MINOR, simdjson::SIMDJSON_VERSION_REVISION,
               simdjson::get_active_implementation()->name().c_str());
}

#endif
