#!/usr/bin/env bash
# Builds a project that fetches the last commit of sg from a git URL, which is gone when sgc runs.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

quietly git clone "$checkout" repository
quietly cmake -S "$here/consumer" -B consumer -G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
  -DSG_GIT_URL="file://$PWD/repository" -DSG_GIT_TAG="$(git -C repository rev-parse HEAD)"
quietly cmake --build consumer -j "$(nproc)" --target consumer
rm -rf repository consumer/_deps/sg-src
write_expected consumer/_deps/sg-build/bin/sgc
consumer/consumer 1e-5
