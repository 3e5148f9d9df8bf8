"""Walking a tree of layers, and calling one that has hooks."""

from __future__ import annotations

from collections import OrderedDict

from _composites import Any


def joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def distinct(named: list[tuple[str, Any]]) -> list[tuple[str, Any]]:
    """The first name of each object. Tensors and layers hash by identity."""
    first: dict[Any, str] = {}
    for name, member in named:
        first.setdefault(member, name)
    return [(name, member) for member, name in first.items()]


def walk(layer: Any, table: str, prefix: str, recurses: bool = True) -> list[tuple[str, Any]]:
    """Each layer with its path. The attribute `table` holds the children of a layer."""
    found = [(prefix, layer)]
    for name, child in getattr(layer, table).items() if recurses else ():
        if child is not None:
            found += walk(child, table, joined(prefix, name))
    return found


def members(layers: list[tuple[str, Any]], table: str, once_each: bool) -> Any:
    named = [
        (joined(path, name), member)
        for path, layer in layers
        for name, member in getattr(layer, table).items()
        if member is not None
    ]
    return iter(distinct(named) if once_each else named)


def hook_table(name: str) -> Any:
    """The attribute for one of a layer's `_hook_tables`, which is None until first use."""

    def write(layer: Any, table: Any) -> None:
        if layer._hook_tables is None:
            layer._hook_tables = {}
        layer._hook_tables[name] = table

    def read(layer: Any) -> Any:
        if layer._hook_tables is None or name not in layer._hook_tables:
            write(layer, OrderedDict())
        return layer._hook_tables[name]

    return property(read, write)


def listed_hooks(layer: Any, name: str) -> list[tuple[int, Any, bool]]:
    """Each hook of a table after its key, and whether it takes the call's keywords."""
    hooks = layer._hook_tables.get(name, {})
    flags = layer._hook_tables.get(f"{name} with kwargs", ())
    return [(key, hooks[key], key in flags) for key in hooks]


def before_hooks(layer: Any, hooks: Any, inputs: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    for _, hook, with_kwargs in hooks:
        changed = hook(layer, inputs, *([kwargs] if with_kwargs else []))
        if changed is not None and with_kwargs:
            inputs, kwargs = changed
        elif changed is not None:
            inputs = changed if isinstance(changed, tuple) else (changed,)
    return inputs, kwargs


def after_hooks(layer: Any, hooks: Any, inputs: Any, kwargs: dict[str, Any], result: Any) -> Any:
    for _, hook, with_kwargs in hooks:
        changed = hook(layer, inputs, *([kwargs] if with_kwargs else []), result)
        result = result if changed is None else changed
    return result


def call_with_hooks(layer: Any, inputs: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    inputs, kwargs = before_hooks(layer, listed_hooks(layer, "before"), inputs, kwargs)
    result = layer.forward(*inputs, **kwargs)
    return after_hooks(layer, listed_hooks(layer, "after"), inputs, kwargs, result)


def defaults_of(function: Any) -> dict[str, Any]:
    """For a layer that takes the options of a function."""
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    defaults = dict(zip(names[::-1], (function.__defaults__ or ())[::-1], strict=False))
    return defaults | (function.__kwdefaults__ or {})
