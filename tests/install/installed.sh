# shellcheck shell=bash
# For the tests that install a package of the last commit, and use it with its source gone.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

unset PYTHONPATH
export CMAKE_GENERATOR=Ninja CMAKE_CXX_COMPILER_LAUNCHER=ccache
# With the same flags, ccache knows the objects from the checkout's own build.
same_flags=-D$(grep ^SG_WARNINGS_AS_ERRORS: "$build/CMakeCache.txt")
export CMAKE_ARGS=$same_flags
quietly git clone "$checkout" repository

# use_installation PREFIX PYTHON
use_installation() {
  local sgc=$1/bin/sgc
  [[ ! -e repository ]] || fail "the source is still there"
  quietly "$sgc" sample std.curves --size 120x90 --seed 1 -o scene
  quietly "$sgc" infer std.curves scene/images -o found
  # These need the modules that load on demand.
  quietly "$sgc" infer std.curves "$checkout/tests/data/images/turned.jpg" -o photo
  echo "symbol A: (x) root 0.1;" >tiny.sg
  quietly "$sgc" compile tiny.sg --emit shared -o compiled

  "$2" - "$1" <<'PYTHON' || fail "the module does not work"
import sys, numpy, sg
assert sg.__file__.startswith(sys.argv[1])
ink = sg.load("std.curves").infer(numpy.load("scene/images/0000.npy"))["INK"]
assert ink.max() > 0.9 and numpy.array_equal(ink, numpy.load("found/INK.npy"))
PYTHON
}
