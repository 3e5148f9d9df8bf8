"""Programs that other tracers get wrong. Each checks its own results.

They would also pass with nothing captured, so their translations and breaks are asserted here.
"""

import contextlib
import io
import os
import unittest

import sotto
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache

FOLDER = os.path.join(os.path.dirname(__file__), "programs")

# name: translations, hits, breaks by code, fallbacks
EXPECTED = {
    "alias_output_is_fresh": (1, 2, {}, 0),
    "break_in_loop_and_call": (9, 61, {"tensor-branch": 30}, 0),
    "cache_block_names": (20, 40, {}, 36),
    "cache_decode_strides": (1, 29, {}, 0),
    "cache_pyramid_pooling": (2, 28, {}, 0),
    "cache_scale_factor": (2, 28, {}, 0),
    "cache_step_counter": (2, 299, {}, 0),
    "effect_class_list_append": (2, 2, {}, 0),
    "effect_order_on_raise": (2, 2, {}, 4),
    "grad_gan_two_passes": (3, 9, {}, 0),
    "grad_pylayer_twice": (1, 5, {}, 0),
    "grad_retained_activation": (2, 1, {}, 0),
    "grad_slice_accumulate": (2, 1, {}, 0),
    "guard_aliased_arguments": (4, 4, {}, 0),
    "guard_class_attribute": (5, 3, {}, 0),
    "guard_closure_cell": (5, 6, {}, 0),
    "guard_grad_mode": (4, 4, {}, 0),
    "guard_negative_zero": (4, 35, {}, 0),
    "iter_half_consumed": (18, 14, {"outside-iterator": 20}, 0),
    "kernel_cast_round_trip": (3, 7, {}, 0),
    "kernel_floor_div_negative": (4, 4, {}, 0),
    "kernel_half_accumulate": (2, 2, {}, 0),
    "kernel_softmax_masked": (2, 6, {}, 0),
    "kernel_vector_tail": (2, 5, {}, 0),
    "kernel_zero_size": (3, 3, {}, 0),
    "kv_static_cache": (2, 48, {}, 0),
    "layer_adapter_swap": (4, 0, {}, 0),
    "layer_weight_norm": (2, 3, {}, 0),
    "object_model_output": (2, 2, {}, 0),
    "optim_plateau_scheduler": (3, 4, {}, 0),
    "optim_warmup_resume": (4, 50, {}, 0),
    "rng_fresh_each_call": (1, 8, {}, 0),
    "rng_layer_drop": (8, 383, {"native-call": 180}, 0),
    "shape_bucket_arithmetic": (10, 0, {}, 0),
    "shape_expert_routing": (11, 25, {"data-dependent-shape": 16}, 0),
    "state_buffer_reassigned": (6, 4, {"tensor-value": 5}, 0),
    "state_deepcopy_teacher": (2, 4, {}, 0),
}

SLOW = """cache_block_names cache_decode_strides cache_pyramid_pooling cache_scale_factor
    grad_gan_two_passes grad_pylayer_twice grad_retained_activation
    grad_slice_accumulate kv_static_cache layer_adapter_swap layer_weight_norm
    object_model_output optim_plateau_scheduler optim_warmup_resume rng_layer_drop
    shape_bucket_arithmetic shape_expert_routing state_buffer_reassigned
    state_deepcopy_teacher""".split()


def source_of(name):
    with open(os.path.join(FOLDER, f"{name}.py"), encoding="utf-8") as file:
        return file.read()


def places(name):
    """Every instruction, but ever fewer of them in a program that is slow to run."""
    instruction = 0
    while True:
        yield instruction
        instruction += 1 + (max(0, instruction - 4) // 2 if name in SLOW else 0)


class Cases(unittest.TestCase):
    def run_program(self, name):
        code = compile(source_of(name), os.path.join(FOLDER, f"{name}.py"), "exec")
        with sotto.record() as events, contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(code, {"__name__": name})
        self.assertEqual(printed.getvalue(), "ok\n")
        return events

    def test_every_program_is_listed(self):
        self.assertEqual(sorted(os.listdir(FOLDER)), [f"{name}.py" for name in EXPECTED])

    def test_each_passes_with_its_counts(self):
        for name, expected in EXPECTED.items():
            with self.subTest(name):
                OpcodeExecutorCache().clear()
                events = self.run_program(name)
                breaks = {}
                for row in events.breaks:
                    breaks[row.code] = breaks.get(row.code, 0) + row.count
                fallbacks = sum(row.count for row in events.fallbacks)
                self.assertEqual((events.translations, events.hits, breaks, fallbacks), expected)

    def test_each_passes_with_a_break_forced_anywhere(self):
        for name in EXPECTED:
            for instruction in places(name):
                forced = 0
                with self.subTest(name, forced_break=instruction), sotto.forced_break(instruction):
                    forced = self.run_program(name).forced_breaks
                if not forced:
                    break
