/*
 * Tests every place of a slab for a needle, and lists the hits in order. A work-group takes a tile
 * of GROUP * WORDS words, and a word is eight places. The host defines WORDS and NEEDLE_BYTES.
 *
 *   count_hits   the hits in each tile
 *   rank_tiles   from those, the rank of each tile's first hit
 *   list_hits    tests again the tiles that have a hit of a wanted rank, and writes them
 *
 * Testing twice costs less than keeping a bit for each place, and no group waits for another.
 */

/* As jt_needle. */
typedef struct needle {
    uint len;
    uint rare[2];
    uchar bytes[NEEDLE_BYTES];
    uchar folds[NEEDLE_BYTES];
} needle;

/* A zero byte for each of a word's places at which byte `i` of the needle matches. */
ulong differences(global const ulong *text, uint word, constant needle *n, uint i)
{
    const uint shift = i % 8 * 8;
    word += i / 8;
    /* In two steps, since a shift by 64 is a shift by 0. */
    const ulong seen = text[word] >> shift | text[word + 1] << 1 << (63 - shift);
    return (seen | n->folds[i] * EACH_BYTE) ^ n->bytes[i] * EACH_BYTE;
}

/* The top bit of byte k is set if place 8 * word + k is a hit, from `from` and before `to`. */
ulong hits_in_word(global const ulong *text, uint word, constant needle *n, uint from, uint to)
{
    const uint place = word * 8;
    if (place >= to)
        return 0;
    ulong hits =
        zero_bytes(differences(text, word, n, n->rare[0]) | differences(text, word, n, n->rare[1]));
    for (uint i = 0; hits && i < n->len; i++)
        hits &= zero_bytes(differences(text, word, n, i));
    if (place < from)
        hits &= ~0ul << (from - place) * 8;
    if (to - place < 8)
        hits &= ~(~0ul << (to - place) * 8);
    return hits;
}

uint first_word_of_tile(uint from)
{
    return from / 8 + get_group_id(0) * (GROUP * WORDS);
}

kernel void count_hits(global const ulong *text, constant needle *n, uint from, uint to,
                       global uint *tiles)
{
    local uint total;
    if (get_local_id(0) == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    /* Neighbours read neighbouring words, which is what a GPU's memory is fast at. */
    const uint first = first_word_of_tile(from) + get_local_id(0);
    uint count = 0;
    for (uint i = 0; i < WORDS; i++)
        count += popcount(hits_in_word(text, first + i * GROUP, n, from, to));
    if (count)
        atomic_add(&total, count);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        tiles[get_group_id(0)] = total;
}

/* One group. Leaves the number of all hits after the last tile's rank, and in results[0]. */
kernel void rank_tiles(global uint *tiles, uint tile_count, global uint *results)
{
    local uint sums[MAX_GROUP];
    const uint all = scan_row(tiles, tile_count, sums);
    if (get_local_id(0) == GROUP - 1)
        results[0] = all;
}

/* The hit of rank r goes to results[1 + r], if r is below `wanted`. */
kernel void list_hits(global const ulong *text, constant needle *n, uint from, uint to,
                      global const uint *tiles, global uint *results, uint wanted)
{
    local uint sums[MAX_GROUP];
    const uint tile_rank = tiles[get_group_id(0)];
    if (tile_rank >= wanted || tile_rank == tiles[get_group_id(0) + 1])
        return;
    /* Here an item takes words that follow one another, so that the items' hits are in order. */
    const uint first = first_word_of_tile(from) + get_local_id(0) * WORDS;
    uint count = 0;
    for (uint word = first; word < first + WORDS; word++)
        count += popcount(hits_in_word(text, word, n, from, to));
    uint rank = tile_rank + sum_so_far(sums, count) - count;
    for (uint word = first; count > 0 && word < first + WORDS; word++)
        for (ulong hits = hits_in_word(text, word, n, from, to); hits && rank < wanted;
             hits &= hits - 1)
            results[1 + rank++] = word * 8 + (uint)popcount((hits - 1) & ~hits) / 8;
}
