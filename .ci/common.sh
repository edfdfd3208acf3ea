# shellcheck shell=bash
# Sourced by every step, so that each can run on its own, from any folder.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
work=$(realpath -m "${REGFIT_BUILD_DIR:-build}")/ci
prefix=$work/prefix
export debian_release=bookworm
mkdir -p "$work"

fail() {
    echo "$*" >&2
    exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || fail "$output"
}

# Lists the project's files that match any of the patterns.
sources() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

# configure NAME [OPTION...] sets up $work/NAME with warnings as errors. Meson's own include
# any use of a feature newer than the version that meson.build asks for.
configure() {
    local build=$work/$1
    shift
    tests/install-packages --build
    [[ ! -e $build/build.ninja ]] || set -- --reconfigure "$@"
    quietly meson setup "$build" --werror --fatal-meson-warnings "$@"
}

# build_and_test NAME [OPTION...] builds everything that way and runs all the tests.
build_and_test() {
    configure "$@" -Dtests=enabled -Dexamples=enabled -Dcli=enabled
    quietly meson compile -C "$work/$1"
    tests/run_suites.py "$work/$1" --quiet
}

# test_emulated NAME [MESON_TEST_OPTION...] allows for qemu's pace, and lets OpenBLAS choose its
# kernels for the emulated CPU.
test_emulated() {
    env -u OPENBLAS_CORETYPE CK_TIMEOUT_MULTIPLIER=20 OPENBLAS_NUM_THREADS=1 \
        tests/run_suites.py "$work/$1" --timeout-multiplier 20 "${@:2}"
}

use_clang() {
    tests/install-packages clang libclang-rt-dev
    export CC=clang CXX=clang++
}

# Installs the library, with debug information, into $prefix and points the environment at it.
use_installed_library() {
    configure installed --prefix "$prefix" --libdir lib -Ddebug=true \
        -Dtests=disabled -Dexamples=disabled -Dcli=disabled
    quietly meson install -C "$work/installed"
    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
}

# check_first_program COMMAND... runs a build of examples/first_program.c and checks its output.
check_first_program() {
    "$@" | "$root/tests/install/check_first_program.py"
}
