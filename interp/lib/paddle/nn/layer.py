"""`Layer`: a tree of parameters, buffers and sublayers, with a `forward`.

Members are ordinary attributes, so reading one costs a trace a single guard. `__setattr__` also
lists each under its kind, which is what the methods that walk the tree follow.
"""

from __future__ import annotations

import _tensor

from paddle._api import Any, Callable, DType, Iterator, Name, Shape, Tensor
from paddle.framework import Parameter
from paddle.nn.initializer import create_parameter

# Methods of Paddle's layers that these do not have.
_LACKING = """astype bfloat16 cpu create_tensor create_variable cuda double float float16 full_name
    get_buffer get_parameter get_sublayer get_submodule half load_state_dict modules named_modules
    register_forward_hook register_module register_parameter register_state_dict_hook
    requires_grad_ to to_static_state_dict zero_grad"""


class HookRemoveHelper:
    def __init__(self, hooks: list[Any], entry: Any) -> None:
        self._hooks, self._entry = hooks, entry

    def remove(self) -> None:
        self._hooks[:] = [entry for entry in self._hooks if entry is not self._entry]


def _add_hook(hooks: list[Any], entry: Any, prepend: bool) -> HookRemoveHelper:
    hooks.insert(0 if prepend else len(hooks), entry)
    return HookRemoveHelper(hooks, entry)


def _joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def _distinct(named: list[tuple[str, Any]]) -> list[tuple[str, Any]]:
    """The first name of each object. Tensors and layers hash by identity."""
    first: dict[Any, str] = {}
    for name, member in named:
        first.setdefault(member, name)
    return [(name, member) for member, name in first.items()]


class Layer:
    def __init__(self, name_scope: Name = None, dtype: DType = None) -> None:
        vars(self).update(
            training=True,
            _dtype=dtype,
            _parameters={},
            _buffers={},
            _sub_layers={},
            _transient_buffers={},
            _pre_hooks=[],
            _post_hooks=[],
        )

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no forward method")

    def __call__(self, *inputs: Any, **kwargs: Any) -> Any:
        if not self._pre_hooks and not self._post_hooks:
            return self.forward(*inputs, **kwargs)
        for hook, with_kwargs in list(self._pre_hooks):
            changed = hook(self, inputs, kwargs) if with_kwargs else hook(self, inputs)
            if changed is not None and with_kwargs:
                inputs, kwargs = changed
            elif changed is not None:
                inputs = changed if isinstance(changed, tuple) else (changed,)
        result = self.forward(*inputs, **kwargs)
        for hook, with_kwargs in list(self._post_hooks):
            changed = hook(self, inputs, *([kwargs] if with_kwargs else []), result)
            result = result if changed is None else changed
        return result

    def register_forward_pre_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> HookRemoveHelper:
        return _add_hook(self._pre_hooks, (hook, with_kwargs), prepend)

    def register_forward_post_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> HookRemoveHelper:
        return _add_hook(self._post_hooks, (hook, with_kwargs), prepend)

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
        if name in _LACKING.split():
            _tensor.lack_attribute(f"paddle.nn.Layer.{name}")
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
        return create_parameter(
            shape, dtype or self._dtype, None, attr, is_bias, default_initializer
        )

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

    def _set_training(self, training: bool) -> Layer:
        for _, layer in self._walk(""):
            layer.training = training
        return self

    def train(self) -> Layer:
        return self._set_training(True)

    def eval(self) -> Layer:
        return self._set_training(False)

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

    def set_state_dict(self, state_dict: dict[str, Any]) -> tuple[list[str], list[str]]:
        """Returns the names that were missing, and those that were not expected."""
        own = self.state_dict()
        for name, tensor in own.items():
            if name in state_dict:
                tensor.set_value(_tensor.from_data(state_dict[name], tensor.dtype))
        missing = [name for name in own if name not in state_dict]
        return missing, [name for name in state_dict if name not in own]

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
        self._options, self._named_options = options, named_options

    def forward(self, x: Tensor) -> Any:
        return self.compute(x, *self._options, **self._named_options)
