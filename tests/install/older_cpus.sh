#!/usr/bin/env bash
# One program must run on CPUs with AVX2 and with SSE alone, which qemu-user stands in for.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

quietly cmake --install "$build" --prefix prefix
write_expected prefix/bin/sgc
make_project "$here/consumer" consumer -DCMAKE_PREFIX_PATH="$PWD/prefix"
for cpu in Haswell core2duo; do
  echo "$cpu"
  qemu-x86_64 -cpu "$cpu" consumer/consumer 1e-3 2>log || { cat log && fail "on $cpu"; }
done
