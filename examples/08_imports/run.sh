#!/usr/bin/env bash
# Builds one grammar from another, and changes a constant of each from the command line.
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

question=(--size 100x40 --given 'CAR(50, 20)' --ask 'parts.WHEEL(65..75, 20..30)' --ask 'parts.HUB(65..75, 20..30)')

sgc infer "$here/car.sg" "${question[@]}" -o usual
expect "A front wheel 20 pixels ahead" "$(asked usual 0)" 0.999 1
expect "Its hub cap" "$(asked usual 1)" 0.799 0.801

# The names of a file imported with `as` take its prefix.
sgc infer "$here/car.sg" "${question[@]}" --set parts.capped=0.25 -o worn
expect "The hub cap of a worn car" "$(asked worn 1)" 0.249 0.251

sgc infer "$here/car.sg" "${question[@]}" --set wheelbase=70 -o long
expect "A wheel there on a long car" "$(asked long 0)" 0 0.001
