"""Layers that only hold others."""

from __future__ import annotations

from paddle._api import Any, Iterator, Tensor
from paddle.framework import Parameter
from paddle.nn.layer import Layer
from paddle.tensor.creation import assign


def _place(layer: _Numbered, index: Any) -> str:
    if isinstance(index, int) and not -len(layer) <= index < len(layer):
        raise IndexError(f"index {index} is out of range for {len(layer)} layers")
    return str(index + len(layer) if isinstance(index, int) and index < 0 else index)


class _Numbered(Layer):
    """Holds its sublayers as a sequence."""

    def __len__(self) -> int:
        return len(self._sub_layers)

    def __iter__(self) -> Iterator[Layer]:
        return iter(self._sub_layers.values())

    def append(self, sublayer: Layer) -> _Numbered:
        self.add_sublayer(str(len(self)), sublayer)
        return self

    def extend(self, sublayers: Any) -> _Numbered:
        for layer in list(sublayers):
            self.append(layer)
        return self

    def insert(self, index: int, sublayer: Layer) -> None:
        layers = list(self._sub_layers.values())
        if not -len(layers) <= index <= len(layers):
            raise IndexError(f"index {index} is out of range for {len(layers)} layers")
        layers.insert(index, sublayer)
        self._sub_layers = {str(place): layer for place, layer in enumerate(layers)}


class LayerList(_Numbered):
    def __init__(self, sublayers: Any = None) -> None:
        super().__init__()
        self.extend(sublayers or ())

    def __getitem__(self, key: int | slice) -> Layer:
        if isinstance(key, slice):
            return type(self)(list(self._sub_layers.values())[key])
        return self._sub_layers[_place(self, key)]

    def __setitem__(self, key: int, sublayer: Layer) -> None:
        setattr(self, _place(self, key), sublayer)

    def __delitem__(self, key: int | slice) -> None:
        layers = list(self._sub_layers.values())
        del layers[key]
        self._sub_layers = {str(place): layer for place, layer in enumerate(layers)}

    def __iadd__(self, sublayers: Any) -> Any:
        return self.extend(sublayers)

    def __add__(self, other: Any) -> Any:
        return LayerList([*self, *other])

    def pop(self, key: int | slice) -> Layer:
        layer = self[key]
        del self[key]
        return layer


class Sequential(_Numbered):
    """Takes layers, pairs of a name and a layer, or one dict of them."""

    def __init__(self, *layers: Any) -> None:
        super().__init__()
        is_dict = len(layers) == 1 and isinstance(layers[0], dict)
        for layer in layers[0].items() if is_dict else layers:
            if isinstance(layer, (tuple, list)):
                self.add_sublayer(*layer)
            else:
                self.append(layer)

    def __getitem__(self, key: int | str | slice) -> Layer:
        if isinstance(key, str):
            return self._sub_layers[key]
        layers = list(self._sub_layers.values())
        return type(self)(*layers[key]) if isinstance(key, slice) else layers[key]

    def __setitem__(self, name: int | str, layer: Layer) -> None:
        """As in Paddle, an int is a name here, so -1 adds a layer."""
        self.add_sublayer(str(name), layer)

    def __delitem__(self, name: int | str) -> None:
        del self._sub_layers[str(name)]

    def insert(self, index: int, module: Layer) -> Sequential:  # type: ignore[override]
        super().insert(index, module)
        return self

    def forward(self, input: Any) -> Any:
        for layer in self._sub_layers.values():
            input = layer(input)
        return input


class LayerDict(Layer):
    def __init__(self, sublayers: Any = None) -> None:
        super().__init__()
        self.update(sublayers or {})

    def __getitem__(self, key: str) -> Layer:
        return self._sub_layers[key]

    def __setitem__(self, key: str, sublayer: Layer) -> None:
        self.add_sublayer(key, sublayer)

    def __delitem__(self, key: str) -> None:
        del self._sub_layers[key]

    def __len__(self) -> int:
        return len(self._sub_layers)

    def __iter__(self) -> Iterator[str]:
        return iter(self._sub_layers)

    def __contains__(self, key: str) -> bool:
        return key in self._sub_layers

    def keys(self) -> Any:
        return self._sub_layers.keys()

    def values(self) -> Any:
        return self._sub_layers.values()

    def items(self) -> Any:
        return self._sub_layers.items()

    def pop(self, key: str) -> Layer:
        layer = self[key]
        del self[key]
        return layer

    def clear(self) -> None:
        for key in list(self):
            del self[key]

    def update(self, sublayers: Any) -> None:
        for key, layer in dict(sublayers).items():
            self[key] = layer


class ParameterList(Layer):
    def __init__(self, parameters: Any = None) -> None:
        super().__init__()
        for parameter in parameters or ():
            self.append(parameter)

    def __getitem__(self, index: int) -> Tensor:
        return self._parameters[str(index)]

    def __setitem__(self, index: int, parameter: Tensor) -> None:
        """As in Paddle, the parameter that is there stays, and takes the values."""
        assign(parameter, self[index])

    def __len__(self) -> int:
        return len(self._parameters)

    def __iter__(self) -> Iterator[Tensor]:
        return iter(list(self._parameters.values()))

    def append(self, parameter: Tensor) -> ParameterList:
        self.add_parameter(str(len(self)), parameter)
        return self


class ParameterDict(Layer):
    def __init__(self, parameters: Any = None) -> None:
        super().__init__()
        self.update({} if parameters is None else parameters)

    def __getitem__(self, key: str) -> Tensor:
        return self._parameters[key]

    def __setitem__(self, key: str, param: Tensor) -> None:
        if not isinstance(param, Parameter):
            raise AssertionError(f"'{key}' must be a Parameter, not {type(param).__name__}")
        setattr(self, key, param)

    def __len__(self) -> int:
        return len(self._parameters)

    def __iter__(self) -> Iterator[str]:
        return iter(self._parameters)

    def update(self, parameters: Any) -> None:
        for key, parameter in dict(parameters).items():
            self.add_parameter(key, parameter)
