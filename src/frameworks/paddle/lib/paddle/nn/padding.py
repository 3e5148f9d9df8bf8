"""The padding layers that are named for their mode."""

from __future__ import annotations

from paddle._api import Name, Shape
from paddle.nn.vision import Pad1D, Pad2D, Pad3D, _PadnD


class _Constant(_PadnD):
    def __init__(
        self, padding: Shape, value: float, data_format: str | None = None, name: Name = None
    ) -> None:
        super().__init__(padding, "constant", value, data_format, name)


class _OfMode(_PadnD):
    _first_mode: str

    def __init_subclass__(cls, mode: str | None = None) -> None:
        super().__init_subclass__()
        cls._first_mode = mode or cls._first_mode

    def __init__(self, padding: Shape, data_format: str | None = None, name: Name = None) -> None:
        super().__init__(padding, self._first_mode, 0.0, data_format, name)


class ConstantPad1D(_Constant, Pad1D): ...


class ConstantPad2D(_Constant, Pad2D): ...


class ConstantPad3D(_Constant, Pad3D): ...


class CircularPad1D(_OfMode, Pad1D, mode="circular"): ...


class CircularPad2D(_OfMode, Pad2D, mode="circular"): ...


class CircularPad3D(_OfMode, Pad3D, mode="circular"): ...


class ReflectionPad1D(_OfMode, Pad1D, mode="reflect"): ...


class ReflectionPad2D(_OfMode, Pad2D, mode="reflect"): ...


class ReflectionPad3D(_OfMode, Pad3D, mode="reflect"): ...


class ReplicationPad1D(_OfMode, Pad1D, mode="replicate"): ...


class ReplicationPad2D(_OfMode, Pad2D, mode="replicate"): ...


class ReplicationPad3D(_OfMode, Pad3D, mode="replicate"): ...


class ZeroPad1D(_OfMode, Pad1D, mode="constant"): ...


class ZeroPad2D(_OfMode, Pad2D, mode="constant"): ...


class ZeroPad3D(_OfMode, Pad3D, mode="constant"): ...
