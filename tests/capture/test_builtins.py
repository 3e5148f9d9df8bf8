"""Which builtins join the graph and which break it."""

import math
import weakref

import paddle
import sotto
from harness import CaptureCase
from paddle.jit.sot import symbolic_translate


class Plain:
    pass


class BuiltinDispatch(CaptureCase):
    def breaks_of(self, function, *args):
        with sotto.record() as events:
            captured = symbolic_translate(function)(*args)
        sotto.assert_same(captured, function(*args))
        self.assertGreater(events.translations, 0)
        return events.breaks

    def assert_breaks(self, code, function, *args):
        (row,) = self.breaks_of(function, *args)
        line = function.__code__.co_firstlineno
        self.assertEqual((row.code, row.file, row.line, row.count), (code, __file__, line, 1))

    def test_python_numbers_from_a_tensor_break(self):
        x = paddle.to_tensor(65.5)
        self.assert_breaks("tensor-value", lambda t: math.ceil(t) + 1, x)
        self.assert_breaks("tensor-value", lambda t: math.floor(t) + 1, x)
        self.assert_breaks("tensor-value", lambda t: int(t), x)
        self.assert_breaks("tensor-value", lambda t: bool(t), x)
        self.assert_breaks("tensor-value", lambda t: float(t), x)
        self.assert_breaks("tensor-value", lambda t: chr(t), paddle.to_tensor(65))

    def test_a_weak_reference_breaks(self):
        self.assert_breaks("native-call", lambda o: weakref.ref(o), Plain())

    def test_len_sum_and_pow_of_tensors_do_not_break(self):
        x, y = paddle.to_tensor([1, 2]), paddle.to_tensor([3, 4])
        self.assertEqual(self.breaks_of(lambda t: len(t), x), [])
        self.assertEqual(self.breaks_of(lambda t: sum(t), x), [])
        self.assertEqual(self.breaks_of(lambda a, b: sum([a, b], a), x, y), [])
        self.assertEqual(self.breaks_of(lambda a, b: pow(a, b) + pow(a, 2), x, y), [])

    def test_the_same_builtins_do_not_break_on_python_values(self):
        def convert(v):
            return math.ceil(v), math.floor(v), int(v), bool(v), float(v), chr(int(v))

        self.assertEqual(self.breaks_of(convert, 65.5), [])

    def test_pure_builtins_do_not_break(self):
        def mix(x, items):
            ordered = sorted(items, key=lambda item: -item)
            return (
                list(reversed([x + 1, x * 2])),
                min(items), max(items), any(items), all(items), ordered,
                getattr(x, "ndim", None), hasattr(x, "nothing"), x is None, isinstance(x, int),
                dict(zip("ab", enumerate(items), strict=False)), math.sqrt(items[0]),
                paddle.base.libpaddle.is_compiled_with_cuda(),
            )  # fmt: skip

        self.assertEqual(self.breaks_of(mix, paddle.ones([2]), [4, 0, 9]), [])

    def test_ordering_tensors_needs_their_values(self):
        pair = paddle.to_tensor(1.0), paddle.to_tensor(2.0)
        self.assert_breaks("tensor-value", lambda a, b: max(a, b), *pair)
        self.assert_breaks("tensor-value", lambda a, b: any([a, b]), *pair)

    def test_a_branch_on_a_tensor_has_its_own_code(self):
        self.assert_breaks("tensor-branch", lambda t: t if t > 0 else -t, paddle.to_tensor(1.0))
