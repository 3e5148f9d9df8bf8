"""What kind of thing an object is, and how it may be called."""

from __future__ import annotations

from collections import namedtuple
from enum import IntEnum
from functools import partial
from types import GetSetDescriptorType, MemberDescriptorType

import _sotto

from ._frames import *  # noqa: F403
from ._frames import CO_VARARGS, CO_VARKEYWORDS
from ._sources import *  # noqa: F403
from ._sources import getmodule, unwrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

CO_GENERATOR = 0x20
CO_COROUTINE = 0x80
CO_ASYNC_GENERATOR = 0x200


def _test_for(*classes: type) -> Callable[[object], bool]:
    return lambda object: isinstance(object, classes)


_is_bound = _test_for(_sotto.MethodType)
_is_native = _test_for(_sotto.BuiltinFunctionType, type(list.append), type(int.__add__))

isclass = _test_for(type)
iscode = _test_for(_sotto.CodeType)
isframe = _test_for(_sotto.FrameType)
isfunction = _test_for(_sotto.FunctionType)
isgenerator = _test_for(_sotto.GeneratorType)
isgetsetdescriptor = _test_for(GetSetDescriptorType)
ismemberdescriptor = _test_for(MemberDescriptorType)
ismodule = _test_for(_sotto.ModuleType)
istraceback = _test_for(_sotto.TracebackType)
# Sotto refuses to call an `async def`, so no object is one of these.
isasyncgen = iscoroutine = _test_for()


def isawaitable(object: Any) -> bool:
    return getattr(type(object), "__await__", None) is not None


def ismethod(object: Any) -> bool:
    return _is_bound(object) and not _is_native(object.__func__)


def isbuiltin(object: Any) -> bool:
    """Sotto binds native methods as it binds functions; here they count as builtins."""
    return _is_native(object.__func__) if _is_bound(object) else type(object) is type(len)


def isroutine(object: Any) -> bool:
    return isfunction(object) or _is_bound(object) or _is_native(object)


def _has_flag(flag: int, obj: Any) -> bool:
    while ismethod(obj) or isinstance(obj, partial):
        obj = obj.__func__ if ismethod(obj) else obj.func
    return isfunction(obj) and bool(obj.__code__.co_flags & flag)


def isgeneratorfunction(obj: Any) -> bool:
    return _has_flag(CO_GENERATOR, obj)


def iscoroutinefunction(obj: Any) -> bool:
    return _has_flag(CO_COROUTINE, obj)


def isasyncgenfunction(obj: Any) -> bool:
    return _has_flag(CO_ASYNC_GENERATOR, obj)


def isabstract(object: Any) -> bool:
    return isclass(object) and bool(getattr(object, "__abstractmethods__", None))


def isdatadescriptor(object: Any) -> bool:
    return hasattr(type(object), "__set__") or hasattr(type(object), "__delete__")


def ismethoddescriptor(object: Any) -> bool:
    if isclass(object) or _is_bound(object) or isfunction(object):
        return False
    return hasattr(type(object), "__get__") and not hasattr(type(object), "__set__")


def getattr_static(obj: Any, attr: str, *default: Any) -> Any:
    """Finds an attribute without running a descriptor or `__getattr__`."""
    on_type = [vars(base)[attr] for base in type(obj).__mro__ if attr in vars(base)]
    if isclass(obj):
        found = [vars(base)[attr] for base in obj.__mro__ if attr in vars(base)]
    elif on_type and isdatadescriptor(on_type[0]):
        found = []
    else:
        try:
            found = [object.__getattribute__(obj, "__dict__")[attr]]
        except (AttributeError, KeyError):
            found = []
    for value in (*found, *on_type, *default):
        return value
    raise AttributeError(attr)


def get_annotations(
    obj: Any, *, globals: Any = None, locals: Any = None, eval_str: bool = False
) -> dict[str, Any]:
    if isclass(obj) or ismodule(obj):
        hints, locals = vars(obj).get("__annotations__"), locals or dict(vars(obj))
        home = getattr(getmodule(obj), "__dict__", {})
    elif callable(obj):
        hints, home = getattr(obj, "__annotations__", None), getattr(unwrap(obj), "__globals__", {})
    else:
        raise TypeError(f"{obj!r} is not a module, class, or callable.")
    scopes = home if globals is None else globals, locals
    return {
        name: eval(hint, *scopes) if eval_str and isinstance(hint, str) else hint
        for name, hint in (hints or {}).items()
    }


def getmro(cls: type) -> tuple[type, ...]:
    return cls.__mro__


def getmembers(object: Any, predicate: Callable[[Any], Any] | None = None) -> list[tuple[str, Any]]:
    members = [(name, getattr(object, name)) for name in dir(object) if hasattr(object, name)]
    return [(name, value) for name, value in members if predicate is None or predicate(value)]


def cleandoc(doc: str) -> str:
    first, *rest = doc.expandtabs().split("\n")
    margin = min([len(line) - len(line.lstrip()) for line in rest if line.strip()], default=0)
    return "\n".join([first.lstrip(), *[line[margin:] for line in rest]]).strip("\n")


def getdoc(object: Any) -> str | None:
    sources = [object]
    if isclass(object):
        sources = list(object.__mro__[:-1])
    elif ismethod(object):
        sources += [vars(base).get(object.__name__) for base in type(object.__self__).__mro__]
    for source in sources:
        if source is not None and isinstance(doc := getattr(source, "__doc__", None), str):
            return cleandoc(doc)
    return None


class _empty:
    pass


class _ParameterKind(IntEnum):
    POSITIONAL_ONLY = 0
    POSITIONAL_OR_KEYWORD = 1
    VAR_POSITIONAL = 2
    KEYWORD_ONLY = 3
    VAR_KEYWORD = 4

    def __str__(self) -> str:
        return self.name


_POSITIONAL, _EITHER, _STAR, _KEYWORD, _DOUBLE_STAR = _ParameterKind


def formatannotation(annotation: Any) -> str:
    if isinstance(annotation, type):
        return f"{annotation.__module__}.{annotation.__qualname__}".removeprefix("builtins.")
    text = repr(annotation)
    return text.replace("typing.", "") if type(annotation).__module__ == "typing" else text


class Parameter:
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = (
        _ParameterKind
    )
    empty = _empty

    def __init__(
        self, name: str, kind: int, *, default: Any = _empty, annotation: Any = _empty
    ) -> None:
        if not name.isidentifier():
            raise ValueError(f"{name!r} is not a valid parameter name")
        if default is not _empty and kind in (_STAR, _DOUBLE_STAR):
            raise ValueError("variadic parameters cannot have default values")
        self.name, self.kind = name, _ParameterKind(kind)
        self.default, self.annotation = default, annotation

    def replace(self, **changes: Any) -> Parameter:
        return type(self)(**(vars(self) | changes))

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Parameter) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.name, self.kind))

    def __str__(self) -> str:
        text = {_STAR: "*", _DOUBLE_STAR: "**"}.get(self.kind, "") + self.name
        equals = "="
        if self.annotation is not _empty:
            text, equals = f"{text}: {formatannotation(self.annotation)}", " = "
        return text if self.default is _empty else f"{text}{equals}{self.default!r}"

    def __repr__(self) -> str:
        return f'<{type(self).__name__} "{self}">'


class BoundArguments:
    def __init__(self, signature: Signature, arguments: dict[str, Any]) -> None:
        self.signature, self.arguments = signature, arguments

    def __split(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        args: list[Any] = []
        kwargs: dict[str, Any] = {}
        in_order = True
        for name, parameter in self.signature.parameters.items():
            if name not in self.arguments:
                in_order = False
                continue
            value = self.arguments[name]
            if in_order and parameter.kind <= _STAR:
                args.extend(value if parameter.kind is _STAR else [value])
            else:
                kwargs.update(value if parameter.kind is _DOUBLE_STAR else {name: value})
        return tuple(args), kwargs

    args = property(lambda self: self.__split()[0])
    kwargs = property(lambda self: self.__split()[1])

    def apply_defaults(self) -> None:
        complete = {}
        for name, parameter in self.signature.parameters.items():
            default: Any = {_STAR: (), _DOUBLE_STAR: {}}.get(parameter.kind, parameter.default)
            if (value := self.arguments.get(name, default)) is not _empty:
                complete[name] = value
        self.arguments = complete

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, BoundArguments) else NotImplemented

    def __repr__(self) -> str:
        shown = ", ".join([f"{name}={value!r}" for name, value in self.arguments.items()])
        return f"<{type(self).__name__} ({shown})>"


class Signature:
    empty = _empty

    def __init__(
        self, parameters: Iterable[Parameter] | None = None, *, return_annotation: Any = _empty
    ) -> None:
        table: dict[str, Parameter] = {}
        previous = None
        for parameter in parameters or ():
            if parameter.name in table:
                raise ValueError(f"duplicate parameter name: {parameter.name!r}")
            if previous and parameter.kind < previous.kind:
                raise ValueError(f"wrong parameter order: {previous} before {parameter}")
            required = parameter.kind <= _EITHER and parameter.default is _empty
            if required and previous and previous.default is not _empty:
                raise ValueError("non-default argument follows default argument")
            table[parameter.name] = previous = parameter
        self.parameters = _sotto.MappingProxyType(table)
        self.return_annotation = return_annotation

    @classmethod
    def from_callable(cls, obj: Any, **options: Any) -> Signature:
        return signature(obj, **options)

    def replace(self, **changes: Any) -> Signature:
        current = {
            "parameters": self.parameters.values(),
            "return_annotation": self.return_annotation,
        }
        return type(self)(**(current | changes))

    def bind(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        return self._bind(args, kwargs, complete=True)

    def bind_partial(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        return self._bind(args, kwargs, complete=False)

    def _bind(
        self, args: tuple[Any, ...], kwargs: dict[str, Any], complete: bool
    ) -> BoundArguments:
        bound: dict[str, Any] = {}
        for name, parameter in self.parameters.items():
            kind = parameter.kind
            if kind is _STAR:
                if args:
                    bound[name], args = args, ()
            elif args and kind > _STAR:
                break
            elif args:
                if kind is _EITHER and name in kwargs:
                    raise TypeError(f"multiple values for argument {name!r}")
                bound[name], args = args[0], args[1:]
            elif kind is _DOUBLE_STAR:
                if kwargs:
                    bound[name], kwargs = kwargs, {}
            elif name in kwargs:
                if kind is _POSITIONAL:
                    raise TypeError(
                        f"{name!r} parameter is positional only, but was passed as a keyword"
                    )
                bound[name] = kwargs.pop(name)
            elif complete and parameter.default is _empty:
                raise TypeError(f"missing a required argument: {name!r}")
        if args:
            raise TypeError("too many positional arguments")
        for name in kwargs:
            raise TypeError(f"got an unexpected keyword argument {name!r}")
        return BoundArguments(self, bound)

    def __identity(self) -> tuple[Any, ...]:
        ordered = [p for p in self.parameters.values() if p.kind is not _KEYWORD]
        return ordered, dict(self.parameters), self.return_annotation

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Signature) and self.__identity() == other.__identity()

    def __hash__(self) -> int:
        return hash(frozenset(self.parameters))

    def __str__(self) -> str:
        kinds = [parameter.kind for parameter in self.parameters.values()]
        parts = [str(parameter) for parameter in self.parameters.values()]
        if _KEYWORD in kinds and _STAR not in kinds:
            parts.insert(kinds.index(_KEYWORD), "*")
        if _POSITIONAL in kinds:
            parts.insert(kinds.count(_POSITIONAL), "/")
        returns = self.return_annotation
        arrow = "" if returns is _empty else f" -> {formatannotation(returns)}"
        return f"({', '.join(parts)}){arrow}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"


def _of_function(function: Any, eval_str: bool) -> Signature:
    code = function.__code__
    count = code.co_argcount
    positional = code.co_varnames[:count]
    named = code.co_varnames[count : count + code.co_kwonlyargcount]
    starred = iter(code.co_varnames[count + code.co_kwonlyargcount :])
    kinds = {
        name: _POSITIONAL if index < code.co_posonlyargcount else _EITHER
        for index, name in enumerate(positional)
    }
    if code.co_flags & CO_VARARGS:
        kinds[next(starred)] = _STAR
    kinds.update(dict.fromkeys(named, _KEYWORD))
    if code.co_flags & CO_VARKEYWORDS:
        kinds[next(starred)] = _DOUBLE_STAR
    defaults = dict(zip(positional[::-1], (function.__defaults__ or ())[::-1], strict=False))
    defaults.update(function.__kwdefaults__ or {})
    hints = {
        name: eval(hint, function.__globals__) if eval_str and isinstance(hint, str) else hint
        for name, hint in function.__annotations__.items()
    }
    parameters = [
        Parameter(
            name, kind, default=defaults.get(name, _empty), annotation=hints.get(name, _empty)
        )
        for name, kind in kinds.items()
    ]
    return Signature(parameters, return_annotation=hints.get("return", _empty))


def _of_native(function: Any) -> Signature:
    """A native names its optional parameters but not their defaults, which show as Ellipsis."""
    words = [word.strip() for word in _sotto.signature_of(function).split(",")]
    source = ", ".join([f"{word}..." if word.endswith("=") else word for word in words if word])
    try:
        return _of_function(eval(f"lambda {source}: None", {}), False)
    except SyntaxError:
        raise ValueError(f"no signature found for builtin {function!r}") from None


def _without_receiver(whole: Signature) -> Signature:
    parameters = list(whole.parameters.values())
    if not parameters or parameters[0].kind > _STAR:
        raise ValueError("invalid method signature")
    return whole if parameters[0].kind is _STAR else whole.replace(parameters=parameters[1:])


def _after_partial(whole: Signature, call: Any) -> Signature:
    try:
        given = whole.bind_partial(*call.args, **call.keywords).arguments
    except TypeError as error:
        raise ValueError(f"partial object {call!r} has incorrect arguments") from error
    remaining = []
    # Once an argument is given by name, none after it can be given by position.
    by_name = False
    for name, parameter in whole.parameters.items():
        if parameter.kind in (_EITHER, _KEYWORD) and name in call.keywords:
            by_name = by_name or parameter.kind is _EITHER
            parameter = parameter.replace(default=call.keywords[name])
        elif (parameter.kind <= _EITHER and name in given) or (by_name and parameter.kind is _STAR):
            continue
        if by_name and parameter.kind is _EITHER:
            parameter = parameter.replace(kind=_KEYWORD)
        remaining.append(parameter)
    return whole.replace(parameters=remaining)


def _constructor_of(cls: type) -> Any:
    """The function in Python that receives the arguments of `cls(...)`, or None."""
    candidates = [vars(meta).get("__call__") for meta in getmro(type(cls))]
    candidates += [vars(base).get(name) for base in cls.__mro__ for name in ("__new__", "__init__")]
    functions = [getattr(candidate, "__func__", candidate) for candidate in candidates]
    return next(filter(isfunction, functions), None)


def signature(obj: Any, *, follow_wrapped: bool = True, eval_str: bool = False) -> Signature:
    def inner(target: Any) -> Signature:
        return signature(target, follow_wrapped=follow_wrapped, eval_str=eval_str)

    if not callable(obj):
        raise TypeError(f"{obj!r} is not a callable object")
    if follow_wrapped:
        obj = unwrap(obj, stop=lambda layer: ismethod(layer) or hasattr(layer, "__signature__"))
    if _is_bound(obj):
        return _without_receiver(inner(obj.__func__))
    if (declared := getattr(obj, "__signature__", None)) is not None:
        return declared
    if isfunction(obj):
        return _of_function(obj, eval_str)
    if _is_native(obj):
        return _of_native(obj)
    if isinstance(obj, partial):
        return _after_partial(inner(obj.func), obj)
    receiver = _constructor_of(obj) if isclass(obj) else type(obj).__call__
    if receiver is not None:
        return _without_receiver(inner(receiver))
    if any(base.__module__ == "builtins" for base in obj.__mro__[:-1]):
        raise ValueError(f"no signature found for builtin type {obj!r}")
    return Signature()


FullArgSpec = namedtuple(
    "FullArgSpec", "args varargs varkw defaults kwonlyargs kwonlydefaults annotations"
)


def getfullargspec(func: Any) -> FullArgSpec:
    """Unlike `signature`, this lists the receiver of a method."""
    if isclass(func):
        func = _constructor_of(func) or func
    elif callable(func) and not isroutine(func) and not isinstance(func, partial):
        func = type(func).__call__
    try:
        whole = signature(func.__func__ if ismethod(func) else func, follow_wrapped=False)
    except (TypeError, ValueError) as error:
        raise TypeError("unsupported callable") from error

    def names(*kinds: int) -> list[str]:
        return [name for name, parameter in whole.parameters.items() if parameter.kind in kinds]

    defaults = {n: p.default for n, p in whole.parameters.items() if p.default is not _empty}
    hints = {"return": whole.return_annotation}
    hints.update({name: parameter.annotation for name, parameter in whole.parameters.items()})
    positional, named = names(_POSITIONAL, _EITHER), names(_KEYWORD)
    return FullArgSpec(
        positional,
        next(iter(names(_STAR)), None),
        next(iter(names(_DOUBLE_STAR)), None),
        tuple([defaults[name] for name in positional if name in defaults]) or None,
        named,
        {name: defaults[name] for name in named if name in defaults} or None,
        {name: hint for name, hint in hints.items() if hint is not _empty},
    )


def getcallargs(func: Any, /, *positional: Any, **named: Any) -> dict[str, Any]:
    if ismethod(func):
        func, positional = func.__func__, (func.__self__, *positional)
    bound = signature(func, follow_wrapped=False).bind(*positional, **named)
    bound.apply_defaults()
    return bound.arguments
