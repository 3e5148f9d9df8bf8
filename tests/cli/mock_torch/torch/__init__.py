"""Stands for an installed PyTorch and its probe, as `mock_paddle` does for Paddle.

Its tracer breaks at the last call on a line that ends in `# dynamo: break`, and compiles again for
each new size. With $UNPROBED, the real probe is left to attach.
"""

import dis
import functools
import linecache
import os
import sys
from types import SimpleNamespace

__version__ = "9.9+cpu"
float32 = "float32"
record = None
sizes = {}


class Tensor(float):
    def item(self):
        return float(self)

    def to(self, dtype):
        return self


def ones(shape):
    return Tensor(shape[0])


randn = ones


class Module:
    def __call__(self, *args):
        return self.forward(*args)


def translate(code):
    instructions = list(dis.get_instructions(code))
    record.add_translation([(code, each.offset) for each in instructions])
    calls = {it.positions.lineno: it.offset for it in instructions if it.opname == "CALL"}
    for line, offset in calls.items():
        if linecache.getline(code.co_filename, line).endswith("# dynamo: break\n"):
            steps = [(code, offset), *record.running_steps()]
            record.add_event("break", "Mock", "Mock: it breaks", steps)


def compile(function, **options):
    if isinstance(function, Module):
        function.forward = compile(function.forward)
        return function

    @functools.wraps(function)
    def compiled(*args):
        code, size = function.__code__, int(args[-1])
        known = sizes.setdefault(code, [])
        record.begin_call(code, function.__qualname__)
        if size not in known:
            if known:
                record.add_miss(code, "x.shape[0]", str(known[-1]), str(size))
            known.append(size)
            translate(code)
        result = function(*args)
        record.end_call(None)
        return result

    return compiled


def attach(given):
    global record
    record = given
    return "9.9"


nn = SimpleNamespace(Module=Module)
compiler = SimpleNamespace(is_dynamo_compiling=bool)

if "UNPROBED" not in os.environ:
    vars(sys.modules["_probe_torch"]).update(attach=attach, capture=compile, in_trace=bool)
