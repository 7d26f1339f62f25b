#!/usr/bin/env bash
# usage: run.sh WORK_FOLDER [PHOTO X Y HEIGHT]
# Places a pedestrian at its true pose and at others nearby, and prints the joint log ratio of each, summed over the
# poses of its parts. The peak is sharp. Without a photo, it draws an image from the model.
photo=${2:+$(readlink -m "$2")}
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

if [[ -f $photo ]]; then
  x=$3 y=$4 height=$5
else
  echo "There is no photo, so this uses a sampled image."
  sgc sample "$here/one.sg" --set often=0 --size 288x288 --seed 1 -o drawn
  photo=drawn/images/0000.npy x=144 y=144 height=192
fi

# ratio RIGHT DOWN SIZES moves by twentieths of the height, and by sizes 12% apart. The grammar gets that one size,
# and so small a root that only the given pedestrian is on.
ratio() {
  local size pose
  size=$(jq -n "$height * pow(2; $3 / 6)")
  pose=$(jq -rn "\"\($x + $1 * $height / 20), \($y + $2 * $height / 20)\"")
  sgc infer std.pedestrians "$photo" --set often=1e-25 --set smallest="$size" --set largest="$size" \
    --given "PEDESTRIAN($pose, s = $size, stride = 0)" -o placed >/dev/null
  jq 'map(select(.symbol == "PEDESTRIAN"))[0].score * 10 | round / 10' placed/objects.json
}

steps=(-4 -2 -1 0 1 2 4)
printf '%-8s' moved
printf '%7s' "${steps[@]}"
echo
for axis in right down larger; do
  printf '%-8s' $axis
  for step in "${steps[@]}"; do
    case $axis in
      right) value=$(ratio "$step" 0 0) ;;
      down) value=$(ratio 0 "$step" 0) ;;
      larger) value=$(ratio 0 0 "$step") ;;
    esac
    printf '%7s' "$value"
    echo "{\"step\": $step, \"ratio\": $value}" >&3
  done
  echo
done 3>ratios.jsonl

expect "The log ratio at the true pose" "$(jq -s 'map(select(.step == 0))[0].ratio' ratios.jsonl)" 5 1000
expect "The step with the highest ratio" "$(jq -s 'max_by(.ratio).step' ratios.jsonl)" -1 1
expect "Its fall four steps away, at the least" \
  "$(jq -s 'max_by(.ratio).ratio - (map(select(.step | fabs == 4)) | max_by(.ratio).ratio) | round' ratios.jsonl)" 5 1000
