#!/usr/bin/env bash
# `sotto check --baseline`: known findings pass, and nothing else does.
# shellcheck disable=SC2016 # Backquotes are in the messages, and dollars in scripts for others.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

check() {
    sotto check --backend replay --baseline b.json "$@" app/a.py
}

write_app() {
    write app/parts.py <<'END'
class First:
    def run(self, x):
        print(x.shape)
        return x
class Second:
    def run(self, x):
        return x + 1
END
    write app/a.py <<'END'
import paddle
from parts import First, Second
@paddle.jit.to_static
def f(x, mode):
    x = x * len(mode)
    return Second().run(First().run(x))
for mode in ["a", "b"]:
    f(paddle.ones([3]), mode)
END
    exits 0 check --update-baseline
}

test_the_file_has_a_line_for_each_entry() {
    write_app
    exits 0 cat b.json
    is stdout '{
  "version": 1,
  "accepted": [
    {"file": "a.py", "function": "f", "code": "retranslation", "subject": "mode", "sites": 1, "count": 1},
    {"file": "parts.py", "function": "First.run", "code": "native-call", "subject": "print(x.shape)", "sites": 1, "count": 2}
  ]
}'
}

test_moving_code_or_running_from_elsewhere_changes_nothing() {
    write_app
    cp b.json before.json
    sed -i -e '1i # A comment.\n' -e 's/print(x.shape)/print(\n  x.shape\n)/' app/*.py
    mv app moved
    (cd moved && exits_here=$(sotto check --backend replay --baseline ../b.json ./a.py) && [[ $exits_here == *"2 accepted"* ]])
    mv moved app
    sed -i -z 's/print(\n  x.shape\n)/print(x.shape)/' app/parts.py
    exits 0 check --update-baseline
    cmp b.json before.json
    exits 0 check --verbose
    has stdout "accepted: native-call"
}

test_a_new_break_a_twin_or_a_higher_count_fails() {
    write_app
    cp -r app saved
    sed -i '7i\        print(x.shape)' app/parts.py
    exits 1 check
    has stdout "parts.py:7:9: error: native-call" "not in the baseline"
    lacks stdout "parts.py:3:9"
    sed '3p' saved/parts.py >app/parts.py
    exits 1 check
    has stdout "2 such places, but the baseline accepts 1"
    cp saved/parts.py app
    sed -i 's/"b"\]/"b", "a"]/' app/a.py
    exits 1 check
    has stdout "3 times, but the baseline accepts 2"

    sed -i 's/, "count": 2//' b.json
    exits 0 check --update-baseline
    sed -i 's/"a"\]/"a", "a"]/' app/a.py
    exits 0 check
    sed -i 's/"a"\]/"c"]/' app/a.py
    exits 1 check
    has stdout "error: retranslation"
}

test_fixed_entries_are_pointed_out() {
    write_app
    sed -i '3d' app/parts.py
    exits 0 check
    has stdout 'native-call at `print(x.shape)` in First.run (parts.py) is fixed'
}

test_a_run_with_no_verdict_writes_nothing() {
    write_app
    cp b.json before.json
    sed -i '3d' app/parts.py
    exits 4 "$build/tests/sotto-wrong" check --baseline b.json --update-baseline app/a.py
    echo 'import sys; sys.settrace(None)' >>app/a.py
    exits 3 check --update-baseline
    lacks stdout "is fixed"
    echo 'pass' >app/a.py
    exits 2 check --update-baseline
    cmp b.json before.json
}

test_a_damaged_or_newer_baseline_is_refused_and_left_alone() {
    write_app
    cp b.json good.json
    for edit in 's/"version": 1/"version": 2/' '$d' 'd' 's/"sites": 1/"sites": "1"/' 's/"count": 2/"count": -2/' \
        's/"count"/"cuont"/' 's/"version": 1,//' '3a <<<<<<< HEAD'; do
        sed "$edit" good.json | tee b.json >before.json
        exits 2 check
        exits 2 check --update-baseline
        matches stderr 'the baseline b.json (is damaged|has version 2)'
        cmp b.json before.json
    done
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' good.json; } >b.json
    exits 0 check
}

test_a_missing_or_unwritable_baseline_is_no_verdict() {
    write_app
    rm b.json
    exits 2 check
    has stderr "--update-baseline writes it"
    exits 2 check --baseline absent/b.json --update-baseline
    exits 2 sotto check --update-baseline app/a.py
}

run_tests
