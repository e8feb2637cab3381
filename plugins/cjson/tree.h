/* From a tape to cJSON's items. */
#ifndef JT_CJSON_TREE_H
#define JT_CJSON_TREE_H

#include "../shim/attempt.h"
#include "calls.h"

/* cJSON may take such a number in pieces, and to parse all of it for each would be quadratic. */
bool jt_cjson_begins_with_long_number(jt_str text);

/* What cJSON would make of the attempt's value. NULL if that is in doubt, or memory is short. */
cJSON *jt_cjson_tree(const jt_shim_attempt *attempt);

#endif
