import unittest
from io import BytesIO

import _sotto
import numpy as np

# As NumPy writes np.array([[1, 2], [3, 4]], "uint8", order="F"), but for the padding.
HEADER = b"{'descr': '|u1', 'fortran_order': True, 'shape': (2, 2), }\n"
COLUMNS = b"\x93NUMPY\x01\x00" + bytes([len(HEADER), 0]) + HEADER + bytes([1, 3, 2, 4])


class Files(unittest.TestCase):
    def test_arrays_come_back_one_after_another(self):
        arrays, file = [np.arange(6.0).reshape(2, 3).T, np.array(1j), np.ones(0, bool)], BytesIO()
        for each in arrays:
            np.save(file, each)
        file.seek(0)
        self.assertEqual([repr(np.load(file)) for _ in arrays], list(map(repr, arrays)))
        self.assertRaises(EOFError, np.load, file)

    def test_a_number_is_no_file(self):
        self.assertRaises(TypeError, np.ones(1).tofile, 999)

    def test_a_file_may_be_in_fortran_order(self):
        self.assertEqual(np.load(BytesIO(COLUMNS)).tolist(), [[1, 2], [3, 4]])

    def test_what_cannot_be_read_is_an_error(self):
        self.assertRaises(ValueError, np.load, BytesIO(COLUMNS[:-1]))
        try:
            outcome = np.load(BytesIO(COLUMNS.replace(b"'|u1', ", b"'|O', ")), allow_pickle=True)
        except NotImplementedError as error:
            outcome = _sotto.is_unsupported(error) and str(error)
        self.assertEqual(outcome, "numpy.load of the dtype O is not supported")

    def test_raw_bytes_and_text(self):
        self.assertEqual(np.fromfile(BytesIO(bytes([1, 0, 0, 1, 9])), "int16").tolist(), [1, 256])
        lines = ["x,y", "1,2 # one", "", "3,4"]
        table = np.loadtxt(lines, int, delimiter=",", skiprows=1, unpack=True)
        self.assertEqual(table.tolist(), [[1, 3], [2, 4]])
