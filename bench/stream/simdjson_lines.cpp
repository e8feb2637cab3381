/* simdjson's parse_many on one thread, with its parser reused. */
#include "bench/stream/stream.h"
#include "bench/support/simdjson.hpp"

void simdjson_lines_open(bench *b)
{
    bench_use_simdjson(b);
}

void simdjson_lines_run(void *a_pass)
{
    static simdjson::dom::parser parser;
#ifdef SIMDJSON_THREADS_ENABLED
    parser.threaded = false;
#endif
    pass *const p = static_cast<pass *>(a_pass);
    p->records = p->children = 0;
    const size_t batch = p->batch ? p->batch : simdjson::dom::DEFAULT_BATCH_SIZE;
    simdjson::dom::document_stream records;
    if (parser.parse_many(p->text.data, p->text.len, batch).get(records))
        bench_fail("simdjson cannot start a stream");
    for (auto result : records) {
        simdjson::dom::element root;
        if (result.get(root))
            bench_fail("simdjson refuses record %zu", p->records + 1);
        p->records++;
        p->children += root.is_object()  ? root.get_object().value_unsafe().size()
                       : root.is_array() ? root.get_array().value_unsafe().size()
                                         : 0;
    }
}
