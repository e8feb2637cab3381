/*
 * The tape, second part: from slots to words. After tokens.cl:
 *
 *     write_words   a work-item for each slot; addresses count from the tape's start
 *     unescape      a work-item for each string that has a backslash
 *     relocate      adds the address that the host has given the tape
 */

/* As in <jtape/tape.h>. A container's word holds its address times 4, so a word's number << 5. */
#define LENGTH_BITS 12
#define FORM_BITS 5
#define RUN_FORM 29

/* One work-item would take longer over a longer string than the CPU does over the whole chunk. */
#define LONGEST_STRING (256 << 10)
#define LONGEST_ESCAPED_STRING (32 << 10)

/* As JT_HARD_SCALAR in request.h. It reads as a double, so `relocate` leaves it alone. */
#define HARD_SCALAR (1UL << 63)

/* Until `relocate`, a string's record that holds this has its bytes right behind it. */
#define BYTES_FOLLOW 0

typedef struct {
    global ulong *tape;
    global jt_cl_header *header;
    uint slots;
    uint room; /* in words */
    bool good;
} writer;

/* The number of the record's first word. If there is no room, 0, and the chunk is declined. */
static uint new_record(writer *w, uint words)
{
    const uint at = w->slots + atomic_add(&w->header->record_words, words);
    w->good &= at + words <= w->room;
    return at + words <= w->room ? at : 0;
}

/* A record of `words` that begins with these two. */
static uint new_pair(writer *w, ulong first, ulong second, uint words)
{
    const uint at = new_record(w, words);
    if (at) {
        w->tape[at] = first;
        w->tape[at + 1] = second;
    }
    return at;
}

static ulong container_word(writer *w, uint type, uint first_child, uint closer)
{
    w->good &= is_objects(closer) == is_objects(type);
    const ulong tag = is_objects(type) ? OBJECT_TAG : ARRAY_TAG;
    const uint count = ((closer >> 1) - first_child) >> is_objects(type);
    if (count < RUN_FORM)
        return tag + (count ? ((ulong)first_child << FORM_BITS) + count : 0);
    return tag + ((ulong)new_pair(w, count, first_child * 8UL, 2) << FORM_BITS) + RUN_FORM;
}

/* Its record is a jt_far_string, whose third word links it to the one before. */
static ulong far_string_word(writer *w, ulong address, uint len)
{
    const uint at = new_pair(w, address, len, 3);
    if (at) {
        const uint previous = atomic_xchg(&w->header->last_far, at);
        w->tape[at + 2] = previous * 8UL;
        if (!previous)
            w->header->first_far = at;
    }
    return STRING_RECORD_TAG + at * 8UL;
}

/*
 * `quote` is the place of the opening one, and `mark` has seen to it that another follows. `origin`
 * is the offset in the whole text and the address on the host that place 0 stands for.
 */
static ulong string_word(writer *w, global const marks *blocks, uint quote, ulong2 origin,
                         global uint *escaped)
{
    uint number = quote / 64;
    const ulong past_quote = ~1UL << quote % 64;
    ulong closing = blocks[number].closing_quotes & past_quote;
    ulong backslashes = blocks[number].backslashes & past_quote, earlier_backslashes = 0;
    while (!closing && number < (quote + LONGEST_STRING) / 64) {
        earlier_backslashes |= backslashes;
        closing = blocks[++number].closing_quotes;
        backslashes = blocks[number].backslashes;
    }
    const bool is_escaped = earlier_backslashes | (backslashes & (closing ^ (closing - 1)));
    const uint first = quote + 1, len = closing ? number * 64 + lowest_bit(closing) - first : 0;
    if (!closing || (is_escaped && len > LONGEST_ESCAPED_STRING)) {
        w->good = false;
        return NULL_WORD;
    }
    if (!is_escaped && len >> LENGTH_BITS == 0)
        return (origin.x + first) << LENGTH_BITS | len;
    if (!is_escaped)
        return far_string_word(w, origin.y + first, len);

    /* Decoding never lengthens a string. The word more is for its NUL. */
    const uint at = new_pair(w, BYTES_FOLLOW, upsample(first, len), 2 + len / 8 + 1);
    if (at)
        escaped[atomic_inc(&w->header->escaped_strings)] = at;
    return STRING_RECORD_TAG + at * 8UL;
}

static ulong scalar_word(writer *w, scalar s, uint slot, uint offset_in_chunk)
{
    if (!s.word) {
        atomic_inc(&w->header->hard_scalars);
        return HARD_SCALAR |
               upsample(offset_in_chunk, atomic_xchg(&w->header->last_hard, slot + 1));
    }
    if (s.word != INT64_TAG && s.word != UINT64_TAG)
        return s.word;
    const uint at = new_record(w, 1);
    if (at)
        w->tape[at] = s.record;
    return s.word + at * 8UL;
}

/* `escaped` has an entry for every three words of `room`, which is the least that one takes. */
kernel void write_words(global const uchar *text, global const marks *blocks,
                        global const uint *drafts, global const uint *closers,
                        global const ulong2 *powers, global jt_cl_header *header,
                        global ulong *tape, global uint *escaped, uint room, uint2 bounds,
                        ulong2 origin)
{
    writer w = {tape, header, header->bad_tokens ? 0 : header->slots, room, true};
    for (uint slot = get_global_id(0); slot < w.slots; slot += get_global_size(0)) {
        const uint draft = drafts[slot], type = draft & 3, place = draft >> DRAFT_BITS;
        if (draft & AFTER_SIBLING)
            w.good &= !(draft & IS_KEY) == !(drafts[slot - 1] & AFTER_COLON);

        ulong word = NULL_WORD; /* the join fills in a container that stays open */
        if (type == STRING)
            word = string_word(&w, blocks, place, origin, escaped);
        else if (type == SCALAR)
            word =
                scalar_word(&w, read_scalar(text, place, bounds.y, powers), slot, place - bounds.x);
        else if (!(draft & STAYS_OPEN))
            word = container_word(&w, type, place, closers[slot]);
        tape[slot] = word;
    }
    if (!w.good)
        atomic_or(&header->bad_words, 1u);
}

/* ---- Escapes --------------------------------------------------------------------------------- */

/* Up to eight bytes of a decoded string, and the bytes of text that they took. */
typedef struct {
    ulong bytes;
    uint len; /* 0 for a bad escape */
    uint taken;
} decoded;

#define NO_UNIT 0x10000u

/* The UTF-16 unit of a \u escape at `at`. */
static uint read_unit(global const uchar *text, uint at, uint end)
{
    if (at + 6 > end || text[at] != '\\' || text[at + 1] != 'u')
        return NO_UNIT;
    uint unit = 0;
    bool good = true;
    for (uint i = 2; i < 6; i++) {
        const uint digit = text[at + i] - '0', letter = (text[at + i] | 0x20) - 'a';
        good &= digit < 10 || letter < 6;
        unit = unit * 16 + (digit < 10 ? digit : letter + 10);
    }
    return good ? unit : NO_UNIT;
}

static decoded encode_utf8(uint code, uint taken)
{
    decoded d = {code, 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000), taken};
    if (d.len > 1) {
        d.bytes = 0;
        for (uint i = 1; i < d.len; i++, code >>= 6)
            d.bytes = d.bytes << 8 | 0x80 | (code & 0x3F);
        d.bytes = d.bytes << 8 | (0xF00 >> d.len & 0xF0) | code;
    }
    return d;
}

static decoded decode_escape(global const uchar *text, uint at, uint end)
{
    const decoded bad = {0, 0, 0};
    const uint c = text[at + 1];
    if (c != 'u') {
        const uint byte = c == '"' || c == '\\' || c == '/' ? c
                          : c == 'n'                        ? '\n'
                          : c == 't'                        ? '\t'
                          : c == 'r'                        ? '\r'
                          : c == 'b'                        ? '\b'
                          : c == 'f'                        ? '\f'
                                                            : 0;
        return byte ? encode_utf8(byte, 2) : bad;
    }
    const uint unit = read_unit(text, at, end), high = unit - 0xD800;
    if (high >= 0x800)
        return unit == NO_UNIT ? bad : encode_utf8(unit, 6);
    const uint low = read_unit(text, at + 6, end) - 0xDC00;
    return high < 0x400 && low < 0x400 ? encode_utf8(0x10000 + (high << 10) + low, 12) : bad;
}

/* An escape, or the plain bytes before the next. The buffer has two words after the chunk. */
static decoded decode_next(global const ulong *text, uint at, uint end)
{
    /* In two steps, since a shift by 64 is a shift by 0. */
    const uint shift = at % 8 * 8;
    const ulong word = text[at / 8] >> shift | text[at / 8 + 1] << 1 << (63 - shift);
    const ulong backslashes = zero_bytes(word ^ '\\' * EACH_BYTE);
    const uint plain = min(backslashes ? lowest_bit(backslashes) / 8 : 8, end - at);
    if (plain == 0)
        return decode_escape((global const uchar *)text, at, end);
    const decoded d = {word & ~0UL >> (64 - 8 * plain), plain, plain};
    return d;
}

/* Work-items that run in step wait for each other at every escape, so only one in so many works. */
#define SPREAD 8

kernel void unescape(global const ulong *text, global const uint *escaped,
                     global jt_cl_header *header, global ulong *tape)
{
    const bool idle = get_global_id(0) % SPREAD || header->bad_words;
    const uint count = idle ? 0 : header->escaped_strings;
    const uint workers = (get_global_size(0) + SPREAD - 1) / SPREAD;
    for (uint i = get_global_id(0) / SPREAD; i < count; i += workers) {
        global ulong *const record = tape + escaped[i];
        uint at = record[1] >> 32, len = 0;
        const uint end = at + (uint)record[1];
        ulong pending = 0; /* the last len % 8 bytes, which are not yet stored */
        while (at < end) {
            const decoded d = decode_next(text, at, end);
            if (d.len == 0) {
                atomic_or(&header->bad_escapes, 1u);
                break;
            }
            const uint held = len % 8;
            pending |= d.bytes << 8 * held;
            if (held + d.len >= 8) {
                record[2 + len / 8] = pending;
                pending = d.bytes >> 1 >> (63 - 8 * held);
            }
            len += d.len;
            at += d.taken;
        }
        record[2 + len / 8] = pending; /* with the NUL */
        record[1] = len;
    }
}

/* ---- Addresses ------------------------------------------------------------------------------- */

/* Each record belongs to one slot, whose work-item mends the address in it too. */
kernel void relocate(global ulong *tape, uint slots, ulong address)
{
    for (uint slot = get_global_id(0); slot < slots; slot += get_global_size(0)) {
        const ulong word = tape[slot], tag = word & ~(TAG(1) - 1);
        const uint form = word % (1 << FORM_BITS);
        if (tag == STRING_RECORD_TAG || tag == INT64_TAG || tag == UINT64_TAG) {
            const uint at = (uint)word / 8;
            if (tag == STRING_RECORD_TAG && tape[at] == BYTES_FOLLOW)
                tape[at] = address + (at + 2) * 8UL;
            else if (tag == STRING_RECORD_TAG && tape[at + 2])
                tape[at + 2] += address;
            tape[slot] = word + address;
        } else if ((tag == ARRAY_TAG || tag == OBJECT_TAG) && form) {
            if (form == RUN_FORM)
                tape[(uint)(word >> FORM_BITS) + 1] += address;
            tape[slot] = word + address * 4;
        }
    }
}
