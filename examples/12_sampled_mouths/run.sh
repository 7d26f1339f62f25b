#!/usr/bin/env bash
# usage: run.sh WORK_FOLDER FACES_FOLDER [TRAINING_IMAGES]
# Learns a mixture of mouths and draws 18, as in the Brown University report's Figure 6. Then it does the same
# for whole faces. Needs python3-pil.
# shellcheck source=examples/10_face_table/data.sh
source "$(dirname "$0")/../10_face_table/data.sh"
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

first "${3:-800}" train
sgc learn "$here/mouths.sg" --images train --labels train.csv --rename LEFT_EYE= --rename RIGHT_EYE= --rename NOSE= \
  --iterations 0 -o learned/mouths.sg
cp "$here/sheet.sg" "$here/finder.sg" learned/
sgc sample learned/sheet.sg --size 252x144 --seed 1 -o drawn

/usr/bin/python3 - <<'PYTHON'
import json

import numpy as np
from PIL import Image

def tile(mouth):
    """The model says nothing of brightness and contrast, so each mouth is shown over its own range."""
    grey = Image.fromarray((20 + 210 * (mouth - mouth.min()) / np.ptp(mouth)).astype(np.uint8))
    return np.pad(grey.resize((125, 65), Image.BICUBIC), 3, constant_values=255)

sheet = np.load("drawn/images/0000.npy")
rows = [[tile(sheet[y - 6 : y + 7, x - 12 : x + 13]) for x in range(36, 217, 36)] for y in range(36, 109, 36)]
Image.fromarray(np.block(rows)).save("mouths.png")
with open("learned/mouths.weights") as weights:
    components = np.reshape(json.load(weights)["symbols"]["MOUTH"]["tables"]["appearances"], (-1, 13, 25))
Image.fromarray(np.hstack([tile(mouth) for mouth in components])).save("components.png")
PYTHON

# The model that drew them must know them again.
sgc eval learned/finder.sg --images drawn/images --labels drawn/labels.csv --rename SHEET= -o scores >/dev/null
expect "Average precision on the 18 mouths" "$(jq .labels.MOUTH.no_context.average_precision scores/scores.json)" 0.7 1

sgc learn "$here/faces.sg" --images train --labels train.csv --iterations 0 -o learned/faces.sg >/dev/null
sgc sample learned/faces.sg --set often=1e-4 --size 500x350 --seed 2 -o scene
echo "See mouths.png, components.png and scene/image.png."
