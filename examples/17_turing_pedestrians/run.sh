#!/usr/bin/env bash
# usage: run.sh WORK_FOLDER PEDESTRIANS_FOLDER
# A restricted Turing test of std.pedestrians on photos that neither it nor the query engine was trained on.
if [[ ! -f ${2:-}/test.csv ]]; then
  echo "Skipped: this needs the Penn-Fudan photos (see docs/turing.md). Usage: $0 WORK_FOLDER PEDESTRIANS_FOLDER"
  exit 77
fi
data=$(readlink -f "$2")
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

sgc turing train "$here/pedestrians.vocabulary" --annotations "$data/train.csv" --images "$data/train" \
  --min-scenes 25 -o photos.engine
sgc turing prepare photos.engine --annotations "$data/test.csv" --images "$data/test" -o photos.json

examine photos blind --engine photos.engine
examine photos grammar --grammar std.pedestrians
examine photos annotations --annotations "$data/test.csv" --images "$data/test"

expect "The grammar's lead over the blind guesser" "$(lead photos-grammar photos-blind)" 0.15 1
expect "The annotations' score" "$(scored photos-annotations score)" 1 1
echo "See photos-grammar/report.html."
