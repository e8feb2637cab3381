/*
 * On Windows gcc cannot align the stack beyond 16 bytes, yet it spills wider vectors with moves
 * that fault unless they are aligned (its bug 54412). So the assembler is told to take each such
 * move for the unaligned one, which is as fast. Its -muse-unaligned-vector-move does the same, but
 * the single-file build has no flags.
 */
#ifndef JT_BASE_WIN64_GCC_H
#define JT_BASE_WIN64_GCC_H

#if defined(_WIN64) && defined(__x86_64__) && !defined(__clang__)

#define JT_UNALIGN(aligned, unaligned)                                                             \
    ".macro " #aligned " operands:vararg\n" #unaligned " \\operands\n.endm\n"

/* clang-format off */
__asm__(".ifndef .Ljt_moves_are_unaligned\n"
        ".set .Ljt_moves_are_unaligned, 1\n"
        JT_UNALIGN(vmovaps, vmovups)
        JT_UNALIGN(vmovapd, vmovupd)
        JT_UNALIGN(vmovdqa, vmovdqu)
        JT_UNALIGN(vmovdqa32, vmovdqu32)
        JT_UNALIGN(vmovdqa64, vmovdqu64)
        ".endif\n");
/* clang-format on */

#endif
#endif
