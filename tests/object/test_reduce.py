"""What objects tell `pickle`."""

import copy
import enum
import sys
import types
import unittest
from unittest import mock


class Plain:
    def method(self): ...


class Slotted(Plain):
    __slots__ = ("a", "unset")


class Word(str):
    def __str__(self):
        return "not its value"


class Named:
    def __getnewargs_ex__(self):
        return (1,), {"b": 2}


class Own:
    def __reduce__(self):
        return "a_global"


class Table(dict):
    pass


@unittest.skipUnless(sys.implementation.name == "sotto", "CPython needs the real copyreg")
class Reduce(unittest.TestCase):
    def setUp(self):
        copyreg = types.ModuleType("copyreg")
        vars(copyreg).update(__newobj__="new", __newobj_ex__="new_ex", _reconstructor="early")
        self.enterContext(mock.patch.dict(sys.modules, copyreg=copyreg))

    def test_state_is_the_dict_and_the_slots(self):
        slotted = Slotted()
        self.assertIsNone(slotted.__getstate__())
        slotted.a, slotted.b = 1, 2
        self.assertEqual(slotted.__getstate__(), ({"b": 2}, {"a": 1}))

    def test_later_protocols_call_new(self):
        for original, recipe in [
            (Plain(), ("new", (Plain,))),
            (Word("w"), ("new", (Word, "w"))),
            (b"b", ("new", (bytes, b"b"))),
            (Named(), ("new_ex", (Named, (1,), {"b": 2}))),
        ]:
            self.assertEqual(original.__reduce_ex__(2), (*recipe, None, None, None))
        self.assertEqual(list(Table(a=1).__reduce_ex__(4)[4]), [("a", 1)])
        self.assertEqual(copy.copy(Word("w")), "w")

    def test_early_protocols_name_the_builtin_base(self):
        table = Table(a=1)
        table.b = 2
        self.assertEqual(table.__reduce__(), ("early", (Table, dict, {"a": 1}), {"b": 2}))
        self.assertRaises(TypeError, Slotted().__reduce_ex__, 1)

    def test_some_objects_have_recipes_of_their_own(self):
        plain, Color = Plain(), enum.Enum("Color", "RED")
        for original, recipe in [
            (Own(), "a_global"),
            (len, "len"),
            (KeyError(1), (KeyError, (1,))),
            ({1}, (set, ([1],), None)),
            (range(3), (range, (0, 3, 1))),
            (plain.method, (getattr, (plain, "method"))),
            (Color.RED, (Color, (1,))),
        ]:
            self.assertEqual(original.__reduce_ex__(4), recipe)
        self.assertRaises(TypeError, (x for x in ()).__reduce_ex__, 4)


if __name__ == "__main__":
    unittest.main()
