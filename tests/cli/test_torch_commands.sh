#!/usr/bin/env bash
# Each command works on a PyTorch program, and speaks of PyTorch to it.
# shellcheck disable=SC2016 # Backquotes are in the messages.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

check() {
    sotto check --backend replay --report report.json "$@"
}

never_names_paddle() {
    matches stdout '[Pp]addle|to_static|stop_gradient' 0
    matches stderr '[Pp]addle|to_static|stop_gradient' 0
}

write_net() {
    write net.py <<'END'
def scaled(x):
    return x * 2
import torch
from torch import nn
class Net(nn.Module):
    def __init__(self, width, branches=False):
        super().__init__()
        self.embed, self.head, self.branches = nn.Embedding(9, width), nn.Linear(width, width), branches
    def forward(self, tokens, scale=1):
        x = self.head(self.embed(tokens)) * scale
        return -x if self.branches and x.sum() > 0 else x
def branching():
    return Net(4, branches=True)
def picked(x):
    return x[x > 0]
if __name__ == "__main__":
    scaled(branching()(torch.tensor([1, 2])))
END
}

test_the_sample_fails_with_torchs_fixes_and_its_fixed_form_passes() {
    cp "$project"/samples/torch_decoder*.py .
    exits 1 check torch_decoder.py
    report_has '[.findings[] | select(.severity == "error") | [.code, .line]]' \
        '[["tensor-branch", 14], ["native-call", 42]]'
    has stdout '`torch.where(condition, a, b)`' "under PyTorch"
    never_names_paddle
    exits 0 check torch_decoder_fixed.py
    has stdout "predicted for PyTorch 2.16.0, with 1 translation"
    exits 0 check --no-dynamo torch_decoder_fixed.py
    has stdout "judged by Sotto's tracer alone"
    exits 1 check --format sarif torch_decoder.py
    has stdout 'torch.where'
    lacks stdout 'paddle.where'
}

test_a_model_needs_no_driver() {
    write_net
    exits 0 check --model 'Net(4)' --input 'int64[2,3]:9' --input 'scale=float32[]' net.py
    report_has '[.functions[] | [.name, .dynamo_translations]]' '[["Net.forward", 1]]'
    exits 1 check --model 'net.branching().eval()' --input 'int64[2]'
    report_has '[.judge.name, .findings[0].code]' '["dynamo", "tensor-branch"]'
    exits 0 check --model 'torch.nn.Linear(2, 3).half()' --input 'float16[2]'
    exits 0 check --shapes-only --model 'Net(300_000)' --input 'int64[8,4096]' net.py
    exits 1 check --model picked --input 'float32[2]' net.py
    exits 0 check --model 'torch.compile(picked, fullgraph=True)' --input 'float32[2]' net.py
    exits 2 check net.py
    has stdout 'wrapped in `torch.compile`'
}

test_torchs_own_modules_have_a_row_each() {
    exits 0 check -c 'import torch
for it in (torch.nn.Linear(2, 2), torch.nn.Sequential(torch.nn.ReLU()), torch.exp):
    compiled = torch.compile(it, dynamic=False)
    for rows in (2, 3) if it is torch.exp else (2, 2):
        compiled(torch.ones(rows, 2))'
    report_has '[.functions[] | [.name, .dynamo_translations]]' \
        '[["Linear.forward", 1], ["Sequential.forward", 1], ["exp", 2]]'
}

test_a_class_a_factory_and_a_function_can_be_captured() {
    write_net
    for name in Net branching; do
        exits 1 check --capture "$name" net.py
        report_has '[.functions[].name, .findings[0].line]' '["Net.forward", 11]'
    done
    exits 0 check --capture scaled net.py # which is defined before `torch` is imported
    report_has '[.judge.name, .dynamo_translations]' '["dynamo", 1]'
}

test_a_baseline_accepts_what_is_known_and_nothing_new() {
    cp "$project/samples/torch_decoder.py" a.py
    exits 0 check --baseline b.json --update-baseline a.py
    exits 0 check --baseline b.json a.py
    sed -i 's/x = self.embed(token)/& * token.item()/' a.py
    exits 1 check --baseline b.json a.py
    matches stdout ': error: tensor-value' 1
}

test_promises_hold_for_functions_and_modules() {
    write_net
    write test_a.py <<'END'
import pytest, sotto, torch
from net import Net, branching
tokens = torch.tensor([1, 2])
def test_whole():
    with sotto.no_breaks(), sotto.max_translations(1):
        torch.compile(Net(4))(tokens)
def test_a_compiled_module():
    other = torch.compile(torch.nn.Sequential(torch.nn.ReLU()))
    promised = sotto.no_breaks(torch.compile(branching()))
    with pytest.raises(sotto.BrokenPromise, match="forward should not break"):
        promised(tokens)
    with pytest.raises(TypeError, match="of the program's own"):
        sotto.no_breaks(other)
def test_fails():
    assert torch.ones(2, 3).shape == (2, 4)
END
    exits 1 sotto test --backend replay --report report.json test_a.py
    report_has '[.cases[] | .verdict == "ok"]' '[true, true, false]'
    has stdout "torch.Size([2, 3])"
    never_names_paddle
}

test_trace_and_dump_show_torchs_names() {
    write a.py <<'END'
import torch
layer = torch.nn.Linear(2, 2)
def inputs():
    return (torch.ones(3, 2),)
def fn(x):
    return torch.relu(layer(x))
END
    exits 0 sotto trace --backend replay a.py
    has stdout "LOAD_GLOBAL torch" "x=f32[3,2]"
    never_names_paddle
    exits 0 sotto dump --stage guards a.py
    has stdout "layer.weight"
    never_names_paddle
    exits 0 sotto dump --stage graph a.py
    has stdout "matmul"
    exits 2 sotto dump --stage graph -c 'import torch'
    has stderr "through torch.compile"
}

test_each_example_shows_its_code_and_each_fix_removes_it() {
    local code examples=0
    for code in $(sotto explain | cut -d' ' -f1 | grep -v '^paddle-'); do
        exits 0 sotto explain --framework torch "$code"
        never_names_paddle
        lacks stdout '$'
        sotto explain --framework torch --example "$code" >example.py 2>/dev/null || continue
        sotto explain --framework torch --fixed "$code" >fixed.py
        check example.py >/dev/null 2>&1 || true
        report_has "[.findings[].code] | index(\"$code\") != null" true
        exits 0 check fixed.py # under Dynamo too
        lacks stdout ": $code: "
        ((++examples))
    done
    ((examples >= 24)) || fail "only $examples examples"
    exits 2 sotto explain --framework numpy tensor-branch
    has stderr "there is no framework 'numpy'"
}

run_tests
