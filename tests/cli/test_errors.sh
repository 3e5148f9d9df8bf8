#!/usr/bin/env bash
# Each way for a program to go wrong has its message and its exit code.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# runs_to CODE TEXT: runs TEXT, with its backslash escapes, as a.py.
runs_to() {
    printf '%b\n' "$2" >a.py
    exits "$1" sotto run --backend replay a.py
}

to_full_disk() {
    sotto "$@" >/dev/full
}

test_a_missing_file_is_named() {
    for command in run test "dump --stage graph"; do
        # shellcheck disable=SC2086 # dump's words
        exits 2 sotto $command absent.py
        is stderr "sotto: cannot read absent.py: No such file or directory"
    done
}

test_a_folder_is_not_a_program() {
    mkdir folder
    exits 2 sotto run folder
    is stderr "sotto: cannot read folder: Is a directory"
}

test_a_syntax_error_shows_file_line_and_caret_and_nothing_runs() {
    runs_to 1 'print("ran")\ny = (2 +* 3)'
    is stdout ""
    is stderr '  File "a.py", line 2
    y = (2 +* 3)
            ^
SyntaxError: invalid syntax'
}

test_unsupported_syntax_is_refused_by_name_when_it_is_reached() {
    runs_to 0 'async def f(): await g()'
    runs_to 3 '\nasync def f(): pass\nf()'
    has stderr '"a.py", line 2' '"a.py", line 3' "'async def' is not supported" "no verdict"
    runs_to 3 '(x async for x in [])'
    has stderr '"a.py", line 1' "an asynchronous comprehension is not supported"
    runs_to 3 'try: 1 / 0\nexcept* ValueError: pass'
    has stderr '"a.py", line 2' "'except*' is not supported"
}

test_a_pattern_that_pcre2_cannot_match_as_python_does_is_refused_by_name() {
    runs_to 3 'import re; re.compile("a{70000}")'
    has stderr "past PCRE2's limits"
    runs_to 3 'import re; re.compile("(|a){,2}")'
    has stderr "prefers to match nothing"
    runs_to 3 'import re; re.match(r"(?i)(.)" + chr(92) + "1", "σς")'
    has stderr "a back reference that ignores case"
}

test_an_excepthook_shows_a_failure_but_cannot_hide_a_gap() {
    local hook='import sys\nsys.excepthook = lambda kind, error, tb:'
    runs_to 1 "$hook print('got', repr(error), tb.tb_lineno)\nraise KeyError(1)"
    has stdout "got KeyError(1) 3"
    runs_to 7 "$hook sys.exit(7)\nraise KeyError(1)"
    runs_to 1 "$hook 1 / 0\nraise KeyError(1)"
    has stderr "sys.excepthook" ZeroDivisionError "KeyError: 1"
    runs_to 3 "$hook sys.exit(0)\nasync def f(): pass\nf()"
}

test_a_reconfigured_stream_flushes_each_line() {
    runs_to 0 'import sys\nsys.stdout.reconfigure(encoding="UTF-8", line_buffering=True)
print("abc")\nassert open("/dev/stdout").read() == "abc\\n"'
    runs_to 3 'import sys\nsys.stdout.reconfigure(encoding="gbk")'
}

test_an_unknown_module_is_named() {
    runs_to 1 'import os\nimport no_such_module'
    has stderr '"a.py", line 2' "No module named 'no_such_module'"
}

test_a_program_may_do_without_a_module() {
    runs_to 0 'try: import no_such_module\nexcept ImportError: print("without")'
    is stdout without
}

test_a_missing_paddle_api_is_named() {
    runs_to 3 'import paddle\npaddle.onnx.export(None, "a")'
    has stderr '"a.py", line 2' "paddle.onnx.export is not supported"
    runs_to 3 'import paddle\npaddle.ones([2, 2]).to_sparse_csr()'
    has stderr '"a.py", line 2' "Tensor.to_sparse_csr is not supported"
}

test_a_shape_mismatch_names_the_op_and_shapes_captured_or_not() {
    for function in add "paddle.jit.to_static(add)"; do
        runs_to 1 "import paddle\ndef add(x, y):\n    return x + y
$function(paddle.ones([2, 3]), paddle.ones([4]))"
        has stderr '"a.py", line 3, in add' "ValueError: add: shapes [2, 3] and [4] do not broadcast"
    done
}

test_an_uncaught_exception_shows_its_traceback() {
    runs_to 1 'def f():\n    raise ValueError("no")\nprint("before")\nf()'
    is stdout before
    has stderr "Traceback (most recent call last):" '"a.py", line 4, in <module>' \
        '"a.py", line 2, in f' "ValueError: no"
}

test_endless_recursion_is_an_exception() {
    runs_to 1 'def f(): f()\nf()'
    has stderr "RecursionError: maximum recursion depth exceeded"
}

test_sys_exit_gives_the_code_that_python_gives() {
    for pair in 0: 0:None 7:7 1:True 3:259 255:-1 '255:2**70' '5:type("Code", (int,), {})(5)'; do
        runs_to "${pair%%:*}" "import sys; sys.exit(${pair#*:})"
        is stderr ""
    done
    runs_to 1 'import sys; sys.exit("goodbye")'
    is stderr goodbye
}

test_exit_functions_run_after_a_failure() {
    runs_to 1 'import atexit; atexit.register(print, "last"); 1 / 0'
    is stdout last
}

test_output_that_cannot_be_written_is_an_error() {
    echo 'print("lost")' >a.py
    exits 2 to_full_disk run a.py
    has stderr "cannot write the output"
    exits 2 to_full_disk dump --stage graph --backend replay "$project/bench/workloads/tiny_call.py"
    has stderr "cannot write the output"
}

run_tests
