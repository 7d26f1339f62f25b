#!/usr/bin/env bash
# usage: run.sh WORK_FOLDER STREETS_FOLDER [IMAGES]
# Shows that tests of held-out street scenes cannot be guessed. IMAGES limits the tests, and the guesser's practice.
if [[ ! -f ${2:-}/jaad.jsonl ]]; then
  echo "Skipped: this needs the VRD and JAAD annotations (see docs/turing.md). Usage: $0 WORK_FOLDER STREETS_FOLDER"
  exit 77
fi
data=$(readlink -f "$2")
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

# measure NAME TRAINING_FILE TRAINING_FIELD HELD_OUT_FILE HELD_OUT_FIELD
measure() {
  sgc turing train "std.$1" --annotations "$data/$2" --where "$3" -o "$1.engine"
  sgc turing prepare "$1.engine" --annotations "$data/$4" --where "$5" ${images:+--count "$images"} -o "$1.json"
  examine "$1" blind --engine "$1.engine" ${images:+--games "$images"}
  examine "$1" annotations --annotations "$data/$4"

  expect "Share of yes" "$(scored "$1-blind" share_of_yes)" 0.45 0.55
  expect "The blind guesser's score" "$(scored "$1-blind" score)" 0.45 0.6
  expect "The annotations' score" "$(scored "$1-annotations" score)" 1 1
  expect "Questions about a scene with people" "$(jq --slurpfile scenes "$data/$4" '
    INDEX($scenes[] | select(any(.objects[]; .class | IN("person", "pedestrian", "ped", "people")));
          .image // "\(.video)/\(.frame)") as $peopled
    | [.tests[] | select($peopled[.name]) | [.questions[] | select(.answer != null)] | length]
    | add / length * 10 | round / 10' "$1.json")" 15 100
}

images=${3:-}
measure vrd vrd-train.jsonl street=true vrd-test.jsonl street=true
expect "Questions about relationships" "$(scored vrd-blind questions relationship)" 20 10000
measure jaad jaad.jsonl split=train jaad.jsonl split=test
