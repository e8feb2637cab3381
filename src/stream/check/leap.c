/* Finding a leap: the engines parse the text between two commas. Any thread may do that. */
#include "base/str.h"
#include "engine/segment.h"
#include "stream/check/check.h"

/* The last comma outside a string, or 0. Without `counts_quotes`, it guesses where strings are. */
static size_t find_last_cut(const uint8_t *text, size_t len, bool counts_quotes)
{
    size_t last = 0;
    bool in_string = counts_quotes && jt_quotes_are_odd(text, 0, len);
    for (size_t reach = JT_EXCERPT_BYTES / 4, from = len; last == 0 && from > 0; reach *= 2) {
        const size_t to = from;
        from -= jt_min(from, reach);
        in_string = counts_quotes ? in_string != jt_quotes_are_odd(text, from, to)
                                  : from > 0 && jt_guess_in_string(text, from, len);
        for (size_t cut = jt_find_cut(text, from, to, in_string); cut < to;
             cut = jt_find_cut(text, cut + 1, to, false))
            last = cut;
    }
    return last;
}

static bool parse_to_cut(jt_leap_finder *f, jt_str text, size_t cut, jt_leap *leap)
{
    if (cut == 0)
        return false;
    const jt_producer producer = jt_doc_start_producer(f->doc, text);
    /* A short text that comes alone does not repay the learning of its shapes. */
    f->seen += text.len;
    jt_doc_set_for_many(f->doc, f->seen >= JT_STRETCH_BYTES / 8);
    const jt_text_range range = {(const uint8_t *)text.ptr, 0, cut, true, true};
    jt_segment segment;
    if (!jt_produce(&producer, range, &segment))
        return false;
    const jt_str passed = {text.ptr + 1, cut - 1};
    *leap = (jt_leap){passed.len, jt_location_after((jt_location){1, 1}, passed), segment.edges,
                      passed};
    return true;
}

bool jt_find_leap(jt_leap_finder *f, const jt_settings *settings, jt_str text, jt_leap *leap)
{
    if (!f->doc && !(f->doc = jt_doc_create(settings, JT_STRETCH_BYTES, NULL)))
        return false;
    const uint8_t *const bytes = (const uint8_t *)text.ptr;
    const size_t guess = f->counts_quotes ? 0 : find_last_cut(bytes, text.len, false);
    if (parse_to_cut(f, text, guess, leap))
        return true;
    const size_t cut = find_last_cut(bytes, text.len, true);
    f->counts_quotes |= cut != guess;
    return cut != guess && parse_to_cut(f, text, cut, leap);
}
