#include "bench/support/simdjson.hpp"

#include "gpu_bench.h"

namespace
{

struct subject {
    const corpus_text *text = nullptr;
    simdjson::dom::parser parser;
};

subject &subject_for(const corpus_text *text)
{
    static subject only;
    only.text = text;
    if (only.parser.capacity() < text->len && only.parser.allocate(text->len))
        bench_fail("simdjson has no room for %zu bytes", text->len);
    return only;
}

void run_index(void *context)
{
    subject &s = *static_cast<subject *>(context);
    if (s.parser.implementation->stage1(reinterpret_cast<const uint8_t *>(s.text->data),
                                        s.text->len, simdjson::stage1_mode::regular))
        bench_fail("simdjson's stage 1 refused the text");
}

void run_document(void *context)
{
    subject &s = *static_cast<subject *>(context);
    if (s.parser.parse(s.text->data, s.text->len, false).error())
        bench_fail("simdjson refused the text");
}

bench_contender contender(void (*run)(void *), const corpus_text *text)
{
    bench_contender c{};
    c.name = "simdjson";
    c.run = run;
    c.context = &subject_for(text);
    return c;
}

} // namespace

void simdjson_open(bench *b)
{
    bench_use_simdjson(b);
}

bench_contender simdjson_index(const corpus_text *text)
{
    return contender(run_index, text);
}

bench_contender simdjson_document(const corpus_text *text)
{
    return contender(run_document, text);
}
