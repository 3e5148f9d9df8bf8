"""The call that runs a module's hooks."""

from __future__ import annotations

from _training.layers import after_hooks, before_hooks, listed_hooks

from torch._api import Any


def _backward_tap(module: Any, owners: list[Any]) -> Any:
    kinds = "before backward", "after backward", "last step"
    hooks = [[it[1] for owner in owners for it in listed_hooks(owner, kind)] for kind in kinds]
    if not any(hooks):
        return None
    from torch.nn.modules.backward_hooks import Tap

    return Tap(module, *hooks)


def call_with_hooks(module: Any, owners: list[Any], args: Any, kwargs: dict[str, Any]) -> Any:
    """Runs the hooks of each of `owners`. Those marked so run even if something fails first."""
    result, done = None, []
    try:
        for owner in owners:
            args, kwargs = before_hooks(module, listed_hooks(owner, "before"), args, kwargs)
        tap = _backward_tap(module, owners)
        args = tap.inputs(args) if tap else args
        result = module.forward(*args, **kwargs)
        for each in [each for owner in owners for each in listed_hooks(owner, "after")]:
            done.append(each[0])
            result = after_hooks(module, [each], args, kwargs, result)
        return tap.outputs(result) if tap else result
    except Exception:
        for owner in owners:
            always = [key for key in owner._forward_hooks_always_called if key not in done]
            hooks = [each for each in listed_hooks(owner, "after") if each[0] in always]
            result = after_hooks(module, hooks, args, kwargs, result)
        raise
