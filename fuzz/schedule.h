/*
 * Starting a thread costs more than all else that a target does, and which thread gets which range
 * is then left to chance. A target that links schedule.c parses most inputs on the calling thread
 * instead, and gives each range to the builder of a thread that is drawn from the input.
 */
#ifndef FUZZ_SCHEDULE_H
#define FUZZ_SCHEDULE_H

#include "fuzz.h"

/* For the parses that follow. Real threads run one input in 64, and all under ThreadSanitizer. */
void fuzz_draw_schedule(const fuzz_case *c);

#endif
