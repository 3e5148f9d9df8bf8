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


if __name__ == "__main__":
    unittest.main()
