"""The `assert...` methods of a test case, and the words in which they fail."""

from __future__ import annotations

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, NoReturn

# The method that explains how two values of the same builtin type differ.
_EQUALITY_CHECKS: dict[type, str] = {
    dict: "assertDictEqual",
    frozenset: "assertSetEqual",
    list: "assertListEqual",
    set: "assertSetEqual",
    str: "assertMultiLineEqual",
    tuple: "assertTupleEqual",
}


def _show(value: Any) -> str:
    try:
        return repr(value)
    except Exception:
        return object.__repr__(value)


def _unequal(first: Any, second: Any) -> str:
    return f"{_show(first)} != {_show(second)}"


def _compile(pattern: Any) -> Any:
    import re

    return re.compile(pattern)


def _first_difference(first: Any, second: Any, noun: str) -> str | None:
    for index in range(min(len(first), len(second))):
        try:
            a, b = first[index], second[index]
        except (TypeError, IndexError, NotImplementedError):
            return f"Unable to index element {index}\n"
        # Two lists or two tuples have been compared already, and this only finds the place.
        if not (a is b and type(first) is type(second)) and a != b:
            return f"First differing element {index}:\n{_show(a)}\n{_show(b)}\n"
    if len(first) == len(second):
        return None
    which, longer = ("First", first) if len(first) > len(second) else ("Second", second)
    index = min(len(first), len(second))
    return (
        f"{which} {noun} contains {len(longer) - index} additional elements.\n"
        f"First extra element {index}:\n{_show(longer[index])}\n"
    )


def _distance(first: Any, second: Any, places: int | None, delta: Any) -> tuple[bool, str, Any]:
    """Whether two numbers are close, the tolerance in words, and how far apart they are."""
    if places is not None and delta is not None:
        raise TypeError("specify delta or places not both")
    gap = abs(first - second)
    if delta is not None:
        return gap <= delta, f"within {_show(delta)} delta", gap
    places = 7 if places is None else places
    return round(gap, places) == 0, f"within {places!r} places", gap


def _tally(first: Iterable[Any], second: Iterable[Any]) -> list[list[Any]]:
    """A row of [item, count in first, count in second] for each distinct item."""
    rows: list[list[Any]] = []
    hashed: dict[Any, list[Any]] = {}
    for column, items in ((1, first), (2, second)):
        for item in items:
            fresh = [item, 0, 0]
            try:
                row = hashed.setdefault(item, fresh)
            except TypeError:
                row = next((row for row in rows if row[0] == item), fresh)
            if row is fresh:
                rows.append(row)
            row[column] += 1
    return rows


class _Expectation:
    """Something that must happen, within a `with` block or during one call."""

    category: type = BaseException

    def __init__(self, test: Assertions, expected: Any, pattern: Any = None) -> None:
        self.test, self.expected = test, expected
        self.pattern = None if pattern is None else _compile(pattern)
        self.msg = None
        self.culprit = ""
        for kind in expected if isinstance(expected, tuple) else (expected,):
            if not (isinstance(kind, type) and issubclass(kind, self.category)):
                raise TypeError(f"expected a subclass of {self.category.__name__}, not {kind!r}")

    def apply(self: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if not args:
            self.msg = kwargs.pop("msg", None)
            for name in kwargs:
                raise TypeError(f"{name!r} is an invalid keyword argument for this function")
            return self
        function, *arguments = args
        self.culprit = f" by {getattr(function, '__name__', function)}"
        with self:
            function(*arguments, **kwargs)
        return None

    def matches(self, event: BaseException) -> bool:
        return self.pattern is None or self.pattern.search(str(event)) is not None

    def fail_absent(self, verb: str) -> NoReturn:
        name = getattr(self.expected, "__name__", self.expected)
        _fail(self.test, self.msg, f"{name} not {verb}{self.culprit}")

    def fail_mismatch(self, event: BaseException) -> NoReturn:
        pattern: Any = self.pattern
        _fail(self.test, self.msg, f'"{pattern.pattern}" does not match "{event}"')


class _Raises(_Expectation):
    def __enter__(self) -> _Raises:
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if kind is None:
            self.fail_absent("raised")
        # A test must not pass because Sotto lacks a feature.
        if not issubclass(kind, self.expected) or _sotto.is_unsupported(error):
            return False
        if kind is self.expected or (isinstance(self.expected, tuple) and kind in self.expected):
            _sotto.expect(error)
        self.exception = error.with_traceback(None)
        if not self.matches(error):
            self.fail_mismatch(error)
        return True


class _Warns(_Expectation):
    category = Warning

    def __enter__(self) -> _Warns:
        import warnings

        self._catcher = warnings.catch_warnings(record=True)
        self.warnings = self._catcher.__enter__()
        warnings.simplefilter("always", self.expected)
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        self._catcher.__exit__(kind, error, traceback)
        if kind is not None:
            return
        records: list[Any] = [r for r in self.warnings if isinstance(r.message, self.expected)]
        for record in records:
            if self.matches(record.message):
                self.warning = record.message
                self.filename, self.lineno = record.filename, record.lineno
                return
        if records:
            self.fail_mismatch(records[0].message)
        self.fail_absent("triggered")


# These are no methods, whose names a test case might use for helpers of its own.
def _fail(test: Assertions, msg: Any, standard: str) -> NoReturn:
    raise test.failureException(test._formatMessage(msg, standard))


def _fail_with_detail(test: Assertions, msg: Any, summary: str, lines: list[str]) -> NoReturn:
    detail = "\n".join(lines)
    if test.maxDiff is not None and len(detail) > test.maxDiff:
        detail = f"Diff is {len(detail)} characters long. Set self.maxDiff to None to see it."
    _fail(test, msg, f"{summary}\n{detail}")


def _assert_both(test: Assertions, cls: type, noun: str, first: Any, second: Any) -> None:
    test.assertIsInstance(first, cls, f"First argument is not a {noun}")
    test.assertIsInstance(second, cls, f"Second argument is not a {noun}")


def _relation(holds: Callable[[Any, Any], Any], complaint: str) -> Any:
    def check(self: Assertions, a: Any, b: Any, msg: Any = None) -> None:
        if not holds(a, b):
            _fail(self, msg, complaint.format(_show(a), _show(b)))

    return check


def _renamed(name: str) -> Any:
    def check(self: Assertions, /, *args: Any, **kwargs: Any) -> Any:
        import warnings

        warnings.warn(f"Please use {name} instead.", DeprecationWarning, 2)
        return getattr(Assertions, name)(self, *args, **kwargs)

    return check


class Assertions:
    failureException: type[BaseException] = AssertionError
    longMessage = True
    maxDiff: int | None = 640
    _type_equality_funcs: dict[type, Any]

    def fail(self, msg: Any = None) -> NoReturn:
        raise self.failureException(msg)

    def _formatMessage(self, msg: Any, standard: str) -> str:
        if not self.longMessage:
            return msg or standard
        return standard if msg is None else f"{standard} : {msg}"

    def assertTrue(self, expr: Any, msg: Any = None) -> None:
        if not expr:
            _fail(self, msg, f"{_show(expr)} is not true")

    def assertFalse(self, expr: Any, msg: Any = None) -> None:
        if expr:
            _fail(self, msg, f"{_show(expr)} is not false")

    def assertIsNone(self, obj: Any, msg: Any = None) -> None:
        self.assertIs(obj, None, msg)

    def assertIsNotNone(self, obj: Any, msg: Any = None) -> None:
        if obj is None:
            _fail(self, msg, "unexpectedly None")

    assertIs = _relation(lambda a, b: a is b, "{} is not {}")
    assertIsNot = _relation(lambda a, b: a is not b, "unexpectedly identical: {}")
    assertIn = _relation(lambda a, b: a in b, "{} not found in {}")
    assertNotIn = _relation(lambda a, b: a not in b, "{} unexpectedly found in {}")
    assertIsInstance = _relation(isinstance, "{} is not an instance of {}")
    assertNotIsInstance = _relation(lambda a, b: not isinstance(a, b), "{} is an instance of {}")
    assertLess = _relation(lambda a, b: a < b, "{} not less than {}")
    assertLessEqual = _relation(lambda a, b: a <= b, "{} not less than or equal to {}")
    assertGreater = _relation(lambda a, b: a > b, "{} not greater than {}")
    assertGreaterEqual = _relation(lambda a, b: a >= b, "{} not greater than or equal to {}")

    def addTypeEqualityFunc(self, typeobj: type, function: Callable[..., Any]) -> None:
        self._type_equality_funcs[typeobj] = function

    def assertEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        kind = type(first) if type(first) is type(second) else object
        if kind in self._type_equality_funcs:
            self._type_equality_funcs[kind](first, second, msg=msg)
        elif kind in _EQUALITY_CHECKS:
            getattr(self, _EQUALITY_CHECKS[kind])(first, second, msg=msg)
        elif not first == second:
            _fail(self, msg, _unequal(first, second))

    def assertNotEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        if not first != second:
            _fail(self, msg, f"{_show(first)} == {_show(second)}")

    def assertAlmostEqual(
        self, first: Any, second: Any, places: int | None = None, msg: Any = None, delta: Any = None
    ) -> None:
        if first == second:
            return
        close, tolerance, gap = _distance(first, second, places, delta)
        if not close:
            _fail(self, msg, f"{_unequal(first, second)} {tolerance} ({_show(gap)} difference)")

    def assertNotAlmostEqual(
        self, first: Any, second: Any, places: int | None = None, msg: Any = None, delta: Any = None
    ) -> None:
        close, tolerance, gap = _distance(first, second, places, delta)
        if first == second or (close if delta is None else not gap > delta):
            _fail(self, msg, f"{_show(first)} == {_show(second)} {tolerance}")

    def assertSequenceEqual(
        self, seq1: Any, seq2: Any, msg: Any = None, seq_type: type | None = None
    ) -> None:
        noun = seq_type.__name__ if seq_type else "sequence"
        for which, sequence in (("First", seq1), ("Second", seq2)):
            if seq_type and not isinstance(sequence, seq_type):
                self.fail(f"{which} sequence is not a {noun}: {_show(sequence)}")
            if not hasattr(sequence, "__len__"):
                _fail(self, msg, f"{which} {noun} has no length.    Non-sequence?")
        if seq1 == seq2:
            return
        difference = _first_difference(seq1, seq2, noun)
        if difference or seq_type or type(seq1) is type(seq2):
            summary = f"{noun.capitalize()}s differ: {_unequal(seq1, seq2)}"
            _fail(self, msg, f"{summary}\n\n{difference or ''}")

    def assertListEqual(self, list1: Any, list2: Any, msg: Any = None) -> None:
        self.assertSequenceEqual(list1, list2, msg, list)

    def assertTupleEqual(self, tuple1: Any, tuple2: Any, msg: Any = None) -> None:
        self.assertSequenceEqual(tuple1, tuple2, msg, tuple)

    def assertSetEqual(self, set1: Any, set2: Any, msg: Any = None) -> None:
        if not (hasattr(set1, "difference") and hasattr(set2, "difference")):
            self.fail("an argument does not support set difference")
        lines = []
        for extra, place in (
            (set1.difference(set2), "first set but not the second"),
            (set2.difference(set1), "second set but not the first"),
        ):
            if extra:
                lines += [f"Items in the {place}:", *map(_show, extra)]
        if lines:
            _fail(self, msg, "\n".join(lines))

    def assertDictEqual(self, d1: Any, d2: Any, msg: Any = None) -> None:
        _assert_both(self, dict, "dictionary", d1, d2)
        if d1 != d2:
            lines = [
                f"{sign} {_show(key)}: {_show(own[key])}"
                for key in {**d1, **d2}
                for sign, own, other in (("-", d1, d2), ("+", d2, d1))
                if key in own and (key not in other or own[key] != other[key])
            ]
            _fail_with_detail(self, msg, _unequal(d1, d2), lines)

    def assertMultiLineEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        _assert_both(self, str, "string", first, second)
        if first == second:
            return
        old, new = first.split("\n"), second.split("\n")
        for end in (0, -1):
            while old and new and old[end] == new[end]:
                del old[end], new[end]
        lines = [f"- {line}" for line in old] + [f"+ {line}" for line in new]
        _fail_with_detail(self, msg, _unequal(first, second), lines)

    def assertCountEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        lines = [
            f"First has {a}, Second has {b}:  {_show(item)}"
            for item, a, b in _tally(first, second)
            if a != b
        ]
        if lines:
            _fail_with_detail(self, msg, "Element counts were not equal:", lines)

    def assertRegex(self, text: str, expected_regex: Any, msg: Any = None) -> None:
        if isinstance(expected_regex, (str, bytes)) and not expected_regex:
            raise AssertionError("expected_regex must not be empty.")
        regex = _compile(expected_regex)
        if not regex.search(text):
            _fail(self, msg, f"Regex didn't match: {regex.pattern!r} not found in {text!r}")

    def assertNotRegex(self, text: str, unexpected_regex: Any, msg: Any = None) -> None:
        regex = _compile(unexpected_regex)
        if found := regex.search(text):
            _fail(self, msg, f"Regex matched: {found[0]!r} matches {regex.pattern!r} in {text!r}")

    def assertRaises(self, expected_exception: Any, *args: Any, **kwargs: Any) -> Any:
        return _Raises(self, expected_exception).apply(args, kwargs)

    def assertRaisesRegex(
        self, expected_exception: Any, expected_regex: Any, *args: Any, **kwargs: Any
    ) -> Any:
        return _Raises(self, expected_exception, expected_regex).apply(args, kwargs)

    def assertWarns(self, expected_warning: Any, *args: Any, **kwargs: Any) -> Any:
        return _Warns(self, expected_warning).apply(args, kwargs)

    def assertWarnsRegex(
        self, expected_warning: Any, expected_regex: Any, *args: Any, **kwargs: Any
    ) -> Any:
        return _Warns(self, expected_warning, expected_regex).apply(args, kwargs)

    def assertLogs(self, logger: Any = None, level: Any = None) -> Any:
        from ._logs import LogWatcher

        return LogWatcher(self, logger, level, wanted=True)

    def assertNoLogs(self, logger: Any = None, level: Any = None) -> Any:
        from ._logs import LogWatcher

        return LogWatcher(self, logger, level, wanted=False)

    assertEquals = _renamed("assertEqual")
    assertNotEquals = _renamed("assertNotEqual")
    assertAlmostEquals = _renamed("assertAlmostEqual")
    assertRaisesRegexp = _renamed("assertRaisesRegex")
    assertRegexpMatches = _renamed("assertRegex")
    assert_ = _renamed("assertTrue")
