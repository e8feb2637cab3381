/* The life of a compiled schema. */
#include "os/platform.h"
#include "schema/compiler.h"

enum { FIRST_SCHEMA_CHUNK = 4096, STEPS_FOR_ALL_DFAS = 10000000 };

/* An allocator on the schema's heap, so that one max_memory covers all that compiling takes. */
static void *allocate_for_schema(void *heap, size_t size)
{
    return jt_heap_allocate(heap, size);
}

static void release_for_schema(void *heap, void *ptr, size_t size)
{
    jt_heap_release(heap, ptr, size);
}

static bool read_whole_schema(jt_compiler *c, jt_value document)
{
    jt_schema_place *const root = jt_open_schema(c, document);
    if (!root || !(c->schema->root = jt_subschema_at(c, root, NULL)))
        return false;
    for (jt_pending_schema *pending = c->first; pending; pending = pending->next)
        if (!jt_read_keywords(c, pending))
            return false;
    return jt_plan_programs(c);
}

static bool compile_schema(jt_compiler *c, jt_value document)
{
    jt_schema *const schema = c->schema;
    const jt_allocator on_heap = {allocate_for_schema, NULL, release_for_schema, c->heap};
    jt_heap_init(&c->scratch_memory.heap, &on_heap, 0);
    jt_pool_init(&c->scratch_memory);
    c->scratch_memory.first_size = schema->memory.first_size = FIRST_SCHEMA_CHUNK;
    c->kept.pool = &schema->memory;
    c->scratch.pool = &c->scratch_memory;
    c->last = &c->first;
    c->work = jt_first_schema_steps(schema->max_work) +
              (schema->max_work ? 0 : jt_schema_steps_for(document.doc_));
    c->dfa_work = (int64_t)jt_min64(STEPS_FOR_ALL_DFAS, (uint64_t)c->work);

    const jt_options opt = {JT_ALLOW_NAN_INF, UINT32_MAX, .allocator = &on_heap, .kernel = "scalar",
                            .gpu = JT_GPU_OFF};
    schema->constants = jt_parse("[]", 2, &opt, NULL);
    const bool is_compiled =
        schema->constants ? read_whole_schema(c, document) : jt_fail_for_memory(c);
    jt_release_memos(c);
    jt_regexp_memory_release(&c->regexp_memory, c->heap);
    jt_pool_release(&c->scratch_memory);
    return is_compiled && c->err->status == JT_OK;
}

jt_schema *jt_schema_new(jt_value document, const jt_schema_options *opt, jt_schema_error *err)
{
    jt_schema_error ignored;
    jt_compiler c = {.err = err ? err : &ignored};
    *c.err = (jt_schema_error){.message = "ok"};
    if (opt)
        c.opt = *opt;
    if (!document.slot_)
        jt_fail_compiling(&c, jt_status_of(document), NULL, "the schema's document is missing");
    if ((unsigned)c.opt.dialect > JT_OPENAPI_3_0 || (c.opt.allocator && !c.opt.allocator->allocate))
        jt_fail_compiling(
            &c, JT_ERR_ARGUMENT, NULL,
            "the options have an unknown dialect, or an allocator without `allocate`");
    if (c.err->status != JT_OK)
        return NULL;

    jt_heap heap;
    jt_heap_init(&heap, c.opt.allocator, jt_clamp_size(c.opt.max_memory));
    c.heap = &heap;
    c.schema = jt_heap_allocate(&heap, sizeof *c.schema);
    if (!c.schema) {
        jt_fail_for_memory(&c);
        return NULL;
    }
    *c.schema = (jt_schema){.seed = jt_hash_seed_new(), .max_work = c.opt.max_work};
    c.schema->memory.heap = heap;
    jt_pool_init(&c.schema->memory);
    c.heap = &c.schema->memory.heap;
    if (compile_schema(&c, document))
        return c.schema;
    jt_schema_free(c.schema);
    return NULL;
}

void jt_schema_free(jt_schema *schema)
{
    if (!schema)
        return;
    jt_heap *const heap = &schema->memory.heap;
    for (jt_schema_pattern *pattern = schema->patterns; pattern; pattern = pattern->next) {
        jt_dfa_release(&pattern->dfa, heap);
        jt_regexp_release(&pattern->regexp, heap);
    }
    jt_doc_free(schema->constants);
    jt_pool_release(&schema->memory);
    jt_heap_release(heap, schema, sizeof *schema);
}
