import unittest


class Slices(unittest.TestCase):
    def test_a_slice_holds_any_objects(self):
        bounds = slice("a", [], None)
        self.assertEqual((bounds.start, bounds.stop, bounds.step), ("a", [], None))
        self.assertEqual(repr(slice(3)), "slice(None, 3, None)")

    def test_indices_clip_to_a_length(self):
        self.assertEqual(slice(-100, 100).indices(5), (0, 5, 1))
        self.assertEqual(slice(None, None, -1).indices(5), (4, -1, -1))
        self.assertEqual(slice(100, -100, -2).indices(0), (-1, -1, -2))
        self.assertEqual(slice(-1, None).indices(10**30), (10**30 - 1, 10**30, 1))

    def test_indices_refuses_what_picks_nothing_sensible(self):
        self.assertRaises(ValueError, slice(0, 1, 0).indices, 5)
        self.assertRaises(ValueError, slice(1).indices, -1)
        self.assertRaises(TypeError, slice(1.5).indices, 5)

    def test_slices_compare_as_tuples(self):
        self.assertTrue(slice(1, 2) == slice(1, 2, None) != slice(1, 3))
        self.assertTrue(slice(1, 2, 1) < slice(1, 3, 1))

    def test_a_slice_is_neither_hashable_nor_writable(self):
        self.assertRaises(TypeError, hash, slice(1))
        self.assertRaises(AttributeError, setattr, slice(1), "start", 0)
