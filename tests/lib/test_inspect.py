import dataclasses
import functools
import inspect
import unittest


def everything(a, /, b: int, c=3, *rest, d, e: str = "e", **more) -> list[int]:
    """First line.

    Second line.
    """
    yield


class Layer:
    def __init__(self, width, *, bias=True): ...

    def __call__(self, x, mask=None): ...


class Signatures(unittest.TestCase):
    def test_each_kind_of_callable_has_one(self):
        whole = "(a, /, b: int, c=3, *rest, d, e: str = 'e', **more) -> list[int]"
        for target, expected in [
            (everything, whole),
            (functools.wraps(everything)(lambda: 0), whole),
            (Layer, "(width, *, bias=True)"),
            (Layer(1), "(x, mask=None)"),
            (Layer(1).__call__, "(x, mask=None)"),
            (functools.partial(Layer, 1), "(*, bias=True)"),
            (functools.partial(Layer(1), x=1), "(*, x=1, mask=None)"),
            (dataclasses.make_dataclass("C", [("a", int, 1)]), "(a: int = 1) -> None"),
            ([].append, "(object, /)"),
            (type("Plain", (), {}), "()"),
        ]:
            self.assertEqual(str(inspect.signature(target)), expected)

    def test_bind_sorts_arguments_as_a_call_would(self):
        bound = inspect.signature(everything).bind(1, b=2, d=4, a=5)
        self.assertEqual(bound.arguments, {"a": 1, "b": 2, "d": 4, "more": {"a": 5}})
        bound.apply_defaults()
        self.assertEqual((bound.args, bound.kwargs), ((1, 2, 3), {"d": 4, "e": "e", "a": 5}))

    def test_arguments_after_a_gap_go_by_name(self):
        bound = inspect.signature(Layer(1)).bind_partial(mask=1)
        self.assertEqual((bound.args, bound.kwargs), ((), {"mask": 1}))

    def test_bind_names_the_fault(self):
        for args, kwargs, message in [
            ((), {}, "missing a required argument: 'width'"),
            ((1, 2), {}, "too many positional arguments"),
            ((1,), {"width": 1}, "multiple values for argument 'width'"),
            ((1,), {"depth": 1}, "unexpected keyword argument 'depth'"),
        ]:
            self.assertRaisesRegex(
                TypeError, message, inspect.signature(Layer).bind, *args, **kwargs
            )

    def test_the_full_specification_includes_the_receiver(self):
        spec = inspect.getfullargspec(Layer(1).__call__)
        self.assertEqual(spec, (["self", "x", "mask"], None, None, (None,), [], None, {}))
        spec = inspect.getfullargspec(everything)
        self.assertEqual(spec[1:6], ("rest", "more", (3,), ["d", "e"], {"e": "e"}))


class Kinds(unittest.TestCase):
    def test_predicates_tell_callables_apart(self):
        values = [everything, Layer, Layer(1).__call__, len, inspect]
        tests = "isgeneratorfunction isclass ismethod isbuiltin ismodule".split()
        for name, expected in zip(tests, values, strict=True):
            self.assertEqual(list(filter(getattr(inspect, name), values)), [expected])

    def test_a_method_of_a_builtin_type_is_a_builtin(self):
        self.assertEqual((inspect.isbuiltin([].append), inspect.ismethod([].append)), (True, False))

    def test_docstrings_lose_their_margin(self):
        self.assertEqual(inspect.getdoc(everything), "First line.\n\nSecond line.")


if __name__ == "__main__":
    unittest.main()
