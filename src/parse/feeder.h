/*
 * The thread that claims ranges for the device: thread 0 of a parse. It parses like any other while
 * the device starts, and afterwards takes the ranges that the device declines.
 */
#ifndef JT_PARSE_FEEDER_H
#define JT_PARSE_FEEDER_H

#include "device/courier.h"
#include "device/offload.h"
#include "parse/ranges.h"

/* Set the first two, and leave the rest zero. */
typedef struct jt_feeder {
    jt_ranges *ranges;
    jt_offload *offload;
    jt_courier courier; /* open if it has a job */
    size_t written, declined;
} jt_feeder;

/* The size of stretch that suits the device. */
size_t jt_feeder_stretch_bytes(const jt_offload *offload);

/* Sends the first ranges if the device is ready, so that it works while the threads start. */
void jt_feeder_prime(jt_feeder *feeder);

/* Returns when the device has done its part, which may leave ranges unclaimed. */
void jt_feeder_run(jt_feeder *feeder);

#endif
