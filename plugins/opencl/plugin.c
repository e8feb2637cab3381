/* The plugin's one exported function, and the table of device/plugin.h that it gives the core. */
#include "queue.h"
#include "threads.h"

static jt_cl_listing listing;

static bool list_task(void *unused)
{
    (void)unused;
    static bool is_listed;
    if (!is_listed)
        jt_cl_list_devices(&listing);
    is_listed = true;
    return true;
}

static size_t list(const jt_gpu_device **devices, uint32_t deadline_ms)
{
    jt_cl_set_deadline(deadline_ms);
    *devices = listing.devices;
    return jt_cl_run(JT_CL_LOADING_TASK, list_task, NULL) ? listing.count : 0;
}

static bool start_task(void *context)
{
    static bool tried;
    const jt_plugin_config *const config = context;
    if (!tried && (!jt_cl_open(listing.ids[0], config->budget) ||
                   !jt_cl_open_queues(config, jt_cl_serve_requests)))
        jt_cl_close();
    tried = true;
    return !jt_cl_failure();
}

static bool start(const jt_plugin_config *config)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static jt_plugin_config first;
    pthread_mutex_lock(&lock);
    if (!first.budget)
        first = *config;
    pthread_mutex_unlock(&lock);
    const bool started = jt_cl_run(JT_CL_LOADING_TASK, start_task, &first);
    jt_cl_note_start();
    return started;
}

JT_API jt_plugin_entry_fn jt_plugin_entry;

const jt_plugin *jt_plugin_entry(uint32_t version)
{
    static const jt_plugin plugin = {
        .is_inherited = jt_cl_is_inherited,
        .watch_exit = jt_cl_watch_exit_of_this_thread,
        .list = list,
        .start = start,
        .failure = jt_cl_failure,
        .memory = jt_cl_memory,
        .pin = jt_cl_pin,
        .unpin = jt_cl_unpin,
        .is_pinned = jt_cl_is_pinned,
        .requests = &jt_cl_requests,
        .search = &jt_cl_search,
    };
    return version == JT_PLUGIN_VERSION ? &plugin : NULL;
}
