"""Runs the GPT samples, which check their own results, and looks at how they were captured."""

import unittest

import decode_gpt
import sotto
import train_gpt


class GPTSamples(unittest.TestCase):
    def test_training_is_captured_forward_and_backward(self) -> None:
        with sotto.record() as events:
            train_gpt.main()

        self.assertEqual((events.breaks, events.fallbacks), ([], []))
        # One for the forward pass, and two for the step: the first finds no gradients or state.
        self.assertEqual(events.translations, 3)
        self.assertEqual((events.backward_graphs, events.backward_runs), (1, train_gpt.STEPS))

    def test_decoding_takes_three_translations(self) -> None:
        with sotto.record() as events:
            decode_gpt.main()

        self.assertEqual((events.breaks, events.fallbacks), ([], []))
        self.assertEqual((events.translations, events.hits), (3, decode_gpt.TOKENS - 3))


if __name__ == "__main__":
    unittest.main()
