import re
import unittest


class Matching(unittest.TestCase):
    def test_finds_what_each_construct_describes(self):
        for pattern, text, expected in [
            (r"\d+(?:\.\d*)?", "1 2.5 x", ["1", "2.5"]),
            (r"<.+?>", "<a><b>", ["<a>", "<b>"]),
            (r"(a|ab)(c|bcd)", "abcd", [("a", "bcd")]),
            (r"(?:ab){1,2}", "ababab", ["abab", "ab"]),
            (r"[^\W\d]+|[]-]", "a1_]-", ["a", "_", "]", "-"]),
            (r"\b(\w)\1\b", "aa ab aaa", ["a"]),
            (r"(?<=\$)\d+(?!\d|%)", "$12 $34% 5", ["12"]),
            (r"(?<=a(?:\B)?)b", "ab b", ["b"]),
            (r"(?im)^[a-b]$", "A\nc\nb", ["A", "b"]),
            (r"(?x) a \  b  # a comment", "a b", ["a b"]),
            (r"a*+a|(?>b|bc)d", "aaa bcd bd", ["bd"]),
            (r"(a*)*b", "aab", [""]),
            (r"|a", "a", ["", "a", ""]),
            (r"x{a}\x41", "x{a}A", ["x{a}A"]),
        ]:
            with self.subTest(pattern):
                self.assertEqual(re.findall(pattern, text), expected)

    def test_a_match_describes_its_groups(self):
        found = re.search(r"(?P<key>\w+)=(\d)?(?P<rest>.*)", " k=v")
        self.assertEqual((found.span(), found.groups()), ((1, 4), ("k", None, "v")))
        self.assertEqual((found.groupdict(), found.lastgroup), ({"key": "k", "rest": "v"}, "rest"))
        self.assertRaises(IndexError, found.group, 4)

    def test_anchoring_depends_on_the_function(self):
        self.assertIsNone(re.match("b", "ab"))
        self.assertEqual(re.fullmatch("a|ab", "ab")[0], "ab")

    def test_long_input_needs_no_deep_recursion(self):
        self.assertEqual(re.match(r"(?:a|b)*", "ab" * 2000).end(), 4000)

    def test_substitutes_and_splits(self):
        self.assertEqual(re.sub(r"(?P<a>\w)(\d)", r"\2\g<a>\n", "a1 b2", count=1), "1a\n b2")
        self.assertEqual(re.subn("x*", lambda found: "-", "axb"), ("-a--b-", 4))
        self.assertEqual(re.split(r"\s*(,)\s*", "a , b,c", maxsplit=1), ["a", ",", "b,c"])
        self.assertTrue(re.fullmatch(re.escape("a.b[0] (c)+"), "a.b[0] (c)+"))

    def test_bad_patterns_are_errors(self):
        for pattern in (
            "(",
            ")",
            "[a",
            "*",
            "a**",
            r"\q",
            r"\1",
            "[b-a]",
            "a{2,1}",
            "(?<=a*)",
            "\\",
        ):
            with self.subTest(pattern):
                self.assertRaises(re.error, re.compile, pattern)


class WhatPcre2ReadsOtherwise(unittest.TestCase):
    def test_escapes_and_anchors_are_pythons(self):
        for pattern, text, expected in [
            (r"a\Z", "a\n", []),
            (r"(?m)^", "a\n", ["", ""]),
            (r"\B", "", []),
            (r"\s", "\x1c\u180e\x85", ["\x1c", "\x85"]),
            (r"(?a)[\s\w]", "\x1c\v\u00e9a", ["\v", "a"]),
            (r"\b\w+", "e\u0301\u00b2\u203f", ["e", "\u00b2"]),
            (r"[\W\d]+", "_\u203f1a", ["\u203f1"]),
            (r"(?:b|^a){0}", "c", ["", ""]),
            (r"(?:a|)\n*a|$", "baba" + "c" * 300, ["a", "a", ""]),
            (r"a{,2}", "aaa", ["aa", "a", ""]),
            (r"\v\u00e9\U0001f600\101", "\v\u00e9\U0001f600A", ["\v\u00e9\U0001f600A"]),
            ("\ud800.", "a\ud800\udc00", ["\ud800\udc00"]),
            ("(?x)a\u2028 [ #]", "a\u2028#", ["a\u2028#"]),
            (r"(?i)[i-k]", "\u0130\u0131\u212a", ["\u0130", "\u0131", "\u212a"]),
            (r"(?ai)k|\u00e9", "K\u212a\u00c9", ["K"]),
            ("(?i)\u03c3", "\u03a3\u03c2", ["\u03a3", "\u03c2"]),
            (r"(<)?a(?(1)>)", "<a> a", ["<", ""]),
            (rb"(?i)\w\xe9", b"A\xe9 a\xc9 \xe9\xe9", [b"A\xe9"]),
        ]:
            with self.subTest(ascii(pattern)):
                self.assertEqual(re.findall(pattern, text), expected)

    def test_a_posix_class_is_a_plain_set(self):
        with self.assertWarnsRegex(FutureWarning, "nested set"):
            self.assertEqual(re.findall("[[:alpha:]]", "b a]"), ["a]"])

    def test_its_own_syntax_is_an_error(self):
        for pattern in r"\z \K \h \Qa\E \p{L} \x{41} (?<n>a) (?R) (?|a) (*F) a(?i) ^*".split():
            with self.subTest(pattern):
                self.assertRaises(re.error, re.compile, pattern)
        self.assertRaises(re.error, re.compile, "(?<=a|bc)")

    def test_lastindex_is_the_group_that_closed_last(self):
        cases = {"((a)b)": 1, "(?:(b)|(a))+": 1, "(?=(ab))(a)": 2, "(a)(?:(b)c|b)": 1, "a": None}
        self.assertEqual({it: re.match(it, "ab").lastindex for it in cases}, cases)

    def test_pos_hides_nothing_and_endpos_ends_the_text(self):
        self.assertIsNone(re.compile("^b").search("\u00e9b", 1))
        self.assertEqual(re.compile("(?<=\u00e9)b$").search("\u00e9bc", 1, 2).span(), (1, 2))


class LongTexts(unittest.TestCase):
    def test_spans_count_characters_in_linear_time(self):
        spans = [found.span(1) for found in re.finditer("(?i)(?<=(.))a", "\u4e2da" * 300_000)]
        self.assertEqual((len(spans), spans[-1]), (300_000, (599_998, 599_999)))

    def test_a_letter_that_comes_in_one_case_only_is_found_in_linear_time(self):
        self.assertEqual(len(re.findall("(?i)ab", "ab" * 2_000_000)), 2_000_000)

    def test_a_search_may_keep_many_choices_open(self):
        self.assertEqual(re.search(r"(a|b)*c", "ab" * 50_000 + "c").end(), 100_001)


class Objects(unittest.TestCase):
    def test_flags_have_names(self):
        self.assertIsInstance(re.I | re.M, re.RegexFlag)
        self.assertEqual(str(re.I | re.A), "re.ASCII|re.IGNORECASE")
        self.assertEqual(
            repr(re.compile("(?s)a", 2)), "re.compile('(?s)a', re.IGNORECASE|re.DOTALL)"
        )

    def test_strings_and_bytes_do_not_mix(self):
        self.assertEqual(re.sub(b"(a)", rb"\1\1", bytearray(b"ab")), b"aab")
        self.assertRaises(TypeError, re.match, "a", b"a")
        self.assertRaises(TypeError, re.sub, "a", b"b", "a")


if __name__ == "__main__":
    unittest.main()
