/* Parsing with a selection. */
#ifndef JT_PARSE_SELECTED_H
#define JT_PARSE_SELECTED_H

#include "document/doc.h"
#include "engine/engine.h"
#include "engine/picker.h"
#include "engine/scalar/scalar.h"
#include "source/source.h"

/* The core reaches these four only through a selection: see struct jt_selection. */
bool jt_produce_selected(const jt_producer *producer, const jt_text_range *range,
                         jt_segment *segment);
void jt_produce_selected_lines(const jt_producer *producer, jt_line_batch *batch);
jt_status jt_parse_selected_text(jt_doc *doc, bool terminate, jt_error *err);
jt_status jt_parse_selected_source(jt_doc *doc, jt_source *source, bool terminate, jt_error *err);

/* This many threads parse all of a text sooner than one picks from it. */
enum { JT_THREADS_BEAT_PICKER = 4 };

/* ---- selected.c. `terminate` is as for jt_doc_parse_text ------------------------------------- */

/* Parses doc->text as if the document had no selection. */
jt_status jt_parse_unselected(jt_doc *doc, bool terminate, jt_error *err);

/* The same, and then copies what is selected. Leaves doc->own_text empty if it fails. */
jt_status jt_parse_whole_and_copy(jt_doc *doc, bool condenses, bool terminate, jt_error *err);

/* Whether a picker can honour the document's options. */
bool jt_picker_has_options(const jt_doc *doc);

/* At the start of doc->text, on a tape that is started. That gets no values if it condenses. */
void jt_picker_start_on(jt_picker *p, jt_doc *doc, bool condenses);

/* Parses doc->own_text, into which a picker has condensed a text of `len` bytes. */
jt_status jt_parse_condensed(jt_doc *doc, size_t len, bool terminate, jt_error *err);

/* The picker's place, moved back to a token's start: the automaton takes the 12 of 12x. */
jt_checkpoint jt_picker_between_tokens(const jt_picker *p);

/* What the scalar kernel finds from that place on. `lacks_start` is true of a later window. */
jt_scalar_result jt_picker_ask_oracle(const jt_picker *p, bool lacks_start);

/* Gives an error in doc->text, which starts at doc->text_offset and at `start`. */
jt_status jt_refuse_selected(jt_doc *doc, jt_scalar_result result, jt_location start,
                             jt_error *err);

/* ---- selected_file.c and selected_blocks.c --------------------------------------------------- */

/*
 * Whether to start a file again, and parse it whole: `held` bytes are kept of the first `done`, or
 * are one value. To copy that much is slower. The second test keeps a short dense start from
 * deciding for a file of any size. It is also what the attempt has cost, at a few times the price
 * of a byte in a whole parse. Past the third, it is too late for a new start to gain.
 */
static inline bool jt_picking_holds_much(size_t held, size_t done, size_t file)
{
    return held > done / 5 && held > file / 256 && done < file / 4;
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
