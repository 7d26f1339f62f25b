#!/usr/bin/env bash
# Draws curves in noise so strong that no single pixel gives them away, and finds them again.
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

sgc sample "$here/curves.sg" --size 200x150 --seed 1 -o scene
sgc infer "$here/curves.sg" scene/images/0000.npy -o found

expect "Ink found that is within a pixel of true ink" "$(share_near INK 1 found scene)" 0.75 1
expect "True ink that is within a pixel of ink found" "$(share_near INK 1 scene found)" 0.6 1
echo "Compare scene/image.png, scene/scene.png and found/INK.png."
