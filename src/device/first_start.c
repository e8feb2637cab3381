/* The note is two lines: "jtape VERSION", and the key of jt_calibration_key. */
#include "device/first_start.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "device/calibration.h"
#include "os/process.h"

#if JT_HAS_GPU

#define START_NOTE_FILE "gpu-started"
#define START_NOTE_HEADING "jtape " JT_VERSION "\n"

enum { START_NOTE_BYTES = sizeof START_NOTE_HEADING + 21 };

static char start_note[START_NOTE_BYTES]; /* as this process found it, with a NUL */

static void read_start_note(void)
{
    jt_cache_read(START_NOTE_FILE, start_note, sizeof start_note - 1);
}

static jt_str spell_start_note(const jt_gpu_device *device, char text[START_NOTE_BYTES])
{
    const int len = snprintf(text, START_NOTE_BYTES, START_NOTE_HEADING "%" PRIu64 "\n",
                             jt_calibration_key(device));
    return (jt_str){text, (size_t)len};
}

bool jt_was_started_before(const jt_gpu_device *device)
{
    static jt_once once = JT_ONCE_INIT;
    jt_run_once(&once, read_start_note);
    if (!device)
        return strncmp(start_note, START_NOTE_HEADING, strlen(START_NOTE_HEADING)) == 0;
    char text[START_NOTE_BYTES];
    return strcmp(start_note, spell_start_note(device, text).ptr) == 0;
}

void jt_note_start(const jt_gpu_device *device)
{
    char text[START_NOTE_BYTES];
    if (!jt_was_started_before(device))
        (void)jt_cache_replace(START_NOTE_FILE, spell_start_note(device, text));
}

#else

bool jt_was_started_before(const jt_gpu_device *device)
{
    (void)device;
    return false;
}

#endif
