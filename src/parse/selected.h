/* Parsing with a selection. */
#ifndef JT_PARSE_SELECTED_H
#define JT_PARSE_SELECTED_H

#include "engine/selection.h"

/* Sets the functions through which the core reaches this code. */
void jt_selection_set_routes(jt_selection *selection);

#endif
