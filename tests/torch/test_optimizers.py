"""Optimizers, their schedules, clipping and scaling. The values are PyTorch's."""

import copy
import math
import unittest
import warnings

import sotto
import torch
from refusals import refusal
from torch import nn, optim
from torch.optim import lr_scheduler as schedules
from torch.optim.optimizer import _use_grad_for_differentiable

# Each rule, and the first element of the weight after 8 steps.
RULES = [
    (lambda ps: optim.SGD(ps, 0.05, 0.9, 0.3, 0.01), 0.261457),
    (lambda ps: optim.SGD(ps, 0.001, 0.9, nesterov=True, maximize=True), 1.036972),
    (lambda ps: optim.Adam(ps, 0.1, (0.8, 0.9), 1e-3, 0.1, amsgrad=True), 0.250252),
    (lambda ps: optim.AdamW(ps, 0.1, weight_decay=0.3, fused=True), 0.136441),
    (lambda ps: optim.RMSprop(ps, 0.01, 0.9, 1e-3, 0.1, 0.5, centered=True), 0.700330),
    (lambda ps: optim.Adagrad(ps, 0.1, 0.1, 0.1, 0.5), 0.706583),
    (lambda ps: optim.Adadelta(ps, 0.5, 0.8, 1e-3), 0.719836),
    (lambda ps: optim.Adamax(ps, 0.1, eps=0.1), 0.420921),
    (lambda ps: optim.NAdam(ps, 0.1, momentum_decay=0.1), 0.452139),
    (lambda ps: optim.RAdam(ps, 0.05, (0.8, 0.9)), 0.729796),
    (lambda ps: optim.Rprop(ps, 0.2), -0.737152),
    (lambda ps: optim.ASGD(ps, 0.05, 0.1, 0.5, 2), 0.696190),
    (lambda ps: optim.Adafactor(ps, 0.1, weight_decay=0.1), -0.899449),
    (lambda ps: optim.Muon(ps, 0.1), 0.164265),
    (lambda ps: optim.LBFGS(ps, 0.1, 2), 0.724877),
]

# Each schedule, the sum of its first 12 rates, and how many translations a captured step takes:
# two, and one more if the rate first changes later, or its formula does.
SCHEDULES = [
    (lambda o: schedules.StepLR(o, 3, 0.5), 0.5625, 3),
    (lambda o: schedules.MultiStepLR(o, [3, 3, 7.5, 9]), 0.3063, 3),
    (lambda o: schedules.ExponentialLR(o, 0.9), 0.7175705, 2),
    (lambda o: schedules.ConstantLR(o, 0.25, 6), 0.75, 3),
    (lambda o: schedules.LinearLR(o, 0.1, 0.8, 7), 0.68, 3),
    (lambda o: schedules.PolynomialLR(o, 12, 2.0), 0.4513889, 2),
    (lambda o: schedules.LambdaLR(o, lambda epoch: 1 / (epoch + 1)), 0.3103211, 2),
    (lambda o: schedules.MultiplicativeLR(o, lambda epoch: 0.9), 0.7175705, 2),
    (lambda o: schedules.CosineAnnealingLR(o, 12, 0.001), 0.6555, 2),
    (lambda o: schedules.CosineAnnealingWarmRestarts(o, 5), 0.7904508, 2),
    (lambda o: schedules.CyclicLR(o, 0.01, 0.1, 3, mode="triangular2"), 0.525, 3),
    (lambda o: schedules.OneCycleLR(o, 0.1, 20), 0.8088815, 3),
    (lambda o: schedules.ChainedScheduler([schedules.StepLR(o, n) for n in (4, 5)]), 0.41322, 3),
]


class Job:
    def __init__(self, rule, schedule=None):
        self.weight = nn.Parameter(torch.tensor([[1.0, -2.0], [0.5, 3.0]]))
        self.optimizer = rule([self.weight])
        self.scheduler = schedule and schedule(self.optimizer)

    def loss(self):
        self.optimizer.zero_grad()
        loss = (self.weight @ self.weight).square().mean() / 8
        loss.backward()
        return loss

    def step(self):
        self.optimizer.step(self.loss)
        if self.scheduler:
            self.scheduler.step()

    def run(self, count, capture=lambda step: step):
        step = capture(self.step)
        for _ in range(count):
            step()
        return self.weight.detach()


def adam(params):
    return optim.AdamW(params, 0.1)


class Rules(unittest.TestCase):
    def test_each_follows_its_formula_and_resumes_from_its_state(self):
        for rule, wanted in RULES:
            first, second = Job(rule), Job(rule)
            second.weight.data.copy_(first.run(4))
            second.optimizer.load_state_dict(copy.deepcopy(first.optimizer.state_dict()))
            sotto.assert_same(second.run(4), first.run(4))
            self.assertAlmostEqual(first.weight[0, 0].item(), wanted, 4, first.optimizer)

    def test_a_whole_step_is_one_graph_once_there_is_a_state(self):
        for rule, _ in RULES[:-1]:
            torch.compiler.reset()
            with sotto.no_breaks(), sotto.max_translations(2):
                sotto.assert_same(Job(rule).run(4, torch.compile), Job(rule).run(4))

    def test_the_state_goes_by_places_and_pytorchs_names(self):
        job = Job(lambda ps: optim.Adam([{"params": [("bias", torch.ones(1)), ("w", ps[0])]}]))
        job.run(2)
        saved = job.optimizer.state_dict()
        self.assertEqual(list(saved["state"][1]), ["step", "exp_avg", "exp_avg_sq"])
        self.assertEqual(saved["param_groups"][0]["param_names"], ["bias", "w"])
        saved["state"][1]["step"] = 2  # as it was saved before PyTorch 1.12
        job.optimizer.load_state_dict(saved)
        job.run(1)
        sotto.assert_same(job.optimizer.state[job.weight]["step"], torch.tensor(3.0))
        self.assertRaises(ValueError, Job(adam).optimizer.load_state_dict, saved)

    def test_a_subclass_has_groups_state_and_hooks(self):
        class Signs(optim.Optimizer):
            def __init__(self, params):
                super().__init__(params, {"lr": 0.25, "differentiable": False})

            @_use_grad_for_differentiable
            def step(self, closure):
                self._accelerator_graph_capture_health_check()
                torch.enable_grad()(closure)()
                for group in self.param_groups:
                    signs = torch._foreach_sign([param.grad for param in group["params"]])
                    torch._foreach_add_(group["params"], signs, alpha=-group["lr"])

        job, calls = Job(Signs), []
        with job.optimizer.register_step_post_hook(lambda *given: calls.append(given[0])):
            job.run(1)
        self.assertEqual(job.run(1, torch.compile).tolist(), [[0.5, -1.5], [1.0, 2.5]])
        self.assertEqual(calls, [job.optimizer])

    def test_misuse_is_an_error(self):
        weight = nn.Parameter(torch.ones(1))
        self.assertRaises(TypeError, optim.SGD, weight)
        for params in ([], [weight * 2], [{"params": weight}, {"params": weight}]):
            self.assertRaises(ValueError, optim.SGD, params)
        self.assertRaises(ValueError, optim.Adam, [weight], betas=(0.9, 1))
        self.assertIn("differentiable", refusal(optim.SGD([weight], differentiable=True).step))


class Schedules(unittest.TestCase):
    def test_each_gives_its_rates_and_resumes_from_its_state(self):
        for schedule, wanted, _ in SCHEDULES:
            job, total = Job(adam, schedule), 0
            for _ in range(12):
                total += job.scheduler.get_last_lr()[0]
                job.run(1)
                old, job = job, Job(adam, schedule)
                job.optimizer.load_state_dict(old.optimizer.state_dict())
                job.scheduler.load_state_dict(old.scheduler.state_dict())
            self.assertAlmostEqual(total, wanted, 6, job.scheduler)

    def test_a_changing_rate_is_a_variable_of_the_graph(self):
        for schedule, _, translations in SCHEDULES:
            torch.compiler.reset()
            with sotto.no_breaks(), sotto.record() as events:
                captured = Job(adam, schedule).run(12, torch.compile)
            sotto.assert_same(captured, Job(adam, schedule).run(12))
            self.assertEqual(events.translations, translations, Job(adam, schedule).scheduler)

    def test_one_follows_another_at_a_milestone(self):
        def warmed(optimizer):
            parts = schedules.LinearLR(optimizer, 0.5, 1, 2), schedules.StepLR(optimizer, 1, 0.5)
            return schedules.SequentialLR(optimizer, parts, [2])

        job, rates = Job(adam, warmed), []
        for _ in range(4):
            rates.append(round(job.optimizer.param_groups[0]["lr"], 9))
            job.run(1)
        self.assertEqual(rates, [0.05, 0.075, 0.1, 0.05])

    def test_a_plateau_lowers_the_rate(self):
        scheduler, rates = (
            schedules.ReduceLROnPlateau(Job(adam).optimizer, "min", 0.5, 1, cooldown=1),
            [],
        )
        for loss in (3, 2, 2, torch.tensor(2.0), 2, 2, 2):
            scheduler.step(loss)
            rates += scheduler.get_last_lr()
        self.assertEqual(rates, [0.1, 0.1, 0.1, 0.05, 0.05, 0.05, 0.025])


class Gradients(unittest.TestCase):
    def test_clipping_is_in_place_and_captured(self):
        params = [nn.Parameter(torch.ones(shape)) for shape in ([2], [], [1])]
        params[0].grad, params[1].grad = torch.tensor([3.0, -4.0]), torch.tensor(12.0)
        with sotto.no_breaks():
            norm = torch.compile(lambda: nn.utils.clip_grad_norm_(params, 6.5))()
        nn.utils.clip_grad_value_(params, 1.75)
        self.assertEqual(norm.item(), 13)
        torch.testing.assert_close(params[0].grad, torch.tensor([1.5, -1.75]))

    def test_a_name_that_a_trace_loads_costs_no_second_translation(self):
        norm = torch.compile(lambda x: nn.utils.get_total_norm([x, x], 1))
        with sotto.max_translations(1):
            self.assertEqual([norm(torch.ones(2)).item() for _ in range(2)], [4, 4])

    def test_a_scaler_skips_a_step_that_overflows(self):
        weight, scales = nn.Parameter(torch.ones(1)), []
        optimizer, scaler = optim.SGD([weight], 0.25), torch.GradScaler("cpu", 8, growth_interval=2)
        for factor in (1, math.inf, 1, 1):
            optimizer.zero_grad()
            scaler.scale(weight.sum() * factor).backward()
            scaler.step(optimizer)
            scaler.update()
            scales.append(scaler.get_scale())
        self.assertEqual((weight.item(), scales), (0.25, [8, 4, 4, 8]))

    def test_autocast_is_off_for_cuda(self):
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            with torch.autocast("cuda"), torch.autocast("cpu", enabled=False):
                self.assertIs((torch.eye(2) @ torch.eye(2)).dtype, torch.float32)
            self.assertFalse(torch.amp.GradScaler().is_enabled())
        self.assertEqual(len(said), 2)
