#include <string.h>

#include "base/pointer.h"
#include "jtape/gpu.h"
#include "programs/jtape/args/args.h"

static struct {
    jt_cli_texts where;
    uint64_t max_work;
    bool json5, comments, trailing_commas, nan_inf, replace_bad_unicode, reject_duplicates;
    bool verbose, timing, lines, concatenated, entries, skip_bad, all_errors;
    uint64_t max_depth, max_memory, threads, gpu_threshold, gpu_budget, max_record;
    const char *kernel, *gpu, *range, *each;
} given = {.gpu_threshold = UINT64_MAX};

const jt_cli_option jt_cli_parse_table[] = {
    {"json5", .help = "accept JSON5 (implied by .json5)", .flag = &given.json5},
    {"allow-comments", .help = "accept // and /* */ comments (implied by .jsonc)",
     .flag = &given.comments},
    {"allow-trailing-commas", .help = "accept a comma before a closing bracket (likewise)",
     .flag = &given.trailing_commas},
    {"allow-nan-inf", .help = "accept NaN, Infinity and -Infinity", .flag = &given.nan_inf},
    {"replace-bad-unicode", .help = "read bad UTF-8 and lone surrogates as U+FFFD",
     .flag = &given.replace_bad_unicode},
    {"reject-duplicates", .help = "refuse an object that has a key twice",
     .flag = &given.reject_duplicates},
    {"max-depth", .value = "N", .help = "refuse deeper nesting (default 10000)",
     .number = &given.max_depth, .min = 1, .max = UINT32_MAX},
    {"max-memory", .value = "SIZE", .help = "limit a document's memory, such as 512M",
     .number = &given.max_memory, .min = 1},
    {"threads", .value = "N", .help = "use at most N threads (default: one for each CPU)",
     .number = &given.threads, .min = 1, .max = 65535},
    {"kernel", .value = "NAME", .help = "parse with this kernel; 'jtape info' lists them",
     .text = &given.kernel},
    {"gpu", .value = "off|auto|on", .help = "when the GPU helps to parse (default auto)",
     .text = &given.gpu},
    {"gpu-threshold", .value = "SIZE", .help = "the input size from which auto uses the GPU",
     .number = &given.gpu_threshold},
    {"gpu-budget", .value = "SIZE", .help = "limit the GPU's working memory (default 3G)",
     .number = &given.gpu_budget, .min = JT_GPU_MIN_BUDGET},
    {"verbose", 'v', .help = "say which path parsed each input", .flag = &given.verbose},
    {"timing", .help = "say how long each phase took", .flag = &given.timing},
    {0},
};

const jt_cli_option jt_cli_stream_table[] = {
    {"lines", .help = "read one record a line (implied by .jsonl, .ndjson)", .flag = &given.lines},
    {"concatenated", .help = "read documents that follow one another freely",
     .flag = &given.concatenated},
    {"each", .value = "POINTER",
     .help = "read the children of the array or object there;\n'' is the whole document. With "
             "--lines or\n--concatenated, those of each document",
     .text = &given.each},
    {"entries", .help = "with --each: read {\"key\": K, \"value\": V} for each",
     .flag = &given.entries},
    {"range", .value = "START:END",
     .help = "read only the lines that begin in these bytes;\neither end may be left out",
     .text = &given.range},
    {"skip-bad", .help = "go on after bad lines, and fail at the end", .flag = &given.skip_bad},
    {"all-errors", .help = "with --skip-bad: report each, not just the first 5",
     .flag = &given.all_errors},
    {"max-record", .value = "SIZE", .help = "refuse a longer record (default 256M)",
     .number = &given.max_record, .min = 1},
    {"where", .value = "FILTER", .texts = &given.where,
     .help = "keep only the records of which this JSONPath filter\nholds, such as '@.level == "
             "\"error\"'"},
    {"max-work", .value = "N", .number = &given.max_work, .min = 1,
     .help = "refuse a query that takes more steps on a record\n(default: by the sizes of both)"},
    {0},
};

static bool read_gpu_mode(const char *mode, uint32_t *gpu)
{
    static const char *const names[] = {
        [JT_GPU_AUTO] = "auto", [JT_GPU_OFF] = "off", [JT_GPU_ON] = "on"};
    for (*gpu = 0; *gpu < sizeof names / sizeof *names; ++*gpu)
        if (strcmp(mode, names[*gpu]) == 0)
            return true;
    jt_cli_error("--gpu takes off, auto or on, not '%s'", mode);
    return false;
}

static bool read_range(const char *range, jt_stream_options *stream)
{
    const char *const colon = strchr(range, ':');
    uint64_t start = 0, end = UINT64_MAX;
    if (!colon ||
        (colon > range && !jt_cli_parse_number((jt_str){range, (size_t)(colon - range)}, &start)) ||
        (colon[1] && !jt_cli_parse_number((jt_str){colon + 1, strlen(colon + 1)}, &end)) ||
        start > end) {
        jt_cli_error("--range takes two rising byte offsets, such as 0:64M, not '%s'", range);
        return false;
    }
    /* To the library an end of 0 means none, so that empty range is given as another. */
    stream->range_start = end ? start : 1;
    stream->range_end = end ? end : 1;
    return true;
}

static uint32_t parse_flags(void)
{
    return (given.json5 ? JT_ALLOW_JSON5 : 0) | (given.comments ? JT_ALLOW_COMMENTS : 0) |
           (given.trailing_commas ? JT_ALLOW_TRAILING_COMMAS : 0) |
           (given.nan_inf ? JT_ALLOW_NAN_INF : 0) |
           (given.replace_bad_unicode ? JT_REPLACE_BAD_UNICODE : 0) |
           (given.reject_duplicates ? JT_REJECT_DUPLICATES : 0);
}

bool jt_cli_apply_common(jt_cli *cli)
{
    cli->parse.flags |= parse_flags();
    cli->parse.max_depth = (uint32_t)given.max_depth;
    cli->parse.max_memory = given.max_memory;
    cli->parse.threads = given.threads ? (uint32_t)given.threads : JT_THREADS_ALL;
    cli->parse.kernel = given.kernel;
    /* The library takes 0 for its default, and no document is shorter than 1. */
    if (given.gpu_threshold != UINT64_MAX)
        cli->parse.gpu_threshold = given.gpu_threshold ? given.gpu_threshold : 1;
    cli->verbose = given.verbose;
    cli->timing = given.timing;
    cli->where = given.where;
    cli->max_work = given.max_work;

    /* Lines are concatenated documents too. */
    cli->stream.flags =
        given.concatenated || (given.each && given.lines) ? JT_STREAM_CONCATENATED : 0;
    cli->stream.max_record = given.max_record;
    cli->stream.elements = given.each;
    cli->lines = given.lines || given.concatenated || given.range || given.skip_bad;
    cli->skip_bad = given.skip_bad;
    cli->all_errors = given.all_errors;
    if (given.concatenated && (given.lines || given.range || given.skip_bad)) {
        jt_cli_error("--concatenated does not go with --lines, --range or --skip-bad");
        return false;
    }
    if (given.each && (given.range || given.skip_bad)) {
        jt_cli_error("--each does not go with --range or --skip-bad");
        return false;
    }
    if (given.each && !jt_pointer_is_well_formed((jt_str){given.each, strlen(given.each)})) {
        jt_cli_error(
            "--each takes a JSON Pointer, such as /data/items or '' for the root, not '%s'",
            given.each);
        return false;
    }
    if (given.entries && !given.each) {
        jt_cli_error("--entries needs --each");
        return false;
    }
    cli->entries = given.entries;
    cli->lines |= given.each != NULL;
    jt_error err;
    if (given.gpu_budget && jt_gpu_set_budget(given.gpu_budget, &err) != JT_OK) {
        jt_cli_error("--gpu-budget: %s", err.message);
        return false;
    }
    return (!given.gpu || read_gpu_mode(given.gpu, &cli->parse.gpu)) &&
           (!given.range || read_range(given.range, &cli->stream));
}
