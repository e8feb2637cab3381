/* What an input's name says of it. */
#include <string.h>
#include <strings.h>

#include "programs/jtape/input/input.h"

bool jt_cli_is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

const char *jt_cli_input_name(const char *path)
{
    return jt_cli_is_standard_input(path) ? "<stdin>" : path;
}

static bool take_suffix(jt_str *name, const char *suffix)
{
    const size_t len = strlen(suffix);
    const bool has_it =
        name->len >= len && strncasecmp(name->ptr + name->len - len, suffix, len) == 0;
    name->len -= has_it ? len : 0;
    return has_it;
}

bool jt_cli_has_extension(const char *path, const char *extension)
{
    jt_str name = {path, strlen(path)};
    if (!take_suffix(&name, ".gz"))
        take_suffix(&name, ".zst");
    return take_suffix(&name, extension);
}

bool jt_cli_is_named_lines(const char *path)
{
    return jt_cli_has_extension(path, ".jsonl") || jt_cli_has_extension(path, ".ndjson");
}

bool jt_cli_is_stream(const jt_cli *cli, const char *path)
{
    return cli->takes_records && (cli->lines || jt_cli_is_named_lines(path));
}

uint32_t jt_cli_flags_by_name(const char *path)
{
    if (jt_cli_has_extension(path, ".json5"))
        return JT_ALLOW_JSON5;
    return jt_cli_has_extension(path, ".jsonc") ? JT_ALLOW_COMMENTS | JT_ALLOW_TRAILING_COMMAS : 0;
}
