"""How opcheck reads a line, what inputs it makes, and what a line cannot do."""

import json
import math
import unittest
from unittest import mock

import _tensor
import paddle
import sotto
from opcheck import calls, inputs, references, reproducer, verdicts

SETTINGS = {"seed": 0, "order": 1, "amp": None, "reference": False, "backends": ["replay"]}
SETTINGS |= {"all_dtypes": False, "profile": False}
X = 'Tensor([4, 5],"float32")'


def judged(line, **settings):
    return json.loads(verdicts.judge(line, json.dumps(SETTINGS | settings))[0])


def tensors_of(line, seed=0):
    call = calls.parse(line)
    inputs.choose(call, seed)
    return inputs.tensors(call)


class Notation(unittest.TestCase):
    def test_every_kind_of_value_survives_a_round_trip(self):
        call = calls.parse(
            "paddle.f(list[], list[1], tuple(-2,), tuple(slice(None,-1,2),Ellipsis,), -math.inf, "
            f'1e-05, "é\\n", paddle.Size([2]), 18446744073709551616, {X}, a=type(numpy.bool_), '
            "b=VarType(float16), c=type(int), )"
        )
        for each in call, calls.parse(str(call)):
            plain = [[], [1], (-2,), (slice(None, -1, 2), ...), -math.inf, 1e-5, "é\n", [2], 2**64]
            self.assertEqual(each.args[:-1], plain)
            self.assertEqual([x.shape for x in each.inputs], [[4, 5]])
            dtypes = [dtype.resolve() for dtype in each.kwargs.values()]
            self.assertEqual(dtypes, [paddle.bool, paddle.float16, int])

    def test_nothing_in_a_line_is_computed(self):
        for line in [
            "print(1)",
            "paddle.abs(1 + 1)",
            "paddle.abs(open('x'))",
            "paddle.abs(f'{1}')",
            "paddle.abs(lambda: 1)",
            "paddle.abs(*list[1])",
            "paddle.abs(1); print(1)",
            "paddle.abs(1).shape",
            "paddle.abs(x=1, x=2)",
            'paddle.abs(Tensor([-1],"float32"))',
            'paddle.abs(Tensor([1],"float33"))',
            "paddle.abs(type(os.system))",
            "paddle.abs(" + "list[" * 100_000 + "]" * 100_000 + ")",
            "paddle.abs(" + "-" * 100_000 + "1)",
        ]:
            with self.subTest(line[:40]):
                self.assertEqual(judged(line)["verdict"], "bad_line")

    def test_a_name_reaches_only_ops(self):
        for api, verdict in [
            ("_api.sys.exit", "bad_line"),
            ("add.__globals__.clear", "bad_line"),
            ("Tensor.__class__", "bad_line"),
            ("Tensor.__setattr__", "bad_line"),
            ("tensor.math.math.sqrt", "bad_line"),
            ("linalg.at_once", "bad_line"),
            ("Tensor.mro", "bad_line"),
            ("framework.unique_name", "unsupported"),
            ("save", "unsupported"),
        ]:
            with self.subTest(api):
                self.assertEqual(judged(f'paddle.{api}("a")')["verdict"], verdict)

    def test_text_stays_text_in_a_reproducer(self):
        text = "'\"); raise SystemExit\n\\"
        row = {"verdict": "crash", "file": "a\nb", "line": 3, "detail": "\r raise SystemExit"}
        row["call"] = f"paddle.f({text!r}, tuple(-math.inf,), k={X})"
        source = reproducer.source(json.dumps(row), json.dumps(SETTINGS))
        self.assertLessEqual(len(source.splitlines()), 15)
        with mock.patch("opcheck.reproduce") as run, mock.patch("paddle.f", create=True) as op:
            exec(source, {})
            function, line = run.call_args.args
            function("tensor")
        op.assert_called_once_with(text, (-math.inf,), k="tensor")
        self.assertEqual(calls.parse(line).args[0], text)


class Inputs(unittest.TestCase):
    def test_they_depend_on_the_call_and_the_seed_alone(self):
        (first,) = tensors_of(f"paddle.exp({X})")
        sotto.assert_close(tensors_of(f"paddle.exp( {X}, )"), [first])
        self.assertFalse(first.equal_all(tensors_of(f"paddle.exp({X})", seed=1)[0]))

    def test_they_are_valid_for_the_op(self):
        many = 'Tensor([500],"int64")'
        self.assertTrue((tensors_of(f"paddle.mod({many}, {many})")[1] != 0).all())
        index = tensors_of(f"paddle.gather({X}, {many}, axis=1)")[1]
        self.assertEqual(set(index.tolist()), set(range(5)))
        self.assertGreater(float(tensors_of(f"paddle.log({X})")[0].min()), 0)

    def test_a_large_tensor_repeats_its_values(self):
        with mock.patch("opcheck.inputs.PERIOD", 7):
            values = tensors_of(f"paddle.exp({X})")[0].flatten().tolist()
        self.assertEqual((len(set(values)), values[:13]), (7, values[7:]))


class References(unittest.TestCase):
    """Each fault here is in eager and captured alike, so only a reference can find it."""

    def assert_found(self, line, target, wrong, message, **settings):
        self.assertEqual(judged(line, **settings)["verdict"], "pass")
        with mock.patch(target, wrong):
            self.assertEqual(judged(line)["verdict"], "pass")
            row = judged(line, **settings)
        self.assertEqual(row["verdict"], "accuracy_error")
        self.assertIn(message, row["detail"])

    def test_a_narrow_accumulator(self):
        def narrow(x):
            total = paddle.zeros([1], x.dtype)
            for part in (x * x).sum(1):
                total = total + part
            return total

        narrow.__module__ = "paddle._C_ops"
        line = 'paddle._C_ops.squared_l2_norm(Tensor([600, 2],"bfloat16"))'
        self.assert_found(
            line, "paddle._C_ops.squared_l2_norm", narrow, "output[0]", reference=True
        )

    def test_a_sum_that_drops_its_tail(self):
        kernel = _tensor.sum

        def short(x, *more):
            return kernel(x, *more) - x.detach().flatten()[-1]

        self.assert_found(f"paddle.sum({X})", "_tensor.sum", short, "output is", reference=True)

    def test_a_wrong_second_derivative(self):
        def linear(x, y):
            fixed = y.detach()
            return x / fixed - x.detach() * (y - fixed) / fixed**2

        linear.__module__ = "paddle"
        line = f"paddle.divide({X}, {X})"
        self.assert_found(line, "paddle.divide", linear, "second_gradients[0]", order=2)

    def test_unique_by_counting(self):
        call = calls.parse(f"paddle.unique({X}, True, True, True, axis=1)")
        found = references.unique_by_counting(call, paddle.to_tensor([[3, 1, 3], [0, 2, 0]]))
        self.assertEqual([x.tolist() for x in found], [[[1, 3], [2, 0]], [1, 0], [1, 0, 1], [1, 2]])
