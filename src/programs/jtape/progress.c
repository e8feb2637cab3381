#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "os/clock.h"
#include "programs/jtape/console.h"

static const double FIRST_DELAY = 1.0;
static const double INTERVAL = 0.25;

static struct {
    uint64_t total;
    bool is_wanted;
    double started;
    double next_draw;
    int shown; /* columns */
} progress;

double jt_cli_now(void)
{
    return jt_seconds(jt_clock_ns());
}

void jt_cli_progress_start(uint64_t total)
{
    progress.total = total;
    progress.is_wanted = isatty(STDERR_FILENO);
    progress.started = jt_cli_now();
    progress.next_draw = progress.started + FIRST_DELAY;
}

void jt_cli_progress_update(uint64_t bytes, uint64_t records)
{
    if (!progress.is_wanted)
        return;
    const double now = jt_cli_now();
    if (now < progress.next_draw)
        return;
    progress.next_draw = now + INTERVAL;

    jt_cli_progress_clear();
    const double megabytes = (double)bytes / 1e6;
    if (bytes < progress.total)
        progress.shown =
            fprintf(jt_cli_messages(), "%d%%, ", (int)(1e8 * megabytes / (double)progress.total));
    progress.shown += fprintf(jt_cli_messages(), "%.0f MB, %" PRIu64 " records, %.0f MB/s",
                              megabytes, records, megabytes / (now - progress.started));
    fflush(jt_cli_messages());
}

void jt_cli_progress_clear(void)
{
    if (progress.shown <= 0)
        return;
    fprintf(jt_cli_messages(), "\r%*s\r", progress.shown, "");
    fflush(jt_cli_messages());
    progress.shown = 0;
}
