import numbers
import unittest


class Tower(unittest.TestCase):
    def test_builtins_have_their_places(self):
        kinds = (numbers.Integral, numbers.Rational, numbers.Real, numbers.Number)
        self.assertEqual([isinstance(True, kind) for kind in kinds], [True] * 4)
        self.assertEqual([isinstance(1.0, kind) for kind in kinds], [False, False, True, True])
        self.assertFalse(isinstance("1", numbers.Number))

    def test_a_subclass_must_define_the_operators(self):
        class Partial(numbers.Real):
            def __add__(self, other):
                return 0

        self.assertIn("__radd__", Partial.__abstractmethods__)
        self.assertNotIn("__add__", Partial.__abstractmethods__)
        self.assertRaises(TypeError, Partial)
