# Shared by the numbered examples. Each works in the folder given as its argument, or else in out/examples/NAME.
# shellcheck shell=bash
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
PATH=$PATH:$here/../../build/bin
work=${1:-$here/../../out/examples/$(basename "$here")}
mkdir -p "$work"
cd "$work"
echo "Working in $PWD"

# expect WHAT VALUE LOW HIGH prints a result, and fails unless it lies in the range.
expect() {
  echo "$1: $2"
  jq -en --argjson value "$2" "$3 <= \$value and \$value <= $4" >/dev/null && return
  echo "error: that should be between $3 and $4" >&2
  return 1
}

# asked FOLDER N is the answer to a run's Nth --ask, counting from 0.
asked() { jq ".asked[$2].probability" "$1/summary.json"; }

# count SYMBOL FOLDER is the number of such objects.
count() { jq --arg symbol "$1" 'map(select(.symbol == $symbol)) | length' "$2/objects.json"; }

# share_near SYMBOL DISTANCE FOLDER OTHER is the share of FOLDER's objects that have a like one that near in OTHER.
share_near() {
  jq -n --arg symbol "$1" --argjson distance "$2" --slurpfile ours "$3/objects.json" --slurpfile theirs "$4/objects.json" '
    def places: map(select(.symbol == $symbol) | [.x, .y // 0, .z // 0]);
    def near($a): hypot(hypot(.[0] - $a[0]; .[1] - $a[1]); .[2] - $a[2]) <= $distance;
    ($theirs[0] | places) as $others
    | $ours[0] | places | map(. as $a | if any($others[]; near($a)) then 1 else 0 end)
    | add / length * 1000 | round / 1000'
}

# examine TESTS RESPONDENT ARGUMENT... gives Turing tests to a built-in respondent, with the results in TESTS-RESPONDENT.
examine() {
  echo "The respondent $2:"
  sgc turing run "$1.json" -o "$1-$2" -- sgc turing respond "${@:2}"
}

# scored FOLDER FIELD [KIND] is a figure of such results.
scored() { jq ".scores.${3:-all}.$2" "$1/scores.json"; }

# lead FOLDER OTHER is the difference between two scores.
lead() { jq -n "($(scored "$1" score) - $(scored "$2" score)) * 1000 | round / 1000"; }
