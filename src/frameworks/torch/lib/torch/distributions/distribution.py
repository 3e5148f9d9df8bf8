"""`Distribution`: shapes, and the checks of parameters and samples. A check is no graph break."""

from __future__ import annotations

import torch
from torch._api import Any, Shape, Tensor
from torch._checks import require
from torch.distributions.utils import broadcast_all


def _abstract(self: Any, *args: Any, **kwargs: Any) -> Any:
    raise NotImplementedError


class Distribution:
    has_rsample = has_enumerate_support = False
    _validate_args = True
    arg_constraints: Any = {}
    support: Any = None

    def __init__(
        self, batch_shape: Shape = (), event_shape: Shape = (), validate_args: bool | None = None
    ) -> None:
        self._batch_shape, self._event_shape = torch.Size(batch_shape), torch.Size(event_shape)
        if validate_args is not None:
            self._validate_args = validate_args
        for name, value in self._given().items() if self._validate_args else ():
            rule = self.arg_constraints[name]
            complaint = f"`{name}` of {type(self).__name__} does not satisfy {rule}"
            require(rule.check(torch.as_tensor(value)), complaint, ValueError)

    def _adopt(self, validate_args: bool | None, event_dim: int = 0, **parameters: Any) -> None:
        """Initialises one whose parameters all have the shape of a sample."""
        for name, value in zip(parameters, broadcast_all(*parameters.values()), strict=True):
            setattr(self, name, value)
        cut = value.ndim - event_dim
        if cut < 0:
            raise ValueError(f"`{name}` of {type(self).__name__} needs an axis")
        Distribution.__init__(self, value.shape[:cut], value.shape[cut:], validate_args)

    def _given(self) -> dict[str, Tensor]:
        return {name: vars(self)[name] for name in self.arg_constraints if name in vars(self)}

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        if value not in (True, False):
            raise ValueError(f"expected a bool, not {value!r}")
        Distribution._validate_args = value

    batch_shape = property(lambda self: self._batch_shape)
    event_shape = property(lambda self: self._event_shape)
    stddev = property(lambda self: self.variance.sqrt())
    mean = mode = variance = property(_abstract)
    rsample = log_prob = cdf = icdf = entropy = enumerate_support = _abstract

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        with torch.no_grad():
            return self.rsample(sample_shape)

    def sample_n(self, n: int) -> Tensor:
        return self.sample([n])

    def perplexity(self) -> Tensor:
        return self.entropy().exp()

    def _extended_shape(self, sample_shape: Shape = ()) -> Shape:
        return torch.Size([*sample_shape, *self._batch_shape, *self._event_shape])

    def _validate_sample(self, value: Tensor) -> None:
        if not isinstance(value, Tensor):
            raise ValueError(f"a sample must be a tensor, not {type(value).__name__}")
        pairs = zip(value.shape[::-1], self._extended_shape()[::-1], strict=False)
        is_event = value.shape[value.ndim - len(self._event_shape) :] == self._event_shape
        if not is_event or not all([a == b or a == 1 or b == 1 for a, b in pairs]):
            raise ValueError(f"a sample of {value.shape} does not fit {self._extended_shape()}")
        if self.support is not None:
            complaint = f"a sample is outside the support of {type(self).__name__}"
            require(self.support.check(value), complaint, ValueError)

    def _checked(self, value: Tensor) -> Tensor:
        if self._validate_args:
            self._validate_sample(value)
        return value

    def _get_checked_instance(self, cls: type, _instance: Any = None) -> Any:
        if _instance is None and type(self).__init__ is not cls.__init__:  # type: ignore[misc]
            raise NotImplementedError(f"{type(self).__name__} must define its own `expand`")
        return object.__new__(type(self)) if _instance is None else _instance

    def _expanded(self, batch_shape: Shape) -> dict[str, Any]:
        """The attributes that differ in a larger batch."""
        ranks = {name: rule.event_dim for name, rule in self.arg_constraints.items()}
        return {
            name: x.expand([*batch_shape, *x.shape[x.ndim - ranks[name] :]])
            for name, x in self._given().items()
        }

    def expand(self, batch_shape: Shape, _instance: Any = None) -> Any:
        ours = [cls for cls in type(self).__mro__ if cls.__module__.startswith(__package__)]
        new = self._get_checked_instance(ours[0], _instance)
        changes = {**self._expanded(batch_shape), "_batch_shape": torch.Size(batch_shape)}
        for name, value in (vars(self) | changes).items():
            setattr(new, name, value)
        return new

    def __repr__(self) -> str:
        shown = [f"{k}: {x if x.numel() == 1 else x.shape}" for k, x in self._given().items()]
        return f"{type(self).__name__}({', '.join(shown)})"
