#!/usr/bin/env bash
# Samples people, with hats or none and in trousers or skirts, and parses them from noisy scores of their parts.
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

sgc sample "$here/people.sg" --size 480x360 --seed 1 -o scene
sgc infer "$here/people.sg" scene/images/0000.npy -o found

# No detector sees a PERSON or a FACE; they follow from their parts.
people=$(count PERSON scene)
expect "People found" "$(count PERSON found)" "$people" "$people"
for symbol in PERSON FACE SHOE; do
  expect "Share of $symbol found within 12 pixels" "$(share_near "$symbol" 12 scene found)" 1 1
done

echo "The parse:"
jq -r '. as $all
  | def tree($indent): .id as $id | "\($indent)\(.symbol) at \(.x | round), \(.y | round)",
                       ($all[] | select(.parent == $id) | tree($indent + "  "));
  .[] | select(.parent == null) | tree("  ")' found/objects.json
echo "Compare scene/scene.png and found/overlay.png."
