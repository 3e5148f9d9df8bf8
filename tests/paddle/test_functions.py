"""The expected values are those that Paddle 3.3.1 gives."""

import math
import unittest

import paddle
import paddle.nn.functional as F
from paddle import to_tensor


class FunctionTest(unittest.TestCase):
    def setUp(self):
        self.x = to_tensor([[0.5, -1.25, 2.0], [-3.5, 1.0, 0.75]])

    def assert_close(self, tensor, expected):
        expected = to_tensor(expected, tensor.dtype)
        self.assertEqual(tensor.shape, expected.shape)
        self.assertTrue(paddle.allclose(tensor, expected, 1e-3, 1e-6), tensor)

    def test_creation(self):
        self.assertEqual(paddle.arange(5, 0, -2).tolist(), [5, 3, 1])
        self.assertEqual(paddle.linspace(0, 1, 3).tolist(), [0, 0.5, 1])
        self.assertEqual(paddle.eye(2, 3).tolist(), [[1, 0, 0], [0, 1, 0]])
        self.assertEqual(paddle.eye(paddle.to_tensor([2.7]), paddle.to_tensor(3.0)).shape, [2, 3])
        self.assertEqual(self.x.triu(1).tolist(), [[0, -1.25, 2], [0, 0, 0.75]])

    def test_reductions(self):
        self.assertEqual(self.x.sum(-1, keepdim=True).tolist(), [[1.25], [-1.75]])
        self.assertEqual(self.x.mean(0).tolist(), [-1.5, -0.125, 1.375])
        self.assertEqual(self.x.var(0).tolist(), [8, 2.53125, 0.78125])
        self.assertEqual(self.x.argmin().item(), 3)
        self.assertIs((self.x > 0).sum().dtype, paddle.int64)
        self.assertEqual((self.x[:0].any().item(), self.x[:0].all().item()), (False, True))
        self.assertRaisesRegex(ValueError, "sum: axis 2 .* rank 2", self.x.sum, 2)

    def test_sorting_is_stable_in_both_directions(self):
        ties = to_tensor([3, 1, 3, 1])
        self.assertEqual(ties.argsort().tolist(), [1, 3, 0, 2])
        self.assertEqual(ties.argsort(descending=True).tolist(), [0, 2, 1, 3])
        self.assertEqual([part.tolist() for part in ties.topk(1, largest=False)], [[1], [1]])

    def test_joining_and_splitting(self):
        left, right = self.x.split([1, -1], axis=1)
        self.assertEqual((left.shape, right.shape), ([2, 1], [2, 2]))
        self.assertEqual(paddle.concat([right, left], -1).tolist(), self.x.roll(-1, 1).tolist())
        self.assertEqual(paddle.stack(self.x.unbind(), 1).tolist(), self.x.T.tolist())
        self.assertEqual(to_tensor([1, 2]).tile([2, 2]).tolist(), [[1, 2, 1, 2]] * 2)

    def test_only_what_is_a_view_in_paddle_shares_memory(self):
        for make, shares in [
            (lambda x: x.reshape([0, -1, 1]), True),
            (lambda x: x.transpose([1, 0]), True),
            (lambda x: x.unbind()[0], True),
            (lambda x: x.expand([2, 3]), False),
            (lambda x: x.cast("float32"), False),
            (lambda x: x.split(1)[0], False),
            (lambda x: x.flip(0), False),
            (lambda x: x.clip(), False),
        ]:
            base = paddle.zeros([2, 3])
            make(base).fill_(1)
            self.assertEqual(bool(base.any()), shares)

    def test_activations_stay_finite_far_from_zero(self):
        far = to_tensor([-1000.0, 1000.0], stop_gradient=False)
        for function, expected in [
            (F.sigmoid, [0, 1]),
            (F.softplus, [0, 1000]),
            (F.elu, [-1, 1000]),
            (F.softmax, [0, 1]),
            (F.log_softmax, [-2000, 0]),
        ]:
            self.assertEqual(function(far).tolist(), expected)
            self.assertTrue(paddle.grad(function(far), far)[0].isfinite().all())

    def test_layer_norm_centres_and_scales(self):
        self.assert_close(
            F.layer_norm(to_tensor([[1.0, 3.0]]), 2, bias=paddle.ones([2]))[0], [5e-6, 2]
        )

    def test_cross_entropy_skips_ignored_labels(self):
        loss = F.cross_entropy(paddle.zeros([2, 4]), to_tensor([1, 3]), ignore_index=3)
        self.assert_close(loss, math.log(4))

    def test_ids_do_not_count_from_the_end(self):
        self.assertRaisesRegex(IndexError, "index -1 ", F.embedding, to_tensor([-1]), self.x)
        self.assertRaisesRegex(IndexError, "index 3 ", F.one_hot, to_tensor([3]), 3)


class RandomTest(unittest.TestCase):
    def test_a_seed_repeats_the_sequence(self):
        paddle.seed(5)
        first, second = paddle.rand([4]).tolist(), paddle.rand([4]).tolist()
        paddle.seed(5)
        self.assertEqual(paddle.rand([4]).tolist(), first)
        self.assertNotEqual(first, second)

    def test_distributions_have_their_moments_and_ranges(self):
        paddle.seed(1)
        normal = paddle.normal(3.0, 2.0, [20000])
        self.assertAlmostEqual(normal.mean().item(), 3, delta=0.1)
        self.assertAlmostEqual(normal.std().item(), 2, delta=0.1)
        self.assertEqual(set(paddle.randint(-1, 2, [200]).tolist()), {-1, 0, 1})
        self.assertEqual(sorted(paddle.randperm(5).tolist()), [0, 1, 2, 3, 4])
