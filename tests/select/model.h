/* Random paths, and a plain reading of <jtape/select.h> to hold the library to. */
#ifndef TESTS_SELECT_MODEL_H
#define TESTS_SELECT_MODEL_H

#include "jtape/select.h"
#include "jtape/stream.h"
#include "support/rng.h"
#include "support/text.h"

enum { MOST_PATHS = 5, MOST_STEPS = 6 };

typedef struct model_step {
    enum { BY_NAME, BY_INDEX, BY_WILDCARD } kind;
    text name;
    size_t index;
} model_step;

typedef struct model {
    struct model_path {
        model_step steps[MOST_STEPS];
        size_t count;
    } paths[MOST_PATHS];
    size_t count;
    text written; /* all the paths, for a message */
    jt_selection *selection;
} model;

/* Makes up paths that mostly lead somewhere in `root`, which may be missing, and compiles them. */
void model_start(model *m, rng *r, jt_value root);
void model_free(model *m);

/*
 * These return NULL if the library agrees with a whole parse and a pruning, or else what differs.
 * `opt` has no selection, and `doc` has those options and the model's.
 */
const char *model_check_parse(const model *m, jt_doc *doc, jt_str json, const jt_options *opt);

/* Through a read function that gives up to `most` bytes at a time. */
const char *model_check_file(const model *m, jt_doc *doc, jt_str json, const jt_options *opt,
                             size_t most);

/* As lines, or as the children at `elements`. Adds the records that the automaton took. */
const char *model_check_stream(const model *m, jt_str json, jt_stream_options opt,
                               size_t *by_automaton);

#endif
