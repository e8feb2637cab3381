/* Files for tests: the public ones under $JTAPE_DATA, and scratch ones. */
#ifndef SUPPORT_FILES_H
#define SUPPORT_FILES_H

#include <stdio.h>

#include "support/text.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The path of a file or folder under $JTAPE_DATA, valid until the next call. If it is not there,
 * says on standard error that a test is skipped, and returns NULL.
 */
const char *data_path(const char *name);

/* In a Criterion test: skips it unless `name` is under $JTAPE_DATA. */
#define NEED_DATA(name)                                                                            \
    do {                                                                                           \
        if (!data_path(name))                                                                      \
            cr_skip_test("no %s under $JTAPE_DATA", name);                                         \
    } while (0)

/* The whole file, for text_free. */
text read_file(const char *path);
text read_and_close(FILE *file);

void write_file(const char *path, const void *bytes, size_t len);

/* Visits each file that matches a glob in `folder`, in order, and returns how many there were. */
typedef void file_visitor(const char *path, const text *content, void *context);
size_t each_file(const char *folder, const char *pattern, file_visitor *visit, void *context);

/* A path in a folder that is this process's own. Both last until it exits. */
const char *scratch_path(const char *name);

/* The same, with a file written there. */
const char *scratch_file(const char *name, const void *bytes, size_t len);

#ifdef __cplusplus
}
#endif

#endif
