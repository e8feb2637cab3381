/* RapidJSON, doing the same job as the others: exact doubles, and UTF-8 checked. */
#if defined(__x86_64__)
#define RAPIDJSON_SSE2
#endif
#include <cstdlib>
#include <rapidjson/document.h>

using node = const rapidjson::Value *;
#include "tree_tasks.h"

ALWAYS_INLINE uint64_t visit(node v, digest *check)
{
    switch (v->GetType()) {
    case rapidjson::kStringType:
        return take_string(check, v->GetString(), v->GetStringLength());
    case rapidjson::kNumberType:
        if (v->IsDouble())
            return take_double(check, v->GetDouble());
        return v->IsInt64() ? take_signed(check, v->GetInt64())
                            : take_unsigned(check, v->GetUint64());
    case rapidjson::kFalseType:
    case rapidjson::kTrueType:
        return take_bool(check, v->GetBool());
    case rapidjson::kArrayType:
    case rapidjson::kObjectType:
        return visit_children(v, check);
    default:
        return take_mark(check, MARK_NULL);
    }
}

static uint64_t visit_children(node v, digest *check)
{
    uint64_t sum = 0;
    if (v->IsArray()) {
        for (const auto &child : v->GetArray())
            sum += visit(&child, check);
        return sum + take_mark(check, MARK_ARRAY);
    }
    for (const auto &member : v->GetObject()) {
        sum += take_string(check, member.name.GetString(), member.name.GetStringLength());
        sum += visit(&member.value, check);
    }
    return sum + take_mark(check, MARK_OBJECT);
}

static bool follow(node v, const pick *step, node *child)
{
    if (!step->key) {
        const bool found = v->IsArray() && step->index < v->Size();
        *child = found ? v->Begin() + step->index : nullptr;
        return found;
    }
    if (!v->IsObject())
        return false;
    const auto member =
        v->FindMember(rapidjson::Value(rapidjson::StringRef(step->key, step->key_len)));
    *child = member != v->MemberEnd() ? &member->value : nullptr;
    return *child != nullptr;
}

template <typename Document> static bool read_with(Document &doc, corpus_text text, const task *job)
{
    constexpr unsigned flags =
        rapidjson::kParseFullPrecisionFlag | rapidjson::kParseValidateEncodingFlag;
    if (doc.template Parse<flags>(text.data).HasParseError())
        return false;
    do_task(&doc, job);
    return true;
}

/* Two buffers follow it, for the values and for the parser's stack. */
struct buffers {
    size_t size;
};

static void *open_buffers(size_t longest, unsigned /*threads*/)
{
    const size_t size = (longest / 2 + 1024) * sizeof(rapidjson::Value);
    auto *const memory = static_cast<buffers *>(corpus_resize(nullptr, sizeof(buffers) + 2 * size));
    memory->size = size;
    return memory;
}

static bool read_text(void *memory, unsigned /*threads*/, corpus_text text, const task *job)
{
    if (!memory) {
        rapidjson::Document fresh;
        return read_with(fresh, text, job);
    }
    using pool = rapidjson::MemoryPoolAllocator<>;
    const size_t size = static_cast<buffers *>(memory)->size;
    char *const start = static_cast<char *>(memory) + sizeof(buffers);
    pool values(start, size), stack(start + size, size);
    rapidjson::GenericDocument<rapidjson::UTF8<>, pool, pool> doc(&values, size / 2, &stack);
    return read_with(doc, text, job);
}

static void introduce(bench *b)
{
    bench_note(b, "RapidJSON", "%s", RAPIDJSON_VERSION_STRING);
}

const parser rapidjson_parser = {"RapidJSON", TASKS_OF_A_TREE, false,    open_buffers,
                                 std::free,   read_text,       introduce};
