/* Finding the plugin's file and loading it. */
#include <stdio.h>

#include "device/device.h"
#include "os/process.h"

#if JT_HAS_GPU

/* Where `make install` puts the plugin, and the ways there from the library and the command. */
#ifndef JT_PLUGIN_DIR
#define JT_PLUGIN_DIR "/usr/local/lib/jtape"
#define JT_PLUGIN_DIR_FROM_LIB "jtape"
#define JT_PLUGIN_DIR_FROM_BIN "../lib/jtape"
#endif

/* NULL, with the file in library->path; or why not. */
static const char *find_plugin(jt_library *library)
{
    static const char *const subfolders[] = {"plugins", JT_PLUGIN_DIR_FROM_LIB,
                                             JT_PLUGIN_DIR_FROM_BIN};
    library->file = JT_PLUGIN_FILE;
    const char *const folders = jt_trusted_getenv("JTAPE_PLUGIN_PATH");
    if (folders && *folders) {
        if (jt_library_find_in_list(library, folders))
            return NULL;
        return "the GPU plugin, " JT_PLUGIN_FILE ", is in no absolute folder of $JTAPE_PLUGIN_PATH";
    }
    if (jt_library_find_beside_self(library, subfolders, JT_COUNT_OF(subfolders)) ||
        jt_library_find_in(library, JT_PLUGIN_DIR))
        return NULL;
    return "the GPU plugin, " JT_PLUGIN_FILE ", was not found: install it, or name its folder in "
           "$JTAPE_PLUGIN_PATH";
}

jt_loaded_plugin jt_plugin_load(void)
{
    static jt_library library;
    static char problem[JT_LIBRARY_PATH_BYTES + 400];

    const char *const not_found = find_plugin(&library);
    if (not_found)
        return (jt_loaded_plugin){.problem = not_found};

    const char *const not_loaded = jt_library_open(&library);
    if (not_loaded) {
        snprintf(problem, sizeof problem,
                 "the GPU plugin cannot be loaded (is the OpenCL loader installed?): %s",
                 not_loaded);
        return (jt_loaded_plugin){.problem = problem};
    }

    jt_plugin_entry_fn *const entry =
        (jt_plugin_entry_fn *)jt_library_function(&library, JT_PLUGIN_ENTRY);
    const jt_plugin *const plugin = entry ? entry(JT_PLUGIN_VERSION) : NULL;
    if (!plugin) {
        jt_library_close(&library);
        snprintf(problem, sizeof problem,
                 "the GPU plugin is for another version of jtape than " JT_VERSION ": %s",
                 library.path);
        return (jt_loaded_plugin){.problem = problem};
    }
    return (jt_loaded_plugin){.plugin = plugin, .path = library.path};
}

#else

jt_loaded_plugin jt_plugin_load(void)
{
    return (jt_loaded_plugin){.problem = JT_WHY_NO_GPU};
}

#endif
