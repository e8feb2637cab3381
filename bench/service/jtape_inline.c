#define JT_INLINE
#define HANDLER jtape_inline_handle
#include "handler.h"
