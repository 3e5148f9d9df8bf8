# What the command-line tests share. Run one with `bash tests/cli/test_NAME.sh BUILD_FOLDER`.
#
# A script sources this file, defines functions named test_*, and calls `run_tests`. Each function
# runs in an empty folder of its own, and ends at the first check or command that fails.
# shellcheck shell=bash

set -u
build=$(realpath "${1:?give the build folder}")
# shellcheck disable=SC2034 # for the scripts
project=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

unset GITHUB_WORKSPACE PYTHONPATH SOTTO_LIBRARY_FRAMES
# A sanitizer would exit with 1, which is also how a test or a program fails.
export ASAN_OPTIONS=${ASAN_OPTIONS-}:exitcode=99 UBSAN_OPTIONS=${UBSAN_OPTIONS-}:exitcode=99

sotto() {
    "$build/sotto" "$@"
}

# write FILE: takes the text from stdin.
write() {
    mkdir -p "$(dirname "$1")"
    cat >"$1"
}

fail() {
    echo "$*"
    tail -n 40 ../stdout ../stderr
    exit 1
}

# exits CODE COMMAND...: runs the command, and keeps its output for the checks below.
exits() {
    local code=0
    "${@:2}" >../stdout 2>../stderr || code=$?
    ((code == $1)) || fail "'${*:2}' exited with $code, not $1"
}

# has stdout|stderr TEXT...
has() {
    local text
    for text in "${@:2}"; do
        [[ $(<"../$1") == *"$text"* ]] || fail "$1 lacks: $text"
    done
}

# lacks stdout|stderr TEXT
lacks() {
    [[ $(<"../$1") != *"$2"* ]] || fail "$1 has: $2"
}

# is stdout|stderr TEXT
is() {
    [[ $(<"../$1") == "$2" ]] || fail "$1 is not: $2"
}

# matches stdout|stderr PATTERN [COUNT]: some line does, or exactly COUNT lines do.
matches() {
    local count
    count=$(grep -cE -- "$2" "../$1") || true
    ((count == ${3-count} && ($# == 3 || count > 0))) || fail "$count lines of $1 match: $2"
}

# report_has FILTER JSON: what jq's FILTER picks from report.json equals JSON.
report_has() {
    jq --exit-status --slurp --argjson wanted "$2" "(.[0] | $1) == \$wanted" report.json >/dev/null ||
        fail "the report's $1 is $(jq --compact-output "$1" report.json), not $2"
}

run_tests() {
    local name passed=0 failed=0
    for name in $(compgen -A function test_); do
        mkdir -p "$scratch/$name/work"
        # Bash ignores `set -e` in a command whose status is being tested, so $? is read afterwards.
        (
            set -e
            cd "$scratch/$name/work"
            "$name"
        )
        case $? in
        0) echo "ok   $name" && ((++passed)) ;;
        *) echo "FAIL $name" && ((++failed)) ;;
        esac
    done
    echo "$passed passed, $failed failed"
    ((passed > 0 && failed == 0))
}
