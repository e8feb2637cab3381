/* Launching kernels, moving bytes, and waiting for those commands without keeping a core busy. */
#include <sys/prctl.h>
#include <time.h>

#include "device.h"
#include "os/platform.h"
#include "threads.h"

#define SHORTEST_NAP_NS 20000
#define LONGEST_NAP_NS 1500000

/*
 * The first nap lasts about as long as the transfer would on a fast bus. The next are shorter,
 * since the bus may stand idle for as long as a queue oversleeps.
 */
#define FIRST_NAP_BYTES_PER_NS 40
#define LATER_NAP_BYTES_PER_NS 256

/* Waits for earlier commands, which may still use a caller's pinned text or tape. Gives false. */
static bool finish_after_failure(cl_command_queue commands)
{
    if (!jt_cl_has_hung())
        clFinish(commands);
    return false;
}

bool jt_cl_launch(cl_command_queue commands, cl_kernel kernel, size_t groups, size_t group,
                  const jt_cl_argument *arguments)
{
    for (cl_uint i = 0; arguments[i].size; i++) {
        if (!jt_cl_check(clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value),
                         "taking a kernel's arguments"))
            return finish_after_failure(commands);
    }
    const size_t items = groups * group;
    return jt_cl_check(
               clEnqueueNDRangeKernel(commands, kernel, 1, NULL, &items, &group, 0, NULL, NULL),
               "launching a kernel") ||
           finish_after_failure(commands);
}

bool jt_cl_upload(cl_command_queue commands, const jt_cl_buffer *to, size_t offset,
                  const void *from, size_t size)
{
    return size == 0 || jt_cl_check(clEnqueueWriteBuffer(commands, to->memory, CL_FALSE, offset,
                                                         size, from, 0, NULL, NULL),
                                    "uploading");
}

/* By default the system may lengthen a sleep by more than the shortest nap. */
static void nap(uint64_t ns)
{
    static _Thread_local bool punctual;
    if (!punctual)
        prctl(PR_SET_TIMERSLACK, SHORTEST_NAP_NS / 4UL, 0UL, 0UL, 0UL);
    punctual = true;
    const size_t length = jt_min(jt_max(ns, SHORTEST_NAP_NS), LONGEST_NAP_NS);
    nanosleep(&(struct timespec){.tv_nsec = (long)length}, NULL);
}

/*
 * In NVIDIA's driver clWaitForEvents spins a core, a blocking read keeps all other queues out, and
 * a callback cuts the rate to a quarter. So this asks between naps, which grow with the wait.
 */
static cl_int await(cl_event event, size_t bytes)
{
    const uint64_t began = jt_clock_ns();
    for (size_t rate = FIRST_NAP_BYTES_PER_NS; !jt_cl_has_hung(); rate = LATER_NAP_BYTES_PER_NS) {
        nap(jt_max(bytes / rate, (jt_clock_ns() - began) / 8));
        cl_int progress = CL_QUEUED;
        const cl_int status = clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                             sizeof progress, &progress, NULL);
        if (status != CL_SUCCESS)
            return status;
        if (progress <= CL_COMPLETE)
            return progress; /* which is CL_SUCCESS, or an error */
    }
    return CL_DEVICE_NOT_AVAILABLE;
}

bool jt_cl_download(cl_command_queue commands, const jt_cl_buffer *from, size_t offset, void *to,
                    size_t size, size_t bytes_ahead)
{
    cl_event done;
    cl_int status =
        clEnqueueReadBuffer(commands, from->memory, CL_FALSE, offset, size, to, 0, NULL, &done);
    if (status == CL_SUCCESS) {
        status = clFlush(commands);
        if (status == CL_SUCCESS)
            status = await(done, bytes_ahead + size);
        clReleaseEvent(done);
    }
    return jt_cl_check(status, "downloading") || finish_after_failure(commands);
}
