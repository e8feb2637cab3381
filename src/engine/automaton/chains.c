/*
 * Now and then the automaton watches a stretch of text, to see which ways are taken, and which of
 * the values that it passes seldom change their form. Those are then joined with their strides into
 * chains.
 */
#include "engine/automaton/table.h"

/* Watching is slow, and making the chains visits every stride. So they wait until they can pay. */
#ifdef JT_TINY
enum { WATCHED_BYTES = 400, BYTES_FOR_A_STRIDE = 4, LONGEST_UNWATCHED = 2000, LEAST_VOTES = 1 };
#else
enum {
    WATCHED_BYTES = 48 << 10,
    BYTES_FOR_A_STRIDE = 2048,
    LONGEST_UNWATCHED = 32 << 20,
    LEAST_VOTES = 3
};
#endif

static void sort_ways(jt_stride *s)
{
    for (size_t i = 1; i < JT_STRIDE_WAYS; i++) {
        jt_stride *const way = s->next[i];
        const uint16_t hits = s->hits[i];
        size_t to = i;
        for (; to > 0 && hits > s->hits[to - 1]; to--) {
            s->next[to] = s->next[to - 1];
            s->hits[to] = s->hits[to - 1];
        }
        s->next[to] = way;
        s->hits[to] = hits;
    }
}

/* The way that is taken three times in four, or NULL. */
static jt_stride *usual_way(const jt_stride *s)
{
    unsigned others = 0;
    for (size_t i = 1; i < JT_STRIDE_WAYS; i++)
        others += s->hits[i];
    return s->hits[0] >= LEAST_VOTES && s->hits[0] >= 3 * others ? s->next[0] : NULL;
}

/* The stride that leaves the state after this one's usual value. NULL if it cannot be in a chain.
 */
static jt_stride *after_usual_value(jt_stride *s)
{
    if (s->len == 0 || s->act == JT_NO_HOLE)
        return s->len ? s : NULL;
    if (s->act || s->votes < jt_max(LEAST_VOTES, s->passed / 8u))
        return NULL;
    return s->usual_len ? s : s->inner;
}

/* Adds bytes that must be the same. It writes a whole block, which later parts overwrite. */
static void add_exact_bytes(jt_chain *r, size_t at, const uint8_t bytes[64])
{
    uint8_t lowest[64];
    for (size_t i = 0; i < 64; i++)
        lowest[i] = bytes[i] ^ 0x80;
    memcpy(r->lowest + at, lowest, 64);
    memset(r->width + at, 0x80, 64);
}

static void add_usual_form(jt_chain *r, size_t at, const jt_stride *s)
{
    add_exact_bytes(r, at, s->usual);
    const bool is_string = s->usual[0] == '"';
    for (uint64_t rest = s->loose; rest; rest &= rest - 1) {
        const size_t i = (size_t)__builtin_ctzll(rest);
        const bool leads_digits = rest == s->loose && (rest >> i & 2);
        const uint8_t lowest = is_string ? JT_LOWEST_PLAIN : leads_digits ? '1' : '0';
        r->lowest[at + i] = lowest ^ 0x80;
        r->width[at + i] = (uint8_t)((is_string ? JT_HIGHEST_PLAIN : '9') - lowest) ^ 0x80;
    }
}

/* False if it would be no more than one stride. */
static bool make_chain(jt_chain *r, const jt_stride *from)
{
    size_t len = 0, count = 0;
    jt_stride *s = usual_way(from);
    for (; s && count < JT_CHAIN_STRIDES; count++) {
        jt_stride *const after = after_usual_value(s), *const next =
                                                           after ? usual_way(after) : NULL;
        const size_t value = s->act ? 0 : s->usual_len;
        if (!next || len + s->len + value + 64 > (size_t)64 * JT_CHAIN_BLOCKS)
            break;
        add_exact_bytes(r, len, s->text);
        if (value)
            add_usual_form(r, len + s->len, s);
        len += s->len + value;
        r->after[count] = after;
        r->ends[count] = (uint16_t)len;
        s = next;
    }
    if (count == 0)
        return false;
    if (len + 64 < sizeof r->lowest) /* so that all of the last block is set */
        add_exact_bytes(r, (len + 63) / 64 * 64, s->text);
    add_exact_bytes(r, len, s->text);
    const size_t last_byte = len + 63 - (size_t)__builtin_clzll(s->mask);
    r->whole = (uint32_t)(last_byte / 64 * 64);
    r->last_mask = UINT64_MAX >> (63 - last_byte % 64);
    r->skip = (uint32_t)len;
    r->last = s;
    for (size_t block = 0, i = 0; block < JT_CHAIN_BLOCKS; block++) {
        r->values_before[block] = (uint8_t)i;
        for (r->value_ends[block] = 0; i < count && r->ends[i] / 64 == block; i++)
            r->value_ends[block] |= (uint64_t)1 << r->ends[i] % 64;
    }
    return true;
}

void jt_automaton_watch(jt_automaton *a)
{
    jt_stride *const end = a->strides + a->stride_count;
    if (!a->is_watching) {
        const size_t due = WATCHED_BYTES + BYTES_FOR_A_STRIDE * a->stride_count;
        a->is_watching = a->bytes >= due;
        a->next_watch = a->is_watching ? a->bytes + WATCHED_BYTES : due;
        for (jt_stride *s = a->strides; a->is_watching && s < end; s++) {
            memset(s->hits, 0, sizeof s->hits);
            s->votes = s->passed = 0;
        }
        return;
    }
    a->is_watching = false;
    a->next_watch = a->bytes + jt_min(8 * a->bytes, LONGEST_UNWATCHED);
    a->chain_count = 0;
    for (jt_stride *s = a->strides; s < end; s++) {
        sort_ways(s);
        s->steady_len = s->len_votes >= 2 * LEAST_VOTES ? s->last_len : 0;
    }
    for (jt_stride *s = a->strides; s < end; s++) {
        jt_chain *const r = &a->chains[a->chain_count];
        s->chain = a->chain_count < a->capacity / 2 && make_chain(r, s) ? r : NULL;
        a->chain_count += s->chain != NULL;
    }
}
