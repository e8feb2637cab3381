/* How many CPUs the process's control groups allow on Linux, as in a container. */
#include "os/thread.h"

#if JT_HAS_THREADS && defined(__linux__)

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/compiler.h"

static FILE *open_in_folder(const char *folder, const char *name)
{
    char path[PATH_MAX];
    const int len = snprintf(path, sizeof path, "%s/%s", folder, name);
    return len > 0 && len < PATH_MAX ? fopen(path, "re") : NULL;
}

/* The first two numbers of a file. One that is absent, or is "max", reads as 0. */
static void read_two_numbers(const char *folder, const char *name, long long numbers[2])
{
    char line[64] = "", *rest;
    FILE *const file = open_in_folder(folder, name);
    if (file && !fgets(line, sizeof line, file))
        line[0] = 0;
    if (file)
        (void)fclose(file);
    numbers[0] = strtoll(line, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static size_t quota_of_group(const char *folder, bool version_2)
{
    long long first[2], second[2];
    read_two_numbers(folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us", first);
    if (first[0] <= 0)
        return SIZE_MAX;
    if (!version_2)
        read_two_numbers(folder, "cpu.cfs_period_us", second);
    const long long period = version_2 ? first[1] : second[0];
    return period > 0 ? (size_t)((first[0] - 1) / period + 1) : SIZE_MAX;
}

/* In a list with commas. Neither "cpuset" nor "cpuacct" will do. */
static bool lists_cpu(char *list)
{
    for (const char *name; (name = strsep(&list, ","));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

/* The kernel writes a space or a backslash in a path as a backslash and three octal digits. */
static char *unescape_path(char *path)
{
    char *to = path;
    for (const char *from = path; *from; to++) {
        const bool escape = from[0] == '\\' && strspn(from + 1, "01234567") >= 3;
        *to = (char)(escape ? (from[1] & 3) << 6 | (from[2] & 7) << 3 | (from[3] & 7) : from[0]);
        from += escape ? 4 : 1;
    }
    *to = 0;
    return path;
}

/*
 * The lowest quota from `group` up, as far as this mount shows the hierarchy. A container's mount
 * has its own group for a root:
 *
 *     40 31 0:35 /docker/ab12 /sys/fs/cgroup/cpu ro master:9 - cgroup cgroup rw,cpu,cpuacct
 */
static size_t quota_under_mount(char *line, const char *group, bool version_2)
{
    char *kind = strstr(line, " - "), *fields[5];
    if (!kind)
        return SIZE_MAX;
    kind += strlen(" - ");
    if (strcmp(strsep(&kind, " "), version_2 ? "cgroup2" : "cgroup") != 0 ||
        !(version_2 || (strsep(&kind, " ") && lists_cpu(kind))))
        return SIZE_MAX;
    for (size_t i = 0; i < JT_COUNT_OF(fields); i++)
        if (!(fields[i] = strsep(&line, " ")))
            return SIZE_MAX;
    const char *const root = unescape_path(fields[3]), *const mount = unescape_path(fields[4]);
    const size_t shared = strcmp(root, "/") == 0 ? 0 : strlen(root);
    if (strncmp(group, root, shared) != 0 || (group[shared] && group[shared] != '/'))
        return SIZE_MAX;

    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%s%s", mount, group + shared);
    size_t quota = quota_of_group(folder, version_2);
    for (char *slash; (slash = strrchr(folder, '/')) && slash >= folder + strlen(mount);) {
        *slash = 0;
        quota = jt_min(quota, quota_of_group(folder, version_2));
    }
    return quota;
}

/* Without its newline. */
static bool read_file_line(FILE *file, char **line, size_t *capacity)
{
    if (!file || getline(line, capacity, file) <= 0)
        return false;
    (*line)[strcspn(*line, "\n")] = 0;
    return true;
}

static size_t quota_in_hierarchy(const char *process, const char *group, bool version_2)
{
    size_t quota = SIZE_MAX, capacity = 0;
    char *line = NULL;
    FILE *const mounts = open_in_folder(process, "mountinfo");
    while (read_file_line(mounts, &line, &capacity))
        quota = jt_min(quota, quota_under_mount(line, group, version_2));
    free(line);
    if (mounts)
        (void)fclose(mounts);
    return quota;
}

/* A line for each hierarchy, such as "4:cpu,cpuacct:/docker/ab12". Version 2 lists nothing. */
size_t jt_read_cpu_quota(const char *process)
{
    size_t quota = SIZE_MAX, capacity = 0;
    char *line = NULL;
    FILE *const groups = open_in_folder(process, "cgroup");
    while (read_file_line(groups, &line, &capacity)) {
        char *group = line;
        (void)strsep(&group, ":");
        char *const controllers = strsep(&group, ":");
        if (group && (!*controllers || lists_cpu(controllers)))
            quota = jt_min(quota, quota_in_hierarchy(process, group, !*controllers));
    }
    free(line);
    if (groups)
        (void)fclose(groups);
    return quota;
}

/* A running container's quota may be changed, but reading it costs more than starting a thread. */
size_t jt_cpu_quota(void)
{
    static atomic_size_t quota;
    static _Atomic uint64_t fresh_until;
    const uint64_t now = jt_clock_ns(), second = 1000000000;
    if (now >= atomic_load(&fresh_until)) {
        const int cancel_state = jt_cancel_put_off();
        atomic_store(&quota, jt_read_cpu_quota("/proc/self"));
        atomic_store(&fresh_until, now + second);
        jt_cancel_restore(cancel_state);
    }
    return atomic_load(&quota);
}

#endif
