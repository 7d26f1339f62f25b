#!/usr/bin/env bash
# usage: run_page.sh FOLDER PAGE
# Follows a Markdown page in an empty folder, as a reader would.
#   - An `sg` or `csv` block is saved under the last file name in backquotes before it.
#   - In a `console` block, a line that starts with "$ " is run. The lines below it must begin lines of its output,
#     in order, so "P(A) = 0.49" matches 0.4937. Only a command that shows an error may fail.
set -euo pipefail
rm -rf "$1"
mkdir -p "$1"
cd "$1"

# shellcheck disable=SC2016 # The backquotes are Markdown.
quoted_name='.*`([a-z_]+\.(sg|csv))`'
block='' file='' output='' failed='' commands=0

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 1
}

finish_command() { [[ -z $failed ]] || fail "this failed: $failed"; }

while IFS= read -r line; do
  if [[ $line == '```'* ]]; then
    finish_command
    block=${line#'```'}
    [[ $block != sg && $block != csv ]] || : >"$file"
  elif [[ $block == sg || $block == csv ]]; then
    printf '%s\n' "$line" >>"$file"
  elif [[ $block == console && $line == '$ '* ]]; then
    finish_command
    output=$'\n'$(bash -o pipefail -c "${line#'$ '}" 2>&1 </dev/null) || failed=$line
    printf '%s%s\n' "$line" "$output"
    commands=$((commands + 1))
  elif [[ $block == console ]]; then
    [[ $output == *$'\n'"$line"* ]] || fail "the page shows a line that the command did not print: $line"
    output=${output#*$'\n'"$line"}
    [[ $line != *error:* ]] || failed=''
  elif [[ $line =~ $quoted_name ]]; then
    file=${BASH_REMATCH[1]}
  fi
done <"$2"

((commands > 0)) || fail "the page has no commands"
