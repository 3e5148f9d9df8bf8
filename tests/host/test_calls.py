"""Callbacks, exceptions and subclasses across the boundary."""

import argparse
import copy
import html.parser
import pickle
import traceback
import unittest

import paddle
from guests import guest


def named():
    pass


class Trouble(Exception):
    pass


class Square(guest.Shape):
    sides = 4

    def __init__(self, name, side=3):
        super().__init__(name)
        self.side = side

    def area(self):
        return self.side**2


class Record:
    def __init__(self, values):
        self.values = values


def raise_trouble():
    raise Trouble("mine")


def frames(error):
    return [frame.name for frame in traceback.extract_tb(error.__traceback__)][1:]


class Callbacks(unittest.TestCase):
    def test_the_host_calls_back_with_keywords(self):
        self.assertEqual(guest.call(lambda a, *, b: a - b, 5, b=2), 3)

    def test_calls_nest(self):
        def depth(n):
            return n and 1 + guest.call(depth, n - 1)

        self.assertEqual(depth(30), 30)

    def test_endless_recursion_is_an_error_that_both_sides_survive(self):
        def forever():
            guest.call(forever)

        self.assertRaises(RecursionError, forever)
        self.assertEqual(guest.echo(1), 1)

    def test_tensors_are_used_where_they_are(self):
        x = paddle.to_tensor([1.0, 2.0], stop_gradient=False)
        guest.run("(x * x).sum()", x=x).backward()
        self.assertEqual(x.grad.tolist(), [2, 4])

    def test_hosted_code_that_imports_paddle_gets_sottos(self):
        self.assertIs(guest.run("__import__('paddle')"), paddle)


class Exceptions(unittest.TestCase):
    def test_a_hosted_exception_keeps_its_class_state_cause_and_frames(self):
        try:
            guest.refuse()
        except ValueError as caught:
            error = caught
        self.assertIsInstance(error, guest.Refusal)
        self.assertEqual((str(error), error.code, frames(error)), ("not today", 7, ["refuse"]))
        self.assertEqual(repr(error.__cause__), "KeyError('key')")

    def test_the_programs_exception_comes_back_through_the_host(self):
        try:
            guest.call(raise_trouble)
        except Trouble as error:
            self.assertEqual((error.args, frames(error)), (("mine",), ["call", "raise_trouble"]))
        else:
            self.fail()

    def test_the_host_catches_by_class(self):
        self.assertIsInstance(guest.rescue(raise_trouble, Trouble), Trouble)
        self.assertIsInstance(guest.rescue(lambda: [][0], LookupError), IndexError)
        self.assertRaises(Trouble, guest.rescue, raise_trouble, KeyError)

    def test_an_error_about_a_file_keeps_its_details(self):
        with self.assertRaises(FileNotFoundError) as raised:
            guest.run("open('no such file')")
        self.assertEqual((raised.exception.errno, raised.exception.filename), (2, "no such file"))

    def test_an_exit_keeps_its_code(self):
        with self.assertRaises(SystemExit) as raised:
            guest.do("raise SystemExit(5)")
        self.assertEqual(raised.exception.code, 5)


class Subclasses(unittest.TestCase):
    def test_the_base_calls_what_the_subclass_overrides(self):
        square = Square("tile")
        self.assertEqual(square.describe(), "tile: 4 sides, area 9")
        self.assertEqual((square.title, type(Square.named("other"))), ("Tile", Square))
        self.assertTrue(isinstance(square, guest.Shape) and issubclass(Square, guest.Shape))
        self.assertTrue(guest.run("isinstance(s, Shape)", s=square))

    def test_a_standard_class_drives_a_subclass(self):
        class Tags(html.parser.HTMLParser):
            def handle_starttag(self, tag, attributes):
                seen.append((tag, attributes))

        class Double(argparse.Action):
            def __call__(self, parser, namespace, values, option_string=None):
                setattr(namespace, self.dest, 2 * values)

        seen = []
        Tags().feed("<a href='x'><b>")
        self.assertEqual(seen, [("a", [("href", "x")]), ("b", [])])
        parser = argparse.ArgumentParser()
        parser.add_argument("-n", type=int, action=Double)
        self.assertEqual(vars(parser.parse_args(["-n", "4"])), {"n": 8})

    def test_a_layer_takes_methods_from_a_hosted_base(self):
        class Both(paddle.nn.Layer, guest.Shape):
            def __init__(self):
                paddle.nn.Layer.__init__(self)
                guest.Shape.__init__(self, "both")
                self.linear = paddle.nn.Linear(2, 3)

            def area(self):
                return len(self.parameters())

        self.assertEqual(Both().describe(), "both: 0 sides, area 2")

    def test_the_host_derives_from_the_programs_class(self):
        derived = guest.run("type('D', (R,), {'size': lambda self: len(self.values)})", R=Record)
        self.assertEqual(derived([1, 2]).size(), 2)
        self.assertIsInstance(derived([]), Record)

    def test_the_host_rebuilds_a_class_under_another_metaclass(self):
        class Meta(type):
            pass

        text = "M(R.__name__, R.__bases__, {k: v for k, v in vars(R).items() if callable(v)})"
        rebuilt = guest.run(text, M=Meta, R=Record)
        self.assertEqual((type(rebuilt), rebuilt([1]).values), (Meta, [1]))

    def test_a_base_with_its_own_metaclass_mixes_with_a_hosted_one(self):
        class Meta(type):
            pass

        class Both(Meta("Base", (), {"area": lambda self: 1}), guest.Shape):
            pass

        self.assertEqual((type(Both), Both("b").describe()), (Meta, "b: 0 sides, area 1"))

    def test_a_hosted_exception_can_be_derived_from(self):
        class Firm(guest.Refusal):
            pass

        with self.assertRaises(guest.Refusal) as raised:
            raise Firm("no", 1)
        self.assertEqual((type(raised.exception), raised.exception.code), (Firm, 1))

    def test_a_traceback_can_be_given_back_to_its_exception(self):
        reraise = guest.run(
            "lambda error, entry: (_ for _ in ()).throw(error.with_traceback(entry))"
        )
        try:
            try:
                raise_trouble()
            except Trouble as error:
                reraise(error, error.__traceback__)
        except Trouble as error:
            self.assertIn("raise_trouble", frames(error))

    def test_a_function_is_pickled_by_its_name(self):
        self.assertIs(pickle.loads(pickle.dumps(named)), named)
        self.assertRaises((pickle.PicklingError, AttributeError), pickle.dumps, lambda: 0)

    def test_a_pickled_tensor_comes_back_plain(self):
        state = paddle.nn.Linear(2, 2).state_dict() | {"half": paddle.ones([], "bfloat16") / 3}
        again = pickle.loads(pickle.dumps(state))
        self.assertEqual((type(again), list(again)), (type(state), list(state)))
        for old, new in zip(state.values(), again.values(), strict=True):
            self.assertIs(type(new), paddle.Tensor)
            self.assertEqual((new.dtype, new.tolist()), (old.dtype, old.tolist()))
            self.assertEqual(new.stop_gradient, old.stop_gradient)

    def test_copies_and_pickles_of_either_sides_objects(self):
        for clone in (copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))):
            record, shape, square = clone([Record([1]), guest.Shape("s"), Square("q", 5)])
            self.assertEqual((type(record), record.values), (Record, [1]))
            self.assertEqual((type(shape), shape.name), (guest.Shape, "s"))
            self.assertEqual((type(square), square.area()), (Square, 25))
