#!/usr/bin/env bash
# What a run says of the names that Sotto lacks, and of those that Paddle lacks too.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

write_project() {
    write pkg/common.py <<<'import paddle.static.nn as layers'
    write pkg/net.py <<'END'
import numpy as np
import paddle
from paddle import onnx as exporter
from paddle.quantization import QAT, PTQ as Later
from .common import *

class Net(paddle.nn.Layer):
    def forward(self, x, exporter=None):
        exporter.export(x.to_sparse_csr(), self.to_dense(), {}.values(), paddle.onse)
        return layers.fc(paddle.concat([x], dim=0)), layers.fc, np.zeros(1, like=x)

    def to_dense(self):
        from paddle.hub import load
        return np.busday_count(), paddle.nn.layer.activation.ReLU()
END
    write unloaded.py <<<'import paddle; paddle.hub.help()'
    write main.py <<'END'
import paddle, pkg.net
def main():
    paddle.onnx.export(None, "")
main()
paddle.inference.Config().anything
END
}

test_one_run_lists_every_missing_name() {
    write_project
    for command in run check; do
        exits 3 sotto "$command" --report report.json main.py
        has stderr 'main.py:3:5: paddle.onnx.export  <- stopped the run' \
            'pkg/net.py:10:16: paddle.static.nn.fc, in 2 places'
        # shellcheck disable=SC2016 # the backquotes are part of a message
        report_has '[.missing[] | [.name, .line, .stopped]]' '[
            ["paddle.onnx.export", 3, true], ["numpy.busday_count", 14, false],
            ["paddle.Tensor.to_sparse_csr", 9, false], ["paddle.hub.load", 13, false],
            ["paddle.inference.Config", 5, false], ["paddle.quantization.PTQ", 4, false],
            ["paddle.quantization.QAT", 4, false], ["paddle.static.nn.fc", 10, false],
            ["the `like` option of numpy.zeros", 10, false]]'
    done
}

test_a_module_that_did_not_finish_loading_is_listed() {
    write half.py <<<$'import paddle\npaddle.hub.load()\npaddle.hub.list()'
    exits 3 sotto run -c 'import half, paddle; paddle.hub.help()'
    has stderr 'half.py:2:1: paddle.hub.load  <- stopped' 'half.py:3:1: paddle.hub.list' \
        '<string>:1:22: paddle.hub.help'
}

test_a_gap_that_a_builder_reports_as_its_own_error_is_listed() {
    write a.py <<'END'
import paddle
try: paddle.hub.load()
except Exception: raise RuntimeError("cannot build")
paddle.hub.list()
END
    exits 3 sotto check a.py
    has stderr 'a.py:2:6: paddle.hub.load  <- stopped' 'a.py:4:1: paddle.hub.list'
}

test_an_error_that_says_it_all_gets_no_list() {
    exits 3 sotto run -c 'import paddle; paddle.hub.load()'
    lacks stderr 'stopped the run'
}

test_naming_is_no_finding() {
    write_project
    exits 0 sotto check -c 'import paddle, pkg.net
paddle.jit.to_static(lambda x: x + hasattr(paddle, "onnx"))(paddle.ones([1]))'
    is stderr ''
}

test_the_branch_that_paddle_takes_is_checked() {
    exits 1 sotto check -c 'import paddle
paddle.jit.to_static(lambda x: x.item() if hasattr(paddle, "onnx") else x)(paddle.ones([1]))'
    has stdout tensor-value
}

test_a_name_that_paddle_lacks_too_is_the_programs_affair() {
    exits 1 sotto run -c 'import paddle; paddle.onse([2])'
    has stderr "Did you mean: 'ones'?"
    exits 0 sotto check -c 'import paddle
try: paddle.jit.to_static(lambda x: x + 1)(paddle.ones([2])).missing
except AttributeError: pass'
}

test_a_program_that_misses_nothing_reads_no_table() {
    exits 0 sotto check --no-paddle -c 'import sys, numpy, paddle
from paddle import nn
net = paddle.jit.to_static(nn.Sequential(nn.Conv2D(1, 1, 1), nn.BatchNorm2D(1)))
net(paddle.to_tensor(numpy.ones([2, 1, 2, 2], "float32"))).sum().backward()
assert "_names" not in sys.modules'
}

run_tests
