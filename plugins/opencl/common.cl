/* What all kernels share. It comes first in each program. */

/* The host chooses it once the kernels are built, since only then are their limits known. */
#define GROUP ((uint)get_local_size(0))
#define MAX_GROUP 256

#define EACH_BYTE 0x0101010101010101UL

/* `bits` is not 0. */
static uint lowest_bit(ulong bits)
{
    return 63 - (uint)clz(bits & -bits);
}

/* The top bit of each byte that is zero. */
static ulong zero_bytes(ulong bytes)
{
    const ulong low_bits = 0x7F * EACH_BYTE;
    return ~(((bytes & low_bits) + low_bits) | bytes | low_bits);
}

/* The sum of `value` over this work-item and those before it. The whole group must call it. */
static uint sum_so_far(local uint *sums, uint value)
{
    const uint item = get_local_id(0);
    sums[item] = value;
    for (uint step = 1; step < GROUP; step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        value += item >= step ? sums[item - step] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[item] = value;
    }
    return value;
}

/*
 * Replaces each of `count` numbers with the sum of those before it, and puts the sum of all after
 * the last. The whole group must call it. The last work-item gets that sum back.
 */
static uint scan_row(global uint *row, uint count, local uint *sums)
{
    const uint share = (count + GROUP - 1) / GROUP;
    const uint first = min((uint)get_local_id(0) * share, count), end = min(first + share, count);
    uint own = 0;
    for (uint i = first; i < end; i++)
        own += row[i];
    uint so_far = sum_so_far(sums, own) - own;
    for (uint i = first; i < end; i++) {
        const uint number = row[i];
        row[i] = so_far;
        so_far += number;
    }
    if (get_local_id(0) == GROUP - 1)
        row[count] = so_far;
    return so_far;
}
