/* From one value to one member that is not a struct. A NULL member means only to check. */
#ifndef JT_STRUCT_CONVERT_H
#define JT_STRUCT_CONVERT_H

#include "struct/field.h"

/* For any kind but a struct or a custom member. */
jt_status jt_convert(jt_value v, const jt_storage *s, char *member);

/* From an integer as JSON spells it, and nothing else. */
jt_status jt_convert_digits(jt_str text, const jt_storage *s, char *member);

/* The value of an enum's name, or -1. */
int64_t jt_enum_value(const jt_storage *s, jt_value v);

#endif
