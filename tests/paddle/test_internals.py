"""The corners of Paddle that model libraries consult."""

import unittest

import paddle
from paddle.amp.auto_cast import amp_state
from paddle.base.dygraph.base import in_declarative_mode
from paddle.incubate.nn.functional import swiglu


class Internals(unittest.TestCase):
    def test_the_state_of_amp_is_what_was_last_asked(self):
        with paddle.amp.auto_cast(level="O2"):
            inner = paddle.amp.auto_cast(False)(amp_state)()
            self.assertEqual((amp_state()["level"], inner["enable"]), ("O2", False))
        self.assertIsNone(amp_state())

    def test_a_captured_call_is_not_in_the_declarative_mode(self):
        captured = paddle.jit.to_static(lambda x: x + (2 if in_declarative_mode() else 1))
        self.assertEqual(captured(paddle.zeros([1])).item(), 1)

    def test_a_parameter_is_not_distributed(self):
        self.assertIs(paddle.nn.Linear(1, 1).weight.is_distributed, False)

    def test_swiglu_gates_by_the_first_half(self):
        x = paddle.to_tensor([1.0, 3.0])
        self.assertAlmostEqual(swiglu(x).item(), 2.1931758, places=5)
        self.assertEqual(swiglu(x[:1], x[1:]).item(), swiglu(x).item())


class Preambles(unittest.TestCase):
    def test_what_a_training_script_does_first(self):
        self.assertIs(paddle.utils.try_import("unittest"), unittest)
        self.assertRaisesRegex(ImportError, "get it", paddle.utils.try_import, "no_such", "get it")
        paddle.utils.require_version("2.10", "3.3.1.0")
        self.assertRaisesRegex(Exception, "3.4 or later", paddle.utils.require_version, "3.4")
        self.assertRaises(ValueError, paddle.utils.require_version, "2.x")
        state = paddle.get_rng_state()
        paddle.framework.random._manual_program_seed(5)
        self.assertEqual(paddle.get_rng_state(), state)
