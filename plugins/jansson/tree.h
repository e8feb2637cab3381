/* From a tape to Jansson's values. */
#ifndef JT_JANSSON_TREE_H
#define JT_JANSSON_TREE_H

#include "../shim/attempt.h"
#include "calls.h"

/* Whether the program has set its own allocator. */
bool jt_jansson_has_hooks(void);

/* What Jansson would make of the attempt's value. NULL if it might refuse, or memory is short. */
json_t *jt_jansson_tree(const jt_shim_attempt *attempt, size_t flags);

#endif
