"""Adding a hook to a table, and removing it."""

from __future__ import annotations

from torch._api import Any, Callable


class RemovableHandle:
    next_id = 0

    def __init__(self, hooks_dict: Any, *, extra_dict: Any = None) -> None:
        extra = [] if extra_dict is None else extra_dict
        self._tables = [hooks_dict, *(extra if isinstance(extra, list) else [extra])]
        self.id = RemovableHandle.next_id
        RemovableHandle.next_id += 1

    def remove(self) -> None:
        for table in self._tables:
            table.pop(self.id, None)

    def __enter__(self) -> RemovableHandle:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


def register(
    hooks: Any, hook: Callable[..., Any], prepend: bool = False, *flags: tuple[Any, bool]
) -> RemovableHandle:
    """Each flag is a table, and whether the hook is to be listed in it."""
    handle = RemovableHandle(hooks, extra_dict=[table for table, _ in flags])
    hooks[handle.id] = hook
    for table, is_set in flags:
        if is_set:
            table[handle.id] = True
    if prepend:
        hooks.move_to_end(handle.id, last=False)
    return handle
