"""`Layer`: a tree of parameters, buffers and sublayers, with a `forward`.

As in Paddle, a member is in one of the dicts `_parameters`, `_sub_layers` and `_buffers`, and
nowhere else, so a program may write to those.
"""

from __future__ import annotations

from collections import OrderedDict

import _sotto
import _tensor
from _training.layers import call_with_hooks, distinct, hook_table, joined, members, walk

from paddle._api import Any, Callable, DType, Iterator, Name, Shape, Tensor, refuse
from paddle.framework import Parameter, unique_name
from paddle.nn.hooks import HookRemoveHelper, register
from paddle.nn.initializer import create_parameter
from paddle.nn.sparse import clear_gradient
from paddle.tensor.creation import to_tensor

_TABLES = ("_parameters", "_sub_layers", "_buffers")


def _snake_case(name: str) -> str:
    """`BatchNorm2D` gives `batch_norm2d`, as it does in Paddle."""
    letters = []
    for before, letter, after in zip(" " + name, name, name[1:] + " ", strict=False):
        if letter.isupper() and before != " " and (before.islower() or after.islower()):
            letters.append("_")
        letters.append(letter.lower())
    return "".join(letters)


def _convert(root: Layer, dtype: DType, tensors: list[Tensor]) -> Layer:
    """In place, so that an optimizer still holds the parameters."""
    for tensor in tensors:
        if tensor.dtype is not _tensor.dtype(dtype):
            tensor.data = _tensor.cast(tensor.detach(), dtype)
    for layer in root.sublayers(include_self=True):
        layer._dtype = dtype
    return root


def _table_for(layer: Layer, name: str, value: Any) -> dict[str, Any] | None:
    """Where the attribute belongs, if it is a member."""
    if isinstance(value, Parameter):
        return layer._parameters
    for table, kind in (
        (layer._parameters, ()),
        (layer._sub_layers, Layer),
        (layer._buffers, Tensor),
    ):
        if isinstance(value, kind) or (value is None and name in table):
            return table
        if name in table:
            raise TypeError(f"member '{name}' cannot be replaced by {type(value).__name__}")
    return None


def _add_tensor(layer: Layer, table: dict[str, Any], name: str, value: Any, kind: type) -> None:
    if not isinstance(name, str):
        raise TypeError(f"the name of a member must be a str, not {type(name).__name__}")
    if not name or "." in name:
        raise KeyError(f"{name!r} cannot be the name of a member")
    if name not in table and hasattr(layer, name):
        raise KeyError(f"there is an attribute '{name}' already")
    if value is not None and not isinstance(value, kind):
        raise TypeError(f"'{name}' must be a {kind.__name__}, not {type(value).__name__}")
    table[name] = value


def _refuse_building(self: Layer, *inputs: Any, **kwargs: Any) -> Any:
    raise _sotto.unsupported("a layer with its own `_build_once`")


def _member(root: Layer, target: str, kind: type) -> Any:
    path, _, name = target.rpartition(".")
    found = getattr(root.get_sublayer(path), name)
    if not isinstance(found, kind):
        raise AttributeError(f"'{name}' is not a {kind.__name__}")
    return found


class Layer:
    _sub_layers: dict[str, Any]
    _hooks: dict[str, Any] | None
    _numbered_name: str | None

    _forward_pre_hooks = hook_table("before")
    _forward_post_hooks = hook_table("after")
    _forward_pre_hooks_with_kwargs_flag = hook_table("before with kwargs")
    _forward_post_hooks_with_kwargs_flag = hook_table("after with kwargs")

    _modules = property(lambda self: self._sub_layers)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "_build_once" in vars(cls):
            cls.__call__ = _refuse_building  # type: ignore[method-assign]

    def __init__(self, name_scope: Name = None, dtype: DType = "float32") -> None:
        vars(self).update(
            training=True,
            _dtype=dtype,
            _parameters={},
            _buffers={},
            _sub_layers={},
            _non_persistable_buffer_names_set=set(),
            _hooks=None,  # a call that finds None here needs no other guard
            _name_scope=name_scope,
            _numbered_name=None,
        )

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no forward method")

    def __call__(self, *inputs: Any, **kwargs: Any) -> Any:
        if self._hooks is None:
            return self.forward(*inputs, **kwargs)
        return call_with_hooks(self, inputs, kwargs)

    def register_forward_pre_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> HookRemoveHelper:
        flags = self._forward_pre_hooks_with_kwargs_flag
        return register(self._forward_pre_hooks, flags, hook, prepend, with_kwargs)

    def register_forward_post_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> HookRemoveHelper:
        flags = self._forward_post_hooks_with_kwargs_flag
        return register(self._forward_post_hooks, flags, hook, prepend, with_kwargs)

    register_forward_hook = register_forward_post_hook

    @property
    def _full_name(self) -> str:
        """Numbered when first needed, so that making a plain layer in a trace reads no counter."""
        if self._numbered_name is None:
            self._numbered_name = unique_name(self._name_scope or _snake_case(type(self).__name__))
        return self._numbered_name

    @_full_name.setter
    def _full_name(self, name: str) -> None:
        self._numbered_name = name

    def full_name(self) -> str:
        return self._full_name

    # Members.

    def __setattr__(self, name: str, value: Any) -> None:
        home = None
        if "_parameters" not in vars(self):
            if isinstance(value, (Tensor, Layer)):
                raise ValueError(f"call super().__init__() before setting '{name}'")
        elif not isinstance(getattr(type(self), name, None), property):
            home = _table_for(self, name, value)
        if home is None:
            object.__setattr__(self, name, value)
            return
        if home is self._buffers and name not in home:
            self._non_persistable_buffer_names_set.add(name)
        for table in (vars(self), self._parameters, self._sub_layers, self._buffers):
            if table is not home and name in table:
                del table[name]
        home[name] = value

    def __getattr__(self, name: str) -> Any:
        for table in _TABLES:
            if name in vars(self).get(table, ()):
                return vars(self)[table][name]
        raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")

    __sotto_members__ = __getattr__  # which the interpreter then need not call

    def __delattr__(self, name: str) -> None:
        for table in _TABLES:
            if name in vars(self)[table]:
                del vars(self)[table][name]
                self._non_persistable_buffer_names_set.discard(name)
                return
        object.__delattr__(self, name)

    def __dir__(self) -> list[str]:
        names = [name for table in _TABLES for name in vars(self)[table]]
        return [*dir(type(self)), *vars(self), *names]

    def add_sublayer(self, name: str, sublayer: Layer) -> Layer:
        if sublayer is not None and not isinstance(sublayer, Layer):
            raise TypeError(f"'{name}' must be a Layer, not {type(sublayer).__name__}")
        self._sub_layers[name] = sublayer
        return sublayer

    def add_parameter(self, name: str, parameter: Tensor) -> Tensor:
        _add_tensor(self, self._parameters, name, parameter, Parameter)
        return parameter

    def register_buffer(self, name: str, tensor: Tensor, persistable: bool = True) -> None:
        _add_tensor(self, self._buffers, name, tensor, Tensor)
        transient = self._non_persistable_buffer_names_set
        (transient.discard if persistable else transient.add)(name)

    def create_parameter(
        self,
        shape: Shape,
        attr: Any = None,
        dtype: DType = None,
        is_bias: bool = False,
        default_initializer: Any = None,
    ) -> Tensor:
        name = (
            None if attr is False else unique_name(f"{self.full_name()}.{'b' if is_bias else 'w'}")
        )
        return create_parameter(shape, dtype, name, attr, is_bias, default_initializer)

    def get_sublayer(self, target: str) -> Any:
        return _member(self, target, Layer) if target else self

    def get_parameter(self, target: str) -> Tensor:
        return _member(self, target, Tensor)

    def get_buffer(self, target: str) -> Tensor:
        path, _, name = target.rpartition(".")
        buffers = self.get_sublayer(path)._buffers
        if name not in buffers:
            raise AttributeError(f"'{name}' is not a buffer")
        return buffers[name]

    # Walking the tree.

    def named_children(self) -> Iterator[tuple[str, Layer]]:
        return members([("", self)], "_sub_layers", True)

    def named_sublayers(
        self, prefix: str = "", include_self: bool = False, *, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Layer]]:
        named = walk(self, "_sub_layers", prefix)[0 if include_self else 1 :]
        return iter(distinct(named) if remove_duplicate else named)

    def named_parameters(
        self, prefix: str = "", include_sublayers: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        layers = walk(self, "_sub_layers", prefix, include_sublayers)
        return members(layers, "_parameters", remove_duplicate)

    def named_buffers(
        self, prefix: str = "", include_sublayers: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        layers = walk(self, "_sub_layers", prefix, include_sublayers)
        return members(layers, "_buffers", remove_duplicate)

    def children(self) -> Iterator[Layer]:
        return iter([child for _, child in self.named_children()])

    def sublayers(self, include_self: bool = False) -> list[Layer]:
        return [layer for _, layer in self.named_sublayers("", include_self)]

    def modules(self) -> Iterator[Layer]:
        return iter(self.sublayers(include_self=True))

    def parameters(self, include_sublayers: bool = True) -> list[Tensor]:
        return [parameter for _, parameter in self.named_parameters("", include_sublayers)]

    def buffers(self, include_sublayers: bool = True) -> list[Tensor]:
        return [buffer for _, buffer in self.named_buffers("", include_sublayers)]

    def apply(self, fn: Callable[[Layer], object]) -> Layer:
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    def train(self, mode: bool = True) -> Layer:
        if not isinstance(mode, bool):
            raise ValueError(f"train: the mode must be a bool, not {type(mode).__name__}")
        for _, layer in walk(self, "_sub_layers", ""):
            layer.training = mode
        return self

    def eval(self) -> Layer:
        return Layer.train(self, False)

    def to(self, device: Any = None, dtype: DType = None, blocking: bool | None = None) -> Layer:
        """As in Paddle, this converts every buffer, even of integers."""
        refuse("Layer.to", device=device is not None and "cpu" not in str(device))
        return self if dtype is None else _convert(self, dtype, self.parameters() + self.buffers())

    def astype(self, dtype: DType = None) -> Layer:
        """As in Paddle, this converts no parameter. It only changes what the layers say."""
        if dtype is None:
            raise ValueError("astype: there is no dtype None")
        return _convert(self, _tensor.dtype(dtype), [])

    def cpu(self) -> Layer:
        return self

    def clear_gradients(self, set_to_zero: bool = True) -> None:
        for parameter in self.parameters():
            if not parameter.stop_gradient:
                clear_gradient(parameter, set_to_zero)

    def zero_grad(self, set_to_none: bool = True) -> None:
        for parameter in self.parameters():
            clear_gradient(parameter, not set_to_none)

    def requires_grad_(self, requires_grad: bool = True) -> Layer:
        for parameter in self.parameters():
            parameter.stop_gradient = not requires_grad
        return self

    # State.

    def state_dict(
        self,
        destination: dict[str, Tensor] | None = None,
        include_sublayers: bool = True,
        structured_name_prefix: str = "",
        use_hook: bool = True,
        keep_vars: bool | None = None,
        *,
        prefix: str | None = None,
    ) -> dict[str, Tensor]:
        """With a `prefix`, as in PyTorch, the tensors are detached unless asked otherwise."""
        structured_name_prefix = prefix or structured_name_prefix
        keeps = prefix is None if keep_vars is None else keep_vars
        state = OrderedDict() if destination is None else destination
        for path, layer in walk(self, "_sub_layers", "", include_sublayers):
            transient = layer._non_persistable_buffer_names_set
            lasting = [each for each in layer._buffers.items() if each[0] not in transient]
            for name, tensor in [*layer._parameters.items(), *lasting]:
                if tensor is not None:
                    key = structured_name_prefix + joined(path, name)
                    state[key] = tensor if keeps else tensor.detach()
        return state

    def set_state_dict(
        self, state_dict: dict[str, Any], use_structured_name: bool = True
    ) -> tuple[list[str], list[str]]:
        """Returns the names that were missing or of another shape, and those not expected."""
        own, missing = Layer.state_dict(self), []
        if not use_structured_name:
            own = {tensor.name: tensor for tensor in own.values()}
        for name, tensor in own.items():
            value = None if state_dict.get(name) is None else to_tensor(state_dict[name])
            if value is not None and value.shape == tensor.shape:
                if value.dtype is not tensor.dtype:
                    raise AssertionError(f"{name} is {tensor.dtype}, and cannot take {value.dtype}")
                tensor.set_value(value)
                continue
            missing.append(name)
            if value is not None:
                import warnings

                warnings.warn(
                    f"{name} was not loaded: shape {value.shape} is not {tensor.shape}",
                    stacklevel=2,
                )
        return missing, [name for name in state_dict if name not in own or name in missing]

    set_dict = load_dict = set_state_dict

    def extra_repr(self) -> str:
        return ""

    def __repr__(self) -> str:
        lines = [f"({name}): {child!r}" for name, child in self._sub_layers.items()]
        body = "".join("\n" + line for line in lines).replace("\n", "\n  ")
        return f"{type(self).__name__}({self.extra_repr()}{body}" + ("\n)" if lines else ")")
