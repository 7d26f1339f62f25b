#!/usr/bin/env bash
# Cross-compiles the runtime and two grammars, and runs them under qemu-user.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

cross=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++)
make_project "$checkout" "$build/aarch64" "${cross[@]}" -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc
quietly cmake --install "$build/aarch64" --prefix prefix
make_project "$here/consumer" consumer "${cross[@]}" -DCMAKE_PREFIX_PATH="$PWD/prefix" -DSG_SGC="$build/bin/sgc"
write_expected "$build/bin/sgc"
qemu-aarch64 -L /usr/aarch64-linux-gnu consumer/consumer 1e-3
