"""How values cross to the host and back."""

import collections
import dataclasses
import datetime
import decimal
import enum
import fractions
import gc
import pathlib
import pickle
import re
import sys
import unittest
import weakref

import _sotto
from guests import guest

Point = collections.namedtuple("Point", "x y")


class Colour(enum.Enum):
    RED = 1


@dataclasses.dataclass
class Box:
    items: list
    label: str = "box"


class Values(unittest.TestCase):
    def test_the_guest_runs_in_cpython(self):
        self.assertEqual(guest.INTERPRETER, "CPython")
        self.assertEqual(sys.implementation.name, "sotto")

    def test_immutable_values_cross_as_themselves(self):
        values = [None, True, -3, 2**70, -(2**200), 1.5, float("inf"), 2j, "é\udc80", b"\0", ()]
        values += [(1, ("a",)), frozenset({1}), slice(1, None), range(3), ..., int, len]
        for value in values:
            with self.subTest(value=value):
                self.assertEqual(guest.run("repr(v)", v=value), repr(value))
                self.assertEqual(guest.echo(value), value)
                self.assertIs(type(guest.echo(value)), type(value))

    def test_an_object_comes_back_as_the_same_object(self):
        for value in ([], {}, set(), Box([]), Box, Point(1, 2), Colour.RED, guest.Shape("a"), re):
            self.assertIs(guest.echo(value), value)

    def test_fresh_containers_are_ordinary_ones(self):
        made = guest.run("{'a': [1, {2}], 'b': bytearray(b'x')}")
        self.assertEqual(made, {"a": [1, {2}], "b": bytearray(b"x")})
        self.assertEqual([type(made), type(made["a"]), type(made["a"][1])], [dict, list, set])

    def test_a_hosted_call_writes_to_containers(self):
        nested = {"list": [3, 1, 2], "set": {1}, "gone": 0}
        guest.do("d['list'].sort(); d['set'].add(2); del d['gone']; d['new'] = d", d=nested)
        self.assertIs(nested.pop("new"), nested)
        self.assertEqual(nested, {"list": [1, 2, 3], "set": {1, 2}})

    def test_later_writes_are_seen_on_both_sides(self):
        items = [1]
        guest.keep(items)
        items.append(2)
        self.assertEqual(guest.run("tuple(kept[-1])"), (1, 2))
        guest.do("kept[-1].insert(0, 0)")
        self.assertEqual(items, [0, 1, 2])
        guest.kept.clear()
        self.assertEqual(guest.run("len(kept)"), 0)

    def test_a_hosted_call_writes_to_the_programs_objects(self):
        box = Box([1])
        guest.do("b.items.append(2); b.label += '!'; b.extra = 3", b=box)
        self.assertEqual((box, box.extra), (Box([1, 2], "box!"), 3))
        self.assertEqual(
            guest.run("(p.x, p[1], isinstance(p, tuple))", p=Point(1, 2)), (1, 2, True)
        )

    def test_the_host_knows_standard_classes_for_what_they_are(self):
        text = "__import__('dataclasses').asdict(b)"
        self.assertEqual(guest.run(text, b=Box([1])), {"items": [1], "label": "box"})
        counter = collections.Counter("aab")
        self.assertEqual(pickle.loads(pickle.dumps(counter)), counter)

    def test_an_enum_of_hosted_values_is_refused(self):
        try:

            class Day(datetime.date, enum.Enum):
                FIRST = 2020, 1, 2

        except NotImplementedError as error:
            self.assertTrue(_sotto.is_unsupported(error))
        else:
            self.fail(Day.FIRST.value)

    def test_operators_reach_the_original(self):
        third = fractions.Fraction(1, 3)
        self.assertEqual(str(1 + third * 2), "5/3")
        self.assertEqual(float(third + third), 2 / 3)
        self.assertEqual(sorted([third, 0, 1]), [0, third, 1])
        self.assertEqual(f"{decimal.Decimal('1.25'):.1f}", "1.2")
        self.assertEqual({pathlib.Path("a") / "b": 1}[pathlib.Path("a/b")], 1)
        day = datetime.date(2020, 2, 28) + datetime.timedelta(2)
        self.assertEqual((day.month, isinstance(day, datetime.date)), (3, True))

    def test_iterators_cross_lazily(self):
        taken = []
        numbers = (taken.append(n) or n for n in range(5))
        doubled = guest.run("(2 * n for n in numbers)", numbers=numbers)
        self.assertEqual((next(doubled), next(doubled), taken), (0, 2, [0, 1]))
        self.assertEqual(list(doubled), [4, 6, 8])

    def test_a_pattern_is_one_to_the_host_too(self):
        pattern = re.compile("a+", re.IGNORECASE)
        self.assertEqual(guest.run("__import__('re').sub(p, '-', 'bAab')", p=pattern), "b-b")

    def test_the_hosts_patterns_and_flags_serve_here(self):
        pattern, flag = guest.run("__import__('re').compile(','), __import__('re').I")
        self.assertEqual(re.split(pattern, "a,b"), ["a", "b"])
        self.assertIs(flag, re.I)

    def test_what_the_host_lets_go_is_freed(self):
        box = Box([])
        watcher = weakref.ref(box)
        guest.keep(box)
        del box
        self.assertIsNotNone(watcher())
        guest.do("kept.clear()")
        gc.collect()
        self.assertIsNone(watcher())

    def test_a_hosted_class_takes_a_subscript(self):
        queue = guest.run("__import__('queue').Queue")
        self.assertEqual((queue[int].__origin__, queue[int].__args__), (queue, (int,)))

    def test_a_hint_of_a_form_that_is_not_shared_crosses_as_it_is(self):
        hint = __import__("typing").Unpack[Point]
        self.assertIs(guest.run("hint", hint=hint), hint)

    def test_a_field_that_the_host_made_gives_its_default(self):
        @dataclasses.dataclass
        class Config:
            rate: float = guest.run("__import__('dataclasses').field(default=2, metadata={1: 3})")

        self.assertEqual((Config().rate, dataclasses.fields(Config)[0].metadata[1]), (2, 3))
