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
