import unittest

BIG = 10**30


class Ranges(unittest.TestCase):
    def test_terms_stop_short_in_either_direction(self):
        self.assertEqual(list(range(1, 8, 3)), [1, 4, 7])
        self.assertEqual(list(range(7, 1, -3)), [7, 4])
        self.assertEqual([len(range(5, 5)), len(range(-3)), bool(range(0))], [0, 0, False])

    def test_bounds_are_ints_and_the_step_is_not_zero(self):
        self.assertRaises(TypeError, range, 1.0)
        self.assertRaises(ValueError, range, 0, 1, 0)
        self.assertEqual(repr(range(True, 3)), "range(1, 3)")

    def test_subscripts(self):
        evens = range(0, 10, 2)
        self.assertEqual([evens[1], evens[-1]], [2, 8])
        self.assertEqual(repr(evens[::-2]), "range(8, -2, -4)")
        with self.assertRaises(IndexError):
            evens[5]

    def test_searching_needs_no_walk(self):
        threes = range(0, BIG, 3)
        self.assertEqual([BIG - 1 in threes, BIG - 2 in threes, -3 in threes], [True, False, False])
        self.assertEqual([threes.index(BIG - 1), threes.count(4)], [BIG // 3, 0])
        self.assertEqual([range(5).index(2.0), range(5).count(2.0)], [2, 1])
        self.assertRaises(ValueError, threes.index, 1)

    def test_ranges_with_the_same_terms_are_equal(self):
        for a, b in [(range(0), range(5, 2)), (range(1, 2), range(1, 9, 20))]:
            self.assertEqual((a, hash(a)), (b, hash(b)))
        self.assertNotEqual(range(2), range(3))

    def test_terms_may_pass_the_ends_of_a_machine_word(self):
        top = 2**63
        self.assertEqual(list(range(top - 1, top + 1)), [top - 1, top])
        self.assertEqual(list(range(-top, top - 1, top - 1)), [-top, -1, top - 2])
        self.assertEqual(list(reversed(range(-top, -top + 2))), [-top + 1, -top])
        self.assertRaises(OverflowError, len, range(BIG))
