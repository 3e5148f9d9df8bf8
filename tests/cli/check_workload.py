"""Checks that the workload at sys.argv[1] gives the same bits captured as eagerly."""

import os
import sys

import paddle
import sotto
from paddle.jit.sot import symbolic_translate

folder, name = os.path.split(sys.argv[1])
sys.path.insert(0, folder)
workload = __import__(name.removesuffix(".py"))

paddle.seed(0)
args = workload.inputs()
captured, eager = symbolic_translate(workload.fn), workload.fn(*args)
sotto.assert_same(captured(*args), eager)
sotto.assert_same(captured(*args), eager)  # now from the cache
