"""The keywords that Paddle borrows from PyTorch. The values are those that Paddle 3.3.1 gives."""

import unittest

import paddle
import sotto
from paddle.jit.sot import symbolic_translate


class AliasTest(unittest.TestCase):
    def setUp(self):
        self.x = paddle.to_tensor([[1.0, 2.0], [3.0, 4.0]])

    def test_a_borrowed_keyword_means_the_functions_own(self):
        self.assertEqual(paddle.sum(input=self.x, dim=1).tolist(), [3, 7])
        self.assertEqual(self.x.mean(dim=0, keepdim=True).tolist(), [[2, 3]])
        self.assertEqual(paddle.cat(tensors=[self.x, self.x], dim=1).shape, [2, 4])
        self.assertEqual(self.x.reshape(shape=[4]).unsqueeze(dim=0).shape, [1, 4])

    def test_layers_and_their_functions_borrow_keywords_too(self):
        nn = paddle.nn
        softmax = nn.functional.softmax
        sotto.assert_same(softmax(input=self.x, dim=0), softmax(self.x, 0))
        self.assertEqual(nn.LayerNorm(2, eps=1e-4, device="cpu")._epsilon, 1e-4)
        self.assertEqual(nn.Softshrink(lambd=2.0)(self.x).tolist(), [[0, 0], [1, 2]])
        self.assertEqual(nn.LayerList(modules=[nn.Linear(1, 1)]).parameters(recurse=False), [])
        for call in (lambda: nn.Softmax(dim=1), lambda: nn.functional.relu(input=self.x)):
            self.assertRaisesRegex(TypeError, "unexpected keyword", call)
        sotto.assert_same(
            symbolic_translate(lambda x: softmax(x, dim=0))(self.x), softmax(self.x, 0)
        )

    def test_some_keywords_choose_another_meaning(self):
        index = paddle.to_tensor([[1], [0]])
        self.assertEqual(self.x.gather(dim=1, index=index).tolist(), [[2], [3]])
        self.assertEqual(self.x.scatter(1, index, value=0.0).tolist(), [[1, 0], [0, 4]])
        self.assertEqual(self.x.transpose(dim0=0, dim1=1).tolist(), [[1, 3], [2, 4]])
        self.assertEqual(self.x.median(dim=1)[0].tolist(), [1, 3])

    def test_borrowed_options_of_single_functions(self):
        index = paddle.to_tensor([2, 1])
        self.assertEqual(
            paddle.searchsorted(index, index, side="right", sorter=index - 1).tolist(), [2, 1]
        )
        self.assertEqual(index.repeat_interleave(2, output_size=4).tolist(), [2, 2, 1, 1])
        state = paddle.nn.Linear(1, 1).state_dict(prefix="a.")
        self.assertEqual(
            {k: v.stop_gradient for k, v in state.items()}, {"a.weight": True, "a.bias": True}
        )

    def test_the_rarer_keywords(self):
        x, index, F = self.x, paddle.to_tensor([1]), paddle.nn.functional
        for borrowed, own in (
            (x.tensor_split(sections=2, dim=1), x.tensor_split(2, 1)),
            (x.diagonal(1, dim1=1, dim2=0), x.diagonal(1, 1, 0)),
            (x[None].bmm(mat2=x[None]), x[None] @ x),
            (x.index_put([index], values=x[0]), x.index_put([index], x[0])),
            (x.transpose(axis0=0, axis1=1), x.T),
            (F.gelu(input=x), F.gelu(x)),
            (paddle.roll(x, 1, out=paddle.zeros([2, 2])), x.roll(1)),
            (x.clone().uniform_(**{"from": 3, "to": 3}), paddle.full([2, 2], 3.0)),
        ):
            sotto.assert_same(borrowed, own)

    def test_pytorchs_order_of_arguments(self):
        x, index, group_norm = self.x, paddle.to_tensor([[1]]), paddle.nn.functional.group_norm
        self.assertEqual(x.scatter(1, index, x, "add").tolist(), [[1, 3], [3, 4]])
        self.assertIs(x.sum(0, True, "float64").dtype, paddle.float64)
        self.assertEqual(paddle.reshape(x, 1, 4, 1).shape, [1, 4, 1])
        weight, bias = x
        sotto.assert_same(group_norm(x, 1, weight, bias, 0.5), group_norm(x, 1, 0.5, weight, bias))
        sotto.assert_same(group_norm(x, 1, weight, eps=0.5), group_norm(x, 1, 0.5, weight))
        sotto.assert_same(group_norm(x, 1, weight, bias=bias), group_norm(x, 1, 1e-5, weight, bias))

    def test_compat_returns_what_pytorch_does(self):
        compat, x = paddle.compat, self.x
        self.assertEqual([each.tolist() for each in compat.max(x, 1)], [[2, 4], [1, 1]])
        self.assertEqual(compat.min(x, other=x.T).tolist(), [[1, 2], [2, 4]])
        self.assertEqual(compat.sort(x, 0, True).indices.tolist(), [[1, 1], [0, 0]])
        self.assertEqual(compat.median(x).item(), 2)
        self.assertEqual([len(part) for part in compat.split(x.flatten(), 3)], [3, 1])
        self.assertIs(compat.equal(x, x.astype("int32")), True)
        self.assertEqual(compat.slogdet(x).sign.item(), -1)

    def test_the_package_tensor_is_a_function_too(self):
        self.assertFalse(paddle.tensor([1.0], requires_grad=True).stop_gradient)
        self.assertEqual(paddle.tensor.concat([self.x, self.x]).shape, [4, 2])

    def test_options_apply_to_the_result(self):
        out = paddle.zeros(size=[2, 2], device="cpu")
        paddle.add(self.x, other=self.x, out=out)
        self.assertEqual(out.tolist(), [[2, 4], [6, 8]])
        self.assertFalse(paddle.ones([2], requires_grad=True).stop_gradient)

    def test_a_keyword_that_means_nothing_is_still_an_error(self):
        self.assertRaisesRegex(TypeError, "sum.*'dims2'", self.x.sum, dims2=1)
        self.assertRaisesRegex(TypeError, "sum.*'dim'", self.x.sum, dim=1, axis=0)
        self.assertRaisesRegex(TypeError, "max.*'dim'", self.x.max, dim=1)

    def test_a_trace_does_not_break(self):
        def total(x):
            return paddle.sum(input=x, dim=1)

        with sotto.record() as events:
            for _ in range(2):
                sotto.assert_same(symbolic_translate(total)(self.x), total(self.x))
        self.assertEqual((events.translations, events.breaks), (1, []))
