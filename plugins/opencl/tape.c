/* A range's way through a queue to its tape, in two steps that each wait for their result. */
#include "queue.h"
#include "results.h"
#include "threads.h"

/* The kernels that take a slot at a time get this many groups for each window, and loop. */
#define SLOT_GROUPS 2

static size_t tape_room(const jt_cl_queue *queue)
{
    return queue->buffers[JT_CL_OUTPUT].size / sizeof(cl_ulong);
}

/* The kernels of tokens.cl. */
static bool launch_slots(jt_cl_queue *q, cl_uint windows, cl_uint2 bounds, cl_uint cut_before)
{
    const cl_uint window_rows = JT_CL_TOKENS_ROW, lane_rows = JT_CL_LANE_ROWS;
    const cl_uint slot_room = (cl_uint)(q->buffers[JT_CL_DRAFTS].size / sizeof(cl_uint));
    const jt_cl_argument text = JT_CL_BUFFER(q, TEXT), blocks = JT_CL_BUFFER(q, BLOCKS),
                         table = JT_CL_BUFFER(q, TABLE), tokens = JT_CL_BUFFER(q, OUTPUT),
                         header = JT_CL_BUFFER(q, HEADER);
    return JT_CL_RUN(q, MARK, windows, text, JT_CL_BUFFER(q, SUMMARIES), JT_CL_VALUE(bounds),
                     blocks, table, header) &&
           JT_CL_RUN(q, SCAN_ROWS, JT_CL_FAULTS_ROW, table, JT_CL_VALUE(windows),
                     JT_CL_VALUE(window_rows)) &&
           JT_CL_RUN(q, LIST_TOKENS, windows, text, blocks, table, tokens, header) &&
           JT_CL_RUN(q, SCAN_ROWS, JT_CL_LANES, table, JT_CL_VALUE(windows),
                     JT_CL_VALUE(lane_rows)) &&
           JT_CL_RUN(q, PLACE_SLOTS, windows, table, tokens, JT_CL_BUFFER(q, DRAFTS),
                     JT_CL_BUFFER(q, CLOSERS), header, JT_CL_VALUE(slot_room),
                     JT_CL_VALUE(cut_before));
}

/* Those of words.cl, but for the last. */
static bool launch_words(jt_cl_queue *q, size_t windows, cl_uint2 bounds, cl_ulong2 origin)
{
    const cl_uint room = (cl_uint)tape_room(q);
    const jt_cl_argument text = JT_CL_BUFFER(q, TEXT), tape = JT_CL_BUFFER(q, OUTPUT),
                         escaped = JT_CL_BUFFER(q, ESCAPED_STRINGS),
                         header = JT_CL_BUFFER(q, HEADER);
    return JT_CL_RUN(q, WRITE_WORDS, SLOT_GROUPS * windows, text, JT_CL_BUFFER(q, BLOCKS),
                     JT_CL_BUFFER(q, DRAFTS), JT_CL_BUFFER(q, CLOSERS), JT_CL_BUFFER(q, POWERS),
                     header, tape, escaped, JT_CL_VALUE(room), JT_CL_VALUE(bounds),
                     JT_CL_VALUE(origin)) &&
           JT_CL_RUN(q, UNESCAPE, windows, text, escaped, header, tape);
}

static jt_request_result outline_in(jt_cl_queue *queue, cl_uint least_windows,
                                    const jt_cl_source *source, jt_request *request)
{
    const uint8_t *const range = source->text + request->begin;
    const size_t offset = (uintptr_t)range % JT_CL_ALIGNMENT, len = request->end - request->begin;
    const cl_uint windows = (cl_uint)jt_max(jt_cl_windows(queue, offset + len), least_windows);
    const cl_uint2 bounds = {{(cl_uint)offset, (cl_uint)(offset + len)}};
    const cl_ulong2 origin = {{request->begin - offset, (uintptr_t)range - offset}}; /* may wrap */
    if (!jt_cl_queue_upload(queue, source, offset, request->begin, len) ||
        !jt_cl_queue_classify(queue, windows, bounds) ||
        !launch_slots(queue, windows, bounds, request->cut_before) ||
        !launch_words(queue, windows, bounds, origin))
        return JT_RESULT_LOST;
    jt_cl_header *const header = queue->buffers[JT_CL_ANSWER].host;
    if (!jt_cl_download(queue->commands, &queue->buffers[JT_CL_HEADER], 0, header, sizeof *header,
                        len))
        return JT_RESULT_LOST;
    const jt_request_result result = jt_cl_outline(request, header, tape_room(queue));
    if (result == JT_RESULT_LOST)
        jt_cl_fail("the OpenCL device returned an impossible tape");
    return result;
}

jt_request_result jt_cl_queue_outline(jt_cl_queue *queue, const jt_cl_source *source,
                                      jt_request *request)
{
    return outline_in(queue, 0, source, request);
}

static bool relocate(jt_cl_queue *queue, size_t windows, const jt_request *request)
{
    const cl_ulong address = (uintptr_t)request->tape;
    return JT_CL_RUN(queue, RELOCATE, SLOT_GROUPS * windows, JT_CL_BUFFER(queue, OUTPUT),
                     JT_CL_VALUE(request->outline.slots), JT_CL_VALUE(address));
}

static bool download_copy(jt_cl_queue *queue, uint8_t *to, size_t size)
{
    const jt_cl_buffer *const staging = &queue->buffers[JT_CL_STAGING];
    for (size_t at = 0; at < size; at += queue->chunk_bytes) {
        const size_t part = jt_min(queue->chunk_bytes, size - at);
        if (!jt_cl_download(queue->commands, &queue->buffers[JT_CL_OUTPUT], at, staging->host, part,
                            0) ||
            !jt_cl_copy(to + at, staging->host, part, JT_CL_TAPE_PIECE))
            return false;
    }
    return true;
}

bool jt_cl_queue_deliver(jt_cl_queue *queue, const jt_request *request)
{
    const size_t size = request->outline.words * sizeof(uint64_t);
    if (!relocate(queue, jt_cl_windows(queue, request->end - request->begin), request))
        return false;
    if (jt_cl_region_covers(request->region, request->tape, size)) {
        if (!jt_cl_download(queue->commands, &queue->buffers[JT_CL_OUTPUT], 0, request->tape, size,
                            0))
            return false;
        /* After a fork in the meantime, the tape may have gone to pages that are the child's. */
        if (jt_cl_region_covers(request->region, request->tape, size))
            return true;
    }
    return download_copy(queue, (uint8_t *)request->tape, size);
}

bool jt_cl_queue_warm_up_tape(jt_cl_queue *queue, bool largest)
{
    static const char text[] = "[0]";
    const cl_uint windows =
        largest ? jt_cl_windows(queue, JT_CL_ALIGNMENT + queue->chunk_bytes) : 1;
    const jt_cl_source source = {.text = (const uint8_t *)text};
    jt_request request = {.end = sizeof text - 1};
    /* A wrong answer is for the core's start-up test to find. */
    if (outline_in(queue, windows, &source, &request) == JT_RESULT_OUTLINED &&
        relocate(queue, windows, &request))
        jt_cl_download(queue->commands, &queue->buffers[JT_CL_OUTPUT], 0,
                       queue->buffers[JT_CL_STAGING].host, sizeof(uint64_t), 0);
    return !jt_cl_failure();
}
