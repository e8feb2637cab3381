/*
 * Reading files and pipes, as bytes: a descriptor's text mode on Windows is passed over. A failure
 * sets errno, and a call that a signal interrupts is made again.
 */
#ifndef JT_OS_FILE_H
#define JT_OS_FILE_H

#include "os/buffer.h"

/* Some systems refuse a read of 2 GiB, so none asks for more than this. */
#define JT_MOST_A_READ ((size_t)1 << 30)

/* A descriptor that no child process inherits, or -1. On Windows the path is UTF-8. */
int jt_file_open(const char *path);
void jt_file_close(int fd);

typedef struct jt_file_facts {
    bool regular;
    size_t position;  /* 0, as is `left`, unless the file is regular and can seek */
    size_t left;      /* only a hint: the file may change, and its size is 0 under /proc */
    bool is_too_long; /* more than PTRDIFF_MAX bytes are left */
} jt_file_facts;

/* With 32 bits, a file that ends past PTRDIFF_MAX counts as one that cannot seek. */
static inline void jt_file_set_place(jt_file_facts *facts, int64_t position, int64_t size)
{
    const uint64_t left = position < size ? (uint64_t)(size - position) : 0;
    facts->is_too_long = left > PTRDIFF_MAX;
    if ((uint64_t)position + left <= PTRDIFF_MAX) {
        facts->position = (size_t)position;
        facts->left = (size_t)left;
    }
}

bool jt_file_examine(int fd, jt_file_facts *facts);
bool jt_file_seek(int fd, size_t position);

/* How many bytes were read, 0 at the end, or -1. With EAGAIN, there are none yet. */
ptrdiff_t jt_file_read(int fd, void *bytes, size_t len);

/* The same at a place in a regular file, from any thread. The descriptor then needs a seek. */
ptrdiff_t jt_file_read_at(int fd, void *bytes, size_t len, size_t position);

/*
 * The same into `buffer`, which grows to fit. Each byte gets the place in a cache line that it has
 * in the file: see JT_READ_ALIGNMENT. {NULL, 0} if the read fails, or there is no memory.
 */
static inline jt_str jt_file_read_block(int fd, size_t position, size_t len, jt_buffer *buffer,
                                        jt_heap *heap)
{
    if (!jt_buffer_grow(buffer, heap, len + 2 * (size_t)JT_READ_ALIGNMENT))
        return (jt_str){NULL, 0};
    char *const bytes = jt_buffer_aligned(buffer) + position % JT_READ_ALIGNMENT;
    const ptrdiff_t got = jt_file_read_at(fd, bytes, len, position);
    return got < 0 ? (jt_str){NULL, 0} : (jt_str){bytes, (size_t)got};
}

/* Whether a read would return at once. Waits up to `timeout_ms` for that to become true. */
bool jt_file_is_ready(int fd, int timeout_ms);

/* After EAGAIN: waits for input. False if the descriptor does block, so that was its time limit. */
bool jt_file_await(int fd);

/* The first `len` bytes, or NULL. They outlive the descriptor. */
const char *jt_file_map(int fd, size_t len);
void jt_file_unmap(jt_str mapping);

#endif
