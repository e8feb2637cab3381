/* Lines and columns in a text that comes in pieces. */
#ifndef JT_BASE_LOCATE_H
#define JT_BASE_LOCATE_H

#include "jtape.h"

/* The place after `text`, which starts at `place`. A byte order mark counts as a column. */
jt_location jt_location_after(jt_location place, jt_str text);

/* The place of what stands at `inner` in a text that starts at `outer`. */
static inline jt_location jt_location_within(jt_location outer, jt_location inner)
{
    return (jt_location){outer.line + inner.line - 1,
                         inner.line == 1 ? outer.column + inner.column - 1 : inner.column};
}

#endif
