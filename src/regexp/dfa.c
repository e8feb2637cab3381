/* The subset construction: a row stands for the set of states that a text has entered. */
#include "regexp/regexp.h"

#include "os/grow.h"
#include "regexp/round.h"

#ifdef JT_TINY
enum { DFA_MAX_ROWS = 5 };
#else
enum { DFA_MAX_ROWS = 320 };
#endif
enum { DFA_MAX_STATES = 1024, END_COLUMN = 0, NOT_ASCII_COLUMN = 1, FIRST_ASCII_COLUMN = 2 };
_Static_assert(JT_DFA_FIRST_ROW + DFA_MAX_ROWS * (FIRST_ASCII_COLUMN + 128) <= UINT16_MAX,
               "a cell can hold the offset of any row");

typedef struct dfa_builder {
    jt_dfa *dfa;
    jt_regexp_round round;
    size_t columns, rows;
    uint8_t byte_of[FIRST_ASCII_COLUMN + 128]; /* one of the bytes of each column */
    size_t set_words;
    uint64_t *sets; /* a bit for each state, for each row, and for one more as scratch */
} dfa_builder;

typedef struct ascii_set {
    uint64_t bits[2];
} ascii_set;

/* Splits the ASCII bytes into sets, until each state takes all of a set or none of it. */
static void find_dfa_columns(dfa_builder *b, const jt_regexp *regexp)
{
    ascii_set sets[128] = {{{UINT64_MAX, UINT64_MAX}}};
    size_t count = 1;
    for (size_t i = 0; i < regexp->state_count; i++) {
        const jt_regexp_state state = regexp->states[i];
        uint64_t taken[2] = {0, 0};
        if (state.kind == JT_REGEXP_CLASS)
            memcpy(taken, regexp->classes[state.operand].ascii, sizeof taken);
        else if (state.kind == JT_REGEXP_CHARACTER && state.operand < 128)
            taken[state.operand / 64] = (uint64_t)1 << state.operand % 64;
        for (size_t j = count; j-- > 0; b->round.work--) {
            const ascii_set in = {{sets[j].bits[0] & taken[0], sets[j].bits[1] & taken[1]}};
            const ascii_set out = {{sets[j].bits[0] & ~taken[0], sets[j].bits[1] & ~taken[1]}};
            if ((in.bits[0] | in.bits[1]) && (out.bits[0] | out.bits[1])) {
                sets[count++] = in;
                sets[j] = out;
            }
        }
    }
    b->columns = FIRST_ASCII_COLUMN + count;
    memset(b->dfa->column_of, NOT_ASCII_COLUMN, sizeof b->dfa->column_of);
    for (uint8_t byte = 0; byte < 128; byte++) {
        size_t j = 0;
        while (!(sets[j].bits[byte / 64] >> byte % 64 & 1))
            j++;
        b->dfa->column_of[byte] = (uint8_t)(FIRST_ASCII_COLUMN + j);
        b->byte_of[FIRST_ASCII_COLUMN + j] = byte;
    }
}

/* Enters the states of a row, and the first, as a match may begin anywhere. Row 0 is the start. */
static bool dfa_row_accepts(dfa_builder *b, size_t row, bool at_end)
{
    b->round.number++;
    jt_regexp_enter(&b->round, 0);
    for (size_t word = 0; word < b->set_words; word++)
        for (uint64_t bits = b->sets[row * b->set_words + word]; bits; bits &= bits - 1)
            jt_regexp_enter(&b->round, (uint32_t)(64 * word) + (uint32_t)__builtin_ctzll(bits));
    return jt_regexp_follow(&b->round, row == 0, at_end, NULL);
}

/* The cell for the states that the waiting ones lead to with this byte. Adds their row at need. */
static uint16_t dfa_cell_after(dfa_builder *b, uint8_t byte)
{
    jt_regexp_round *const r = &b->round;
    uint64_t *const set = memset(b->sets + b->rows * b->set_words, 0, b->set_words * sizeof *set);
    for (jt_regexp_advance(r, byte); r->entered > 0;) {
        const uint32_t state = r->cells[--r->entered].entered;
        set[state / 64] |= (uint64_t)1 << state % 64;
    }
    size_t row = 1;
    while (row < b->rows &&
           (b->sets[row * b->set_words] != set[0] ||
            memcmp(b->sets + row * b->set_words, set, b->set_words * sizeof *set) != 0))
        row++;
    r->work -= (int64_t)(row + r->waiting);
    if (row == DFA_MAX_ROWS)
        return JT_DFA_NO_ANSWER;
    b->rows += row == b->rows;
    return (uint16_t)(JT_DFA_FIRST_ROW + row * b->columns);
}

/* Fills the rows in turn. `row_cells` gets the cell that leads to each: an answer or an offset. */
static bool fill_dfa_rows(dfa_builder *b, jt_heap *heap, uint16_t *row_cells)
{
    jt_dfa *const dfa = b->dfa;
    size_t row = 0;
    for (; row < b->rows && b->round.work > 0; row++) {
        const size_t offset = JT_DFA_FIRST_ROW + row * b->columns;
        if (offset + b->columns > dfa->cell_capacity) {
            uint16_t *const grown =
                jt_grow_exactly(heap, dfa->cells, NULL, sizeof *grown, &dfa->cell_capacity,
                                jt_next_capacity(dfa->cell_capacity, offset + b->columns));
            if (!grown)
                return false;
            dfa->cells = grown;
        }
        uint16_t *const cells = memset(dfa->cells + offset, 0, b->columns * sizeof *cells);
        const bool accepts_at_end = dfa_row_accepts(b, row, true);
        cells[END_COLUMN] = accepts_at_end ? JT_DFA_MATCH : JT_DFA_NO_MATCH;
        if (dfa_row_accepts(b, row, false))
            row_cells[row] = JT_DFA_MATCH;
        else if (b->round.waiting == 0 && !accepts_at_end)
            row_cells[row] = JT_DFA_NO_MATCH;
        else
            row_cells[row] = (uint16_t)offset;
        for (size_t i = FIRST_ASCII_COLUMN; row_cells[row] == offset && i < b->columns; i++)
            cells[i] = dfa_cell_after(b, b->byte_of[i]);
    }
    for (size_t i = JT_DFA_FIRST_ROW; i < JT_DFA_FIRST_ROW + row * b->columns; i++)
        if (dfa->cells[i] >= JT_DFA_FIRST_ROW)
            dfa->cells[i] = row_cells[(size_t)(dfa->cells[i] - JT_DFA_FIRST_ROW) / b->columns];
    dfa->start = row_cells[0];
    return true;
}

bool jt_dfa_build(jt_dfa *dfa, const jt_regexp *regexp, jt_heap *heap, int64_t *work)
{
    if (regexp->has_conditions || regexp->state_count > DFA_MAX_STATES || *work <= 0)
        return true;
    dfa_builder b = {dfa, .rows = 1, .set_words = regexp->state_count / 64 + 1};
    const size_t words = (DFA_MAX_ROWS + 1) * b.set_words;
    const size_t size = words * sizeof *b.sets + regexp->state_count * sizeof(jt_regexp_cell);
    b.sets = jt_heap_allocate(heap, size);
    if (!b.sets)
        return false;
    memset(b.sets, 0, size);
    b.round = (jt_regexp_round){regexp, regexp->states, (jt_regexp_cell *)(b.sets + words),
                                .work = *work};
    uint16_t row_cells[DFA_MAX_ROWS] = {JT_DFA_NO_ANSWER};
    find_dfa_columns(&b, regexp);
    const bool is_built = fill_dfa_rows(&b, heap, row_cells);
    *work = b.round.work;
    jt_heap_release(heap, b.sets, size);
    return is_built;
}
