import abc
import collections
import unittest
from collections import abc as interfaces


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...

    @property
    @abc.abstractmethod
    def sides(self): ...

    @classmethod
    @abc.abstractmethod
    def unit(cls): ...


class AbstractClasses(unittest.TestCase):
    def test_instantiation_needs_every_abstract_member(self):
        class Half(Shape):
            sides = 4

        class Whole(Half):
            area = unit = None

        self.assertEqual(Shape.__abstractmethods__, {"area", "sides", "unit"})
        self.assertEqual(Half.__abstractmethods__, {"area", "unit"})
        self.assertRaises(TypeError, Half)
        self.assertIsInstance(Whole(), Shape)

    def test_registration_reaches_ancestors_and_subclasses(self):
        class Round(Shape): ...

        class Other(Shape): ...

        @Round.register
        class Coin: ...

        class Penny(Coin): ...

        self.assertIsInstance(Penny(), Shape)
        self.assertNotIsInstance(Penny(), Other)
        self.assertRaises(RuntimeError, Round.register, Shape)
        self.assertRaises(TypeError, issubclass, 1, Shape)


class ContainerInterfaces(unittest.TestCase):
    def test_builtins_have_the_right_interfaces(self):
        names = "Hashable Iterable Iterator Callable Sequence MutableSequence Set Mapping".split()
        for value, expected in [
            (1, "Hashable"),
            ("", "Hashable Iterable Sequence"),
            ([], "Iterable Sequence MutableSequence"),
            (collections.deque(), "Iterable Sequence MutableSequence"),
            ({}, "Iterable Mapping"),
            ({}.keys(), "Iterable Set"),
            (set(), "Iterable Set"),
            (iter(()), "Hashable Iterable Iterator"),
            (len, "Hashable Callable"),
        ]:
            with self.subTest(value=value):
                found = [name for name in names if isinstance(value, getattr(interfaces, name))]
                self.assertEqual(found, expected.split())
        self.assertIsInstance((x for x in ()), interfaces.Generator)

    def test_sequence_methods_follow_from_two(self):
        class Squares(interfaces.Sequence):
            def __len__(self):
                return 4

            def __getitem__(self, index):
                return range(4)[index] ** 2

        squares = Squares()
        self.assertEqual(list(reversed(squares)), [9, 4, 1, 0])
        self.assertEqual((squares.index(4), squares.count(9), 5 in squares), (2, 1, False))
        match squares:
            case [_, *rest]:
                self.assertEqual(rest, [1, 4, 9])
            case _:
                self.fail("not matched as a sequence")

    def test_mapping_views_act_as_sets(self):
        table = collections.UserDict(a=1, b=2)
        self.assertEqual(table.keys() & {"b", "c"}, {"b"})
        self.assertEqual(table.keys() ^ ["b", "c"], {"a", "c"})
        self.assertEqual({"a", "z"} - table.keys(), {"z"})
        self.assertIn(("a", 1), table.items())
        self.assertNotIn(3, table.values())
        self.assertEqual(table.popitem(), ("a", 1))
        self.assertEqual((table.setdefault("b", 5), table.pop("z", 0), table), (2, 0, {"b": 2}))


if __name__ == "__main__":
    unittest.main()
