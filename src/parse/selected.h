/* Parsing with a selection. */
#ifndef JT_PARSE_SELECTED_H
#define JT_PARSE_SELECTED_H

#include "document/doc.h"
#include "engine/picker.h"
#include "source/source.h"

/* Sets the functions through which the core reaches this code. */
void jt_selection_set_routes(jt_selection *selection);

/*
 * Whether to start a file again, and parse it whole: `held` bytes are kept of the first `done`, or
 * are one value. To copy that much is slower. The second test keeps a dense start from deciding for
 * a file of any size, and the third keeps the work that is lost small.
 */
static inline bool jt_picking_holds_much(size_t held, size_t done, size_t file)
{
    return held > done / 5 && held > file / 32 && done < file / 4;
}

typedef enum jt_picking_outcome {
    JT_PICKED_ALL,
    JT_PICKING_FAILED,    /* at a fault, or any other trouble; with no word of why */
    JT_PICKING_HOLDS_MUCH /* by jt_picking_holds_much */
} jt_picking_outcome;

/*
 * Takes a picker that condenses through a regular file in UTF-8, whose position stays. The document
 * has no allocator and no limit.
 */
jt_picking_outcome jt_pick_on_threads(jt_picker *p, const jt_doc *doc, const jt_source *source,
                                      size_t threads);

#endif
