/*
 * Counting the paths of one document of any size. A window moves over the text. A value that lies
 * within it is parsed and counted whole; of a longer container only the brackets and keys are
 * followed. That judges nothing: all the text also goes to jt_stream_check, which has the verdict.
 */
#include <stdlib.h>

#include "programs/jtape/output/output.h"

enum { LONGEST_PARSED = 256 << 10, WINDOW_BYTES = 4 * LONGEST_PARSED };

typedef struct large_document {
    jt_cli_input *input;
    jt_cli_paths *tree;
    jt_stream *check;
    jt_record around;
    jt_error verdict; /* JT_NEED_INPUT until the input has ended or failed */
    jt_doc *doc;

    size_t depth;
    struct {
        jt_cli_path *path;
        bool is_object;
    } open[JT_CLI_MOST_LEVELS];
    bool wants_key;
    jt_cli_path *member; /* whose value comes next */

    size_t at, len;
    char window[WINDOW_BYTES];
} large_document;

/* Keeps LONGEST_PARSED bytes ahead, while the input lasts. False if none are left. */
static bool look_ahead(large_document *d)
{
    while (d->len - d->at < LONGEST_PARSED && d->verdict.status == JT_NEED_INPUT) {
        if (d->at > LONGEST_PARSED) {
            memmove(d->window, d->window + d->at, d->len -= d->at);
            d->at = 0;
        }
        size_t got = 0;
        const int failure =
            jt_cli_read_input(d->input, d->window + d->len, WINDOW_BYTES - d->len, &got);
        if (failure) {
            d->verdict = (jt_error){.status = JT_ERR_IO, .os_errno = failure};
            break;
        }
        jt_stream_push(d->check, d->window + d->len, got, NULL);
        if (got == 0)
            jt_stream_finish(d->check);
        jt_stream_check(d->check, &d->around, &d->verdict);
        d->len += got;
    }
    return d->at < d->len && (d->verdict.status == JT_NEED_INPUT || d->verdict.status == JT_OK);
}

/* Passes a string or a number that is longer than the window, and returns its type. */
static jt_type pass_long_scalar(large_document *d)
{
    jt_type type = d->window[d->at++] == '"' ? JT_STRING : JT_INTEGER;
    for (bool escaped = false; look_ahead(d); d->at++) {
        const char c = d->window[d->at];
        if (type == JT_STRING ? c == '"' && !escaped : !c || !strchr("0123456789+-.eE", c))
            break;
        escaped = c == '\\' && !escaped;
        type = type == JT_INTEGER && (c < '0' || c > '9') ? JT_DOUBLE : type;
    }
    d->at += type == JT_STRING && d->at < d->len;
    return type;
}

static bool is_in_object(const large_document *d)
{
    return d->depth > 0 && d->depth <= JT_CLI_MOST_LEVELS && d->open[d->depth - 1].is_object;
}

static void take_value(large_document *d)
{
    jt_cli_paths *const tree = d->tree;
    const char first = d->window[d->at];
    const bool is_container = first == '[' || first == '{',
               is_too_deep = d->depth > JT_CLI_MOST_LEVELS;
    const size_t most = jt_min(d->len - d->at, LONGEST_PARSED);
    /* A number that ends where the window does may go on. */
    const bool is_whole =
        !(is_container && d->depth >= JT_CLI_MOST_LEVELS) &&
        jt_parse_into(d->doc, d->window + d->at, most, NULL) == JT_OK &&
        (jt_doc_consumed(d->doc) < LONGEST_PARSED || is_container || first == '"');
    d->at += is_whole ? jt_doc_consumed(d->doc) : is_container;
    const jt_type type =
        is_whole || is_container ? first == '[' ? JT_ARRAY : JT_OBJECT : pass_long_scalar(d);
    jt_cli_path *const parent = d->depth > 0 && !is_too_deep ? d->open[d->depth - 1].path : NULL;
    if (d->wants_key && !is_container) {
        jt_str key = {d->window, JT_CLI_KEY_BYTES + 1}; /* any that is too long */
        if (is_whole)
            jt_as_string(jt_root(d->doc), &key);
        d->member = jt_cli_member_path(tree, parent, key);
        d->wants_key = false;
        return;
    }
    jt_cli_path *const path = d->depth == 0     ? jt_cli_root_path(tree)
                              : is_in_object(d) ? d->member
                                                : jt_cli_element_path(tree, parent);
    d->member = NULL;
    tree->is_cut_short |= is_too_deep;
    if (is_whole)
        jt_cli_count_value(tree, path, jt_root(d->doc), d->depth);
    else
        jt_cli_count_type(tree, path, type);
    if (is_container && !is_whole && d->depth++ < JT_CLI_MOST_LEVELS) {
        d->open[d->depth - 1].path = path;
        d->open[d->depth - 1].is_object = first == '{';
    }
    d->wants_key = is_in_object(d);
}

int jt_cli_count_large_document(jt_cli_paths *tree, jt_cli_input *input)
{
    large_document *const d = calloc(1, sizeof *d);
    if (!d)
        return jt_cli_tell(input->source.sink, "out of memory");
    jt_options opt = input->parse;
    opt.threads = 1;
    opt.gpu = JT_GPU_OFF;
    d->input = input;
    d->tree = tree;
    d->check = jt_stream_new(&(jt_stream_options){.parse = &opt}, &d->verdict);
    opt.flags |= JT_ONE_VALUE;
    opt.max_memory = 0; /* the window bounds it */
    d->doc = d->check ? jt_doc_new(&opt, &d->verdict) : NULL;
    d->verdict.status = d->doc ? JT_NEED_INPUT : d->verdict.status;
    while (look_ahead(d)) {
        const char c = d->window[d->at];
        if (c == ']' || c == '}') {
            d->depth -= d->depth > 0;
            d->wants_key = is_in_object(d);
            d->member = NULL;
        }
        /* The bytes of a byte order mark are past ASCII. */
        if (c == ']' || c == '}' || c == ',' || c == ':' || c <= ' ' || c > '~')
            d->at++;
        else
            take_value(d);
    }
    jt_cli_source source = input->source;
    source.text = d->around.text;
    source.text_offset = d->around.offset;
    jt_cli_explain_read(input, &d->verdict);
    const int status = d->verdict.status == JT_OK ? JT_CLI_OK : jt_cli_report(&source, &d->verdict);
    jt_doc_free(d->doc);
    jt_stream_free(d->check);
    free(d);
    return status;
}
