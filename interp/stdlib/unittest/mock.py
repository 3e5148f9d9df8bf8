"""Objects that record their calls, and patches that put them in place for a while."""

from __future__ import annotations

import builtins
from functools import update_wrapper

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class _Named:
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"sentinel.{self.name}"


class _Sentinels:
    def __getattr__(self, name: str) -> _Named:
        if name.startswith("__"):
            raise AttributeError(name)
        return vars(self).setdefault(name, _Named(name))


class _Anything:
    def __eq__(self, other: object) -> bool:
        return True

    def __repr__(self) -> str:
        return "<ANY>"


sentinel = _Sentinels()
DEFAULT: Any = sentinel.DEFAULT
ANY = _Anything()
_LIKE_ASSERT = ("assert", "assret", "asert", "aseert", "assrt")


class _Call(tuple):
    args = property(lambda self: self[0])
    kwargs = property(lambda self: self[1])

    def __repr__(self) -> str:
        shown = [*map(repr, self.args), *[f"{k}={v!r}" for k, v in self.kwargs.items()]]
        return f"call({', '.join(shown)})"


def call(*args: Any, **kwargs: Any) -> _Call:
    return _Call((args, kwargs))


def _is_exception(value: Any) -> bool:
    return issubclass(value if isinstance(value, type) else type(value), BaseException)


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class Mock:
    def __init__(
        self,
        spec: Any = None,
        side_effect: Any = None,
        return_value: Any = DEFAULT,
        wraps: Any = None,
        name: str | None = None,
        **attributes: Any,
    ) -> None:
        if "spec_set" in attributes:
            raise _sotto.unsupported("the `spec_set` option of Mock")
        vars(self)["_is_unsafe"] = attributes.pop("unsafe", False)
        names = spec if spec is None or isinstance(spec, (list, tuple)) else dir(spec)
        vars(self).update(_allowed=names, _wraps=wraps, _name=name or "mock", call_args_list=[])
        if names is not spec:
            vars(self)["_claimed_class"] = spec if isinstance(spec, type) else type(spec)
        self.side_effect = side_effect
        if return_value is not DEFAULT:
            self.return_value = return_value
        self.configure_mock(**attributes)

    __class__ = property(lambda self: vars(self).get("_claimed_class", type(self)))
    call_count = property(lambda self: len(self.call_args_list))
    called = property(lambda self: bool(self.call_args_list))
    call_args = property(lambda self: self.call_args_list[-1] if self.call_args_list else None)

    def configure_mock(self, **attributes: Any) -> None:
        for path in sorted(attributes, key=len):
            *steps, last = path.split(".")
            owner = self
            for step in steps:
                owner = getattr(owner, step)
            setattr(owner, last, attributes[path])

    def reset_mock(self) -> None:
        pending, seen = [self], []
        while pending:
            seen.append(mock := pending.pop())
            mock.call_args_list = []
            pending += [v for v in vars(mock).values() if isinstance(v, Mock) and v not in seen]

    def _child(self, name: str, **options: Any) -> Any:
        suffix = "()" if name == "return_value" else f".{name}"
        kind = MagicMock if issubclass(type(self), MagicMock) else Mock
        return vars(self).setdefault(name, kind(name=self._name + suffix, **options))

    def __getattr__(self, name: str) -> Any:
        if name == "return_value":
            return self._child(name)
        if name in ("mock_calls", "method_calls", "attach_mock", "mock_add_spec"):
            raise _sotto.unsupported(f"Mock.{name}")
        unlisted = self._allowed is not None and name not in self._allowed
        if unlisted or _is_special(name):
            raise AttributeError(f"Mock object has no attribute {name!r}")
        if name.startswith(_LIKE_ASSERT) and self._allowed is None and not self._is_unsafe:
            raise AttributeError(f"{name!r} is not a valid assertion. Use a spec if it is meant.")
        return self._child(name, wraps=None if self._wraps is None else getattr(self._wraps, name))

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "side_effect" and not (value is None or callable(value) or _is_exception(value)):
            value = iter(value)
        if _is_special(name) and callable(value) and not hasattr(type(self), name):
            raise _sotto.unsupported(f"giving a {type(self).__name__} the method {name}")
        vars(self)[name] = value

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        self.call_args_list.append(_Call((args, kwargs)))
        effect, result = self.side_effect, DEFAULT
        if effect is not None:
            if callable(effect) and not _is_exception(effect):
                result = effect(*args, **kwargs)
            elif _is_exception(result := effect if _is_exception(effect) else next(effect)):
                raise result
        if result is not DEFAULT:
            return result
        if self._wraps is not None and "return_value" not in vars(self):
            return self._wraps(*args, **kwargs)
        return self.return_value

    def _require(self, holds: bool, expectation: str) -> None:
        if not holds:
            raise AssertionError(
                f"Expected {self._name!r} to {expectation}. Calls: {self.call_args_list}."
            )

    def assert_called(self) -> None:
        self._require(self.called, "have been called")

    def assert_not_called(self) -> None:
        self._require(not self.called, "not have been called")

    def assert_called_once(self) -> None:
        self._require(self.call_count == 1, "have been called once")

    def assert_called_with(self, /, *args: Any, **kwargs: Any) -> None:
        expected = call(*args, **kwargs)
        self._require(expected == self.call_args, f"have last had {expected}")

    def assert_called_once_with(self, /, *args: Any, **kwargs: Any) -> None:
        self.assert_called_once()
        self.assert_called_with(*args, **kwargs)

    def assert_any_call(self, /, *args: Any, **kwargs: Any) -> None:
        self.assert_has_calls([call(*args, **kwargs)])

    def assert_has_calls(self, calls: list[_Call], any_order: bool = False) -> None:
        calls, made = list(calls), list(self.call_args_list)
        if not any_order:
            runs = [made[start : start + len(calls)] for start in range(len(made) + 1)]
            self._require(any(calls == run for run in runs), f"have had {calls}")
            return
        for expected in calls:
            self._require(expected in made, f"have had {expected}")
            made.remove(expected)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} name={self._name!r} id='{id(self)}'>"


def _special(name: str, result: Any = DEFAULT, convert: Any = None) -> Any:
    """A special method that is a child mock, so that it can be configured and inspected."""

    class Method:
        def __get__(self, mock: Any, owner: Any = None) -> Any:
            if mock is None:
                return self
            method: Any = vars(mock).get(name)
            if method is None:
                side_effect = convert and (lambda: convert(vars(mock)[name].return_value))
                method = mock._child(name, return_value=result, side_effect=side_effect)
            return method if isinstance(method, Mock) else _sotto.MethodType(method, mock)

        def __call__(self, mock: Any, /, *args: Any) -> Any:
            return self.__get__(mock)(*args)

    return Method()


class MagicMock(Mock):
    __bool__ = _special("__bool__", True)
    __contains__ = _special("__contains__", False)
    __delitem__ = _special("__delitem__")
    __enter__ = _special("__enter__")
    __exit__ = _special("__exit__", False)
    __float__ = _special("__float__", 1.0)
    __getitem__ = _special("__getitem__")
    __int__ = _special("__int__", 1)
    __iter__ = _special("__iter__", (), iter)
    __len__ = _special("__len__", 0)
    __setitem__ = _special("__setitem__")


def _resolve(path: str) -> Any:
    name, *steps = path.split(".")
    found = __import__(name)
    for step in steps:
        name += f".{step}"
        if not hasattr(found, step):
            __import__(name)
        found = getattr(found, step)
    return found


_started: list[_Patch] = []


class _Patch:
    """`apply` makes the change, and returns what to give the user and a function that undoes it."""

    def __init__(self, apply: Callable[[], tuple[Any, Any]], passes_argument: bool) -> None:
        self._apply, self._passes_argument = apply, passes_argument
        self._undoers: list[Callable[[], Any]] = []

    def __enter__(self) -> Any:
        result, undo = self._apply()
        self._undoers.append(undo)
        return result

    def __exit__(self, *failure: Any) -> None:
        self._undoers.pop()()

    def start(self) -> Any:
        result = self.__enter__()
        _started.append(self)
        return result

    def stop(self) -> None:
        if self in _started:
            _started.remove(self)
            self.__exit__()

    def __call__(self, target: Any) -> Any:
        if isinstance(target, type):
            for name in dir(target):
                if name.startswith("test") and callable(getattr(target, name)):
                    setattr(target, name, self(getattr(target, name)))
            return target
        # Stacked patches share one wrapper, so that the innermost gives the first argument.
        earlier, function, patches = getattr(target, "_patching", (None, None, ()))
        if earlier is not target:
            function, patches = target, ()
        patches = (*patches, self)

        def patched(*args: Any, **kwargs: Any) -> Any:
            return _call_under(patches, function, args, kwargs)

        update_wrapper(patched, target)
        vars(patched)["_patching"] = patched, function, patches
        return patched


def _call_under(patches: Any, function: Any, args: tuple[Any, ...], kwargs: Any) -> Any:
    if not patches:
        return function(*args, **kwargs)
    with patches[0] as made:
        args = (*args, made) if patches[0]._passes_argument else args
        return _call_under(patches[1:], function, args, kwargs)


def _patch_attribute(
    find_owner: Callable[[], Any],
    name: str,
    new: Any = DEFAULT,
    *,
    create: bool = False,
    new_callable: Any = None,
    **options: Any,
) -> _Patch:
    if options.pop("autospec", None):
        raise _sotto.unsupported("patching with `autospec`")
    if new is not DEFAULT and (options or new_callable):
        raise TypeError("Can't pass kwargs to a mock we aren't creating")

    def apply() -> tuple[Any, Any]:
        owner = find_owner()
        visible = getattr(owner, name, DEFAULT)
        shadows_builtin = isinstance(owner, _sotto.ModuleType) and hasattr(builtins, name)
        if visible is DEFAULT and not create and not shadows_builtin:
            raise AttributeError(f"{owner} does not have the attribute {name!r}")
        own = getattr(owner, "__dict__", {}).get(name, DEFAULT)
        chosen = options | {"spec": visible} if options.get("spec") is True else options
        value = new
        if new is DEFAULT:
            value = new_callable(**chosen) if new_callable else MagicMock(**{"name": name} | chosen)
        setattr(owner, name, value)
        if own is DEFAULT and name in getattr(owner, "__dict__", ()):
            return value, lambda: delattr(owner, name)
        return value, lambda: setattr(owner, name, visible if own is DEFAULT else own)

    return _Patch(apply, new is DEFAULT)


class _Patcher:
    def __call__(self, target: str, new: Any = DEFAULT, **options: Any) -> _Patch:
        path, _, name = target.rpartition(".")
        if not path:
            raise TypeError(f"Need a valid target to patch. You supplied: {target!r}")
        return _patch_attribute(lambda: _resolve(path), name, new, **options)

    def object(self, target: Any, attribute: str, new: Any = DEFAULT, **options: Any) -> _Patch:
        return _patch_attribute(lambda: target, attribute, new, **options)

    def dict(self, in_dict: Any, values: Any = (), clear: bool = False, **named: Any) -> _Patch:
        def apply() -> tuple[Any, Any]:
            table = _resolve(in_dict) if isinstance(in_dict, str) else in_dict
            saved = dict(table)

            def undo() -> None:
                table.clear()
                table.update(saved)

            if clear:
                table.clear()
            table.update(dict(values, **named))
            return table, undo

        return _Patch(apply, False)

    def stopall(self) -> None:
        while _started:
            _started[-1].stop()


patch = _Patcher()
