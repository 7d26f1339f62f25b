#!/usr/bin/env bash
# usage: run.sh WORK_FOLDER FACES_FOLDER [TRAINING_IMAGES [TEST_IMAGES]]
# Tells eyes from background with each model of the Brown University report's Figure 7. Photos without people must lie
# in backgrounds/train and backgrounds/test beside the faces folder. Needs python3-pil and python3-matplotlib.
# shellcheck source=examples/10_face_table/data.sh
source "$(dirname "$0")/../10_face_table/data.sh"
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

rm -rf registered jittered cropped backgrounds
/usr/bin/python3 -B "$here/eyes.py" "$data" "${3:-800}" "${4:-300}"

area() { jq ".$1.area" scores.json; }
echo
expect "Area with the natural null" "$(area natural)" 0.98 1
expect "Area with the i.i.d. null, which must be less" "$(area iid)" 0 "$(area natural)"
expect "Area from jittered examples" "$(area jittered)" 0.97 1
echo "See roc.svg."
