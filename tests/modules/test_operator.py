import collections
import itertools
import operator
import unittest
from types import SimpleNamespace

import _sotto

BINARY = "add sub mul matmul truediv floordiv mod pow lshift rshift and or xor".split()
COMPARISONS = "lt le eq ne gt ge".split()


def refusal(function, *args):
    try:
        function(*args)
    except NotImplementedError as error:
        return str(error) if _sotto.is_unsupported(error) else ""
    return ""


def answering(name):
    """An object whose only special method is `name`, which returns that name."""
    return type("Probe", (), {f"__{name}__": lambda *operands: name})()


class Functions(unittest.TestCase):
    def test_each_function_is_its_operator(self):
        for name in [*BINARY, *COMPARISONS, *("i" + name for name in BINARY)]:
            self.assertEqual(getattr(operator, f"__{name}__")(answering(name), 1), name)
        for name in ("neg", "pos", "invert", "abs"):
            self.assertEqual(getattr(operator, name)(answering(name)), name)

    def test_truth_and_identity(self):
        items = []
        self.assertEqual([operator.truth(items), operator.not_(items)], [False, True])
        self.assertEqual([operator.is_(items, items), operator.is_not(items, [])], [True, True])

    def test_sequences(self):
        items = operator.concat([1], [2, 1])
        operator.setitem(items, 1, 5)
        self.assertEqual([operator.countOf(items, 1), operator.indexOf(items, 5)], [2, 1])
        operator.delitem(items, 0)
        self.assertEqual([operator.getitem(items, 0), operator.contains(items, 2)], [5, False])
        self.assertRaises(TypeError, operator.concat, 1, 2)

    def test_index_refuses_floats(self):
        self.assertEqual(operator.index(7), 7)
        self.assertRaises(TypeError, operator.index, 7.0)

    def test_length_hint_falls_back(self):
        self.assertEqual([operator.length_hint("abc"), operator.length_hint(object(), 9)], [3, 9])

    def test_length_hint_is_refused_where_cpython_has_one(self):
        sources = [1], range(2), {1: 2}, "ab", collections.deque("a"), itertools.repeat(0, 2)
        for iterator in *map(iter, sources), reversed("ab"):
            self.assertIn("length_hint", refusal(operator.length_hint, iterator))
        self.assertEqual(operator.length_hint((x for x in "a"), 4), 4)

    def test_a_function_in_a_class_does_not_bind(self):
        class Adder:
            apply = operator.add

        self.assertEqual(Adder().apply(1, 2), 3)


class Pickers(unittest.TestCase):
    def test_several_picks_make_a_tuple(self):
        self.assertEqual(operator.itemgetter(1)("abc"), "b")
        self.assertEqual(operator.itemgetter(2, 0)("abc"), ("c", "a"))
        nested = SimpleNamespace(a=SimpleNamespace(b=1), c=2)
        self.assertEqual(operator.attrgetter("a.b", "c")(nested), (1, 2))

    def test_methodcaller_keeps_its_arguments(self):
        split = operator.methodcaller("split", ",", maxsplit=1)
        self.assertEqual(split("a,b,c"), ["a", "b,c"])
        self.assertEqual(repr(split), "operator.methodcaller('split', ',', maxsplit=1)")
