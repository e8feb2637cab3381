/*
 * The tape, first part: from bytes to slots. See header.cl for the layout. After classify.cl:
 *
 *     mark          the tokens of each block, and each window's count and change of depth
 *     scan_rows     from those, each window's first token and depth
 *     list_tokens   each token's place, type and lane, and each window's slots in each lane
 *     scan_rows     from those, where in each lane a window's slots go
 *     place_slots   sorts the tokens into slots, matches the brackets, and checks the grammar
 *
 * No kernel here needs a valid text to stay within its buffers.
 */

/* In this order so that the tests below are of one bit. Each type below END_ARRAY takes a slot. */
enum { STRING, SCALAR, BEGIN_ARRAY, BEGIN_OBJECT, END_ARRAY, END_OBJECT, COMMA, COLON };

/* Openers, commas and colons. After any other token a value has just ended. */
static bool awaits_value(uint type)
{
    return type & 2;
}

static bool is_opener(uint type)
{
    return (type & 6) == BEGIN_ARRAY;
}

static bool is_closer(uint type)
{
    return (type & 6) == END_ARRAY;
}

/* For a bracket: 1 or 0. */
static uint is_objects(uint type)
{
    return type & 1;
}

/* A brace is a square bracket with bit 5 set. */
static uint type_of(uint byte)
{
    return byte == '"'            ? STRING
           : byte == ','          ? COMMA
           : byte == ':'          ? COLON
           : (byte & 0xDF) == '[' ? BEGIN_ARRAY + (byte >> 5 & 1)
           : (byte & 0xDF) == ']' ? END_ARRAY + (byte >> 5 & 1)
                                  : SCALAR;
}

/* What is kept of each block. */
typedef struct {
    ulong closing_quotes, backslashes;
    ulong tokens;       /* the first byte of each */
    uint tokens_before; /* both from the window's start */
    int depth;
} marks;

/* For a kernel that has a work-group for each window. */
static uint cell(uint row, uint window)
{
    return row * ((uint)get_num_groups(0) + 1) + window;
}

/* ---- Tokens ---------------------------------------------------------------------------------- */

kernel void mark(global const ulong *text, global const uint4 *summaries, uint2 bounds,
                 global marks *blocks, global uint *table, global uint *header)
{
    local uint4 states[MAX_GROUP];
    local uint sums[MAX_GROUP];
    local uint faulty;
    const uint item = get_local_id(0), number = get_global_id(0), window = get_group_id(0);
    if (item == 0)
        faulty = 0;
    for (uint i = number; i < sizeof(jt_cl_header) / sizeof *header; i += get_global_size(0))
        header[i] = 0;

    const block b = load_block(text, number, bounds);
    scan_group(states, is_in_chunk(number, bounds) ? block_summary(&b) : NO_TEXT);
    marks m = {0};
    uint own = 0; /* tokens + 65,536 * change of depth: a window has at most 16,384 of either */
    if (is_in_chunk(number, bounds)) {
        const uint at_window = advance(OUTSIDE, summaries[window]);
        const reading r =
            read_block(&b, (item ? advance(at_window, states[item - 1]) : at_window) & 3);
        const ulong openers = matching(&b.now, '[', 0xDF) & ~r.inside;
        const ulong closers = matching(&b.now, ']', 0xDF) & ~r.inside;
        const ulong separators = (equal(&b.now, ',') | equal(&b.now, ':')) & ~r.inside;
        m.tokens = openers | closers | separators | r.scalars | (r.quotes & r.inside);
        m.closing_quotes = r.quotes & ~r.inside;
        m.backslashes = equal(&b.now, '\\');
        own = (uint)popcount(m.tokens) + ((uint)(popcount(openers) - popcount(closers)) << 16);
        const bool ends_in_string = !is_in_chunk(number + 1, bounds) && r.state != OUTSIDE;
        if (ends_in_string || (r.faults | encoding_faults(&b)))
            atomic_or(&faulty, 1u);
    }
    const uint so_far = sum_so_far(sums, own);
    m.tokens_before = (so_far - own) & 0xFFFF;
    m.depth = (int)(so_far - own) >> 16;
    blocks[number] = m;

    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == GROUP - 1) {
        table[cell(JT_CL_TOKENS_ROW, window)] = so_far & 0xFFFF;
        table[cell(JT_CL_DEPTH_ROW, window)] = (int)so_far >> 16;
        table[cell(JT_CL_FAULTS_ROW, window)] = faulty;
    }
}

/* A work-group for each row. */
kernel void scan_rows(global uint *table, uint windows, uint first_row)
{
    local uint sums[MAX_GROUP];
    scan_row(table + (first_row + get_group_id(0)) * (windows + 1), windows, sums);
}

/* A token is (place in its window << 9 | lane << 3 | type). A bracket is in the outer lane. */
static uint token_type(uint token)
{
    return token & 7;
}

static uint token_lane(uint token)
{
    return (token >> 3) % JT_CL_LANES;
}

kernel void list_tokens(global const uchar *text, global const marks *blocks, global uint *table,
                        global uint *tokens, global jt_cl_header *header)
{
    local uint slots[JT_CL_LANES];
    local int least, most;
    const uint item = get_local_id(0), number = get_global_id(0), window = get_group_id(0);
    for (uint lane = item; lane < JT_CL_LANES; lane += GROUP)
        slots[lane] = 0;
    if (item == 0)
        least = most = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    global uint *to = tokens + table[cell(JT_CL_TOKENS_ROW, window)] + blocks[number].tokens_before;
    int depth = (int)table[cell(JT_CL_DEPTH_ROW, window)] + blocks[number].depth;
    int own_least = 0, own_most = 0;
    for (ulong left = blocks[number].tokens; left; left &= left - 1) {
        const uint bit = lowest_bit(left), type = type_of(text[number * 64 + bit]);
        depth -= is_closer(type);
        const uint lane = (uint)depth % JT_CL_LANES;
        *to++ = (item * 64 + bit) << 9 | lane << 3 | type;
        if (type < END_ARRAY)
            atomic_inc(&slots[lane]);
        depth += is_opener(type);
        own_least = min(own_least, depth);
        own_most = max(own_most, depth);
    }
    if (own_least < 0)
        atomic_min(&least, own_least);
    if (own_most > 0)
        atomic_max(&most, own_most);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint lane = item; lane < JT_CL_LANES; lane += GROUP)
        table[cell(JT_CL_LANE_ROWS + lane, window)] = slots[lane];
    if (item == 0) {
        atomic_min(&header->least_depth, least);
        atomic_max(&header->most_depth, most);
        if (table[cell(JT_CL_FAULTS_ROW, window)])
            atomic_or(&header->bad_tokens, 1u);
    }
}

/* ---- Slots ----------------------------------------------------------------------------------- */

/* A slot's draft is (its place in the text, or an opener's first child) << 6 | these | type. */
enum {
    IS_KEY = 4,
    AFTER_COLON = 8,
    AFTER_SIBLING = 16, /* and a comma. That sibling has the slot before */
    STAYS_OPEN = 32,
    DRAFT_BITS = 6
};

/* The tokens that a group sorts at a time. */
#define BATCH 1024
#define BATCH_COLUMNS (BATCH / 32)

/*
 * For each 32 tokens of a batch and each lane: which of them take a slot in that lane, and the slot
 * of the first. So any token can count how far any lane has got, which is all that the sort needs.
 */
typedef struct {
    uint takers[BATCH_COLUMNS * JT_CL_LANES];
    uint first_slots[BATCH_COLUMNS * JT_CL_LANES];
    uint lane_start[JT_CL_LANES + 1];
    uint lane_next[JT_CL_LANES]; /* after this batch */
} ranking;

/* The slot that `lane` gives out next, at token `i` of the batch. */
static uint next_slot(local const ranking *r, uint lane, uint i)
{
    const uint at = i / 32 * JT_CL_LANES + lane % JT_CL_LANES;
    return r->first_slots[at] + popcount(r->takers[at] & ((1u << i % 32) - 1));
}

/* The whole group must call it. */
static void rank_batch(local ranking *r, global const uint *batch, uint count)
{
    const uint item = get_local_id(0), cells = (count + 31) / 32 * JT_CL_LANES;
    for (uint at = item; at < cells; at += GROUP)
        r->takers[at] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = item; i < count; i += GROUP) {
        if (token_type(batch[i]) < END_ARRAY)
            atomic_or(&r->takers[i / 32 * JT_CL_LANES + token_lane(batch[i])], 1u << i % 32);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint lane = item; lane < JT_CL_LANES; lane += GROUP) {
        uint next = r->lane_next[lane];
        for (uint at = lane; at < cells; at += JT_CL_LANES) {
            r->first_slots[at] = next;
            next += popcount(r->takers[at]);
        }
        r->lane_next[lane] = next;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/*
 * The grammar needs no stack. A key is a string before a colon; after a brace comes a key, and
 * after a square bracket or a colon none. Two rules are left for write_words, which sees the slots
 * side by side: a comma is followed by a key exactly if it follows a member, and brackets match.
 */
static bool may_follow(uint before, uint type, bool is_key)
{
    if (type < END_ARRAY)
        return awaits_value(before) && (before == COMMA || is_key == (before == BEGIN_OBJECT));
    if (is_closer(type))
        return !awaits_value(before) || before == BEGIN_ARRAY + is_objects(type);
    return type == COMMA ? !awaits_value(before) : before == STRING;
}

/*
 * `closers` gets, at an opener's slot, its closer as a bracket of header.cl. A chunk that follows a
 * cut follows a value. One that does not is read as if in an array; the host checks for one root.
 */
kernel void place_slots(global const uint *table, global const uint *tokens, global uint *drafts,
                        global uint *closers, global jt_cl_header *header, uint slot_room,
                        uint cut_before)
{
    local ranking r;
    const uint item = get_local_id(0), window = get_group_id(0), windows = get_num_groups(0);
    for (uint lane = item; lane < JT_CL_LANES; lane += GROUP)
        r.lane_next[lane] = table[cell(JT_CL_LANE_ROWS + lane, windows)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0) {
        uint start = 0;
        for (uint lane = 0; lane < JT_CL_LANES; start += r.lane_next[lane++])
            r.lane_start[lane] = start;
        r.lane_start[JT_CL_LANES] = start;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint lane = item; lane < JT_CL_LANES; lane += GROUP) {
        if (window == 0)
            header->lanes[lane].slots = r.lane_next[lane];
        r.lane_next[lane] = r.lane_start[lane] + table[cell(JT_CL_LANE_ROWS + lane, window)];
    }

    const uint token_count = table[cell(JT_CL_TOKENS_ROW, windows)];
    const int least = header->least_depth, last_depth = table[cell(JT_CL_DEPTH_ROW, windows)];
    if (get_global_id(0) == 0) {
        header->slots = r.lane_start[JT_CL_LANES];
        header->last_depth = last_depth;
    }
    const bool fits =
        header->most_depth - least < JT_CL_LANES && r.lane_start[JT_CL_LANES] <= slot_room;
    const uint first = table[cell(JT_CL_TOKENS_ROW, window)];
    const uint end = fits ? table[cell(JT_CL_TOKENS_ROW, window + 1)] : first;

    bool good = fits;
    for (uint batch = first; batch < end; batch += BATCH) {
        const uint count = min((uint)BATCH, end - batch);
        rank_batch(&r, tokens + batch, count);
        for (uint i = item; i < count; i += GROUP) {
            const uint at = batch + i, token = tokens[at];
            const uint type = token_type(token), lane = token_lane(token);
            const uint before = at ? token_type(tokens[at - 1]) : cut_before ? SCALAR : BEGIN_ARRAY;
            const bool is_last = at + 1 == token_count;
            const bool is_key = type == STRING && !is_last && token_type(tokens[at + 1]) == COLON;
            good &= may_follow(before, type, is_key) && !(is_last && awaits_value(type));

            const uint slot = next_slot(&r, lane, i), child = next_slot(&r, lane + 1, i);
            const uint bracket = child << 1 | is_objects(type);
            const bool lane_is_empty = slot == r.lane_start[lane];
            if (type < END_ARRAY) {
                uint draft = type | (is_key ? IS_KEY : 0) | (before == COLON ? AFTER_COLON : 0);
                if (before == COMMA && lane_is_empty)
                    header->lanes[lane].loose = is_key ? JT_CL_LOOSE_MEMBERS : JT_CL_LOOSE_ELEMENTS;
                else if (before == COMMA)
                    draft |= AFTER_SIBLING;
                /* At each depth from the least to the last, the last slot is an open bracket's. */
                if (is_opener(type) && slot + 1 == r.lane_start[lane + 1] &&
                    (int)((lane - least) % JT_CL_LANES) < last_depth - least) {
                    draft |= STAYS_OPEN;
                    header->lanes[lane].opening = bracket;
                }
                const uint place = window * GROUP * 64 + (token >> 9);
                drafts[slot] = (is_opener(type) ? child : place) << DRAFT_BITS | draft;
            } else if (is_closer(type) && lane_is_empty) {
                header->lanes[lane].closing = bracket;
            } else if (is_closer(type)) {
                closers[slot - 1] = bracket; /* nothing in this lane has come since its opener */
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (!good)
        atomic_or(&header->bad_tokens, 1u);
}
