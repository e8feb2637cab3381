/*
 * Runs a fuzz target without libFuzzer: on each file given, or in a folder given, and then on
 * ROUNDS seeded mutations of them. The input that stops it is left in the file PROGRAM.failed.
 */
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fuzz.h"
#include "support/files.h"

enum { MAX_MUTATED_BYTES = 4096, MUTATIONS_IN_A_ROW = 4 };

static const text *running;
static text failed_path;

static void save_running_input(int signal_number)
{
    static const char note[] = "the input is saved beside the program, as .failed\n";
    const int fd = running ? open(failed_path.bytes, O_WRONLY | O_CREAT | O_TRUNC, 0666) : -1;
    if (fd >= 0 && write(fd, running->bytes, running->len) >= 0)
        (void)!write(STDERR_FILENO, note, sizeof note - 1);
    _exit(128 + signal_number);
}

static void run(const text *input)
{
    running = input;
    LLVMFuzzerTestOneInput((const uint8_t *)input->bytes, input->len);
    running = NULL;
}

typedef struct corpus {
    text *inputs;
    size_t count;
} corpus;

static void keep_input(const char *path, const text *content, void *context)
{
    (void)path;
    corpus *const c = context;
    c->inputs = realloc(c->inputs, (c->count + 1) * sizeof *c->inputs);
    MUST(c->inputs);
    c->inputs[c->count] = (text){0};
    text_append(&c->inputs[c->count++], content->bytes, content->len);
}

static void load(corpus *c, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        each_file(path, "*", keep_input, c);
        return;
    }
    text content = read_file(path);
    keep_input(path, &content, c);
    text_free(&content);
}

static void run_mutations(const corpus *c, size_t rounds)
{
    rng r = {1};
    text input = {0};
    for (size_t round = 0; round < rounds; round++) {
        if (round % MUTATIONS_IN_A_ROW == 0 || input.len > MAX_MUTATED_BYTES) {
            const text *const seed = &c->inputs[rng_below(&r, c->count)];
            text_splice(&input, 0, input.len, seed->bytes, seed->len);
        }
        fuzz_mutate(&r, &input);
        run(&input);
    }
    text_free(&input);
}

int main(int argc, char **argv)
{
    corpus c = {0};
    for (int i = 2; i < argc; i++)
        load(&c, argv[i]);
    if (c.count == 0) {
        fprintf(stderr, "usage: %s ROUNDS FILE-OR-FOLDER...\n", argv[0]);
        return 2;
    }
    text_printf(&failed_path, "%s.failed", argv[0]);
    signal(SIGABRT, save_running_input);

    const size_t rounds = strtoul(argv[1], NULL, 10);
    for (size_t i = 0; i < c.count; i++)
        run(&c.inputs[i]);
    run_mutations(&c, rounds);
    printf("%s: %zu inputs and %zu mutations pass\n", argv[0], c.count, rounds);

    for (size_t i = 0; i < c.count; i++)
        text_free(&c.inputs[i]);
    free(c.inputs);
    return 0;
}
