/*
 * An HTTP service on libmicrohttpd that adds up an order. It listens on loopback, on the port given
 * or on any free one, until it gets SIGINT or SIGTERM.
 *
 *     curl -d '{"items": [{"cents": 250, "count": 4}]}' http://127.0.0.1:8080/total
 */
#include <arpa/inet.h>
#include <jtape/struct.h>
#include <microhttpd.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_BODY ((size_t)256 * 1024)
#define HTTP_TOO_LARGE 413
#define THREADS 4

typedef struct item {
    uint64_t cents, count;
    bool has_count;
} item;

typedef struct order {
    item *items;
    size_t item_count;
} order;

static const jt_field item_fields[] = {
    JT_FIELD("cents", JT_AS_INTEGER(item, cents), JT_REQUIRED),
    JT_FIELD("count", JT_AS_INTEGER(item, count), JT_OPTIONAL_IF(item, has_count)),
    JT_IGNORE_OTHER_KEYS,
};
static const jt_field order_fields[] = {
    JT_LIST_FIELD("items", order, items, JT_AS_STRUCT(order, items[0], item_fields),
                  JT_AS_INTEGER(order, item_count), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};

/* A thread's decoder and writer. Once they have grown, ordinary requests allocate nothing. */
typedef struct tools {
    jt_decoder *in;
    jt_writer *out;
} tools;

static pthread_key_t tools_key;

static void free_tools(void *context)
{
    tools *t = context;
    jt_decoder_free(t->in);
    jt_writer_free(t->out);
    free(t);
}

static tools *thread_tools(void)
{
    tools *t = pthread_getspecific(tools_key);
    if (t)
        return t;
    t = malloc(sizeof *t);
    if (!t)
        return NULL;
    jt_options opt = JT_OPTIONS_INIT;
    opt.flags = JT_REJECT_DUPLICATES;
    opt.max_depth = 32;
    opt.max_memory = 64 * MAX_BODY; /* half for a request, and half for the last result */
    t->in = jt_decoder_new(order_fields, &opt, NULL);
    t->out = jt_writer_new(NULL, NULL);
    if (t->in && t->out && pthread_setspecific(tools_key, t) == 0)
        return t;
    free_tools(t);
    return NULL;
}

/* A writer remembers its first failure, so only jt_writer_finish needs a check. */
static void write_number(jt_writer *out, const char *key, uint64_t value)
{
    jt_write_key(out, key);
    jt_write_uint64(out, value);
}

static unsigned refuse(jt_writer *out, unsigned http_status, const char *message)
{
    jt_write_key(out, "error");
    jt_write_string(out, message);
    return http_status;
}

static unsigned refuse_order(jt_writer *out, const jt_struct_error *err)
{
    if (!err->line && err->status != JT_ERR_MEMORY_LIMIT) /* not the client's fault */
        return refuse(out, MHD_HTTP_INTERNAL_SERVER_ERROR, err->message);
    if (!err->line)
        return refuse(out, HTTP_TOO_LARGE, err->message);
    if (err->pointer.ptr) {
        jt_write_key(out, "at");
        jt_write_stringn(out, err->pointer.ptr, err->pointer.len);
    }
    write_number(out, "line", err->line);
    write_number(out, "column", err->column);
    return refuse(out, MHD_HTTP_BAD_REQUEST, err->message);
}

static unsigned add_up(const order *o, jt_writer *out)
{
    uint64_t total = 0;
    for (size_t i = 0; i < o->item_count; i++) {
        const item *it = &o->items[i];
        const uint64_t count = it->has_count ? it->count : 1;
        if (count && it->cents > (UINT64_MAX - total) / count) {
            char pointer[64];
            snprintf(pointer, sizeof pointer, "/items/%zu/cents", i);
            jt_write_key(out, "at");
            jt_write_string(out, pointer);
            return refuse(out, MHD_HTTP_BAD_REQUEST, "the total is too large");
        }
        total += it->cents * count;
    }
    write_number(out, "cents", total);
    return MHD_HTTP_OK;
}

typedef struct body {
    char *text;
    size_t len;
    bool too_large;
} body;

/* Writes the members of the reply, and returns its HTTP status. */
static unsigned answer(const tools *t, const char *method, const char *url, const body *b)
{
    if (strcmp(method, "POST") != 0 || strcmp(url, "/total") != 0)
        return refuse(t->out, MHD_HTTP_NOT_FOUND, "there is only POST /total");
    if (b->too_large) {
        write_number(t->out, "limit", MAX_BODY);
        return refuse(t->out, HTTP_TOO_LARGE, "the body is too large");
    }
    order o;
    jt_struct_error err;
    if (jt_decode_text(t->in, b->text, b->len, &o, &err) != JT_OK)
        return refuse_order(t->out, &err);
    return add_up(&o, t->out);
}

static enum MHD_Result reply(struct MHD_Connection *connection, const char *method, const char *url,
                             const body *b)
{
    const tools *t = thread_tools();
    if (!t)
        return MHD_NO;
    jt_writer_reset(t->out);
    jt_write_begin_object(t->out);
    const unsigned http_status = answer(t, method, url, b);
    jt_write_end_object(t->out);
    if (jt_writer_finish(t->out, NULL) != JT_OK)
        return MHD_NO;

    const jt_str text = jt_writer_text(t->out);
    struct MHD_Response *response = MHD_create_response_from_buffer(
        text.len, (void *)(uintptr_t)text.ptr, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type", "application/json");
    const enum MHD_Result result = MHD_queue_response(connection, http_status, response);
    MHD_destroy_response(response);
    return result;
}

/* What comes past the cap is read and dropped, so that the client still gets its answer. */
static bool append(body *b, const char *data, size_t len)
{
    b->too_large |= len > MAX_BODY - b->len;
    if (b->too_large)
        return true;
    char *text = realloc(b->text, b->len + len);
    if (!text)
        return false;
    memcpy(text + b->len, data, len);
    b->text = text;
    b->len += len;
    return true;
}

/* Called once for the headers, once for each piece of the body, and once at its end. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *url,
                                  const char *method, const char *version, const char *data,
                                  size_t *len, void **request)
{
    (void)context, (void)version;
    if (!*request) {
        *request = calloc(1, sizeof(body));
        return *request ? MHD_YES : MHD_NO;
    }
    if (!*len)
        return reply(connection, method, url, *request);
    const bool kept = append(*request, data, *len);
    *len = 0;
    return kept ? MHD_YES : MHD_NO;
}

static void on_done(void *context, struct MHD_Connection *connection, void **request,
                    enum MHD_RequestTerminationCode why)
{
    (void)context, (void)connection, (void)why;
    body *b = *request;
    if (b)
        free(b->text);
    free(b);
    *request = NULL;
}

int main(int argc, char **argv)
{
    char *end = NULL;
    const unsigned long port = argc > 1 ? strtoul(argv[1], &end, 10) : 0;
    if (argc > 2 || port > UINT16_MAX || (end && *end)) {
        fputs("usage: service [PORT]\n", stderr);
        return 2;
    }
    struct sockaddr_in loopback = {.sin_family = AF_INET,
                                   .sin_port = htons((uint16_t)port),
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGINT);
    sigaddset(&stop, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop, NULL);
    if (pthread_key_create(&tools_key, free_tools) != 0)
        return 1;

    /* With epoll, a client that leaves in the middle of a body can linger until the timeout. */
    struct MHD_Daemon *server = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ERROR_LOG, (uint16_t)port, NULL, NULL, on_request,
        NULL, MHD_OPTION_SOCK_ADDR, &loopback, MHD_OPTION_THREAD_POOL_SIZE, THREADS,
        MHD_OPTION_CONNECTION_LIMIT, 256, MHD_OPTION_CONNECTION_TIMEOUT, 30,
        MHD_OPTION_NOTIFY_COMPLETED, on_done, NULL, MHD_OPTION_END);
    if (!server)
        return 1;
    printf("listening on 127.0.0.1:%d\n",
           MHD_get_daemon_info(server, MHD_DAEMON_INFO_BIND_PORT)->port);
    fflush(stdout);

    int received;
    sigwait(&stop, &received);
    MHD_stop_daemon(server);
    return 0;
}
