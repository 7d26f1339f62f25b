#!/usr/bin/env bash
# A restricted Turing test of a grammar on its own images. The query engine is trained on scenes of the same grammar.
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

park=("$here/park.vocabulary" --grammar "$here/park.sg" --size 192x128)
sgc turing train "${park[@]}" --count 10000 -o park.engine
sgc turing sample "${park[@]}" --count 60 -o scenes
sgc turing prepare park.engine --annotations scenes/scenes.jsonl --images scenes/images -o park.json

echo "The first test:"
jq -r '.tests[0].questions[] | "  \(.text) \(.region // "" | tostring) \(.answer)"' park.json

examine park coin
examine park blind --engine park.engine --games 100
examine park grammar --grammar "$here/park.sg"
examine park annotations --annotations scenes/scenes.jsonl

expect "Share of yes" "$(scored park-coin share_of_yes)" 0.45 0.55
expect "Questions about relationships" "$(scored park-coin questions relationship)" 10 1000
expect "The blind guesser's score" "$(scored park-blind score)" 0.45 0.6
expect "The grammar's lead over it" "$(lead park-grammar park-blind)" 0.15 1
expect "The annotations' score" "$(scored park-annotations score)" 1 1
echo "See park-grammar/report.html."
