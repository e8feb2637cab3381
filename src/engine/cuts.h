/* Finding where a text can be cut: at a comma outside all strings. Ranges are [from, to). */
#ifndef JT_ENGINE_CUTS_H
#define JT_ENGINE_CUTS_H

#include "base/compiler.h"

/* From the next few bytes. Wrong for valid JSON only in a string that has nothing but numbers. */
bool jt_guess_in_string(const uint8_t *text, size_t from, size_t to);

/* Whether an odd number of unescaped quotes stand in the range. */
bool jt_quotes_are_odd(const uint8_t *text, size_t from, size_t to);

/* The first comma outside strings, or `to`. */
size_t jt_find_cut(const uint8_t *text, size_t from, size_t to, bool in_string);

/* Whether the comma at `comma` parts the members of an object, to judge by what follows it. */
bool jt_comma_is_in_object(const uint8_t *text, size_t comma, size_t to);

#endif
