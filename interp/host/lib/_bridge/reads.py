"""Reading from the host without breaking a trace.

A guard runs no code, so it can look only at Sotto's own memory. When a trace reads something plain
from a proxy, such as `args.lr`, the answer is put in a dict of that proxy's, and the trace loads it
from there under an ordinary guard. From then on that question is put to every proxy of the class,
before any entry runs, whenever something has crossed since the last time.

Eager code never looks at the answers. What counts as plain is up to `in_host/peek.py`.
"""

from __future__ import annotations

from _bridge import common, link, mirrors, twins, values
from _bridge.link import side

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The methods that only read a container. The trace gets what the last four give as a tuple.
SNAPSHOTS: dict[str, Any] = {
    "__iter__": iter,
    "items": lambda pairs: dict(pairs).items(),
    "keys": lambda keys: dict.fromkeys(keys).keys(),
    "values": list,
}
READERS = frozenset({"__bool__", "__contains__", "__getitem__", "__len__", "get", *SNAPSHOTS})


class missing:
    """An answer. It is a class because a miss shows those by name."""


class computed:
    """The answer where only a real call will do."""


class bound:
    """The answer for a method of the proxy itself, whose function is kept under another key.

    The method would keep the proxy alive, and with it the questions that are put to it.
    """


_questions: dict[int, dict[Any, Any]] = {}  # by the address of a mirror, for its instances
_class_questions: dict[int, tuple[type, dict[Any, Any]]] = {}  # and for the mirror itself
_has_new_question = False


def _answers(proxy: Any) -> Any:
    if issubclass(type(proxy), type):
        return mirrors.own(proxy, "__mirror__").answers
    return side.own_dict(proxy)


def _put(rows: list[tuple[Any, Any, Any]]) -> None:
    replies = side.peek(tuple([(proxy, *question) for proxy, _, question in rows]))
    for (proxy, key, _), reply in zip(rows, replies, strict=True):
        answer: Any = computed if reply is None else reply[0] if reply else missing
        if type(answer) is common.Method and answer.__self__ is proxy:
            _answers(proxy)[f"{key}.__func__"], answer = answer.__func__, bound
        _answers(proxy)[key] = answer


def _learn(proxy: Any, key: Any, *question: Any) -> bool:
    """Runs outside the trace. The host can't answer for a twin that the trace has changed."""
    global _has_new_question
    if twins.changed():
        return False
    if issubclass(type(proxy), type):
        questions = _class_questions.setdefault(id(proxy), (proxy, {}))[1]
    else:
        questions = _questions.setdefault(id(type(proxy)), {})
    if key not in questions:
        questions[key], _has_new_question = question, True
    if key not in _answers(proxy):
        link.quietly(_put, [(proxy, key, question)])
    return True


def _recall(proxy: Any, key: Any, *question: Any) -> Any:
    answer = _answers(proxy)[key] if side.watch(_learn, proxy, key, *question) else computed
    return common.Method(_answers(proxy)[f"{key}.__func__"], proxy) if answer is bound else answer


def _rows() -> list[tuple[Any, Any, Any]]:
    asked = [(proxy, _questions.get(id(type(proxy)), {})) for proxy in values.live_proxies()]
    asked += _class_questions.values()
    return [(proxy, *question) for proxy, questions in asked for question in questions.items()]


def refresh(has_crossed: bool) -> None:
    """Brings the twins and the answers up to date. An answer may be a proxy that has none yet."""
    global _has_new_question
    if _has_new_question or (has_crossed and (_questions or _class_questions)) or twins.changed():
        _has_new_question = False
        _put(_rows())
        while rows := [row for row in _rows() if row[1] not in _answers(row[0])]:
            _put(rows)


def ask(cls: Any, name: str, proxy: Any, args: tuple[Any, ...]) -> Any:
    return side.read(side.title(proxy, name, *args), "invoke", cls, name, proxy, args, ())


def attribute(proxy: Any, name: str) -> Any:
    found: Any = _recall(proxy, name, "__getattribute__", name) if side.is_tracing() else computed
    if found is missing:
        raise AttributeError(f"'{type(proxy).__name__}' object has no attribute '{name}'")
    if found is computed:
        return ask(None, "__getattribute__", proxy, (name,))
    if name in READERS and type(found) is common.Method and found.__self__ is proxy:
        stub = mirrors.inherited(type(proxy), name, None)
        return common.Method(stub, proxy) if mirrors.is_stub(stub) else found
    return found


def call(cls: type, name: str, proxy: Any, args: tuple[Any, ...]) -> Any:
    """Calls one of the `READERS`."""
    keys = args[:1] if name == "get" else args
    if (
        side.is_tracing()
        and isinstance(type(proxy), mirrors.Mirror)
        and mirrors.inherited(type(proxy), name) is mirrors.inherited(cls, name)
        and all([type(key) in (str, int) for key in keys])
    ):
        shown = ", ".join(map(repr, keys))
        key = f"[{shown}]" if name == "__getitem__" else f"{name}({shown})"
        found = _recall(proxy, key, name, *keys)
        if found is missing and name == "get":
            return args[1] if args[1:] else None
        if found is not missing and found is not computed:
            return SNAPSHOTS[name](found) if name in SNAPSHOTS else found
    return ask(cls, name, proxy, args)


def is_subclass(subclass: type, mirror: type) -> bool:
    question = "__subclasscheck__"
    found = _recall(mirror, subclass, question, subclass) if side.is_tracing() else computed
    return bool(ask(None, question, mirror, (subclass,)) if found is computed else found)
