#include "stream/run.h"

/* Nothing may be needed beyond the two stages on the CPU, nor a limit on one record's memory. */
static bool suits_runs(const jt_settings *settings)
{
    const uint32_t other_work = JT_COPY_INPUT | JT_REJECT_DUPLICATES | JT_ALLOW_COMMENTS;
    return settings->kernel->index && !(settings->flags & other_work) &&
           settings->gpu != JT_GPU_ON && !settings->max_memory;
}

/*
 * Whole blocks, or 0 if the frame does not fit. The record that crosses a run's end is indexed
 * twice, so a long one gets a run to itself, with a few positions to spare for stage 2's sprint.
 */
static size_t bytes_to_index(const jt_frame *frame)
{
    const jt_str text = frame->text;
    if (frame->room_after <= JT_READ_AHEAD)
        return 0;
    const size_t most = jt_min(text.len + frame->room_after - JT_READ_AHEAD, JT_RUN_BYTES) &
                        ~(size_t)(JT_BLOCK_BYTES - 1);
    if (most <= text.len)
        return 0;
    const size_t alone = jt_round_up(text.len + JT_BLOCK_BYTES, JT_BLOCK_BYTES);
    return text.len < JT_RUN_BYTES / 5 ? most : jt_min(most, alone);
}

bool jt_run_start(jt_run *run, const jt_settings *settings, const jt_frame *frame)
{
    const size_t bytes = suits_runs(settings) ? bytes_to_index(frame) : 0;
    if (bytes == 0 || (!run->doc && !(run->doc = jt_doc_create(settings, JT_RUN_BYTES, NULL))))
        return false;
    if (!run->has_tape) {
        jt_doc_reset(run->doc);
        run->doc->shares_tape = true;
        run->doc->text = (jt_str){frame->text.ptr, bytes};
        jt_doc_start_tape(run->doc);
        run->has_tape = run->keeps_values;
    }

    jt_carry carry = {0};
    const size_t count =
        settings->kernel->index((const uint8_t *)frame->text.ptr, bytes, &carry, run->positions);
    run->start = frame->offset;
    run->end = frame->offset + bytes;
    run->usable = count != JT_INDEX_FAULT;
    run->pass = (jt_pass){
        .builder = &run->doc->builder,
        .flags = settings->flags | JT_ONE_VALUE,
        .indexed = {run->positions, run->positions + (run->usable ? count : 0), 0},
    };
    return true;
}
