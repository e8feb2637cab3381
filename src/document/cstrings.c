/*
 * The text is divided into pages, and each page has two copies that may be made: the page itself,
 * with a NUL for every quote, and the one string that starts in it and ends beyond it. So a first
 * call copies a page or a string, and all calls together copy no byte more than twice.
 *
 * A radix tree leads to the copies. A link in it is set once, under the document's latch, to
 * something complete. So a reader that finds its copy takes no lock.
 */
#include "base/str.h"
#include "document/doc.h"

#ifdef JT_TINY
enum { COPIED_PAGE = 16, RADIX_BITS = 2 };
#else
enum { COPIED_PAGE = 4096, RADIX_BITS = 5 };
#endif

typedef _Atomic(void *) radix_link;

typedef struct radix_node {
    radix_link links[1 << RADIX_BITS];
} radix_node;

typedef struct jt_cstrings {
    radix_node root;
    jt_pool pool; /* its heap holds this struct too */
    jt_arena arena;
    size_t used;    /* by the copies of the present text, and their nodes */
    size_t counted; /* the part of pool.heap.held that the document's heap counts as well */
} jt_cstrings;

/* The copy that holds some string. */
typedef struct text_copy {
    jt_str source;
    size_t number;       /* twice its page, plus 1 for a string that ends beyond the page */
    unsigned root_shift; /* the number's bits from this one up choose the root's link */
} text_copy;

static text_copy copy_holding(const jt_doc *doc, jt_str string)
{
    /* What follows the value under JT_ONE_VALUE is not read. */
    const size_t len = doc->consumed;
    const size_t offset = (size_t)(string.ptr - doc->text.ptr);
    const size_t page = offset / COPIED_PAGE, start = page * COPIED_PAGE;
    text_copy copy = {{doc->text.ptr + start, jt_min(len - start, COPIED_PAGE)}, 2 * page, 0};
    if (offset + string.len >= start + COPIED_PAGE)
        copy = (text_copy){{string.ptr, string.len + 1}, 2 * page + 1, 0};
    for (size_t last = 2 * (len / COPIED_PAGE) + 1; (last >>= RADIX_BITS) > 0;)
        copy.root_shift += RADIX_BITS;
    return copy;
}

static radix_link *link_towards(radix_node *node, const text_copy *copy, unsigned shift)
{
    return &node->links[(copy->number >> shift) % JT_COUNT_OF(node->links)];
}

/* NULL if it has not been made. */
static const char *find_copy(jt_cstrings *c, const text_copy *copy)
{
    void *below = &c->root;
    for (unsigned shift = copy->root_shift;; shift -= RADIX_BITS) {
        below = atomic_load_explicit(link_towards(below, copy, shift), memory_order_acquire);
        if (!below || shift == 0)
            return below;
    }
}

/* ---- Making a copy, under the latch ---------------------------------------------------------- */

static size_t uncounted_bytes(const jt_cstrings *c)
{
    return c->pool.heap.held - c->counted;
}

/*
 * Lets `heap` grow by the room that the document has left, less the `uncounted` bytes of `heap`
 * that the document does not know of yet, and by at least `least_room`.
 */
static void limit_heap(jt_heap *heap, const jt_doc *doc, size_t uncounted, size_t least_room)
{
    const size_t room = jt_heap_room(&doc->pool.heap);
    heap->limit = doc->pool.heap.limit == SIZE_MAX
                      ? SIZE_MAX
                      : heap->held + jt_max(room - jt_min(room, uncounted), least_room);
}

static jt_status open_cstrings(jt_doc *doc, bool past_max_memory)
{
    jt_heap heap = {.allocator = doc->pool.heap.allocator};
    limit_heap(&heap, doc, 0, past_max_memory ? sizeof(jt_cstrings) : 0);
    jt_cstrings *const c = jt_heap_allocate(&heap, sizeof *c);
    if (!c)
        return heap.failure;
    *c = (jt_cstrings){.pool.heap = heap, .arena.pool = &c->pool};
    atomic_store_explicit(&doc->cstrings, c, memory_order_release);
    return JT_OK;
}

static void *take_for_copy(const jt_doc *doc, jt_cstrings *c, size_t size, bool past_max_memory)
{
    enum { CHUNK_OVERHEAD = 64 }; /* more than a chunk's header and the rounding take */
    limit_heap(&c->pool.heap, doc, uncounted_bytes(c), past_max_memory ? size + CHUNK_OVERHEAD : 0);
    void *const memory = jt_arena_allocate(&c->arena, size);
    if (memory)
        c->used += size;
    return memory;
}

/* Another thread may have made it meanwhile. */
static jt_status make_copy(jt_doc *doc, const text_copy *copy, bool past_max_memory)
{
    const jt_status status = doc->cstrings ? JT_OK : open_cstrings(doc, past_max_memory);
    if (status)
        return status;
    doc->has_extras = true;
    jt_cstrings *const c = doc->cstrings;
    void *below = &c->root;
    for (unsigned shift = copy->root_shift;; shift -= RADIX_BITS) {
        radix_link *const link = link_towards(below, copy, shift);
        below = atomic_load_explicit(link, memory_order_relaxed);
        if (!below) {
            const size_t size = shift > 0 ? sizeof(radix_node) : copy->source.len;
            if (!(below = take_for_copy(doc, c, size, past_max_memory)))
                return c->pool.heap.failure;
            if (shift > 0)
                memset(below, 0, size);
            else
                jt_copy_ending_strings(below, (const uint8_t *)copy->source.ptr, size);
            atomic_store_explicit(link, below, memory_order_release);
        }
        if (shift == 0)
            return JT_OK;
    }
}

/* ---- For readers ----------------------------------------------------------------------------- */

/* Readers have a const document, and change only the fields that its latch guards. */
static jt_doc *shared_document(const jt_doc *doc)
{
    return (jt_doc *)(uintptr_t)doc;
}

jt_status jt_cstrings_get(const jt_doc *doc, jt_str string, bool past_max_memory, const char **out)
{
    jt_doc *const shared = shared_document(doc);
    const text_copy copy = copy_holding(doc, string);
    jt_cstrings *const c = atomic_load_explicit(&shared->cstrings, memory_order_acquire);
    const char *bytes = c ? find_copy(c, &copy) : NULL;
    if (!bytes) {
        const int cancel_state = jt_latch_enter(&shared->latch);
        const jt_status status = make_copy(shared, &copy, past_max_memory);
        jt_latch_leave(&shared->latch, cancel_state);
        if (status)
            return status;
        bytes = find_copy(shared->cstrings, &copy);
    }
    *out = bytes + (string.ptr - copy.source.ptr);
    return JT_OK;
}

jt_memory jt_cstrings_memory(const jt_doc *doc)
{
    jt_doc *const shared = shared_document(doc);
    const jt_cstrings *const c = shared->cstrings;
    if (!c)
        return (jt_memory){0, 0};
    const int cancel_state = jt_latch_enter(&shared->latch);
    const jt_memory memory = {c->used, uncounted_bytes(c)};
    jt_latch_leave(&shared->latch, cancel_state);
    return memory;
}

/* ---- For the document's owner ---------------------------------------------------------------- */

/* A heap never holds more than its limit, so what has gone past max_memory stays uncounted. */
void jt_cstrings_count_memory(jt_doc *doc)
{
    jt_cstrings *const c = doc->cstrings;
    const size_t bytes = jt_min(uncounted_bytes(c), jt_heap_room(&doc->pool.heap));
    doc->pool.heap.held += bytes;
    c->counted += bytes;
}

void jt_cstrings_end(jt_doc *doc)
{
    jt_cstrings *const c = doc->cstrings;
    memset(&c->root, 0, sizeof c->root);
    jt_pool_recycle(&c->pool);
    c->arena = (jt_arena){.pool = &c->pool};
    c->used = 0;
    /* Under a limit, the next text and its edits get all the room that a new document has. */
    if (doc->pool.heap.limit != SIZE_MAX)
        jt_cstrings_trim(doc);
    else
        jt_cstrings_count_memory(doc);
}

void jt_cstrings_trim(jt_doc *doc)
{
    jt_cstrings *const c = doc->cstrings;
    doc->pool.heap.held -= c->counted;
    c->counted = 0;
    jt_pool_trim(&c->pool);
    if (c->used > 0) {
        jt_cstrings_count_memory(doc);
        return;
    }
    atomic_store_explicit(&doc->cstrings, NULL, memory_order_relaxed);
    jt_heap_release(&c->pool.heap, c, sizeof *c);
}
