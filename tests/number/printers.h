/* Each kernel's printing of numbers, called directly, since a writer's kernel is fixed. */
#ifndef NUMBER_PRINTERS_H
#define NUMBER_PRINTERS_H

#include "engine/kernel.h"

typedef struct printer {
    uint8_t *(*put_double)(uint8_t *p, uint64_t bits);
    uint8_t *(*put_doubles)(uint8_t *p, const void *values, size_t count);
    uint8_t *(*put_uint64)(uint8_t *p, uint64_t value);
    uint8_t *(*put_int64)(uint8_t *p, int64_t value);
} printer;

#define DECLARE_PRINTER(name) extern const printer printer_##name;
JT_EACH_SIMD_KERNEL(DECLARE_PRINTER)

/* That of jt_kernel_name(k); NULL for the scalar kernel, which is the last. */
static inline const printer *printer_of(size_t k)
{
#define LIST_PRINTER(name) &printer_##name,
    static const printer *const all[JT_KERNEL_COUNT] = {JT_EACH_SIMD_KERNEL(LIST_PRINTER) NULL};
    return all[jt_kernel_choose(jt_kernel_name(k), NULL)->id];
}

#endif
