import sys
import unittest


class BytesTest(unittest.TestCase):
    def test_construction(self):
        class Packed:
            def __bytes__(self):
                return b"packed"

        self.assertEqual(bytes(2) + bytes([1, 255]) + bytes("é", "utf-8"), b"\0\0\1\xff\xc3\xa9")
        self.assertEqual(bytes(Packed()), b"packed")
        for source, error in ((-1, ValueError), ([256], ValueError), ("a", TypeError)):
            with self.assertRaises(error):
                bytes(source)

    def test_items_are_ints(self):
        self.assertEqual((b"a\xff"[-1], list(b"a\xff"), b"abc"[::-2]), (255, [97, 255], b"ca"))
        self.assertIn(255, b"a\xff")
        self.assertEqual(b"abca".rfind(97), 3)

    def test_only_ascii_has_case_and_white_space(self):
        self.assertEqual(b"a\xe9".upper(), b"A\xe9")
        self.assertEqual(b"a\xa0b\x1cc d".split(), [b"a\xa0b\x1cc", b"d"])
        self.assertFalse(b"\xe9".isalpha())

    def test_does_not_mix_with_str(self):
        for method in (b"a".find, b"a".split, b"a".startswith, b"a".strip):
            with self.assertRaises(TypeError):
                method("a")

    def test_repr(self):
        self.assertEqual(repr(b"a'\n\xff"), 'b"a\'\\n\\xff"')
        self.assertEqual(repr(bytearray(b"a")), "bytearray(b'a')")

    def test_hex(self):
        self.assertEqual(bytes.fromhex(" 0aFF 10"), b"\n\xff\x10")
        self.assertEqual((b"abc".hex(":", 2), b"abc".hex(":", -2)), ("61:6263", "6162:63"))
        with self.assertRaises(ValueError):
            bytes.fromhex("abc")

    def test_translate(self):
        self.assertEqual(b"abc".translate(bytes.maketrans(b"a", b"\xff"), b"c"), b"\xffb")


class CodecTest(unittest.TestCase):
    def test_round_trips(self):
        for encoding, data in (("Latin_1", b"\xe9"), ("utf-8-sig", b"\xef\xbb\xbf\xc3\xa9")):
            self.assertEqual("é".encode(encoding), data)
            self.assertEqual(str(data, encoding), "é")

    def test_ill_formed_utf8_is_refused(self):
        for data in (b"\x80", b"\xc0\x80", b"\xe0\x80\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80"):
            with self.assertRaises(UnicodeDecodeError):
                data.decode()

    def test_error_says_where(self):
        with self.assertRaises(UnicodeEncodeError) as caught:
            "aé€b".encode("ascii")
        self.assertEqual((caught.exception.start, caught.exception.end), (1, 3))
        self.assertIn("characters in position 1-2", str(caught.exception))

    def test_handlers(self):
        data = b"a\xe2\x82b\xff"
        self.assertEqual(data.decode(errors="ignore"), "ab")
        self.assertEqual(data.decode(errors="replace"), "a\ufffdb\ufffd")
        self.assertEqual(data.decode(errors="backslashreplace"), r"a\xe2\x82b\xff")
        escaped = data.decode(errors="surrogateescape")
        self.assertEqual(escaped.encode(errors="surrogateescape"), data)
        self.assertEqual("€".encode("ascii", "backslashreplace"), b"\\u20ac")

    def test_unknown_codec_is_a_lookup_error(self):
        try:
            outcome = "a".encode("no-such-codec")
        except LookupError as error:
            if sys.implementation.name == "sotto":  # where it is a gap, if there is no Python
                __import__("_sotto").expect(error)
            outcome = str(error)
        self.assertIn("unknown encoding: no-such-codec", outcome)


class ByteArrayTest(unittest.TestCase):
    def test_changes_in_place(self):
        array = alias = bytearray(b"bc")
        array.insert(-9, 97)
        array.append(100)
        array += bytes(array)
        array.remove(98)
        self.assertEqual(array.pop(), 100)
        array.reverse()
        array *= 2
        self.assertEqual(alias, b"cbadca" * 2)

    def test_slice_assignment(self):
        array = bytearray(b"abcdef")
        array[1:3] = array
        self.assertEqual(array, b"aabcdefdef")
        del array[::3]
        array[::-2] = b"123"
        self.assertEqual(array, b"a3d2d1")
        with self.assertRaises(ValueError):
            array[::2] = b"x"

    def test_results_take_the_kind_of_the_left_operand(self):
        self.assertIs(type(bytearray() + b"a"), bytearray)
        self.assertIs(type(b"a" + bytearray()), bytes)
        self.assertIs(type(bytearray(b"a b").split()[0]), bytearray)

    def test_is_unhashable(self):
        with self.assertRaises(TypeError):
            hash(bytearray())

    def test_index_may_empty_the_array(self):
        array = bytearray(b"abc")

        class Emptying:
            def __index__(self):
                array.clear()
                return 2

        with self.assertRaises(IndexError):
            array[Emptying()]


if __name__ == "__main__":
    unittest.main()
