#!/usr/bin/env bash
# usage: run.sh WORK_FOLDER FACES_FOLDER
# Paints over a face's mouth. The face and its other parts are still found. Needs python3-pil.
# shellcheck source=examples/10_face_table/data.sh
source "$(dirname "$0")/../10_face_table/data.sh"
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

first 1 test
# label SYMBOL COLUMN
label() { awk -F, -v symbol="$1" -v column="$2" '$3 == symbol { print $column + 0 }' test.csv; }

/usr/bin/python3 - test/* "$(label MOUTH 4)" "$(label MOUTH 5)" "$(label FACE 6)" <<'PYTHON'
import sys
from PIL import Image, ImageDraw

x, y, size = map(float, sys.argv[2:])
photo = Image.open(sys.argv[1])
ImageDraw.Draw(photo).rectangle((x - 0.3 * size, y - 0.12 * size, x + 0.3 * size, y + 0.18 * size), fill="gray")
photo.save("covered.png")
PYTHON
sgc infer std.faces covered.png -o found

best() { jq --arg symbol "$1" "map(select(.symbol == \$symbol))[0] | $2" found/objects.json; }
error() { best "$1" "hypot(.x - $(label "$1" 4); .y - $(label "$1" 5)) * 10 | round / 10"; }
expect "Faces found" "$(count FACE found)" 1 1
expect "The face's probability" "$(best FACE .probability)" 0.9 1
for symbol in FACE LEFT_EYE RIGHT_EYE NOSE; do
  expect "Error of $symbol in pixels" "$(error $symbol)" 0 6
done
echo "See found/overlay.png."
