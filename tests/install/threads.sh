#!/usr/bin/env bash
# Runs engines side by side under ThreadSanitizer. The system's oneTBB is not instrumented, so the host's threads run.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

flags="-DCMAKE_CXX_FLAGS=-fsanitize=thread -O1"
make_project "$checkout" "$build/thread-sanitizer" "$flags" -DSG_STANDALONE=ON -DCMAKE_BUILD_TYPE=None
quietly cmake --install "$build/thread-sanitizer" --prefix prefix
make_project "$here/consumer" consumer "$flags" -DCMAKE_PREFIX_PATH="$PWD/prefix" -DSG_SGC="$build/bin/sgc"
write_expected "$build/bin/sgc"
# GCC 12's sanitizer cannot cope with the address randomisation of recent kernels.
TSAN_OPTIONS=halt_on_error=1 setarch -R consumer/consumer 1e-5
