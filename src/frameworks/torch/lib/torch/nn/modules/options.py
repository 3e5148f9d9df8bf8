"""What modules share: making parameters, and handing options to a function."""

from __future__ import annotations

import _tensor
from _training.layers import defaults_of

from torch._api import Any, Callable, DType, Tensor
from torch._settings import placed
from torch.nn.modules.module import Module
from torch.nn.parameter import Parameter


def new_parameter(shape: Any, device: Any, dtype: DType, is_wanted: bool = True) -> Any:
    """Zeros, for `reset_parameters` to fill."""
    return Parameter(placed(_tensor.fill(shape, dtype, 0), device)) if is_wanted else None


def shown(module: Module, attributes: str) -> str:
    """For `extra_repr`. `a?` is left out if false, `a!` is quoted, and `=a` has only its value."""
    parts = []
    for each in attributes.split():
        name = each.strip("=?!")
        value = getattr(module, name)
        text = repr(value) if "!" in each else str(value)
        if value or "?" not in each:
            parts.append(text if "=" in each else f"{name}={text}")
    return ", ".join(parts)


def unusual(module: Module, **usual: Any) -> str:
    """For the end of `extra_repr`: the attributes that differ from these values."""
    values = {name: getattr(module, name) for name in usual}
    return "".join([f", {name}={values[name]}" for name in usual if values[name] != usual[name]])


def bound(cls: Any, names: Any, options: Any, named: dict[str, Any]) -> dict[str, Any]:
    title, given = f"{cls.__name__}()", dict(zip(names, options, strict=False))
    if len(options) > len(names):
        raise TypeError(f"{title} takes at most {len(names)} arguments, not {len(options)}")
    for name in named:
        if name not in names or name in given:
            raise TypeError(f"{title} got an unexpected keyword argument '{name}'")
    given = cls._defaults | given | named
    for name in names:
        if name not in given:
            raise TypeError(f"{title} missing required argument: '{name}'")
    return {name: given[name] for name in names}


class FunctionModule(Module):
    """A function as a module: `class ELU(FunctionModule, of=elu, keeps="alpha inplace?")`.

    `keeps` has the constructor's arguments in their order. Each is kept as an attribute, which is
    read on each call. Defaults are the function's, but for those in the class's `_defaults`.
    Its `repr` gives `shows` or else `keeps`, through `shown`. A subclass inherits the rest.
    """

    _function: Callable[..., Any]
    _keeps: tuple[str, ...] = ()
    _defaults: dict[str, Any] = {}
    _shows = ""

    def __init_subclass__(
        cls, of: Any = None, keeps: str = "", shows: str | None = None, **others: Any
    ) -> None:
        super().__init_subclass__(**others)
        if of is not None:
            cls._function, cls._defaults = staticmethod(of), defaults_of(of) | cls._defaults
        if keeps:
            cls._keeps, cls._shows = tuple(keeps.replace("?", "").split()), keeps
        if shows is not None:
            cls._shows = shows

    def __init__(self, *options: Any, **named: Any) -> None:
        super().__init__()
        for name, value in bound(type(self), type(self)._keeps, options, named).items():
            setattr(self, name, value)

    def extra_repr(self) -> str:
        return shown(self, type(self)._shows)

    def _apply_to(self, *tensors: Any, **others: Any) -> Any:
        cls = type(self)  # whose guards all its instances share
        return cls._function(
            *tensors, **{name: getattr(self, name) for name in cls._keeps}, **others
        )

    def forward(self, input: Tensor) -> Any:
        return self._apply_to(input)
