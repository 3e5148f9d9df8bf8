import io
import os
import sys
import unittest

MIXED = "a\nb\r\nc\rd"
LINES_BY_NEWLINE = {
    None: ["a\n", "b\n", "c\n", "d"],
    "": ["a\n", "b\r\n", "c\r", "d"],
    "\n": ["a\n", "b\r\n", "c\rd"],
}


class Files(unittest.TestCase):
    def setUp(self):
        self.path = os.path.join(os.getenv("TMPDIR", "/tmp"), f"sotto-{os.urandom(8).hex()}")
        self.store(b"")
        self.addCleanup(os.remove, self.path)

    def store(self, data):
        with open(self.path, "wb") as file:
            file.write(data)

    def stored(self):
        with open(self.path, "rb") as file:
            return file.read()

    def test_newline_chooses_where_lines_end(self):
        self.store(MIXED.encode())
        for newline, lines in {**LINES_BY_NEWLINE, "\r\n": ["a\nb\r\n", "c\rd"]}.items():
            with open(self.path, newline=newline) as file:
                self.assertEqual(list(file), lines)

    def test_sized_reads_count_characters(self):
        self.store("é\r\n€uro".encode())
        with open(self.path, encoding="utf-8") as file:
            self.assertEqual(file.read(3), "é\n€")
            place = file.tell()
            self.assertEqual([file.read(), file.read()], ["uro", ""])
            file.seek(place)
            self.assertEqual(file.readline(2), "ur")

    def test_writing_encodes_and_marks_only_the_start(self):
        for mode in "wa":
            with open(self.path, mode, encoding="utf-8-sig", newline="\r\n") as file:
                print("é", file=file)
        self.assertEqual(self.stored(), b"\xef\xbb\xbf" + b"\xc3\xa9\r\n" * 2)
        with open(self.path, encoding="utf-8-sig") as file:
            self.assertEqual(file.readlines(), ["é\n"] * 2)
        with open(self.path, encoding="ascii") as file:
            self.assertRaises(UnicodeDecodeError, file.read)

    def test_reads_and_writes_interleave(self):
        self.store(b"abc\ndef")
        with open(self.path, "r+b") as file:
            self.assertEqual([file.read(1), file.write(b"X"), file.readline()], [b"a", 1, b"c\n"])
            self.assertEqual([file.seek(-1, io.SEEK_END), file.truncate()], [6, 6])
        self.assertEqual(self.stored(), b"aXc\nde")

    def test_a_dropped_file_is_flushed(self):
        open(self.path, "w").write("kept")
        self.assertEqual(self.stored(), b"kept")

    def test_misuse_fails(self):
        with open(self.path) as file:
            self.assertRaises(io.UnsupportedOperation, file.write, "x")
        self.assertTrue(file.closed)
        self.assertRaises(ValueError, file.read)
        self.assertRaises(FileExistsError, open, self.path, "x")
        self.assertRaises(FileNotFoundError, open, self.path + "-absent")
        for mode in ("", "rw", "rr", "rbt", "rqb"):
            self.assertRaises(ValueError, open, self.path, mode)


class Memory(unittest.TestCase):
    def test_newline_chooses_where_lines_end(self):
        for newline, lines in LINES_BY_NEWLINE.items():
            self.assertEqual(list(io.StringIO(MIXED, newline)), lines)

    def test_half_of_a_line_ending_ends_no_line(self):
        text = io.StringIO("a\nb\n", "\r\n")
        self.assertEqual([text.read(2), text.readline()], ["a\r", "\nb\r\n"])

    def test_writes_overwrite_and_pad(self):
        text = io.StringIO("été")
        text.write("E")
        text.seek(4)
        text.write("!")
        self.assertEqual(text.getvalue(), "Eté\0!")

    def test_bytes_are_read_by_line(self):
        data = io.BytesIO(b"ab\ncd")
        self.assertEqual([data.readline(1), data.readlines()], [b"a", [b"b\n", b"cd"]])
        self.assertRaises(TypeError, data.write, "text")

    def test_text_streams_share_a_base(self):
        self.assertIsInstance(io.StringIO(), io.TextIOBase)
        self.assertIsInstance(sys.__stdout__, io.TextIOBase)
