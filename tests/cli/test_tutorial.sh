#!/usr/bin/env bash
# The tutorial and docs/trace.md show what their commands really print, and the lessons' real code.
#
# To bring the pages up to date: SOTTO_REWRITE_DOCS=1 bash tests/cli/test_tutorial.sh build
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# Copies a page, but in each `console` block, runs the commands and puts their output after them.
with_real_output() {
    local line in_console=false
    while IFS= read -r line; do
        [[ $line != '```' ]] || in_console=false
        if ! $in_console; then
            printf '%s\n' "$line"
        elif [[ $line == '$ '* ]]; then
            printf '%s\n' "$line"
            eval "${line#'$ '}" </dev/null 2>&1 || echo "(exit code $?)"
        fi
        [[ $line != '```console' ]] || in_console=true
    done <"$1"
}

check_page() {
    cp -r "$project/samples" .
    with_real_output "$project/$1" >real.md
    [[ ! ${SOTTO_REWRITE_DOCS-} ]] || cp real.md "$project/$1"
    grep -q '^\$ sotto ' real.md
    diff -u "$project/$1" real.md || {
        echo "$1 is out of date; the head of $0 says how to rewrite it"
        exit 1
    }
}

test_the_tutorial_shows_real_output() {
    check_page docs/tutorial.md
}

test_the_manual_shows_real_output() {
    check_page docs/trace.md
}

test_each_lesson_is_quoted_as_it_is() {
    local lesson quoted
    for lesson in "$project"/samples/lessons/*.py; do
        # The first Python block after the link to the lesson.
        quoted=$(sed -n "\\|(../samples/lessons/${lesson##*/})|,/^\`\`\`\$/p" "$project/docs/tutorial.md" |
            sed '1,/^```python$/d;$d')
        [[ $quoted && $(<"$lesson") == *"$quoted"* ]] || {
            echo "docs/tutorial.md misquotes $lesson"
            exit 1
        }
    done
}

run_tests
