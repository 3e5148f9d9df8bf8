#!/usr/bin/env bash
# `sotto check --confirm`, with a mock in PyTorch's place. `./dev oracle dynamo --confirm` has the
# real one, and test_confirm.sh what does not depend on the framework.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

python=$project/build-environments/venv/bin/python
export PYTHONDONTWRITEBYTECODE=1

check() {
    sotto check --backend replay --report report.json --python "$python" "$@"
}

confirm() {
    PYTHONPATH=$project/tests/cli/mock_torch${also-} check --confirm "$@"
}

# write_function [CALLS]: the body of `f(x)` comes from stdin, and begins at line 4 of a.py.
write_function() {
    {
        printf 'import sotto, torch\n@torch.compile\ndef f(x):\n'
        sed 's/^/    /'
        printf '%s\n' "${1-f(torch.ones([2]))}"
    } | write a.py
}

test_a_pass_names_dynamo_whatever_else_is_installed() {
    echo 'return x + 1' | write_function
    also=:$project/tests/cli/mock_paddle exits 0 confirm a.py
    matches stdout '^passed: .*1 run compared with eager; confirmed by PyTorch 9.9, with 1 translation$'
    report_has .judge '{"name": "dynamo", "version": "9.9", "confirmed": true}'
    report_has '[.dynamo_translations, .functions[].dynamo_translations, .dynamo_events]' '[1, 1, []]'
}

test_dynamo_wins_each_disagreement() {
    printf 'y = x + 1\nreturn abs(y)  # dynamo: break\n' | write_function
    exits 1 confirm a.py
    has stdout "a.py:5:12: error: dynamo-break: Mock: it breaks; this was not predicted"
    echo 'return x.item()' | write_function 'f(torch.ones([1]))'
    exits 1 check a.py
    exits 0 confirm a.py
    has stdout "not so under PyTorch 9.9"
}

test_a_baseline_of_either_serves_the_other() {
    printf 'print(end="")  # dynamo: break\nreturn x + 1\n' | write_function
    exits 0 check --baseline predicted.json --update-baseline a.py
    exits 0 confirm --baseline confirmed.json --update-baseline a.py
    cmp predicted.json confirmed.json
    exits 0 confirm --baseline predicted.json a.py
}

test_budgets_and_promises_go_by_dynamo() {
    echo 'return x + 1' | write_function 'for n in (2, 3, 4, 5): f(torch.ones([n]))'
    exits 0 check --max-translations 2 a.py
    exits 1 confirm --max-translations 3 a.py
    has stdout "the run took 4 under PyTorch" "dynamo-retranslation: 2× x.shape[0]"
    echo 'return abs(x)  # dynamo: break' | write_function 'sotto.no_breaks(f)(torch.ones([2]))'
    exits 1 confirm a.py
    has stdout "broken-promise" "f should not break graph"
}

test_a_model_and_a_target_are_compiled_by_the_installed_one() {
    write net.py <<'END'
import torch
class Net(torch.nn.Module):
    def forward(self, x):
        return abs(x)  # dynamo: break
if __name__ == "__main__":
    Net()(torch.ones([1]))
END
    for way in "--capture Net net.py" "--model net.Net() --input float32[1]"; do
        read -ra words <<<"$way"
        also=:$project/tests/cli/mock_paddle exits 1 confirm "${words[@]}"
        report_has '[.findings[] | [.code, .function, .line]]' '[["dynamo-break", "Net.forward", 4]]'
    done
}

test_a_dynamo_that_cannot_be_watched_is_refused_as_it_loads() {
    UNPROBED=1 exits 2 confirm -c 'import torch; print("before"); import torch._dynamo; print("after")'
    is stdout before
    has stderr "PyTorch 9.9+cpu is not one whose tracer Sotto can watch"
}

test_a_failed_guard_is_put_as_the_user_would_write_it() {
    write a.py <<'END'
from causes import cause_of_miss
for words, cause in {
    "tensor 'x' size mismatch at index 1. expected 4, actual 6": ("x.shape[1]", "4", "6"),
    "tensor 'self._modules['blocks']._modules['0']._buffers['keys']' rank mismatch. expected 1, actual 2":
        ("self.blocks[0].keys.ndim", "1", "2"),
    "tensor 'x' requires_grad mismatch. expected requires_grad=0": ("x.requires_grad", "False", "True"),
    "name == 'a'   # return {name: x}  # a.py:3 in f\nUser stack trace:": ("name", "'a'", "'b'"),
    "len(G['history']) == 1": ("len(history)", "1", "2"),
    "___as_tensor(rate).item() == -0.5": ("rate", "-0.5", "0.25"),
    "___check_type_id(rate, 94), type=<class 'int'>": ("type(rate)", "int", "float"),
    "2 <= x.size()[0]": ("2 <= x.shape[0]", "True", "False"),
    "___stack0 == 3": ("a value from before a break", "3", "4"),
    "GLOBAL_STATE changed: grad_mode ": ("grad_mode", "", ""),
    "KeyError on G['cache']['k']": ("KeyError on cache['k']", "", ""),
}.items():
    variables = {"name": "b", "rate": 0.25, "___stack0": 4}
    found = cause_of_miss(f"0/1: {words}", variables, {"history": [1, 2]})
    assert found == cause, found
END
    PYTHONPATH=$project/src/frameworks/torch/confirm/lib/_probe_torch exits 0 "$python" a.py
}

run_tests
