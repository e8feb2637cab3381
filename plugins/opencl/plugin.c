/* The entry point. */
#include "fleet.h"
#include "process.h"
#include "ring.h"
#include "survey.h"
#include "thread.h"

extern const struct jt_plugin_search jt_cl_search;
extern const struct jt_plugin_tape jt_cl_tape;

static jt_cl_survey survey;

static bool survey_task(void *result)
{
    static bool taken;
    if (!taken)
        jt_cl_take_survey(result);
    taken = true;
    return true;
}

static size_t list(const jt_gpu_device **devices)
{
    if (!jt_cl_run(survey_task, &survey))
        jt_cl_fail("the GPU plugin could not start a thread");
    *devices = survey.devices;
    return survey.count;
}

static bool start_task(void *context)
{
    static bool tried;
    const jt_plugin_config *const config = context;
    if (!tried) {
        tried = true;
        if (!jt_cl_open(survey.ids[0], config->budget) || !jt_cl_fleet_open(config))
            jt_cl_close();
        jt_cl_watch_exit();
    }
    return !jt_cl_failure();
}

static bool start(const jt_plugin_config *config)
{
    jt_plugin_config copy = *config;
    return jt_cl_run(start_task, &copy);
}

JT_API jt_plugin_entry_fn jt_plugin_entry;

const jt_plugin *jt_plugin_entry(uint32_t version)
{
    static const jt_plugin plugin = {
        .is_inherited = jt_cl_is_inherited,
        .list = list,
        .start = start,
        .failure = jt_cl_failure,
        .memory = jt_cl_memory,
        .pin = jt_cl_pin,
        .unpin = jt_cl_unpin,
        .is_pinned = jt_cl_is_pinned,
        .begin = jt_cl_job_begin,
        .next = jt_cl_job_next,
        .end = jt_cl_job_end,
        .tape = &jt_cl_tape,
        .search = &jt_cl_search,
    };
    return version == JT_PLUGIN_VERSION ? &plugin : NULL;
}
