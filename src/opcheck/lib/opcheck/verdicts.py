"""Runs a line eagerly and on each back end, and says what that comes to."""

from __future__ import annotations

import json

import _compare
import _opcheck
import _sotto
import _tensor
import paddle
import sotto
from paddle.jit.sot import symbolic_translate

from opcheck import calls, inputs, passes, references
from opcheck.calls import BadLine, Call, DType, Input

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

PROFILE_RUNS = 5

# From the least checked to the most.
FORWARD = ["not_compiled", "partly_compiled", "compiled"]
BACKWARD = ["no_gradients", "eager_gradients", "compiled_gradients"]


class Failure(Exception):
    def __init__(self, verdict: str, detail: str, error: Exception | None = None) -> None:
        super().__init__(detail)
        self.verdict, self.error = verdict, error


def _describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _failure_of(error: Exception, where: str = "") -> Failure:
    if isinstance(error, BadLine):
        return Failure("bad_line", str(error), error)
    if _sotto.is_unsupported(error):
        return Failure("unsupported", str(error), error)
    return Failure("eager_error", where + _describe(error), error)


class Attempt:
    """A run, with how it ended and what capture did in it."""

    def __init__(self, run: passes.Run, wrap: Callable[[Any], Any]) -> None:
        self.results, self.has_gradients = run.results, False
        self.error: Exception | None = None
        self.kernels: dict[str, list[Any]] = {}
        with sotto.record() as self.events:
            try:
                with sotto.profile() as self.kernels["forward"]:
                    run.forward(wrap)
                with sotto.profile() as self.kernels["backward"]:
                    self.has_gradients = run.backward()
            except Exception as error:
                self.error = error
        # A call may have changed these.
        paddle.set_grad_enabled(True)
        paddle.set_default_dtype("float32")

    def ending(self) -> str:
        if not self.error:
            return "succeeds"
        return f"raises {_describe(self.error)} in the {list(self.kernels)[-1]} pass"

    def coverage(self) -> tuple[int, int]:
        """Places in FORWARD and BACKWARD."""
        is_whole = not self.events.breaks and not self.events.fallbacks
        forward = 1 + is_whole if self.kernels["forward"] else 0
        return forward, 1 + bool(self.events.backward_runs) if self.has_gradients else 0


class Trial:
    """One call on one choice of inputs. `row` gathers what the report says of it."""

    def __init__(
        self,
        call: Call,
        function: Callable[..., Any],
        seed: int = 0,
        order: int = 1,
        amp: str | None = None,
        reference: bool = False,
    ) -> None:
        self.call, self.function, self.seed, self.order = call, function, seed, order
        self.amp, self.reference = amp, reference
        self.row: dict[str, Any] = {"coverage": []}
        self.is_variant = False  # of its line, in another dtype

    def _enter(self, stage: str) -> None:
        _opcheck.enter_stage(f"{stage} {self.call}" if self.is_variant else stage)

    def _attempt(self, wrap: Callable[[Any], Any] = lambda function: function) -> Attempt:
        function = passes.adapted(self.call, self.function, self.amp)
        return Attempt(passes.Run(self.call, function, inputs.tensors(self.call), self.order), wrap)

    def check(self, backends: list[str | None], profiles: bool = False) -> None:
        """Raises Failure unless the call passes. None is the back end that is in use."""
        self._enter("eager")
        inputs.choose(self.call, self.seed)
        eager = self._attempt()
        if eager.error and _sotto.is_unsupported(eager.error):
            raise _failure_of(eager.error)
        coverages = []
        for backend in backends:
            coverages.append(self._compare_captured(backend, eager))
            if profiles and not eager.error:
                self._profile(backend)
        if eager.error:
            self._enter("eager")
            raise _failure_of(eager.error, "in the backward pass, " * ("backward" in eager.kernels))
        forward, backward = map(min, zip(*coverages, strict=True))
        self.row["coverage"] += [FORWARD[forward], BACKWARD[backward]]
        if self.amp and any(each.dtype == "float32" and each.is_data for each in self.call.inputs):
            self.row["coverage"].append("mixed_precision")
        self._compare_references(eager)

    def _compare_captured(self, backend: str | None, eager: Attempt) -> tuple[int, int]:
        self._enter(_opcheck.use_backend(backend))
        captured = self._attempt(symbolic_translate)
        for name in "breaks", "fallbacks":
            for site in getattr(captured.events, name):
                counts = self.row.setdefault(name, {})
                counts[site.code] = counts.get(site.code, 0) + site.count
        if complaint := _opcheck.take_backend_error():
            raise Failure("backend_error", complaint)
        if captured.ending() != eager.ending():
            verdict = "backend_error" if captured.error else "accuracy_error"
            detail = f"it {captured.ending()} when captured, but {eager.ending()} when eager"
            raise Failure(verdict, detail, captured.error)
        if not eager.error and "kernel-fault" in self.row.get("fallbacks", {}):
            raise Failure("backend_error", "a kernel failed on data that the eager one accepts")
        for name in sorted(eager.results, key="inputs".__eq__):
            if difference := _compare.difference(captured.results[name], eager.results[name], name):
                raise Failure("accuracy_error", difference)
        return captured.coverage()

    def _profile(self, backend: str | None) -> None:
        best: dict[Any, float] = {}
        for _ in range(PROFILE_RUNS):
            for direction, kernels in self._attempt(symbolic_translate).kernels.items():
                for kernel in kernels:
                    key = (backend, direction, kernel.name, kernel.bytes, kernel.flops)
                    best[key] = min(best.get(key, kernel.best), kernel.best)
        fields = "backend pass name bytes flops seconds".split()
        rows = [dict(zip(fields, (*key, time), strict=True)) for key, time in best.items()]
        self.row["kernels"] = self.row.get("kernels", []) + rows

    def _widened_inputs(self) -> list[Any]:
        given = inputs.tensors(self.call)
        if self.amp:
            given = passes.narrowed(self.call, given, self.amp)
        pairs = zip(given, self.call.inputs, strict=True)
        return [x.astype("float64") if each.is_float and each.is_data else x for x, each in pairs]

    def _in_float64(self) -> dict[str, Any]:
        function = passes.adapted(self.call, self.function, None)
        run = passes.Run(self.call, function, self._widened_inputs(), self.order)
        with references.pairwise_sums():
            run.forward(lambda function: function)
        run.backward()
        return {name: result for name, result in run.results.items() if name != "inputs"}

    def _compare_references(self, eager: Attempt) -> None:
        call, means = self.call, {}
        if self.order == 2 and references.has_closed_form(call):
            means["closed_form"] = lambda: references.closed_form(call, *self._widened_inputs())
        if self.reference and call.name == "unique":
            means["reference"] = lambda: {
                "output": references.unique_by_counting(call, self._widened_inputs()[0])
            }
        elif self.reference and any(each.is_float and each.is_data for each in call.inputs):
            means["reference"] = self._in_float64
        for name, compute in means.items():
            self._enter(name)
            try:
                expected = compute()
            except Exception as error:
                raise _failure_of(error, "for the reference, ") from None
            if departure := references.departure(eager.results, expected, self.amp):
                raise Failure("accuracy_error", departure)
            self.row["coverage"].append(name)


def _retyped(call: Call) -> dict[str, Call]:
    """The call in each other dtype of the op table. Indices and the like stay as they are."""
    data = [each.dtype for each in call.inputs if each.is_data]
    named = [each for each in [*call.args, *call.kwargs.values()] if not data]
    found = data or [getattr(each, "name", each) for each in named]
    found = [name for name in found if isinstance(name, str) and name in calls.DTYPES]
    own = min(found, key=lambda name: ("float" not in name, name == "bool"), default=None)

    def in_dtype(dtype: str) -> Call:
        def replace(value: Any) -> Any:
            if isinstance(value, Input):
                return Input(
                    value.shape, dtype if value.is_data and value.dtype == own else value.dtype
                )
            is_own = not data and (value.name if isinstance(value, DType) else value) == own
            return dtype if is_own else value

        return Call(call.api, *call.replaced(replace))

    matrix = {
        str(dtype).rpartition(".")[2] for _, *dtypes in _tensor.op_table() for dtype in dtypes
    }
    return {name: in_dtype(name) for name in calls.DTYPES if own and name in matrix - {own}}


def _check_other_dtypes(first: Trial, backends: list[str | None], options: dict[str, Any]) -> None:
    """A dtype that the op rejects, both eagerly and captured, is no failure."""
    first.row.update(other_dtypes=[], rejected_dtypes=[])
    for dtype, call in _retyped(first.call).items():
        try:
            trial = Trial(call, call.function(), **options)
            trial.is_variant = True
            trial.check(backends)
            first.row["other_dtypes"].append(dtype)
        except Failure as failure:
            if failure.verdict not in ("eager_error", "unsupported"):
                raise
            first.row["rejected_dtypes"].append(dtype)
    if first.row["other_dtypes"]:
        first.row["coverage"].append("other_dtypes")


def trial_options(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: settings[name] for name in ("seed", "order", "amp", "reference")}


def judge(line: str, settings_text: str) -> tuple[str, bool]:
    """The line's row of the report in JSON, and whether this process is fit to judge another."""
    settings = json.loads(settings_text)
    options, row, is_fit = trial_options(settings), {}, True
    try:
        try:
            call = calls.parse(line)
            trial = Trial(call, call.function(), **options)
            # A call that takes no tensor may be one that changes a setting.
            row, is_fit = trial.row, bool(call.inputs)
            trial.check(settings["backends"], settings["profile"])
            if settings["all_dtypes"]:
                _check_other_dtypes(trial, settings["backends"], options)
        except Failure:
            raise
        except Exception as error:
            raise _failure_of(error) from None
        row["verdict"] = "pass"
    except Failure as failure:
        detail = "".join(
            c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in str(failure)
        )
        row.update(verdict=failure.verdict, detail=detail, coverage=[])
    return json.dumps({name: value for name, value in row.items() if value != []}), is_fit
