#include "index_check.h"

static bool rises(const uint16_t *positions, size_t count)
{
    typedef uint16_t eight __attribute__((vector_size(16)));
    eight falls = {0};
    size_t i = 1;
    for (; i + 8 <= count; i += 8) {
        eight earlier, later;
        memcpy(&earlier, positions + i - 1, sizeof earlier);
        memcpy(&later, positions + i, sizeof later);
        falls |= (eight)(later <= earlier);
    }
    bool fell = false;
    for (; i < count; i++)
        fell |= positions[i] <= positions[i - 1];
    for (size_t k = 0; k < 8; k++)
        fell |= falls[k] != 0;
    return !fell;
}

jt_request_result jt_cl_check_index(const jt_index_buffer *index, size_t count)
{
    size_t so_far = 0;
    for (size_t i = 0; i < jt_index_windows(index); i++) {
        const size_t end = index->ends[i];
        if (end & JT_CL_FAULTY_WINDOW)
            return JT_RESULT_DECLINED;
        if (end < so_far || end > count)
            return JT_RESULT_LOST;
        so_far = end;

        const jt_window window = jt_index_window(index, i);
        if (window.count && (!rises(window.positions, window.count) ||
                             window.positions[window.count - 1] >= window.bytes))
            return JT_RESULT_LOST;
    }
    return so_far == count ? JT_RESULT_INDEXED : JT_RESULT_LOST;
}
