/*
 * Stage 1 alone: the index that src/engine/window.h defines. It runs after `summarize` and
 * `scan`. A range starts outside all strings.
 */

/* `out` gets a word for each window, (fault << 31 | positions up to its end), then the positions.
 */
kernel void emit(global const ulong *text, global const uint4 *summaries, uint2 bounds,
                 global uint *out)
{
    local uint4 sums[MAX_GROUP];
    local uint faulty;
    const uint item = get_local_id(0);
    const uint number = get_global_id(0);
    if (item == 0)
        faulty = 0;
    const block b = load_block(text, number, bounds);
    scan_group(sums, is_in_chunk(number, bounds) ? block_summary(&b) : NO_TEXT);

    const uint at_window = advance(OUTSIDE, summaries[get_group_id(0)]);
    if (is_in_chunk(number, bounds)) {
        const uint at_block = item ? advance(at_window, sums[item - 1]) : at_window;
        const reading r = read_block(&b, at_block & 3);
        global ushort *to = (global ushort *)(out + get_num_groups(0)) + (at_block >> 2);
        for (ulong left = r.positions; left; left &= left - 1)
            *to++ = (ushort)(item * 64 + lowest_bit(left));
        if (r.faults | encoding_faults(&b))
            atomic_or(&faulty, 1u);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == get_local_size(0) - 1)
        out[get_group_id(0)] = advance(at_window, sums[item]) >> 2 | faulty << 31;
}
