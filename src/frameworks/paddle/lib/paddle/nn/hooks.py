"""The hooks of a layer's calls. Most layers have none, so their tables are made on first use."""

from __future__ import annotations

from collections import OrderedDict

from paddle._api import Any, Callable

_last_id = [-1]


class HookRemoveHelper:
    def __init__(self, hooks: Any, *, extra_hook_dict: Any = None) -> None:
        extra = [] if extra_hook_dict is None else extra_hook_dict
        self._tables = [hooks, *(extra if isinstance(extra, list) else [extra])]
        self._hook_id = _last_id[0] = _last_id[0] + 1

    def remove(self) -> None:
        for table in self._tables:
            table.pop(self._hook_id, None)


def hook_table(name: str) -> Any:
    """The attribute for one of the tables in a layer's `_hooks`."""

    def write(layer: Any, table: Any) -> None:
        if layer._hooks is None:
            layer._hooks = {}
        layer._hooks[name] = table

    def read(layer: Any) -> Any:
        if layer._hooks is None or name not in layer._hooks:
            write(layer, OrderedDict())
        return layer._hooks[name]

    return property(read, write)


def register(
    hooks: Any, flags: Any, hook: Callable[..., Any], prepend: bool, with_kwargs: bool
) -> HookRemoveHelper:
    handle = HookRemoveHelper(hooks, extra_hook_dict=flags)
    hooks[handle._hook_id] = hook
    if with_kwargs:
        flags[handle._hook_id] = True
    if prepend:
        hooks.move_to_end(handle._hook_id, last=False)
    return handle


def _listed(layer: Any, name: str) -> list[tuple[Callable[..., Any], bool]]:
    """Each hook of a table, and whether it takes the call's keywords."""
    hooks = layer._hooks.get(name, {})
    flags = layer._hooks.get(f"{name} with kwargs", ())
    return [(hooks[key], key in flags) for key in hooks]


def call_with_hooks(layer: Any, inputs: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    for hook, with_kwargs in _listed(layer, "before"):
        changed = hook(layer, inputs, *([kwargs] if with_kwargs else []))
        if changed is not None and with_kwargs:
            inputs, kwargs = changed
        elif changed is not None:
            inputs = changed if isinstance(changed, tuple) else (changed,)
    result = layer.forward(*inputs, **kwargs)
    for hook, with_kwargs in _listed(layer, "after"):
        changed = hook(layer, inputs, *([kwargs] if with_kwargs else []), result)
        result = result if changed is None else changed
    return result
