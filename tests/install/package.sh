#!/usr/bin/env bash
# Installs sg, moves the installation, and builds separate projects against it.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

quietly cmake --install "$build" --prefix first
mv first prefix
if grep -rlF -e "$checkout" -e "$build" prefix/lib/cmake prefix/lib/pkgconfig; then fail "these name the checkout"; fi
write_expected prefix/bin/sgc

cp -r "$here/consumer" "my project"
make_project "my project" consumer -DCMAKE_PREFIX_PATH="$PWD/prefix"
consumer/consumer 1e-5 || fail "the compiled grammars differ from the JIT"
if ldd consumer/consumer | grep -iE 'llvm|antlr|opencv|png|zip'; then fail "these are linked"; fi
if nm -C consumer/consumer | grep -m 3 -E 'llvm::|antlr|nlohmann|histogram_kind'; then fail "these are linked"; fi

[[ $(cmake --build consumer) != *Compiling* ]] || fail "a grammar was compiled again for no reason"
echo "symbol NEW: (x);" >>"my project/dot.sg"
[[ $(cmake --build consumer --target consumer-grammar-1) == *"grammar dots"* ]] || fail "a changed import was missed"
grep -q dots_NEW consumer/consumer-grammars/dots.h || fail "the header is stale"

make_project "$here/c_only" c_only -DCMAKE_PREFIX_PATH="$PWD/prefix" -DEXAMPLES="$checkout/examples/embedding"
quietly c_only/find_curves
strip c_only/find_curves
size=$(stat -c %s c_only/find_curves)
echo "std.curves and the runtime in a stripped program: $size bytes"
[[ $(grep ^CMAKE_BUILD_TYPE: "$build/CMakeCache.txt") == *Debug ]] || ((size < 1000000)) || fail "that is over 1 MB"

quietly prefix/bin/sgc compile std.curves -o out --emit shared
read -ra flags < <(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags --libs sg)
cc -std=c99 -Wall -Wextra -Wpedantic -Werror "$checkout/examples/embedding/find_curves.c" -Iout -Lout -lcurves "${flags[@]}" \
  -o with_pkg_config
LD_LIBRARY_PATH=out:prefix/lib quietly ./with_pkg_config
