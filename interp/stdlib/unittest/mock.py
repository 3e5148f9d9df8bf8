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
    """The arguments and the keywords, which in `mock_calls` follow the path to the callee."""

    args = property(lambda self: self[-2])
    kwargs = property(lambda self: self[-1])

    def __eq__(self, other: object) -> bool:
        """Another tuple may leave out any of the parts."""
        if not isinstance(other, (tuple, list)):
            return NotImplemented
        parts = {type(part): part for part in other if type(part) in (str, tuple, dict)}
        if len(parts) < len(other):
            return tuple(other) == tuple(self)
        path = self[0] if len(self) == 3 else ""
        return (parts.get(str, ""), parts.get(tuple, ()), parts.get(dict, {})) == (path, *self[-2:])

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        shown = [*map(repr, self.args), *[f"{k}={v!r}" for k, v in self.kwargs.items()]]
        return f"{_joined('call', self[0] if len(self) == 3 else '')}({', '.join(shown)})"


def _joined(path: str, rest: str) -> str:
    return f"{path}.{rest}" if path and rest and rest[0] != "(" else path + rest


class _CallMaker:
    def __init__(self, path: str = "") -> None:
        self.__path = path

    def __call__(self, /, *args: Any, **kwargs: Any) -> _Call:
        return _Call((self.__path, args, kwargs))

    def __getattr__(self, name: str) -> _CallMaker:
        if _is_special(name):
            raise AttributeError(name)
        return _CallMaker(_joined(self.__path, name))


call = _CallMaker()


def _is_exception(value: Any) -> bool:
    return issubclass(value if isinstance(value, type) else type(value), BaseException)


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class Mock:
    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        """Each has a class of its own, for its special methods."""
        return object.__new__(type(cls.__name__, (cls,), {}))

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
        vars(self).update(_allowed=names, _wraps=wraps, _name=name or "mock", _parent=None)
        vars(self).update(_is_named=bool(name), _is_callable=True, _deleted=set(), _spec=spec)
        self._forget_calls()
        if names is not spec:
            vars(self)["_claimed_class"] = spec if isinstance(spec, type) else type(spec)
        self.side_effect = side_effect
        if return_value is not DEFAULT:
            self.return_value = return_value
        self.configure_mock(**attributes)

    __class__ = property(lambda self: vars(self).get("_claimed_class", type(self)))

    def _forget_calls(self) -> None:
        self.called, self.call_count = False, 0
        self.call_args: _Call | None = None
        self.call_args_list: list[_Call] = []
        self.mock_calls: list[_Call] = []

    def configure_mock(self, **attributes: Any) -> None:
        for path in sorted(attributes, key=len):
            *steps, last = path.split(".")
            owner = self
            for step in steps:
                owner = getattr(owner, step)
            setattr(owner, last, attributes[path])

    def reset_mock(self, *, return_value: bool = False, side_effect: bool = False) -> None:
        pending, seen = [self], []
        while pending:
            seen.append(mock := pending.pop())
            mock._forget_calls()
            if return_value:
                vars(mock).pop("return_value", None)
            if side_effect:
                mock.side_effect = None
            pending += [
                v
                for v in vars(mock).values()
                if isinstance(v, Mock) and not any([v is s for s in seen])
            ]

    def _child(self, name: str, **options: Any) -> Any:
        suffix = "()" if name == "return_value" else f".{name}"
        kind = MagicMock if issubclass(type(self), MagicMock) else Mock
        child = vars(self)[name] = kind(name=self._name + suffix, **options)
        child._parent = self, suffix.lstrip(".")
        return child

    def __getattr__(self, name: str) -> Any:
        if name == "return_value":
            return self._child(name)
        if name in ("method_calls", "attach_mock", "mock_add_spec"):
            raise _sotto.unsupported(f"Mock.{name}")
        unlisted = self._allowed is not None and name not in self._allowed
        if unlisted or _is_special(name) or name in self._deleted:
            raise AttributeError(f"Mock object has no attribute {name!r}")
        if name.startswith(_LIKE_ASSERT) and self._allowed is None and not self._is_unsafe:
            raise AttributeError(f"{name!r} is not a valid assertion. Use a spec if it is meant.")
        return self._child(name, wraps=None if self._wraps is None else getattr(self._wraps, name))

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "side_effect" and not (value is None or callable(value) or _is_exception(value)):
            value = iter(value)
        if name == "__class__":
            name = "_claimed_class"
        elif name == "return_value" and value is DEFAULT:
            vars(self).pop(name, None)
            return
        elif _is_special(name) and callable(value) and name not in ("__call__", "__wrapped__"):
            if self._allowed is not None and name not in self._allowed:
                raise AttributeError(f"Mock object has no attribute {name!r}")
            setattr(type(self), name, _special(name))
        if issubclass(type(value), Mock) and not value._is_named and value._parent is None:
            if all([value is not mock for mock, _ in self._lineage()]):
                value._parent = self, "()" if name == "return_value" else name
        vars(self)[name] = value

    def __delattr__(self, name: str) -> None:
        vars(self).pop(name, None)
        self._deleted.add(name)
        if _is_special(name) and name in vars(type(self)):
            delattr(type(self), name)

    def _lineage(self) -> list[tuple[Mock, str]]:
        """This mock and those that it belongs to, each with the path from it to this."""
        found = [(self, "")]
        while link := found[-1][0]._parent:
            found.append((link[0], _joined(link[1], found[-1][1])))
        return found

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if not self._is_callable:
            raise TypeError(f"{self!r} is not callable, as its spec is not")
        self.called, self.call_count = True, self.call_count + 1
        self.call_args = _Call((args, kwargs))
        self.call_args_list.append(self.call_args)
        for mock, path in self._lineage():
            mock.mock_calls.append(_Call((path, args, kwargs)))
        effect, result = self.side_effect, DEFAULT
        if effect is not None:
            if callable(effect) and not _is_exception(effect):
                result = effect(*args, **kwargs)
            elif _is_exception(result := effect if _is_exception(effect) else next(effect)):
                raise result
        if result is DEFAULT:
            is_wrapper = self._wraps is not None and "return_value" not in vars(self)
            result = self._wraps(*args, **kwargs) if is_wrapper else self.return_value
        return iter(result) if self._name.endswith(".__iter__") else result

    def _require(self, holds: bool, expectation: str) -> None:
        if not holds:
            raise AssertionError(
                f"Expected {self._name!r} to {expectation}. Calls: {self.call_args_list}."
            )

    def assert_called(self) -> None:
        self._require(self.call_count > 0, "have been called")

    def assert_not_called(self) -> None:
        self._require(self.call_count == 0, "not have been called")

    def assert_called_once(self) -> None:
        self._require(self.call_count == 1, "have been called once")

    def _bound(self, made: Any) -> Any:
        """A call as the signature of its callee's spec reads it, whichever way it is written."""
        if not isinstance(made, tuple) or len(made) not in (2, 3):
            return made
        path = made[0] if len(made) == 3 else ""
        callee: Any = self
        for step in path.replace("()", ".return_value").split("."):
            callee = vars(callee).get(step) if step and isinstance(callee, Mock) else callee
        if not isinstance(callee, Mock) or not callable(callee._spec):
            return made
        from inspect import signature

        try:
            bound = signature(callee._spec).bind(*made[-2], **made[-1])
        except ValueError:  # It has no signature.
            return made
        except TypeError as misfit:
            return misfit  # which equals no call
        return _Call((path, bound.args, bound.kwargs))

    def assert_called_with(self, /, *args: Any, **kwargs: Any) -> None:
        expected = call(*args, **kwargs)
        holds = self._bound(self.call_args) == self._bound(expected)
        self._require(holds, f"have last had {expected}")

    def assert_called_once_with(self, /, *args: Any, **kwargs: Any) -> None:
        self.assert_called_once()
        self.assert_called_with(*args, **kwargs)

    def assert_any_call(self, /, *args: Any, **kwargs: Any) -> None:
        expected = call(*args, **kwargs)
        made = map(self._bound, self.call_args_list)
        holds = any([each == self._bound(expected) for each in made])
        self._require(holds, f"have had {expected}")

    def assert_has_calls(self, calls: list[_Call], any_order: bool = False) -> None:
        calls, made = list(map(self._bound, calls)), list(map(self._bound, self.mock_calls))
        if not any_order:
            runs = [made[start : start + len(calls)] for start in range(len(made) + 1)]
            self._require(any(run == calls for run in runs), f"have had {calls}")
            return
        for expected in calls:
            places = [place for place, each in enumerate(made) if each == expected]
            self._require(bool(places), f"have had {expected}")
            del made[places[0]]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} name={self._name!r} id='{id(self)}'>"


# What the special methods of a MagicMock give until they are told otherwise.
_MAGIC: dict[str, Any] = {
    "bool": lambda mock: True,
    "contains": lambda mock: False,
    "eq": lambda mock, other: True if mock is other else NotImplemented,
    "exit": lambda mock, *failure: False,
    "float": lambda mock: 1.0,
    "hash": object.__hash__,
    "index": lambda mock: 1,
    "int": lambda mock: 1,
    "iter": lambda mock: (),
    "len": lambda mock: 0,
    "ne": lambda mock, other: False if mock is other else NotImplemented,
    "str": repr,
    **dict.fromkeys(("ge", "gt", "le", "lt"), lambda mock, other: NotImplemented),
    **dict.fromkeys("abs delitem enter getitem invert neg next pos round setitem".split()),
    **dict.fromkeys(
        side + stem
        for stem in "add and floordiv lshift matmul mod mul or pow rshift sub truediv xor".split()
        for side in ("", "r", "i")
    ),
}


class _special:
    """A special method that is a child mock, so that it can be configured and inspected."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, mock: Any, owner: Any = None) -> Any:
        if mock is None:
            return self
        if self.name not in vars(mock):
            usual = _MAGIC.get(self.name[2:-2])
            mock._child(self.name, wraps=usual and _sotto.MethodType(usual, mock))
        method = vars(mock)[self.name]
        return method if isinstance(method, Mock) else _sotto.MethodType(method, mock)

    def __call__(self, mock: Any, /, *args: Any) -> Any:
        return self.__get__(mock)(*args)


class MagicMock(Mock):
    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        paths = {key: kwargs.pop(key) for key in list(kwargs) if key.startswith("__")}
        super().__init__(*args, **kwargs)
        for name in [f"__{stem}__" for stem in _MAGIC]:
            if self._allowed is None or name in self._allowed:
                setattr(type(self), name, _special(name))
        self.configure_mock(**paths)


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


def _follow_spec(mock: Any, spec: Any) -> None:
    """A patch is callable only if its spec is, and a class's passes the spec to its instances."""
    if spec is None or not isinstance(mock, Mock):
        return
    mock._is_callable = "__call__" in spec if isinstance(spec, (list, tuple)) else callable(spec)
    if isinstance(spec, type) and "return_value" not in vars(mock):
        mock._child("return_value", spec=spec)._is_callable = "__call__" in dir(spec)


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
            _follow_spec(value, chosen.get("spec"))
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
