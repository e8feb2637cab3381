/* Resolving a reference against a base, by section 5 of RFC 3986. The base may be relative too. */
#include "base/str.h"
#include "schema/compiler.h"

/* Each part has its delimiter, so that an empty one is one that is not there. */
typedef struct uri_parts {
    jt_str scheme, authority, path, query, fragment;
} uri_parts;

/* Takes `least` bytes off the text, and then all up to one of the `ends`. */
static jt_str take_uri_part(jt_str *rest, size_t least, const char *ends)
{
    size_t len = least;
    while (len < rest->len && !strchr(ends, rest->ptr[len]))
        len++;
    *rest = (jt_str){rest->ptr + len, rest->len - len};
    return (jt_str){rest->ptr - len, len};
}

/* The text holds no NUL. */
static uri_parts split_uri(jt_str rest)
{
    uri_parts parts = {0};
    jt_str after = rest;
    if (take_uri_part(&after, 0, ":/?#").len > 0 && after.len > 0 && after.ptr[0] == ':') {
        parts.scheme = (jt_str){rest.ptr, rest.len - after.len + 1};
        rest = (jt_str){after.ptr + 1, after.len - 1};
    }
    if (rest.len >= 2 && memcmp(rest.ptr, "//", 2) == 0)
        parts.authority = take_uri_part(&rest, 2, "/?#");
    parts.path = take_uri_part(&rest, 0, "?#");
    parts.query = take_uri_part(&rest, 0, "#");
    parts.fragment = rest;
    return parts;
}

static char *put_uri_part(char *out, jt_str part)
{
    if (part.len > 0)
        memmove(out, part.ptr, part.len);
    return out + part.len;
}

/* Works in place, and returns the new end. A relative path keeps the ".." that it starts with. */
static char *remove_dot_segments(char *path, const char *end)
{
    const bool is_absolute = path < end && *path == '/';
    char *floor = path + is_absolute, *out = floor;
    for (jt_str rest = {floor, (size_t)(end - floor)}; rest.len > 0;) {
        jt_str segment = take_uri_part(&rest, 0, "/");
        const bool stays = jt_str_equals(segment, "."), goes_up = jt_str_equals(segment, "..");
        if (rest.len > 0) {
            rest = (jt_str){rest.ptr + 1, rest.len - 1};
            segment.len++;
        }
        if (goes_up && out > floor)
            for (out--; out > floor && out[-1] != '/';)
                out--;
        else if (goes_up && !is_absolute)
            floor = out = put_uri_part(out, segment);
        else if (!goes_up && !stays)
            out = put_uri_part(out, segment);
    }
    return out;
}

/* Leaves the # out. A % that begins no escape stands for itself. */
static jt_str decode_fragment(char *out, jt_str fragment)
{
    size_t len = 0;
    for (size_t i = 1; i < fragment.len; i++) {
        const int escaped = jt_percent_escape((jt_str){fragment.ptr + i, fragment.len - i});
        out[len++] = (char)(escaped >= 0 ? escaped : fragment.ptr[i]);
        i += escaped >= 0 ? 2 : 0;
    }
    return (jt_str){out, len};
}

bool jt_resolve_uri(jt_compiler *c, jt_str base, jt_str reference, jt_str *uri, jt_str *fragment)
{
    char *const start = jt_take_zeroed(c, &c->scratch, base.len + reference.len + sizeof "/");
    if (!start)
        return false;
    const uri_parts b = split_uri(base), r = split_uri(reference);
    const bool has_own_root = r.scheme.len > 0 || r.authority.len > 0;
    const bool has_own_path = has_own_root || r.path.len > 0;
    char *out = put_uri_part(start, r.scheme.len > 0 ? r.scheme : b.scheme);
    char *const path = out = put_uri_part(out, has_own_root ? r.authority : b.authority);
    if (!has_own_root && (r.path.len == 0 || r.path.ptr[0] != '/')) {
        out = put_uri_part(out, b.path);
        while (has_own_path && out > path && out[-1] != '/')
            out--;
        if (has_own_path && b.authority.len > 0 && b.path.len == 0)
            *out++ = '/';
    }
    out = remove_dot_segments(path, put_uri_part(out, r.path));
    out = put_uri_part(out, has_own_path || r.query.len > 0 ? r.query : b.query);
    *out = '\0';
    *uri = (jt_str){start, (size_t)(out - start)};
    *fragment = decode_fragment(out + 1, r.fragment);
    return true;
}
