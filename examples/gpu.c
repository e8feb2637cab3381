/* Parses large files as a service would: from one pinned buffer, into one reused document. */
#include <jtape/gpu.h>
#include <stdio.h>

#define MOST_BYTES ((size_t)1 << 30)

static bool handle(const char *path, char *text, jt_doc *doc)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return false;
    }
    size_t len = fread(text, 1, MOST_BYTES, file);
    bool whole = feof(file);
    fclose(file);

    jt_error err = {.message = "too large, or unreadable"};
    if (!whole || jt_parse_into(doc, text, len, &err) != JT_OK) {
        fprintf(stderr, "%s: %s\n", path, err.message);
        return false;
    }
    jt_gpu_report report = jt_doc_gpu_report(doc);
    printf("%zu items, on the %s: %s\n", jt_size(jt_root(doc)),
           report.path == JT_PATH_GPU ? "GPU" : "CPU", report.reason);
    return true;
}

int main(int argc, char **argv)
{
    /* This starts the GPU. Without one it gives ordinary memory. */
    jt_error err;
    jt_gpu_buffer *buffer = jt_gpu_buffer_new(MOST_BYTES, NULL, &err);
    jt_doc *doc = buffer ? jt_doc_new(NULL, &err) : NULL;
    if (!doc)
        fprintf(stderr, "%s\n", err.message);

    bool ok = doc;
    for (int i = 1; ok && i < argc; i++)
        ok = handle(argv[i], jt_gpu_buffer_data(buffer), doc);
    jt_doc_free(doc);
    jt_gpu_buffer_free(buffer);
    return !ok;
}
