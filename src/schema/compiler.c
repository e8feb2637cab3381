/* The compiler's errors, memory and tables. */
#include "schema/compiler.h"

/* ---- Errors ---------------------------------------------------------------------------------- */

static void copy_phrase(char field[256], jt_str text)
{
    jt_phrase phrase = {0};
    jt_say_bytes(&phrase, text);
    memcpy(field, phrase.text, sizeof phrase.text);
}

/*
 * Fills in the error's place. It must not allocate, so for each step of the pointer it walks up
 * from the place again, until the field is full.
 */
static void word_place(jt_schema_error *err, const jt_schema_place *place)
{
    const jt_schema_place *root = place;
    while (root->parent)
        root = root->parent;
    jt_phrase pointer = {0};
    for (const jt_schema_place *said = root; said != place && !pointer.is_full;) {
        const jt_schema_place *next = place;
        while (next->parent != said)
            next = next->parent;
        char step[2 * sizeof pointer.text + 1];
        const jt_str key = {next->key.ptr, jt_min(next->key.len, sizeof pointer.text)};
        jt_say_bytes(&pointer, (jt_str){step, jt_put_pointer_step(step, key)});
        said = next;
    }
    err->value = place->value;
    copy_phrase(err->uri, root->key);
    memcpy(err->pointer, pointer.text, sizeof pointer.text);
}

bool jt_fail_compiling(jt_compiler *c, jt_status status, jt_schema_place *place,
                       const char *message)
{
    if (c->err->status != JT_OK)
        return false;
    c->err->status = status;
    copy_phrase(c->err->message, (jt_str){message, strlen(message)});
    if (place)
        word_place(c->err, place);
    return false;
}

bool jt_fail_for_memory(jt_compiler *c)
{
    const jt_status status = c->heap->failure ? c->heap->failure : JT_ERR_NO_MEMORY;
    return jt_fail_compiling(c, status, NULL, jt_status_name(status));
}

bool jt_refuse_keyword(jt_compiler *c, jt_schema_place *place, const char *expected)
{
    jt_phrase message = {0};
    jt_say(&message, "expected ");
    jt_say(&message, expected);
    jt_say(&message, ", found ");
    jt_say_value(&message, place->value);
    return jt_fail_compiling(c, JT_ERR_SCHEMA, place, message.text);
}

/* ---- Work and memory ------------------------------------------------------------------------- */

bool jt_spend_compiling(jt_compiler *c, size_t steps)
{
    c->work -= (int64_t)steps;
    return c->work >= 0 || jt_fail_compiling(c, JT_ERR_WORK_LIMIT, NULL,
                                             "compiling the schema would take too many steps");
}

void *jt_take_zeroed(jt_compiler *c, jt_arena *arena, size_t size)
{
    if (!jt_spend_compiling(c, size))
        return NULL;
    void *const memory = jt_arena_allocate(arena, jt_max(size, 1));
    if (memory)
        return memset(memory, 0, size);
    jt_fail_for_memory(c);
    return NULL;
}

bool jt_keep_text(jt_compiler *c, jt_str *text)
{
    char *const copy = jt_take_zeroed(c, &c->kept, text->len + 1);
    if (copy)
        text->ptr = memcpy(copy, text->ptr, text->len);
    return copy != NULL;
}

const jt_schema_location *jt_location_of(jt_compiler *c, jt_schema_place *place)
{
    const jt_schema_location *first = NULL, **link = &first;
    for (; place && !place->location; place = place->parent) {
        jt_schema_location *const step = jt_take_zeroed(c, &c->kept, sizeof *step);
        if (!step)
            return NULL;
        step->key = place->key;
        if (!jt_keep_text(c, &step->key))
            return NULL;
        *link = place->location = step;
        link = &step->parent;
    }
    *link = place ? place->location : NULL;
    return first;
}

/* ---- Memos: open addressing, at most half full ----------------------------------------------- */

typedef struct jt_memo {
    uint64_t hash; /* 0 in a free cell; its low bits are the kind, plus 1 */
    const void *a, *b;
    jt_str text;
    void *value;
} jt_memo;

enum { MEMO_KIND_BITS = 3, FIRST_MEMOS = 64 };

static jt_memo *cell_for_memo(jt_compiler *c, const jt_memo *wanted)
{
    for (size_t i = (size_t)(wanted->hash >> MEMO_KIND_BITS);; i++, c->work--) {
        jt_memo *const memo = &c->memos[i & (c->memo_capacity - 1)];
        if (!memo->hash || (memo->hash == wanted->hash && memo->a == wanted->a &&
                            memo->b == wanted->b && jt_same_bytes(memo->text, wanted->text)))
            return memo;
    }
}

static bool grow_memos(jt_compiler *c)
{
    const size_t old_capacity = c->memo_capacity, capacity = jt_max(2 * old_capacity, FIRST_MEMOS);
    jt_memo *const old = c->memos, *const grown = jt_heap_allocate(
                                       c->heap, jt_array_size(capacity, sizeof *old));
    if (!grown)
        return jt_fail_for_memory(c);
    c->memos = memset(grown, 0, jt_array_size(capacity, sizeof *old));
    c->memo_capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].hash)
            *cell_for_memo(c, &old[i]) = old[i];
    jt_heap_release(c->heap, old, old_capacity * sizeof *old);
    return true;
}

void **jt_memo_for(jt_compiler *c, jt_memo_kind kind, const void *a, const void *b, jt_str text)
{
    if (!jt_spend_compiling(c, sizeof(jt_memo) + text.len / 8) ||
        (2 * c->memo_count >= c->memo_capacity && !grow_memos(c)))
        return NULL;
    const jt_hash_seed seed = {c->schema->seed.k0 ^ (uintptr_t)a,
                               c->schema->seed.k1 ^ (uintptr_t)b};
    const jt_memo wanted = {jt_hash(seed, text) << MEMO_KIND_BITS | (kind + 1u), a, b, text, NULL};
    jt_memo *const memo = cell_for_memo(c, &wanted);
    if (!memo->hash) {
        *memo = wanted;
        c->memo_count++;
    }
    return &memo->value;
}

void jt_release_memos(jt_compiler *c)
{
    jt_heap_release(c->heap, c->memos, c->memo_capacity * sizeof *c->memos);
}

/* ---- Tables of names ------------------------------------------------------------------------- */

bool jt_start_names(jt_compiler *c, jt_name_table *table, size_t most)
{
    size_t cells = 1;
    while (cells < 4 * most)
        cells *= 2;
    table->mask = cells - 1;
    table->cells = jt_take_zeroed(c, &c->kept, cells * sizeof(jt_listed_name *));
    table->names = jt_take_zeroed(c, &c->kept, most * sizeof *table->names);
    return table->cells && table->names;
}

jt_listed_name *jt_add_name(const jt_compiler *c, jt_name_table *table, jt_str text)
{
    const jt_hashed_text h = jt_hash_text(c->schema->seed, text);
    jt_listed_name **const cell = jt_cell_of_name(table, text, h);
    if (!*cell) {
        *cell = &table->names[table->count];
        **cell = (jt_listed_name){h.head, h.tail, text, .number = (uint32_t)table->count++};
    }
    return *cell;
}
