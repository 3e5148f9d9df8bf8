"""What frameworks share, run by `sotto-toy`, which has no Paddle."""

import math
import unittest
from types import SimpleNamespace

import _tensor
import numpy as np
import toy  # noqa: F401
from _composites import (
    activations,
    convolution,
    losses,
    normalisation,
    pooling,
    recurrence,
    resampling,
)
from _composites.windows import Windows, extended, padded, same_margins
from _training import data, layers, updates


def tensor(values, dtype="float64"):
    return _tensor.from_data(values, dtype)


def longs(values):
    return tensor(values, "int64")


def clip(x, low, high=math.inf):
    return _tensor.minimum(_tensor.maximum(x, low), high)


def sliding(size, kernel, stride=1, margins=(0, 0), rounding="down"):
    return Windows("op", (size,), [kernel], [stride], [1], [margins], rounding)


ROW = tensor([[[1, 2, 3, 4, 5]]])


class Case(unittest.TestCase):
    def close(self, found, expected):
        self.assertEqual(tuple(found.shape), np.shape(expected))
        self.assertTrue(np.allclose(found.tolist(), expected), found.tolist())


class Sliding(Case):
    def test_padding(self):
        self.close(padded(ROW, [(1, -2)], 9), [[[9, 1, 2, 3]]])
        for mode, ends in {"reflect": (2, 4), "replicate": (1, 5), "circular": (5, 1)}.items():
            self.close(extended(ROW, 2, 1, 1, mode), [[[ends[0], 1, 2, 3, 4, 5, ends[1]]]])
        self.assertEqual(same_margins([5], [4], [2]), [(1, 2)])

    def test_rounding(self):
        for rounding, count in {"down": 2, "to zero": 2, "up": 3}.items():
            self.assertEqual(sliding(5, 2, 2, rounding=rounding).counts, [count])
        self.assertEqual(sliding(2, 3, 2, rounding="to zero").counts, [1])
        self.assertRaises(ValueError, sliding, 2, 3, 2)

    def test_convolution(self):
        weight, pair = tensor([[[1, 10]]]), tensor([[[1, 2]], [[3, 4]]])
        self.close(convolution.convolved(sliding(5, 2, 2), ROW, weight, 1), [[[21, 43]]])
        self.close(convolution.convolved(sliding(2, 2), pair, weight, 1), [[[21]], [[43]]])
        channels = _tensor.reshape(pair, [1, 2, 2])
        self.close(convolution.convolved(sliding(2, 2), channels, pair, 2), [[[5], [25]]])
        self.close(convolution.spread_back(sliding(3, 2), pair[:1], weight, 1), [[[1, 12, 20]]])

    def test_pooling(self):
        self.close(pooling.reduced(sliding(5, 2, 2), ROW, _tensor.maximum, None), [[[2, 4]]])
        self.close(pooling.reduced(sliding(5, 1, 2), ROW, None, _tensor.max), [[[1, 3, 5]]])
        self.close(pooling.averaged(sliding(5, 2, 2, (1, 0)), ROW, True), [[[0.5, 2.5, 4.5]]])
        self.close(pooling.averaged(sliding(5, 2, 2, (1, 0)), ROW, False), [[[1, 2.5, 4.5]]])

    def test_cells(self):
        self.close(pooling.cell_averages(ROW, [1]), [[[3]]])
        self.close(pooling.cell_averages(ROW, [2]), [[[2, 4]]])
        values, places = pooling.in_cells(ROW, [pooling.even_cells(ROW.shape[2], 2)])
        peaks, places = pooling.first_peaks(values, 1, places)
        self.assertEqual((peaks.tolist(), places.tolist()), ([[[3, 5]]], [[[2, 4]]]))


class Formulas(Case):
    def test_normalisation(self):
        result, mean, variance = normalisation.standardised(ROW, [-1], 2)
        self.close(result, [[[-1, -0.5, 0, 0.5, 1]]])
        self.close(normalisation.standardised_groups(ROW, 1, 2), result.tolist())
        running = tensor([7])
        normalisation.track(running, mean + variance, 0.75)
        self.close(running, [6.5])

    def test_norms(self):
        table = tensor([[3, 4], [6, 8]])
        self.close(normalisation.vector_norm(table, 1, 1), [[7], [14]])
        normalisation.shorten_rows(table, longs([1, 1]), 1, 2)
        self.close(table, [[3, 4], [0.6, 0.8]])

    def test_resampling(self):
        for mode, value in {"nearest": 2, "linear": 2.5, "bicubic": 2.5}.items():
            self.close(resampling.resampled(ROW, 2, tensor([1.5]), mode), [[[value]]])
        grid = resampling.mapped_centres(tensor([[[1, 0.75]]]), [3], True)
        self.close(grid, [[[-0.25], [0.75], [1.75]]])
        for padding, last in {"zeros": 0, "border": 5, "reflection": 3.5}.items():
            found = resampling.sampled_on_grid(ROW, grid, "bilinear", padding, True, clip)
            self.close(found, [[[2.5, 4.5, last]]])

    def test_activations(self):
        logs = tensor([0, math.log(3)])
        self.close(activations.softmax(logs, 0), [0.25, 0.75])
        self.close(activations.log_softmax(logs, 0), np.log([0.25, 0.75]))
        self.close(activations.gelu(tensor([1]), False), [0.841345])
        self.close(activations.gelu(tensor([1]), True), [0.841192])

    def test_attention(self):
        query, key = tensor([[[[1]], [[1]]]]), tensor([[[[0]], [[math.log(3)]]]])
        for is_causal, first in ((False, 7), (True, 4)):
            operands = query, key, tensor([[[[4]], [[8]]]])
            found = activations.attended(*operands, None, is_causal, None, lambda x: x)
            self.close(found, [[[[first]], [[7]]]])

    def test_losses(self):
        found = losses.binary_losses(tensor([0.5, 0]), tensor([1, 1]), clip, True)
        self.close(found, [math.log(2), 100])
        logs = tensor([[-1, -2], [-3, -4]])
        found, shares = losses.class_losses(logs, longs([[1], [9]]), 1, tensor([5, 3]), 9)
        self.assertEqual((found.tolist(), shares.tolist()), ([[6], [0]], [[3], [0]]))

    def test_three_of_four_paths_give_one_label(self):
        logs, one = _tensor.fill([2, 1, 2], "float64", math.log(0.5)), longs([[1]])
        self.close(losses.alignment_logs(logs, one, one + 1, one, 0), [[math.log(0.75)]])

    def test_recurrent_steps(self):
        def recall(width):
            return lambda hidden: _tensor.expand(hidden, [1, width])

        given, one, rest = tensor([[1, 2, 3, 4]]), tensor([[1]]), (lambda x: x / 10, abs)
        self.close(recurrence.simple_step(-given, one, recall(4), *rest)[0], [[0, 1, 2, 3]])
        self.close(recurrence.gru_step(given[:, :3], one, recall(3), *rest)[0], [[2.54]])
        self.close(recurrence.lstm_step(given, (one, one), recall(4), *rest)[0], [[0.55]])

    def test_sequences_that_have_ended_keep_their_states(self):
        steps, first = [tensor([1, 1]), tensor([2, 2])], (tensor([0, 0]),)
        _, (last,) = recurrence.scanned(
            lambda x, states: (x, (states[0] * 10 + x,)), steps, first, longs([2, 1]), True, {}
        )
        self.close(last, [21, 1])


class Training(Case):
    def test_updates(self):
        grad, velocity = tensor([3]), tensor([2])
        self.close(updates.with_momentum(velocity, grad, 0.5, True), [5])
        self.close(velocity, [4])
        self.close(updates.adagrad_step(tensor([16]), grad, 1, 4), [2])
        self.close(updates.adadelta_step(tensor([21]), tensor([3]), grad, 0.5, 1), [1.5])

    def test_adams_first_step_is_the_rate(self):
        first = updates.adam_average(tensor([0]), tensor(0.9), tensor(0.9), tensor([3]), None)
        second = updates.adam_average(tensor([0]), tensor(0.5), tensor(0.5), tensor([9]), None)
        self.close(updates.adam_step(first, second, None, 0, 0.1), [0.1])
        self.close(updates.adam_step(first, second, tensor([18]), 0, 0.1), [0.05])

    def test_members(self):
        leaf = SimpleNamespace(parts={}, weights={"w": ROW})
        found = layers.walk(SimpleNamespace(parts={"a": leaf, "b": leaf}, weights={}), "parts", "")
        for once_each, names in ((True, ["a.w"]), (False, ["a.w", "b.w"])):
            self.assertEqual(list(dict(layers.members(found, "weights", once_each))), names)

    def test_hooks(self):
        class Doubler:
            _hook_tables, before, after = (
                None,
                layers.hook_table("before"),
                layers.hook_table("after"),
            )

            def forward(self, x):
                return 2 * x

        layer = Doubler()
        layer.before[0] = lambda _, inputs: inputs[0] + 1
        layer.after[1] = lambda _, inputs, result: -result
        self.assertEqual(layers.call_with_hooks(layer, (3,), {}), -8)

    def test_data(self):
        self.assertEqual(list(data.batches(range(3), 2, False)), [[0, 1], [2]])
        self.assertEqual(data.batch_count(3, 2, True), 1)
        self.assertEqual(data.split_lengths(5, [0.5, 0.5]), [3, 2])
        self.assertEqual(data.by_field([{"x": 1}, {"x": 2}], sum), {"x": 3})
        self.assertEqual(data.by_field([(1, 2), (3, 4)], sum), [4, 6])


unittest.main()
