/* From a tape, with spans, to json-c's objects. */
#ifndef JT_JSON_C_TREE_H
#define JT_JSON_C_TREE_H

#include "../shim/attempt.h"
#include "calls.h"

/*
 * What a tokener of this depth would make of the attempt's value: NULL for a JSON null. False if
 * that is in doubt, or memory is short.
 */
bool jt_json_c_tree(const jt_shim_attempt *attempt, int depth, json_object **tree);

#endif
