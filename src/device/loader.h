/* Finding the plugin's file and loading it. */
#ifndef JT_DEVICE_LOADER_H
#define JT_DEVICE_LOADER_H

#include "device/plugin.h"

typedef struct jt_loaded_plugin {
    const jt_plugin *plugin; /* or NULL, with a problem */
    const char *path;
    const char *problem;
} jt_loaded_plugin;

/* Once for a process. The plugin is never unloaded, because its threads and the driver's go on. */
jt_loaded_plugin jt_plugin_load(void);

#endif
