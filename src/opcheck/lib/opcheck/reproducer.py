"""A short program that shows a failure. All of a line's text in it is a literal or a comment."""

from __future__ import annotations

import json
import math

import _compare
import _opcheck

from opcheck import calls, verdicts
from opcheck.calls import DType, Input

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

TEMPLATE = """\
# {verdict} at {place}. Run this with `sotto run`.
# {detail}
import opcheck
import paddle


def call({parameters}):
    return {expression}


# The line gives the shapes and dtypes of the tensors, and with the seed, their elements.
line = {line}
opcheck.reproduce(call, line, {options})
"""


def _as_comment(text: str) -> str:
    # Python would take "coding:" on one of the first two lines for the file's encoding.
    return (
        ascii(text)[1:-1]
        .replace("\\'", "'")
        .replace("coding:", "coding :")
        .replace("coding=", "coding =")
    )


def source(row_text: str, settings_text: str) -> str:
    """Both arguments are JSON, as in the report."""
    row, settings = json.loads(row_text), json.loads(settings_text)
    call = calls.parse(row.get("variant", row["call"]))

    def in_python(value: Any) -> str:
        if isinstance(value, Input):
            return f"x{call.inputs.index(value)}"
        if isinstance(value, DType):
            return value.name if value.is_python_type else f"paddle.{value.name}"
        if isinstance(value, slice):
            return "slice" + in_python((value.start, value.stop, value.step))
        if isinstance(value, (list, tuple)):
            items = ", ".join(map(in_python, value))
            return (
                f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
            )
        if isinstance(value, float) and not math.isfinite(value):
            return f"float('{value}')"
        return ascii(value)

    expression = call.spell(in_python)
    if calls.is_property(call.api) and len(call.args) == 1:
        expression = f"{in_python(call.args[0])}.{call.name}"
    options = verdicts.trial_options(settings)
    backends = settings["backends"]
    options["backend"] = row["stage"] if row.get("stage") in backends else backends[0]
    return TEMPLATE.format(
        verdict=row["verdict"],
        place=f"{_as_comment(row['file'])}, line {row['line']}",
        detail=_as_comment(row["detail"].partition("\n")[0]),
        parameters=", ".join(map(in_python, call.inputs)),
        expression=expression,
        line=ascii(str(call)),
        options=", ".join(f"{name}={value!a}" for name, value in options.items()),
    )


def reproduce(
    function: Callable[..., Any], line: str, backend: str | None = None, **options: Any
) -> None:
    """Checks `function` on the inputs of `line`, as `sotto opcheck` would, and raises if it fails.

    A back end that the command line names takes the place of `backend`.
    """
    trial = verdicts.Trial(calls.parse(line), function, **options)
    try:
        trial.check([None if _opcheck.is_backend_chosen() else backend])
    except verdicts.Failure as failure:
        if failure.verdict == "accuracy_error" and not trial.row["coverage"]:
            _compare.count_mismatch()  # it did not get as far as the references
        raise failure.error or AssertionError(f"{failure.verdict}: {failure}") from None
    print("pass:", ", ".join(trial.row["coverage"]).replace("_", " "))
