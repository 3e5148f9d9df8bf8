"""Calling a module with other weights."""

from __future__ import annotations

import _sotto

from torch._api import Any, Tensor


def _places(module: Any) -> dict[str, tuple[dict[str, Tensor], str]]:
    """For each name of a parameter or buffer, its table and its key there."""
    return {
        f"{prefix}.{key}" if prefix else key: (table, key)
        for prefix, part in module.named_modules(remove_duplicate=False)
        for table in (part._parameters, part._buffers)
        for key in table
    }


def functional_call(
    module: Any,
    parameter_and_buffer_dicts: Any,
    args: Any = None,
    kwargs: dict[str, Any] | None = None,
    *,
    tie_weights: bool = True,
    strict: bool = False,
) -> Any:
    dicts = parameter_and_buffer_dicts
    dicts = [dicts] if isinstance(dicts, dict) else dicts
    given = {name: tensor for each in dicts for name, tensor in each.items()}
    if len(given) < sum([len(each) for each in dicts]):
        raise ValueError("functional_call: a name is in several of the dicts")
    places = _places(module)
    old = {name: table[key] for name, (table, key) in places.items()}
    if strangers := [name for name in given if name not in places]:
        complaint = f"functional_call with {strangers}, which are no parameters or buffers"
        raise RuntimeError(complaint) if strict else _sotto.unsupported(complaint)
    new = dict(given)
    for name in given if tie_weights else ():
        for twin in [twin for twin in old if old[twin] is old[name] and old[name] is not None]:
            if new.setdefault(twin, given[name]) is not given[name]:
                raise ValueError(
                    f"functional_call: {name} and {twin} are tied, but are given apart"
                )
    if strict and (missing := [name for name in old if name not in new and old[name] is not None]):
        raise RuntimeError(f"functional_call: {missing} are not given")
    try:
        for name, (table, key) in places.items():
            table[key] = new.get(name, table[key])
        return module(
            *(() if args is None else args if isinstance(args, tuple) else [args]), **kwargs or {}
        )
    finally:
        left = {name: table[key] for name, (table, key) in places.items()}
        for name, (table, key) in places.items():
            if name in new:
                table[key] = old[name]
            if name in given and isinstance(parameter_and_buffer_dicts, dict):
                parameter_and_buffer_dicts[name] = left[name]  # the module may have replaced it
