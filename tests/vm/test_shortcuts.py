"""The plain loop's shortcuts agree with the general path, which `operator` takes."""

import operator
import sys
import unittest

NUMBERS = [0, 1, -1, 7, -7, 63, 2**62, -(2**63), 2**63 - 1, 0.0, -0.0, 2.5, -1e308, True]
SOURCES = [repr(number) for number in NUMBERS] + ["1e999"]
OPERATORS = {"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod"}
OPERATORS |= {">>": "rshift", "&": "and_", "|": "or_", "^": "xor"}
COMPARISONS = {"<": "lt", "<=": "le", "==": "eq", "!=": "ne", ">": "gt", ">=": "ge"}


def outcome(function, *args):
    try:
        return repr(function(*args))
    except Exception as error:
        return type(error), str(error)


class Shortcuts(unittest.TestCase):
    def check(self, template, general, lefts, rights):
        """Take the right operand from a variable, from the stack and from a constant."""
        for source in rights:
            forms = [eval("lambda a, b: " + template.format(b)) for b in ["b", "[b][0]", source]]
            right = eval(source)
            for left in lefts:
                expected = outcome(general, left, right)
                actual = [outcome(form, left, right) for form in forms]
                self.assertEqual(actual, [expected] * 3, (left, template, source))

    def test_arithmetic(self):
        for symbol, name in OPERATORS.items():
            self.check(f"a {symbol} ({{}})", getattr(operator, name), NUMBERS, SOURCES)
        self.check("a ** ({})", pow, NUMBERS, ["-1", "0", "2", "0.5"])
        self.check("a << ({})", operator.lshift, NUMBERS, ["-1", "0", "62", "64"])

    def test_comparisons_that_branch(self):
        nan = float("nan")
        for symbol, name in COMPARISONS.items():
            general = getattr(operator, name)
            self.check(f"True if a {symbol} {{}} else False", general, [*NUMBERS, nan], SOURCES)
            self.check(
                f"False if not a {symbol} {{}} else True", general, [1, 2, nan], ["1", "1.0"]
            )

    def test_subscripts(self):
        class Odd(list):
            def __getitem__(self, index):
                return "odd"

        indices = ["0", "1", "2", "-1", "-2", "-3", "True", "1.0", str(-(2**63))]
        self.check("a[{}]", operator.getitem, [[], [5, 6], (5, 6), Odd([5]), "ab", "éb"], indices)

    def test_stores_and_unpacking_refuse_what_they_should(self):
        def store(sequence, index):
            sequence[index] = None

        def unpack(sequence):
            first, second = sequence

        self.assertRaises(TypeError, store, (1,), 0)
        self.assertRaises(IndexError, store, [1], 1)
        self.assertRaises(IndexError, store, [1], -2)
        self.assertRaises(ValueError, unpack, [1])
        self.assertRaises(ValueError, unpack, (1, 2, 3))

    def test_a_loop_sees_its_list_grow_and_shrink(self):
        items, seen = [1, 2], []
        for item in items:
            seen.append(item)
            if item == 1:
                items += [3, 4, 5]
            if item == 3:
                del items[1:]
        self.assertEqual(seen, [1, 2, 3])

    def test_a_jump_may_land_between_an_operand_and_its_operator(self):
        def add(choice, a, b):
            return 1 + (a if choice else b)

        self.assertEqual([add(True, 10, 20), add(False, 10, 20)], [11, 21])

    def test_an_unbound_operand_is_reported_on_its_own_line(self):
        source = "def f(a):\n b = 0\n del b\n return (a\n  {})"
        for rest in ["+ b", ", b", ", b.real"]:
            names = {}
            exec(source.format(rest), names)
            try:
                names["f"](1)
            except UnboundLocalError:
                line = sys.exc_info()[2].tb_next.tb_lineno
            self.assertEqual(line, 5)
            del line


if __name__ == "__main__":
    unittest.main()
