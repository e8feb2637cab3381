#!/bin/sh
# loading.sh LIBDIR HOST...: the installed shims, as a user would load them.
set -eu
. "$(dirname "$0")/common.sh"
unset JTAPE_STATS
libdir=$1
shift

exports_of() {
    case $1 in
    jansson) echo json_load_file json_loadb json_loadf json_loadfd json_loads ;;
    json-c) echo json_object_from_fd json_object_from_fd_ex json_object_from_file \
        json_tokener_parse json_tokener_parse_ex json_tokener_parse_verbose ;;
    cjson) echo cJSON_Parse cJSON_ParseWithLength cJSON_ParseWithLengthOpts cJSON_ParseWithOpts ;;
    esac
}

parse_function_of() {
    case $1 in
    jansson) echo json_loads ;;
    json-c) echo json_tokener_parse_verbose ;;
    cjson) echo cJSON_Parse ;;
    esac
}

good='{"a": [1, 2.5, "é\n", null]}'
bad='[1 2]'
${CC:-cc} -shared -fPIC "$here/programs/unknown_version.c" -o "$work/unknown.so"
${CC:-cc} -shared -fPIC "$here/programs/altered_copy.c" -o "$work/altered.so"
${CC:-cc} "$here/programs/modules.c" -pthread -ldl -o "$work/modules"

for host; do
    shim=$libdir/libjtape-$host.so
    exports=$(nm -D --defined-only "$shim" | awk '{ print $3 }' | LC_ALL=C sort | xargs)
    [ "$exports" = "$(exports_of "$host")" ] || fail "the $host shim exports $exports"

    program=$here/programs/$host.c
    host_flags=$(pkg-config --cflags --libs "$(module_of "$host")")
    shim_flags=$(PKG_CONFIG_PATH=$libdir/pkgconfig:${PKG_CONFIG_PATH:-} \
        pkg-config --define-variable=libdir="$libdir" --cflags --libs "jtape-$host")
    ${CC:-cc} "$program" $host_flags -o "$work/plain"
    ${CC:-cc} -Wl,--as-needed "$program" $shim_flags -o "$work/linked"
    "$work/plain" "$good" "$bad" >"$work/expected"

    stats='0 fast, 2 passed on'
    same_output "$host of an unknown version" "$stats" \
        env LD_PRELOAD="$shim $work/unknown.so" "$work/plain" "$good" "$bad"
    if vouched "$host"; then stats='1 fast, 1 passed on'; fi
    same_output "$host, preloaded" "$stats" env LD_PRELOAD="$shim" "$work/plain" "$good" "$bad"
    same_output "$host, linked by pkg-config" "$stats" \
        env LD_LIBRARY_PATH="$libdir" "$work/linked" "$good" "$bad"
    [ -z "$(LD_PRELOAD=$shim "$work/plain" "$good" 2>&1 >/dev/null)" ] ||
        fail "the $host shim prints without JTAPE_STATS"

    LD_PRELOAD=$work/altered.so "$work/plain" "$good" >"$work/expected"
    same_output "$host with an altered copy before it" '0 fast, 1 passed on' \
        env LD_PRELOAD="$shim $work/altered.so" "$work/plain" "$good"

    # A host under the same name, with other symbol versions and next to none of the functions.
    soname=$(readelf -d "$shim" | sed -n 's/.*NEEDED.*\[\(.*\(json\|jansson\).*\)\]/\1/p')
    [ -n "$soname" ] || fail "the $host shim does not load its host"
    mkdir -p "$work/old"
    echo 'OLD_1 { global: *; };' >"$work/old/versions"
    ${CC:-cc} -shared -fPIC "$here/programs/altered_copy.c" -o "$work/old/$soname" \
        -Wl,-soname,"$soname",--version-script,"$work/old/versions"
    ${CC:-cc} -DPARSE="$(parse_function_of "$host")" "$here/programs/parse_only.c" \
        "$work/old/$soname" -o "$work/parse-only"
    printf 'the copy was given %s\n' "$good" >"$work/expected"
    same_output "$host that lacks what the fast path calls" '0 fast, 1 passed on' \
        env LD_BIND_NOW=1 LD_LIBRARY_PATH="$work/old" LD_PRELOAD="$shim" "$work/parse-only" "$good"

    # The first module loads the shim, and has no original after it.
    ${CC:-cc} -shared -fPIC "$program" $host_flags $shim_flags -o "$work/host-first.so"
    ${CC:-cc} -shared -fPIC "$program" $shim_flags -o "$work/shim-first.so"
    for text in "$good" "$bad"; do
        "$work/plain" "$text" "$text" >"$work/expected"
        stats='0 fast, 1 passed on'
        if [ "$text" = "$good" ] && vouched "$host"; then stats='1 fast, 0 passed on'; fi
        same_output "$host in modules that are unloaded" "$stats" env LD_LIBRARY_PATH="$libdir" \
            "$work/modules" "$text" "$work/host-first.so" "$work/shim-first.so"
    done
done
