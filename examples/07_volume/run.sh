#!/usr/bin/env bash
# Traces fibres through a volume of photon counts.
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

sgc sample "$here/fibres.sg" --size 32x32x24 --seed 1 -o scene
sgc infer "$here/fibres.sg" scene/images/0000.npy -o found

expect "Voxels found that are on a true fibre" "$(share_near INK 0.5 found scene)" 0.85 1
expect "True voxels found" "$(share_near INK 0.5 scene found)" 0.85 1
echo "found/INK.png shows the volume along z, x and y; found/INK.npy is [z, y, x]."
