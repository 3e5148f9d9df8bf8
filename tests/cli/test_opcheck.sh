#!/usr/bin/env bash
# `sotto opcheck`: its verdicts, its files, and what it survives. faulty_backend.c has the faults.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# calls OP...: a line for each, on a float32 matrix.
calls() {
    printf 'paddle.%s(Tensor([2, 3],"float32"), )\n' "$@"
}

opcheck() {
    sotto opcheck --backend replay --report report.json "$@"
}

faulty() {
    "$build/tests/sotto-faulty" "$1" --backend faulty --report report.json "${@:2}"
}

verdicts_are() {
    report_has '[.calls[].verdict] | join(" ")' "\"$*\""
}

test_each_back_end_runs_forward_and_backward() {
    calls exp >list
    exits 0 sotto opcheck --report report.json --profile list
    matches stdout '^ +(orc|gccjit|replay) +(forward +.* GB/s .* exp|backward +.* GB/s .* mul)$' 6
    report_has '[.verdicts.pass, .kernels_compiled, .calls[0].kernels[0].bytes]' '[1, 4, 48]'
    cmp list opcheck-out/pass.txt
}

test_each_fault_costs_one_line_and_has_a_reproducer() {
    {
        calls abs cos floor log1p erf expm1 sin bmm no_such_op 'exp(' exp
        echo 'paddle.bitwise_xor(Tensor([3],"int32"), Tensor([3],"int32"))'
    } >list
    exits 4 faulty opcheck list
    verdicts_are pass accuracy_error crash pass backend_error backend_error accuracy_error \
        eager_error unsupported bad_line pass accuracy_error
    has stdout "list:2: accuracy_error (faulty)" "output[0, 0] is" "1 of 6 elements differ" \
        "killed by signal 9" "erf has no code" "gradients[0][0, 0] is" "list:10: bad_line" \
        "inputs[0][0] is"
    lacks stdout '"verdict"'
    calls floor | cmp - opcheck-out/crash.txt
    cd opcheck-out/reproducers
    (($(cat ./* | wc -l) <= 7 * 15))
    cd ../..
    local expected
    for expected in 4:accuracy_error_{2,7,12} 137:crash_3 1:{backend_error_{5,6},eager_error_8}; do
        exits "${expected%:*}" faulty run "opcheck-out/reproducers/${expected#*:}.py"
    done
    exits 0 sotto run --backend replay opcheck-out/reproducers/accuracy_error_7.py

    calls exp >list
    exits 0 opcheck list
    [[ -z $(ls opcheck-out/reproducers) && ! -s opcheck-out/crash.txt ]]
}

test_a_hang_is_a_timeout() {
    calls ceil >list
    exits 1 faulty opcheck --timeout 1 list
    verdicts_are timeout
}

test_other_dtypes_and_mixed_precision_find_what_float32_hides() {
    calls tanh >list
    exits 0 faulty opcheck list
    exits 0 faulty opcheck --amp-dtype bfloat16 list
    report_has .coverage.mixed_precision 1
    local option
    for option in --amp --all-dtypes; do
        exits 4 faulty opcheck $option list
        exits 4 faulty run opcheck-out/reproducers/accuracy_error_1.py
    done
    echo 'paddle.bitwise_not(Tensor([3],"int32"))' >list
    exits 0 opcheck --all-dtypes list
    report_has '.calls[0] | [(.other_dtypes | length), (.rejected_dtypes | length)]' '[5, 4]'
}

test_a_pass_says_how_much_it_covers() {
    calls exp t >list
    echo 'paddle.logspace(0, 2, 3, Tensor([],"float32"), )' >>list
    calls isnan tolist >>list
    exits 0 opcheck list
    report_has '[.calls[0, 3].coverage]' '[["compiled", "compiled_gradients"], ["compiled", "no_gradients"]]'
    report_has '[.calls[1, 2, 4].coverage[0], .breaks[-1].line]' '["not_compiled", "partly_compiled", "not_compiled", 5]'
    calls t tolist | cmp - opcheck-out/coverage/not_compiled.txt
}

test_the_exit_code_is_that_of_the_gravest_verdict_not_allowed() {
    calls exp no_such_op bmm >list
    exits 2 opcheck list
    exits 3 opcheck --allow eager_error list
    exits 0 opcheck --allow eager_error --allow unsupported list
    calls no_such_op >list
    exits 2 opcheck --allow unsupported list
    echo "# nothing" >list
    exits 2 opcheck list
    has stderr "no call in list"
}

test_an_interrupted_sweep_resumes() {
    calls exp cos ceil abs >list
    "$build/tests/sotto-faulty" opcheck --backend faulty --jobs 1 list >/dev/null &
    until [[ -e hanging ]]; do sleep 0.01; done
    exits 2 faulty opcheck list
    has stderr "another sweep"
    kill -KILL $!
    wait $! 2>/dev/null || true
    flock opcheck-out/journal.jsonl true # the worker has ended too
    printf '{"index": 2, "verd' >>opcheck-out/journal.jsonl
    touch released
    exits 2 faulty opcheck --resume --seed 1 list
    has stderr "\`seed\` differs"
    exits 4 faulty opcheck --resume list
    has stdout "2 of 4 calls have a verdict already"
    verdicts_are pass accuracy_error pass pass
    [[ $(jq --slurp length opcheck-out/journal.jsonl) == 5 ]]
}

test_shards_merge_into_the_whole() {
    calls exp cos abs no_such_op tanh >list
    exits 4 faulty opcheck --out whole list
    exits 0 faulty opcheck --shard 0/3 list
    exits 3 faulty opcheck --shard 1/3 list
    exits 2 sotto opcheck --merge opcheck-out/shard-*
    has stderr "2 of the 5 calls have no verdict"
    exits 4 faulty opcheck --shard 2/3 list
    exits 4 sotto opcheck --merge opcheck-out/shard-{1,3}-of-3 report.json
    diff -r -x .written -x 'shard-*' -x 'journal.jsonl' -x report.json whole opcheck-out
    exits 2 sotto opcheck --merge whole report.json
    has stderr "repeats line 2 of list"
    jq '.version = 2' report.json >future.json
    exits 2 sotto opcheck --merge future.json
    exits 2 sotto opcheck --merge list
    exits 2 opcheck --shard 4/3 list
    exits 2 opcheck opcheck-out/pass.txt
    has stderr "would replace"
}

test_lists_are_read_as_they_are_saved() {
    printf '\xEF\xBB\xBF%s\r\n\r\n# note\r\n\t%s' "$(calls exp)" "$(calls no_such_op)" >list
    exits 3 opcheck list
    report_has '[.calls[].line]' '[1, 4]'
    calls exp | cmp - opcheck-out/pass.txt
    printf '%s\n# caf\xE9\n' "$(calls exp)" >list
    exits 2 opcheck list
    has stderr "list:2:" "not valid UTF-8"
    calls exp | iconv -t UTF-16 >list
    exits 2 opcheck list
    has stderr UTF-16
}

test_the_sample_lists_pass() {
    local lists=$project/samples/calls
    exits 0 sotto opcheck --backend orc --reference --report report.json "$lists"/{long_sums,unique}.txt
    report_has '.coverage.reference == .settings.calls' true
    exits 0 sotto opcheck --backend orc --order 2 --report report.json "$lists/second_order.txt"
    report_has '[.coverage.closed_form, .coverage.compiled_gradients]' '[16, 16]'
}

run_tests
