import unittest


class SpecTest(unittest.TestCase):
    def test_layout(self):
        for value, spec, expected in (
            ("é€x", "·^6.2", "··é€··"),
            ("a", "03", "a00"),
            (-42, "*=6", "-***42"),
            (1234, "08,", "0,001,234"),
            (0xABCDE, "#012_x", "0x0_000a_bcde"),
            (1234.5, "+011,.1f", "+0,001,234.5"),
            (float("inf"), "06,", "000inf"),
        ):
            self.assertEqual(format(value, spec), expected)

    def test_strings_refuse_options_for_numbers(self):
        for spec in ("+", "#", "=5", ",", "d", ".", "ss", "9" * 30):
            with self.assertRaises(ValueError):
                format("a", spec)


class TemplateTest(unittest.TestCase):
    def test_fields(self):
        for template, expected in (
            ("{{{}}} {!r}", "{é} [1, 2]"),
            ("{1[1]}{0!a}", "2'\\xe9'"),
            ("{table[:}]}{width.real}", "x3"),
            ("{0:{fill}>{width}}", "--é"),
        ):
            text = template.format("é", [1, 2], table={":}": "x"}, width=3, fill="-")
            self.assertEqual(text, expected)

    def test_ill_formed_templates(self):
        for template in (
            "{",
            "}",
            "{0",
            "{0!}",
            "{0!x}",
            "{}{0}",
            "{0.}",
            "{0:{0:{0}}}",
            "{0[0]x}",
        ):
            with self.assertRaises(ValueError):
                template.format("a")

    def test_missing_arguments(self):
        with self.assertRaises(IndexError):
            "{}{}".format(*[1])
        with self.assertRaises(KeyError):
            "{name}".format(**{})

    def test_format_map_uses_the_mapping_itself(self):
        class Echo(dict):
            def __missing__(self, key):
                return key.upper()

        self.assertEqual("{a}{b}".format_map(Echo(a=1)), "1B")


class PercentTest(unittest.TestCase):
    def test_conversions(self):
        for template, arguments, expected in (
            ("%3s|%-3.1s|%r|%a", ("é", "é€", "é", "é"), "  é|é  |'é'|'\\xe9'"),
            ("%+05d|% d|%.3d|%d|%d", (7, 7, -7, 2.9, True), "+0007| 7|-007|2|1"),
            ("%#06x|%#o|%X", (255, -8, 1 << 64), "0x00ff|-0o10|10000000000000000"),
            ("%08.2f|%e|%#g", (-1.5, 10, 1.0), "-0001.50|1.000000e+01|1.00000"),
            ("%*.*f|", (-5, 1, 0.25), "0.2  |"),
            ("%c%c%%", (8364, "é"), "€é%"),
            ("%(a(b))s", {"a(b)": (1, 2)}, "(1, 2)"),
            (
                b"%s|%3b|%r|%c|%d",
                (b"\xff", bytearray(b"a"), "é", 255, 1),
                b"\xff|  a|'\\xe9'|\xff|1",
            ),
        ):
            self.assertEqual(template % arguments, expected)

    def test_errors(self):
        for template, arguments, error in (
            ("%s%s", (1,), TypeError),
            ("%s", (1, 2), TypeError),
            ("%x", 1.5, TypeError),
            ("%(a)s", 1, TypeError),
            (b"%s", "a", TypeError),
            ("%", (), ValueError),
            ("%y", 1, ValueError),
            ("%(a", {}, ValueError),
            ("%c", -1, OverflowError),
        ):
            with self.assertRaises(error):
                template % arguments


if __name__ == "__main__":
    unittest.main()
