/*
 * Lanes, their blocks, and closing containers. Between any two calls:
 *
 *   - Lanes 1 to `lanes_ready - 1` have a block, and `deepest` is one of them, or lane 0.
 *   - A lane's `next` lies in its newest block, and all words before it there are written, but for
 *     the slot of a container that is still open, which is the one at `next` itself.
 *   - The open container's children are the words from `first` to `next`. If they began in an
 *     earlier block, `first` is NULL, and they are `pieces` and then the newest block up to `next`.
 *   - A key and its value lie in one block, since a lane is extended only before a child.
 */
#include "tape/builder.h"

#include "base/assert.h"

#ifdef JT_TINY
enum { FEWEST_FIRST_SLOTS = 4, MOST_FIRST_SLOTS = 4, MOST_BLOCK_WORDS = 64, MOST_MOVED_WORDS = 4 };
#else
enum {
    FEWEST_FIRST_SLOTS = 32,
    MOST_FIRST_SLOTS = 1024,
    MOST_BLOCK_WORDS = 16384,
    MOST_MOVED_WORDS = 1024
};
#endif

/* The lanes that get their first blocks in one allocation. Most small texts need no more. */
enum { EAGER_LANES = 4 };

static void *allocate(jt_builder *b, size_t size)
{
    void *const memory = jt_arena_allocate(&b->arena, size);
    b->out_of_memory |= !memory;
    return memory;
}

/* A power of two, so that texts of about one size get the same blocks. */
static size_t first_block_words(size_t slot_words, size_t text_len)
{
    if (text_len / 8 < 2 * FEWEST_FIRST_SLOTS)
        return slot_words * FEWEST_FIRST_SLOTS;
    const size_t slots = jt_min(text_len / 8, MOST_FIRST_SLOTS);
    return slot_words << (63 - __builtin_clzll(slots));
}

static size_t block_size(size_t words)
{
    return sizeof(jt_block) + words * sizeof(uint64_t);
}

static inline void enter_block(jt_lane *lane, jt_block *block, size_t words, size_t slot_words)
{
    lane->block = block;
    lane->block_words = (uint32_t)words;
    lane->next = block->words;
    lane->limit = block->words + words - (2 * slot_words - 1);
}

static inline void start_lane(jt_lane *lane, jt_block *block, size_t words, size_t slot_words)
{
    block->previous = NULL;
    lane->indent = lane->closing_indent = 0;
    enter_block(lane, block, words, slot_words);
}

size_t jt_builder_starting_room(size_t slot_words, size_t text_len)
{
    return EAGER_LANES * block_size(first_block_words(slot_words, text_len));
}

void jt_builder_start(jt_builder *b, size_t slot_words, size_t max_depth, size_t text_len)
{
    const size_t words = first_block_words(slot_words, text_len);
    b->slot_words = slot_words;
    b->max_depth = max_depth;
    b->first_block_words = words;
    b->lanes = b->own_lanes;
    b->lanes_capacity = JT_OWN_LANES;
    b->record_bytes = 0;
    b->out_of_memory = false;
    b->engines = 0;
    b->far_strings = NULL;
    b->sibling = NULL;
    b->root[0] = JT_TAPE_NULL;
    b->own_lanes[0].next = b->root;
    b->own_lanes[0].limit = b->root + 1;
    b->own_lanes[0].kind = JT_LANE_ROOT;

    const size_t size = block_size(words);
    const size_t eager = EAGER_LANES * size <= b->arena.left ? EAGER_LANES : 0;
    b->lanes_ready = 1 + eager;
    b->deepest = b->own_lanes + jt_min(eager, max_depth);
    if (!eager)
        return;
    uint8_t *const memory = jt_arena_take(&b->arena, EAGER_LANES * size);
#pragma GCC unroll 4
    for (size_t i = 0; i < EAGER_LANES; i++)
        start_lane(&b->own_lanes[1 + i], (jt_block *)(void *)(memory + i * size), words,
                   slot_words);
}

void jt_builder_start_beside(jt_builder *b, const jt_builder *first, size_t text_len)
{
    b->arena = (jt_arena){.pool = first->arena.pool};
    b->scratch = (jt_scratch){.for_many = true, .in_arena = true};
    jt_builder_start(b, first->slot_words, first->max_depth, text_len);
}

bool jt_builder_deepen(jt_builder *b)
{
    const size_t depth = (size_t)(b->deepest - b->lanes) + 1;
    jt_assert(depth <= b->lanes_ready && b->lanes_ready <= b->lanes_capacity);
    if (depth == b->lanes_capacity) {
        jt_lane *const lanes = allocate(b, 2 * depth * sizeof *lanes);
        if (!lanes)
            return false;
        b->lanes = memcpy(lanes, b->lanes, depth * sizeof *lanes);
        b->lanes_capacity = 2 * depth;
        b->deepest = lanes + depth - 1;
    }
    /* A lane keeps its block when `deepest` is set back, as at the edge of a segment. */
    if (depth == b->lanes_ready) {
        /* Deep lanes start small, or a text of brackets alone would cost a large block for each. */
        const size_t words =
            jt_max(b->first_block_words >> jt_min(depth / 4, 16), 4 * b->slot_words);
        jt_block *const block = allocate(b, block_size(words));
        if (!block)
            return false;
        start_lane(&b->lanes[b->lanes_ready++], block, words, b->slot_words);
    }
    b->deepest++;
    return true;
}

static uint64_t open_tag(const jt_lane *lane)
{
    return lane->kind == JT_LANE_OBJECT ? JT_TAPE_OBJECT : JT_TAPE_ARRAY;
}

/* The open container's children in the lane's present block. */
static jt_piece last_piece(const jt_builder *b, const jt_lane *lane)
{
    const uint64_t *const first = lane->first ? lane->first : lane->block->words;
    const size_t words = (size_t)(lane->next - first);
    const size_t count = words >> __builtin_ctzll(jt_child_words(open_tag(lane), b->slot_words));
    return (jt_piece){lane->first ? NULL : lane->pieces, {count, first}};
}

/*
 * No word points to the children of the open container yet, so a short run of them can move to the
 * new block, and stay in one piece. Closed containers before it stay where they are.
 */
bool jt_builder_extend(jt_builder *b, jt_lane *lane)
{
    jt_assert(lane->kind != JT_LANE_ROOT);
    const size_t run_words = lane->first ? (size_t)(lane->next - lane->first) : SIZE_MAX;
    const bool move = run_words <= MOST_MOVED_WORDS;
    jt_piece *const piece = move ? NULL : allocate(b, sizeof *piece);
    if (!move && !piece)
        return false;

    /* What is left of the chunk will do, if it is no smaller than the block just filled. */
    size_t words = jt_min(2 * (size_t)lane->block_words, MOST_BLOCK_WORDS);
    const size_t fewest = jt_min(lane->block_words, MOST_MOVED_WORDS) + 4 * b->slot_words;
    if (b->arena.left < block_size(words) && b->arena.left >= block_size(fewest))
        words = (b->arena.left - sizeof(jt_block)) / sizeof(uint64_t);
    jt_block *const block = allocate(b, block_size(words));
    if (!block)
        return false;

    block->previous = lane->block;
    if (move) {
        jt_call_memcpy(block->words, lane->first, run_words * sizeof(uint64_t));
        lane->block->end = lane->first;
        enter_block(lane, block, words, b->slot_words);
        lane->first = lane->next;
        lane->next += run_words;
    } else {
        *piece = last_piece(b, lane);
        lane->block->end = lane->next;
        enter_block(lane, block, words, b->slot_words);
        lane->pieces = piece;
        lane->first = NULL;
    }
    jt_assert(lane->next < lane->limit);
    return true;
}

/* A short run's count fits in its word. A longer one needs a record. */
static uint64_t run_word(jt_builder *b, uint64_t tag, jt_tape_run run)
{
    if (run.count < JT_TAPE_RUN)
        return jt_container_word(tag, run.first, run.count);
    jt_tape_run *const record = jt_builder_record(b, sizeof *record);
    if (!record)
        return JT_NO_WORD;
    *record = run;
    return jt_container_word(tag, record, JT_TAPE_RUN);
}

uint64_t jt_builder_close(jt_builder *b, jt_lane *lane)
{
    jt_assert(lane->kind != JT_LANE_ROOT);
    const jt_piece piece = last_piece(b, lane);
    return piece.previous ? jt_builder_join(b, open_tag(lane), &piece)
                          : run_word(b, open_tag(lane), piece.run);
}

uint64_t jt_builder_join(jt_builder *b, uint64_t tag, const jt_piece *pieces)
{
    size_t count = 0, strand_count = 0;
    jt_tape_run only = {0, NULL};
    for (const jt_piece *piece = pieces; piece; piece = piece->previous) {
        if (piece->run.count) {
            only = piece->run;
            count += only.count;
            strand_count++;
        }
    }
    if (strand_count <= 1)
        return run_word(b, tag, only);

    /* One record holds the rope, its strands, and its directory. */
    const size_t entries = ((count - 1) >> JT_TAPE_DIRECTORY_SHIFT) + 1;
    jt_tape_rope *const rope = jt_builder_record(
        b, sizeof *rope + strand_count * sizeof(jt_tape_strand) + entries * sizeof(void *));
    if (!rope)
        return JT_NO_WORD;
    jt_tape_strand *const strands = (jt_tape_strand *)(rope + 1);
    const jt_tape_strand **const directory = (const jt_tape_strand **)(strands + strand_count);
    *rope = (jt_tape_rope){count, directory};

    /*
     * Pieces come newest first, so both tables fill from the back. Throughout, `end` is the first
     * child that has a strand, and `entry` the first entry of the directory that is set.
     */
    size_t end = count, entry = entries;
    for (const jt_piece *piece = pieces; piece; piece = piece->previous) {
        if (!piece->run.count)
            continue;
        jt_tape_strand *const strand = &strands[--strand_count];
        *strand = (jt_tape_strand){end - piece->run.count, end, piece->run.first};
        end = strand->begin;
        while (entry > 0 && (entry - 1) << JT_TAPE_DIRECTORY_SHIFT >= end)
            directory[--entry] = strand;
    }
    jt_assert(end == 0 && entry == 0);
    return jt_container_word(tag, rope, JT_TAPE_ROPE);
}

/* ---- Passes over a finished tape ------------------------------------------------------------- */

bool jt_sweep(const jt_builder *b, jt_sweep_fn *visit, void *context)
{
    for (size_t depth = 1; depth < b->lanes_ready; depth++) {
        const jt_lane *const lane = &b->lanes[depth];
        for (const jt_block *block = lane->block; block; block = block->previous)
            if (!visit(context, block->words, block == lane->block ? lane->next : block->end))
                return false;
    }
    return visit(context, b->root, b->root + b->slot_words);
}

/* A lane never looks back at its earlier blocks, so one more among them does it no harm. */
bool jt_sweep_adopt(jt_builder *b, jt_block *block)
{
    if (b->lanes_ready == 1 && !jt_builder_deepen(b))
        return false;
    jt_block *const newest = b->lanes[1].block;
    block->previous = newest->previous;
    newest->previous = block;
    return true;
}

static bool add_bytes(void *context, const uint64_t *first, const uint64_t *end)
{
    *(size_t *)context += (size_t)(end - first) * sizeof *first;
    return true;
}

size_t jt_sweep_bytes_used(const jt_builder *b)
{
    size_t bytes = b->record_bytes;
    jt_sweep(b, add_bytes, &bytes);
    return bytes;
}
