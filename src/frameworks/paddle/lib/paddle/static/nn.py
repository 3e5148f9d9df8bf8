"""Control flow that goes by tensors, as Paddle runs it eagerly.

A trace takes the way that this call's data does, and the graph tests that on each later call. So
a branch that is not taken never runs.
"""

from __future__ import annotations

import _capture
import _sotto
import _tensor

from paddle._api import Any, Callable, Name, Sequence, Tensor
from paddle.tensor.creation import assign

__all__ = ["case", "cond", "switch_case", "while_loop"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    Branch = Callable[[], Any]


def _holds(condition: Tensor) -> bool:
    return bool(condition)


_capture.promise_data_flow(_holds.__code__)


def _check_callable(function: object, role: str) -> None:
    if not callable(function):
        raise TypeError(f"{role} must be callable, not {type(function).__name__}")


def _check_pairs(pairs: Any, op: str) -> None:
    for pair in pairs:
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise TypeError(f"{op}: each branch must be a tuple of two, with the function last")
        _check_callable(pair[1], f"{op}: a branch")


def cond(
    pred: Tensor,
    true_fn: Branch | None = None,
    false_fn: Branch | None = None,
    name: Name = None,
    return_names: Any = None,
) -> Any:
    if not isinstance(pred, Tensor) or pred.size != 1:
        raise AssertionError("cond: the condition must be a tensor of one element")
    branch = true_fn if _holds(pred) else false_fn
    if branch is None:
        return None
    _check_callable(branch, "cond: a branch")
    return branch()


def case(
    pred_fn_pairs: Sequence[tuple[Tensor, Branch]], default: Branch | None = None, name: Name = None
) -> Any:
    """Runs the first branch whose condition holds. With no default, that is the last one."""
    _check_pairs(pred_fn_pairs, "case")
    if not all([isinstance(pred, Tensor) for pred, _ in pred_fn_pairs]):
        raise TypeError("case: each condition must be a tensor")
    if default is None:
        pred_fn_pairs, default = pred_fn_pairs[:-1], pred_fn_pairs[-1][1]
    _check_callable(default, "case: the default")
    for pred, branch in pred_fn_pairs:
        if cond(pred, lambda: True):
            return branch()
    return default()


def switch_case(
    branch_index: Tensor, branch_fns: Any, default: Branch | None = None, name: Name = None
) -> Any:
    """With no default, the branch with the largest index is that."""
    if not isinstance(branch_index, Tensor):
        raise TypeError("switch_case: the index must be a tensor")
    pairs = list(branch_fns.items() if isinstance(branch_fns, dict) else branch_fns)
    if all([callable(each) for each in pairs]):
        pairs = list(enumerate(pairs))
    _check_pairs(pairs, "switch_case")
    if not all([isinstance(key, int) for key, _ in pairs]):
        raise TypeError("switch_case: each key must be an int")
    branches = dict(pairs)
    if len(branches) != len(pairs):
        raise ValueError("switch_case: two branches have the same key")
    index = branch_index.astype("int64")
    return case([(index == key, branches[key]) for key in sorted(branches)], default)


def _update(variable: Any, value: Any) -> None:
    if isinstance(variable, (list, tuple, dict)):
        kind = dict if isinstance(variable, dict) else (list, tuple)
        if not isinstance(value, kind) or len(value) != len(variable):
            raise ValueError("while_loop: the body must return the structure of `loop_vars`")
        for key in sorted(variable) if isinstance(variable, dict) else range(len(variable)):
            _update(variable[key], value[key])
    elif isinstance(variable, Tensor):
        _overwrite(variable, value if isinstance(value, Tensor) else assign(value))
    elif isinstance(value, (Tensor, list, tuple, dict)):
        raise ValueError(f"while_loop: a {type(variable).__name__} cannot change in place")


def _overwrite(variable: Tensor, value: Tensor) -> None:
    if value is variable:
        return
    if variable.is_leaf and not variable.stop_gradient and not value.stop_gradient:
        raise _sotto.unsupported("a leaf that needs a gradient as a variable of while_loop")
    if value.dtype is variable.dtype and value.shape == variable.shape:
        assign(value, variable)
    else:
        _tensor.become(variable, assign(value))


def while_loop(
    cond: Callable[..., Tensor],
    body: Callable[..., Any],
    loop_vars: Sequence[Any],
    is_test: bool = False,
    name: Name = None,
) -> Any:
    """Each turn's results are written into the tensors of `loop_vars`, in order."""
    _check_callable(cond, "while_loop: `cond`")
    _check_callable(body, "while_loop: `body`")
    if not isinstance(loop_vars, (list, tuple)):
        raise TypeError(f"while_loop: `loop_vars` is a {type(loop_vars).__name__}, not a list")
    if not loop_vars:
        raise ValueError("while_loop: there are no `loop_vars`")
    condition = cond(*loop_vars)
    if not isinstance(condition, Tensor) or condition.size != 1:
        raise TypeError("while_loop: `cond` must return a tensor of one element")
    goes_on = _holds(condition)
    while goes_on:
        results = body(*loop_vars)
        results = results if isinstance(results, (list, tuple)) else [results]
        if len(results) != len(loop_vars):
            raise ValueError(f"while_loop: {len(results)} results for {len(loop_vars)} variables")
        goes_on = _holds(cond(*results))
        _update(loop_vars, results)
    return loop_vars
