#!/usr/bin/env bash
# Exports a factor graph for another engine, here a sum over every state in awk, and compares the two answers.
# shellcheck source=examples/common.sh
source "$(dirname "$0")/../common.sh"

sgc export "$here/streak.sg" "$here/samples.csv" -o graph
sgc infer "$here/streak.sg" "$here/samples.csv" --tolerance 1e-6 --ask 'STREAK(1)' -o found

# graph.variables.csv says which variable each brick is. STREAK(1) is variable 1.
head -n 4 graph/graph.variables.csv
exact=$(awk -v variable=1 -f "$here/marginal.awk" graph/graph.uai)
echo "By summing over the exported graph: $exact"
expect "By belief propagation, which is exact on a chain" "$(asked found 0)" "$exact - 1e-5" "$exact + 1e-5"
