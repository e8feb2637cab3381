#include "offload/loader.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where `make install` puts the plugin, and the way there from where it puts the command. */
#ifndef JT_PLUGIN_DIR
#define JT_PLUGIN_DIR "/usr/local/lib/jtape"
#define JT_PLUGIN_DIR_FROM_BIN "../lib/jtape"
#endif

static char path[PATH_MAX];
static char problem[PATH_MAX + 400];

/* Leaves in `path` the plugin's name in a folder, and says whether there is such a file. */
static bool look_in(jt_str folder, const char *subfolder)
{
    const int len = snprintf(path, sizeof path, JT_STR_FMT "/%s%s" JT_PLUGIN_FILE,
                             JT_STR_ARG(folder), subfolder, *subfolder ? "/" : "");
    struct stat status;
    return path[0] == '/' && len < (int)sizeof path && stat(path, &status) == 0;
}

/* An empty or relative entry would mean the working directory, so it is passed over. */
static bool look_in_list(const char *folders)
{
    while (*folders) {
        const size_t len = strcspn(folders, ":");
        if (*folders == '/' && look_in((jt_str){folders, len}, ""))
            return true;
        folders += len + (folders[len] == ':');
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
        const uintptr_t start = strtoull(line, &rest, 16);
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
static bool way_is_trusted(size_t from, uid_t owner)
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

/* A program may lie in a place such as /tmp, where a stranger could put a file beside it. */
static bool look_beside_self(void)
{
    static const char *const subfolders[] = {"plugins", "jtape", JT_PLUGIN_DIR_FROM_BIN};
    char *const self = own_file();
    if (!self)
        return false;
    struct stat status;
    const uid_t owner = stat(self, &status) == 0 ? status.st_uid : 0;
    const jt_str folder = {self, (size_t)(strrchr(self, '/') - self)};
    bool found = false;
    for (size_t i = 0; i < JT_COUNT_OF(subfolders) && !found; i++)
        found = look_in(folder, subfolders[i]) && way_is_trusted(folder.len, owner);
    free(self);
    return found;
}

/* NULL, with the file in `path`; or why not. Whoever runs a setuid program chooses nothing. */
static const char *find(void)
{
    const char *const folders = secure_getenv("JTAPE_PLUGIN_PATH");
    if (folders && *folders) {
        return look_in_list(folders) ? NULL
                                     : "the GPU plugin, " JT_PLUGIN_FILE
                                       ", is in no absolute folder of $JTAPE_PLUGIN_PATH";
    }
    const jt_str installed = {JT_PLUGIN_DIR, sizeof JT_PLUGIN_DIR - 1};
    if ((!getauxval(AT_SECURE) && look_beside_self()) || look_in(installed, ""))
        return NULL;
    return "the GPU plugin, " JT_PLUGIN_FILE ", was not found: install it, or name its folder in "
           "$JTAPE_PLUGIN_PATH";
}

jt_loaded_plugin jt_plugin_load(void)
{
    const char *const not_found = find();
    if (not_found)
        return (jt_loaded_plugin){.problem = not_found};

    void *const library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        snprintf(problem, sizeof problem,
                 "the GPU plugin cannot be loaded (is the OpenCL loader installed?): %s",
                 dlerror());
        return (jt_loaded_plugin){.problem = problem};
    }

    jt_plugin_entry_fn *entry;
    void *const symbol = dlsym(library, JT_PLUGIN_ENTRY);
    memcpy(&entry, &symbol, sizeof entry);
    const jt_plugin *const plugin = entry ? entry(JT_PLUGIN_VERSION) : NULL;
    if (!plugin) {
        dlclose(library);
        snprintf(problem, sizeof problem,
                 "the GPU plugin is for another version of jtape than " JT_VERSION ": %s", path);
        return (jt_loaded_plugin){.problem = problem};
    }
    return (jt_loaded_plugin){.plugin = plugin, .path = path};
}
