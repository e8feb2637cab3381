/* Telling compressed data by its first bytes, so that the error can name the remedy. */
#include "base/str.h"

#include "base/compiler.h"

#define COMPRESSED(magic, name, command)                                                           \
    {                                                                                              \
        magic, sizeof(magic) - 1,                                                                  \
            "this is " name " data, not JSON: decompress it first, as with " command               \
    }

static const struct {
    char magic[JT_MAGIC_BYTES + 1];
    uint8_t len;
    const char *message;
} compressed_formats[] = {
    COMPRESSED("\x1F\x8B", "gzip", "gzip -dc"),
    COMPRESSED("\x1F\x9D", "Unix compress", "gzip -dc"),
    COMPRESSED("\x28\xB5\x2F\xFD", "zstd", "zstd -dc"),
    COMPRESSED("\x50\x2A\x4D\x18", "zstd", "zstd -dc"), /* the frame that pzstd starts with */
    COMPRESSED("\xFD\x37\x7A\x58", "xz", "xz -dc"),
    COMPRESSED("BZh", "bzip2", "bzip2 -dc"),
    COMPRESSED("\x04\x22\x4D\x18", "LZ4", "lz4 -dc"),
    COMPRESSED("\x02\x21\x4C\x18", "LZ4", "lz4 -dc"),
    COMPRESSED("PK\x03\x04", "zip", "unzip -p"),
    COMPRESSED("7z\xBC\xAF", "7-Zip", "7z x -so"),
    COMPRESSED("LZIP", "lzip", "lzip -dc"),
    COMPRESSED("\x89LZO", "lzop", "lzop -dc"),
    COMPRESSED("\xFF\x06\0\0", "Snappy", "snzip -dc"),
    COMPRESSED("\x78\x01", "zlib", "pigz -dzc"),
    COMPRESSED("\x78\x9C", "zlib", "pigz -dzc"),
    COMPRESSED("\x78\xDA", "zlib", "pigz -dzc"),
};

/* As far as both go. */
static bool agrees_with_magic(jt_str start, size_t format)
{
    const char *const magic = compressed_formats[format].magic;
    return start.len == 0 ||
           (start.ptr[0] == magic[0] &&
            memcmp(start.ptr, magic, jt_min(start.len, compressed_formats[format].len)) == 0);
}

const char *jt_compressed_format(jt_str start)
{
    for (size_t i = 0; i < JT_COUNT_OF(compressed_formats); i++)
        if (agrees_with_magic(start, i) && start.len >= compressed_formats[i].len)
            return compressed_formats[i].message;
    return NULL;
}

bool jt_may_become_compressed(jt_str start)
{
    for (size_t i = 0; start.len < JT_MAGIC_BYTES && i < JT_COUNT_OF(compressed_formats); i++)
        if (agrees_with_magic(start, i) && start.len < compressed_formats[i].len)
            return true;
    return false;
}
