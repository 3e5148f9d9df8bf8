"""NumPy inside captured functions."""

import numpy as np
import paddle
import sotto
from harness import CaptureCase
from paddle.jit.sot import symbolic_translate


class Arrays(CaptureCase):
    def check(self, function, make):
        """Growing sizes must cause no break, and only one retranslation."""

        def play(call):
            np.random.seed(1)
            return [call(make((rows, 3), "float32")) for rows in range(2, 7)]

        with sotto.record() as events:
            captured = play(symbolic_translate(function))
        sotto.assert_same(captured, play(function))
        self.assertEqual((events.translations, events.breaks), (2, []))

    def test_arrays_join_the_graph(self):
        self.check(lambda a: np.tanh(np.concatenate([a, a * 2])[1:]).sum(1), np.ones)

    def test_random_arrays_follow_their_seed(self):
        self.check(lambda a: a + np.random.randn(*a.shape), np.ones)

    def test_a_product_of_sizes_stays_symbolic(self):
        self.check(lambda x: x.reshape([np.prod(x.shape)]), paddle.ones)

    def test_a_function_of_a_number_needs_no_tensor(self):
        self.check(lambda x: x / np.sqrt(x.shape[1]) + np.ones(3, "float32"), paddle.ones)

    def test_numpy_does_not_disturb_the_random_numbers_of_paddle(self):
        paddle.seed(1)
        alone = paddle.rand([2], "float64")
        paddle.seed(1)
        np.random.seed(1)
        self.assertNotEqual(np.random.rand(2).tolist(), alone.tolist())
        sotto.assert_same(paddle.rand([2], "float64"), alone)
