/* Finding a shared library, such as the GPU plugin, and loading it. See process.h. */
#include "os/process.h"
#include "os/thread.h"

#if JT_HAS_GPU

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

static bool library_is_in(jt_library *library, jt_str folder, const char *subfolder)
{
    const int len = snprintf(library->path, sizeof library->path, JT_STR_FMT "/%s%s%s",
                             JT_STR_ARG(folder), subfolder, *subfolder ? "/" : "", library->file);
    struct stat status;
    return library->path[0] == '/' && len < JT_LIBRARY_PATH_BYTES &&
           stat(library->path, &status) == 0;
}

bool jt_library_find_in(jt_library *library, const char *folder)
{
    return *folder == '/' && library_is_in(library, (jt_str){folder, strlen(folder)}, "");
}

bool jt_library_find_in_list(jt_library *library, const char *folders_between_colons)
{
    for (const char *folder = folders_between_colons; *folder;) {
        const size_t len = strcspn(folder, ":");
        if (*folder == '/' && library_is_in(library, (jt_str){folder, len}, ""))
            return true;
        folder += len + (folder[len] == ':');
    }
    return false;
}

/*
 * The library or program that holds this code, for free(). dladdr would give the name that it was
 * opened by, which may be relative to a working directory that has changed since.
 */
static char *own_file(void)
{
    FILE *const maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return NULL;
    const uintptr_t here = (uintptr_t)own_file;
    char *line = NULL, *found = NULL;
    size_t capacity = 0;
    while (!found && getline(&line, &capacity, maps) > 0) {
        char *rest;
        const uintptr_t start = (uintptr_t)strtoull(line, &rest, 16);
        const char *const name = strchr(line, '/');
        if (name && start <= here && here < strtoull(rest + 1, NULL, 16))
            found = strndup(name, strcspn(name, "\n"));
    }
    free(line);
    fclose(maps);
    return found;
}

static bool is_trusted(const struct stat *status, uid_t owner)
{
    return status->st_uid == 0 || status->st_uid == owner || status->st_uid == geteuid();
}

/* Of `path`, past byte `from`. Whoever owns a folder or link on the way can swap the file. */
static bool way_is_trusted(char *path, size_t from, uid_t owner)
{
    bool trusted = true;
    for (char *end = path + from; trusted && *end;) {
        end += 1 + strcspn(end + 1, "/");
        const char kept = *end;
        *end = '\0';
        struct stat name, target;
        trusted = lstat(path, &name) == 0 && is_trusted(&name, owner) && stat(path, &target) == 0 &&
                  is_trusted(&target, owner);
        *end = kept;
    }
    return trusted;
}

bool jt_library_find_beside_self(jt_library *library, const char *const *subfolders, size_t count)
{
    char *const self = getauxval(AT_SECURE) ? NULL : own_file();
    if (!self)
        return false;
    struct stat status;
    const uid_t owner = stat(self, &status) == 0 ? status.st_uid : 0;
    const jt_str folder = {self, (size_t)(strrchr(self, '/') - self)};
    bool found = false;
    for (size_t i = 0; i < count && !found; i++)
        found = library_is_in(library, folder, subfolders[i]) &&
                way_is_trusted(library->path, folder.len, owner);
    free(self);
    return found;
}

const char *jt_library_open(jt_library *library)
{
    library->handle = dlopen(library->path, RTLD_NOW | RTLD_LOCAL);
    return library->handle ? NULL : dlerror();
}

bool jt_run_in_background(void *(*run)(void *unused))
{
    static const char in_this_library;
    Dl_info self;
    if (dladdr(&in_this_library, &self) && self.dli_fname)
        dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    jt_thread thread;
    return jt_thread_start(&thread, run, NULL) && pthread_detach(thread) == 0;
}

void jt_library_close(jt_library *library)
{
    dlclose(library->handle);
    library->handle = NULL;
}

jt_library_fn *jt_library_function(const jt_library *library, const char *name)
{
    void *const symbol = dlsym(library->handle, name);
    jt_library_fn *function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

#endif
