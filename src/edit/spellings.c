#include "edit/spellings.h"

#include "edit/store.h"

#ifdef JT_TINY
enum { LONG_NUMBER = 3 };
#else
enum { LONG_NUMBER = 256 };
#endif

typedef struct jt_known_spelling {
    const char *text; /* NULL if the entry is free */
    jt_spelling spelling;
} jt_known_spelling;

/* The text's entry, or else the free one where it would go. */
static jt_known_spelling *probe_spellings(const jt_spellings *known, jt_doc *doc, const char *text)
{
    size_t i = jt_hash(jt_store_seed(doc), (jt_str){(const char *)&text, sizeof text});
    for (;; i++) {
        jt_known_spelling *const e = &known->entries[i & (known->capacity - 1)];
        if (!e->text || e->text == text)
            return e;
    }
}

static jt_status grow_spellings(jt_spellings *known, jt_doc *doc)
{
    jt_spellings grown = {NULL, jt_next_capacity(known->capacity, 0), known->count};
    const size_t size = grown.capacity * sizeof *grown.entries;
    if (!(grown.entries = jt_pool_resize(&doc->pool, NULL, 0, size)))
        return jt_store_failure(doc);
    memset(grown.entries, 0, size);
    for (size_t i = 0; i < known->capacity; i++)
        if (known->entries[i].text)
            *probe_spellings(&grown, doc, known->entries[i].text) = known->entries[i];
    jt_spellings_free(known, doc);
    *known = grown;
    return JT_OK;
}

jt_status jt_spellings_find(jt_spellings *known, jt_doc *doc, jt_value number,
                            const jt_spelling **spelling)
{
    *spelling = NULL;
    jt_str text;
    if (jt_as_number_text(number, &text) != JT_OK || text.len < LONG_NUMBER)
        return JT_OK;
    const jt_status status =
        2 * known->count < known->capacity ? JT_OK : grow_spellings(known, doc);
    if (status)
        return status;
    jt_known_spelling *const e = probe_spellings(known, doc, text.ptr);
    if (!e->text) {
        *e = (jt_known_spelling){text.ptr, jt_read_spelling(text)};
        known->count++;
    }
    *spelling = &e->spelling;
    return JT_OK;
}

void jt_spellings_free(jt_spellings *known, jt_doc *doc)
{
    if (known->entries)
        jt_heap_release(&doc->pool.heap, known->entries, known->capacity * sizeof *known->entries);
}
