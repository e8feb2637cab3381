/* Reads a large file into pinned memory, parses it, and says which path it took. */
#include <jtape/gpu.h>
#include <stdio.h>
#include <sys/stat.h>

int main(int argc, char **argv)
{
    struct stat status;
    FILE *file = argc == 2 && stat(argv[1], &status) == 0 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        fprintf(stderr, "usage: gpu FILE\n");
        return 2;
    }

    /* This starts the GPU, so a service does it once. Without one it gives ordinary memory. */
    jt_error err;
    jt_gpu_buffer *buffer = jt_gpu_buffer_new((size_t)status.st_size, NULL, &err);
    jt_doc *doc = NULL;
    if (buffer) {
        char *text = jt_gpu_buffer_data(buffer);
        doc = jt_parse(text, fread(text, 1, (size_t)status.st_size, file), NULL, &err);
    }
    fclose(file);

    if (doc) {
        jt_gpu_report report = jt_doc_gpu_report(doc);
        printf("%zu items, on the %s: %s\n", jt_size(jt_root(doc)),
               report.path == JT_PATH_GPU ? "GPU" : "CPU", report.reason);
    } else {
        fprintf(stderr, "%s\n", err.message);
    }
    jt_doc_free(doc);
    jt_gpu_buffer_free(buffer);
    return err.status != JT_OK;
}
