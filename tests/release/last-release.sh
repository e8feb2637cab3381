#!/bin/bash
# usage: last-release.sh BUILD
# Rebuilds the examples of release 1.1 against this tree, with and without JT_INLINE, and runs them
# on the shared library in BUILD. They must print what they printed then, though a message of the
# library may have come to say more.
set -euo pipefail

release=747d4fb
build=$(realpath "$1")
tests=$(realpath "$(dirname "$0")")
read -ra cc <<<"${CC:-cc}"

if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
    echo "skipped: the examples of 1.1, which need the git history back to $release" >&2
    exit
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git archive "$release" examples | tar -x -C "$work"
cd "$work"
export LD_LIBRARY_PATH=$build XDG_CACHE_HOME=$work/cache

# expect EXAMPLE INPUT STATUS OUTPUT [ARGUMENT]: OUTPUT is a pattern for all that it prints.
expect() {
    local output status=0
    output=$("./$1" "${@:5}" <<<"$2" 2>&1) || status=$?
    # shellcheck disable=SC2053
    [[ $status == "$3" && $output == $4 ]] && return
    echo "the 1.1 example $1 ($inline) ended with $status and printed: $output" >&2
    exit 1
}

for inline in -UJT_INLINE -DJT_INLINE; do
    for source in examples/*.c; do
        name=$(basename "$source" .c) libraries=(-L"$build" -ljtape)
        [[ $name != service ]] || libraries+=(-lmicrohttpd -pthread)
        "${cc[@]}" -O1 "$inline" -Werror=implicit -I"$tests/../../include" "$source" "${libraries[@]}" -o "$name"
    done
    echo '[1,2,3]' >three.json

    expect first '' 0 'port 5433: ok'
    expect config $'{"server": {"port": 81}, // two\n"limits": {"a": 1, "b": 2.5}}' \
        0 $'port 81\na 1\nb 2.5' /dev/stdin
    expect config $'{\n"a" 1}' 1 "/dev/stdin:2:5: *" /dev/stdin
    expect edit '' 0 '{"user":{"name":"Ada","roles":\["admin"]},"visits":2}'
    expect elements '{"tests":[{"passed":false},{"passed":true},{}]}' 0 '2 failed'
    expect forward '' 0 '{"order":{"price":19.90},"signed":{"to": "\\u0041da"}}'
    expect query '' 0 "$(printf '%s\n' "$\['items']\[0]\['name'] is bolt" \
        "$\['items']\[2]\['name'] is tape")"
    expect webhook '{"id":"7","type":"charge","cents":[1,2],"labels":{"a":"b"}}' 0 \
        '2 amounts, 1 labels'
    expect gpu '' 0 '3 items, on the CPU: *' three.json
    expect lines $'{"bytes":40}\n{"bytes":\n{}\n{"bytes":2}' 0 $'2:10: *\n42 bytes'
    expect migrated '' 0 $'Ada 7\nAda 9007199254740993'
    expect order '{"id":7,"items":[{"sku":"tea","qty":3,"cents":450}]}' 0 \
        '{"accepted":{"id":7,"shipping":"standard","items":\[{"sku":"tea","qty":3,"cents":450}],"total":1350}}'
    expect order '{"id":7,"items":[{"sku":"tea","qty":-3,"cents":450}]}' 1 \
        '{"error":"/items/0/qty: expected an integer from 0 to 65535, found -3"}'
    expect push '' 0 $'call open\ncall read\nbyte 39: text cut short'
    expect reply '' 0 \
        $'\\[{"sku":"A-1","qty":2}]\n{\n  "id": 7,\n  "note": "ships \\\\"today\\\\"",\n  "total": 19.9\n}'
    expect search '' 0 $'value /menu/0/name: Café noir\nkey /menu/1/café: café'
    "$tests/service.py" ./service 0
    echo "the examples of 1.1 run on this library ($inline)"
done
