"""Modules that only hold others."""

from __future__ import annotations

import operator
from collections import OrderedDict

from torch._api import Any, Iterator, Tensor
from torch.nn.modules.module import Module, described
from torch.nn.parameter import Parameter


def _place(holder: Any, index: Any) -> int:
    index, count = operator.index(index), len(holder)
    if not -count <= index < count:
        raise IndexError(f"index {index} is out of range")
    return index + count if index < 0 else index


def _pairs(given: Any) -> Any:
    return given.items() if hasattr(given, "keys") else given


class _Numbered(Module):
    """Holds its submodules as a sequence."""

    def __len__(self) -> int:
        return len(self._modules)

    def __iter__(self) -> Iterator[Module]:
        return iter(self._modules.values())

    def __setitem__(self, idx: int, module: Module) -> None:
        setattr(self, list(self._modules)[_place(self, idx)], module)

    def _renumber(self, modules: list[Module]) -> None:
        self._modules = {str(place): module for place, module in enumerate(modules)}

    def __delitem__(self, idx: int | slice) -> None:
        modules = list(self._modules.values())
        del modules[idx]
        self._renumber(modules)

    def append(self, module: Module) -> Any:
        self.add_module(str(len(self)), module)
        return self

    def extend(self, modules: Any) -> Any:
        for module in list(modules):
            self.add_module(str(len(self)), module)
        return self

    __iadd__ = extend

    def insert(self, index: int, module: Module) -> Any:
        modules = list(self._modules.values())
        if not -len(modules) <= index <= len(modules):
            raise IndexError(f"index {index} is out of range")
        modules.insert(index, module)
        self._renumber(modules)
        return self

    def pop(self, key: int | slice) -> Module:
        module = self[key]  # type: ignore[index]
        del self[key]
        return module


class Sequential(_Numbered):
    def __init__(self, *args: Any) -> None:
        super().__init__()
        is_named = len(args) == 1 and isinstance(args[0], OrderedDict)
        for name, module in args[0].items() if is_named else enumerate(args):
            self.add_module(str(name), module)

    def __getitem__(self, idx: int | slice) -> Module:
        if isinstance(idx, slice):
            return type(self)(OrderedDict(list(self._modules.items())[idx]))
        return list(self._modules.values())[_place(self, idx)]

    def __add__(self, other: Sequential) -> Sequential:
        if not isinstance(other, Sequential):
            raise ValueError(f"cannot add a {type(other).__name__} to a Sequential")
        return Sequential(*self, *other)

    def __mul__(self, other: int) -> Sequential:
        if operator.index(other) <= 0:
            raise ValueError(f"cannot repeat a Sequential {other} times")
        return Sequential(*list(self) * other)

    __rmul__ = __mul__

    def __imul__(self, other: int) -> Sequential:
        return self.extend(list(self * other)[len(self) :])

    def forward(self, input: Any) -> Any:
        for module in self:
            input = module(input)
        return input


class ModuleList(_Numbered):
    def __init__(self, modules: Any = None) -> None:
        super().__init__()
        if modules is not None:
            self += modules

    def __getitem__(self, idx: int | slice) -> Module:
        if isinstance(idx, slice):
            return type(self)(list(self._modules.values())[idx])
        return self._modules[str(_place(self, idx))]

    def __add__(self, other: Any) -> ModuleList:
        return ModuleList([*self, *other])

    def __repr__(self) -> str:
        import itertools

        lines, first = [], 0
        for text, run in itertools.groupby(map(repr, self)):
            count = len(list(run))
            places = f"({first}):" if count == 1 else f"({first}-{first + count - 1}): {count} x"
            lines.append(f"{places} {text}")
            first += count
        return described(self, lines)


class _Keyed(Module):
    """Acts as a dict, given `keys` and subscripts."""

    def __len__(self) -> int:
        return len(self.keys())

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __contains__(self, key: str) -> bool:
        return key in self.keys()

    def pop(self: Any, key: str) -> Any:
        member = self[key]
        del self[key]
        return member

    def clear(self) -> None:
        for key in list(self):
            self.pop(key)


class ModuleDict(_Keyed):
    def __init__(self, modules: Any = None) -> None:
        super().__init__()
        if modules is not None:
            self.update(modules)

    def __getitem__(self, key: str) -> Module:
        return self._modules[key]

    def __setitem__(self, key: str, module: Module) -> None:
        self.add_module(key, module)

    def __delitem__(self, key: str) -> None:
        del self._modules[key]

    def keys(self) -> Any:
        return self._modules.keys()

    def values(self) -> Any:
        return self._modules.values()

    def items(self) -> Any:
        return self._modules.items()

    def update(self, modules: Any) -> None:
        for key, module in _pairs(modules):
            self[key] = module


def _as_member(value: Any) -> Any:
    is_plain = isinstance(value, Tensor) and not isinstance(value, Parameter)
    return Parameter(value) if is_plain else value


def _summary(pairs: Any, form: str) -> str:
    lines = []
    for key, value in pairs:
        text = f"Object of type: {type(value).__name__}"
        if isinstance(value, Tensor):
            kind = form.format(dtype=value.dtype, type=value.type())
            text = f"Parameter containing: [{kind} of size {'x'.join(map(str, value.shape))}]"
        lines.append(f"  ({key}): {text}")
    return "\n".join(lines)


class ParameterList(Module):
    def __init__(self, values: Any = None) -> None:
        super().__init__()
        self._size = 0
        self.extend(() if values is None else values)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Tensor]:
        return iter([self[place] for place in range(len(self))])

    def __getitem__(self, idx: int | slice) -> Any:
        if isinstance(idx, slice):
            return type(self)(list(self)[idx])
        return getattr(self, str(_place(self, idx)))

    def __setitem__(self, idx: int, param: Any) -> None:
        setattr(self, str(_place(self, idx)), _as_member(param))

    def append(self, value: Any) -> ParameterList:
        self._size += 1
        self[-1] = value
        return self

    def extend(self, values: Any) -> ParameterList:
        if isinstance(values, Tensor):
            raise TypeError("a ParameterList takes an iterable of tensors, not a tensor")
        for value in list(values):
            self.append(value)
        return self

    __iadd__ = extend

    def extra_repr(self) -> str:
        return _summary(enumerate(self), "{dtype}")


class ParameterDict(_Keyed):
    def __init__(self, parameters: Any = None) -> None:
        super().__init__()
        self._keys: dict[str, None] = {}
        if parameters is not None:
            self.update(parameters)

    def __getitem__(self, key: str) -> Any:
        return getattr(self, key)

    def __setitem__(self, key: str, value: Any) -> None:
        setattr(self, key, _as_member(value))
        self._keys[key] = None

    def __delitem__(self, key: str) -> None:
        del self._keys[key]
        delattr(self, key)

    def keys(self) -> Any:
        return self._keys.keys()

    def values(self) -> Any:
        return (self[key] for key in self._keys)

    def items(self) -> Any:
        return ((key, self[key]) for key in self._keys)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default

    def setdefault(self, key: str, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def copy(self) -> ParameterDict:
        return ParameterDict(self)

    def update(self, parameters: Any) -> None:
        """As in PyTorch, the keys of a plain dict are sorted."""
        is_plain = isinstance(parameters, dict) and not isinstance(parameters, OrderedDict)
        for key, value in sorted(parameters.items()) if is_plain else _pairs(parameters):
            self[key] = value

    def extra_repr(self) -> str:
        return _summary(self.items(), "{type}")
