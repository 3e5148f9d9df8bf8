"""How layers keep their options: in the attributes where Paddle does, read on each call."""

from __future__ import annotations

import _sotto
from _training.layers import defaults_of

from paddle._api import Any, Callable, Tensor
from paddle.nn.layer import Layer

# Any other attribute is named for its argument, with or without an underscore.
_ARGUMENTS = {"ksize": "kernel_size", "divisor": "divisor_override"}


def alias(attribute: str) -> Any:
    """A second name for an attribute."""
    return property(
        lambda layer: getattr(layer, attribute),
        lambda layer, value: setattr(layer, attribute, value),
    )


def derived(name: str, compute: Callable[[Any], Any]) -> Any:
    """An attribute that Paddle reads and Sotto infers from others. It takes no other value."""

    def check(owner: Any, value: Any) -> None:
        if value != compute(owner):
            raise _sotto.unsupported(f"setting `{name}` of {type(owner).__name__} by itself")

    return property(compute, check)


def unusual(**options: tuple[Any, Any]) -> str:
    """For a layer's `repr`: of pairs of a value and the usual one, those that differ."""
    return "".join(
        f", {name}={value}" for name, (value, usual) in options.items() if value != usual
    )


def shown(layer: Layer, attributes: str) -> str:
    """For a layer's `repr`: these options, and its name if it has one."""
    listed = [f"{_argument_of(each)}={getattr(layer, each)}" for each in attributes.split()]
    name = vars(layer).get("name") or vars(layer).get("_name")
    return ", ".join(listed + [f"name={name}"] * bool(name))


def _argument_of(attribute: str) -> str:
    return _ARGUMENTS.get(attribute, attribute.lstrip("_"))


def _respelled(layer: FunctionLayer, keyword: str) -> str:
    from _names.keywords import check_constructor

    check_constructor(FunctionLayer.__init__, type(layer), [keyword])
    if keyword not in layer._aliases:
        raise _sotto.unsupported(f"the `{keyword}` option of {type(layer).__name__}")
    return _argument_of(layer._aliases[keyword])


class FunctionLayer(Layer):
    """A function as a layer, declared as `class ELU(FunctionLayer, of=elu, keeps="_alpha _name")`.

    `keeps` has an attribute for each of the constructor's arguments, in their order. Defaults are
    the function's. `shows` has those that its `repr` gives, if that is not all. Any other keyword
    is a second name for an argument and its attribute.
    """

    _function: Callable[..., Any]
    _keeps: dict[str, str]  # the attribute of each argument
    _reads: tuple[tuple[str, str], ...]  # those pairs that bear on the result
    _aliases: dict[str, str]
    _shows: str

    def __init_subclass__(
        cls, of: Any = None, keeps: str = "", shows: str | None = None, **aliases: str
    ) -> None:
        super().__init_subclass__(**aliases if of is None else {})
        if of is None:
            return
        cls._function, cls._aliases = staticmethod(of), aliases
        cls._keeps = {_argument_of(attribute): attribute for attribute in keeps.split()}
        cls._reads = tuple([pair for pair in cls._keeps.items() if pair[0] != "name"])
        cls._shows = " ".join(dict(cls._reads).values()) if shows is None else shows
        for name, attribute in aliases.items():
            setattr(cls, name, alias(attribute))

    def __init__(self, *options: Any, **named: Any) -> None:
        super().__init__()
        title, keeps = f"{type(self).__name__}()", self._keeps
        if len(options) > len(keeps):
            raise TypeError(f"{title} takes at most {len(keeps)} arguments, not {len(options)}")
        given = dict(zip(keeps, options, strict=False))
        for keyword, value in named.items():
            argument = keyword if keyword in keeps else _respelled(self, keyword)
            if argument in given:
                raise TypeError(f"{title} got multiple values for argument '{argument}'")
            given[argument] = value
        given = {"name": None, **defaults_of(self._function), **given}
        for argument, attribute in keeps.items():
            if argument not in given:
                raise TypeError(f"{title} missing required argument: '{argument}'")
            setattr(self, attribute, given[argument])
        self._accept_options()

    def _accept_options(self) -> None:
        """Checks and normalises what Paddle's constructor does."""

    def extra_repr(self) -> str:
        return shown(self, self._shows)

    def _apply_to(self, *tensors: Tensor, **overrides: Any) -> Any:
        cls = type(self)  # whose guards all its instances share
        options = {argument: getattr(self, attribute) for argument, attribute in cls._reads}
        return cls._function(*tensors, **{**options, **overrides})

    def forward(self, x: Tensor) -> Any:
        return self._apply_to(x)
