/* Parsing with a selection. */
#ifndef JT_PARSE_SELECTED_H
#define JT_PARSE_SELECTED_H

#include "document/doc.h"
#include "engine/picker.h"
#include "source/source.h"

/* Sets the functions through which the core reaches this code. */
void jt_selection_set_routes(jt_selection *selection);

typedef enum jt_shared_picking {
    JT_PICKED_ALL,
    JT_PICKING_FAILED,    /* at a fault, or any other trouble; with no word of why */
    JT_PICKING_KEEPS_MUCH /* so it has stopped: one thread would have to copy all that */
} jt_shared_picking;

/*
 * Takes a picker that condenses through a regular file in UTF-8, whose position stays. The document
 * has no allocator and no limit.
 */
jt_shared_picking jt_pick_on_threads(jt_picker *p, const jt_doc *doc, const jt_source *source,
                                     size_t threads);

#endif
