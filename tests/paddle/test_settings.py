"""Flags, options of printing, and the switch of `to_static`."""

import unittest

import _sotto
import paddle
import sotto
from paddle.base.flags import read_environment
from paddle.jit.sot import psdb, symbolic_translate


class FlagsTest(unittest.TestCase):
    def test_an_idle_flag_keeps_its_value_in_its_own_type(self):
        names = ["FLAGS_eager_delete_tensor_gb", "FLAGS_cudnn_deterministic"]
        self.addCleanup(paddle.set_flags, paddle.get_flags(names))
        paddle.base.set_flags(dict.fromkeys(names, 1))
        self.assertEqual(repr(list(paddle.get_flags(names).values())), "[1.0, True]")
        read_environment({names[0]: "2.5", names[1]: "false", "FLAGS_of_the_program": "1"})
        self.assertEqual(list(paddle.get_flags(names).values()), [2.5, False])

    def test_a_flag_that_might_change_a_result_is_refused(self):
        paddle.set_flags({"FLAGS_use_stride_kernel": True, "FLAGS_check_nan_inf": 0})
        for name, setter, value in (
            ("FLAGS_check_nan_inf", paddle.set_flags, True),
            ("FLAGS_prim_backward", paddle.set_flags, True),
            ("FLAGS_use_stride_kernel", read_environment, "0"),
            ("FLAGS_reader_queue_speed_test_mode", read_environment, "1"),
        ):
            try:
                setter({name: value})
            except NotImplementedError as error:
                self.assertTrue(_sotto.is_unsupported(error) and name in str(error))
            else:
                self.fail(name)
        self.assertRaises(ValueError, paddle.get_flags, "benchmark")


class PrintingTest(unittest.TestCase):
    def test_the_options_shape_the_text(self):
        self.addCleanup(paddle.set_printoptions, 8, 1000, 3, False, 80)
        x = paddle.arange(6) / 4
        paddle.set_printoptions(precision=2, threshold=5, edgeitems=2)
        self.assertEqual(str(x).split("\n")[1].strip(), "[0.  , 0.25, ..., 1.  , 1.25])")
        paddle.set_printoptions(precision=1, sci_mode=True, linewidth=30)
        lines = [line.strip() for line in str(x).split("\n")[1:]]
        self.assertEqual(lines, ["[0.0e+00, 2.5e-01,", "..., 1.0e+00,", "1.2e+00])"])


class SwitchTest(unittest.TestCase):
    def setUp(self):
        self.addCleanup(paddle.jit.enable_to_static, True)
        paddle.jit.enable_to_static(False)

    def test_a_call_runs_eagerly_and_is_a_fallback(self):
        is_traced = paddle.jit.to_static(lambda: psdb.in_sot())
        with sotto.record() as events:
            self.assertFalse(is_traced())
        self.assertEqual(events.translations, 0)
        self.assertEqual([row.code for row in events.fallbacks], ["switched-off"])
        paddle.jit.enable_to_static(True)
        self.assertTrue(is_traced())

    def test_symbolic_translate_takes_no_notice(self):
        self.assertTrue(symbolic_translate(lambda: psdb.in_sot())())

    def test_it_breaks_a_promise_of_no_breaks(self):
        double = paddle.jit.to_static(sotto.no_breaks(lambda x: x * 2))
        self.assertRaisesRegex(
            sotto.BrokenPromise, "switched capture off", double, paddle.ones([1])
        )


class GuardTest(unittest.TestCase):
    def test_names_count_afresh_in_a_dygraph_guard(self):
        paddle.nn.Linear(1, 1)
        with paddle.base.dygraph.guard():
            self.assertEqual(paddle.nn.Linear(1, 1).weight.name, "linear_0.w_0")
