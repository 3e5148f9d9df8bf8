"""Arrays, scalars and dtypes. The files in this folder pass under NumPy itself too."""

import copy
import numbers
import unittest

import numpy as np


class Conversion(unittest.TestCase):
    def test_bytes_hold_the_elements_in_row_major_order(self):
        packed = np.array([[1, 2], [3, 4]], "int16").T.tobytes()
        self.assertEqual(packed, b"\1\0\3\0\2\0\4\0")
        self.assertEqual(np.frombuffer(packed, "int16").tolist(), [1, 3, 2, 4])
        self.assertRaises(ValueError, np.frombuffer, packed[1:], "int16")

    def test_python_values_take_the_widest_dtypes(self):
        for data, name in ([1], "int64"), ([1, 2.5], "float64"), ([True], "bool"), ([], "float64"):
            self.assertEqual(np.array(data).dtype, name)

    def test_nested_arrays_and_scalars_promote(self):
        self.assertEqual(np.array([np.float32(1), np.int8(2)]).dtype, np.float32)
        self.assertEqual(np.array([np.arange(2), [0.5, 1]]).tolist(), [[0, 1], [0.5, 1]])

    def test_bad_data_is_refused(self):
        self.assertRaises(ValueError, np.array, [[1], [1, 2]])
        self.assertRaises(OverflowError, np.array, [300], np.uint8)
        self.assertRaises(TypeError, np.dtype, "float33")

    def test_array_copies_and_asarray_does_not(self):
        a = np.arange(3)
        self.assertIs(np.asarray(a), a)
        for twin in np.array(a), a.copy(), copy.deepcopy(a), a.astype(int), a.flatten():
            twin[0] = 7
        self.assertEqual(a.tolist(), [0, 1, 2])

    def test_only_one_element_has_a_truth(self):
        self.assertFalse(np.array([0]))
        self.assertRaises(ValueError, bool, np.arange(2))
        self.assertRaises(TypeError, hash, np.arange(2))


class Scalars(unittest.TestCase):
    def test_only_float64_is_a_python_number(self):
        self.assertIsInstance(np.float64(1), float)
        self.assertNotIsInstance(np.float32(1), float)
        self.assertNotIsInstance(np.int64(1), int)
        self.assertIsInstance(np.int64(1), numbers.Integral)

    def test_they_stand_in_for_numbers(self):
        self.assertEqual("abc"[np.int32(1)], "b")
        self.assertEqual([0] * np.int64(2), [0, 0])
        self.assertEqual({2: "two"}[np.float32(2)], "two")
        self.assertEqual(f"{np.float32(0.5):.2f}", "0.50")

    def test_they_do_not_raise_where_python_would(self):
        with np.errstate(all="ignore"):
            self.assertEqual(np.float64(1) / 0, np.inf)
            self.assertEqual(np.int64(1) // 0, 0)
            self.assertEqual(np.int64(2**62) * 4, 0)
            self.assertTrue(np.isnan(np.sqrt(-1)))

    def test_an_element_is_a_copy(self):
        a = np.ones(2, np.float32)
        first = a[0]
        a[0] = 5
        self.assertEqual(repr(first), "np.float32(1.0)")


class Operators(unittest.TestCase):
    def test_python_numbers_are_weak_and_numpy_scalars_are_not(self):
        small, single = np.ones(2, np.int8), np.ones(2, np.float32)
        for result, name in [
            (small + 1, "int8"),
            (small + 1.0, "float64"),
            (small / small, "float64"),
            (small + single, "float32"),
            (small + np.uint8(1), "int16"),
            (single * 2.5, "float32"),
            (single * np.float64(2), "float64"),
            (single + np.ones(2, np.int32), "float64"),
            (np.sqrt(small), "float16"),
        ]:
            self.assertEqual(result.dtype, name)

    def test_an_int_out_of_range_compares_but_does_not_add(self):
        small = np.ones(1, np.int8)
        self.assertTrue(small < 300)
        self.assertRaises(OverflowError, lambda: small + 300)

    def test_bools_add_as_or(self):
        flags = np.array([True, False])
        self.assertEqual((flags + flags).tolist(), [True, False])
        self.assertRaises(TypeError, lambda: flags - flags)

    def test_integers_have_no_negative_powers(self):
        self.assertRaises(ValueError, lambda: np.arange(3) ** -1)
        self.assertRaises(ValueError, lambda: 2 ** np.array([1, -1]))

    def test_augmented_assignment_writes_in_place(self):
        a = alias = np.arange(3)
        a += 1
        a <<= 1
        self.assertEqual(alias.tolist(), [2, 4, 6])
        with self.assertRaises(TypeError):
            a += 0.5
        with self.assertRaises(ValueError):
            a += np.ones((2, 3), int)


class Subscripts(unittest.TestCase):
    def test_views_share_their_elements(self):
        a = np.zeros((2, 3), int)
        a[0][1] = 1
        a.T[2, 1] = 2
        a.reshape(-1)[0] = 3
        a[np.int64(1)][:1] += 4
        self.assertEqual(a.tolist(), [[3, 1, 0], [4, 0, 2]])

    def test_masks_and_lists_select(self):
        a = np.arange(6).reshape(2, 3)
        self.assertEqual(a[a > 3].tolist(), [4, 5])
        self.assertEqual(a[[1, 0], [0, 2]].tolist(), [3, 2])
        a[a % 2 == 1] = -1.5
        self.assertEqual(a.tolist(), [[0, -1, 2], [-1, 4, -1]])

    def test_overlapping_assignment_reads_first(self):
        a = np.arange(4)
        a[1:] = a[:-1]
        self.assertEqual(a.tolist(), [0, 0, 1, 2])

    def test_bad_indices_are_refused(self):
        a = np.arange(3)
        for key in 3, 1.0, np.ones(1), (0, 0):
            self.assertRaises(IndexError, a.__getitem__, key)


class Printing(unittest.TestCase):
    def test_floats_line_up_in_the_fewest_digits(self):
        self.assertEqual(
            str(np.array([[0.1, -20], [np.nan, 3]])), "[[  0.1 -20. ]\n [  nan   3. ]]"
        )
        self.assertEqual(repr(np.float32([1 / 3])), "array([0.33333334], dtype=float32)")
        self.assertEqual(repr(np.array([1e-5, 1.5])), "array([1.0e-05, 1.5e+00])")

    def test_long_arrays_wrap_and_longer_ones_are_cut(self):
        self.assertEqual(repr(np.arange(20)).splitlines()[1], "       17, 18, 19])")
        self.assertEqual(
            repr(np.arange(2000)), "array([   0,    1,    2, ..., 1997, 1998, 1999], shape=(2000,))"
        )

    def test_empty_arrays_and_scalars_name_their_dtype(self):
        self.assertEqual(repr(np.zeros((0, 2))), "array([], shape=(0, 2), dtype=float64)")
        self.assertEqual(repr([np.int64(1), np.True_]), "[np.int64(1), np.True_]")
        self.assertEqual(repr(np.float32(0.1)), "np.float32(0.1)")
