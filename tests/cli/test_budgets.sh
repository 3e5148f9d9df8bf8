#!/usr/bin/env bash
# Paddle's predicted count, and the budgets and baselines that go by it.
# shellcheck disable=SC2016 # Backquotes are in the messages.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

check() {
    sotto check --backend replay --report report.json "$@" a.py
}

# write_program [DECORATOR [LAST_LINE]]: Sotto translates `f` twice, and Paddle for each `scale`.
write_program() {
    write a.py <<END
import paddle, sotto, unittest
@paddle.jit.to_static
def other(x): return x + 1
${1-}
def scaled(x, scale): return x * scale
@paddle.jit.to_static
def f(x, scale): return scaled(x, scale)
def run():
    for scale in (0.5, 0.25, 0.75, 0.125): f(paddle.ones([2]), scale)
other(paddle.ones([2]))
${2-run()}
END
}

test_both_counts_are_shown_and_the_budget_is_the_judges() {
    write_program
    exits 0 check --max-translations 5
    matches stdout '^function +calls +hits +translations +under Paddle +graphs'
    matches stdout '^f +4 +2 +2 +4 '
    has stdout "predicted for Paddle 3.3.1, with 5 translations"
    report_has '[.translations, .paddle_translations, .functions[].paddle_translations]' '[3, 5, 1, 4]'
    exits 1 check --max-translations 4
    has stdout "the run took 5 under Paddle"
    exits 0 check --no-paddle --max-translations 3
    lacks stdout "under Paddle"
}

test_a_promise_holds_for_paddles_count_too() {
    write_program '@sotto.max_translations(4)'
    exits 0 check
    write_program '@sotto.max_translations(3)'
    exits 1 check
    has stdout "broken-promise: scaled should not take more than 3 translations, but takes 4 under Paddle"
    exits 0 check --no-paddle
    write_program '' 'with sotto.max_translations(3): run()'
    exits 1 check
    has stdout "the block takes 4 translations under"
    exits 0 sotto run --backend replay a.py
    write_program '@sotto.max_translations(1)' 'with unittest.TestCase().assertRaises(sotto.BrokenPromise): run()'
    exits 0 check
}

test_a_baseline_holds_paddles_retranslations_and_its_full_cache() {
    write_program
    exits 0 check --baseline b.json --update-baseline
    exits 0 check --baseline b.json
    sed -i 's/0.125/&, 0.375/' a.py
    exits 1 check --baseline b.json
    has stdout "error: paddle-retranslation" "but the baseline accepts"
    sed -i 's/(0.5, .*):/[i + 0.5 for i in range(25)]:/' a.py
    exits 1 check
    has stdout "error: paddle-break" "cache full"
    exits 0 check --baseline b.json --update-baseline
    exits 0 check --baseline b.json
}

test_version_1_of_a_baseline_cannot_list_them_and_so_lets_them_be() {
    write_program
    echo '{"version": 1, "accepted": [
      {"file": "a.py", "function": "scaled", "code": "retranslation", "subject": "scale", "sites": 1}]}' >b.json
    exits 0 check --baseline b.json
    has stdout "warning: paddle-retranslation"
}

run_tests
