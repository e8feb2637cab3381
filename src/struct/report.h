/* Wording a jt_struct_error. Each function takes a NULL `err`, and returns the status. */
#ifndef JT_STRUCT_REPORT_H
#define JT_STRUCT_REPORT_H

#include "struct/path.h"
#include "tape/arena.h"

typedef struct jt_fault {
    jt_status status;
    const jt_struct_path *path; /* NULL for the whole value */
    jt_value value;             /* what decoding found, or the object that lacks it */
    bool is_absent;
    const jt_wide *number; /* what encoding found in an integer or a count, or NULL */
} jt_fault;

static inline jt_status jt_report_success(jt_struct_error *err)
{
    if (err) {
        err->status = JT_OK;
        err->place_len = 0;
        err->value = (jt_value){NULL, NULL};
        memcpy(err->message, "ok", sizeof "ok");
        err->line = err->column = 0;
        err->pointer = (jt_str){NULL, 0};
    }
    return JT_OK;
}

jt_status jt_report_cause(jt_struct_error *err, jt_fault fault, const char *cause);

/* The cause says what is expected of a whole field, or of one of its values, and what was found. */
jt_status jt_report_field(jt_struct_error *err, jt_fault fault, const jt_field *field);
jt_status jt_report_element(jt_struct_error *err, jt_fault fault, const jt_storage *storage);

/* Names the field that has the fault, unless `culprit` is NULL. */
jt_status jt_report_faulty_table(jt_struct_error *err, const jt_struct_path *path,
                                 const char *fault, const jt_field *culprit);

/* A failed parse. */
jt_status jt_report_parse(jt_struct_error *err, const jt_error *cause);

/* Adds the whole pointer to a report, if the arena has room for it. */
void jt_report_pointer(jt_struct_error *err, const jt_struct_path *path, jt_arena *arena);

#endif
