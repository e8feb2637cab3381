#include "worker.h"

#include <malloc.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((noreturn)) static void serve(int socket, const bench_contender *local)
{
#ifdef __GLIBC__
    malloc_trim(0); /* merges the free blocks that earlier comparisons left */
#endif
    char request;
    while (read(socket, &request, 1) == 1) {
        const double start = bench_now();
        local->run(local->context);
        const double seconds = bench_now() - start;
        if (write(socket, &seconds, sizeof seconds) != sizeof seconds)
            break;
    }
    _exit(0);
}

static void run(void *context)
{
    worker *const w = context;
    if (write(w->socket, "", 1) != 1 ||
        read(w->socket, &w->seconds, sizeof w->seconds) != sizeof w->seconds)
        bench_fail("a worker has died");
}

static double last_seconds(void *context)
{
    return ((const worker *)context)->seconds;
}

bench_contender worker_start(worker *w, const bench_contender *local)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        bench_fail("cannot make a socket pair");
    *w = (worker){.pid = fork(), .socket = ends[0]};
    if (w->pid < 0)
        bench_fail("cannot fork");
    if (w->pid == 0) {
        close(ends[0]);
        serve(ends[1], local);
    }
    close(ends[1]);
    return (bench_contender){
        .name = local->name, .run = run, .context = w, .own_clock = last_seconds};
}

void worker_stop(const worker *w)
{
    shutdown(w->socket, SHUT_RDWR); /* a later worker has a copy, so closing would not do */
    close(w->socket);
    waitpid(w->pid, NULL, 0);
}
