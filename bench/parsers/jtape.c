#include "jtape_adapter.h"

const parser jtape_parser = {.name = "jtape",
                             .tasks = TASKS_OF_A_FAST_TREE,
                             .open = open_doc,
                             .close = close_doc,
                             .read = read_text};

static void *open_copying_doc(size_t longest, unsigned threads)
{
    (void)longest;
    const jt_options opt = cpu_options(JT_COPY_INPUT, threads);
    return jt_doc_new(&opt, NULL);
}

static bool read_copying(void *memory, unsigned threads, corpus_text text, const task *job)
{
    return memory ? read_reused(memory, text, job)
                  : read_fresh(cpu_options(JT_COPY_INPUT, threads), text, job);
}

const parser jtape_copy_parser = {.name = "jtape JT_COPY_INPUT",
                                  .tasks = 1u << TASK_PARSE,
                                  .open = open_copying_doc,
                                  .close = close_doc,
                                  .read = read_copying};
