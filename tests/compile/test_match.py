"""The `match` statement."""

import unittest


class Point:
    __match_args__ = ("x", "y")
    ORIGIN = "origin"

    def __init__(self, x, y):
        self.x, self.y = x, y


class MatchTest(unittest.TestCase):
    def check(self, classify, *cases):
        for subject, expected in cases:
            self.assertEqual(classify(subject), expected)

    def test_singletons_compare_by_identity_and_other_values_by_equality(self):
        def classify(subject):
            match subject:
                case True | None:
                    return "singleton"
                case 1 | -2.5 | "a" | b"b":
                    return "literal"
                case Point.ORIGIN:
                    return "named"

        self.check(classify, (True, "singleton"), (None, "singleton"), (1.0, "literal"))
        self.check(classify, (-2.5, "literal"), (b"b", "literal"), ("origin", "named"), (0, None))

    def test_sequences_match_by_length_and_strings_are_none(self):
        def classify(subject):
            match subject:
                case []:
                    return "empty"
                case [_]:
                    return "one"
                case 0, *middle, last:
                    return middle, last
                case [first, *_, before_last, _]:
                    return first, before_last

        self.check(classify, ((), "empty"), ([5], "one"), ((0, 1, 2, 3), ([1, 2], 3)))
        self.check(classify, (range(1, 9), (1, 7)), ([1, 2], None), ("a", None))

    def test_mappings_ignore_or_collect_other_keys(self):
        def classify(subject):
            match subject:
                case {"a": [x], Point.ORIGIN: y, **rest}:
                    return x, y, rest
                case {"a": None}:
                    return "none"
                case {}:
                    return "mapping"

        self.check(classify, ({"a": [1], "origin": 2, "z": 3}, (1, 2, {"z": 3})), ([], None))
        self.check(classify, ({"a": None, "origin": 2}, "none"), ({"b": 1}, "mapping"))

    def test_classes_match_by_position_and_by_name(self):
        def classify(subject):
            match subject:
                case Point(0, y=Point(x, _) as inner):
                    return x, inner.y
                case Point(z=_):
                    return "solid"
                case int(number) | Point(y=number):
                    return number

        self.check(classify, (Point(0, Point(1, 2)), (1, 2)), (Point(0, 5), 5), (7, 7), ("", None))

    def test_alternatives_may_bind_in_different_orders(self):
        def classify(subject):
            match subject:
                case [a, ([0, b, c] | [c, b, 1]), d]:
                    return a + b + c + d

        self.check(
            classify, (["a", [0, "b", "c"], "d"], "abcd"), (["a", ["c", "b", 1], "d"], "abcd")
        )
        self.check(classify, (["a", ["c", "b", 2], "d"], None))

    def test_a_failed_pattern_binds_nothing_but_a_failed_guard_does(self):
        a = b = "unbound"
        match 1, 2:
            case a, 3:
                self.fail()
            case _, b if b > 2:
                self.fail()
        self.assertEqual((a, b), ("unbound", 2))

    def test_a_case_can_leave_the_loop_around_it(self):
        log = []
        for item in [0, [1], None, [2]]:
            match item:
                case 0:
                    continue
                case None:
                    break
            log.append(item)
        self.assertEqual(log, [[1]])


if __name__ == "__main__":
    unittest.main()
