"""Formatted string literals."""

import unittest

name, width, value = "é", 6, 3.14159


# fmt: off
class FStringTest(unittest.TestCase):
    def test_conversions_come_before_the_spec(self):
        self.assertEqual(f"{name!s}|{name!r:>4}|{name!a}", "é| 'é'|'\\xe9'")

    def test_a_spec_may_hold_fields(self):
        self.assertEqual(f"{value:{'*'}>{width}.{1 + 1}f}|{width:}", "**3.14|6")

    def test_an_equals_sign_repeats_the_source(self):
        self.assertEqual(f"{name=} { width + 1 = } {value=:.1f} {name=!s}",
                         "name='é'  width + 1 = 7 value=3.1 name=é")

    def test_doubled_braces_are_text(self):
        self.assertEqual(f"{{{width}}} }}{{", "{6} }{")

    def test_operators_do_not_end_a_field(self):
        self.assertEqual(f"{width != 1} {width == 6} {width >= 7}", "True True False")
        self.assertEqual(f"{'a:b!}'[1:]} { {1: 2}[1] } {(lambda: 3)()}", ":b!} 2 3")

    def test_a_walrus_needs_parentheses(self):
        self.assertEqual(f"{width:=3} {(other := 4)} {other}", "  6 4 4")

    def test_adjacent_literals_keep_their_own_rules(self):
        self.assertEqual("{a}" f"\t{width}" rf"\t{width}", "{a}\t6\\t6")

    def test_fields_nest_and_span_lines(self):
        self.assertEqual(f'''{f"{f'{width}'}"} {
            width,
            1
        }''', "6 (6, 1)")
# fmt: on


if __name__ == "__main__":
    unittest.main()
