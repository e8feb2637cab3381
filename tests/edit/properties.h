/*
 * What must hold of jt_diff and JT_WRITE_KEEP_TEXT on any input, for the tests and the fuzz
 * targets. A check returns NULL, or says what is wrong.
 */
#ifndef TESTS_EDIT_PROPERTIES_H
#define TESTS_EDIT_PROPERTIES_H

#include "jtape/edit.h"
#include "support/rng.h"

/* Replaces, adds, removes, copies or moves one value. */
void edit_at_random(rng *r, jt_doc *doc);

/* The patch turns a copy of `from` into `to`, and is empty just if they are equal. */
const char *check_diff(jt_value from, jt_value to);

/*
 * If the text parses under `flags`: strews gaps into it, and checks that it is written as it is,
 * that one new value changes only its own bytes, and that after any edits it parses to the result.
 */
const char *check_kept_text(rng *r, const char *json, size_t len, uint32_t flags);

#endif
