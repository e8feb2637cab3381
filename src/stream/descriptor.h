/* Chunks of UTF-8 from a file descriptor. */
#ifndef JT_STREAM_DESCRIPTOR_H
#define JT_STREAM_DESCRIPTOR_H

#include "stream/splitter.h"

typedef enum jt_encoding {
    JT_ENCODING_UNKNOWN,
    JT_ENCODING_UTF8,
    JT_ENCODING_UTF16_LE,
    JT_ENCODING_UTF16_BE
} jt_encoding;

typedef struct jt_descriptor {
    int fd; /* -1 if the stream has none */
    bool regular;
    bool has_range;
    jt_encoding encoding;
    jt_buffer chunk; /* its text starts at jt_buffer_aligned */
    jt_buffer utf16; /* what `chunk` was converted from */
    uint8_t held[4]; /* the start of a byte order mark or of a UTF-16 character */
    size_t held_len;
    jt_error failure; /* once set, nothing more is read */
} jt_descriptor;

/* Keeps the buffers that `d` has. Seeks to the start of the splitter's range, if it can. */
void jt_descriptor_init(jt_descriptor *d, int fd, jt_splitter *splitter);

/*
 * Gives the splitter, which needs input, its next chunk or the end. JT_NEED_INPUT if there is none
 * yet and `wait` is false or the descriptor has O_NONBLOCK. Any other status is that of `failure`.
 */
jt_status jt_descriptor_feed(jt_descriptor *d, jt_splitter *splitter, bool wait);

#endif
