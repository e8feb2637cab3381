/* One query on several threads: each takes pieces of the text, and their lists are joined. */
#include "base/assert.h"
#include "os/thread.h"
#include "search/search.h"

#ifdef JT_TINY
#define PIECE_BYTES 24
#else
#define PIECE_BYTES ((size_t)512 << 10)
#endif

/* With fewer, starting a thread costs more than it saves. */
#define PIECES_PER_THREAD 4

/* Where a piece's matches stand in the list of the worker that took it. */
typedef struct piece {
    size_t worker, first, count;
} piece;

typedef struct shared_query {
    jt_query query;
    size_t piece_bytes;
    piece *pieces;
    jt_found_list *lists; /* one a worker */
    char *levels;         /* the same, `levels_stride` bytes apart */
    size_t levels_stride;

    /* The lock of the query's heap guards these too. */
    size_t found;        /* distinct nodes in the finished pieces, at least */
    size_t finished_end; /* past the last of those pieces */
    size_t needed;       /* pieces from this one on cannot change the result */
    bool failed;
} shared_query;

static void finish_piece(shared_query *shared, size_t index, bool collected)
{
    const size_t count = shared->pieces[index].count;
    jt_heap_enter(shared->query.heap);
    /* Its first node may be an earlier piece's last. */
    shared->found += count - (count > 0 && index > 0);
    shared->finished_end = jt_max(shared->finished_end, index + 1);
    if (shared->found >= shared->query.wanted)
        shared->needed = jt_min(shared->needed, shared->finished_end);
    shared->failed |= !collected;
    jt_heap_leave(shared->query.heap);
}

static void search_piece(void *context, size_t worker, size_t index)
{
    shared_query *const shared = context;
    jt_heap_enter(shared->query.heap);
    const bool needed = index < shared->needed && !shared->failed;
    jt_heap_leave(shared->query.heap);
    if (!needed)
        return;
    jt_witness("searched piece");
    /* A copy, since the workers' lists share cache lines. */
    jt_found_list list = shared->lists[worker];
    const size_t first = list.count, from = index * shared->piece_bytes;
    void *const levels = shared->levels + worker * shared->levels_stride;
    const bool collected =
        jt_collect(&shared->query, from, from + shared->piece_bytes, levels, &list);
    shared->lists[worker] = list;
    shared->pieces[index] = (piece){worker, first, list.count - first};
    finish_piece(shared, index, collected);
}

static bool join_pieces(const shared_query *shared, const jt_query *query, jt_found_list *list)
{
    for (size_t i = 0; i < shared->needed && list->count < query->wanted; i++) {
        const piece p = shared->pieces[i];
        if (p.count == 0)
            continue;
        const jt_found *const items = shared->lists[p.worker].items + p.first;
        const size_t repeated = list->count > 0 && list->items[list->count - 1].slot == items->slot;
        const size_t count = jt_min(p.count - repeated, query->wanted - list->count);
        while (list->count + count > list->capacity)
            if (!jt_found_grow(query, list))
                return false;
        memcpy(list->items + list->count, items + repeated, count * sizeof *items);
        list->count += count;
    }
    return true;
}

static bool collect_on_threads(const jt_query *query, size_t threads, size_t piece_bytes,
                               jt_found_list *list)
{
    const size_t pieces = (query->search->len + piece_bytes - 1) / piece_bytes;
    shared_query shared = {.query = *query,
                           .piece_bytes = piece_bytes,
                           .levels_stride = jt_levels_size(query->search) + JT_CACHE_LINE,
                           .needed = pieces};
    const size_t size =
        pieces * sizeof(piece) + threads * (sizeof(jt_found_list) + shared.levels_stride);
    shared.pieces = jt_heap_allocate(query->heap, size);
    if (!shared.pieces)
        return false;
    memset(shared.pieces, 0, size);
    shared.lists = (jt_found_list *)(shared.pieces + pieces);
    shared.levels = (char *)(shared.lists + threads);

    jt_heap_lock lock;
    jt_heap_share(query->heap, &lock);
    jt_run_tasks(threads, pieces, search_piece, &shared);
    jt_heap_unshare(query->heap);
    const bool joined = !shared.failed && join_pieces(&shared, query, list);

    for (size_t worker = 0; worker < threads; worker++)
        jt_found_release(&shared.lists[worker], query->heap);
    jt_heap_release(query->heap, shared.pieces, size);
    return joined;
}

bool jt_collect_all(const jt_query *query, uint32_t threads, jt_found_list *list)
{
    const jt_search *const search = query->search;
    /* A piece reads on for the length of the query, which must not outweigh the piece. */
    const size_t piece_bytes = jt_max(PIECE_BYTES, query->pattern.len);
    const size_t useful = search->len / piece_bytes / PIECES_PER_THREAD;
    const size_t count = useful > 1 ? jt_min(jt_thread_count(threads), useful) : 1;
    if (count > 1)
        return collect_on_threads(query, count, piece_bytes, list);

    jt_cursor_level *const levels = jt_heap_allocate(query->heap, jt_levels_size(search));
    const bool collected = levels && jt_collect(query, 0, search->len, levels, list);
    jt_heap_release(query->heap, levels, jt_levels_size(search));
    return collected;
}
