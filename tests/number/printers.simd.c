#include "printers.h"

#include "number/print_simd.h"

const printer JT_SIMD_NAME(printer) = {put_double, JT_SIMD_NAME(jt_put_doubles), put_uint64,
                                       put_int64};
