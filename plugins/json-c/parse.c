/* json-c's tokener and file functions. */
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "tree.h"

/* json-c counts in ints, and its buffers give out at different points short of INT_MAX. */
#define LONGEST_TEXT ((size_t)INT_MAX / 2)

static struct {
    json_object *(*parse)(const char *);
    json_object *(*parse_verbose)(const char *, enum json_tokener_error *);
    json_object *(*parse_ex)(json_tokener *, const char *, int);
    json_object *(*from_file)(const char *);
    json_object *(*from_fd)(int);
    json_object *(*from_fd_ex)(int, int);
} original;

jt_json_c_calls jt_json_c;
#define CALL_SYMBOL(function) JT_SHIM_SYMBOL(jt_json_c, function)

const jt_shim_host jt_shim_this_host = {
    .soname = "libjson-c.so.5",
    .version_function = "json_c_version",
    .versions = (const char *const[]){"0.16", "0.17", "0.18", "0.19", NULL},
    .originals = (const jt_shim_symbol[]){{"json_tokener_parse", &original.parse},
                                          {"json_tokener_parse_verbose", &original.parse_verbose},
                                          {"json_tokener_parse_ex", &original.parse_ex},
                                          {"json_object_from_file", &original.from_file},
                                          {"json_object_from_fd", &original.from_fd},
                                          {"json_object_from_fd_ex", &original.from_fd_ex},
                                          {NULL, NULL}},
    .calls = (const jt_shim_symbol[]){JT_JSON_C_CALLS(CALL_SYMBOL){NULL, NULL}},
    .parse_flags = JT_KEEP_SPANS,
};

typedef struct parsed {
    bool done; /* false if the call must be passed on */
    json_object *tree;
    size_t end;
} parsed;

static const parsed nothing = {false, NULL, 0};

/* Whether a tokener succeeds when it meets this byte after the value and its white space. */
static bool may_follow(char next, int flags)
{
    if (next == '\0')
        return true;
    if ((flags & JSON_TOKENER_VALIDATE_UTF8) && (unsigned char)next >= 0x80)
        return false;
    if (flags & JSON_TOKENER_STRICT)
        return flags & JSON_TOKENER_ALLOW_TRAILING_CHARS;
    return next != '/'; /* which begins a comment */
}

/* Where char is signed, a strict 0.18 takes all bytes past ASCII for control characters. */
static bool strictness_in_doubt(const jt_shim_attempt *attempt, int flags)
{
    if (!(flags & JSON_TOKENER_STRICT) || strcmp(jt_shim_vouched_version(), "0.18") != 0)
        return false;
    unsigned char seen = 0;
    for (size_t i = 0; i < attempt->value_end; i++)
        seen |= (unsigned char)attempt->text.ptr[i];
    return seen >= 0x80;
}

static parsed build_if_allowed(const jt_shim_attempt *attempt, int depth, int flags)
{
    const jt_str text = attempt->text;
    /* At the end of its input, a tokener waits for more of a number or a literal. */
    if (attempt->value_end == text.len && jt_shim_is_bare(attempt->root))
        return nothing;
    parsed result = {.end = jt_shim_skip_space(text, attempt->value_end)};
    result.done = result.end <= LONGEST_TEXT &&
                  (result.end == text.len || may_follow(text.ptr[result.end], flags)) &&
                  !strictness_in_doubt(attempt, flags) &&
                  jt_json_c_tree(attempt, depth, &result.tree);
    return result;
}

/* A `len` of -1 means up to and with the NUL. json-c too begins by looking for that. */
static bool parse_text(jt_shim_attempt *attempt, const char *text, int len)
{
    if (len != -1)
        return len > 0 && jt_shim_parse_bounded(attempt, text, (size_t)len, JT_SHIM_AND_SPACE);
    const size_t size = strlen(text) + 1;
    return size <= INT_MAX && jt_shim_parse_buffer(attempt, text, size);
}

static parsed try_text(const char *text, int len, int depth, int flags)
{
    parsed result = nothing;
    jt_shim_attempt attempt;
    if (jt_shim_begin(&attempt, false) && text && parse_text(&attempt, text, len))
        result = build_if_allowed(&attempt, depth, flags);
    jt_shim_end(&attempt);
    return result;
}

/* On success the file is at its end, since json-c reads all of it. */
static parsed try_file(int fd, int depth)
{
    parsed result = nothing;
    jt_shim_attempt attempt;
    jt_shim_file file;
    /* A root of null counts as a failure here, with a message that only json-c can set. */
    if (jt_shim_begin(&attempt, false) && jt_shim_file_ahead(&file, fd) &&
        file.len <= LONGEST_TEXT && jt_shim_parse_file(&attempt, &file, JT_SHIM_AND_SPACE) &&
        jt_type_of(attempt.root) != JT_NULL) {
        result = build_if_allowed(&attempt, depth, 0);
        if (result.done && lseek(fd, file.start + (off_t)file.len, SEEK_SET) < 0) {
            jt_json_c.json_object_put(result.tree);
            result = nothing;
        }
    }
    jt_shim_end(&attempt);
    return result;
}

/* Counts the call, and says whether it is done. */
static bool settle(parsed result)
{
    if (result.done)
        jt_shim_count_fast();
    else
        jt_shim_count_passed_on();
    return result.done;
}

/* Half of a surrogate pair outlives even json_tokener_reset, and spoils the next escape. */
static bool is_between_documents(const json_tokener *tok)
{
    return tok->depth == 0 && tok->max_depth > 0 && tok->high_surrogate == 0 &&
           tok->stack[0].state == json_tokener_state_eatws &&
           tok->stack[0].saved_state == json_tokener_state_start;
}

JT_SHIM_EXPORT json_object *json_tokener_parse_ex(json_tokener *tok, const char *str, int len)
{
    const bool ready = jt_shim_vouched_version() && tok && is_between_documents(tok);
    const parsed result = ready ? try_text(str, len, tok->max_depth, tok->flags) : nothing;
    if (!settle(result))
        return original.parse_ex(tok, str, len);
    tok->char_offset = (int)result.end;
    tok->err = json_tokener_success;
    return result.tree;
}

JT_SHIM_EXPORT json_object *json_tokener_parse_verbose(const char *str,
                                                       enum json_tokener_error *error)
{
    const parsed result = try_text(str, -1, JSON_TOKENER_DEFAULT_DEPTH, 0);
    if (!settle(result))
        return original.parse_verbose(str, error);
    *error = json_tokener_success;
    return result.tree;
}

JT_SHIM_EXPORT json_object *json_tokener_parse(const char *str)
{
    const parsed result = try_text(str, -1, JSON_TOKENER_DEFAULT_DEPTH, 0);
    return settle(result) ? result.tree : original.parse(str);
}

JT_SHIM_EXPORT json_object *json_object_from_fd_ex(int fd, int depth)
{
    const parsed result = try_file(fd, depth == -1 ? JSON_TOKENER_DEFAULT_DEPTH : depth);
    return settle(result) ? result.tree : original.from_fd_ex(fd, depth);
}

static json_object *from_fd(int fd)
{
    const parsed result = try_file(fd, JSON_TOKENER_DEFAULT_DEPTH);
    return settle(result) ? result.tree : original.from_fd(fd);
}

JT_SHIM_EXPORT json_object *json_object_from_fd(int fd)
{
    return from_fd(fd);
}

/* Opens the file once, since it may be a pipe. json-c too hands it to its json_object_from_fd. */
JT_SHIM_EXPORT json_object *json_object_from_file(const char *filename)
{
    const int fd = jt_shim_vouched_version() && filename ? open(filename, O_RDONLY) : -1;
    if (fd < 0) {
        jt_shim_count_passed_on();
        return original.from_file(filename);
    }
    json_object *const tree = from_fd(fd);
    close(fd);
    return tree;
}
