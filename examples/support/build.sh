# shellcheck shell=bash
# Sourced from the top of the checkout. Builds the examples and the regfit command in $build.
build=${REGFIT_BUILD_DIR:-build}/examples-run

tests/install-packages --build
echo "Building in $build" >&2
if ! log=$(
    exec 2>&1
    [[ -e $build/build.ninja ]] \
        || meson setup "$build" -Dexamples=enabled -Dcli=enabled -Dtests=disabled || exit
    meson compile -C "$build"
); then
    echo "$log" >&2
    exit 1
fi
