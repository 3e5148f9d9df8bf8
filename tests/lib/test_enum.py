import copy
import enum
import unittest
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum, auto


class Color(Enum):
    RED = 1
    GREEN = auto()
    CRIMSON = 1
    name = 7

    def describe(self):
        return self.name.lower()


class Access(Flag):
    READ = auto()
    WRITE = auto()
    RUN = auto()
    EDIT = READ | WRITE


class Members(unittest.TestCase):
    def test_are_found_by_name_and_value(self):
        self.assertEqual([c.describe() for c in Color], ["red", "green", "name"])
        self.assertIs(Color(2), Color["GREEN"])
        self.assertIs(Color.CRIMSON, Color.RED)
        self.assertIs(copy.deepcopy(Color.RED), Color.RED)
        self.assertEqual((repr(Color.name), f"{Color.RED}"), ("<Color.name: 7>", "Color.RED"))
        self.assertRaisesRegex(ValueError, "^9 is not a valid Color$", Color, 9)

    def test_cannot_be_changed_or_extended(self):
        self.assertRaises(AttributeError, setattr, Color, "RED", 2)
        self.assertRaises(AttributeError, setattr, Color.RED, "value", 2)
        self.assertRaises(ValueError, enum.unique, Color)
        with self.assertRaises(TypeError):

            class More(Color): ...

    def test_mixed_in_types_print_as_in_python_3_11(self):
        for parent, mixin, value, expected in [
            (IntEnum, None, 1, "<E.A: 1> 1 1"),
            (Enum, int, 1, "<E.A: 1> E.A E.A"),
            (StrEnum, None, auto(), "<E.A: 'a'> a a"),
            (Enum, str, "x", "<E.A: 'x'> E.A E.A"),
        ]:
            one = parent("E", {"A": value}, type=mixin).A
            self.assertEqual(f"{one!r} {one!s} {one}", expected)
            self.assertEqual({one.value: True}[one], True)

    def test_constructors_receive_the_value(self):
        class Unit(int, Enum):
            def __new__(cls, size, symbol):
                unit = int.__new__(cls, size)
                unit._value_ = size
                return unit

            def __init__(self, size, symbol):
                self.symbol = symbol

            @classmethod
            def _missing_(cls, value):
                return cls.BYTE

            BYTE = 1, "B"
            KILO = 1024, "K"

        self.assertEqual((Unit(1024).symbol, Unit.KILO + 1, Unit("?").symbol), ("K", 1025, "B"))

    def test_a_call_defines_an_enumeration(self):
        self.assertEqual([m.value for m in Enum("E", "a, b c", start=5)], [5, 6, 7])


class Flags(unittest.TestCase):
    def test_combine_into_identical_objects(self):
        both = Access.READ | Access.RUN
        self.assertIs(both, Access(5))
        self.assertIs(~Access.RUN, Access.EDIT)
        self.assertEqual((repr(both), repr(Access(0))), ("<Access.READ|RUN: 5>", "<Access: 0>"))
        self.assertEqual((list(both), len(Access)), ([Access.READ, Access.RUN], 3))
        self.assertTrue(Access.READ in both and not both & Access.WRITE)
        self.assertRaises(ValueError, Access, 8)

    def test_integer_flags_keep_stray_bits(self):
        Bits = IntFlag("Bits", "A B")
        self.assertEqual((repr(8 | Bits.A), str(Bits.A | Bits.B)), ("<Bits.A|8: 9>", "3"))


class Definitions(unittest.TestCase):
    def test_one_auto_is_one_member_and_an_update_adds_more(self):
        class Twice(Enum):
            A = ALIAS = auto()
            vars().update({"B": auto()})

        self.assertEqual([(it.name, it.value) for it in Twice], [("A", 1), ("B", 2)])

    def test_a_mixed_in_int_neither_combines_nor_formats(self):
        class Bits(int, Flag):
            A, B = 1, 2

        class Named(IntEnum):
            A = 1

            def __str__(self):
                return self.name

        self.assertEqual((type(Bits.A | Bits.B), f"{Named.A} {Named.A:d}"), (Bits, "A 1"))


if __name__ == "__main__":
    unittest.main()
