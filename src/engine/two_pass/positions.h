/*
 * From the blocks' bits to a list of positions. Each instruction set has its own best way:
 *
 *     uint16_t *write_positions(uint16_t *out, uint64_t *masks, size_t blocks, size_t base)
 *
 * The first block is at offset `base`. Returns the new end of the list, and may write
 * JT_POSITIONS_SLACK entries past it, and POSITIONS_SPARE_MASKS past the masks.
 */
#ifndef JT_ENGINE_TWO_PASS_POSITIONS_H
#define JT_ENGINE_TWO_PASS_POSITIONS_H

enum { POSITIONS_SPARE_MASKS = 3 };

#if defined(JT_ISA_avx512)
#include "engine/two_pass/positions_avx512.h"
#elif defined(JT_ISA_avx2)
#include "engine/two_pass/positions_avx2.h"
#else
#include "engine/two_pass/positions_plain.h"

JT_ALWAYS_INLINE uint16_t *write_positions(uint16_t *out, const uint64_t *masks, size_t blocks,
                                           size_t base)
{
    return write_bit_by_bit(out, masks, blocks, base);
}
#endif

#endif
