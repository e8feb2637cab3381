#!/bin/bash
# tools/check-layout passes a tree that keeps its rules, and names each rule that a tree breaks.
set -euo pipefail
check=$PWD/tools/check-layout
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

put() {
    mkdir -p "$(dirname "src/$1")"
    printf '%s\n' "${@:2}" >"src/$1"
}

good_tree() {
    rm -rf src
    put base/a.h
    put os/a.h '#include "base/a.h"'
    put os/b.h '#include "os/a.h"'
    put os/one.c 'void two(void);' 'void one(void) { two(); }'
    put os/two.c 'void two(void) {}'
    put engine/engine.h
    put engine/tokens/a.h '#include "engine/engine.h"'
    put engine/scalar/a.h '#include "engine/tokens/a.h"'
    put engine/dispatch.c '#include "engine/scalar/a.h"'
    put document/a.h 'jt_doc *const d;' '#define POOL d->pool'
    put stream/framing/a.h
    put stream/a.h '#include "stream/framing/a.h"' '#define POOL arena->pool'
    put write/a.h '#include "document/a.h"'
    put programs/jtape/a.h '#include "os/a.h"'
    put programs/view/a.h '#include "programs/jtape/a.h"'
}

run_check() {
    "${CC:-cc}" -c src/os/one.c src/os/two.c
    "$check" src one.o two.o 2>&1
}

# refuses MESSAGE FILE LINE...: the good tree with that file in it.
refuses() {
    good_tree
    put "${@:2}"
    if report=$(run_check) || [[ $report != *"$1"* ]]; then
        echo "check-layout did not say '$1' of $2, but: $report" >&2
        exit 1
    fi
}

good_tree
run_check
refuses 'rule 1: an include' base/b.h '#include "os/a.h"'
refuses 'rule 1: an include' base/b.h '#include "../os/a.h"'
refuses 'rule 1: an include' engine/b.h '#include "engine/tokens/a.h"'
refuses 'rule 1: an include' stream/framing/b.h '#include "stream/a.h"'
refuses 'rule 1: its folder' misc/a.h
refuses 'rule 1: files include' os/a.h '#include "os/b.h"'
refuses 'rule 1: files call' os/two.c 'void one(void);' 'void two(void) { one(); }'
refuses 'rule 2' engine/wide/a.h '#include "engine/scalar/a.h"'
refuses 'rule 3' struct/direct/a.h '#include "write/a.h"'
refuses 'rule 4' search/a.h '#define HEAP d->pool.heap'
refuses 'rule 4' stream/b.h '#define LANES d->builder.lanes'
refuses 'rule 5' programs/view/b.h '#include "document/a.h"'
