#!/usr/bin/env bash
# Each stage of `sotto dump`.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

softmax=$project/bench/workloads/softmax.py

test_bytecode_is_listed_without_running() {
    write a.py <<<$'def f(x):\n    return x + 1\nraise SystemExit(9)'
    exits 0 sotto dump --stage bytecode a.py
    matches stdout '^code f, line 1'
    matches stdout '^ +2:12 +[0-9]+ +LOAD_FAST +x$'
}

test_guards_name_what_is_assumed() {
    exits 0 sotto dump --stage guards "$softmax"
    has stdout "# translation 1: fn, $softmax:10" "x is float32, rank 2" "x.shape == [4096, 1024]"
}

test_a_measured_size_and_its_variant_are_told_apart_from_translations() {
    write a.py <<'END'
import paddle
f = paddle.jit.to_static(lambda x: x[x > 0] * 2)
for count in (3, 2, 0):
    f(count - paddle.arange(4.0))
END
    exits 0 sotto dump --stage graph a.py
    has stdout "# translation 1: " "# variant 1: " "measured as \$0"
    lacks stdout "# translation 2" "break"
    exits 0 sotto trace --backend orc a.py
    has stdout "measured as s0" "variant    #2"
    matches stdout '^ *(hit|miss) ' 1
    exits 0 sotto check --backend replay --max-translations 1 --report report.json a.py
    report_has '[.translations, .variants, .hits, .breaks, .misses]' '[1, 1, 2, [], []]'
}

test_guards_read_as_they_do_in_trace_and_check() {
    write a.py <<'END'
import paddle
net = paddle.nn.Sequential(paddle.nn.Dropout())
f = paddle.jit.to_static(lambda x, mark: net(x) * len({mark}))
x = paddle.ones([2])
first, second = object(), object()
f(x, first), f(x, second), net.eval(), f(x, second)
END
    exits 0 sotto dump --stage guards --backend replay a.py
    has stdout "net[0].training == True" "mark is <object>"
    exits 0 sotto trace --all --backend replay a.py
    has stdout "net[0].training == True" "mark is <object>" "was <object>, now another <object>"
    exits 0 sotto check --no-paddle --backend replay a.py
    has stdout "net[0].training: True → False" "mark: <object> → another <object>"
}

test_the_graph_has_a_node_for_each_op() {
    exits 0 sotto dump --stage graph "$softmax"
    matches stdout '= (max|sub|exp|sum|div) %.*softmax.py:1[12]$' 5
}

test_dot_joins_the_nodes_and_quotes_names() {
    cp "$softmax" 'a"b\.py'
    exits 0 sotto dump --stage dot 'a"b\.py'
    matches stdout '^digraph \{$' 1
    matches stdout '^  n[0-9]+ -> n[0-9]+;$' 7
    has stdout 'a\"b\\.py:11'
}

test_softmax_is_one_vector_loop() {
    exits 0 sotto dump --stage loops "$softmax"
    matches stdout '^; (fused|eager):' 1
    has stdout "; fused: max sub exp sum div"
    matches stdout ': f32x[0-9]+ = load'
}

test_ir_is_in_each_compilers_own_terms() {
    exits 0 sotto dump --stage ir --backend orc "$softmax"
    matches stdout '^define void @kernel_' 1
    matches stdout 'fdiv <[0-9]+ x float>'
    exits 0 sotto dump --stage ir --backend gccjit "$softmax"
    matches stdout '^kernel_[0-9]+ \(' 1
    has stdout vector_size
}

test_softmax_is_one_kernel_of_packed_arithmetic_from_both_jits() {
    for backend in orc gccjit; do
        exits 0 sotto dump --stage asm --backend $backend --report report.json "$softmax"
        matches stdout '^kernel_[0-9]+:' 1
        report_has .kernels_compiled 1
        for operation in add sub mul div; do
            matches stdout "^\sv?${operation}ps\s.*%[xyz]mm"
        done
    done
}

test_an_older_cpu_gets_narrower_code() {
    for backend in orc gccjit; do
        SOTTO_CPU=x86-64-v2 exits 0 sotto dump --stage asm --backend $backend "$softmax"
        matches stdout '^\sdivps\s'
        matches stdout '%[yz]mm' 0
    done
    SOTTO_CPU=z80 exits 2 sotto dump --stage asm "$softmax"
    has stderr "SOTTO_CPU must be"
}

test_a_program_that_captures_is_dumped_as_it_runs_and_prints_to_stderr() {
    write a.py <<'END'
import sys, paddle
@paddle.jit.to_static
def f(x):
    print(sys.argv[1], int(x + 1))
    return x * 2
f(paddle.to_tensor(1))
END
    exits 0 sotto dump --stage graph a.py hello
    has stdout "# translation 1: f, a.py" "# ends in a break at line 4, tensor-value" "f resumed"
    lacks stdout hello
    is stderr "hello 2"
}

test_a_program_that_captures_nothing_is_told_how_to() {
    echo 'x = 1' >a.py
    exits 2 sotto dump --stage graph a.py
    has stderr "a.py captures nothing" to_static inputs
}

test_replay_has_no_code_to_show() {
    exits 2 sotto dump --stage asm --backend replay "$softmax"
    has stderr "the replay back end generates no code"
}

run_tests
