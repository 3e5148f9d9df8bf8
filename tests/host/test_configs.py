"""What a trace may read from the host's objects, and what breaks it."""

import argparse
import pathlib
import unittest
import weakref

import einops
import paddle
import sotto
import yaml
from easydict import EasyDict
from guests import guest
from omegaconf import OmegaConf
from yacs.config import CfgNode

TEXT = "model: {mode: double, sizes: [1, 2]}"
MAKERS = {
    "argparse": lambda values: argparse.Namespace(model=argparse.Namespace(**values["model"])),
    "easydict": EasyDict,
    "omegaconf": OmegaConf.create,
    "yacs": CfgNode,
}


def scale(x, config):
    return x * (2 if config.model.mode == "double" else 3) + config.model.sizes[1]


class Configs(unittest.TestCase):
    def test_reading_is_no_break_and_a_change_is_a_miss_that_names_it(self):
        x = paddle.ones([1])
        for kind, make in MAKERS.items():
            with self.subTest(kind), sotto.record() as events:
                config, captured = make(yaml.safe_load(TEXT)), paddle.jit.to_static(scale)
                self.assertEqual([captured(x, config).item() for _ in range(2)], [4, 4])
                config.model.mode = "triple"
                self.assertEqual(captured(x, config).item(), 5)
                config.model.sizes[1] = 10
                self.assertEqual(captured(x, config).item(), 13)
            self.assertEqual((events.breaks, events.hits > 0), ([], True), kind)
            self.assertIn(
                ("config.model.mode", "'double'", "'triple'"), [m[:3] for m in events.misses]
            )

    def test_a_change_that_the_host_makes_is_seen(self):
        config = OmegaConf.create({"base": 2, "scale": "${base}"})
        captured = paddle.jit.to_static(lambda x: x * config["scale"] + config.get("shift", 0))
        self.assertEqual(captured(paddle.ones([1])).item(), 2)
        config.merge_with({"base": 5, "shift": 1})
        self.assertEqual(captured(paddle.ones([1])).item(), 6)

    def test_another_object_with_equal_values_hits(self):
        captured = paddle.jit.to_static(lambda x, args: x + 1 if hasattr(args, "on") else x)
        with sotto.record() as events:
            made = [argparse.Namespace(on=True), argparse.Namespace(on=True), argparse.Namespace()]
            results = [captured(paddle.ones([1]), args).item() for args in made]
        self.assertEqual((results, events.hits, events.breaks), ([2, 2, 1], 1, []))

    def test_a_computed_attribute_breaks_and_runs_once_for_each_call(self):
        settings = guest.Settings()
        captured = paddle.jit.to_static(lambda x: x * settings.counted)
        with sotto.record() as events:
            self.assertEqual([captured(paddle.ones([1])).item() for _ in range(3)], [1, 2, 3])
        self.assertEqual(
            [(it.code, it.detail) for it in events.breaks], [("host-call", "Settings.counted")]
        )

    def test_a_call_breaks_under_its_own_code_and_name(self):
        def suffixed(x, settings):
            settings.last = x + 1
            return x * len(pathlib.PurePath("a.txt").name)

        settings = guest.Settings()
        with sotto.record() as events:
            self.assertEqual(paddle.jit.to_static(suffixed)(paddle.ones([1]), settings).item(), 5)
        self.assertEqual(settings.last.item(), 2)
        self.assertEqual({it.code for it in events.breaks}, {"host-call"})
        self.assertIn("PurePath", [it.detail for it in events.breaks])

    def test_an_object_whose_method_was_read_dies_with_its_last_reference(self):
        captured = paddle.jit.to_static(lambda x, path: x * path.match("*.txt"))
        for name, expected in [("a.txt", 1), ("b.png", 0), ("c.txt", 1)]:
            path = pathlib.PurePath(name)
            self.assertEqual(captured(paddle.ones([1]), path).item(), expected)
            reference = weakref.ref(path)
            del path
            self.assertIsNone(reference())

    def test_a_package_that_handles_tensors_is_traced(self):
        captured = paddle.jit.to_static(lambda x: einops.rearrange(x, "a b -> b a") + 1)
        with sotto.record() as events:
            shapes = [captured(paddle.ones([2, 3])).shape for _ in range(5)]
        self.assertEqual((shapes, events.breaks, events.hits > 0), ([[3, 2]] * 5, [], True))
