import unittest


class Word(str):
    pass


class Index:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


class SequenceTest(unittest.TestCase):
    def test_indexes_by_code_point_across_a_long_string(self):
        characters = ["a", "é", "€", "😀", "\ud800"] * 32
        text = "".join(characters)
        self.assertEqual(len(text), 160)
        self.assertEqual(list(text), characters)
        self.assertEqual([text[i] for i in range(-160, 160)], characters * 2)
        for picked in (slice(31, 65), slice(128, None), slice(None, None, -7), slice(9, 3)):
            self.assertEqual(text[picked], "".join(characters[picked]))

    def test_refuses_a_bad_index(self):
        self.assertEqual("abc"[Index(1)], "b")
        for index in (3, -4, 1 << 70):
            with self.assertRaises(IndexError):
                "abc"[index]
        with self.assertRaises(TypeError):
            "abc"[object()]

    def test_orders_by_code_point(self):
        ordered = ["", "\0", "a", "ab", "é", "\ud800", "\uffff", "😀"]
        self.assertEqual(sorted(reversed(ordered)), ordered)
        self.assertNotEqual("a", b"a")

    def test_concatenates_and_repeats(self):
        self.assertEqual(("é" + "x") * 2, "éxéx")
        self.assertEqual(Index(3) * "-", "---")
        self.assertEqual("a" * -1, "")
        with self.assertRaises(TypeError):
            _ = "a" + b"a"

    def test_refuses_a_result_too_large_to_hold(self):
        for grow in (str.__mul__, str.ljust, str.zfill):
            with self.assertRaises(MemoryError):
                grow("a", 1 << 60)

    def test_subclass_is_equal_but_methods_return_plain_strings(self):
        word = Word("né")
        word.note = 1
        self.assertEqual({"né": 1}[word], 1)
        for result in (str(word), word[:], word + "", word.strip(), word.replace("x", "y")):
            self.assertIs(type(result), str)

    def test_repr_escapes_only_what_is_unprintable(self):
        self.assertEqual(repr("it's"), '"it\'s"')
        self.assertEqual(repr("'\"\\\n\0é\xa0\ud800"), r"""'\'"\\\n\x00é\xa0\ud800'""")
        self.assertEqual(ascii("é€😀"), r"'\xe9\u20ac\U0001f600'")


class SearchTest(unittest.TestCase):
    def test_positions_count_characters(self):
        text = "éaé€aé"
        self.assertEqual((text.find("a"), text.rfind("a"), text.find("a", 2)), (1, 4, 4))
        self.assertEqual(text.rindex("é", None, -1), 2)
        self.assertEqual(text.count("é", -(1 << 70), 1 << 70), 3)
        with self.assertRaises(ValueError):
            text.index("€", 4)

    def test_empty_string_is_found_up_to_the_end_only(self):
        self.assertEqual(("éb".find("", 2), "éb".find("", 3), "éb".count("")), (2, -1, 3))
        self.assertFalse("ab".startswith("", 3))

    def test_affixes(self):
        self.assertTrue("model.py".endswith((".c", ".py")))
        self.assertFalse("model.py".startswith("model", 0, 4))
        self.assertEqual("aab".removeprefix("a").removesuffix("x"), "ab")

    def test_replace(self):
        self.assertEqual("aaaaa".replace("aa", "é"), "ééa")
        self.assertEqual("é€x".replace("", "-", 3), "-é-€-x")


class SplitTest(unittest.TestCase):
    def test_on_white_space(self):
        self.assertEqual(" a\u2003b\x1c c ".split(), ["a", "b", "c"])
        self.assertEqual(" a b c ".split(maxsplit=1), ["a", "b c "])
        self.assertEqual(" a b c ".rsplit(maxsplit=1), [" a b", "c"])

    def test_on_a_separator(self):
        self.assertEqual(("aaa".split("aa"), "aaa".rsplit("aa")), (["", "a"], ["a", ""]))
        self.assertEqual("a.b.c".rpartition("."), ("a.b", ".", "c"))
        self.assertEqual("a".rpartition("."), ("", "", "a"))
        with self.assertRaises(ValueError):
            "a".split("")

    def test_into_lines(self):
        self.assertEqual("a\r\n\nb\u2028c".splitlines(), ["a", "", "b", "c"])
        self.assertEqual("a\r\nb\r".splitlines(True), ["a\r\n", "b\r"])

    def test_strip_takes_whole_characters(self):
        self.assertEqual("éèaé".strip("é"), "èa")

    def test_join_takes_only_strings(self):
        self.assertEqual("é".join(c for c in "abc"), "aébéc")
        with self.assertRaises(TypeError):
            "".join(["a", 1])


class LayoutTest(unittest.TestCase):
    def test_padding(self):
        self.assertEqual(("é".center(4, "·"), "ab".center(5)), ("·é··", "  ab "))
        self.assertEqual("-7".zfill(4), "-007")
        self.assertEqual("é\tb\n\tc".expandtabs(4), "é   b\n    c")

    def test_translate(self):
        self.assertEqual("abcé".translate(str.maketrans("aé", "€e", "c")), "€be")
        self.assertEqual("ab".translate(str.maketrans({"a": "xy"})), "xyb")


class LetterTest(unittest.TestCase):
    def test_case_can_change_length(self):
        self.assertEqual("straße ﬁn".upper(), "STRASSE FIN")
        self.assertEqual("ﬁn d'éTÉ".title(), "Fin D'Été")
        self.assertEqual("İ".lower(), "i\u0307")
        self.assertEqual("Maß".casefold(), "mass")

    def test_sigma_is_final_at_the_end_of_a_word(self):
        self.assertEqual("ΣΑΣ Σ".lower(), "σας σ")

    def test_kinds_of_number(self):
        kinds = [(c.isdecimal(), c.isdigit(), c.isnumeric()) for c in "٣²½三"]
        self.assertEqual([sum(kind) for kind in kinds], [3, 2, 1, 1])

    def test_not_every_letter_may_start_an_identifier(self):
        self.assertFalse("\u0e33".isidentifier() or "a\u037a".isidentifier())
        self.assertTrue("a\u0e33".isidentifier())

    def test_predicates(self):
        self.assertTrue("Été 1".istitle() and "É1".isupper() and "_é1".isidentifier())
        self.assertFalse("1".islower() or "".isalpha() or "1a".isidentifier() or "é".isascii())


if __name__ == "__main__":
    unittest.main()
