#!/usr/bin/env bash
# No output takes the place of an input, a source file or an edit.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

write_program() {
    write "$1" <<'END'
import paddle, unittest
paddle.jit.to_static(lambda x: x + 1)(paddle.ones([1]))
class Case(unittest.TestCase):
    def test_it(self): pass
END
}

# spares FILE ARG...: sotto refuses, and the file stays as it was.
spares() {
    cp "$1" ../before
    exits 2 sotto "${@:2}"
    cmp ../before "$1" || fail "'${*:2}' changed $1"
}

test_a_source_file_is_never_an_output() {
    write_program test_a.py
    write_program test_b.py
    spares test_a.py test --report test_*.py
    has stderr "test_a.py, which is the name of a source file"
    lacks stdout passed
    spares test_a.py trace --html test_a.py test_b.py
    ln -s test_a.py link.json
    spares test_a.py run --report link.json test_b.py
    touch __init__.py
    spares __init__.py run --report __init__.py test_b.py
}

test_an_input_is_never_an_output() {
    write_program program
    spares program check --report ./program program
    has stderr "--report would replace program"
    exits 0 sotto run --report old.json program
    spares old.json run --report old.json program --compare=old.json
    exits 2 sotto check --baseline new.json --update-baseline --report ./new.json program
    exits 2 sotto trace --html out --report out program
    [[ ! -e new.json && ! -e out ]] || fail "a refused command wrote a file"
}

test_only_an_output_of_the_same_kind_is_replaced() {
    write_program a.py
    echo '{"rate": 0.1}' >config.json
    echo 'rate: 0.1' >config.yaml
    echo '<p>mine' >index.html
    spares config.json run --report config.json a.py
    has stderr "config.json, which is not a report"
    spares config.yaml run --report config.yaml a.py
    spares index.html trace --html index.html a.py
    for _ in 1 2; do
        exits 0 sotto trace --backend replay --html page --report counts a.py
    done
    echo '{"version": 1, "back' >report.json
    exits 0 sotto run --backend replay --report report.json a.py
    report_has .translations 1
}

test_what_the_program_has_written_is_not_replaced() {
    exits 2 sotto run --report out.json -c 'with open("out.json", "w") as file: file.write("[1]")'
    [[ $(<out.json) == "[1]" ]] || fail "out.json was replaced"
}

test_opcheck_keeps_what_it_did_not_write() {
    echo 'paddle.matmul(Tensor([2,3],"float32"), Tensor([2,3],"float32"))' >bad.txt
    echo 'paddle.abs(Tensor([2],"float32"))' >good.txt
    cat good.txt >>bad.txt
    local sweep=(sotto opcheck --jobs 1 --backend replay --allow eager_error --out out)
    local reproducer=out/reproducers/eager_error_1.py
    exits 0 "${sweep[@]}" bad.txt
    exits 0 "${sweep[@]}" good.txt
    [[ ! -e $reproducer && ! -e out/kept ]] || fail "an untouched file was kept"
    for edit in first second; do
        exits 0 "${sweep[@]}" bad.txt
        echo "# $edit" | tee -a $reproducer >>out/pass.txt
        exits 0 "${sweep[@]}" good.txt
        has stderr "$reproducer may have been edited, so it is now out/kept/"
    done
    exits 0 grep -H '^# [fs]' out/kept/*
    has stdout "/eager_error_1.py:# first" "/2_eager_error_1.py:# second" "/pass.txt:# first"
    for file in out/report.json out/journal.jsonl; do
        echo '{"mine": 1}' >$file
        spares $file "${sweep[@]:1}" good.txt
        rm $file
    done
}

run_tests
