#!/bin/bash
# Installs the last commit into a scratch prefix from a clone, and unpacks its Debian packages into
# another. Removes the clone, and then uses both as a newcomer would. Nothing outside is touched.
set -euo pipefail

work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
read -ra cc <<<"${CC:-cc}"
unset JTAPE_PLUGIN_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH
export XDG_CACHE_HOME=$work/cache

fail() {
    echo "install test: $*" >&2
    exit 1
}

# expect TEXT COMMAND...: the command succeeds, and prints the text.
expect() {
    local output
    output=$("${@:2}") || fail "'${*:2}' failed"
    [[ $output == *"$1"* ]] || fail "'${*:2}' printed '$output', without '$1'"
}

# Unoptimised, for speed. The other two flags leave marks that show they were used.
in_clone() {
    make -s -C "$work/clone" BUILD_ROOT=build VARIANT= CFLAGS=-O0 \
        CPPFLAGS="-include $work/mark.h" LDFLAGS=-Wl,--build-id=0x6a746170 "$@" >"$work/log" 2>&1 ||
        fail "make $* failed: $(grep -v '^  [A-Z]' "$work/log" | tail -30)"
}

build_everything() {
    git clone -q "file://$PWD" "$work/clone"
    echo '__attribute__((used)) static const char cppflags_mark[] = "from CPPFLAGS";' >"$work/mark.h"
    cp "$work/clone"/{examples/first.c,corpus/sample.json} "$work"

    in_clone PREFIX="$work/prefix" install
    grep -q 'from CPPFLAGS' "$work/prefix/lib/libjtape.so" || fail "CPPFLAGS was not used"
    expect 6a746170 readelf -n "$work/prefix/bin/jtape"

    in_clone PREFIX="$work/prefix" DESTDIR="$work/staged" install
    diff -r "$work/prefix" "$work/staged$work/prefix" || fail "DESTDIR changes what is installed"
    in_clone PREFIX="$work/prefix" DESTDIR="$work/staged" uninstall
    local left
    left=$(find "$work/staged" -mindepth 1 \( ! -type d -o -name jtape \))
    [[ -z $left ]] || fail "uninstall left: $left"

    in_clone DEB_BUILD=build deb dist
    tar -tzf "$work"/clone/build/jtape-*.tar.gz | cut -d/ -f2- | grep -v '/$\|^$' | sort |
        diff - <({ git -C "$work/clone" -c core.quotePath=off ls-files &&
            printf 'amalgamation/jtape.%s\n' c h; } | sort) ||
        fail "the archive is not the tree and its amalgamation"
    mv "$work/clone/build/deb" "$work/debs"
    rm -rf "$work/clone"
}

unpack_packages() {
    local deb name
    [[ $(dpkg-deb -f "$work"/debs/libjtape2.0_*.deb Depends) =~ ^libc6\ \([^,]*$ ]] ||
        fail "the library's package needs more than libc"
    [[ $(dpkg-deb -f "$work"/debs/jtape_*.deb Depends | sed 's/ ([^)]*)//g') == 'libc6, libzstd1, zlib1g' ]] ||
        fail "the command's package needs more than libc, zlib and libzstd, or less"
    for name in libjtape-dev jtape-view libjtape2.0-opencl libjtape-{jansson,json-c,cjson}; do
        compgen -G "$work/debs/${name}_*.deb" >/dev/null || fail "there is no package $name"
    done
    for deb in "$work"/debs/*.deb; do
        dpkg-deb -x "$deb" "$work/root"
    done
}

use_command() {
    local prefix=$1 lib=$2
    expect 'North Pier' "$prefix/bin/jtape" get /stations/0/name sample.json
    expect "libjtape-opencl.so" "$prefix/bin/jtape" info
    [[ $(realpath "$("$prefix/bin/jtape" info | sed -n 's/^plugin: *//p')") == "$lib"/jtape/* ]] ||
        fail "the command did not load the plugin in $lib"

    gzip -cdf "$prefix"/share/man/man1/jtape.1* >page.1
    [[ -z $(groff -man -ww -z page.1 2>&1) ]] || fail "groff finds fault with the manual page"
    expect '--threads' groff -man -Tascii -P-cbou page.1

    # shellcheck disable=SC2016
    expect --threads bash -c '. "$0"; COMP_WORDS=(jtape get --thr) COMP_CWORD=2
        _jtape "$1" --thr get; echo "${COMPREPLY[@]}"' \
        "$prefix/share/bash-completion/completions/jtape" "$prefix/bin/jtape"
}

use_pkg_config() {
    local lib=$1 flags
    local -x PKG_CONFIG_LIBDIR=$lib/pkgconfig PKG_CONFIG_SYSROOT_DIR=$2
    read -ra flags <<<"$(pkg-config --cflags --libs jtape)"
    "${cc[@]}" first.c "${flags[@]}" -o shared
    expect '[libjtape.so.2.0]' readelf -d shared
    expect 'port 5433' env LD_LIBRARY_PATH="$lib" ./shared

    read -ra flags <<<"$(pkg-config --static --cflags --libs jtape)"
    "${cc[@]}" -static first.c "${flags[@]}" -o static 2>log || fail "static link: $(cat log)"
    expect 'port 5433' ./static
}

use_cmake() {
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.13)
project(first C)
find_package(jtape 1.1 REQUIRED)
add_executable(shared first.c)
target_link_libraries(shared jtape::jtape)
add_executable(static first.c)
target_link_libraries(static jtape::static)
END
    rm -rf cmake
    { cmake -S . -B cmake -DCMAKE_PREFIX_PATH="$1" && MAKEFLAGS='' cmake --build cmake; } >log 2>&1 ||
        fail "CMake: $(cat log)"
    expect "jtape_DIR:PATH=$1/" cat cmake/CMakeCache.txt
    expect 'port 5433' cmake/shared
    expect 'port 5433' cmake/static
}

# The packages of 1.1 may stay, for its programs. Their plugin is neither replaced nor loaded.
use_beside_older_plugin() {
    local prefix=$1 lib=$2
    [[ ! -e $lib/jtape/libjtape-opencl.so ]] || fail "a package has the file of 1.1's plugin"
    echo 'not for this version' >"$lib/jtape/libjtape-opencl.so"
    cat >plugin.c <<'END'
#include <jtape/gpu.h>
#include <stdio.h>
int main(void)
{
    jt_gpu_info info;
    jt_gpu_describe(&info, NULL, NULL);
    return !info.plugin || puts(info.plugin) < 0;
}
END
    "${cc[@]}" plugin.c -I"$prefix/include" -L"$lib" -ljtape -o plugin
    expect "$lib/jtape/2.0/" env LD_LIBRARY_PATH="$lib" ./plugin
    expect /jtape/2.0/ "$prefix/bin/jtape" info
}

# use PREFIX LIBDIR SYSROOT
use() {
    use_command "$1" "$2"
    use_pkg_config "$2" "$3"
    use_cmake "$1"
}

build_everything
unpack_packages
cd "$work"
use "$work/prefix" "$work/prefix/lib" ''
echo "install test: passed from a clone"
lib=$work/root/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
use "$work/root/usr" "$lib" "$work/root"
use_beside_older_plugin "$work/root/usr" "$lib"
echo "install test: passed from the packages"
