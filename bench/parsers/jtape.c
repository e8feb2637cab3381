#include "jtape_adapter.h"

const parser jtape_parser = {.name = "jtape",
                             .tasks = TASKS_OF_A_TREE,
                             .open = open_doc,
                             .close = close_doc,
                             .read = read_text};
