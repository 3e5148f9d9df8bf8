"""Reads a pickle of protocol 2 to 5, and runs nothing that it names.

A name in the file is only a key to a table of makers, which build data from data.
"""

from __future__ import annotations

from collections import OrderedDict

import _sotto
import _storing
import _tensor

from _formats import Reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

_LONG = 1 << 12  # bytes of a string that stays in the file until its use is known
_GROWTH = 64  # how many times its own size a file may build, by referring to one part again
_KEY_PARTS = 256


class Span:
    """A long string or bytes. `codec` is how the file spells text, and `kind` what it is to be."""

    def __init__(self, file: Any, start: int, size: int, codec: str, kind: type) -> None:
        self.file, self.start, self.size, self.codec, self.kind = file, start, size, codec, kind

    def __len__(self) -> int:
        return self.size

    def pieces(self) -> Iterator[bytes]:
        """As bytes, of which text has one in each character."""
        resume = self.file.tell()
        self.file.seek(self.start)
        rest = b""
        for piece in Reader(self.file, self.size).pieces(self.size):
            if self.codec == "utf-8":
                piece = rest + piece
                whole = len(piece) - (piece[-1] >= 0xC0)
                piece, rest = _storing.narrowed(piece[:whole]), piece[whole:]
            yield piece
        if rest:
            raise ValueError("its text does not spell bytes")
        self.file.seek(resume)

    def value(self) -> Any:
        if self.kind is not str:
            return self.kind(b"".join(self.pieces()))
        raw = Span(self.file, self.start, self.size, "", bytes).value()
        return raw.decode(self.codec, "surrogatepass")


def pieces_in(data: Any) -> Any:
    """Of what stands for bytes. Python 2 wrote those as strings."""
    if isinstance(data, Span):
        return data.pieces()
    return [data.encode("latin-1") if isinstance(data, str) else b"" + data]


class Unfinished:
    """What a maker gives if the file will go on to set its state."""

    def build(self, state: Any, unpickler: Unpickler) -> None:
        raise NotImplementedError

    def value(self) -> Any:
        raise NotImplementedError


class _Maker:
    def __init__(self, name: str, make: Callable[..., Any]) -> None:
        self.name, self.make = name, make


def refusal(name: str) -> BaseException:
    return _sotto.unsupported(f"loading a file that asks for `{name}`, which is not plain data,")


def _key(key: Any) -> Any:
    """Hashing a tuple visits a shared part each time that it occurs, so the parts are counted."""
    parts = [key]
    for part in parts:
        if type(part) is tuple:
            parts += part
        if len(parts) > _KEY_PARTS or isinstance(part, (Span, Unfinished, _Maker)):
            raise ValueError("a key in it is too large, or is not plain data")
    return key


def _encoded(text: Any, encoding: str) -> Any:
    """Protocol 2 has no other way to write bytes."""
    if encoding != "latin1":
        raise refusal("_codecs.encode")
    if isinstance(text, Span):
        return Span(text.file, text.start, text.size, text.codec, bytes)
    return text.encode("latin-1")


_PLAIN: dict[str, Callable[..., Any]] = {
    "_codecs.encode": _encoded,
    "builtins.bytearray": lambda data=b"": bytearray(b"".join(pieces_in(data))),
    "builtins.bytes": lambda: b"",
    "builtins.complex": lambda real, imag: complex(float(real), float(imag)),
    "builtins.frozenset": lambda items: frozenset(map(_key, items)),
    "builtins.set": lambda items: set(map(_key, items)),
    "builtins.tuple": tuple,
    "collections.OrderedDict": lambda pairs=(): OrderedDict([(_key(k), v) for k, v in pairs]),
}
PLAIN_NAMES = frozenset(_PLAIN)


class Unpickler(Reader):
    def __init__(self, file: Any, makers: dict[str, Callable[..., Any]]) -> None:
        super().__init__(file)
        self.makers, self.allowance = _PLAIN | makers, _GROWTH * self.left
        self.stack: list[Any] = []
        self.outer: list[list[Any]] = []  # the stack as it was at each mark
        self.memo: dict[int, Any] = {}

    refusal = staticmethod(refusal)

    def persistent(self, description: Any) -> Any:
        raise ValueError("it refers to an object that is stored elsewhere")

    def spend(self, size: int) -> None:
        self.allowance -= size
        if self.allowance < 0:
            raise ValueError(f"it asks for more than {_GROWTH} times its own size")

    def load(self) -> Any:
        """The result may hold parts that `finished` has yet to replace."""
        if self.take(1) != b"\x80" or not 2 <= self.number(1) <= 5:
            raise ValueError("it is no pickle of protocol 2 to 5")
        while (code := self.take(1)) != b".":
            if code in _VALUES:
                value = _VALUES[code](self)
                self.stack.append(value)
            elif code in _ACTIONS:
                _ACTIONS[code](self)
            else:
                raise ValueError(f"it is damaged (there is no instruction {code!r})")
        if len(self.stack) != 1 or self.outer:
            raise ValueError("it is damaged (it does not end with one value)")
        return self.stack.pop()

    def finished(self, value: Any, convert: Callable[[Any], Any] = lambda _: None) -> Any:
        """Replaces each part by what `convert` gives for it, or else by its plain value."""
        seen: dict[int, tuple[Any, Any]] = {}

        def visit(part: Any) -> Any:
            if (converted := convert(part)) is not None:
                return converted
            kind = type(part)
            if kind is _Maker:
                raise self.refusal(part.name)
            if kind is not tuple and not isinstance(part, (list, dict, Span, Unfinished)):
                return part
            if id(part) not in seen:
                if isinstance(part, (list, dict)):
                    seen[id(part)] = part, part
                    for key in range(len(part)) if kind is list else list(part):
                        part[key] = visit(part[key])
                elif isinstance(part, tuple):
                    seen[id(part)] = part, tuple([visit(item) for item in part])
                else:
                    seen[id(part)] = part, part.value()
            return seen[id(part)][1]

        return visit(value)

    def string(self, width: int, codec: str, kind: type) -> Any:
        size = self.number(width)
        if size < _LONG:
            data = self.take(size)
            return data.decode(codec, "surrogatepass") if codec else kind(data)
        self.need(size)
        span = Span(self.file, self.file.tell(), size, codec, kind)
        self.file.seek(span.start + size)
        self.left -= size
        return span

    def line(self) -> str:
        text = b""
        while (letter := self.take(1)) != b"\n" and len(text) < _LONG:
            text += letter
        return text.decode()

    def popped(self, count: int) -> tuple[Any, ...]:
        return tuple([self.stack.pop() for _ in range(count)][::-1])

    def mark(self) -> None:
        self.outer.append(self.stack)
        self.stack = []

    def marked(self) -> list[Any]:
        items, self.stack = self.stack, self.outer.pop()
        return items

    def maker(self, module: str, name: str) -> _Maker:
        name = ("builtins" if module == "__builtin__" else module) + "." + name
        if name not in self.makers:
            raise self.refusal(name)
        return _Maker(name, self.makers[name])

    def call(self) -> Any:
        maker, arguments = self.popped(2)
        self.spend(sum([len(each) for each in arguments if hasattr(type(each), "__len__")]))
        return maker.make(*arguments)

    def build(self) -> None:
        state, target = self.stack.pop(), self.stack[-1]
        if isinstance(target, Unfinished):
            target.build(state, self)
        elif state:
            raise _sotto.unsupported(f"loading the attributes of a {type(target).__name__}")

    def add(self, items: Any, kind: Any) -> None:
        target = self.stack[-1]
        if not isinstance(target, kind):
            raise ValueError(
                f"it is damaged (a {type(target).__name__} is taken for a {kind.__name__})"
            )
        if kind is dict:
            target.update(zip(map(_key, items[::2]), items[1::2], strict=True))
        elif kind is set:
            target.update(map(_key, items))
        else:
            target.extend(items)

    def remember(self, number: int) -> None:
        self.memo[number] = self.stack[-1]


_VALUES: dict[bytes, Callable[[Unpickler], Any]] = {
    b"N": lambda _: None,
    b"\x88": lambda _: True,
    b"\x89": lambda _: False,
    b"K": lambda it: it.number(1),
    b"M": lambda it: it.number(2),
    b"J": lambda it: it.number(4, signed=True),
    b"I": lambda it: int(it.line()),
    b"\x8a": lambda it: it.number(it.number(1), signed=True),
    b"\x8b": lambda it: it.number(it.number(4), signed=True),
    b"G": lambda it: _tensor.from_bytes(it.take(8)[::-1], "float64").item(),
    b"\x8c": lambda it: it.string(1, "utf-8", str),
    b"X": lambda it: it.string(4, "utf-8", str),
    b"\x8d": lambda it: it.string(8, "utf-8", str),
    b"U": lambda it: it.string(1, "latin-1", str),
    b"T": lambda it: it.string(4, "latin-1", str),
    b"C": lambda it: it.string(1, "", bytes),
    b"B": lambda it: it.string(4, "", bytes),
    b"\x8e": lambda it: it.string(8, "", bytes),
    b"\x96": lambda it: it.string(8, "", bytearray),
    b")": lambda _: (),
    b"\x85": lambda it: it.popped(1),
    b"\x86": lambda it: it.popped(2),
    b"\x87": lambda it: it.popped(3),
    b"t": lambda it: tuple(it.marked()),
    b"]": lambda _: [],
    b"}": lambda _: {},
    b"\x8f": lambda _: set(),
    b"\x91": lambda it: frozenset(map(_key, it.marked())),
    b"h": lambda it: it.memo[it.number(1)],
    b"j": lambda it: it.memo[it.number(4)],
    b"c": lambda it: it.maker(it.line(), it.line()),
    b"\x93": lambda it: it.maker(*it.popped(2)),
    b"R": Unpickler.call,
    b"Q": lambda it: it.persistent(it.stack.pop()),
}
_ACTIONS: dict[bytes, Callable[[Unpickler], Any]] = {
    b"(": Unpickler.mark,
    b"0": lambda it: it.stack.pop(),
    b"1": Unpickler.marked,
    b"a": lambda it: it.add(it.popped(1), list),
    b"e": lambda it: it.add(it.marked(), list),
    b"s": lambda it: it.add(it.popped(2), dict),
    b"u": lambda it: it.add(it.marked(), dict),
    b"\x90": lambda it: it.add(it.marked(), set),
    b"b": lambda it: it.build(),
    b"q": lambda it: it.remember(it.number(1)),
    b"r": lambda it: it.remember(it.number(4)),
    b"\x94": lambda it: it.remember(len(it.memo)),
    b"\x95": lambda it: it.need(it.number(8)),  # a frame only tells how much to read ahead
}
