import types
import typing
import unittest
from typing import Annotated, Any, Callable, Dict, Generic, List, Literal, Optional, TypeVar, Union

T = TypeVar("T")


class Box(Generic[T]):
    item: "T"
    others: Optional[List["Box"]]


class Hints(unittest.TestCase):
    def test_print_as_they_are_written(self):
        for hint, expected in [
            (dict[str, list[int]], "dict[str, list[int]]"),
            (tuple[T, ...][int], "tuple[int, ...]"),
            (int | None | list[str] | int, "int | None | list[str]"),
            (Union[int, Union[None, int]], "typing.Optional[int]"),
            (int | List[Any], "typing.Union[int, typing.List[typing.Any]]"),
            (Dict[str, T][float], "typing.Dict[str, float]"),
            (Callable[[T], None][int], "typing.Callable[[int], NoneType]"),
            (Literal["a", 1, True], "typing.Literal['a', 1, True]"),
            (Annotated[int, "m"], "typing.Annotated[int, 'm']"),
        ]:
            self.assertEqual(repr(hint), expected)

    def test_unions_ignore_order_and_check_instances(self):
        self.assertEqual({int | str, str | int, Union[str, int]}, {int | str})
        self.assertTrue(isinstance(None, int | None) and not isinstance("", Optional[int]))
        self.assertIsInstance([], typing.Sequence)
        self.assertRaises(TypeError, isinstance, [], list[int])
        self.assertRaises(TypeError, lambda: int | 1)

    def test_come_apart(self):
        self.assertEqual((typing.get_origin(List[int]), typing.get_args(List[int])), (list, (int,)))
        self.assertIs(typing.get_origin(int | str), types.UnionType)
        self.assertEqual(typing.get_type_hints(Box), {"item": T, "others": Optional[List[Box]]})


class Classes(unittest.TestCase):
    def test_generic_bases_vanish_at_run_time(self):
        class Boxes(Box[int], List[T]): ...

        self.assertEqual((Boxes.__bases__[:2], Boxes.__parameters__), ((Box, list), (T,)))
        self.assertIs(type(Box[int]()), Box)

    def test_protocols_judge_by_members(self):
        @typing.runtime_checkable
        class Closable(typing.Protocol[T]):
            def close(self): ...

        class Door(Closable[int]): ...

        self.assertIsInstance(types.SimpleNamespace(close=print), Closable)
        self.assertNotIsInstance(types.SimpleNamespace(close=print), Door)
        self.assertNotIsInstance(1, Closable)
        self.assertIsInstance(Door(), Closable)
        self.assertRaises(TypeError, Closable)

    def test_named_tuples_take_defaults_and_methods(self):
        class Point(typing.NamedTuple):
            x: int
            y: int = 2

            def total(self):
                return self.x + self.y

        self.assertEqual((repr(Point(1)), Point(1).total()), ("Point(x=1, y=2)", 3))
        self.assertEqual(typing.NamedTuple("Pair", [("a", int)])(1).a, 1)

    def test_typed_dicts_are_plain_dicts(self):
        class Options(typing.TypedDict("Base", {"a": int}), total=False):
            b: int
            c: typing.Required[int]

        self.assertIs(type(Options(a=1)), dict)
        self.assertEqual(
            (Options.__required_keys__, Options.__optional_keys__), ({"a", "c"}, {"b"})
        )


if __name__ == "__main__":
    unittest.main()
