"""The sets in which parameters and samples lie."""

from __future__ import annotations

import torch
from torch._api import Any, Tensor


class Constraint:
    is_discrete = False
    event_dim = 0

    def check(self, value: Tensor) -> Tensor:
        """For each event, whether it is in the set."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"{type(self).__name__.lstrip('_')}()"


class _Rule(Constraint):
    """A test of elements, which must hold over the last `event_dim` axes."""

    def __init__(self, name: str, test: Any, event_dim: int = 0, is_discrete: bool = False) -> None:
        self.name, self.test, self.event_dim, self.is_discrete = name, test, event_dim, is_discrete

    def check(self, value: Tensor) -> Tensor:
        holds = self.test(value)
        return holds.flatten(-self.event_dim).all(-1) if self.event_dim else holds

    def __repr__(self) -> str:
        return self.name


def _bounded(name: str, test: Any, is_discrete: bool = False, **bounds: Any) -> Constraint:
    rule = _Rule(name, test, 0, is_discrete)
    for key, bound in bounds.items():
        setattr(rule, key, bound)
    return rule


def greater_than(lower_bound: Any) -> Constraint:
    return _bounded("GreaterThan", lambda x: x > lower_bound, lower_bound=lower_bound)


def greater_than_eq(lower_bound: Any) -> Constraint:
    return _bounded("GreaterThanEq", lambda x: x >= lower_bound, lower_bound=lower_bound)


def interval(lower_bound: Any, upper_bound: Any) -> Constraint:
    bounds = {"lower_bound": lower_bound, "upper_bound": upper_bound}
    return _bounded("Interval", lambda x: (x >= lower_bound) & (x <= upper_bound), **bounds)


def integer_interval(lower_bound: Any, upper_bound: Any) -> Constraint:
    inside = interval(lower_bound, upper_bound)
    bounds = {"lower_bound": lower_bound, "upper_bound": upper_bound}
    return _bounded("IntegerInterval", lambda x: inside.check(x) & (x % 1 == 0), True, **bounds)


def independent(base_constraint: Constraint, reinterpreted_batch_ndims: int) -> Constraint:
    base, rank = base_constraint, base_constraint.event_dim + reinterpreted_batch_ndims
    events = (..., *[None] * base.event_dim)
    return _Rule(f"Independent({base})", lambda x: base.check(x)[events], rank, base.is_discrete)


def multinomial(upper_bound: int) -> Constraint:
    return _Rule("Multinomial", lambda x: (x >= 0) & (x.sum(-1, True) <= upper_bound), 1, True)


def _is_positive_definite(a: Tensor) -> Tensor:
    has_factor = torch.linalg.cholesky_ex(a.detach()).info == 0
    return torch.isclose(a, a.mT, atol=1e-6) & has_factor[..., None, None]


def _is_factor(a: Tensor) -> Tensor:
    return (a.tril() == a) & (a.diagonal(0, -2, -1) > 0)[..., None]


real = _Rule("Real", lambda x: x == x)
boolean = _Rule("Boolean", lambda x: (x == 0) | (x == 1), 0, True)
positive, nonnegative, unit_interval = greater_than(0.0), greater_than_eq(0.0), interval(0.0, 1.0)
nonnegative_integer = integer_interval(0, torch.inf)
real_vector = independent(real, 1)
simplex = _Rule("Simplex", lambda x: (x >= 0) & (abs(x.sum(-1, True) - 1) < 1e-6), 1)
one_hot = _Rule("OneHot", lambda x: boolean.check(x) & (x.sum(-1, True) == 1), 1, True)
lower_cholesky = _Rule("LowerCholesky", _is_factor, 2)
positive_definite = _Rule("PositiveDefinite", _is_positive_definite, 2)
