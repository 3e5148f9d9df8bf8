import unittest
import zipfile
from io import BytesIO

import _sotto
import numpy as np
from refusals import refusal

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

    def test_a_mapped_file_is_read_only_and_shows_later_writes(self):
        file = BytesIO(bytes(range(7)))
        mapped = np.memmap(file, "int8", "r", offset=1, shape=(2, 2))
        self.assertEqual(mapped.tolist(), [[1, 2], [3, 4]])
        self.assertIn("numpy.memmap", refusal(lambda: mapped.__setitem__(0, 1)))
        row, column, copied = mapped[1], mapped[:, 0], mapped[[1], 0]
        file.seek(3)
        file.write(b"\x09")
        self.assertEqual([row.tolist(), column.tolist(), copied.tolist()], [[9, 4], [1, 9], [3]])
        self.assertRaises(ValueError, np.memmap, BytesIO(bytes(3)), "int16", "r")

    def test_mapped_tokens_can_be_sliced_and_converted(self):
        tokens = np.memmap(BytesIO(b"\1\0\2\0\xff\xff\4\0"), np.uint16, "r")
        self.assertEqual((len(tokens), int(tokens[-2])), (4, 65535))
        self.assertEqual(repr(tokens[1:][1:9].astype(np.int64)), "array([65535,     4])")
        self.assertEqual(tokens[[3, 0]].astype("int32").tolist(), [4, 1])
        for use in (lambda: tokens == 1, lambda: tokens.max(), lambda: np.sum(tokens)):
            self.assertIn("numpy.memmap", refusal(use))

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
        self.assertEqual(outcome, "loading an array of the NumPy dtype O is not supported")

    def test_a_file_may_be_big_endian_or_of_a_later_version(self):
        header = b"{'shape':(1L,),'fortran_order':False,'descr':'>c8'}"
        data = b"\x93NUMPY\2\0" + bytes([len(header), 0, 0, 0]) + header + b"?\0\0\0@\0\0\0"
        self.assertEqual(np.load(BytesIO(data)).tolist(), [0.5 + 2j])

    def test_an_absurd_shape_is_an_error(self):
        with self.assertRaisesRegex(ValueError, "ends too soon"):
            np.load(BytesIO(COLUMNS.replace(b"(2, 2), }", b"(999999)}")))

    def test_an_archive_passes_to_and_from_zipfile(self):
        long = np.arange(100_000.0)
        for save, method in ((np.savez, 0), (np.savez_compressed, zipfile.ZIP_DEFLATED)):
            ours, theirs = BytesIO(), BytesIO()
            save(ours, [1, 2], länge=long)
            with zipfile.ZipFile(ours) as old, zipfile.ZipFile(theirs, "w", method) as new:
                new.comment = b"a comment"
                for name in old.namelist():
                    new.writestr(name, old.read(name))
            for file in (ours, theirs):
                with np.load(BytesIO(file.getvalue())) as archive:
                    self.assertEqual(archive.files, ["länge", "arr_0"])
                    self.assertEqual(archive["arr_0.npy"].tolist(), [1, 2])
                    self.assertTrue((archive["länge"] == long).all())
                    self.assertRaises(KeyError, archive.__getitem__, "other")

    def test_a_damaged_archive_is_an_error_or_gives_the_right_values(self):
        for save in (np.savez, np.savez_compressed):
            save(file := BytesIO(), a=[1, 2])
            data = file.getvalue()
            for at in range(4, len(data), 2):
                self.assertRaises(ValueError, np.load, BytesIO(data[:at]))
                try:
                    arrays = dict(np.load(BytesIO(data[:at] + b"\x7e" + data[at + 1 :])))
                except (ValueError, NotImplementedError) as error:
                    self.assertTrue(type(error) is ValueError or _sotto.is_unsupported(error))
                    continue
                self.assertEqual([each.tolist() for each in arrays.values()], [[1, 2]])

    def test_raw_bytes_and_text(self):
        self.assertEqual(np.fromfile(BytesIO(bytes([1, 0, 0, 1, 9])), "int16").tolist(), [1, 256])
        lines = ["x,y", "1,2 # one", "", "3,4"]
        table = np.loadtxt(lines, int, delimiter=",", skiprows=1, unpack=True)
        self.assertEqual(table.tolist(), [[1, 3], [2, 4]])
