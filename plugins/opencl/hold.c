#include "hold.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/clock.h"
#include "process.h"
#include "thread.h"

#define TRIAL_BYTES ((size_t)4 << 20)
#define TRIAL_ROUNDS 3

/* Pinned pages cannot be swapped or moved, so the rest of a longer text is copied. */
#define MOST_PINNED_TEXT ((size_t)8 << 30)

/* Where pinning is slower than this, as in a mapped file, even one core's copy beats it. */
#define LEAST_BYTES_PER_NS 7
#define SLOW_PINS_ALLOWED 2

typedef struct pin {
    cl_mem memory;
    struct pin *next;
} pin;

typedef struct pages {
    uintptr_t first, end;
} pages;

struct jt_plugin_hold {
    pages extent;
    size_t fork_count;
    jt_plugin_hold *next;

    /* For a text, under `turn`. */
    pin *pins;
    size_t pinned_bytes;
    size_t slow_pins;
};

static struct {
    bool work;
    bool always;          /* whether or not it pays */
    pthread_mutex_t turn; /* the driver pins for one thread at a time, and waiting is not timed */
    pthread_mutex_t lock;
    jt_plugin_hold *all;
} holds = {.turn = PTHREAD_MUTEX_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER};

/* There may be none, and then `first` may be past `end`. */
static pages whole_pages(const void *bytes, size_t size)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (pages){jt_round_up((uintptr_t)bytes, page), ((uintptr_t)bytes + size) / page * page};
}

/* A refusal is no failure of the device. */
static bool add_pin(jt_plugin_hold *hold, pages part, cl_mem_flags access)
{
    pin *const p = malloc(sizeof *p);
    cl_mem memory = p ? clCreateBuffer(jt_cl.context, CL_MEM_USE_HOST_PTR | access,
                                       part.end - part.first, (void *)part.first, NULL)
                      : NULL;
    if (!memory) {
        free(p);
        return false;
    }
    *p = (pin){memory, hold->pins};
    hold->pins = p;
    hold->pinned_bytes += part.end - part.first;
    return true;
}

static bool pin_all(void *context)
{
    jt_plugin_hold *const hold = context;
    return !jt_cl_failure() && add_pin(hold, hold->extent, CL_MEM_READ_WRITE);
}

/* A pin that may have stayed would spoil later transfers, so that does fail the device. */
static bool unpin_all(void *context)
{
    const jt_plugin_hold *const hold = context;
    for (const pin *p = hold->pins; p; p = p->next)
        jt_cl_check(clReleaseMemObject(p->memory), "unpinning memory");
    return true;
}

static void forget_pins(jt_plugin_hold *hold)
{
    while (hold->pins) {
        pin *const p = hold->pins;
        hold->pins = p->next;
        free(p);
    }
}

static jt_plugin_hold *new_hold(const void *bytes, size_t size)
{
    const pages extent = whole_pages(bytes, size);
    jt_plugin_hold *const hold =
        holds.work && extent.first < extent.end ? malloc(sizeof *hold) : NULL;
    if (!hold)
        return NULL;
    pthread_mutex_lock(&holds.lock);
    const jt_plugin_hold *other = holds.all;
    while (other && (other->extent.end <= extent.first || other->extent.first >= extent.end))
        other = other->next;
    *hold = (jt_plugin_hold){.extent = extent, .fork_count = jt_cl_fork_count(), .next = holds.all};
    if (!other)
        holds.all = hold;
    pthread_mutex_unlock(&holds.lock);
    if (!other)
        return hold;
    free(hold);
    return NULL;
}

jt_plugin_hold *jt_cl_hold_text(const uint8_t *text, size_t len, bool wanted)
{
    return wanted || holds.always ? new_hold(text, len) : NULL;
}

void jt_cl_let_go(jt_plugin_hold *hold)
{
    if (!hold)
        return;
    if (hold->pins)
        jt_cl_run(unpin_all, hold);
    forget_pins(hold);
    pthread_mutex_lock(&holds.lock);
    jt_plugin_hold **link = &holds.all;
    while (*link != hold)
        link = &(*link)->next;
    *link = hold->next;
    pthread_mutex_unlock(&holds.lock);
    free(hold);
}

jt_plugin_hold *jt_cl_hold(jt_plugin_hold *earlier, void *bytes, size_t size)
{
    if (earlier && earlier->fork_count == jt_cl_fork_count())
        return earlier;
    jt_cl_let_go(earlier);
    jt_plugin_hold *const hold = new_hold(bytes, size);
    if (!hold || jt_cl_run(pin_all, hold))
        return hold;
    jt_cl_let_go(hold);
    return NULL;
}

bool jt_cl_hold_covers(const jt_plugin_hold *hold, const void *bytes, size_t size)
{
    return hold && hold->fork_count == jt_cl_fork_count() &&
           (uintptr_t)bytes >= hold->extent.first && (uintptr_t)bytes + size <= hold->extent.end;
}

/*
 * The text does not change, so a fork does it no harm. Its pins stay until the job ends, because
 * releasing one holds up all transfers. If the driver has not really pinned, it copies in the
 * upload's call, which is why that is timed too.
 */
jt_range jt_cl_hold_upload(jt_plugin_hold *hold, jt_cl_queue *queue, size_t offset,
                           const uint8_t *range, size_t len)
{
    const pages part = whole_pages(range, len);
    jt_range sent = {0, 0};
    if (!hold || part.first >= part.end)
        return sent;
    pthread_mutex_lock(&holds.turn);
    if (hold->slow_pins < SLOW_PINS_ALLOWED && hold->pinned_bytes < MOST_PINNED_TEXT) {
        const uint64_t began = jt_clock_ns();
        if (add_pin(hold, part, CL_MEM_READ_ONLY)) {
            sent = (jt_range){part.first - (uintptr_t)range, part.end - part.first};
            jt_cl_upload(queue->commands, &queue->buffers[JT_CL_TEXT], offset + sent.offset,
                         range + sent.offset, sent.len);
        }
        const bool quick = holds.always || jt_clock_ns() - began < sent.len / LEAST_BYTES_PER_NS;
        hold->slow_pins = sent.len && quick ? 0 : hold->slow_pins + 1;
    }
    pthread_mutex_unlock(&holds.turn);
    return sent;
}

/* ---- The trial ------------------------------------------------------------------------------- */

static uint64_t upload_ns(jt_cl_queue *queue, const void *from)
{
    const jt_cl_buffer *const text = &queue->buffers[JT_CL_TEXT];
    uint64_t least = UINT64_MAX;
    for (size_t round = 0; round < TRIAL_ROUNDS; round++) {
        const uint64_t began = jt_clock_ns();
        if (jt_cl_upload(queue->commands, text, 0, from, TRIAL_BYTES))
            jt_cl_download(queue->commands, text, 0, queue->buffers[JT_CL_ANSWER].host, 1, 0);
        least = jt_min(least, jt_clock_ns() - began);
    }
    return least;
}

bool jt_cl_try_holds(jt_cl_queue *queue, jt_pinning pinning)
{
    holds.work = holds.always = pinning == JT_PIN_ALWAYS;
    if (pinning != JT_PIN_IF_FASTER || jt_cl.shares_memory || queue->chunk_bytes < TRIAL_BYTES)
        return true;
    void *const memory = aligned_alloc(TRIAL_BYTES, TRIAL_BYTES);
    if (!memory)
        return true;
    jt_plugin_hold trial = {.extent = whole_pages(memset(memory, ' ', TRIAL_BYTES), TRIAL_BYTES)};
    const uint64_t ordinary_ns = upload_ns(queue, memory);
    holds.work = pin_all(&trial) && upload_ns(queue, memory) < ordinary_ns / 3 * 2;
    unpin_all(&trial);
    forget_pins(&trial);
    free(memory);
    return !jt_cl_failure();
}
