"""NumPy inside captured functions."""

import numpy as np
import paddle
import sotto
from harness import CaptureCase, scenario
from paddle.jit.sot import symbolic_translate


class Scalars(CaptureCase):
    @scenario(translations=2, stride=29)
    def test_a_scalar_that_is_read_is_guarded_by_its_value(wrap):
        def scale(x, rate):
            return x * float(rate + 1) * int(rate * 4) if rate > 0 else x * rate.item()

        rates = np.array([0.3, -0.0, 0.3], "float32")
        return [wrap(scale)(paddle.ones([2]), rates[at]) for at in range(3)]

    @scenario(translations=1, stride=29)
    def test_a_scalar_that_is_only_computed_with_is_not(wrap):
        return [wrap(lambda rate: rate * 2)(np.float32(rate)) for rate in (1, 2, 3)]

    @scenario(translations=1, stride=59)
    def test_what_comes_from_constants_is_no_break(wrap):
        return wrap(lambda: (float(np.finfo("float32").min), int(np.prod([2, 3])), np.tanh(0.5)))()

    @scenario(breaks=["tensor-value"], stride=29)
    def test_a_scalar_that_comes_from_data_is_a_break(wrap):
        read = wrap(lambda data, rate: float(data[()] * rate))
        return [read(np.array(value, "float32"), np.float32(2)) for value in (1, 2, 3)]


class Arrays(CaptureCase):
    def check(self, function, make):
        """Growing sizes must cause no break, and only one retranslation."""

        def play(call):
            return [call(make((rows, 3), "float32")) for rows in range(2, 7)]

        with sotto.record() as events:
            captured = play(symbolic_translate(function))
        sotto.assert_same(captured, play(function))
        self.assertEqual((events.translations, events.breaks), (2, []))

    def test_arrays_join_the_graph(self):
        self.check(lambda a: np.tanh(np.concatenate([a, a * 2])[1:]).sum(1), np.ones)

    def test_a_random_draw_is_one_break_and_follows_its_seed(self):
        def noisy(a):
            return a + np.random.randn(*a.shape) * np.random.randint(1, 9)

        def play(call):
            np.random.seed(1)
            return [call(np.ones((2, 3))) for _ in range(40)]

        with sotto.record() as events:
            captured = play(symbolic_translate(noisy))
        sotto.assert_same(captured, play(noisy))
        self.assertEqual([each.count for each in events.breaks], [40, 40])
        self.assertLess(events.translations, 20)

    def test_diagonals_and_mixed_indices_join_the_graph(self):
        self.check(lambda a: np.diag(a[:2]).sum() + a[None][0, :, [0, 1]], np.ones)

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

    def test_a_tensor_is_reduced_by_its_own_method_and_is_no_operand_of_a_ufunc(self):
        x = paddle.ones([2, 3])
        sotto.assert_same(np.sum(x, 0), x.sum(0))
        for function in np.abs, np.max, np.std, np.ones(3).__iadd__:
            self.assertRaises(TypeError, function, x)
        self.assertRaises(AssertionError, np.testing.assert_equal, x.sum(), 6.0)
