"""Gradients through views and writes in place, and the strides of results. Values are PyTorch's."""

import unittest

import _sotto
import sotto
import torch
import torch.nn.functional as F
from torch import nn


def leaf(*shape):
    count = torch.Size(shape).numel()
    return (torch.arange(count, dtype=torch.float64) + 1).reshape(shape).clone().requires_grad_()


def chained(x, y):
    x[1][0] = y
    return x


def through_a_column(x, y):
    x[:, 0].mul_(y)
    return x


def augmented(x, y):
    x[..., :2] += y
    return x


def flat(x, y):
    x.view(-1)[3] = y * y
    return x


def earlier_view(x, y):
    row = x[0]
    x.mul_(y)
    return row


def sibling(x, y):
    left, both = x[:, :1], x.t()[:2]
    left.mul_(y)
    return both


def broadcast_view(x, y):
    wide = x[0].expand(2, 3)
    x[0, 1] = y
    return wide


# The gradients of the sum of squares, for x = [[1, 2, 3], [4, 5, 6]] and y = 2.
WRITES = {
    chained: ([[2, 4, 6], [0, 10, 12]], 4),
    through_a_column: ([[8, 4, 6], [32, 10, 12]], 68),
    augmented: ([[6, 8, 6], [12, 14, 12]], 40),
    flat: ([[2, 4, 6], [0, 10, 12]], 32),
    earlier_view: ([[8, 16, 24], [0, 0, 0]], 56),
    sibling: ([[8, 4, 0], [32, 10, 0]], 68),
    broadcast_view: ([[4, 0, 12], [0, 0, 0]], 8),
}


class WriteTest(unittest.TestCase):
    def gradients(self, write, made=lambda x: x * 1):
        x, y = leaf(2, 3), torch.tensor(2.0, dtype=torch.float64, requires_grad=True)
        write(made(x), y).square().sum().backward()
        return x.grad.tolist(), y.grad.item()

    def test_a_write_through_a_view_reaches_its_base_and_the_other_views(self):
        for write, expected in WRITES.items():
            with self.subTest(write.__name__):
                self.assertEqual(self.gradients(write), expected)

    def test_so_it_does_when_captured_whether_or_not_the_argument_is_a_view(self):
        ways = [
            lambda x: x * 1,
            lambda x: torch.cat([x, x])[2:],
            lambda x: (x.flatten() * 1).view(2, 3),
        ]
        with sotto.no_breaks():
            for write, expected in WRITES.items():
                for way, made in enumerate(ways):
                    with self.subTest(write.__name__, way=way):
                        self.assertEqual(self.gradients(torch.compile(write), made), expected)

    def test_one_translation_serves_a_view_at_any_place_in_any_base(self):
        scale = torch.compile(lambda row, y: row[1:].mul_(y))
        with sotto.no_breaks(), sotto.max_translations(1):
            for rows, place in (2, 0), (4, 3), (3, 1):
                x, y = leaf(rows, 3), leaf()
                base = x * 1
                before = base[place, 2]
                scale(base[place], y * 3)
                (base.sum() + before).backward()
                self.assertEqual(x.grad[place].tolist(), [1, 3, 6])
                self.assertEqual(y.grad, 3 * (x[place, 1] + 2 * x[place, 2]))

    def test_a_view_may_go_stale_between_captured_calls(self):
        x, y = leaf(2, 3), leaf()
        with sotto.no_breaks():
            base, row = torch.compile(lambda x: (it := x * 1, it[1]))(x)
            base.mul_(y * 5)
            torch.compile(lambda row: row.sum())(row).backward()
        self.assertEqual((x.grad.tolist(), y.grad.item()), ([[0, 0, 0], [5, 5, 5]], 75))
        self.assertIs(row._base, base)

    def test_a_buffer_comes_to_need_a_gradient_and_so_do_its_views(self):
        buffer, y = torch.zeros(3, 2, dtype=torch.float64).t() + 0, leaf(2)
        column = buffer[:, 1]
        buffer[0][1:] = y
        self.assertEqual((buffer.requires_grad, column.requires_grad), (True, True))
        column.sum().backward()
        self.assertEqual(y.grad.tolist(), [1, 0])

    def test_a_retained_gradient_is_that_of_the_latest_values(self):
        y = leaf(2) * 1
        y.retain_grad()
        y[:1].mul_(5)
        (y.unsqueeze_(0) * 3).sum().backward()
        self.assertEqual(y.grad.flatten().tolist(), [3, 3])

    def test_some_views_cannot_be_written(self):
        x = leaf(2, 3)
        with torch.no_grad():
            unrecorded = (x * 1).requires_grad_()[0]
        for view in x, x[0], x.t()[1:], unrecorded, (x * 1).unbind()[0], (x * 1).chunk(2)[1]:
            self.assertRaises(RuntimeError, view.mul_, 2)
        with torch.no_grad():
            x[0].mul_(2)
        self.assertEqual((x[0, 1].item(), x.is_leaf), (4, True))

    def test_a_view_taken_with_the_mode_off_claims_a_gradient_and_hands_none_on(self):
        x = leaf(2)
        with torch.no_grad():
            view = x[:1]
        (view * 2).sum().backward()
        self.assertEqual((view.requires_grad, view.grad, x.grad), (True, None, None))

    def test_a_view_that_is_older_than_the_flag_of_its_base_is_refused(self):
        x = torch.ones(2)
        view = x[:1]
        x.requires_grad_()
        try:
            view.sum().backward()
        except NotImplementedError as error:
            _sotto.expect(error)
            return self.assertIn("before its base", str(error))
        self.fail("the pass went through")


class SavedTest(unittest.TestCase):
    def test_a_change_to_a_saved_tensor_fails_the_pass(self):
        ops = [torch.exp, torch.sigmoid, F.relu, nn.ReLU(inplace=True), lambda x: x.softmax(0)]
        for op in ops + [torch.compile(lambda x: F.relu(x, True))]:
            y = op(leaf(2) * 1)
            y[:1] += 1
            self.assertRaisesRegex(RuntimeError, "in place", y.sum().backward)
        for layer in nn.LayerNorm(3), nn.Conv1d(2, 2, 1), nn.Linear(3, 3):
            x = leaf(2, 3).float()
            x += layer(x)
            self.assertRaisesRegex(RuntimeError, "in place", x.sum().backward)

    def test_an_operand_that_pytorch_does_not_save_may_be_changed(self):
        for op in torch.reciprocal, torch.tan, torch.sigmoid, F.relu, lambda x: 1 / x:
            x = leaf(2)
            (expected,) = torch.autograd.grad(op(x).sum(), x)
            y = op(operand := x * 1)
            operand += 1
            self.assertTrue(torch.equal(torch.autograd.grad(y.sum(), x)[0], expected))

    def test_a_result_that_pytorch_does_not_save_may_be_changed(self):
        ops = [
            lambda x: x / x.sum(),
            lambda x: x**0.5,
            lambda x: x.max(1).values,
            nn.Linear(4, 2).double(),
        ]
        ops += [
            lambda x: F.layer_norm(x, [4]),
            lambda x: F.max_pool2d(x, 2),
            F.dropout,
            F.normalize,
        ]
        ops += [nn.Conv2d(2, 1, 1).double(), nn.BatchNorm2d(2, affine=False).double()]
        for op in ops:
            x, found = leaf(1, 2, 4, 4), []
            for inplace in False, True:
                torch.manual_seed(0)
                found += torch.autograd.grad(F.relu(op(x), inplace).square().sum(), x)
            self.assertTrue(torch.equal(*found))

    def test_a_write_through_data_is_unseen(self):
        x = leaf(2)
        y = x * x
        x.data[0].mul_(5)
        y.sum().backward()
        self.assertEqual((x.grad.tolist(), x._version), ([10, 4], 0))
        y = x * x
        torch.compile(lambda data: data.add_(1))(x.data)
        y.sum().backward()
        x.detach().add_(1)
        self.assertEqual(x._version, 1)


class StrideTest(unittest.TestCase):
    def test_pointwise_results_keep_the_order_of_their_operands(self):
        ops = [
            lambda x: x + 1,
            lambda x: 2 * x,
            torch.sigmoid,
            F.gelu,
            torch.clone,
            torch.zeros_like,
        ]
        ops += [
            lambda x: x.float(),
            lambda x: x > 0,
            lambda x: x[0] + x,
            lambda x: x[:, :, :2].exp(),
        ]
        for op in ops:
            torch.compiler.reset()
            for run in op, torch.compile(lambda x, op=op: op(x)):
                for rows in 2, 5, 3:
                    x = torch.ones(rows, 3, 4, dtype=torch.float64)
                    self.assertTrue(run(x).is_contiguous())
                    y = run(x.permute(2, 0, 1))
                    self.assertTrue(y.permute(1, 2, 0).is_contiguous())
                    self.assertRaises(RuntimeError, y.view, -1)

    def test_the_first_operand_decides_and_other_ops_give_dense_results(self):
        x = torch.ones(3, 3)
        self.assertEqual([(x + x.t()).stride(), (x.t() + x).stride()], [(3, 1), (1, 3)])
        for y in x.t().softmax(1), x.t() @ x, x.t().cumsum(0), x.t().contiguous():
            self.assertEqual(y.stride(), (3, 1))

    def test_a_slice_of_a_dense_tensor_costs_no_translation(self):
        double = torch.compile(lambda x: x * 2)
        with sotto.max_translations(1):
            for x in torch.ones(2, 3), torch.ones(2, 5)[:, :3]:
                self.assertEqual(double(x).stride(), (3, 1))

    def test_channels_last(self):
        x = torch.ones(2, 3, 4, 5).to(memory_format=torch.channels_last)
        self.assertEqual((x.stride(), x.dim_order()), ((60, 1, 15, 3), (0, 2, 3, 1)))
        self.assertTrue((x * 2).is_contiguous(memory_format=torch.channels_last))
        self.assertIs(x.contiguous(memory_format=torch.channels_last), x)
        self.assertTrue(x.clone(memory_format=torch.contiguous_format).is_contiguous())

    def test_ops_on_images_keep_the_channels_last(self):
        ops = [nn.Conv2d(3, 2, 1), nn.BatchNorm2d(3), nn.MaxPool2d(2), nn.Upsample(scale_factor=2)]
        ops += [nn.ZeroPad2d(1), nn.Dropout(), lambda x: torch.cat([x, x], 1)]
        for op in ops:
            torch.compiler.reset()
            for run in op, torch.compile(lambda x, op=op: op(x)):
                for count in 2, 3, 1:
                    y = run(torch.ones(count, 4, 4, 3).permute(0, 3, 1, 2))
                    self.assertTrue(y.permute(0, 2, 3, 1).is_contiguous())
                self.assertTrue(run(torch.ones(2, 3, 4, 4)).is_contiguous())

    def test_attention_lies_as_its_query_does(self):
        x = torch.ones(2, 5, 3, 4).transpose(1, 2)
        self.assertEqual(F.scaled_dot_product_attention(x, x, x).stride(), x.stride())
        self.assertTrue(F.scaled_dot_product_attention(x, x, x, dropout_p=0.5).is_contiguous())

    def test_a_window_counts_in_the_storage(self):
        x = leaf(2, 3)
        window = (x * 1).t().as_strided((2, 2), (1, 1), 1)
        self.assertEqual((window.tolist(), window.storage_offset()), ([[2, 3], [3, 4]], 1))
        window.sum().backward()
        self.assertEqual(x.grad.tolist(), [[0, 1, 2], [1, 0, 0]])
        self.assertEqual(x[0].as_strided((2,), (4,)).tolist(), [1, 5])
        self.assertRaises(RuntimeError, x.as_strided, (3,), (3,))

    def test_storages_tell_which_tensors_share_their_elements(self):
        x = torch.arange(6.0)
        storage = x[2:].untyped_storage()
        self.assertEqual((storage.data_ptr(), storage.nbytes()), (x.data_ptr(), 24))
        self.assertEqual(x[2:].data_ptr() - x.data_ptr(), 8)
        y = torch.empty(0).set_(storage, 1, (2,), (3,))
        y += 10
        self.assertEqual(x.tolist(), [0, 11, 2, 3, 14, 5])
        self.assertEqual(x[1:2].resize_(3).tolist(), [11, 2, 3])
        self.assertEqual(torch.ones(1).resize_(3)[0], 1)
