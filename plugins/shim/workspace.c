#include "workspace.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t key; /* only for its destructor */
static bool have_key;
static _Thread_local jt_shim_workspace *this_threads;

static void *allocate(void *context, size_t size)
{
    (void)context;
    return malloc(size);
}

static void wipe_and_free(void *context, void *ptr, size_t size)
{
    (void)context;
    if (ptr)
        explicit_bzero(ptr, size);
    free(ptr);
}

static void free_buffer(const jt_shim_workspace *workspace)
{
    wipe_and_free(NULL, workspace->buffer, workspace->kept ? 0 : workspace->capacity);
}

static void destroy(jt_shim_workspace *workspace)
{
    jt_doc_free(workspace->doc);
    free_buffer(workspace);
    free(workspace);
}

static jt_options options_for(const jt_shim_workspace *workspace)
{
    static const jt_allocator wiping = {.allocate = allocate, .release = wipe_and_free};
    jt_options opt = JT_OPTIONS_INIT;
    opt.flags = JT_ONE_VALUE | jt_shim_this_host.parse_flags;
    opt.max_depth = JT_SHIM_MAX_DEPTH;
    opt.gpu = JT_GPU_OFF;
    opt.allocator = workspace->kept ? NULL : &wiping;
    return opt;
}

static jt_shim_workspace *create(bool kept)
{
    jt_shim_workspace *const workspace = malloc(sizeof *workspace);
    if (!workspace)
        return NULL;
    *workspace = (jt_shim_workspace){.kept = kept};
    if (!kept)
        return workspace;
    const jt_options opt = options_for(workspace);
    workspace->doc = jt_doc_new(&opt, NULL);
    if (workspace->doc)
        return workspace;
    free(workspace);
    return NULL;
}

/* A later destructor that parses makes a new workspace, and so has this called again. */
static void drop_this_threads(void *workspace)
{
    this_threads = NULL;
    pthread_setspecific(key, NULL);
    destroy(workspace);
}

__attribute__((destructor)) static void drop_at_exit(void)
{
    if (this_threads && !this_threads->busy)
        drop_this_threads(this_threads);
}

static void create_key(void)
{
    have_key = pthread_key_create(&key, drop_this_threads) == 0;
}

static void adopt_new(void)
{
    pthread_once(&once, create_key);
    jt_shim_workspace *const workspace = have_key ? create(true) : NULL;
    if (!workspace)
        return;
    if (pthread_setspecific(key, workspace) == 0)
        this_threads = workspace;
    else
        destroy(workspace);
}

jt_shim_workspace *jt_shim_workspace_take(bool secret)
{
    if (secret)
        return create(false);
    if (!this_threads)
        adopt_new();
    jt_shim_workspace *const workspace = this_threads;
    /* It is busy if one of the program's allocator hooks parses too. */
    if (!workspace || workspace->busy)
        return create(false);
    workspace->busy = true;
    return workspace;
}

/* A document that is made for reuse learns shapes, which one call would never repay. */
jt_status jt_shim_workspace_parse(jt_shim_workspace *workspace, const char *json, size_t len)
{
    if (workspace->kept)
        return jt_parse_into(workspace->doc, json, len, NULL);
    const jt_options opt = options_for(workspace);
    jt_error err;
    jt_doc_free(workspace->doc);
    workspace->doc = jt_parse(json, len, &opt, &err);
    return err.status;
}

bool jt_shim_workspace_reserve(jt_shim_workspace *workspace, size_t capacity)
{
    if (capacity <= workspace->capacity)
        return true;
    char *const buffer = malloc(capacity); /* realloc could leave a copy unwiped */
    if (!buffer)
        return false;
    if (workspace->buffer)
        memcpy(buffer, workspace->buffer, workspace->capacity);
    free_buffer(workspace);
    workspace->buffer = buffer;
    workspace->capacity = capacity;
    return true;
}

void jt_shim_workspace_return(jt_shim_workspace *workspace)
{
    if (!workspace)
        return;
    if (!workspace->kept)
        destroy(workspace);
    else if (jt_doc_memory(workspace->doc).reserved + workspace->capacity > JT_SHIM_KEPT_BYTES)
        drop_this_threads(workspace);
    else
        workspace->busy = false;
}
