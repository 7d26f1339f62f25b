# Sets $data from the script's second argument, or stops. Source it before common.sh, which changes folder.
# shellcheck shell=bash
if [[ ! -f ${2:-}/test.csv ]]; then
  echo "Skipped: this needs the face data (see docs/faces.md). Usage: $0 WORK_FOLDER FACES_FOLDER"
  exit 77
fi
data=$(readlink -f "$2")

# first N SET links the first N images of train or test into a folder, and writes their labels beside it.
first() {
  rm -rf "$2"
  mkdir "$2"
  awk -F, -v most="$1" 'NR == 1 || ($1 in seen) || ++images <= most { if (NR > 1) seen[$1]; print }' \
    "$data/$2.csv" >"$2.csv"
  tail -n +2 "$2.csv" | cut -d, -f1 | uniq | while read -r image; do ln -s "$data/$2/$image" "$2/"; done
}
