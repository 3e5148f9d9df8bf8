"""Adding and removing the hooks of a layer's calls."""

from __future__ import annotations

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
