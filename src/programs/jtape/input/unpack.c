/*
 * gzip and zstd, as a read function. A plain pipe is read through it too, because its first bytes
 * have been taken to tell its format.
 */
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef JT_CLI_UNPACKS
#include <zlib.h>
#include <zstd.h>
#endif

#include "base/str.h"
#include "programs/jtape/input/input.h"

enum { PACKED_BYTES = 128 << 10, PATIENCE_MS = 2 };

struct jt_cli_unpacker {
    bool input_ended;
    bool is_between_members; /* a gzip member or a zstd frame has just ended */
    size_t at, len;          /* in `packed` */
    uint64_t unpacked;
#ifdef JT_CLI_UNPACKS
    z_stream gzip;
    ZSTD_DStream *zstd;
#endif
    uint8_t packed[PACKED_BYTES];
};

/*
 * Reads once, with no more than a short wait unless the input `waits`. Returns 0 or an errno value.
 */
static int read_descriptor(const jt_cli_input *input, void *buffer, size_t size, size_t *len)
{
    for (;;) {
        struct pollfd pipe = {.fd = input->fd, .events = POLLIN};
        if (input->may_stall && poll(&pipe, 1, input->waits ? -1 : PATIENCE_MS) == 0)
            return EAGAIN;
        const ssize_t got = read(input->fd, buffer, size);
        *len = got > 0 ? (size_t)got : 0;
        if (got >= 0 || (errno != EINTR && errno != EAGAIN))
            return got < 0 ? errno : 0;
    }
}

#ifdef JT_CLI_UNPACKS

static jt_cli_packing packing_of(jt_str start)
{
    const uint32_t magic = start.len >= 4 ? jt_load32(start.ptr) : 0;
    if (start.len >= 2 && memcmp(start.ptr, "\x1F\x8B", 2) == 0)
        return JT_CLI_GZIP;
    return magic == ZSTD_MAGICNUMBER ||
                   (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START
               ? JT_CLI_ZSTD
               : JT_CLI_PLAIN;
}

static bool start_unpacking(jt_cli_unpacker *u, jt_cli_packing packing)
{
    enum { GZIP_HEADER = 16 };
    return packing == JT_CLI_GZIP ? inflateInit2(&u->gzip, GZIP_HEADER + MAX_WBITS) == Z_OK
                                  : (u->zstd = ZSTD_createDStream()) != NULL;
}

static void end_unpacking(jt_cli_unpacker *u)
{
    inflateEnd(&u->gzip);
    ZSTD_freeDStream(u->zstd);
}

/* Both take what they can of the packed bytes, and add to `out`. They return NULL, or the fault. */

static const char *unpack_gzip(jt_cli_unpacker *u, ZSTD_outBuffer *out)
{
    z_stream *const z = &u->gzip;
    /* tar and dd may pad a file with zeros */
    while (u->is_between_members && u->at < u->len && u->packed[u->at] == 0)
        u->at++;
    if (u->is_between_members && u->at == u->len)
        return NULL;
    if (u->is_between_members)
        inflateReset(z);
    z->next_in = u->packed + u->at;
    z->avail_in = (uInt)(u->len - u->at);
    z->next_out = (Bytef *)out->dst + out->pos;
    z->avail_out = (uInt)jt_min(out->size - out->pos, 1u << 30);
    const int status = inflate(z, Z_NO_FLUSH);
    u->at = (size_t)(z->next_in - u->packed);
    out->pos = (size_t)(z->next_out - (Bytef *)out->dst);
    u->is_between_members = status == Z_STREAM_END;
    if (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR)
        return NULL;
    return z->msg ? z->msg : zError(status);
}

static const char *unpack_zstd(jt_cli_unpacker *u, ZSTD_outBuffer *out)
{
    if (u->is_between_members && u->at == u->len)
        return NULL;
    ZSTD_inBuffer in = {u->packed, u->len, u->at};
    const size_t result = ZSTD_decompressStream(u->zstd, out, &in);
    u->at = in.pos;
    u->is_between_members = result == 0;
    return ZSTD_isError(result) ? ZSTD_getErrorName(result) : NULL;
}

/* All that was unpacked before a fault or a wait is given first. */
static int read_packed(jt_cli_input *input, char *buffer, size_t size, size_t *len)
{
    jt_cli_unpacker *const u = input->unpacker;
    const char *const name = input->packing == JT_CLI_GZIP ? "gzip" : "zstd";
    ZSTD_outBuffer out = {.size = size};
    out.dst = buffer;
    while (out.pos < size && !input->fault[0]) {
        const size_t taken = u->at, given = out.pos;
        const char *const damage =
            (input->packing == JT_CLI_GZIP ? unpack_gzip : unpack_zstd)(u, &out);
        u->unpacked += out.pos - given;
        if (damage) {
            snprintf(input->fault, sizeof input->fault,
                     "the %s data is damaged, so what it gave may be wrong: %s", name, damage);
        } else if (input->most_unpacked && u->unpacked > input->most_unpacked) {
            snprintf(input->fault, sizeof input->fault,
                     "it unpacks to more than %" PRIu64 "M: give --max-memory to read it whole, or "
                     "--lines or --each for a record at a time",
                     input->most_unpacked >> 20);
        } else if (u->at > taken || out.pos > given) {
            continue;
        } else if (u->input_ended && !u->is_between_members) {
            snprintf(input->fault, sizeof input->fault,
                     "the %s data is cut short, at byte %" PRIu64 " of its text", name,
                     u->unpacked);
        } else if (u->input_ended || (out.pos > 0 && input->may_stall)) {
            break;
        } else {
            u->at = u->len = 0;
            const int failure = read_descriptor(input, u->packed, sizeof u->packed, &u->len);
            if (failure && out.pos == 0)
                return failure;
            u->input_ended = !failure && u->len == 0;
            if (failure)
                break;
        }
    }
    *len = out.pos;
    return out.pos == 0 && input->fault[0] ? EBADMSG : 0;
}

#else /* The library then names the format, and the command that unpacks it. */

#define packing_of(start) JT_CLI_PLAIN
#define start_unpacking(u, packing) false
#define end_unpacking(u) (void)0
#define read_packed(input, buffer, size, len) ENOTSUP

#endif

int jt_cli_read_input(void *context, char *buffer, size_t size, size_t *len)
{
    jt_cli_input *const input = context;
    jt_cli_unpacker *const u = input->unpacker;
    if (input->packing != JT_CLI_PLAIN)
        return read_packed(input, buffer, size, len);
    if (!u || (u->at == u->len && !u->input_ended))
        return read_descriptor(input, buffer, size, len);
    *len = jt_min(size, u->len - u->at);
    memcpy(buffer, u->packed + u->at, *len);
    u->at += *len;
    return 0;
}

int jt_cli_look_at_input(jt_cli_input *input)
{
    char start[JT_MAGIC_BYTES] = {0};
    size_t len, got = 1;
    int failure = 0;
    input->waits = true;
    const ssize_t peeked =
        input->may_stall ? 0 : pread(input->fd, start, sizeof start, input->position);
    len = peeked > 0 ? (size_t)peeked : 0;
    while (input->may_stall && got > 0 && !failure &&
           jt_may_become_compressed((jt_str){start, len})) {
        failure = read_descriptor(input, start + len, sizeof start - len, &got);
        len += failure ? 0 : got;
    }
    input->packing = packing_of(((jt_str){start, len}));
    input->may_be_utf16 = (uint8_t)start[0] >= 0xFE;
    if (failure || (!input->may_stall && input->packing == JT_CLI_PLAIN))
        return failure;
    jt_cli_unpacker *const u = input->unpacker = malloc(sizeof *u);
    if (!u)
        return ENOMEM;
    memset(u, 0, offsetof(jt_cli_unpacker, packed));
    u->input_ended = got == 0;
    u->len = input->may_stall ? len : 0;
    memcpy(u->packed, start, u->len);
    return input->packing == JT_CLI_PLAIN || start_unpacking(u, input->packing) ? 0 : ENOMEM;
}

void jt_cli_close_input(jt_cli_input *input)
{
    if (input->unpacker)
        end_unpacking(input->unpacker);
    free(input->unpacker);
    close(input->fd);
}

bool jt_cli_rest_is_damaged(jt_cli_input *input)
{
    if (input->packing == JT_CLI_PLAIN || input->may_stall)
        return false;
    char rest[16 << 10];
    input->most_unpacked = 0;
    for (size_t len = 1; len > 0 && jt_cli_read_input(input, rest, sizeof rest, &len) == 0;) {
    }
    return input->fault[0];
}

void jt_cli_explain_read(const jt_cli_input *input, jt_error *err)
{
    if (err->status == JT_ERR_IO && input->fault[0]) {
        err->message = input->fault;
        err->os_errno = 0;
    }
}
