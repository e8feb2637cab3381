#include "support/files.h"

#include <limits.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>
#ifdef _WIN32
#include <io.h>
#else
#include <glob.h>
#endif

#include "support/must.h"

const char *data_path(const char *name)
{
    static char path[PATH_MAX];
    const char *const folder = getenv("JTAPE_DATA");
    if (folder && snprintf(path, sizeof path, "%s/%s", folder, name) > 0 && access(path, R_OK) == 0)
        return path;
    fprintf(stderr, "skipped: a test that needs %s under $JTAPE_DATA\n", name);
    return NULL;
}

static FILE *open_file(const char *path, const char *mode)
{
    FILE *const file = fopen(path, mode);
    if (!file)
        perror(path);
    MUST(file);
    return file;
}

text read_and_close(FILE *file)
{
    text content = {0};
    char piece[8192];
    size_t len;
    do {
        len = fread(piece, 1, sizeof piece, file);
        text_append(&content, piece, len);
    } while (len == sizeof piece);
    MUST(!ferror(file));
    fclose(file);
    return content;
}

text read_file(const char *path)
{
    return read_and_close(open_file(path, "rb"));
}

void write_file(const char *path, const void *bytes, size_t len)
{
    FILE *const file = open_file(path, "wb");
    MUST(len == 0 || fwrite(bytes, 1, len, file) == len);
    MUST(fclose(file) == 0);
}

static void visit_file(const char *path, file_visitor *visit, void *context)
{
    text content = read_file(path);
    visit(path, &content, context);
    text_free(&content);
}

#ifdef _WIN32

/* Here the pattern may have only * and ?, and no folder. */
size_t each_file(const char *folder, const char *pattern, file_visitor *visit, void *context)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, pattern);
    struct _finddata_t entry;
    const intptr_t search = _findfirst(path, &entry);
    size_t count = 0;
    for (bool more = search != -1; more; more = _findnext(search, &entry) == 0, count++) {
        snprintf(path, sizeof path, "%s/%s", folder, entry.name);
        visit_file(path, visit, context);
    }
    _findclose(search);
    return count;
}

#else

size_t each_file(const char *folder, const char *pattern, file_visitor *visit, void *context)
{
    char full_pattern[PATH_MAX];
    snprintf(full_pattern, sizeof full_pattern, "%s/%s", folder, pattern);
    glob_t found;
    if (glob(full_pattern, 0, NULL, &found) != 0)
        return 0;
    const size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++)
        visit_file(found.gl_pathv[i], visit, context);
    globfree(&found);
    return count;
}

#endif

#ifndef __wasi__ /* which has no folder for temporary files */

#include <ftw.h>

static bool make_new_folder(char *name)
{
#ifdef _WIN32
    return _mktemp(name) && mkdir(name) == 0;
#else
    return mkdtemp(name);
#endif
}

typedef struct scratch_name {
    struct scratch_name *older;
    char path[PATH_MAX];
} scratch_name;

static char scratch_folder[PATH_MAX / 2];
static pid_t scratch_owner; /* a forked child must not remove its parent's folder */
static scratch_name *scratch_names;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)walk;
    return kind == FTW_DP ? rmdir(path) : remove(path);
}

static void remove_scratch(void)
{
    if (getpid() == scratch_owner)
        nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (!scratch_owner) {
        const char *const temporary = getenv("TMPDIR") ? getenv("TMPDIR") : getenv("TEMP");
        snprintf(scratch_folder, sizeof scratch_folder, "%s/jtape-test-XXXXXX",
                 temporary ? temporary : "/tmp");
        MUST(make_new_folder(scratch_folder));
        scratch_owner = getpid();
        atexit(remove_scratch);
    }
    scratch_name *const entry = malloc(sizeof *entry);
    MUST(entry);
    snprintf(entry->path, sizeof entry->path, "%s/%s", scratch_folder, name);
    entry->older = scratch_names;
    scratch_names = entry;
    return entry->path;
}

const char *scratch_file(const char *name, const void *bytes, size_t len)
{
    const char *const path = scratch_path(name);
    write_file(path, bytes, len);
    return path;
}

#endif
