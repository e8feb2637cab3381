#define JT_INLINE
#include "jtape_adapter.h"

const parser jtape_inline_parser = {.name = "jtape JT_INLINE",
                                    .tasks = 1u << TASK_VISIT | 1u << TASK_QUERY,
                                    .open = open_doc,
                                    .close = close_doc,
                                    .read = read_text};
