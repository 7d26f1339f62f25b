#!/usr/bin/env bash
# Two eyes suggest one face: it explains both, so the faces that would explain only one fade away.
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

sgc infer "$here/face.sg" --size 160x120 --given 'EYE(65, 45)' --given 'EYE(95, 45)' -o found \
  --ask 'FACE(70..90, 50..70)' --ask 'FACE(0..60, 0..119)' --ask 'MOUTH(65..95, 62..95)'

expect "A face between the eyes" "$(asked found 0)" 0.98 1
expect "A face further left" "$(asked found 1)" 0 0.05
expect "A mouth, which nine faces in ten have" "$(asked found 2)" 0.88 0.91
expect "Faces in the parse" "$(count FACE found)" 1 1
echo "Look at found/FACE.png and found/overlay.png."
