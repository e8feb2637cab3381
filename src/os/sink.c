/* Filling a worker's sink, and delivering its pieces in order. See sink.h. */
#include "os/sink.h"

#include <errno.h>

typedef struct piece_mark {
    size_t end;
    max_align_t totals[];
} piece_mark;

static size_t mark_size(const jt_sink *sink)
{
    return sizeof(piece_mark) + jt_round_up(sink->totals_size, _Alignof(max_align_t));
}

static bool sink_has_room(const jt_sink *sink, size_t len)
{
    const jt_pieces *const p = sink->pieces;
    return len < sink->most && p->bytes.len + p->marks.len + len < sink->most;
}

/* Empties the pieces, and returns the bytes after the last finished one. `*stopped` may be set. */
static jt_str deliver_finished_pieces(jt_pieces *p, const jt_sink *sink, bool *stopped)
{
    const char *const bytes = p->bytes.bytes ? p->bytes.bytes : "";
    size_t start = 0;
    for (size_t at = 0; at < p->marks.len && !*stopped; at += mark_size(sink)) {
        const piece_mark *const mark = (const void *)(p->marks.bytes + at);
        *stopped =
            !sink->deliver(sink->context, (jt_str){bytes + start, mark->end - start}, mark->totals);
        start = mark->end;
    }
    const jt_str rest = {bytes + start, p->bytes.len - start};
    p->bytes.len = p->marks.len = 0;
    return rest;
}

static void deliver_open_piece(jt_sink *sink, jt_str bytes)
{
    sink->stopped = sink->stopped || !sink->deliver(sink->context, bytes, sink->totals);
    memset(sink->totals, 0, sink->totals_size);
}

/* Waits for the block's turn, and delivers the finished pieces. Returns the rest of the bytes. */
static jt_str take_turn(jt_sink *sink)
{
    if (sink->pipeline && !sink->stopped)
        sink->stopped = !jt_pipeline_await_turn(sink->pipeline, sink->number);
    return sink->most ? deliver_finished_pieces(sink->pieces, sink, &sink->stopped)
                      : (jt_str){"", 0};
}

bool jt_sink_flush(jt_sink *sink)
{
    deliver_open_piece(sink, take_turn(sink));
    return !sink->stopped;
}

JT_NOINLINE static int write_to_full_sink(jt_sink *sink, jt_str bytes)
{
    jt_pieces *const p = sink->pieces;
    if (!sink->stopped && !(sink_has_room(sink, bytes.len) &&
                            jt_buffer_append(&p->bytes, &p->heap, bytes, sink->most))) {
        /* A piece that has no bytes yet stays open, so that its totals come with these. */
        const jt_str earlier = take_turn(sink);
        if (earlier.len > 0)
            deliver_open_piece(sink, earlier);
        deliver_open_piece(sink, bytes);
    }
    return sink->stopped ? ECANCELED : 0;
}

int jt_sink_write(void *sink, const char *bytes, size_t len)
{
    jt_sink *const s = sink;
    jt_buffer *const kept = s->most ? &s->pieces->bytes : NULL;
    if (jt_unlikely(!kept || len >= kept->capacity - kept->len || s->stopped))
        return write_to_full_sink(s, (jt_str){bytes, len});
    memcpy(kept->bytes + kept->len, bytes, len);
    kept->len += len;
    return 0;
}

void *jt_sink_totals(jt_sink *sink)
{
    return sink->totals;
}

void jt_sink_end_piece(jt_sink *sink)
{
    jt_pieces *const p = sink->pieces;
    const size_t size = mark_size(sink);
    if (!sink->pipeline || !sink_has_room(sink, size) ||
        !jt_buffer_make_room(&p->marks, &p->heap, size, sink->most)) {
        jt_sink_flush(sink);
        return;
    }
    piece_mark *const mark = (void *)(p->marks.bytes + p->marks.len);
    p->marks.len += size;
    mark->end = p->bytes.len;
    memcpy(mark->totals, sink->totals, sink->totals_size);
    memset(sink->totals, 0, sink->totals_size);
}

void jt_sink_end_block(jt_sink *sink, bool stops)
{
    jt_sink_end_piece(sink);
    sink->pieces->stops = stops || sink->stopped;
    if (sink->stopped)
        sink->pieces->marks.len = 0;
}

bool jt_pieces_deliver(jt_pieces *pieces, const jt_sink *sink, size_t kept)
{
    bool stopped = false;
    deliver_finished_pieces(pieces, sink, &stopped);
    if (pieces->heap.held > kept)
        jt_pieces_release(pieces);
    return !stopped && !pieces->stops;
}

void jt_pieces_release(jt_pieces *pieces)
{
    jt_buffer_release(&pieces->bytes, &pieces->heap);
    jt_buffer_release(&pieces->marks, &pieces->heap);
}
