import functools
import operator
import unittest
from collections.abc import Sequence


def echo(*args, **kwargs):
    """Returns its arguments."""
    return args, kwargs


class Wrapping(unittest.TestCase):
    def test_wraps_carries_the_identity_over(self):
        wrapper = functools.wraps(echo)(lambda: None)
        self.assertEqual((wrapper.__name__, wrapper.__doc__), ("echo", echo.__doc__))
        self.assertIs(wrapper.__wrapped__, echo)

    def test_partials_nest_and_later_keywords_win(self):
        bound = functools.partial(functools.partial(echo, 1, a=1), 2, b=2)
        self.assertEqual(bound(3, a=0), ((1, 2, 3), {"a": 0, "b": 2}))
        self.assertIs(bound.func, echo)

    def test_descriptors_bind_their_instance(self):
        class Box:
            first = functools.partialmethod(echo, 1)
            items = functools.cached_property(lambda self: [])

        box = Box()
        self.assertEqual([box.first(2), Box.first(box, 2)], [((box, 1, 2), {})] * 2)
        self.assertIs(box.items, box.items)

    def test_reduce_needs_an_item_or_a_start(self):
        self.assertEqual(functools.reduce(operator.sub, [1, 2], 10), 7)
        self.assertRaises(TypeError, functools.reduce, operator.sub, [])


class Caching(unittest.TestCase):
    def test_the_least_recently_used_result_goes_first(self):
        calls = []
        cached = functools.lru_cache(2)(calls.append)
        for key in "abacab":
            cached(key)
        self.assertEqual(calls, list("abcb"))
        self.assertEqual(tuple(cached.cache_info()), (2, 4, 2, 2))

    def test_typed_keys_tell_equal_numbers_apart(self):
        for typed, expected in [(False, int), (True, float)]:
            kind = functools.lru_cache(typed=typed)(lambda a, b: type(a))
            kind(1, b=0)
            self.assertIs(kind(1.0, b=0), expected)


class Ordering(unittest.TestCase):
    def test_any_one_comparison_gives_the_others(self):
        names = ("__lt__", "__le__", "__gt__", "__ge__")

        def by_value(name):
            return lambda a, b: getattr(operator, name)(a.value, b.value)

        for known in names:
            cls = functools.total_ordering(
                type("C", (), {n: by_value(n) for n in (known, "__eq__")})
            )
            a, b = cls(), cls()
            for a.value, b.value in [(0, 1), (1, 1), (1, 0)]:
                found = [getattr(a, name)(b) for name in names]
                self.assertEqual(found, [by_value(name)(a, b) for name in names])

    def test_a_comparison_serves_as_a_key(self):
        self.assertEqual(sorted([1, 3, 2], key=functools.cmp_to_key(lambda a, b: b - a)), [3, 2, 1])


class Dispatch(unittest.TestCase):
    def test_the_most_specific_class_wins(self):
        kind = functools.singledispatch(lambda value: "object")
        kind.register(Sequence, lambda value: "sequence")
        kind.register(str)(lambda value: "text")

        @kind.register
        def _(value: int | None):
            return "number"

        found = [kind(value) for value in (1.5, [], "", True, None)]
        self.assertEqual(found, ["object", "sequence", "text", "number", "number"])


class AsAnAttribute(unittest.TestCase):
    fold = functools.reduce

    def test_reduce_does_not_bind(self):
        self.assertIs(self.fold, functools.reduce)
        self.assertEqual(self.fold(operator.add, [1, 2]), 3)


if __name__ == "__main__":
    unittest.main()
