/* The plugin's threads, how long a caller waits for them, and what they do at fork and exit. */
#ifndef JT_OPENCL_THREADS_H
#define JT_OPENCL_THREADS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- service.c ------------------------------------------------------------------------------- */

/* Starts a thread that nobody joins, with a large stack and the mask of os/signals.h. */
bool jt_cl_spawn(void *(*run)(void *), void *argument);

/*
 * For a thread that works briefly between naps, while the device waits for it. With a short time
 * slice, Linux from 6.12 lets it in ahead of busy threads. It gets no larger share of the CPU.
 */
void jt_cl_ask_for_quick_wakes(void);

typedef enum jt_cl_task_kind {
    JT_CL_SHORT_TASK,
    JT_CL_LONG_TASK,
    JT_CL_LOADING_TASK /* long, and the driver may load more of itself: see jt_cl_watch_exit */
} jt_cl_task_kind;

/*
 * Runs `task` on the plugin's service thread, one at a time, and returns its result; false if that
 * thread cannot start, the process is exiting, or the device has hung. In that last case the task
 * may still be running, so `context` is never on a stack, and is then never freed. A task must not
 * call this.
 */
bool jt_cl_run(jt_cl_task_kind kind, bool (*task)(void *context), void *context);

/* Frees a task's context, unless the device has hung. */
void jt_cl_free_context(void *context);

/* ---- deadline.c ------------------------------------------------------------------------------ */

/*
 * No caller waits for the device for ever. A wait that passes its deadline declares the device
 * hung, and leaves the plugin's thread where it is. That thread may come back at any time, so
 * whatever it was given is never freed, and it touches a caller's memory only in jt_cl_copy.
 */

/* For a step that takes milliseconds. Starting, and moving gigabytes, get this many times more. */
#define JT_CL_DEADLINE_MS 20000
#define JT_CL_LONG_DEADLINES 6

/* Sets the deadline of one step. 0 leaves it as it is. */
void jt_cl_set_deadline(uint32_t ms);
uint32_t jt_cl_deadline_ms(void);

/* A condition that jt_cl_wait can time. */
void jt_cl_cond_init(pthread_cond_t *cond);

/*
 * Waits for a signal, for at most `slice_ms`. A slice that runs out comes off `*left_ms`, and the
 * last declares the device hung. Counting slices, and not reading a clock, spares a process that
 * was stopped for a while.
 */
void jt_cl_wait(pthread_cond_t *cond, pthread_mutex_t *mutex, uint32_t slice_ms, uint32_t *left_ms);

/* Whether a wait has passed its deadline. If so, the device has failed too. */
bool jt_cl_has_hung(void);

/* For a block from malloc that cannot be freed. It stays reachable, so no tool reports a leak. */
void jt_cl_keep_for_ever(void *block);

/* ---- process.c ------------------------------------------------------------------------------- */

/* jt_plugin.is_inherited. Forks are watched from the first call on. */
bool jt_cl_is_inherited(void);

/* A number that changes whenever this process forks. */
size_t jt_cl_fork_count(void);

/*
 * exit() runs the driver's destructors under the feet of the plugin's threads. This adds a handler
 * that fails the device first, and waits for them to leave the driver. Handlers run last to first,
 * and a driver adds its own as it loads. So call it again and again until that is over.
 */
void jt_cl_watch_exit(void);

/* jt_plugin.watch_exit. */
void jt_cl_watch_exit_of_this_thread(const atomic_bool *is_starting);

/* Around calls of OpenCL. False, with the device failed, once the process is exiting. */
bool jt_cl_enter_driver(void);
void jt_cl_leave_driver(void);

/* The start has ended, and a handler of jt_cl_watch_exit has been added since. */
void jt_cl_note_start(void);

/* ---- copy.c ---------------------------------------------------------------------------------- */

/* One core copies far more slowly than the bus does, so up to half of the CPUs share a copy. */
void jt_cl_start_copy_threads(size_t cpus);

/*
 * The pieces in which threads share a copy, aligned in the destination. A tape may be new memory,
 * so its pieces are huge pages: two threads that faulted one in would both clear it.
 */
#define JT_CL_STAGING_PIECE ((size_t)256 << 10)
#define JT_CL_TAPE_PIECE ((size_t)2 << 20)

/*
 * For bytes that are in no cache, and that this thread will not read again. False, with nothing
 * touched, once the device has failed: the caller may have stopped waiting, and freed its memory.
 */
bool jt_cl_copy(void *to, const void *from, size_t size, size_t piece_bytes);

/* After the device has failed: returns when no copy is under way. */
void jt_cl_await_copies(void);

#endif
