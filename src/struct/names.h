/*
 * A hash table of a table's keys or of an enum's names. Input only looks things up, so it cannot
 * lengthen a chain, and a plain hash will do.
 */
#ifndef JT_STRUCT_NAMES_H
#define JT_STRUCT_NAMES_H

#include "base/compiler.h"
#include "jtape.h"

/* A name's length and its first and last eight bytes: all of it, up to sixteen. */
typedef struct jt_name_print {
    uint64_t head, tail;
    size_t len;
} jt_name_print;

typedef struct jt_name_cell {
    jt_name_print print;
    const char *text; /* NULL if the cell is free */
    size_t value;
} jt_name_cell;

/* At most a quarter of the cells are taken. */
typedef struct jt_names {
    jt_name_cell *cells;
    size_t mask;
} jt_names;

/* Reads eight bytes even of a shorter name. It has no branch, since lengths are hard to predict. */
JT_ALWAYS_INLINE jt_name_print jt_name_print_of(jt_str name)
{
    const size_t first_part = jt_min(name.len, 8);
    const uint64_t kept = ~(UINT64_MAX << 4 * first_part << 4 * first_part);
    return (jt_name_print){jt_load64(name.ptr) & kept,
                           jt_load64(name.ptr + name.len - first_part) & kept, name.len};
}

JT_ALWAYS_INLINE uint64_t jt_name_hash(jt_name_print print)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    const uint64_t mixed = (print.head + print.len) * odd ^ print.tail;
    return (mixed ^ mixed >> 32) * odd;
}

/* The cell with this name, or the free one where it belongs. */
JT_ALWAYS_INLINE jt_name_cell *jt_names_probe(const jt_names *names, jt_name_print print,
                                              const char *text)
{
    for (size_t i = jt_name_hash(print) >> 40;; i++) {
        jt_name_cell *const cell = &names->cells[i & names->mask];
        const uint64_t difference = (cell->print.head ^ print.head) |
                                    (cell->print.tail ^ print.tail) | (cell->print.len ^ print.len);
        if (!cell->text ||
            (!difference && (print.len <= 16 || memcmp(cell->text, text, print.len) == 0)))
            return cell;
    }
}

#endif
