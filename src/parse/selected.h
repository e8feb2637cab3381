/* Parsing with a selection. */
#ifndef JT_PARSE_SELECTED_H
#define JT_PARSE_SELECTED_H

#include "document/doc.h"
#include "engine/picker.h"
#include "source/source.h"

/* Sets the functions through which the core reaches this code. */
void jt_selection_set_routes(jt_selection *selection);

/*
 * Takes a picker that condenses through all of a regular file in UTF-8, whose position stays.
 * False, with no word of why, at a fault or any other trouble. The document has no allocator and no
 * limit.
 */
bool jt_pick_on_threads(jt_picker *p, const jt_doc *doc, const jt_source *source, size_t threads);

#endif
