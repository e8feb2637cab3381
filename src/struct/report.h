/* Wording a jt_struct_error. Each function takes a NULL `err`, and returns the status. */
#ifndef JT_STRUCT_REPORT_H
#define JT_STRUCT_REPORT_H

#include "struct/field.h"

/* The way down to a value, on the C stack, innermost step first. NULL is the whole value. */
typedef struct jt_trail {
    const struct jt_trail *outer;
    const char *key; /* NULL for an element */
    size_t key_len;
    size_t index;
} jt_trail;

typedef struct jt_fault {
    jt_status status;
    const jt_trail *trail;
    jt_value value;
} jt_fault;

jt_status jt_report_success(jt_struct_error *err);

jt_status jt_report_cause(jt_struct_error *err, jt_fault fault, const char *cause);

/* The cause says what is expected of a whole field, or of one of its elements. */
jt_status jt_report_field(jt_struct_error *err, jt_fault fault, const jt_field *field);
jt_status jt_report_element(jt_struct_error *err, jt_fault fault, const jt_storage *storage);

jt_status jt_report_faulty_table(jt_struct_error *err, const jt_trail *trail);

#endif
