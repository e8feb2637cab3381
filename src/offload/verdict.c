/*
 * The file is JSON:
 *
 *     {"version": "1.0.0", "key": N, "rows": [[threads, cold, started, pinned], ...], "check": N}
 */
#include "offload/verdict.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/compiler.h"
#include "base/error.h"
#include "base/hash.h"

#define MAX_FILE_BYTES 2048

static uint64_t mix(uint64_t so_far, const void *bytes, size_t len)
{
    return jt_hash((jt_hash_seed){so_far, 0}, (jt_str){bytes, len});
}

uint64_t jt_verdict_key(const jt_gpu_device *device)
{
    const char *const parts[] = {JT_VERSION, device->name, device->platform, device->driver};
    uint64_t key = 0;
    for (size_t i = 0; i < JT_COUNT_OF(parts); i++)
        key = mix(key, parts[i], strlen(parts[i]));
    return key;
}

static uint64_t checksum(const jt_verdict *verdict)
{
    return mix(0, verdict, sizeof *verdict);
}

/* For free(), or NULL with errno. The XDG specification says to ignore a relative folder. */
static char *file_path(const char *suffix)
{
    const char *folder = secure_getenv("XDG_CACHE_HOME");
    const char *cache = "";
    if (!folder || folder[0] != '/') {
        folder = secure_getenv("HOME");
        cache = "/.cache";
    }
    if (!folder || folder[0] != '/') {
        errno = ENOENT;
        return NULL;
    }
    char *path;
    return asprintf(&path, "%s%s/jtape/gpu.json%s", folder, cache, suffix) < 0 ? NULL : path;
}

/* ---- Reading --------------------------------------------------------------------------------- */

/* A field that is missing stays zero, and so fails the checksum. */
static bool decode(jt_value root, jt_verdict *verdict)
{
    for (size_t i = 0; i < JT_VERDICT_MAX_ROWS; i++) {
        const jt_value row = jt_at(jt_get(root, "rows"), i);
        jt_as_uint64(jt_at(row, 0), &verdict->rows[i].threads);
        jt_as_uint64(jt_at(row, 1), &verdict->rows[i].thresholds.cold);
        jt_as_uint64(jt_at(row, 2), &verdict->rows[i].thresholds.started);
        jt_as_uint64(jt_at(row, 3), &verdict->rows[i].thresholds.pinned);
    }
    jt_as_uint64(jt_get(root, "key"), &verdict->key);

    jt_str version;
    uint64_t check;
    return jt_as_string(jt_get(root, "version"), &version) == JT_OK &&
           jt_str_equals(version, JT_VERSION) &&
           jt_as_uint64(jt_get(root, "check"), &check) == JT_OK && check == checksum(verdict);
}

/* Readers may still hold an earlier verdict, so none is ever freed. */
typedef struct kept_verdict {
    jt_verdict verdict;
    const struct kept_verdict *earlier;
} kept_verdict;

static _Atomic(const kept_verdict *) current;

static void read_file(void)
{
    char *const path = file_path("");
    const int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    free(path);
    if (fd < 0)
        return;
    char text[MAX_FILE_BYTES];
    const ssize_t len = read(fd, text, sizeof text);
    close(fd);

    jt_options opt = JT_OPTIONS_INIT;
    opt.gpu = JT_GPU_OFF;
    opt.kernel = "scalar";
    jt_doc *const doc = len > 0 ? jt_parse(text, (size_t)len, &opt, NULL) : NULL;
    static kept_verdict from_file;
    if (decode(jt_root(doc), &from_file.verdict))
        current = &from_file;
    jt_doc_free(doc);
}

const jt_verdict *jt_verdict_for(const jt_gpu_device *device)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_file);
    const kept_verdict *const kept = current;
    return kept && (!device || kept->verdict.key == jt_verdict_key(device)) ? &kept->verdict : NULL;
}

bool jt_verdict_has_a_win(const jt_verdict *verdict)
{
    for (size_t i = 0; verdict && i < JT_VERDICT_MAX_ROWS && verdict->rows[i].threads; i++) {
        const jt_gpu_thresholds *const t = &verdict->rows[i].thresholds;
        if (t->started != JT_GPU_NEVER || t->pinned != JT_GPU_NEVER)
            return true;
    }
    return false;
}

jt_gpu_thresholds jt_verdict_thresholds(const jt_verdict *verdict, size_t threads)
{
    for (size_t i = 0; i < JT_VERDICT_MAX_ROWS; i++) {
        if (verdict->rows[i].threads >= threads)
            return verdict->rows[i].thresholds;
    }
    return (jt_gpu_thresholds){JT_GPU_NEVER, JT_GPU_NEVER, JT_GPU_NEVER};
}

/* ---- Writing --------------------------------------------------------------------------------- */

static void make_folders_for(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

static bool encode(int fd, const jt_verdict *verdict)
{
    bool ok = dprintf(fd, "{\"version\": \"" JT_VERSION "\", \"key\": %" PRIu64 ", \"rows\": [",
                      verdict->key) > 0;
    for (size_t i = 0; ok && i < JT_VERDICT_MAX_ROWS && verdict->rows[i].threads; i++) {
        const jt_verdict_row *const row = &verdict->rows[i];
        ok = dprintf(fd, "%s\n  [%" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64 "]", i ? "," : "",
                     row->threads, row->thresholds.cold, row->thresholds.started,
                     row->thresholds.pinned) > 0;
    }
    return ok && dprintf(fd, "\n], \"check\": %" PRIu64 "}\n", checksum(verdict)) > 0;
}

/* Returns an errno. A reader sees the old file or the new one, never a part. */
static int replace_file(const char *path, char *temporary, const jt_verdict *verdict)
{
    make_folders_for(temporary);
    const int fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0)
        return errno;
    const int error = encode(fd, verdict) && !fsync(fd) && !rename(temporary, path) ? 0 : errno;
    close(fd);
    if (error)
        unlink(temporary);
    return error;
}

jt_status jt_verdict_adopt(const jt_verdict *verdict, jt_error *err)
{
    jt_verdict_for(NULL); /* or the file, read later, would replace it */
    kept_verdict *const kept = malloc(sizeof *kept);
    if (!kept)
        return jt_error_set(err, JT_ERR_NO_MEMORY, NULL);
    kept->verdict = *verdict;
    kept->earlier = atomic_exchange(&current, kept);

    char *const path = file_path("");
    char *const temporary = path ? file_path(".XXXXXX") : NULL;
    const int error = temporary ? replace_file(path, temporary, verdict) : errno;
    free(temporary);
    free(path);
    if (error)
        return jt_error_set_io(err, error,
                               "cannot save the calibration under $XDG_CACHE_HOME or ~/.cache");
    return jt_error_clear(err);
}
