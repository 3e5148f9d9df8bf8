#!/usr/bin/env bash
# each_fault_is_found.sh BUILD_FOLDER SEED [FAULT...]
#
# For each fault of planted.c, or those named: `sotto fuzz` must find it, and reduce it to a short
# file, which fails under `sotto run` with the fault and passes without it.
set -u
build=$(realpath "$1") seed=$2
faults=("${@:3}")
((${#faults[@]})) || mapfile -t faults < <("$build/sotto-planted")
most_lines=15 most_programs=3000
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
ulimit -c 0

check() {
    local backend=replay verdict=difference code=4 limit=60
    case $1 in
    *vector* | *reduction | *multiply* | *nan) backend=orc ;;
    crash) verdict=crash code=134 ;;
    hang) verdict=timeout code=124 limit=5 ;;
    esac
    SOTTO_FAULT=$1 "$build/sotto-planted" fuzz --backend $backend --seed "$seed" --jobs 1 \
        --count $most_programs --max-failures 1 --timeout $limit --report report.json >log 2>&1
    local programs found lines file
    read -r programs found lines file < <(
        jq -r '.fuzz | [.programs, (.failures[0] | .verdict, .lines, .file)] | @tsv' report.json
    )
    printf '%-22s %4d programs  %-10s %2d lines\n' "$1" "$programs" "$found" "$lines"
    [[ $found == "$verdict" ]] && ((lines <= most_lines)) || return
    SOTTO_FAULT=$1 timeout $limit "$build/sotto-planted" run --backend $backend "$file" >>log 2>&1
    (($? == code)) && "$build/sotto" run --backend $backend "$file" >>log 2>&1
}

status=0
for fault in "${faults[@]}"; do
    check "$fault" 2>>log || { cat log && status=1; }
done
exit $status
