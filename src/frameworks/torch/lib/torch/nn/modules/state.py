"""The methods by which a module saves and loads its tensors."""

from __future__ import annotations

from collections import OrderedDict, namedtuple

import _tensor
from _composites import converted

from torch._api import Any, Tensor
from torch.nn.parameter import Parameter

_EXTRA_STATE_KEY_SUFFIX = "_extra_state"


class _IncompatibleKeys(namedtuple("_IncompatibleKeys", "missing_keys unexpected_keys")):
    def __repr__(self) -> str:
        return super().__repr__() if any(self) else "<All keys matched successfully>"


class WithoutModule:
    """A hook that does not want its first argument."""

    def __init__(self, hook: Any) -> None:
        self.hook = hook

    def __call__(self, module: Any, *args: Any) -> Any:
        return self.hook(*args)


def no_extra_state(self: Any, *state: Any) -> Any:
    raise RuntimeError(f"{type(self).__name__} has no extra state")


def _hooks(module: Any, name: str) -> list[Any]:
    return list((module._hook_tables or {}).get(name, {}).values())


def _saved(module: Any) -> dict[str, Tensor]:
    own, omitted = {**module._parameters, **module._buffers}, module._non_persistent_buffers_set
    return {
        name: tensor
        for name, tensor in own.items()
        if tensor is not None and (name not in omitted or name not in module._buffers)
    }


def save_own(self: Any, destination: Any, prefix: str, keep_vars: bool) -> None:
    for name, tensor in _saved(self).items():
        destination[prefix + name] = tensor if keep_vars else tensor.detach()
    if type(self).get_extra_state is not no_extra_state:
        destination[prefix + _EXTRA_STATE_KEY_SUFFIX] = self.get_extra_state()


def state_dict(
    self: Any, destination: Any = None, prefix: str = "", keep_vars: bool = False
) -> Any:
    if destination is None:
        destination = OrderedDict()
        destination._metadata = OrderedDict()
    about = {"version": self._version}
    if hasattr(destination, "_metadata"):
        destination._metadata[prefix[:-1]] = about
    for hook in _hooks(self, "before saving"):
        hook(self, prefix, keep_vars)
    self._save_to_state_dict(destination, prefix, keep_vars)
    for name, child in self._modules.items():
        if child is not None:
            child.state_dict(
                destination=destination, prefix=f"{prefix}{name}.", keep_vars=keep_vars
            )
    for hook in _hooks(self, "after saving"):
        changed = hook(self, destination, prefix, about)
        destination = destination if changed is None else changed
    return destination


def _load_tensor(module: Any, name: str, own: Tensor, given: Any, assigns: bool) -> str | None:
    """Says what is wrong, if anything is."""
    if not isinstance(given, Tensor):
        return f"expected a tensor, not {type(given).__name__}"
    if own.ndim == 0 and given.shape == (1,):
        given = given[0]
    if own.shape != given.shape:
        return f"size mismatch: it is {given.shape} in the checkpoint, but {own.shape} in the model"
    if not assigns:
        _tensor.write(own.detach(), converted(given.detach(), own.dtype))
        return None
    if isinstance(own, Parameter):
        given = given if isinstance(given, Parameter) else Parameter(given, False)
        given.requires_grad = own.requires_grad
    setattr(module, name, given)
    return None


def load_own(
    self: Any,
    state_dict: dict[str, Any],
    prefix: str,
    local_metadata: dict[str, Any],
    strict: bool,
    missing_keys: list[str],
    unexpected_keys: list[str],
    error_msgs: list[str],
) -> None:
    reports = missing_keys, unexpected_keys, error_msgs
    for hook in _hooks(self, "before loading"):
        hook(self, state_dict, prefix, local_metadata, strict, *reports)
    own: dict[str, Any] = _saved(self)
    if type(self).set_extra_state is not no_extra_state:
        own[_EXTRA_STATE_KEY_SUFFIX] = None
    assigns = local_metadata.get("assign_to_params_buffers", False)
    for name, tensor in own.items():
        key = prefix + name
        if key not in state_dict:
            missing_keys += [key] if strict else []
        elif tensor is None:
            self.set_extra_state(state_dict[key])
        elif problem := _load_tensor(self, name, tensor, state_dict[key], assigns):
            error_msgs.append(f"{key}: {problem}")
    for key in state_dict if strict else ():
        first, dot, _ = key[len(prefix) :].partition(".")
        if key.startswith(prefix) and first not in (self._modules if dot else own):
            unexpected_keys.append(key)


def load_state_dict(
    self: Any, state_dict: Any, strict: bool = True, assign: bool = False
) -> _IncompatibleKeys:
    if not hasattr(state_dict, "keys"):
        raise TypeError(f"load_state_dict: expected a mapping, not {type(state_dict).__name__}")
    keys, metadata = _IncompatibleKeys([], []), getattr(state_dict, "_metadata", None) or {}
    errors: list[str] = []

    def load(module: Any, state: Any, prefix: str) -> None:
        about = {**metadata.get(prefix[:-1], {})}
        about.update({"assign_to_params_buffers": True} if assign else {})
        module._load_from_state_dict(state, prefix, about, True, *keys, errors)
        for name, child in module._modules.items():
            inner = f"{prefix}{name}."
            if child is not None:
                load(child, {key: state[key] for key in state if key.startswith(inner)}, inner)
        for hook in _hooks(module, "after loading"):
            hook(module, keys)

    whole = OrderedDict(state_dict)
    whole._metadata = metadata  # type: ignore[attr-defined]
    load(self, whole, "")
    for kind, names in [("Unexpected", keys[1]), ("Missing", keys[0])] if strict else ():
        if names:
            errors.insert(0, f"{kind} key(s) in state_dict: " + ", ".join(f'"{n}"' for n in names))
    if errors:
        raise RuntimeError(
            "\n\t".join([f"cannot load the state of {type(self).__name__}:", *errors])
        )
    return keys
