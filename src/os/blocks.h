/* Two kinds of block that are not simply taken from malloc and given back to it. */
#ifndef JT_OS_BLOCKS_H
#define JT_OS_BLOCKS_H

#include "jtape.h"

/* ---- large_blocks.c -------------------------------------------------------------------------- */

/*
 * Large blocks in huge pages. First touching such a block in small pages costs more than parsing
 * into it. The request for huge pages cannot be taken back, so it is never made for malloc's
 * memory, which the program will use next: each block is a mapping of its own.
 */

#define JT_LARGE_BLOCK ((size_t)4 << 20)

/* Released blocks are kept for the next documents, as malloc would keep them, up to this total. */
#define JT_LARGE_BYTES_KEPT ((size_t)32 << 20)

/*
 * As malloc, realloc and free, for sizes from JT_LARGE_BLOCK on. Where huge pages cannot be asked
 * for, that is what they are. A block must be given back with the size that it has.
 */
void *jt_large_allocate(size_t size);
void *jt_large_resize(void *block, size_t old_size, size_t size);
void jt_large_release(void *block, size_t size);

/* ---- spare.c --------------------------------------------------------------------------------- */

/*
 * Each thread may keep one block of each kind from malloc for its next use, which is quicker than
 * to free it and ask again. A later thread takes over the blocks of one that has ended, and all are
 * freed when the library is unloaded. All blocks of one kind must have the same size.
 */
enum { JT_SPARE_KINDS = 3 };

/* This thread's block, or NULL. */
void *jt_spare_take(size_t kind, size_t size);

/* Keeps or frees a block from malloc, which any thread may have got. */
void jt_spare_release(size_t kind, void *block, size_t size);

#endif
