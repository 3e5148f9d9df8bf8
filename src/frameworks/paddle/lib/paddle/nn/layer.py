"""`Layer`: a tree of parameters, buffers and sublayers, with a `forward`.

As in Paddle, a member is in one of the dicts `_parameters`, `_sub_layers` and `_buffers`, and
nowhere else, so a program may write to those.
"""

from __future__ import annotations

from collections import OrderedDict, namedtuple

import _sotto
import _tensor
from _training.layers import call_with_hooks, distinct, hook_table, members, walk

from paddle._api import Any, Callable, DType, Iterator, Name, Shape, Tensor, refuse
from paddle.framework import Parameter, declare_stem, next_number, unique_name
from paddle.nn.hooks import HookRemoveHelper, register
from paddle.nn.initializer import create_parameter
from paddle.nn.sparse import clear_gradient
from paddle.tensor.creation import to_tensor

_TABLES = ("_parameters", "_sub_layers", "_buffers")

_IncompatibleKeys = namedtuple("_IncompatibleKeys", "missing_keys unexpected_keys")


def _snake_case(name: str) -> str:
    """`BatchNorm2D` gives `batch_norm2d`, as it does in Paddle."""
    letters = []
    for before, letter, after in zip(" " + name, name, name[1:] + " ", strict=False):
        if letter.isupper() and before != " " and (before.islower() or after.islower()):
            letters.append("_")
        letters.append(letter.lower())
    return "".join(letters)


def _convert(layers: list[Layer], dtype: DType, tensors: list[Tensor]) -> None:
    """In place, so that an optimizer still holds the parameters."""
    for tensor in tensors:
        if tensor.dtype is not _tensor.dtype(dtype):
            tensor.data = _tensor.cast(tensor.detach(), dtype)
    for layer in layers:
        layer._dtype = dtype


def _convert_floats(root: Layer, dtype: DType, excluded: Any) -> Layer:
    """`excluded` has classes of layers, which keep their own members as they are."""
    if not isinstance(excluded, (type, list, tuple)):
        raise TypeError(f"excluded_layers must be a class or a list, not {type(excluded).__name__}")
    for layer in root.sublayers(include_self=True):
        if type(layer) not in ([excluded] if isinstance(excluded, type) else excluded):
            own = layer.parameters(False) + layer.buffers(False)
            _convert([layer], dtype, [each for each in own if each.dtype.is_floating_point])
    return root


def _state(
    layer: Layer,
    state: Any,
    prefix: str,
    *,
    recurses: bool,
    transient: bool,
    hooked: bool,
    attached: bool,
) -> Any:
    """Adds the layer's tensors to `state`. As in Paddle, only the root's hooks can replace it."""
    omitted = () if transient else layer._non_persistable_buffer_names_set
    buffers = [each for each in layer._buffers.items() if each[0] not in omitted]
    for name, tensor in [*layer._parameters.items(), *buffers]:
        if tensor is not None:
            state[prefix + name] = tensor if attached else tensor.detach()
    for name, child in layer._sub_layers.items() if recurses else ():
        if child is not None:
            options = {"transient": transient, "hooked": hooked, "attached": attached}
            _state(child, state, f"{prefix}{name}.", recurses=True, **options)
    for hook in layer._state_dict_hooks.values() if hooked and layer._hook_tables else ():
        changed = hook(state)
        state = state if changed is None else changed
    return state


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
    _hook_tables: dict[str, Any] | None
    _name_parts: tuple[object, ...]

    _forward_pre_hooks = hook_table("before")
    _forward_post_hooks = hook_table("after")
    _forward_pre_hooks_with_kwargs_flag = hook_table("before with kwargs")
    _forward_post_hooks_with_kwargs_flag = hook_table("after with kwargs")
    _state_dict_hooks = hook_table("state")

    _modules = property(lambda self: self._sub_layers)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        declare_stem(_snake_case(cls.__name__))
        if "_build_once" in vars(cls):
            cls.__call__ = _refuse_building  # type: ignore[method-assign]

    def __init__(self, name_scope: Name = None, dtype: DType = "float32") -> None:
        stem = name_scope or _snake_case(type(self).__name__)
        vars(self).update(
            training=True,
            _dtype=dtype,
            _parameters={},
            _buffers={},
            _sub_layers={},
            _non_persistable_buffer_names_set=set(),
            _hook_tables=None,  # a call that finds None here needs no other guard
            _name_parts=(stem, next_number(stem)),
        )

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no forward method")

    def __call__(self, *inputs: Any, **kwargs: Any) -> Any:
        if self._hook_tables is None:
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

    def register_state_dict_hook(self, hook: Callable[..., Any]) -> HookRemoveHelper:
        return register(self._state_dict_hooks, {}, hook, False, False)

    @property
    def _full_name(self) -> str:
        """Spelt out only now, as that pins the number in a trace."""
        return "_".join(map(str, self._name_parts))

    @_full_name.setter
    def _full_name(self, name: str) -> None:
        self._name_parts = (name,)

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

    def add_module(self, name: str, module: Layer) -> None:
        self.add_sublayer(name, module)

    register_module = add_module

    def register_parameter(self, name: str, param: Tensor) -> None:
        self.add_parameter(name, param)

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

    def set_sublayer(self, target: str, layer: Layer, strict: bool = False) -> None:
        """With `strict`, it only replaces one that is there."""
        if not target or not isinstance(layer, Layer):
            raise ValueError(f"cannot put a {type(layer).__name__} at {target!r}")
        path, _, name = target.rpartition(".")
        parent = self.get_sublayer(path)
        if strict or hasattr(parent, name):
            _member(parent, name, Layer)
        setattr(parent, name, layer)

    get_submodule, set_submodule = get_sublayer, set_sublayer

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
        self,
        prefix: str = "",
        include_self: bool = False,
        layers_set: set[Layer] | None = None,
        remove_duplicate: bool = True,
    ) -> Iterator[tuple[str, Layer]]:
        named = walk(self, "_sub_layers", prefix)[0 if include_self else 1 :]
        if layers_set is not None:
            named = [each for each in named if each[1] not in layers_set]
            layers_set.update([layer for _, layer in named] if remove_duplicate else ())
        return iter(distinct(named) if remove_duplicate else named)

    def named_modules(
        self, memo: set[Layer] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Layer]]:
        return self.named_sublayers(prefix, True, memo, remove_duplicate)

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

    def to(
        self,
        device: Any = None,
        dtype: DType = None,
        blocking: bool | None = None,
        non_blocking: bool | None = None,
    ) -> Layer:
        """As in Paddle, this converts every buffer, even of integers."""
        refuse("Layer.to", device=device is not None and "cpu" not in str(device))
        if dtype is not None:
            _convert(self.sublayers(include_self=True), dtype, self.parameters() + self.buffers())
        return self

    def type(self, dst_type: DType) -> Layer:
        return Layer.to(self, dtype=_tensor.dtype(dst_type))

    def double(self) -> Layer:
        return self.type("float64")

    def half(self) -> Layer:
        return self.type("float16")

    def float(self, excluded_layers: Any = None) -> Layer:
        return _convert_floats(self, _tensor.dtype("float32"), excluded_layers or ())

    def bfloat16(self, excluded_layers: Any = None) -> Layer:
        from paddle.nn import BatchNorm

        excluded = BatchNorm if excluded_layers is None else excluded_layers
        return _convert_floats(self, _tensor.dtype("bfloat16"), excluded)

    def float16(self, excluded_layers: Any = None) -> Layer:
        """As on Paddle's CPU, this converts nothing. `half` does."""
        return self

    def astype(self, dtype: DType = None) -> Layer:
        """As in Paddle, this converts no parameter. It only changes what the layers say."""
        if dtype is None:
            raise ValueError("astype: there is no dtype None")
        _convert(self.sublayers(include_self=True), _tensor.dtype(dtype), [])
        return self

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
        if isinstance(include_sublayers, str):  # PyTorch's order: the prefix, and `keep_vars`
            keeps = bool(structured_name_prefix or keep_vars)
            return Layer.state_dict(self, destination, prefix=include_sublayers, keep_vars=keeps)
        return _state(
            self,
            OrderedDict() if destination is None else destination,
            prefix or structured_name_prefix,
            recurses=include_sublayers,
            transient=False,
            hooked=use_hook,
            attached=prefix is None if keep_vars is None else keep_vars,
        )

    def to_static_state_dict(
        self,
        destination: dict[str, Tensor] | None = None,
        include_sublayers: bool = True,
        structured_name_prefix: str = "",
        use_hook: bool = True,
        keep_vars: bool = True,
    ) -> dict[str, Tensor]:
        """Has the buffers that do not persist too."""
        state = OrderedDict() if destination is None else destination
        options = {"recurses": include_sublayers, "hooked": use_hook, "attached": keep_vars}
        return _state(self, state, structured_name_prefix, transient=True, **options)

    def set_state_dict(
        self, state_dict: dict[str, Any], use_structured_name: bool = True
    ) -> tuple[list[str], list[str]]:
        """Returns the names that were missing or of another shape, and those not expected."""
        own, missing = Layer.state_dict(self, use_hook=False), []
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

    def load_state_dict(
        self, state_dict: dict[str, Any], strict: bool = True, assign: bool = False
    ) -> _IncompatibleKeys:
        """As in Paddle, the values are copied whatever `assign` says."""
        missing, unexpected = self.set_state_dict(state_dict, use_structured_name=True)
        if strict and (missing or unexpected):
            raise RuntimeError(f"load_state_dict: missing {missing}, and unexpected {unexpected}")
        return _IncompatibleKeys(missing, unexpected)

    def extra_repr(self) -> str:
        return ""

    def __repr__(self) -> str:
        lines = [f"({name}): {child!r}" for name, child in self._sub_layers.items()]
        body = "".join("\n" + line for line in lines).replace("\n", "\n  ")
        return f"{type(self).__name__}({self.extra_repr()}{body}" + ("\n)" if lines else ")")
