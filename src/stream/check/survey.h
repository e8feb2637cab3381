/*
 * Checking a long text where it lies, on one thread or many.
 *
 * A thread takes a stretch, guesses a cut near each end, and has the engines make a segment of what
 * lies between. Of that it keeps only an outline. The checker then leaps from cut to cut. Wherever
 * there is no outline, or it does not fit, the checker reads the text itself. So a wrong guess
 * costs only time, and every error is the checker's.
 */
#ifndef JT_STREAM_SURVEY_H
#define JT_STREAM_SURVEY_H

#include "stream/check/checker.h"

#ifdef JT_TINY
#define JT_SURVEY_STRETCH ((size_t)64)
#else
#define JT_SURVEY_STRETCH ((size_t)128 << 10)
#endif

/* Does what jt_checker_feed would, but copies little of a long text. */
void jt_survey_alone(jt_checker *c, jt_str text);

/* What follows all that the checker was fed. */
typedef struct jt_survey_text {
    const char *bytes; /* NULL for a regular file, which is then read from `position` on */
    int fd;
    size_t position;
    size_t len;
} jt_survey_text;

/*
 * Takes the checker through a first part of the text, and returns its length. That is 0 where
 * threads do not pay. The allocator of the checker's settings is safe for threads.
 */
size_t jt_survey_on_threads(jt_checker *c, const jt_survey_text *text);

#endif
