/* What explain.c, which finds violations, and violations.c, which words them, share. */
#ifndef JT_SCHEMA_EXPLAINER_H
#define JT_SCHEMA_EXPLAINER_H

#include "schema/validator.h"

/* How a frame's value is reached from that of the frame below. */
typedef enum jt_way { JT_SAME_VALUE, JT_BY_KEY, JT_BY_INDEX, JT_KEY_ITSELF } jt_way;

/* A frame: a subschema that must hold for a value. All frames together give the way to that value.
 */
typedef struct jt_explained {
    const jt_schema_rule *rule; /* the one at hand; NULL after the last */
    const uint64_t *slot;
    jt_way way;
    size_t index;
    const jt_instruction *program;
    size_t earlier;     /* the violations that were found before it */
    size_t child, part; /* how far the rule has come */
    bool is_matched;    /* a pattern has matched that child's key */
} jt_explained;

typedef struct jt_explainer {
    jt_validator *v;
    size_t most;
    jt_arena texts;
} jt_explainer;

/* Each adds a violation by the value of the top frame, unless `failure` is set. */

/* `successes` is the number of branches that hold, or of elements that "contains" has found. */
void jt_report_rule(jt_explainer *e, const jt_schema_rule *rule, size_t successes);
void jt_report_missing_key(jt_explainer *e, const jt_schema_rule *rule, jt_str key);
void jt_report_tag(jt_explainer *e, const jt_schema_rule *rule, const jt_choice *choice);
void jt_report_repeated_key(jt_explainer *e);
void jt_report_unexplained(jt_explainer *e);

#endif
