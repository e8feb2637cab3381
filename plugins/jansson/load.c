/* Jansson's json_load functions. */
#include <pthread.h>
#include <unistd.h>

#include "tree.h"

static struct {
    json_t *(*loads)(const char *, size_t, json_error_t *);
    json_t *(*loadb)(const char *, size_t, size_t, json_error_t *);
    json_t *(*loadf)(FILE *, size_t, json_error_t *);
    json_t *(*loadfd)(int, size_t, json_error_t *);
    json_t *(*load_file)(const char *, size_t, json_error_t *);
} original;

jt_jansson_calls jt_jansson;
#define CALL_SYMBOL(function) JT_SHIM_SYMBOL(jt_jansson, function)

const jt_shim_host jt_shim_this_host = {
    .soname = "libjansson.so.4",
    .version_function = "jansson_version_str",
    .versions = (const char *const[]){"2.14", "2.14.1", "2.15.0", "2.15.1", NULL},
    .originals = (const jt_shim_symbol[]){{"json_loads", &original.loads},
                                          {"json_loadb", &original.loadb},
                                          {"json_loadf", &original.loadf},
                                          {"json_loadfd", &original.loadfd},
                                          {"json_load_file", &original.load_file},
                                          {NULL, NULL}},
    .calls = (const jt_shim_symbol[]){JT_JANSSON_CALLS(CALL_SYMBOL){NULL, NULL}},
};

/* A tree, or NULL if the call must be passed on, and how many bytes Jansson would have taken. */
typedef struct loaded {
    json_t *tree;
    size_t position;
} loaded;

static const loaded nothing = {NULL, 0};

static bool begin(jt_shim_attempt *attempt)
{
    return jt_shim_begin(attempt, jt_shim_vouched_version() && jt_jansson_has_hooks());
}

static jt_shim_extent extent_for(size_t flags)
{
    return flags & JSON_DISABLE_EOF_CHECK ? JT_SHIM_VALUE : JT_SHIM_AND_SPACE;
}

static loaded build_if_allowed(const jt_shim_attempt *attempt, size_t flags)
{
    const jt_type type = jt_type_of(attempt->root);
    if (!(flags & JSON_DECODE_ANY) && type != JT_ARRAY && type != JT_OBJECT)
        return nothing;
    size_t position = attempt->value_end;
    if (!(flags & JSON_DISABLE_EOF_CHECK)) {
        position = jt_shim_skip_space(attempt->text, position);
        if (position < attempt->text.len)
            return nothing;
    }
    return (loaded){jt_jansson_tree(attempt, flags), position};
}

/* From a file, Jansson takes the byte after a number or a literal too, and leaves it uncounted. */
static loaded build_from_file(const jt_shim_attempt *attempt, size_t flags)
{
    if ((flags & JSON_DISABLE_EOF_CHECK) && jt_shim_is_bare(attempt->root))
        return nothing;
    return build_if_allowed(attempt, flags);
}

static const char *stream_name(const FILE *stream)
{
    return stream == stdin ? "<stdin>" : "<stream>";
}

static void set_source(json_error_t *error, const char *source)
{
    memcpy(error->source, source, strlen(source) + 1);
}

/* Counts the call, and if it is done, fills `error` as Jansson does on success. */
static bool settle(loaded result, const char *source, json_error_t *error)
{
    if (!result.tree) {
        jt_shim_count_passed_on();
        return false;
    }
    jt_shim_count_fast();
    if (error) {
        error->line = -1;
        error->column = -1;
        error->position = (int)result.position;
        error->text[0] = '\0';
        set_source(error, source);
    }
    return true;
}

JT_SHIM_EXPORT json_t *json_loads(const char *input, size_t flags, json_error_t *error)
{
    loaded result = nothing;
    jt_shim_attempt attempt;
    if (begin(&attempt) && jt_shim_parse_string(&attempt, input, extent_for(flags)))
        result = build_if_allowed(&attempt, flags);
    jt_shim_end(&attempt);
    return settle(result, "<string>", error) ? result.tree : original.loads(input, flags, error);
}

JT_SHIM_EXPORT json_t *json_loadb(const char *buffer, size_t buflen, size_t flags,
                                  json_error_t *error)
{
    loaded result = nothing;
    jt_shim_attempt attempt;
    if (begin(&attempt) && jt_shim_parse_bounded(&attempt, buffer, buflen, extent_for(flags)))
        result = build_if_allowed(&attempt, flags);
    jt_shim_end(&attempt);
    return settle(result, "<buffer>", error) ? result.tree
                                             : original.loadb(buffer, buflen, flags, error);
}

static loaded abandon(loaded result)
{
    jt_jansson.json_delete(result.tree);
    return nothing;
}

JT_SHIM_EXPORT json_t *json_loadfd(int input, size_t flags, json_error_t *error)
{
    loaded result = nothing;
    jt_shim_attempt attempt;
    jt_shim_file file;
    if (begin(&attempt) && jt_shim_file_ahead(&file, input) &&
        jt_shim_parse_file(&attempt, &file, extent_for(flags))) {
        result = build_from_file(&attempt, flags);
        if (result.tree && lseek(input, file.start + (off_t)result.position, SEEK_SET) < 0)
            result = abandon(result);
    }
    jt_shim_end(&attempt);
    const char *const source = input == STDIN_FILENO ? "<stdin>" : "<stream>";
    return settle(result, source, error) ? result.tree : original.loadfd(input, flags, error);
}

/* What a stream has read ahead, where libc tells: these fields are what getc_unlocked uses. */
#ifdef __GLIBC__
static jt_str buffered_in(const FILE *stream)
{
    return (jt_str){stream->_IO_read_ptr, (size_t)(stream->_IO_read_end - stream->_IO_read_ptr)};
}

static void take_buffered(FILE *stream, size_t len)
{
    stream->_IO_read_ptr += len;
}
#else
static jt_str buffered_in(const FILE *stream)
{
    (void)stream;
    return (jt_str){NULL, 0};
}

static void take_buffered(FILE *stream, size_t len)
{
    (void)stream, (void)len;
}
#endif

/* A value that lies wholly in the stream's buffer. For a small one, system calls would dominate. */
static loaded load_buffered(jt_shim_attempt *attempt, FILE *stream, size_t flags)
{
    const jt_str buffered = buffered_in(stream);
    if (!jt_shim_parse_buffer(attempt, buffered.ptr, buffered.len))
        return nothing;
    const loaded result = build_from_file(attempt, flags);
    if (result.tree)
        take_buffered(stream, result.position);
    return result;
}

static bool begin_alike(jt_str a, jt_str b)
{
    return memcmp(a.ptr, b.ptr, a.len < b.len ? a.len : b.len) == 0;
}

/*
 * Leaves the stream as it was if the host must take over. `first` is its next byte. The file may
 * differ from the stream, if it has changed or the program has pushed back what it did not read.
 */
static loaded load_stream(jt_shim_attempt *attempt, FILE *stream, char first, size_t flags)
{
    const jt_str buffered = buffered_in(stream);
    if ((flags & JSON_DISABLE_EOF_CHECK) && buffered.len) {
        const loaded result = load_buffered(attempt, stream, flags);
        if (!attempt->cut_short)
            return result;
    }
    jt_shim_file file;
    const int fd = fileno(stream);
    if (fd < 0 || !jt_shim_file_at(&file, fd, ftello(stream)) || file.len < buffered.len)
        return nothing;
    if (file.len == buffered.len)
        return load_buffered(attempt, stream, flags);

    if (!jt_shim_parse_file(attempt, &file, extent_for(flags)) ||
        !begin_alike(attempt->text, buffered.len ? buffered : (jt_str){&first, 1}))
        return nothing;
    const loaded result = build_from_file(attempt, flags);
    if (result.tree && fseeko(stream, file.start + (off_t)result.position, SEEK_SET) == 0)
        return result;
    return abandon(result);
}

/* Nothing in here waits for input, and a thread that was cancelled would keep the lock for ever. */
static loaded load_locked(jt_shim_attempt *attempt, FILE *stream, char first, size_t flags)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    flockfile(stream);
    const loaded result = load_stream(attempt, stream, first, flags);
    /* Jansson's check for the end sets the end-of-file indicator. */
    if (result.tree && !(flags & JSON_DISABLE_EOF_CHECK))
        ungetc(getc(stream), stream);
    funlockfile(stream);
    pthread_setcancelstate(cancel_state, &cancel_state);
    return result;
}

JT_SHIM_EXPORT json_t *json_loadf(FILE *input, size_t flags, json_error_t *error)
{
    loaded result = nothing;
    if (jt_shim_vouched_version() && input) {
        /* This is the read that Jansson would begin with. */
        const int first = getc(input);
        if (first == EOF) {
            /* A second try might block, or succeed. An empty text draws the same error. */
            jt_shim_count_passed_on();
            json_t *const none = original.loads("", flags, error);
            if (error)
                set_source(error, stream_name(input));
            return none;
        }
        ungetc(first, input);

        jt_shim_attempt attempt;
        if (begin(&attempt))
            result = load_locked(&attempt, input, (char)first, flags);
        jt_shim_end(&attempt);
    }
    return settle(result, stream_name(input), error) ? result.tree
                                                     : original.loadf(input, flags, error);
}

/* Opens the file once, since it may be a pipe. Jansson too hands it to its json_loadf. */
JT_SHIM_EXPORT json_t *json_load_file(const char *path, size_t flags, json_error_t *error)
{
    FILE *const stream = jt_shim_vouched_version() && path ? fopen(path, "rb") : NULL;
    if (!stream) {
        jt_shim_count_passed_on();
        return original.load_file(path, flags, error);
    }
    loaded result = nothing;
    jt_shim_attempt attempt;
    jt_shim_file file;
    if (begin(&attempt) && jt_shim_file_at(&file, fileno(stream), 0) &&
        jt_shim_parse_file(&attempt, &file, extent_for(flags)))
        result = build_if_allowed(&attempt, flags);
    jt_shim_end(&attempt);
    if (!settle(result, stream_name(stream), error))
        result.tree = original.loadf(stream, flags, error);
    fclose(stream);
    return result.tree;
}
