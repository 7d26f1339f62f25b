#!/usr/bin/env bash
# usage: run.sh WORK_FOLDER FACES_FOLDER [TRAINING_IMAGES [TEST_IMAGES]]
# Trains the face grammar from nothing, and prints the Brown University report's Table 1 for these faces.
# shellcheck source=examples/10_face_table/data.sh
source "$(dirname "$0")/data.sh"
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

first "${3:-200}" train
first "${4:-300}" test
# A filter trained on few faces is shy of new ones, so its ratios are raised.
settings=(--set smallest=48 --set largest=160 --set eager=0.7)

sgc learn "$here/../../stdlib/faces.sg" "${settings[@]}" --images train --labels train.csv --iterations 1 -o learned/full.sg
grep -v '^observe FACE' learned/full.sg >learned/parts.sg
for grammar in full parts; do
  sgc eval learned/$grammar.sg "${settings[@]}" --images test --labels test.csv -o $grammar >$grammar.txt
done

# errors GRAMMAR COLUMN lists the five symbols' mean errors, and then their mean.
errors() {
  awk -v column="$2" '/mean localisation error/ { printf "%.2f ", $(3 + column); sum += $(3 + column) }
                      END { printf "%.2f\n", sum / 5 }' "$1.txt"
}
row() {
  read -ra cells <<<"$2"
  printf '%-26s' "$1"
  printf '%11s' "${cells[@]}"
  echo
}
echo
row "Mean error in pixels" "FACE LEFT_EYE RIGHT_EYE NOSE MOUTH average"
row "HOG alone" "$(errors full 2)"
row "Grammar" "$(errors full 1)"
row "Grammar, no face filter" "$(errors parts 1)"
expect "The grammar's average, which must beat HOG alone" "$(errors full 1 | cut -d' ' -f6)" 0 "$(errors full 2 | cut -d' ' -f6)"
