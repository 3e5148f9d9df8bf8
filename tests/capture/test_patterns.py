"""Regular expressions in a trace."""

import re

import paddle
from harness import CaptureCase, scenario

LAYER = re.compile(r"(?P<kind>[a-z]+)(\d)")


class Patterns(CaptureCase):
    @scenario(translations=1)
    def test_the_first_use_of_a_pattern_is_no_break_and_no_miss(wrap):
        def scale(x, name):
            found = re.match(r"conv(\d)x\d", name, re.IGNORECASE)
            spaced = re.sub(r"(\d)", r" \1", name)
            return x * int(found[1]), spaced, re.split("x", name), found.span(1)

        re.purge()
        return [wrap(scale)(paddle.ones([2]), "Conv3x3") for _ in range(3)]

    @scenario(translations=2)
    def test_the_text_is_guarded(wrap):
        def read(name):
            kinds = [found.groupdict() for found in LAYER.finditer(name)]
            return kinds, LAYER.sub(lambda found: found[2], name), LAYER.findall(name)

        return [wrap(read)(name) for name in ("bn1.fc2", "bn1.fc2", "conv3")]

    @scenario()
    def test_a_bad_pattern_may_be_caught(wrap):
        def is_valid(pattern):
            try:
                return bool(re.compile(pattern))
            except re.error as error:
                return error.pos

        return [wrap(is_valid)(pattern) for pattern in ("a", "a(")]

    @scenario(translations=2)
    def test_a_match_may_come_from_outside_and_go_there(wrap):
        def again(found):
            return LAYER.search(found.string, found.end()), found.expand(r"\g<kind>")

        return [repr(wrap(again)(LAYER.match(name))) for name in ("bn1.fc2", "fc4.bn5") * 2]

    @scenario()
    def test_a_bytearray_may_change_between_calls(wrap):
        data = bytearray(b"a1")
        found = re.match(rb"(\w)", data)
        read = wrap(lambda: (found[1], re.findall(rb"\d", data)))
        before = read()
        data[:] = b"b2"
        return before, read()
