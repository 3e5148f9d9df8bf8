"""What all optimizers share: groups of parameters, their state, and hooks."""

from __future__ import annotations

from collections import OrderedDict, defaultdict

import _tensor
from _composites import converted
from _training.grad_mode import set_grad_enabled

from torch._api import Any, Tensor

ParamsT = StateDict = Any


class _Required:
    def __repr__(self) -> str:
        return "<required parameter>"


required = _Required()


def _with_hooks(step: Any) -> Any:
    import functools

    @functools.wraps(step)
    def hooked(*args: Any, **kwargs: Any) -> Any:
        self = args[0]
        for hook in self._hooks_for("step_pre"):
            args, kwargs = hook(self, args, kwargs) or (args, kwargs)
        result = step(*args, **kwargs)
        for hook in self._hooks_for("step_post"):
            hook(self, args, kwargs)
        return result

    return hooked


def _registrar(moment: str) -> Any:
    def register(self: Any, hook: Any, prepend: bool = False) -> Any:
        from torch.utils.hooks import register as add_hook

        if moment.startswith("step") and "_has_hooked_step" not in vars(type(self)):
            type(self).step, type(self)._has_hooked_step = _with_hooks(type(self).step), True
        hooks = vars(self).setdefault(f"_optimizer_{moment}_hooks", OrderedDict())
        return add_hook(hooks, hook, prepend)

    return register


def _suited(value: Any, param: Tensor, key: Any = None) -> Any:
    """A part of a saved state, with its tensors in the parameter's dtype."""
    if isinstance(value, Tensor):
        keeps_dtype = key == "step" or not param.dtype.is_floating_point
        return value if keeps_dtype else converted(value, param.dtype)
    if isinstance(value, dict):
        return {name: _suited(part, param, name) for name, part in value.items()}
    if isinstance(value, (list, tuple)):
        return type(value)([_suited(part, param) for part in value])
    return value


class Optimizer:
    def __init__(self, params: Any, defaults: dict[str, Any]) -> None:
        if isinstance(params, Tensor):
            raise TypeError("an optimizer takes an iterable of tensors or of dicts, not a tensor")
        self.defaults = defaults
        self.state: Any = defaultdict(dict)
        self.param_groups: list[dict[str, Any]] = []
        if not (given := list(params)):
            raise ValueError("optimizer got an empty parameter list")
        for group in given if isinstance(given[0], dict) else [{"params": given}]:
            self.add_param_group(group)

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        if not isinstance(param_group, dict) or isinstance(param_group["params"], set):
            raise TypeError("a group is a dict, whose parameters are in order and so not in a set")
        given = param_group["params"]
        given = [given] if isinstance(given, Tensor) else list(given)
        names = [each[0] for each in given if isinstance(each, tuple)]
        params = param_group["params"] = [it[1] if isinstance(it, tuple) else it for it in given]
        if names:
            param_group["param_names"] = names
        are_named = {"param_names" in group for group in [*self.param_groups, param_group]}
        if len(names) not in (0, len(params)) or len(are_named) > 1:
            raise ValueError("either all of an optimizer's parameters have names, or none")
        for param in params:
            if not isinstance(param, Tensor):
                raise TypeError(f"an optimizer trains tensors, not a {type(param).__name__}")
            if not (param.is_leaf or param.retains_grad or self.defaults.get("differentiable")):
                raise ValueError("can't optimize a non-leaf Tensor")
        for option, value in self.defaults.items():
            if param_group.setdefault(option, value) is required:
                raise ValueError(f"a group of parameters lacks the option '{option}'")
        if set(params) & set(_parameters(self.param_groups)):
            raise ValueError("some parameters appear in more than one parameter group")
        self.param_groups.append(param_group)

    def step(self, closure: Any = None) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no step method")

    def zero_grad(self, set_to_none: bool = True) -> None:
        for param in _parameters(self.param_groups):
            if set_to_none:
                param.grad = None
            elif (grad := param.grad) is not None:
                _tensor.write(grad.detach_(), _tensor.fill(grad.shape, grad.dtype, 0))

    def _accelerator_graph_capture_health_check(self) -> None:
        """There is no accelerator."""

    _cuda_graph_capture_health_check = _accelerator_graph_capture_health_check

    def _hooks_for(self, moment: str) -> list[Any]:
        return list(getattr(self, f"_optimizer_{moment}_hooks", {}).values())

    register_step_pre_hook = _registrar("step_pre")
    register_step_post_hook = _registrar("step_post")
    register_state_dict_pre_hook = _registrar("state_dict_pre")
    register_state_dict_post_hook = _registrar("state_dict_post")
    register_load_state_dict_pre_hook = _registrar("load_state_dict_pre")
    register_load_state_dict_post_hook = _registrar("load_state_dict_post")

    def state_dict(self) -> dict[str, Any]:
        """A parameter goes by its place among those of all groups."""
        for hook in self._hooks_for("state_dict_pre"):
            hook(self)
        places = {param: at for at, param in enumerate(_parameters(self.param_groups))}
        state = {places[k] if isinstance(k, Tensor) else k: v for k, v in self.state.items()}
        groups = [
            {key: value for key, value in group.items() if key != "params"}
            | {"params": [places[param] for param in group["params"]]}
            for group in self.param_groups
        ]
        saved = {"state": state, "param_groups": groups}
        for hook in self._hooks_for("state_dict_post"):
            saved = saved if (changed := hook(self, saved)) is None else changed
        return saved

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        from copy import deepcopy

        saved = state_dict.copy()
        for hook in self._hooks_for("load_state_dict_pre"):
            saved = saved if (changed := hook(self, saved)) is None else changed
        groups = deepcopy(saved["param_groups"])
        theirs, ours = [[len(it["params"]) for it in side] for side in (groups, self.param_groups)]
        if theirs != ours:
            raise ValueError(f"the state has groups of {theirs} parameters, and not of {ours}")
        params = dict(zip(_parameters(groups), _parameters(self.param_groups), strict=True))
        state: Any = defaultdict(dict)
        for key, value in saved["state"].items():
            state[params.get(key, key)] = _suited(value, params[key]) if key in params else value
        for group, own in zip(groups, self.param_groups, strict=True):
            group["params"] = own["params"]
            if "param_names" in own:
                group.setdefault("param_names", own["param_names"])
        self.__setstate__({"state": state, "param_groups": groups})
        for hook in self._hooks_for("load_state_dict_post"):
            hook(self)

    def __getstate__(self) -> dict[str, Any]:
        return {"defaults": self.defaults, "state": self.state, "param_groups": self.param_groups}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.defaults.setdefault("differentiable", False)

    def __repr__(self) -> str:
        lines = [
            f"\nParameter Group {place}\n"
            + "".join([f"    {key}: {group[key]}\n" for key in sorted(group) if key != "params"])
            for place, group in enumerate(self.param_groups)
        ]
        return f"{type(self).__name__} ({''.join(lines)})"


def _parameters(groups: list[dict[str, Any]]) -> list[Any]:
    return [param for group in groups for param in group["params"]]


# Other packages' optimizers call these.


def _default_to_fused_or_foreach(params: Any, differentiable: bool, use_fused: bool = False) -> Any:
    return False, False


def _get_value(x: Any) -> Any:
    return x.item() if isinstance(x, Tensor) else x


def _use_grad_for_differentiable(step: Any) -> Any:
    import functools

    @functools.wraps(step)
    def call(self: Any, *args: Any, **kwargs: Any) -> Any:
        with set_grad_enabled(self.defaults["differentiable"]):
            return step(self, *args, **kwargs)

    return call
