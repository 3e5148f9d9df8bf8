"""Writes that have to reach another object. The expected values are Paddle's."""

import unittest

import _sotto
import paddle
import sotto
from paddle import nn, optimizer


def leaf(*values):
    return paddle.to_tensor(list(values), stop_gradient=False)


class Shapes(unittest.TestCase):
    def test_every_name_for_a_tensor_sees_its_new_shape(self):
        x = paddle.arange(6)
        alias, view = x, x[:]
        self.assertIs(paddle.reshape_(x, [2, 3]).unsqueeze_(0), x)
        view[5] = 9
        self.assertEqual((alias.tolist(), view.shape), ([[[0, 1, 2], [3, 4, 9]]], [6]))

    def test_a_gradient_passes_through(self):
        p = leaf(1.0, 2.0)
        y = p * p
        y.reshape_([2, 1])
        (y * paddle.to_tensor([[1.0], [10.0]])).sum().backward()
        self.assertEqual(p.grad.tolist(), [2, 40])
        self.assertRaises(ValueError, p.reshape_, [2, 1])

    def test_a_trace_changes_the_shape_of_its_own_tensor_or_of_an_input(self):
        def own(x):
            y = x + 1
            y.flatten_()
            return y

        def given(x):
            x.flatten_()
            return x + 1

        for function, shape in (own, [2, 2]), (given, [4]):
            captured = paddle.jit.to_static(function)
            for _ in range(2):
                x = paddle.ones([2, 2])
                self.assertEqual((captured(x).tolist(), x.shape), ([2] * 4, shape))
        with sotto.no_breaks():
            paddle.jit.to_static(own)(paddle.ones([3, 2]))
            paddle.jit.to_static(given)(paddle.ones([3, 2]))


class Data(unittest.TestCase):
    def test_setting_it_shares_the_new_elements_and_leaves_the_old(self):
        p, other = leaf(1.0), paddle.to_tensor([9.0])
        backup = p.data
        p.data = other
        other[0] = 5
        self.assertEqual((p.item(), backup.item(), p.stop_gradient), (5, 1, False))
        p.data = backup
        self.assertEqual(p.item(), 1)

    def test_a_graph_keeps_the_old_elements_and_still_reaches_the_tensor(self):
        p = leaf(3.0)
        loss = (p * p).sum()
        p.data = paddle.to_tensor([9.0])
        loss.backward()
        self.assertEqual(p.grad.item(), 6)

    def test_a_captured_function_sees_another_shape_and_dtype(self):
        p = leaf(1.0)
        total = paddle.jit.to_static(lambda: (p * 2).sum())
        stale = total()
        p.data = paddle.ones([3], "float64")
        total().backward()
        self.assertEqual((p.grad.tolist(), p.grad.dtype), ([2, 2, 2], paddle.float64))
        try:  # `assertRaises` lets what is unsupported pass through
            stale.backward()
        except NotImplementedError as error:
            self.assertTrue(_sotto.is_unsupported(error))
            self.assertIn("changed its dtype or shape", str(error))
        else:
            self.fail("the gradient was lost")

    def test_an_optimizer_still_trains_a_converted_layer(self):
        layer = nn.Linear(1, 1, nn.initializer.Constant(1.0))
        sgd, seen = optimizer.SGD(0.25, layer.parameters()), []
        layer.weight.register_hook(lambda grad: seen.append(grad.dtype))
        layer(paddle.ones([1, 1])).backward()
        layer.to(dtype="float64")
        layer(paddle.ones([1, 1], "float64")).backward()
        sgd.step()
        self.assertEqual((layer.weight.item(), seen), (0.5, [paddle.float32, paddle.float64]))


class Graphs(unittest.TestCase):
    def test_one_goes_on_with_what_a_step_or_set_value_wrote(self):
        def pass_after(write, p):
            loss = (p * p).sum()
            write()
            p.clear_gradient()
            loss.backward()
            return p.grad.item()

        for run in (pass_after, paddle.jit.to_static(pass_after)):
            p = leaf(3.0)
            p.sum().backward()
            self.assertEqual(run(optimizer.SGD(0.5, [p]).step, p), 5)
            self.assertEqual(run(lambda p=p: p.set_value(paddle.ones([1])), p), 2)
            self.assertRaises(RuntimeError, run, p.detach().zero_, p)

    def test_a_write_through_a_view_is_not_in_the_history_of_its_source(self):
        u, w = leaf(3.0, 4.0), leaf(1.0)
        x = u * 1
        x[:1][:] = w * 2
        x.sum().backward()
        self.assertEqual((x.tolist(), u.grad.tolist(), w.grad), ([2, 4], [1, 1], None))

    def test_random_values_pass_no_gradient(self):
        u = leaf(3.0)
        (u * 1).uniform_().backward()
        self.assertEqual(u.grad.item(), 0)


def fill_diagonal(x, i):
    x[i][i] = 9
    return x


def fill_column(x, i):
    x[:, i].zero_()
    return x


def write_under_a_view(x, i):
    row = x[i]
    x[1, 0] = 9
    return row + 0


def write_the_result(pick):
    def write(x, i):
        pick(x, i)[0] = 9
        return x

    return write


class TensorIndices(unittest.TestCase):
    def check(self, function, expected):
        x = paddle.arange(4.0).reshape([2, 2])
        self.assertEqual(function(x, paddle.to_tensor(1)).tolist(), expected)

    def test_one_integer_gives_a_view(self):
        for wrap in (lambda function: function, paddle.jit.to_static):
            self.check(wrap(fill_diagonal), [[0, 1], [2, 9]])
            self.check(wrap(fill_column), [[0, 0], [2, 0]])
            self.check(wrap(write_under_a_view), [9, 3])
            self.check(write_the_result(wrap(lambda x, i: x[-i])), [[0, 1], [9, 3]])

    def test_reading_through_it_is_no_break(self):
        @sotto.no_breaks
        @paddle.jit.to_static
        def read(x, i):
            row = x[i]
            total = row + x[:, i] + x[i][i]
            return total * x[:, i].is_contiguous() + total

        self.check(read, [6, 9])

    def test_functions_that_copy_still_do(self):
        for pick in (
            lambda x, i: nn.functional.embedding(i, x),
            lambda x, i: x[[i]],
            lambda x, i: x[True],
            lambda x, i: x[i, [0]],
            lambda x, i: x.tensor_split(2)[1],
            lambda x, i: x.to("float32"),
        ):
            self.check(write_the_result(pick), [[0, 1], [2, 3]])


if __name__ == "__main__":
    unittest.main()
