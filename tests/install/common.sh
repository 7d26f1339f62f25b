# shellcheck shell=bash disable=SC2034
# For the tests in this folder. Their one argument is the build folder, and they run in a scratch folder.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
checkout=$(cd "$here/../.." && pwd)
build=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export SG_CACHE_DIR=$scratch/cache

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Shows a command's output only if it fails.
quietly() { "$@" >"$scratch/log" 2>&1 || { cat "$scratch/log" && fail "$*"; }; }

# make_project SOURCE FOLDER [CMAKE OPTION...]
make_project() {
  quietly cmake -S "$1" -B "$2" -G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "${@:3}"
  quietly cmake --build "$2" -j "$(nproc)"
}

# Leaves images and the JIT's marginals in the current folder, for the program in consumer/ to reproduce. The three
# rarities need float32, float64 and the wide type.
write_expected() {
  local sgc=$1 name rarity
  for name in lines dots; do
    quietly "$sgc" sample "$here/consumer/$name.sg" --size 96x64 --seed 1 -o "$name"
    for rarity in 1e-3 1e-60 1e-305; do
      quietly "$sgc" infer "$here/consumer/$name.sg" "$name/images/0000.npy" -o "$name/$rarity" --set "rarity=$rarity"
    done
  done
}
