/*
 * Now and then the automaton profiles some text, to see which successors are taken, and which of
 * the dropped values seldom change their form. Those values are then joined with their strides into
 * chains.
 */
#include "engine/automaton/table.h"

/* Profiling is slow, and making chains visits every stride, so both wait for enough text. */
#ifdef JT_TINY
enum { PROFILED_BYTES = 400, BYTES_FOR_A_STRIDE = 4, LONGEST_UNPROFILED = 2000, LEAST_VOTES = 1 };
#else
enum {
    PROFILED_BYTES = 48 << 10,
    BYTES_FOR_A_STRIDE = 2048,
    LONGEST_UNPROFILED = 32 << 20,
    LEAST_VOTES = 3
};
#endif

static void sort_successors(jt_stride *s)
{
    for (size_t i = 1; i < JT_SUCCESSORS; i++) {
        jt_stride *const successor = s->next[i];
        const uint16_t hits = s->hits[i];
        size_t to = i;
        for (; to > 0 && hits > s->hits[to - 1]; to--) {
            s->next[to] = s->next[to - 1];
            s->hits[to] = s->hits[to - 1];
        }
        s->next[to] = successor;
        s->hits[to] = hits;
    }
}

/* The successor that is taken three times in four, or NULL. */
static jt_stride *usual_successor(const jt_stride *s)
{
    unsigned others = 0;
    for (size_t i = 1; i < JT_SUCCESSORS; i++)
        others += s->hits[i];
    return s->hits[0] >= LEAST_VOTES && s->hits[0] >= 3 * others ? s->next[0] : NULL;
}

/* The stride to go on from after this one and its usual value; NULL if no chain can hold them. */
static jt_stride *after_usual_value(jt_stride *s)
{
    if (s->len == 0 || s->act == JT_NO_HOLE)
        return s->len ? s : NULL;
    if (s->act || s->votes < jt_max(LEAST_VOTES, s->passed / 8u))
        return NULL;
    return s->usual_len ? s : s->inner;
}

/* Adds bytes that must be the same. It writes a whole block, which later parts overwrite. */
static void add_exact_bytes(jt_chain *chain, size_t at, const uint8_t bytes[64])
{
    uint8_t lowest[64];
    for (size_t i = 0; i < 64; i++)
        lowest[i] = bytes[i] ^ 0x80;
    memcpy(chain->lowest + at, lowest, 64);
    memset(chain->width + at, 0x80, 64);
}

static void add_usual_form(jt_chain *chain, size_t at, const jt_stride *s)
{
    add_exact_bytes(chain, at, s->usual);
    const bool is_string = s->usual[0] == '"';
    for (uint64_t rest = s->variable; rest; rest &= rest - 1) {
        const size_t i = (size_t)__builtin_ctzll(rest);
        const bool leads_digits = rest == s->variable && (rest >> i & 2);
        const uint8_t lowest = is_string ? JT_LOWEST_PLAIN : leads_digits ? '1' : '0';
        chain->lowest[at + i] = lowest ^ 0x80;
        chain->width[at + i] = (uint8_t)((is_string ? JT_HIGHEST_PLAIN : '9') - lowest) ^ 0x80;
    }
}

/* Makes the chain that starts after `from`. False if it would be only one stride. */
static bool make_chain(jt_chain *chain, const jt_stride *from)
{
    size_t len = 0, count = 0;
    jt_stride *s = usual_successor(from);
    for (; s && count < JT_CHAIN_STRIDES; count++) {
        jt_stride *const after = after_usual_value(s);
        jt_stride *const next = after ? usual_successor(after) : NULL;
        const size_t value = s->act ? 0 : s->usual_len;
        if (!next || len + s->len + value + 64 > (size_t)64 * JT_CHAIN_BLOCKS)
            break;
        add_exact_bytes(chain, len, s->text);
        if (value)
            add_usual_form(chain, len + s->len, s);
        len += s->len + value;
        chain->after[count] = after;
        chain->ends[count] = (uint16_t)len;
        s = next;
    }
    if (count == 0)
        return false;
    if (len + 64 < sizeof chain->lowest) /* so that all of the last block is set */
        add_exact_bytes(chain, (len + 63) / 64 * 64, s->text);
    add_exact_bytes(chain, len, s->text);
    const size_t last_byte = len + 63 - (size_t)__builtin_clzll(s->mask);
    chain->last_block = (uint32_t)(last_byte / 64 * 64);
    chain->last_mask = UINT64_MAX >> (63 - last_byte % 64);
    chain->skip = (uint32_t)len;
    chain->last = s;
    for (size_t block = 0, i = 0; block < JT_CHAIN_BLOCKS; block++) {
        chain->values_before[block] = (uint8_t)i;
        for (chain->value_ends[block] = 0; i < count && chain->ends[i] / 64 == block; i++)
            chain->value_ends[block] |= (uint64_t)1 << chain->ends[i] % 64;
    }
    return true;
}

void jt_automaton_profile(jt_automaton *a)
{
    jt_stride *const end = a->strides + a->stride_count;
    if (!a->is_profiling) {
        const size_t due = PROFILED_BYTES + BYTES_FOR_A_STRIDE * a->stride_count;
        a->is_profiling = a->bytes >= due;
        a->next_profile = a->is_profiling ? a->bytes + PROFILED_BYTES : due;
        for (jt_stride *s = a->strides; a->is_profiling && s < end; s++) {
            memset(s->hits, 0, sizeof s->hits);
            s->votes = s->passed = 0;
        }
        return;
    }
    a->is_profiling = false;
    a->next_profile = a->bytes + jt_min(8 * a->bytes, LONGEST_UNPROFILED);
    a->chain_count = 0;
    for (jt_stride *s = a->strides; s < end; s++) {
        sort_successors(s);
        s->steady_len = s->len_votes >= 2 * LEAST_VOTES ? s->last_len : 0;
    }
    for (jt_stride *s = a->strides; s < end; s++) {
        jt_chain *const chain = &a->chains[a->chain_count];
        s->chain = a->chain_count < a->capacity / 2 && make_chain(chain, s) ? chain : NULL;
        a->chain_count += s->chain != NULL;
    }
}
