/* The comparison of a JSON Patch "test". */
#ifndef JT_EDIT_EQUAL_H
#define JT_EDIT_EQUAL_H

#include "edit/change.h"
#include "edit/spellings.h"

/*
 * jt_equal for `found`, a value of the document being changed. That may be far larger than what it
 * equals, through hidden members and long numbers, and a patch may test it again and again. So this
 * keeps what it learns, and its time is amortised linear in `expected`.
 */
jt_status jt_change_test(jt_change *change, jt_spellings *known, jt_value expected, jt_value found,
                         bool *out);

#endif
