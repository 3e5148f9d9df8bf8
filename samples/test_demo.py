"""A tour of graph capture. Run it with `sotto test samples/test_demo.py`.

`assert_results` calls a function twice, captured and eagerly, and compares the results bit for bit.
"""

import unittest

import paddle
import sotto
from test_case_base import TestCaseBase


def attention(query: paddle.Tensor, key: paddle.Tensor, value: paddle.Tensor) -> paddle.Tensor:
    scores = paddle.matmul(query, key.T) * query.shape[-1] ** -0.5
    weights = paddle.exp(scores - scores.max(axis=-1, keepdim=True))
    return paddle.matmul(weights / weights.sum(axis=-1, keepdim=True), value)


def clip_by_norm(gradient: paddle.Tensor, limit: float) -> paddle.Tensor:
    norm = paddle.sqrt((gradient * gradient).sum())
    if norm > limit:  # Python needs the tensor's value here, so the graph ends.
        gradient = gradient * (limit / norm)
    return gradient


class Sampler:
    def __init__(self) -> None:
        self.temperature = 1.0


def probabilities(logits: paddle.Tensor, sampler: Sampler) -> paddle.Tensor:
    return paddle.nn.functional.softmax(logits / sampler.temperature)


class Tour(TestCaseBase):
    def test_1_attention_is_one_graph(self) -> None:
        with sotto.record() as events:
            for _ in range(10):
                self.assert_results(attention, *[paddle.randn([32, 64]) for _ in range(3)])

        self.assertEqual((events.translations, events.hits), (1, 9))
        self.assertEqual(events.breaks, [])

    def test_2_a_branch_on_a_tensor_breaks_the_graph(self) -> None:
        with sotto.record() as events:
            self.assert_results(clip_by_norm, paddle.to_tensor([3.0, 4.0]), 1.0)

        (site,) = events.breaks
        self.assertEqual((site.code, site.function), ("tensor-branch", "clip_by_norm"))

    def test_3_a_changing_attribute_costs_one_retranslation(self) -> None:
        logits, sampler = paddle.randn([4, 100]), Sampler()
        with sotto.record() as events:
            for temperature in (1.0, 0.8, 0.6, 0.4, 0.2):
                sampler.temperature = temperature
                self.assert_results(probabilities, logits, sampler)

        # The first translation takes the temperature for a constant; the second, for an argument.
        (miss,) = events.misses
        self.assertEqual((miss.source, miss.was, miss.now), ("sampler.temperature", "1.0", "0.8"))
        self.assertEqual(events.translations, 2)


if __name__ == "__main__":
    unittest.main()
