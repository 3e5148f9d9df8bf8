"""Arrays, which both sides read and write."""

import pickle
import unittest

import numpy as np
import paddle
from guests import guest

guest.numpy = guest.run("__import__('numpy')")


class Arrays(unittest.TestCase):
    def test_the_host_gets_a_real_array_of_each_dtype(self):
        for dtype in "bool uint8 int8 int16 int32 int64 float16 float32 float64".split():
            array = np.arange(6).reshape(2, 3).astype(dtype)
            seen = guest.run("type(a) is numpy.ndarray, a.dtype.name, a.tolist()", a=array)
            self.assertEqual(seen, (True, dtype, array.tolist()))
            self.assertIs(guest.echo(array), array)

    def test_a_hosted_function_writes_in_place(self):
        array = np.zeros((2, 3))
        row = array[1]
        guest.do("numpy.add(a, [1, 2, 3], out=a)", a=array)
        self.assertEqual((array.tolist(), row.tolist()), ([[1, 2, 3]] * 2, [1, 2, 3]))

    def test_a_write_goes_through_a_strided_view(self):
        array = np.zeros((3, 4), "int32")
        guest.do("a[0] = [1, 2, 3]", a=array[:, ::-2].T)
        self.assertEqual(array[:, 3].tolist(), [1, 2, 3])

    def test_a_view_that_the_host_takes_shares_the_memory(self):
        array = np.arange(8)[2:]
        view = guest.run("a[1::2]", a=array)
        view[...] = 0
        self.assertEqual(array.tolist(), [2, 0, 4, 0, 6, 0])

    def test_an_array_that_the_host_keeps_stays_shared(self):
        array = np.zeros(2)
        guest.keep(array)
        array[0] = 1
        guest.do("kept[-1][1] = kept[-1][0] + 1")
        self.assertEqual(array.tolist(), [1, 2])

    def test_it_stays_shared_when_a_captured_call_writes_to_it(self):
        @paddle.jit.to_static
        def increase(array):
            array += 1

        array = np.zeros(2)
        guest.keep(array)
        increase(array)
        increase(array)
        self.assertEqual(guest.run("kept[-1].tolist()"), [2, 2])

    def test_the_hosts_own_array_is_written_from_both_sides(self):
        guest.do("kept.append(numpy.zeros((2, 2), order='F'))")
        array = guest.run("kept[-1]")
        self.assertIs(type(array), np.ndarray)
        array[0, 1] = 5
        guest.do("kept[-1][1, 1] = kept[-1][0, 1] + 1")
        self.assertEqual(array.tolist(), [[0, 5], [0, 6]])
        self.assertEqual(paddle.to_tensor(array).sum().item(), 11)

    def test_a_read_only_array_is_so_on_both_sides(self):
        array = np.zeros(2)
        array.setflags(write=False)
        self.assertRaises(ValueError, guest.do, "a[0] = 1", a=array)
        with self.assertRaises(ValueError):
            guest.run("numpy.broadcast_to(1, (2, 2))")[0, 0] = 2

    def test_scalars_dtypes_and_empty_arrays_cross(self):
        self.assertIs(type(guest.run("numpy.float32(1.5)")), np.float32)
        self.assertEqual(guest.run("numpy.ones(2, d)", d=np.int16).dtype, np.int16)
        self.assertEqual(guest.run("a.T.copy()", a=np.zeros((0, 3))).shape, (3, 0))

    def test_an_array_of_a_dtype_that_sotto_lacks_stays_in_the_host(self):
        words = guest.run("numpy.array(['b', 'a'])")
        self.assertEqual((words.shape, words.argsort().tolist()), ((2,), [1, 0]))

    def test_what_stays_in_the_host_is_still_of_numpys_classes(self):
        words, masked = guest.run("numpy.array(['b']), numpy.ma.array([1.0])")
        self.assertTrue(type(words) is words.__class__ is np.ndarray)
        self.assertIsNot(type(masked), np.ndarray)
        self.assertTrue(isinstance(words, np.ndarray) and isinstance(masked, (list, np.ndarray)))
        self.assertTrue(isinstance(words[0], np.str_) and isinstance(words[0], np.generic))
        self.assertTrue(isinstance(guest.run("numpy.uint16(1)"), np.integer))
        self.assertFalse(isinstance(words[0], np.number) or isinstance(words, np.generic))
        self.assertEqual(np.asarray(masked).tolist(), [1.0])

    def test_the_host_reads_a_tensor_as_an_array(self):
        self.assertEqual(guest.run("numpy.asarray(x).tolist()", x=paddle.ones([2])), [1, 1])

    def test_what_numpy_can_view_becomes_an_array(self):
        viewed = np.array(guest.run("__import__('array').array('f', [1, 2])"))
        self.assertEqual((viewed.dtype, viewed.tolist()), (np.float32, [1, 2]))

    def test_an_array_survives_pickling(self):
        array = pickle.loads(pickle.dumps({"a": np.eye(2, dtype="float32")}))["a"]
        array[0, 1] = 2
        self.assertEqual((array.dtype, array.tolist()), (np.float32, [[1, 2], [0, 1]]))

    def test_strings_and_other_objects_can_be_drawn(self):
        for items in (["a", "b", "c", "d"], [min, max, None, lambda: 0]):
            np.random.seed(3)
            places = [np.random.choice(4), *np.random.choice(4, 2), *np.random.permutation(4)[:3]]
            np.random.seed(3)
            drawn = [np.random.choice(items), *np.random.choice(items, 2)]
            drawn += [*np.random.permutation(items)[:3]]
            self.assertEqual(drawn, [items[place] for place in places])

    def test_both_sides_draw_from_one_sequence(self):
        def draw():
            return guest.run("numpy.random.randn()")

        np.random.seed(1)
        expected = np.random.randn(4).tolist()
        np.random.seed(1)
        self.assertEqual([draw(), np.random.randn(), np.random.randn(), draw()], expected)
        guest.run("numpy.random.seed(1)")
        self.assertEqual(np.random.randn(), expected[0])
