/*
 * Classifying a chunk's bytes, which the index and the tape both begin with. A work-item takes a
 * block of 64 bytes, and a work-group a window.
 *
 * What a block holds depends on the state that it starts in, and there are only four. So each block
 * is summarized for all four at once, and since summaries compose, a prefix scan gives every block
 * its true state and its place in the output. No work-group ever waits for another:
 *
 *     summarize   blocks -> a summary for each window
 *     scan        those -> a summary of all that is before each window, and of the chunk
 *
 * From there `emit` makes the index, and `mark` in tokens.cl begins the tape.
 */

/* As jt_string_state in window.h. A backslash outside a string is a fault, so it needs no state. */
#define OUTSIDE 0u
#define IN_STRING 1u
#define BACKSLASH_FOUND 2u
#define ESCAPED 3u

#define EVEN_BITS 0x5555555555555555UL

/* ---- Classes of bytes ------------------------------------------------------------------------ */

/* Bit i of bit[k] is bit k of byte i. Any test of 64 bytes is then a few logical operations. */
typedef struct {
    ulong bit[8];
} planes;

/* Shifts eight more bytes in from the top. */
static void push_word(planes *p, ulong word)
{
#pragma unroll
    for (int k = 0; k < 8; k++) {
        const ulong gathered = (word >> k & EACH_BYTE) * 0x0102040810204080UL;
        p->bit[k] = p->bit[k] >> 8 | (gathered & 0xFF00000000000000UL);
    }
}

/* The bytes that agree with `value` in the bits of `mask`. */
static ulong matching(const planes *p, uint value, uint mask)
{
    ulong found = ~0UL;
#pragma unroll
    for (int k = 0; k < 8; k++) {
        if (mask >> k & 1)
            found &= value >> k & 1 ? p->bit[k] : ~p->bit[k];
    }
    return found;
}

static ulong equal(const planes *p, uint value)
{
    return matching(p, value, 0xFF);
}

static ulong controls(const planes *p)
{
    return matching(p, 0x00, 0xE0);
}

static ulong spaces(const planes *p)
{
    return equal(p, ' ') | equal(p, '\t') | equal(p, '\n') | equal(p, '\r');
}

/* What a bare scalar is made of. Controls are faults there; without them, zeros stand for none. */
static ulong scalar_bytes(const planes *p)
{
    const ulong brackets = matching(p, '[', 0xDF) | matching(p, ']', 0xDF);
    return ~(brackets | equal(p, ':') | equal(p, ',') | equal(p, '"') | equal(p, ' ') |
             controls(p));
}

typedef struct {
    planes now;
    planes before; /* the eight bytes before, at the top */
} block;

/* The chunk is the bytes of its buffer from `bounds.x`, and before `bounds.y`. */
static bool is_in_chunk(uint number, uint2 bounds)
{
    return number * 64 < bounds.y;
}

/* The word at byte `at`, with spaces for what lies outside the chunk. */
static ulong within(ulong word, int at, uint2 bounds)
{
    const int first = clamp((int)bounds.x - at, 0, 8), end = clamp((int)bounds.y - at, 0, 8);
    const ulong kept = (first == 8 ? 0 : ~0UL << 8 * first) & ~(end == 8 ? 0 : ~0UL << 8 * end);
    return (word & kept) | (' ' * EACH_BYTE & ~kept);
}

/* A block past the chunk's end is not read. */
static block load_block(global const ulong *text, uint number, uint2 bounds)
{
    block b = {{{0}}, {{0}}};
    if (!is_in_chunk(number, bounds))
        return b;
    const int at = number * 64;
    const bool at_edge = at < bounds.x || at + 64 > bounds.y;
    push_word(&b.before, number ? within(text[number * 8 - 1], at - 8, bounds) : 0);
#pragma unroll
    for (int i = 0; i < 8; i++) {
        const ulong word = text[number * 8 + i];
        push_word(&b.now, at_edge ? within(word, at + 8 * i, bounds) : word);
    }
    return b;
}

/* The bytes that stand `distance` after one of a class. */
static ulong after(ulong now, ulong before, int distance)
{
    return now << distance | before >> (64 - distance);
}

/* ---- UTF-8 ----------------------------------------------------------------------------------- */

static ulong after_lead(const block *b, uint value, uint mask, int distance)
{
    return after(matching(&b->now, value, mask), matching(&b->before, value, mask), distance);
}

static ulong encoding_faults(const block *b)
{
    const planes *p = &b->now;
    const ulong must_continue =
        after_lead(b, 0xC0, 0xC0, 1) | after_lead(b, 0xE0, 0xE0, 2) | after_lead(b, 0xF0, 0xF0, 3);
    const ulong bad_lead = matching(p, 0xC0, 0xFE) | matching(p, 0xF8, 0xF8) |
                           (matching(p, 0xF4, 0xFC) & ~equal(p, 0xF4));
    const ulong from_a0 = p->bit[5];
    const ulong from_90 = p->bit[5] | p->bit[4];
    const ulong overlong =
        (after_lead(b, 0xE0, 0xFF, 1) & ~from_a0) | (after_lead(b, 0xF0, 0xFF, 1) & ~from_90);
    const ulong surrogate = after_lead(b, 0xED, 0xFF, 1) & from_a0;
    const ulong too_large = after_lead(b, 0xF4, 0xFF, 1) & from_90;
    return (must_continue ^ matching(p, 0x80, 0xC0)) | bad_lead | overlong | surrogate | too_large;
}

/* ---- One block, from a known state ----------------------------------------------------------- */

/*
 * The first, third and so on of each run of backslashes. Adding a run's first bit clears the run,
 * which tells those that start on an even bit from the others.
 */
static ulong escaping(ulong backslashes)
{
    const ulong even_starts = backslashes & ~(backslashes << 1) & EVEN_BITS;
    const ulong even_runs = backslashes & ~(backslashes + even_starts);
    return backslashes & (even_runs ^ ~EVEN_BITS);
}

static ulong prefix_xor(ulong bits)
{
#pragma unroll
    for (int shift = 1; shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

typedef struct {
    ulong positions; /* of the index */
    ulong inside;    /* strings, with the opening quote */
    ulong quotes;    /* that are not escaped */
    ulong scalars;   /* the first byte of each */
    ulong faults;    /* but for UTF-8 */
    uint state;      /* after the block */
} reading;

static reading read_block(const block *b, uint state)
{
    const ulong backslashes = equal(&b->now, '\\');
    const ulong first_escaped = state == ESCAPED;
    const ulong escapes = escaping(backslashes & ~first_escaped);
    const ulong quotes = equal(&b->now, '"') & ~(escapes << 1 | first_escaped);
    const ulong was_outside = state == OUTSIDE ? ~0UL : 0;
    const ulong inside = prefix_xor(quotes) ^ ~was_outside; /* with the opening quote */
    const ulong closing = quotes & ~inside;

    /*
     * Adding a bit at each opening quote sends a carry to the string's first backslash or its end:
     *
     *     "ab\n\t" "cd"
     *     1110101011110   neither
     *     1........1...   + the opening quotes
     *     0001101010001   = (the lowest bit is on the left)
     */
    const ulong neither = ~(backslashes | closing);
    const ulong landed = neither + ((quotes & inside) | (state == IN_STRING));

    const ulong space = spaces(&b->now) & ~inside;
    const ulong scalar = scalar_bytes(&b->now) & ~inside;
    const ulong past_space = after(space, spaces(&b->before) & was_outside, 1) & ~space;
    const ulong after_scalar = after(scalar, scalar_bytes(&b->before) & was_outside, 1);

    reading r;
    r.positions = closing | (landed & backslashes) | past_space | (after_scalar & ~scalar);
    r.inside = inside;
    r.quotes = quotes;
    r.scalars = scalar & ~after_scalar;
    r.faults = (controls(&b->now) & ~space) | (backslashes & ~inside);
    r.state = !(inside >> 63)    ? OUTSIDE
              : escapes >> 63    ? ESCAPED
              : landed < neither ? IN_STRING
                                 : BACKSLASH_FOUND;
    return r;
}

/* ---- Summaries ------------------------------------------------------------------------------- */

/* An outcome is (count of positions << 2 | state after). A summary has one for each state. */
#define NO_TEXT ((uint4)(OUTSIDE, IN_STRING, BACKSLASH_FOUND, ESCAPED))

static uint block_outcome(const block *b, uint state)
{
    const reading r = read_block(b, state);
    return (uint)popcount(r.positions) << 2 | r.state;
}

static uint4 block_summary(const block *b)
{
    return (uint4)(block_outcome(b, OUTSIDE), block_outcome(b, IN_STRING),
                   block_outcome(b, BACKSLASH_FOUND), block_outcome(b, ESCAPED));
}

static uint advance(uint outcome, uint4 summary)
{
    const uint2 half_of = outcome & 2 ? summary.hi : summary.lo;
    return (outcome & ~3u) + (outcome & 1 ? half_of.y : half_of.x);
}

static uint4 compose(uint4 first, uint4 second)
{
    return (uint4)(advance(first.x, second), advance(first.y, second), advance(first.z, second),
                   advance(first.w, second));
}

/* Leaves in sums[i] the summary of work-items 0 to i. The whole group must call it. */
static void scan_group(local uint4 *sums, uint4 own)
{
    const uint item = get_local_id(0);
    sums[item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint reach = 1; reach < get_local_size(0); reach *= 2) {
        const uint4 earlier = item >= reach ? sums[item - reach] : NO_TEXT;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[item] = compose(earlier, sums[item]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

/* ---- The kernels ----------------------------------------------------------------------------- */

kernel void summarize(global const ulong *text, global uint4 *summaries, uint2 bounds)
{
    local uint4 sums[MAX_GROUP];
    const uint number = get_global_id(0);
    const block b = load_block(text, number, bounds);
    scan_group(sums, is_in_chunk(number, bounds) ? block_summary(&b) : NO_TEXT);
    if (get_local_id(0) == get_local_size(0) - 1)
        summaries[get_group_id(0)] = sums[get_local_id(0)];
}

/* In place, as one work-group. The chunk's own summary goes after the last window's. */
kernel void scan(global uint4 *summaries, uint windows)
{
    local uint4 sums[MAX_GROUP];
    const uint item = get_local_id(0);
    const uint share = (windows + get_local_size(0) - 1) / get_local_size(0);
    const uint first = min(item * share, windows);
    const uint end = min(first + share, windows);

    uint4 own = NO_TEXT;
    for (uint i = first; i < end; i++)
        own = compose(own, summaries[i]);
    scan_group(sums, own);

    uint4 so_far = item ? sums[item - 1] : NO_TEXT;
    for (uint i = first; i < end; i++) {
        const uint4 window = summaries[i];
        summaries[i] = so_far;
        so_far = compose(so_far, window);
    }
    if (item == get_local_size(0) - 1)
        summaries[windows] = so_far;
}

/*
 * The index that src/engine/window.h defines, for a range that starts outside all strings. `out`
 * gets a word for each window, (fault << 31 | positions up to its end), and then the positions.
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
