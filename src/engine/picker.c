/* Writing what a picker keeps, on the tape or as text. */
#include "engine/picker.h"

bool jt_picker_reserve_frames(jt_picker *p, size_t depth)
{
    if (depth < p->frame_capacity)
        return true;
    jt_pick_frame *const frames =
        jt_grow_exactly(jt_picker_heap(p), p->frames, p->own_frames, sizeof *frames,
                        &p->frame_capacity, jt_next_capacity(p->frame_capacity, depth + 1));
    if (frames)
        p->frames = frames;
    p->pass.builder->out_of_memory |= !frames;
    return frames;
}

/* ---- Condensing ------------------------------------------------------------------------------ */

/* Room for `len` more bytes of text, and two of punctuation. */
static char *condensed_room(jt_picker *p, size_t len)
{
    jt_buffer *const out = p->condensed;
    jt_heap *const heap = jt_picker_heap(p);
    const size_t most = out->capacity + jt_heap_room(heap) / 4;
    if (jt_likely(jt_buffer_make_room(out, heap, len + 2, most)))
        return out->bytes + out->len;
    p->pass.builder->out_of_memory = true;
    return NULL;
}

static bool condense_token(jt_picker *p, jt_str token, bool is_key)
{
    char *to = condensed_room(p, token.len);
    if (!to)
        return false;
    if (p->condensed->len > 0 && to[-1] != ':' && to[-1] != '[' && to[-1] != '{')
        *to++ = ',';
    memcpy(to, token.ptr, token.len);
    to[token.len] = ':';
    p->condensed->len = (size_t)(to - p->condensed->bytes) + token.len + is_key;
    return true;
}

static bool condense_bytes(jt_picker *p, const void *bytes, size_t len)
{
    char *const to = condensed_room(p, len);
    if (!to)
        return false;
    memcpy(to, bytes, len);
    p->condensed->len += len;
    return true;
}

bool jt_picker_condense(jt_picker *p, jt_range token, bool is_key)
{
    return condense_token(p, (jt_str){(const char *)p->pass.text + token.offset, token.len},
                          is_key);
}

bool jt_picker_copy_up_to(jt_picker *p, size_t offset)
{
    const size_t from = p->copy_from;
    if (from == SIZE_MAX)
        return true;
    p->copy_from = offset;
    return condense_bytes(p, p->pass.text + from, offset - from);
}

/* ---- Either way ------------------------------------------------------------------------------ */

bool jt_picker_put_null(jt_picker *p, size_t depth, size_t offset)
{
    if (p->condensed)
        return condense_token(p, (jt_str){"null", 4}, false);
    jt_builder *const b = p->pass.builder;
    jt_lane *const lane = &b->lanes[depth];
    if (!jt_lane_make_room(b, lane))
        return false;
    lane->next[0] = JT_TAPE_NULL;
    if (b->slot_words == 2)
        lane->next[1] = jt_builder_span(b, offset, 0);
    lane->next += b->slot_words;
    return !b->out_of_memory;
}

bool jt_picker_open(jt_picker *p, size_t depth, bool is_whole, bool is_object, size_t offset)
{
    if (p->condensed) {
        if (is_whole)
            p->copy_from = offset + 1;
        return condense_token(p, (jt_str){is_object ? "{" : "[", 1}, false);
    }
    jt_builder *const b = p->pass.builder;
    if (!jt_lane_make_room_for_value(b, &b->lanes[depth - 1]) ||
        (b->lanes + depth > b->deepest && !jt_builder_deepen(b)))
        return false;
    jt_lane *const lane = &b->lanes[depth];
    lane[-1].next[0] = offset; /* its slot is idle until it closes */
    lane->first = lane->next;
    lane->kind = is_object ? JT_LANE_OBJECT : JT_LANE_ARRAY;
    return true;
}

bool jt_picker_close(jt_picker *p, size_t depth, bool is_object, size_t offset)
{
    if (p->condensed) {
        if (p->copy_from == SIZE_MAX)
            return condense_bytes(p, is_object ? "}" : "]", 1);
        const bool copied = jt_picker_copy_up_to(p, offset);
        p->copy_from = SIZE_MAX;
        return copied;
    }
    jt_builder *const b = p->pass.builder;
    jt_lane *const lane = &b->lanes[depth];
    uint64_t *const slot = lane[-1].next;
    if (b->slot_words == 2)
        slot[1] = jt_builder_span(b, (size_t)slot[0], offset - (size_t)slot[0]);
    slot[0] = jt_builder_close(b, lane);
    lane[-1].next += b->slot_words;
    return !b->out_of_memory;
}
