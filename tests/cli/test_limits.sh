#!/usr/bin/env bash
# Input past a limit, and running out of memory, give an error and no crash.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# A sanitizer reserves terabytes of address space, so under one nothing can be capped.
is_sanitized() {
    grep -qa __asan_init "$build/sotto"
}

# capped KIB CODE SOURCE
capped() {
    printf '%s\n' "$3" >a.py
    (
        is_sanitized || ulimit -v "$1"
        exits "$2" sotto run --backend replay a.py
    )
}

test_deep_source_is_refused_with_its_line() {
    local opener
    for opener in '(' '[' '{' 'f(' '-' 'not ' 'lambda: ' 'a if b else ' '2**'; do
        capped 4000000 1 "$(printf 'pass\nx = %s' "$(yes -- "$opener" | head -n 100000 | tr -d '\n')1")"
        has stderr 'line 2' "SyntaxError"
    done
}

test_endless_recursion_is_an_error_at_any_limit() {
    capped 4000000 1 'def f(): f()
f()'
    has stderr RecursionError
    capped 4000000 1 'import sys
sys.setrecursionlimit(10**9)
class A:
    def __repr__(self): return repr(self)
repr(A())'
    has stderr RecursionError
}

test_a_list_nested_a_million_deep_can_be_freed_but_not_printed() {
    capped 4000000 0 'x = []
for _ in range(1_000_000): x = [x]
try: print(x)
except RecursionError: print("too deep")
del x'
    is stdout "too deep"
}

test_huge_sequences_and_tensors_are_refused() {
    local source
    for source in '[0] * 2**40' 'list(range(2**40))' '"a" * 2**40' 'bytes(2**40)' '2 ** 2**40' \
        'paddle.zeros([2**40])' 'paddle.jit.to_static(lambda x: x.expand([2**40]) + 1)(paddle.ones([1]))'; do
        capped 4000000 1 "import paddle; $source"
        matches stderr '^(Memory|Overflow)Error: .*(at most|the limit)'
    done
}

test_a_graph_that_is_too_large_is_cut() {
    capped 4000000 0 'import paddle, sotto
x = paddle.ones([1])
print(paddle.jit.to_static(lambda xs: sum(xs))([x] * 500_001).item())
print([(row.code, row.detail) for row in sotto.events().breaks])'
    is stdout "500001.0
[('unroll-budget', 'the size of its graph')]"
}

test_running_out_of_memory_can_be_caught_again_and_again() {
    is_sanitized && return
    capped 200000 0 'import paddle
def repeat(step):
    kept = []
    while True: kept.append(step())
def fill(table):
    for i in range(10**9): table[i] = i
big = [0] * 2_000_000
for attempt in (
    lambda: [0] * 10**8, lambda: "a" * 10**9, lambda: paddle.ones([10**9]), lambda: repeat(int),
    lambda: repeat(big.copy), lambda: repeat(lambda: big[1:]), lambda: repeat(lambda: big + big),
    lambda: repeat(lambda: 1 << 10**6), lambda: fill({}), lambda: set(range(10**8)),
    lambda: [i for i in range(10**9)], lambda: repeat(object),
):
    try: attempt()
    except MemoryError: print("caught")'
    matches stdout caught 12
}

test_any_one_allocation_may_fail() {
    local program=$build/tests/sotto-failing-allocator total n code errors=0 samples=${SAMPLES-40}
    local command=(check --no-paddle --backend replay --report report.json "$project/samples/decoder_fixed.py")
    exits 0 "$program" "${command[@]}"
    total=$(<../stderr)
    for ((n = 1; n <= total; n += total / samples + 1)); do
        code=0
        SOTTO_FAIL_AT=$n "$program" "${command[@]}" >../stdout 2>../stderr || code=$?
        ((code <= 2)) || fail "failing allocation $n gave exit code $code"
        ((code == 0)) || { grep -qE 'MemoryError|kernel-fault' ../stdout && ((++errors)); } ||
            fail "failing allocation $n gave another error"
    done
    ((errors > samples / 2)) || fail "only $errors failures were reported"
}

test_a_match_that_starts_past_its_end_is_refused() {
    exits 3 sotto run -c 'import re; re.compile("").match("aaa", 2, 1)'
    has stderr "past"
}

run_tests
