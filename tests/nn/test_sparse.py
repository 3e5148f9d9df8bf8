"""What optimizers make of the gradient of a sparse embedding."""

import unittest

import numpy as np
import paddle
import sotto
from paddle import nn, optimizer
from refusals import refusal


def trainer(make, **options):
    table = nn.Embedding(3, 1, sparse=True, weight_attr=nn.initializer.Constant(1.0))
    chosen = make(0.1, parameters=table.parameters(), **options)

    def step(index, share):
        if index is not None:
            (table(index) * share).sum().backward()
        chosen.step()
        chosen.clear_grad()

    return table, step


def moved(table, step, row, share=1.0):
    before = table.weight.clone()
    step(None if row is None else paddle.to_tensor([row]), paddle.to_tensor(share))
    return (table.weight != before).flatten().tolist()


class Sparse(unittest.TestCase):
    def test_a_gradient_does_not_pass_for_a_dense_one(self):
        table, index = nn.Embedding(3, 1, sparse=True), paddle.to_tensor([1, 1])
        table(index).sum().backward()
        for grad in (table.weight.grad, paddle.grad(table(index), table.weight)[0]):
            self.assertEqual((grad.is_selected_rows(), grad.is_dense()), (True, False))
            for read in ("grad.shape", "grad.numpy()", "np.array(grad)", "str(grad)"):
                self.assertIn("sparse", refusal(lambda: eval(read, {"grad": grad, "np": np})))  # noqa: B023

    def test_a_lazy_step_moves_the_rows_that_a_backward_pass_reached(self):
        table, step = trainer(optimizer.Adam, lazy_mode=True)
        self.assertEqual(moved(table, step, 0), [True, False, False])
        table(paddle.to_tensor([0]))
        self.assertEqual(moved(table, step, 1), [False, True, False])
        self.assertEqual(moved(table, step, 0, share=0.0), [True, False, False])

    def test_other_steps_move_every_row_unless_none_was_looked_up(self):
        table, step = trainer(optimizer.Momentum)
        moved(table, step, 0)
        self.assertEqual(moved(table, step, 1), [True, True, False])
        self.assertEqual(moved(table, step, None), [False, False, False])

    def test_adam_takes_no_decay(self):
        self.assertRaises(RuntimeError, moved, *trainer(optimizer.Adam, weight_decay=0.1), 0)

    def test_a_lazy_step_is_one_graph(self):
        (eager, step), (table, other) = (trainer(optimizer.Adam, lazy_mode=True) for _ in range(2))
        captured = paddle.jit.to_static(other)
        for row, share in [(0, 1.0), (1, 2.0), (0, 0.0), (2, 1.0), (1, 0.0)]:
            moved(eager, step, row, share)
            with sotto.no_breaks():
                moved(table, captured, row, share)
        self.assertEqual(table.weight.tolist(), eager.weight.tolist())
