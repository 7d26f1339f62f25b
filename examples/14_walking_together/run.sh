#!/usr/bin/env bash
# usage: run.sh WORK_FOLDER [PHOTO]
# One level above std.pedestrians: finds the two people who walk together in a sampled street, and in a photo if there
# is one.
photo=${2:+$(readlink -m "$2")}
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

sgc sample "$here/street.sg" --set often=0 --size 440x240 --seed 1 -o street
# Now that couples account for some people, fewer are expected alone.
find_couples() { sgc infer "$here/couples.sg" "$1" --set often=3e-6 --set largest=400 --min-probability 0.5 -o "$2"; }
find_couples street/images/0000.npy found

# of_couple FOLDER FILTER applies a jq filter to the pedestrians of the best couple.
of_couple() {
  jq "(map(select(.symbol == \"COUPLE\")) | max_by(.score).id) as \$id | map(select(.parent == \$id)) | $2" "$1/objects.json"
}
expect "Pedestrians" "$(count PEDESTRIAN found)" 3 3
expect "Couples" "$(count COUPLE found)" 1 1
expect "Pedestrians in the couple" "$(of_couple found length)" 2 2
expect "The x of its left one, drawn at 90" "$(of_couple found 'min_by(.x).x')" 80 100
expect "The x of its right one, drawn at 160" "$(of_couple found 'max_by(.x).x')" 150 170
expect "The couple's joint log ratio" "$(jq 'map(select(.symbol == "COUPLE"))[0].score | round' found/objects.json)" 5 100
echo "See found/overlay.png."

if [[ ! -f $photo ]]; then
  echo "Skipped the photo: name one after the work folder."
  exit
fi
find_couples "$photo" photo
expect "Pedestrians in the photo's best couple" "$(of_couple photo length)" 2 2
echo "See photo/overlay.png."
