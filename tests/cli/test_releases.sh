#!/usr/bin/env bash
# What users stored with a release opens, whole, in every later one. See tests/releases/.
# shellcheck disable=SC2016 # Backquotes are in the messages, and dollars in scripts for others.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

check() {
    sotto check --backend replay --baseline baseline.json "$@" app/train.py
}

# in_each_release FUNCTION: calls it in a copy of each one's files. The originals are in $stored.
in_each_release() {
    for stored in "$project"/tests/releases/*/; do
        rm -rf ./* && cp -r "$stored". .
        "$1"
    done
}

# In 0.1.0, `paddle.where(chosen)` broke the graph, and its size caused retranslations.
without_what_is_fixed() {
    sed -i '/"data-dependent-shape"\|nonzero/d' baseline.json
}

accepts_what_it_did() {
    exits 0 check --report today.json
    matches stdout 'is fixed' "$(grep -c '"data-dependent-shape"\|nonzero' baseline.json)"
    cmp baseline.json "$stored/baseline.json"
    local accepted='[.findings[] | select(.accepted and [.file, .line] != ["app/parts.py", 12])
                     | [.code, .file, .function]] | sort'
    report_has "$accepted" "$(jq "$accepted" today.json)"
    sed -i 's/^        print(x.shape)/&; print(1)/' app/parts.py
    exits 1 check
    matches stdout ': error: ' 1
}

test_a_baseline_accepts_what_it_did_and_nothing_new() {
    in_each_release accepts_what_it_did
}

# Sotto reads no report of a check, but scripts do.
keeps_its_fields() {
    exits 0 check --report today.json
    local fields='[paths as $path | [($path | map(strings)), (getpath($path) | type)]] | unique'
    report_has "($fields) - $(jq "$fields" today.json)" '[]'
    local facts='[.version, .verdict, .exit_code, .fallback_sites,
                  [.breaks[] | select(.code != "data-dependent-shape") | [.code, .line, .column, .count]],
                  [.functions[] | [.name, .calls]]]'
    report_has "$facts" "$(jq "$facts" today.json)"
}

test_a_report_keeps_each_field_and_its_meaning() {
    in_each_release keeps_its_fields
}

# has_the_stored_sweep FOLDER
has_the_stored_sweep() {
    local list rows='[.settings, .verdicts, .coverage, (.calls | map(del(.reproducer)))]'
    cp "$stored/opcheck-out/report.json" report.json
    report_has "$rows" "$(jq "$rows" "$1/report.json")"
    for list in $(cd "$stored/opcheck-out" && find . -name '*.txt'); do
        cmp "$stored/opcheck-out/$list" "$1/$list"
    done
}

resumes_merges_and_reproduces() {
    exits 1 sotto run opcheck-out/reproducers/eager_error_3.py
    has stderr ValueError 'paddle.add(x0, x1)'
    exits 2 sotto opcheck --merge --out merged opcheck-out
    has_the_stored_sweep merged
    exits 2 sotto opcheck --backend replay --resume calls.txt
    has_the_stored_sweep opcheck-out
    cmp opcheck-out/journal.jsonl "$stored/opcheck-out/journal.jsonl" # so nothing ran again
    diff -r opcheck-out/reproducers "$stored/opcheck-out/reproducers"
}

test_an_opcheck_folder_resumes_merges_and_reproduces() {
    in_each_release resumes_merges_and_reproduces
}

test_an_update_migrates_version_1_and_keeps_deleted_counts() {
    cp -r "$project"/tests/releases/0.1.0/. .
    without_what_is_fixed
    sed -i -E '/"print|"mode"/s/, "count": [0-9]+//' baseline.json
    exits 0 check
    has stdout "its entries are of version 1"
    exits 0 check --update-baseline
    cp baseline.json report.json
    report_has 'keys' '["checks", "version"]'
    report_has '.checks["app/train.py"] | [.captured[].function]' '["label", "step"]'
    report_has '[.checks[].accepted[] | [.file, .code, .count]]' '[
        ["app/parts.py", "native-call", null],
        ["app/parts.py", "retranslation", 1], ["app/train.py", "cache-full", 10],
        ["app/train.py", "retranslation", 19], ["app/train.py", "retranslation", null],
        ["app/train.py", "tensor-branch", 6]]'
    exits 0 check
    lacks stdout "note: baseline"
}

test_version_1_outlives_the_update_of_another_check() {
    cp -r "$project"/tests/releases/0.1.0/. .
    without_what_is_fixed
    cp baseline.json report.json
    exits 0 sotto check --backend replay --baseline baseline.json --update-baseline \
        --model 'paddle.nn.ReLU()' --input 'float32[2]'
    has stdout '`version_1` is kept'
    report_has .accepted "$(jq .version_1 baseline.json)"
    exits 0 check
    exits 0 check --update-baseline
    exits 0 jq -c '[keys, (.checks | length)]' baseline.json
    is stdout '[["checks","version"],2]'
}

run_tests
