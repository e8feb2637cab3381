/* A plugin from a later release. */
#include "device/plugin.h"

JT_API jt_plugin_entry_fn jt_plugin_entry;

const jt_plugin *jt_plugin_entry(uint32_t version)
{
    static const jt_plugin unusable;
    return version == JT_PLUGIN_VERSION + 1 ? &unusable : NULL;
}
