/* The life of a validator, and the verdict. */
#include "schema/validator.h"

#include "base/error.h"

static size_t size_of_validator(size_t stamp_count)
{
    return sizeof(jt_validator) + stamp_count * sizeof(uint32_t);
}

jt_validator *jt_validator_new(const jt_schema *schema, jt_error *err)
{
    enum { FIRST_TEXT_CHUNK = 4096 };
    if (!schema) {
        jt_error_set(err, JT_ERR_ARGUMENT, "the schema is NULL");
        return NULL;
    }
    jt_heap heap = {.allocator = schema->memory.heap.allocator, .limit = schema->memory.heap.limit};
    const size_t stamp_count = JT_HASHED_STAMPS + schema->most_names;
    jt_validator *const v = jt_heap_allocate(&heap, size_of_validator(stamp_count));
    if (!v) {
        jt_heap_error(&heap, err);
        return NULL;
    }
    memset(v, 0, size_of_validator(stamp_count));
    v->schema = schema;
    v->seed = schema->seed;
    v->stamp_count = stamp_count;
    v->texts.heap = heap;
    jt_pool_init(&v->texts);
    v->texts.first_size = FIRST_TEXT_CHUNK;
    jt_comparison_init(&v->comparison, &v->texts.heap, &v->work);
    jt_error_clear(err);
    return v;
}

void jt_validator_free(jt_validator *v)
{
    if (!v)
        return;
    jt_heap *const heap = &v->texts.heap;
    const jt_kept_stack stacks[] = {v->tasks, v->attempts, v->marks,      v->walk,
                                    v->cells, v->frames,   v->violations, v->pending};
    for (size_t i = 0; i < JT_COUNT_OF(stacks); i++)
        jt_heap_release(heap, stacks[i].items, stacks[i].size);
    jt_regexp_memory_release(&v->regexp_memory, heap);
    jt_comparison_release(&v->comparison);
    jt_pool_release(&v->texts);
    jt_heap_release(heap, v, size_of_validator(v->stamp_count));
}

jt_status jt_validate(jt_validator *v, jt_value value, jt_error *err)
{
    if (jt_unlikely(!v))
        return jt_error_set(err, JT_ERR_ARGUMENT, "the validator is NULL");
    if (jt_unlikely(!value.slot_))
        return jt_error_set(err, jt_tape_reason(value), "the value to validate is missing");
    v->doc = value.doc_;
    v->failure = JT_OK;
    v->work = jt_first_schema_steps(v->schema->max_work);
    v->may_get_more_work = !v->schema->max_work;
    if (jt_run_program(v, v->schema->root->programs[jt_kind_of(*value.slot_)], value.slot_))
        return jt_error_clear(err);
    if (v->failure == JT_OK || v->failure == JT_ERR_DUPLICATE_KEY)
        return jt_error_set(err, JT_ERR_INVALID, NULL);
    return jt_error_set(err, v->failure,
                        v->failure == JT_ERR_WORK_LIMIT ? "validating would take too many steps"
                                                        : NULL);
}

jt_status jt_validate_explain(jt_validator *v, jt_value value, size_t most,
                              const jt_violation **violations, size_t *count, jt_error *err)
{
    if (count)
        *count = 0;
    if (!violations || !count || most == 0)
        return jt_error_set(err, JT_ERR_ARGUMENT, "there is no room for violations");
    *violations = NULL;
    jt_status status = jt_validate(v, value, err);
    if (status != JT_ERR_INVALID)
        return status;
    status = jt_list_violations(v, value.slot_, most);
    if (status == JT_ERR_INVALID) {
        *violations = v->violations.items;
        *count = v->violations.count;
    }
    return jt_error_set(err, status, NULL);
}
