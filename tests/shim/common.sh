# What loading.sh and dropin.sh share.

here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

module_of() {
    if [ "$1" = cjson ]; then echo libcjson; else echo "$1"; fi
}

# vouched HOST: whether the installed version is among those that the shim's source lists.
vouched() {
    version=$(pkg-config --modversion "$(module_of "$1")")
    grep -h '\.versions = ' "$here/../../plugins/$1"/*.c | grep -qF "\"$version\"" && return
    echo "skipped: the fast path of the $1 shim, which does not know version $version"
    return 1
}

# same_output WHAT STATS COMMAND...: the output is that in $work/expected, and the line of counts
# matches the pattern STATS.
same_output() {
    what=$1 stats=$2
    shift 2
    (export JTAPE_STATS=1 && "$@") >"$work/out" 2>"$work/err" || fail "$what: $(cat "$work/err")"
    [ -s "$work/expected" ] && cmp "$work/expected" "$work/out" || fail "$what: the output differs"
    grep -qx "jtape: $stats" "$work/err" || fail "$what: '$(cat "$work/err")' is not '$stats'"
    echo "ok: $what ($(grep '^jtape: ' "$work/err"))"
}
