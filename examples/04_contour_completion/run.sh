#!/usr/bin/env bash
# A broken contour is completed: one curve through a gap is likelier than two that end at it.
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

# Two strokes of ink, with nothing known about the six pixels between them.
strokes=()
for x in {8..17} {24..33}; do strokes+=(--given "INK($x, 12)"); done
sgc infer "$here/contour.sg" --size 42x25 "${strokes[@]}" -o found --ask 'INK(20, 10..14)' --ask 'INK(20, 2..6)'

expect "Ink in the middle of the gap" "$(asked found 0)" 0.95 1
expect "Ink well above the gap" "$(asked found 1)" 0 0.1
echo "Look at found/INK.png and found/overlay.png."
