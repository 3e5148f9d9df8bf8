"""Stands for an installed Paddle and its probe, in tests of what `--confirm` does with a record.

Its tracer does what the comments of a captured function say: `# paddle: break`, for the last call
on that line, `skip`, `relay`, `raise` or `crash`. It translates again for each new float argument.
"""

import dis
import functools
import inspect
import os
import signal
import sys
from types import SimpleNamespace

__version__ = "9.9"
record = None
translated = set()


class Tensor(float):
    def __mul__(self, other):
        return Tensor(float(self) * other)

    def item(self):
        return float(self)

    def astype(self, dtype):
        return self


def ones(shape):
    return Tensor(1)


randn = ones


class Layer:
    def __call__(self, *args):
        return self.forward(*args)


def marks_of(code):
    try:
        lines, first = inspect.getsourcelines(code)
    except OSError:
        lines, first = os.environ["TYPED"].splitlines(), 1
    return {first + i: line.partition("# paddle: ")[2].strip() for i, line in enumerate(lines)}


def translate(code):
    marks, instructions = marks_of(code), list(dis.get_instructions(code))
    for effect in {"skip", "relay"} & {*marks.values()}:
        record.add_event(effect, "skipped frame", "skipped frame: mock", [(code, None)])
        if effect == "skip":
            return
    record.add_translation([(code, each.offset) for each in instructions])
    calls = {it.positions.lineno: it.offset for it in instructions if it.opname == "CALL"}
    for line, offset in calls.items():
        steps = [(code, offset), *record.running_steps()]
        if marks[line] == "break":
            record.add_event("break", "MockBreak", "MockBreak: it breaks", steps)
        elif marks[line] == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        elif marks[line] == "raise":
            error = RuntimeError("mock")
            error.sotto_event = record.add_event(
                "error", "MockError", "MockError: it raises", steps
            )
            raise error


def to_static(function):
    if isinstance(function, Layer):
        function.forward = to_static(function.forward)
        return function

    @functools.wraps(function)
    def captured(*args):
        code, error = function.__code__, None
        key = (code, *(each for each in args if type(each) is float))
        record.begin_call(code, function.__qualname__)
        try:
            if key not in translated:
                if any(known[0] is code for known in translated):
                    record.add_miss(code, "scale", "another", str(key[1]))
                translated.add(key)
                translate(code)
            return function(*args)
        except Exception as raised:
            error = raised
            raise
        finally:
            record.end_call(error)

    return captured


def attach(given):
    global record
    record = given
    return __version__


jit = SimpleNamespace(to_static=to_static)
nn = SimpleNamespace(Layer=Layer)
hub = SimpleNamespace(load=lambda: None)

if "UNPROBED" not in os.environ:
    vars(sys.modules["_probe_paddle"]).update(attach=attach, capture=to_static, in_trace=bool)
