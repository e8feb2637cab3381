/*
 * What the tape's kernels and the host both know. This file is C as well as OpenCL C.
 *
 * A chunk's tape is its slots, sorted by depth and otherwise in the order of the text, and then its
 * records. That order is the tape's own layout: siblings lie side by side. Depths count from the
 * chunk's start, so they may be negative, and depth d is kept in lane d mod JT_CL_LANES.
 */
#ifndef JT_OPENCL_HEADER_CL
#define JT_OPENCL_HEADER_CL

/* A chunk that spans this many depths is declined. */
#define JT_CL_LANES 64

/* The table has a row for each of these, with a number for each window and then their sum. */
enum {
    JT_CL_TOKENS_ROW,
    JT_CL_DEPTH_ROW,
    JT_CL_FAULTS_ROW,
    JT_CL_LANE_ROWS, /* the slots in each lane */
    JT_CL_ROWS = JT_CL_LANE_ROWS + JT_CL_LANES
};

/* Loose children are those of a container that was opened before the chunk. */
enum { JT_CL_NONE_LOOSE, JT_CL_LOOSE_ELEMENTS, JT_CL_LOOSE_MEMBERS };

/* A bracket is (a slot of the next lane << 1 | it is an object's). */
typedef struct jt_cl_lane {
    unsigned int slots;
    unsigned int loose;   /* what the lane begins with */
    unsigned int closing; /* a bracket that closes down to this depth, and its children's end */
    unsigned int opening; /* one at this depth that stays open, and its first child */
} jt_cl_lane;

/* All that the host reads before it gives the tape a place. */
typedef struct jt_cl_header {
    /* Any of these declines the chunk. A kernel reads only those that earlier kernels write. */
    unsigned int bad_tokens, bad_words, bad_escapes;

    int least_depth, most_depth, last_depth;
    unsigned int slots;
    unsigned int record_words;
    unsigned int escaped_strings;
    unsigned int hard_scalars, last_hard, first_far, last_far; /* as in jt_tape_outline */
    jt_cl_lane lanes[JT_CL_LANES];
} jt_cl_header;

#endif
