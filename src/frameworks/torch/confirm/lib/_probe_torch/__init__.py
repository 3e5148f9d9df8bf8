"""Watches the installed PyTorch's Dynamo, for `sotto check --confirm`. See `_confirm` for its part.

Dynamo's logs are for people, and under `fullgraph=True` it stops at the first break, so this wraps
some private methods. A release may change those, so before the program first compiles something,
the probe makes sure that it sees a known example of each.
"""

from __future__ import annotations

import copy
import functools
import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

from . import calls, origins, translations

_TRACER = "torch._dynamo"
_EXAMPLES = """
def whole(x, name):
    return {name: x + 1}
def breaks(x, name):
    graph_break()
    graph_break()
    return x + 1
def promises(x, name):
    graph_break()
    graph_break()
"""

in_trace: Callable[[], bool]
_torch: Any


def clear_cache() -> None:
    _torch.compiler.reset()


def _report_to(record: Any) -> None:
    calls.record = translations.record = record
    record.origin_of = origins.origin_of


def _rehearse(record: Any) -> None:
    dynamo, module = _torch._dynamo, compile(_EXAMPLES, "<examples>", "exec")
    rehearsal = record.rehearsal(module)
    examples = {"graph_break": dynamo.graph_break, "__name__": "examples"}
    exec(module, examples)
    counters = copy.deepcopy(dynamo.utils.counters)
    _report_to(rehearsal)
    usual = {"disable": False, "error_on_recompile": False, "recompile_limit": 8}
    with dynamo.config.patch(usual), _torch.compiler.set_stance("default"):
        for name in ("whole", "breaks", "promises"):
            compiled = _torch.compile(examples[name], backend="eager", fullgraph=name != "breaks")
            for argument in "aab" if name == "whole" else "a":
                compiled(_torch.ones(2, device="cpu"), argument)
    _report_to(record)
    dynamo.utils.counters.clear()
    dynamo.utils.counters.update(counters)
    seen = [(it.effect, it.stack[0].line) for it in rehearsal.events]
    is_right = seen == [("break", line) for line in (5, 6, 9, 10)] and rehearsal.hits == 1
    if not is_right or [it.subject for it in rehearsal.misses] != ["name"]:
        raise RuntimeError("the probe did not see the breaks of its own examples")


def _leave_out_inductor(frames: Any) -> None:
    """Graphs run as they are. Its wrapper stays, since a guard compares the options in that."""
    for wrapper in (_torch._TorchCompileInductorWrapper, _torch._TorchCompileAOTInductorWrapper):
        wrapper.__call__ = lambda self, graph, *args, **kwargs: graph.forward
        wrapper.get_compiler_config = lambda self: self.config
        wrapper.reset = lambda self: None
    look_up = frames.lookup_backend
    frames.lookup_backend = lambda it: look_up("eager" if it == "inductor" else it)


def _watch(record: Any) -> None:
    def part(name: str) -> Any:
        return sys.modules[f"{_TRACER}.{name}"]

    @functools.cache
    def rehearse_once() -> None:
        with record.attaching():
            _rehearse(record)

    with record.attaching():
        _report_to(record)
        _leave_out_inductor(part("eval_frame"))
        origins.watch(part("utils").orig_code_map, part("resume_execution").ContinueExecutionCache)
        translations.watch(part("convert_frame"), part("symbolic_convert"), part("exc"))
        calls.watch(part("eval_frame"), lambda: calls.record is record and rehearse_once())


class _Waiter:
    """A finder. Dynamo reads the environment as it loads, and programs set that after `torch`."""

    def __init__(self, record: Any) -> None:
        self.record = record

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != _TRACER:
            return None
        others = [it for it in sys.meta_path if it is not self and hasattr(it, "find_spec")]
        spec: Any = next(filter(None, (each.find_spec(name, path) for each in others)))
        execute = spec.loader.exec_module

        def execute_and_watch(module: ModuleType) -> None:
            execute(module)
            _watch(self.record)

        spec.loader.exec_module = execute_and_watch
        return spec


def attach(record: Any) -> str:
    global _torch, in_trace
    _torch = import_module("torch")
    in_trace = _torch.compiler.is_dynamo_compiling
    if _TRACER in sys.modules:
        _watch(record)
    else:
        sys.meta_path.insert(0, _Waiter(record))
    return str(_torch.__version__).partition("+")[0]


def capture(function: Any) -> Any:
    """Dynamo keeps its own attributes on what it returns, and `--capture` would copy them."""
    compiled = _torch.compile(function, backend="eager")

    @functools.wraps(function)
    def captured(*args: Any, **kwargs: Any) -> Any:
        return (function if in_trace() else compiled)(*args, **kwargs)

    return captured
