#!/usr/bin/env bash
# Finds a rhythm of weak beats in a noisy column of a table, and ignores a strong spike that is off the beat.
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

sgc infer "$here/rhythm.sg" "$here/pulse.csv" --column millivolts -o found --ask 'BEAT(268..272)' --ask 'BEAT(260)'

# The table has a beat at every 20th sample from 110 to 390, and a spike at 260.
on_the_beat=$(jq '[.[] | select(.symbol == "BEAT") | .x | round | select(. >= 110 and . <= 390 and . % 20 == 10)] | length' \
  found/objects.json)
expect "Beats found, of 15" "$on_the_beat" 12 15
expect "A beat near sample 270" "$(asked found 0)" 0.9 1
expect "A beat at the spike" "$(asked found 1)" 0 0.05
echo "Look at found/overlay.png."
