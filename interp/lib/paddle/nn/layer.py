"""`Layer`: a tree of parameters, buffers and sublayers, with a `forward`.

Members are ordinary attributes, so reading one costs a trace a single guard. `__setattr__` also
lists each under its kind, which is what the methods that walk the tree follow.
"""

from __future__ import annotations

import _tensor

from paddle._api import Any, Callable, DType, Iterator, Name, Shape, Tensor, refuse
from paddle.framework import Parameter, unique_name
from paddle.nn.initializer import create_parameter
from paddle.tensor.creation import to_tensor


class HookRemoveHelper:
    """A hook, and the handle that removes it."""

    def __init__(self, layer: Layer, hook: Any, is_before: bool, with_kwargs: bool) -> None:
        self.layer, self.hook = layer, hook
        self.is_before, self.with_kwargs = is_before, with_kwargs

    def remove(self) -> None:
        self.layer._hooks = [each for each in self.layer._hooks or () if each is not self] or None


def _snake_case(name: str) -> str:
    """`BatchNorm2D` gives `batch_norm2d`, as it does in Paddle."""
    letters = []
    for before, letter, after in zip(" " + name, name, name[1:] + " ", strict=False):
        if letter.isupper() and before != " " and (before.islower() or after.islower()):
            letters.append("_")
        letters.append(letter.lower())
    return "".join(letters)


def _joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def _distinct(named: list[tuple[str, Any]]) -> list[tuple[str, Any]]:
    """The first name of each object. Tensors and layers hash by identity."""
    first: dict[Any, str] = {}
    for name, member in named:
        first.setdefault(member, name)
    return [(name, member) for member, name in first.items()]


def _converted_member(old: Tensor, dtype: DType) -> Tensor:
    new = _tensor.cast(old.detach(), dtype)
    if isinstance(old, Parameter):
        new = Parameter(new)
        for key, value in vars(old).items():
            setattr(new, key, value)
    new.stop_gradient = old.stop_gradient
    return new


class Layer:
    _hooks: list[HookRemoveHelper] | None
    _full_name: str | None

    def __init__(self, name_scope: Name = None, dtype: DType = None) -> None:
        vars(self).update(
            training=True,
            _dtype=dtype,
            _parameters={},
            _buffers={},
            _sub_layers={},
            _transient_buffers={},
            _hooks=None,  # a call that finds None here needs no other guard
            _name_scope=name_scope,
            _full_name=None,
        )

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no forward method")

    def __call__(self, *inputs: Any, **kwargs: Any) -> Any:
        if self._hooks is None:
            return self.forward(*inputs, **kwargs)
        for each in [each for each in self._hooks if each.is_before]:
            changed = each.hook(self, inputs, *([kwargs] if each.with_kwargs else []))
            if changed is not None and each.with_kwargs:
                inputs, kwargs = changed
            elif changed is not None:
                inputs = changed if isinstance(changed, tuple) else (changed,)
        result = self.forward(*inputs, **kwargs)
        for each in [each for each in self._hooks or () if not each.is_before]:
            changed = each.hook(self, inputs, *([kwargs] if each.with_kwargs else []), result)
            result = result if changed is None else changed
        return result

    def _add_hook(self, handle: HookRemoveHelper, prepend: bool) -> HookRemoveHelper:
        others = self._hooks or []
        self._hooks = [handle, *others] if prepend else [*others, handle]
        return handle

    def register_forward_pre_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> HookRemoveHelper:
        return self._add_hook(HookRemoveHelper(self, hook, True, with_kwargs), prepend)

    def register_forward_post_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> HookRemoveHelper:
        return self._add_hook(HookRemoveHelper(self, hook, False, with_kwargs), prepend)

    register_forward_hook = register_forward_post_hook

    def full_name(self) -> str:
        """Numbered when first needed, so that making a plain layer in a trace reads no counter."""
        if self._full_name is None:
            self._full_name = unique_name(self._name_scope or _snake_case(type(self).__name__))
        return self._full_name

    # Members.

    def _table_for(self, name: str, value: Any) -> dict[str, Any] | None:
        """Where the attribute belongs, if it is a member."""
        if isinstance(value, Parameter):
            return self._parameters
        if isinstance(value, Layer):
            return self._sub_layers
        for table in (self._parameters, self._sub_layers, self._buffers):
            if name not in table:
                continue
            if value is None or (table is self._buffers and isinstance(value, Tensor)):
                return table
            raise TypeError(f"member '{name}' cannot be replaced by {type(value).__name__}")
        if isinstance(value, Tensor):
            self._transient_buffers[name] = True
            return self._buffers
        return None

    def _list_member(self, name: str, value: Any, home: dict[str, Any] | None) -> None:
        for table in (self._parameters, self._sub_layers, self._buffers):
            if table is not home and name in table:
                del table[name]
        if home is not None:
            home[name] = value

    def __setattr__(self, name: str, value: Any) -> None:
        if "_parameters" not in vars(self):
            if isinstance(value, (Parameter, Layer)):
                raise ValueError(f"call super().__init__() before setting '{name}'")
        elif not isinstance(getattr(type(self), name, None), property):
            home = self._table_for(name, value)
            if home is not None:
                self._list_member(name, value, home)
        object.__setattr__(self, name, value)

    def __getattr__(self, name: str) -> Any:
        for table in ("_parameters", "_sub_layers", "_buffers"):  # a program may write to these
            if name in vars(self).get(table, ()):
                return vars(self)[table][name]
        raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")

    def __delattr__(self, name: str) -> None:
        object.__delattr__(self, name)
        self._list_member(name, None, None)

    def _add_member(self, name: str, value: Any, kind: type, home: dict[str, Any]) -> Any:
        if value is not None and not isinstance(value, kind):
            raise TypeError(f"'{name}' must be a {kind.__name__}, not {type(value).__name__}")
        self._list_member(name, value, home)
        object.__setattr__(self, name, value)
        return value

    def add_sublayer(self, name: str, sublayer: Layer) -> Layer:
        return self._add_member(name, sublayer, Layer, self._sub_layers)

    def add_parameter(self, name: str, parameter: Tensor) -> Tensor:
        return self._add_member(name, parameter, Parameter, self._parameters)

    def register_buffer(self, name: str, tensor: Tensor, persistable: bool = True) -> None:
        self._add_member(name, tensor, Tensor, self._buffers)
        self._transient_buffers[name] = not persistable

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
        return create_parameter(
            shape, dtype or self._dtype, name, attr, is_bias, default_initializer
        )

    def get_sublayer(self, target: str) -> Any:
        found = self
        for name in target.split(".") if target else ():
            found = getattr(found, name)
        return found

    get_parameter = get_buffer = get_sublayer

    # Walking the tree.

    def _walk(self, prefix: str, recurses: bool = True) -> list[tuple[str, Layer]]:
        found = [(prefix, self)]
        for name, child in self._sub_layers.items() if recurses else ():
            if child is not None:
                found += child._walk(_joined(prefix, name))
        return found

    def _members(self, table: str, prefix: str, recurses: bool, distinct: bool) -> Iterator[Any]:
        named = [
            (_joined(path, name), member)
            for path, layer in self._walk(prefix, recurses)
            for name, member in getattr(layer, table).items()
            if member is not None
        ]
        return iter(_distinct(named) if distinct else named)

    def named_children(self) -> Iterator[tuple[str, Layer]]:
        return self._members("_sub_layers", "", False, True)

    def named_sublayers(
        self, prefix: str = "", include_self: bool = False, *, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Layer]]:
        named = self._walk(prefix)[0 if include_self else 1 :]
        return iter(_distinct(named) if remove_duplicate else named)

    def named_parameters(
        self, prefix: str = "", include_sublayers: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        return self._members("_parameters", prefix, include_sublayers, remove_duplicate)

    def named_buffers(
        self, prefix: str = "", include_sublayers: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        return self._members("_buffers", prefix, include_sublayers, remove_duplicate)

    def children(self) -> Iterator[Layer]:
        return iter([child for _, child in self.named_children()])

    def sublayers(self, include_self: bool = False) -> list[Layer]:
        return [layer for _, layer in self.named_sublayers("", include_self)]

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
        for _, layer in self._walk(""):
            layer.training = mode
        return self

    def eval(self) -> Layer:
        return Layer.train(self, False)

    def to(self, device: Any = None, dtype: DType = None, blocking: bool | None = None) -> Layer:
        """A tensor keeps its dtype for life, so converted members are new objects."""
        refuse("Layer.to", device=device is not None and "cpu" not in str(device))
        if dtype is None:
            return self
        dtype = _tensor.dtype(dtype)
        replacements: dict[Tensor, Tensor] = {}  # what was shared stays shared
        for layer in self.sublayers(include_self=True):
            layer._dtype = dtype
            for name, old in [*layer._parameters.items(), *layer._buffers.items()]:
                if old is not None and old.dtype.is_floating_point and old.dtype is not dtype:
                    if old not in replacements:
                        replacements[old] = _converted_member(old, dtype)
                    setattr(layer, name, replacements[old])
        return self

    def astype(self, dtype: DType = None) -> Layer:
        return self.to(dtype=dtype)

    def cpu(self) -> Layer:
        return self

    def clear_gradients(self, set_to_zero: bool = True) -> None:
        for parameter in self.parameters():
            parameter.clear_gradient(set_to_zero)

    # State.

    def state_dict(
        self,
        destination: dict[str, Tensor] | None = None,
        include_sublayers: bool = True,
        structured_name_prefix: str = "",
    ) -> dict[str, Tensor]:
        state = {} if destination is None else destination
        for path, layer in self._walk("", include_sublayers):
            lasting = [b for b in layer._buffers.items() if not layer._transient_buffers.get(b[0])]
            for name, tensor in [*layer._parameters.items(), *lasting]:
                if tensor is not None:
                    state[structured_name_prefix + _joined(path, name)] = tensor
        return state

    def set_state_dict(
        self, state_dict: dict[str, Any], use_structured_name: bool = True
    ) -> tuple[list[str], list[str]]:
        """Returns the names that were missing or of another shape, and those not expected."""
        refuse("Layer.set_state_dict", use_structured_name=not use_structured_name)
        own, missing = self.state_dict(), []
        for name, tensor in own.items():
            value = to_tensor(state_dict[name], tensor.dtype) if name in state_dict else None
            if value is not None and value.shape == tensor.shape:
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


class FunctionLayer(Layer):
    """A function as a layer. Its arguments are those that `compute` takes after the tensors."""

    compute: Callable[..., Any]

    def __init__(self, *options: Any, **named_options: Any) -> None:
        super().__init__()
        if any([name not in self.compute.__code__.co_varnames for name in named_options]):
            from _names.keywords import check_constructor

            check_constructor(FunctionLayer.__init__, type(self), [*named_options])
        self._options = (options, named_options) if options or named_options else None

    def _apply_to(self, *tensors: Tensor) -> Any:
        if self._options is None:  # which costs one guard, not four
            return self.compute(*tensors)
        options, named_options = self._options
        return self.compute(*tensors, *options, **named_options)

    def forward(self, x: Tensor) -> Any:
        return self._apply_to(x)
