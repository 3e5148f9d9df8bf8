"""Corners of the tensor API. Each value and refusal is that of Paddle 3.3.1."""

import copy
import math
import unittest

import _sotto
import numpy as np
import paddle
import sotto
from paddle import to_tensor
from paddle.jit.sot import symbolic_translate


def operands():
    x = to_tensor([[1.0, -2.0, 3.0], [4.0, 5.0, -6.0]])
    return {
        "np": np,
        "paddle": paddle,
        "to_tensor": to_tensor,
        "x": x,
        "wide": x.astype("float64"),
        "ints": x.astype("int64"),
        "mask": x > 0,
        "one": to_tensor(1),
        "picks": to_tensor([1, 0]),
        "grid": paddle.arange(120).reshape([2, 3, 4, 5]),
    }


def value_of(text):
    return eval(text, operands())


def error_of(text):
    """The class of the exception, or "gap" for a refusal by name."""
    try:
        exec(text.strip(), operands())
    except Exception as error:
        return "gap" if _sotto.is_unsupported(error) else type(error)
    return None


class Refusals(unittest.TestCase):
    def check(self, error, texts):
        for text in texts.replace("\n", ";").split(";"):
            with self.subTest(text):
                self.assertEqual(error_of(text), error)

    def test_functions_of_two_tensors_take_no_number(self):
        names = """add subtract multiply divide maximum minimum atan2 fmax heaviside hypot not_equal
            less_than greater_equal dist add_ multiply_ remainder_"""
        self.check(ValueError, ";".join(f"x.{name}(2.0)" for name in names.split()))
        self.check(ValueError, "ints & 1; mask | True; ints.bitwise_xor(1); paddle.pow(2, x)")

    def test_some_functions_do_not_promote(self):
        self.check(
            ValueError,
            """x.matmul(wide.T); x.dot(wide); x.isclose(wide); x.kron(wide); x.equal_all(wide)
            paddle.einsum('ab,ab', x, wide); paddle.add_n([x, wide])""",
        )
        self.check(TypeError, "x.maximum(one); x.multiply_(one); paddle.where(mask, x, 0)")
        self.check(
            TypeError,
            "mask.logical_and(x)",
        )

    def test_arguments_of_the_wrong_form(self):
        self.check(
            ValueError,
            """paddle.concat(x); paddle.stack(x); x.flip([0, 0]); x.topk(0); x.T.view([6])
            x[0] = [1, 2, 3]; x.allclose(x[0]); x.argmax(dtype='float32'); x.clip(x)
            x.repeat_interleave(0); x.index_add(picks, 0, x[:1])""",
        )
        self.check(TypeError, "x.fill_(one)")
        self.check(RuntimeError, "x.copy_(wide)")

    def test_what_paddle_gets_wrong_or_sotto_cannot_do_is_refused_by_name(self):
        self.check(
            "gap",
            """grid[None, picks]; grid[:, picks, None, picks] = 0; grid[mask, picks[:1]]
            grid[picks, True]; x[1].as_strided([2], [1]); x.T.as_strided([2], [1]); x.add_(wide)""",
        )


class Values(unittest.TestCase):
    def check(self, expected):
        for text, (dtype, values) in expected.items():
            with self.subTest(text):
                result = value_of(text)
                self.assertEqual((str(result.dtype), result.tolist()), (f"paddle.{dtype}", values))

    def test_dtypes_of_mixed_operands(self):
        self.check(
            {
                "x @ wide[0]": ("float32", [14, -24]),
                "ints @ (x[0] * 1.25)": ("int64", [14, -24]),
                "x[0].maximum(wide[0, 0])": ("float64", [1, 1, 3]),
                "paddle.where(mask[0], x[0].half(), 0.0)": ("float32", [1, 0, 3]),
                "ints[0].clip(to_tensor(1.5))": ("float32", [1.5, 1.5, 3]),
                "ints[0].equal(1.5)": ("bool", [True, False, False]),
                "one.atan2(one * 0)": ("float64", math.pi / 2),
                "one.logsumexp()": ("float32", 1),
                "paddle.hypot(one * 3, one * 4)": ("float32", 5),
                "to_tensor([x[0, 0], 2])": ("float64", [1, 2]),
                "1 << picks": ("int64", [2, 1]),
            }
        )

    def test_other_forms_of_arguments(self):
        self.check(
            {
                "paddle.Tensor(1, 2) * 0": ("float32", [[0, 0]]),
                "paddle.Tensor()": ("float32", []),
                "x.flip(np.int64(0)).sum(np.int64(1))": ("float32", [3, 2]),
                "x[0, 0].cummin(0)[0].median(0)": ("float32", 1),
                "x.sum(1, True)": ("float32", [[2], [3]]),
                "x.topk(1).indices": ("int64", [[2], [1]]),
                "x[0].reshape([3 / 1, 1])": ("float32", [[1], [-2], [3]]),
                "paddle.shape(x[:0].reshape([0, -1]))": ("int64", [0, 3]),
                "paddle.assign(ints[0], x)": ("int64", [1, -2, 3]),
                "x.copy_(x[1] * 1)": ("float32", [4, 5, -6]),
            }
        )

    def test_edges_of_ranges(self):
        self.assertEqual(len(paddle.arange(1, 1.3, 0.1)), 3)
        self.assertEqual(len(paddle.arange(0.4, 1.2, 0.2)), 5)
        self.assertEqual(to_tensor(math.inf).clip(0).item(), paddle.finfo("float32").max)
        self.assertEqual(paddle.zeros([3, 2]).fill_diagonal_(1, -1).sum().item(), 1)
        one = paddle.ones([1, 1])
        self.assertEqual(paddle.addmm(one * math.nan, one, one, beta=0).item(), 1)

    def test_a_tensor_of_one_integer_indexes_as_an_int_does(self):
        sotto.assert_same(value_of("grid[one, :, picks]"), value_of("grid[1, :, picks]"))
        self.assertEqual(value_of("grid[:, one, :, picks]").shape, [2, 4, 2])

    def test_a_copy_has_its_own_elements(self):
        x = paddle.ones([2])
        copy.copy(x).zero_()
        self.assertEqual(x.tolist(), [1, 1])

    def test_diagonals_and_windows_of_a_view_are_views(self):
        def write(x):
            x[:, 1:].diagonal()[:] = 0
            x.T.unfold(0, 1, 2)[1, 0] = 9
            return x

        for function in (write, symbolic_translate(write)):
            self.assertEqual(function(value_of("x")).tolist(), [[1, 0, 9], [4, 5, 0]])

    def test_a_captured_window_knows_whether_its_source_is_a_slice(self):
        window = "window = paddle.jit.to_static(lambda x: x.as_strided([2], [1]) * 1)"
        self.assertEqual(error_of(f"{window}; window(x[0])"), None)
        self.assertEqual(error_of(f"{window}; window(x[0]); window(x[1])"), "gap")


class Gradients(unittest.TestCase):
    def test_a_gradient_is_a_leaf_that_needs_one(self):
        x, seen = to_tensor([1.0], stop_gradient=False), []
        x.register_hook(seen.append)
        (x * 2).backward()
        gradients = [x.grad, *seen, *paddle.grad(x * 2, x, create_graph=True)]
        self.assertEqual({each.stop_gradient for each in gradients}, {False})
        self.assertRaises(ValueError, x.grad.zero_)
        self.assertRaises(ValueError, x.uniform_)
        with paddle.no_grad():
            x.grad.zero_()
        self.assertEqual(x.grad.item(), 0)
