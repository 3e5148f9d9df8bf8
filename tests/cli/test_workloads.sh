#!/usr/bin/env bash
# The main benchmarks give the same bits captured as eagerly.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# agree BACKEND THREADS
agree() {
    for name in tiny_call builtin_mix break_loop elementwise_chain softmax layernorm; do
        exits 0 sotto run --backend "$1" --threads "$2" --report report.json \
            "$project/tests/cli/check_workload.py" "$project/bench/workloads/$name.py"
        report_has '[.kernels_compiled > 0, .hits > 0, .fallbacks]' '[true, true, 0]'
        report_has '.breaks | length' "$([[ $name == break_loop ]] && echo 1 || echo 0)"
    done
}

test_orc_on_one_thread() { agree orc 1; }
test_orc_on_two_threads() { agree orc 2; }
test_gccjit_on_one_thread() { agree gccjit 1; }
test_gccjit_on_two_threads() { agree gccjit 2; }

test_the_check_catches_a_wrong_back_end() {
    exits 4 "$build/tests/sotto-wrong" run "$project/tests/cli/check_workload.py" \
        "$project/bench/workloads/tiny_call.py"
}

run_tests
