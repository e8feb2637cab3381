#!/bin/sh
# dropin.sh PLUGINS: Debian's own programs give the same output with a shim, by its fast path.
set -eu
. "$(dirname "$0")/common.sh"
plugins=$1
PATH=$PATH:/usr/sbin:/sbin

for need in jshon:jshon jose:jose cryptsetup:cryptsetup-bin mosquitto:mosquitto \
    mosquitto_sub:mosquitto-clients; do
    command -v "${need%:*}" >/dev/null ||
        fail "${need%:*} is missing: install ${need#*:}, or run 'make deps FOR_CI=1'"
done

# use HOST: sets the shim, and the counts to expect of it. jose first tries its file's name as JSON.
use() {
    shim=$plugins/libjtape-$1.so
    [ -f "$shim" ] || fail "no $shim: install its host's -dev package, or run 'make deps'"
    stats='0 fast, [1-9][0-9]* passed on'
    if vouched "$1"; then stats='[1-9][0-9]* fast, [01] passed on'; fi
}

# compare HOST INPUT PROGRAM ARGUMENTS...
compare() {
    use "$1"
    input=$2
    shift 2
    "$@" <"$input" >"$work/expected" || fail "$1 fails without the shim"
    same_output "$1 on $(basename "$subject")" "$stats" env LD_PRELOAD="$shim" "$@" <"$input"
}

awk 'BEGIN {
    printf "{\"statuses\": ["
    for (i = 0; i < 500; i++)
        printf "%s{\"id\": %d, \"at\": [%d.25, -1e-%d], \"text\": \"\\u00e9\\n€\\ud83d\\ude00\"," \
            " \"user\": {\"screen_name\": \"user%d\", \"verified\": false, \"url\": null}}\n",
            i ? "," : "", i, i, i % 20, i
    print "], \"search_metadata\": {\"count\": 500}}"
}' >"$work/generated.json"
set -- "$work/generated.json"
if [ -f "${JTAPE_DATA:-}/bench/twitter.json" ]; then
    set -- "$@" "$JTAPE_DATA/bench/twitter.json"
else
    echo "skipped: twitter.json, which is not under \$JTAPE_DATA"
fi

for subject; do
    compare jansson "$subject" jshon -e statuses -a -e user -e screen_name -u
    compare jansson /dev/null jose fmt -j "$subject" -o-
done

subject=$work/luks.img
truncate -s 20M "$subject"
printf test | cryptsetup luksFormat -q --type luks2 --disable-locks --pbkdf pbkdf2 \
    --pbkdf-force-iterations 1000 --key-file - "$subject"
compare json-c /dev/null cryptsetup luksDump --disable-locks --dump-json-metadata "$subject"

# A broker of our own on loopback. No client starts until it says that it holds the port.
broker=
trap '[ -z "$broker" ] || { kill "$broker"; wait "$broker" || :; }; rm -rf "$work"' EXIT
start_broker() {
    printf 'listener %s 127.0.0.1\nallow_anonymous true\nuser %s\n' "$port" "$(id -un)" \
        >"$work/broker.conf"
    : >"$work/broker.log"
    mosquitto -c "$work/broker.conf" >>"$work/broker.log" 2>&1 &
    broker=$!
    for _ in $(seq 200); do
        grep -q ' running$' "$work/broker.log" && return
        grep -q 'Error' "$work/broker.log" && break
        sleep 0.1
    done
    kill "$broker" 2>/dev/null || :
    wait "$broker" || :
    broker=
    return 1
}
for port in $(seq $((20000 + $$ % 10000)) $((20004 + $$ % 10000))); do
    if start_broker; then break; fi
done
[ -n "$broker" ] || fail "the broker does not start: $(cat "$work/broker.log")"

# %J begins with the time at which the message came, so that is cut off. The shim is preloaded into
# the client alone.
receive() {
    env LD_PRELOAD="$1" mosquitto_sub -h 127.0.0.1 -p "$port" -t jtape -C 1 -W 20 -F %J \
        >"$work/message" && sed 's/^{"tst":"[^"]*"//' "$work/message"
}
for subject; do
    mosquitto_pub -h 127.0.0.1 -p "$port" -t jtape -q 1 -r -f "$subject"
    use cjson
    receive "" >"$work/expected"
    grep -q screen_name "$work/expected" || fail "mosquitto_sub did not print the message"
    same_output "mosquitto_sub on $(basename "$subject")" "$stats" receive "$shim"
done
