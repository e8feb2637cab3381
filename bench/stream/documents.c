/* One large document: its elements beside the same records as lines, and its check. */
#include <stdlib.h>
#include <string.h>

#include "bench/stream/stream.h"
#include "bench/support/programs.h"
#include "jtape.h"

corpus_text as_array(corpus_text lines)
{
    corpus_text array = {corpus_resize(NULL, lines.len + 1 + CORPUS_PADDING), lines.len + 1};
    array.data[0] = '[';
    for (size_t i = 0; i < lines.len; i++)
        array.data[i + 1] = (char)(lines.data[i] == '\n' ? ',' : lines.data[i]);
    array.data[lines.len] = ']';
    memset(array.data + array.len, 0, CORPUS_PADDING);
    return array;
}

void compare_elements(bench *b, const bench_input *input)
{
    const corpus_text array = as_array(input->text);
    pass passes[] = {{array, .threads = 1, .elements = ""},
                     {array, .threads = JT_THREADS_ALL, .elements = ""},
                     {input->text, .threads = 1},
                     {input->text, .threads = JT_THREADS_ALL}};
    bench_contender list[] = {
        {.name = "jtape", .run = jtape_stream_run, .context = &passes[0]},
        {.name = "jtape-threads", .run = jtape_stream_run, .context = &passes[1]},
        {.name = "jtape-lines", .run = jtape_stream_run, .context = &passes[2]},
        {.name = "jtape-lines-threads", .run = jtape_stream_run, .context = &passes[3]},
    };
    compare_passes(b, "elements", input, list, BENCH_COUNT(list));
    free(array.data);
}

/* An option about the GPU makes the command parse the whole document, though the GPU is off. */
#define WHOLE_PARSE "--gpu=off", "--gpu-threshold=1"

void compare_check(bench *b, const char *jtape, const bench_input *input, size_t bytes)
{
    FILE *const file = bench_temporary(), *const output = bench_temporary();
    const corpus_text array = corpus_repeat(input->text.data, input->text.len, bytes);
    bench_write_all(fileno(file), array);
    free(array.data);
    bench_job jobs[] = {{{jtape, "check", "--threads=1"}, file, output},
                        {{jtape, "check"}, file, output},
                        {{jtape, "check", "--threads=1", WHOLE_PARSE}, file, output},
                        {{jtape, "check", WHOLE_PARSE}, file, output}};
    bench_contender list[] = {
        {.name = "jtape", .run = bench_run_job, .context = &jobs[0]},
        {.name = "jtape-threads", .run = bench_run_job, .context = &jobs[1]},
        {.name = "jtape-parse", .run = bench_run_job, .context = &jobs[2]},
        {.name = "jtape-parse-threads", .run = bench_run_job, .context = &jobs[3]},
    };
    bench_compare(b, "check", input->name, array.len, list, BENCH_COUNT(list));
    fclose(output);
    fclose(file);
}
