#!/usr/bin/env bash
# Dynamo's verdict, which `sotto check` gives a PyTorch program by default.
# shellcheck disable=SC2016 # Backquotes are in the messages.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

RECORD=$(cd "$(dirname "$0")/../../oracle/dynamo/record" && pwd)

check() {
    sotto check --backend replay --report report.json "$@"
}

# write_function FILE OPTIONS [CALLS]: the body of `f(x)` comes from stdin, and begins at line 4.
write_function() {
    {
        printf 'import torch\n@torch.compile(%s)\ndef f(x):\n' "$2"
        sed 's/^/    /'
        printf '%s\n' "${3:-f(torch.ones(3))}"
    } | write "$1"
}

FOUND='[.findings[] | select(.code != "untraced") | [.code, .severity, .line]]'

test_each_break_that_only_dynamo_has_fails_under_its_name() {
    write_function a.py 'fullgraph=True' <<'END'
x = x[x.argmax()]
return x + torch.zeros(1, requires_grad=True)
END
    exits 0 check --no-dynamo a.py
    exits 1 check a.py
    report_has "$FOUND" '[["dynamo-break", "error", 4], ["dynamo-break", "error", 5]]'
    has stdout "a.py:4:9: error: dynamo-break: Pending unbacked symbols" 'fix: index with'
    matches stdout '^failed: .*; predicted for PyTorch 2.16.0'
    exits 1 sotto run a.py
    has stderr "Unsupported: Pending unbacked symbols" "a.py:4"
}

test_the_mode_decides_and_sottos_own_break_is_then_a_note() {
    echo 'return x * x.sum().item()' | write_function a.py 'fullgraph=True'
    exits 0 check a.py
    report_has "$FOUND" '[["tensor-value", "note", 4]]'
    report_has '[.translations, .dynamo_translations, .judge.name]' '[2, 1, "dynamo"]'
    exits 1 check --no-dynamo a.py
    exits 2 check --shapes-only a.py
    echo 'return x * x.sum().item()' | write_function a.py ''
    exits 1 check a.py
    report_has "$FOUND" '[["tensor-value", "error", 4]]'
}

test_constants_need_no_elements() {
    write_function a.py 'fullgraph=True' <<'END'
import numpy as np
return x[: int(np.ceil(2.5))] * int(torch.tensor(len(x)))
END
    exits 0 check --shapes-only a.py
}

test_a_break_of_both_is_listed_once_and_excuses_no_other() {
    write_function a.py 'fullgraph=True' <<'END'
n = x.sum().item()
print("here")
return x if x.sum() > 0 else x * n
END
    exits 1 check a.py
    report_has "$FOUND" \
        '[["native-call", "error", 5], ["tensor-branch", "error", 6], ["tensor-value", "note", 4]]'
}

test_a_branch_on_a_guarded_element_is_judged_each_way() {
    write_function a.py 'fullgraph=True' 'for n in (1, 0): f(torch.tensor(n))' <<'END'
if x.item() > 0:
    return x * 2
return torch.zeros(1, requires_grad=True)
END
    exits 1 check a.py
    report_has '[.findings[] | select(.severity == "error") | .line][-1]' 6
}

test_what_no_rule_covers_leaves_no_verdict_until_it_is_accepted() {
    echo 'return x * (hash(x) is None)' | write_function a.py ''
    exits 2 check a.py
    has stdout 'no verdict: dynamo-unknown: no rule says what Dynamo does with the `hash`'
    exits 0 check --baseline b.json --update-baseline a.py
    exits 0 check --baseline b.json a.py
}

test_a_list_that_grows_is_compiled_again_up_to_the_limit() {
    for calls in 3 9; do
        write_function a.py '' "log = []"$'\n'"for _ in range($calls): f(torch.ones(3))" <<'END'
log.append(x * 2)
END
        exits $((calls > 8)) check a.py
    done
    has stdout 'dynamo-break: Dynamo has reached its `recompile_limit`, for `len(log)`'
    report_has '[.translations, .dynamo_translations]' '[1, 8]'
}

test_a_disabled_function_is_one_break() {
    write_function a.py '' <<'END'
return shown(x)
END
    sed -i '1s/$/; shown = torch.compiler.disable(lambda x: print(x.sum().item()))/' a.py
    exits 1 check a.py
    report_has "$FOUND" '[["explicit", "error", 4]]'
}

test_what_would_change_the_verdict_and_is_not_modelled_is_refused() {
    for code in 'torch._dynamo.config.allow_rnn = True' \
        'torch.compile(abs)(torch.ones(2)); torch._dynamo.config.error_on_recompile = True' \
        'torch.compile(abs, backend=lambda gm, inputs: gm.graph)(torch.ones(2))' \
        'torch.compile(print, backend=lambda gm, inputs: gm)(torch.ones(2))' \
        'torch.compile(lambda x: hash(x), fullgraph=True)(torch.ones(2))'; do
        exits 3 sotto run -c "import torch; $code"
    done
}

test_a_function_that_the_trace_has_renamed_is_judged() {
    write a.py <<'END'
import torch
def square(x):
    product = torch.no_grad()(torch.mm)
    del product.__wrapped__
    return product(x, x)
torch.compile(square)(torch.ones(2, 2))
END
    exits 0 check a.py
}

# The drivers catch Sotto's gaps and pass Dynamo's limit, so their exit codes say nothing.
driver() {
    sotto "$1" --backend replay "$RECORD/$2.py" "${@:3}" || true
}

test_the_verdicts_are_those_that_pytorch_gave() {
    exits 0 driver run constructs "$RECORD"/{data,library,objects,python,symbolic,torch}.txt
    matches stdout "^0 differ from the record"
}

test_the_counts_are_those_that_pytorch_gave() {
    exits 0 driver check recompiles "$RECORD/recompiles.txt"
    matches stdout "^0 differ from the record"
}

run_tests
