#!/usr/bin/env bash
# `sotto fuzz`. tests/fuzz/ checks that it finds and reduces faults.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

test_programs_agree_and_mostly_run_captured_to_their_end() {
    exits 0 sotto fuzz --backend replay --seed 1000 --count 100 --report report.json
    has stdout "programs 1000 to 1099, on replay" "100 programs in" "100 pass"
    report_has '.fuzz | [.programs, .verdicts.pass, .failures]' '[100, 100, []]'
    report_has '.fuzz | .finished > 90 and .returned > .calls * 0.85' true
    report_has '.fuzz | .unbroken > .calls * 0.5 and .cached > .calls * 0.25' true
    report_has '.fuzz | .breaks > 0 and .backward_runs > 0' true
    [[ ! -e fuzz-out ]] || fail "a run without failures made a folder"
}

test_programs_agree_on_orc() {
    exits 0 sotto fuzz --backend orc --seed 2000 --count 20 --report report.json
    report_has '.kernels_compiled > 20' true
}

test_each_back_end_runs_unless_one_is_chosen() {
    exits 0 sotto fuzz --seed 3000 --count 3 --report report.json
    report_has '.fuzz | [.backends, .runs]' '[["replay", "orc", "gccjit"], 9]'
}

test_a_seed_gives_one_program_which_runs_alone() {
    sotto fuzz --seed 7 --show >program.py
    exits 0 sotto fuzz --seed 7 --show
    is stdout "$(<program.py)"
    exits 0 sotto run --backend replay --report report.json program.py
    report_has '.translations > 0' true
    exits 0 sotto fuzz --seed 8 --show
    [[ $(tail -n +2 ../stdout) != "$(tail -n +2 program.py)" ]] || fail "two seeds gave one program"
}

test_a_back_end_that_cannot_load_gives_no_verdict() {
    cp "$build/sotto" .
    exits 2 ./sotto fuzz --backend orc --count 1
    has stderr "cannot load the orc back end"
}

test_bad_usage() {
    exits 2 sotto fuzz --count 0
    has stderr "--count takes a number"
    exits 2 sotto fuzz program.py
}

run_tests
