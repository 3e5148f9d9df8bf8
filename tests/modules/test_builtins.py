import sys
import unittest


class Stream:
    def __init__(self, *lines):
        self.lines, self.written = list(lines), []

    def write(self, text):
        self.written.append(text)

    def flush(self):
        self.written.append("<flush>")

    def readline(self):
        return self.lines.pop(0) if self.lines else ""


class Numbers(unittest.TestCase):
    def test_bases(self):
        self.assertEqual([bin(-5), oct(8), hex(2**64)], ["-0b101", "0o10", "0x1" + "0" * 16])
        self.assertRaises(TypeError, hex, 1.0)

    def test_pow_takes_a_modulus(self):
        class Modular:
            def __pow__(self, exponent, modulus=None):
                return exponent, modulus

        self.assertEqual([pow(2, -1), pow(3, 4, 5), pow(10**30, 2, mod=7)], [0.5, 1, 1])
        self.assertEqual(pow(Modular(), 2, 3), (2, 3))
        self.assertRaises(TypeError, pow, 2.0, 2, 3)

    def test_round_asks_the_number(self):
        self.assertEqual([round(2.5), round(0.125, 2), round(1.5, None)], [2, 0.12, 2])
        self.assertRaises(TypeError, round, "1")

    def test_chr_and_ord_are_inverses(self):
        for code in (0, 0x7F, 0x80, 0x7FF, 0x800, 0xD800, 0xFFFF, 0x10000, 0x10FFFF):
            self.assertEqual(ord(chr(code)), code)
        self.assertEqual(ord(b"\xff"), 255)
        self.assertRaises(ValueError, chr, 0x110000)
        self.assertRaises(TypeError, ord, "ab")


class Objects(unittest.TestCase):
    def test_only_an_attribute_error_means_absence(self):
        class Touchy:
            def __getattr__(self, name):
                raise AttributeError(name) if name == "absent" else KeyError(name)

        self.assertEqual([hasattr(Touchy(), "absent"), getattr(Touchy(), "absent", 1)], [False, 1])
        self.assertRaises(KeyError, hasattr, Touchy(), "other")
        self.assertRaises(TypeError, getattr, Touchy(), 1)

    def test_id_agrees_with_is(self):
        values = [None, False, True, 0, 1, -1, -2, 2**70, 0.0, -0.0, 1.0, "a", b"a", [], [], len]
        for a in values:
            for b in values:
                self.assertEqual(id(a) == id(b), a is b)


class Reductions(unittest.TestCase):
    def test_any_and_all_stop_early(self):
        numbers = iter([0, 1, 2, 0, 3])
        self.assertEqual([any(numbers), all(numbers), next(numbers)], [True, False, 3])
        self.assertEqual([any([]), all([])], [False, True])

    def test_sum_adds_from_the_left_and_leaves_its_start_alone(self):
        start = [0]
        self.assertEqual((sum([[1], [2]], start), start), ([0, 1, 2], [0]))
        self.assertEqual(sum([1, 2], start=0.5), 3.5)
        self.assertRaises(TypeError, sum, ["a"], "")

    def test_the_first_of_equal_extremes_wins(self):
        self.assertEqual(repr([max(1, 1.0), min([1.0, 1])]), "[1, 1.0]")
        self.assertEqual(max("ab", "c", "de", key=len), "ab")

    def test_an_empty_extreme_needs_a_default(self):
        self.assertIsNone(min([], default=None))
        self.assertRaises(ValueError, min, [])
        self.assertRaises(TypeError, max, 1, 2, default=0)


class Iterators(unittest.TestCase):
    def test_next_keeps_what_a_generator_returns(self):
        def generator():
            return 7
            yield

        for wrap in (iter, enumerate, zip, lambda g: map(abs, filter(None, g))):
            with self.assertRaises(StopIteration) as caught:
                next(wrap(generator()))
            self.assertEqual(caught.exception.value, 7)
        self.assertEqual(next(generator(), 8), 8)
        self.assertRaises(TypeError, next, [])

    def test_iter_calls_until_the_sentinel(self):
        iterator = iter([1, 0, 2, 3].pop, 0)
        self.assertEqual([list(iterator), list(iterator)], [[3, 2], []])

    def test_subscripting_is_enough_to_iterate_and_reverse(self):
        class Letters:
            def __len__(self):
                return 3

            def __getitem__(self, index):
                return "abc"[index]

        self.assertEqual(["".join(Letters()), "".join(reversed(Letters()))], ["abc", "cba"])
        self.assertRaises(TypeError, reversed, {1})

    def test_enumerate_counts_past_a_machine_word(self):
        self.assertEqual(list(enumerate("ab", start=2**63 - 1)), [(2**63 - 1, "a"), (2**63, "b")])

    def test_a_strict_zip_names_the_uneven_argument(self):
        self.assertEqual([list(zip("ab", [1], strict=False)), list(zip())], [[("a", 1)], []])
        with self.assertRaisesRegex(ValueError, "argument 2 is shorter than argument 1"):
            list(zip("ab", "c", strict=True))
        with self.assertRaisesRegex(ValueError, "argument 3 is longer than arguments 1-2"):
            list(zip("a", "b", "cd", strict=True))

    def test_map_and_filter_are_lazy(self):
        numbers = iter(range(10))
        self.assertEqual(next(map(pow, filter(None, numbers), [2])), 1)
        self.assertEqual(list(filter(lambda n: n % 4 == 0, numbers)), [4, 8])

    def test_stop_iteration_from_the_function_ends_a_map(self):
        self.assertEqual(list(map(next, [iter("a"), iter(""), iter("b")])), ["a"])


class Console(unittest.TestCase):
    def test_print_writes_each_piece(self):
        stream = Stream()
        print(1, "a", sep="-", end=None, file=stream, flush=True)
        self.assertEqual(stream.written, ["1", "-", "a", "\n", "<flush>"])
        self.assertRaises(TypeError, print, sep=1)

    def test_input_prompts_and_drops_the_newline(self):
        stream, saved = Stream("one\n", "two"), (sys.stdin, sys.stdout)
        sys.stdin = sys.stdout = stream
        try:
            lines = [input("? "), input()]
            self.assertRaises(EOFError, input)
        finally:
            sys.stdin, sys.stdout = saved
        self.assertEqual((lines, stream.written[0]), (["one", "two"], "? "))
