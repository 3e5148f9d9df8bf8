"""Arrays that may not be written, and other libraries' objects as data."""

import unittest

import numpy as np


class Wrapper:
    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array.copy() if copy else self.array


class Squares:
    def __len__(self):
        return 3

    def __getitem__(self, place):
        return range(3)[place] ** 2


def frozen():
    a = np.arange(6.0).reshape(2, 3).copy()
    a.flags.writeable = False
    return a


class ReadOnly(unittest.TestCase):
    def test_every_write_is_refused(self):
        def add(a):
            a += 1

        writes = [
            add,
            lambda a: a.__setitem__(0, 1),
            lambda a: a.fill(0),
            lambda a: a.sort(),
            lambda a: np.exp(a, out=a),
            lambda a: np.clip(a, 0, 1, out=a),
            np.random.shuffle,
        ]
        for write in writes:
            a = frozen()
            with self.assertRaisesRegex(ValueError, "read-only"):
                write(a)
            self.assertEqual(a.sum(), 15)

    def test_views_inherit_it_and_copies_do_not(self):
        a = frozen()
        views = [a[0], a.T, a.ravel(), a.reshape(3, 2)[1:], np.flip(a), np.split(a, 2)[0], a[None]]
        for view in [*views, np.asarray(a), np.asarray(Wrapper(a))]:
            self.assertFalse(view.flags.writeable)
        for copy in [a.copy(), a[[0]], a + 1, a.T.reshape(6), a.flatten(), np.array(a)]:
            self.assertTrue(copy.flags["WRITEABLE"])

    def test_only_the_owner_can_undo_it(self):
        a = frozen()
        view = a[0][1:]
        with self.assertRaisesRegex(ValueError, "cannot set WRITEABLE"):
            view.setflags(write=True)
        a.setflags(write=True)
        view.setflags(write=True)
        view[0] = 9
        self.assertEqual(a[0, 1], 9)

    def test_broadcasts_and_buffers_start_so(self):
        self.assertFalse(np.broadcast_to(np.ones(2), (2, 2)).flags.writeable)
        self.assertFalse(np.frombuffer(b"ab", "uint8").flags.writeable)


class ForeignData(unittest.TestCase):
    def test_an_object_may_give_an_array(self):
        inner = np.arange(2, dtype="int32")
        self.assertIs(np.asarray(Wrapper(inner)), inner)
        self.assertIsNot(np.array(Wrapper(inner)), inner)
        both = np.array([Wrapper(inner), Wrapper(inner)])
        self.assertEqual((both.tolist(), both.dtype), ([[0, 1], [0, 1]], "int32"))

    def test_any_sequence_is_data(self):
        self.assertEqual(np.array(Squares()).tolist(), [0, 1, 4])
        self.assertEqual(np.asarray([Squares()], "float32").tolist(), [[0.0, 1.0, 4.0]])
