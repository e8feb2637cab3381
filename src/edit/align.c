/*
 * Matching the elements of two sequences in order, for a diff, in nearly linear time.
 *
 * The common start and end match as they are. Of the rest, what the other sequence lacks is set
 * aside, and Myers's greedy search finds the fewest insertions and removals among the others. Where
 * those are too many it commits to the path that got furthest, and starts again from there.
 */
#include "edit/change.h"

#include "os/platform.h"

#ifdef JT_TINY
enum { MOST_EDITS_A_SEARCH = 2 };
#else
enum { MOST_EDITS_A_SEARCH = 128 };
#endif

/* ---- The table ------------------------------------------------------------------------------- */

typedef struct word_cell {
    uint64_t word;
    size_t number;
} word_cell;

#define FIXED_MULTIPLIER 0x9E3779B97F4A7C15u

jt_status jt_word_table_clear(jt_word_table *table, size_t count)
{
    enum { FEW_WORDS = 256 };
    size_t cells = 2;
    for (table->shift = 63; cells < 2 * count; cells *= 2)
        table->shift--;
    if (count > FEW_WORDS && table->multiplier == FIXED_MULTIPLIER)
        table->multiplier = jt_hash_seed_new().k0 | 1;
    table->cells.count = 0;
    const jt_status status = jt_stack_reserve(&table->cells, cells);
    if (!status)
        memset(table->cells.entries, 0, (table->cells.count = cells) * sizeof(word_cell));
    return status;
}

size_t *jt_word_table_at(jt_word_table *table, uint64_t word)
{
    word_cell *const cells = (void *)table->cells.entries;
    const uint64_t product = word * table->multiplier;
    size_t i = (size_t)((product ^ product >> 32) * FIXED_MULTIPLIER >> table->shift);
    while (cells[i].number && cells[i].word != word)
        i = (i + 1) & (table->cells.count - 1);
    cells[i].word = word;
    return &cells[i].number;
}

/* ---- The search ------------------------------------------------------------------------------ */

typedef struct shared_element {
    uint64_t hash;
    size_t index;
} shared_element;

typedef struct shared_elements {
    const shared_element *a, *b;
    jt_index_pair count;
} shared_elements;

#define UNREACHED SIZE_MAX

/*
 * The trace has a row for each number of edits, with an entry for each number of removals among
 * them: how many elements of `a` the furthest such path passes, or UNREACHED.
 */
static size_t *trace_row(const jt_aligner *aligner, size_t edits)
{
    return (size_t *)(void *)aligner->trace.entries + edits * (edits + 1) / 2;
}

/* Where that path stands in `a` just after its last edit, and whether that is a removal. */
static size_t after_last_edit(const jt_aligner *aligner, jt_index_pair count, size_t edits,
                              size_t removals, bool *removes)
{
    *removes = false;
    if (edits == 0)
        return 0;
    const size_t *const row = trace_row(aligner, edits - 1);
    const size_t by_removal =
        removals > 0 && row[removals - 1] < count.a ? row[removals - 1] + 1 : UNREACHED;
    const bool may_insert = removals < edits && row[removals] != UNREACHED &&
                            row[removals] + edits - 2 * removals <= count.b;
    *removes = !may_insert || (by_removal != UNREACHED && by_removal > row[removals]);
    return *removes ? by_removal : row[removals];
}

/* Adds the matches along a path of the trace. */
static void follow_trace(jt_aligner *aligner, shared_elements s, size_t edits, size_t removals)
{
    jt_index_pair *const matches = (void *)aligner->matches.entries;
    size_t at = aligner->matches.count += trace_row(aligner, edits)[removals] - removals;
    for (size_t e = edits + 1; e-- > 0;) {
        bool removes;
        const size_t start = after_last_edit(aligner, s.count, e, removals, &removes);
        for (size_t i = trace_row(aligner, e)[removals]; i-- > start;)
            matches[--at] = (jt_index_pair){s.a[i].index, s.b[i + e - 2 * removals].index};
        removals -= removes;
    }
}

/* Matches a start of both sequences, and returns its length in each. */
static jt_index_pair match_some(jt_aligner *aligner, shared_elements s)
{
    for (size_t edits = 0;; edits++) {
        jt_index_pair furthest = {0, 0};
        size_t best = 0;
        for (size_t removals = 0; removals <= edits; removals++) {
            bool removes;
            size_t i = after_last_edit(aligner, s.count, edits, removals, &removes);
            if (i != UNREACHED) {
                size_t j = i + edits - 2 * removals;
                for (; i < s.count.a && j < s.count.b && s.a[i].hash == s.b[j].hash; j++)
                    i++;
                if (i + j > furthest.a + furthest.b) {
                    furthest = (jt_index_pair){i, j};
                    best = removals;
                }
            }
            trace_row(aligner, edits)[removals] = i;
        }
        if (edits == MOST_EDITS_A_SEARCH || furthest.a + furthest.b == s.count.a + s.count.b) {
            follow_trace(aligner, s, edits, best);
            return furthest;
        }
    }
}

static uint64_t hash_at(jt_sequence s, size_t i)
{
    return s.first[i * s.stride];
}

/* Matches what lies from `start` to the end of both sequences. */
static jt_status match_middle(jt_aligner *aligner, const jt_sequence both[2], size_t start)
{
    const size_t total = both[0].count + both[1].count - 2 * start;
    const size_t rows = jt_min(total, MOST_EDITS_A_SEARCH) + 1;
    aligner->shared.count = 0;
    jt_status status = jt_word_table_clear(&aligner->table, total);
    if (status || (status = jt_stack_reserve(&aligner->shared, total)) ||
        (status = jt_stack_reserve(&aligner->trace, rows * (rows + 1) / 2)))
        return status;

    enum { IN_BOTH = 3 };
    size_t counts[2] = {0, 0};
    for (size_t side = 0; side < 2; side++)
        for (size_t i = start; i < both[side].count; i++)
            *jt_word_table_at(&aligner->table, hash_at(both[side], i)) |= side + 1;
    for (size_t side = 0; side < 2; side++)
        for (size_t i = start; i < both[side].count; i++) {
            const shared_element element = {hash_at(both[side], i), i};
            if (*jt_word_table_at(&aligner->table, element.hash) == IN_BOTH) {
                *(shared_element *)jt_stack_push(&aligner->shared) = element;
                counts[side]++;
            }
        }

    const shared_element *const first = (const void *)aligner->shared.entries;
    shared_elements s = {first, first + counts[0], {counts[0], counts[1]}};
    while (s.count.a > 0 && s.count.b > 0) {
        const jt_index_pair passed = match_some(aligner, s);
        s = (shared_elements){
            s.a + passed.a, s.b + passed.b, {s.count.a - passed.a, s.count.b - passed.b}};
    }
    return JT_OK;
}

static void add_match(jt_aligner *aligner, size_t a, size_t b)
{
    *(jt_index_pair *)jt_stack_push(&aligner->matches) = (jt_index_pair){a, b};
}

jt_status jt_align(jt_aligner *aligner, jt_sequence a, jt_sequence b)
{
    const size_t count = a.count;
    aligner->matches.count = 0;
    jt_status status = jt_stack_reserve(&aligner->matches, jt_min(a.count, b.count));
    if (status)
        return status;
    size_t start = 0;
    for (; start < a.count && start < b.count && hash_at(a, start) == hash_at(b, start); start++)
        add_match(aligner, start, start);
    while (start < a.count && start < b.count &&
           hash_at(a, a.count - 1) == hash_at(b, b.count - 1)) {
        a.count--;
        b.count--;
    }
    if (start < a.count && start < b.count)
        status = match_middle(aligner, (const jt_sequence[]){a, b}, start);
    while (a.count < count)
        add_match(aligner, a.count++, b.count++);
    return status;
}

void jt_aligner_init(jt_aligner *aligner, jt_pool *pool)
{
    jt_stack_init(&aligner->matches, pool, sizeof(jt_index_pair));
    jt_stack_init(&aligner->table.cells, pool, sizeof(word_cell));
    jt_stack_init(&aligner->shared, pool, sizeof(shared_element));
    jt_stack_init(&aligner->trace, pool, sizeof(size_t));
    aligner->table.multiplier = FIXED_MULTIPLIER;
}

void jt_aligner_free(jt_aligner *aligner)
{
    jt_stack_free(&aligner->matches);
    jt_stack_free(&aligner->table.cells);
    jt_stack_free(&aligner->shared);
    jt_stack_free(&aligner->trace);
}
