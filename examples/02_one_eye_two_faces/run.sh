#!/usr/bin/env bash
# One eye suggests two faces: it may be the left eye of one, or the right eye of another.
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

# There is no image, only a size and a fact. The eye's scale is left open.
sgc infer "$here/face.sg" --size 160x120 --given 'EYE(80, 45)' -o found \
  --ask 'FACE(0..79, 0..119)' --ask 'FACE(81..159, 0..119)'

expect "A face to the left of the eye" "$(asked found 0)" 0.45 0.52
expect "A face to the right of the eye" "$(asked found 1)" 0.45 0.52
expect "Faces in the parse" "$(count FACE found)" 2 2
echo "Look at found/FACE.png and found/overlay.png."
