"""Adding and removing a module's hooks, and the call that runs them."""

from __future__ import annotations

from _training.layers import after_hooks, before_hooks, listed_hooks

from torch._api import Any, Callable
from torch.utils.hooks import RemovableHandle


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


def call_with_hooks(module: Any, owners: list[Any], args: Any, kwargs: dict[str, Any]) -> Any:
    """Runs the hooks of each of `owners`. Those marked so run even if something fails first."""
    result, done = None, []
    try:
        for owner in owners:
            args, kwargs = before_hooks(module, listed_hooks(owner, "before"), args, kwargs)
        result = module.forward(*args, **kwargs)
        for each in [each for owner in owners for each in listed_hooks(owner, "after")]:
            done.append(each[0])
            result = after_hooks(module, [each], args, kwargs, result)
        return result
    except Exception:
        for owner in owners:
            always = [key for key in owner._forward_hooks_always_called if key not in done]
            hooks = [each for each in listed_hooks(owner, "after") if each[0] in always]
            result = after_hooks(module, hooks, args, kwargs, result)
        raise
