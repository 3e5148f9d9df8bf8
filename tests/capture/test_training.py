"""Backward passes, within a trace and after one."""

import unittest

import paddle
import sotto
from harness import CaptureCase, attempt, scenario
from paddle.jit.sot import symbolic_translate
from paddle.nn import functional as F


def ramp(*shape, learned=True):
    """Awkward values, so that a sum in another order has other bits."""
    count = 1
    for size in shape:
        count *= size
    values = paddle.sin(paddle.arange(count, dtype="float32") * 1.7 + count).reshape(shape)
    values = values.detach()
    values.stop_gradient = not learned
    return values


def grads(*tensors):
    return [None if tensor.grad is None else tensor.grad.clone() for tensor in tensors]


class WithinATrace(CaptureCase):
    @scenario(translations=2)
    def test_gradients_appear_and_then_accumulate_in_place(wrap):
        w = ramp(3)
        step = wrap(lambda x: (w * x).tanh().sum().backward())
        step(ramp(3, learned=False))
        held, first = w.grad, grads(w)
        for _ in range(2):
            step(ramp(3, learned=False))
        return first, held, w.grad

    @scenario(translations=2)
    def test_whether_there_is_a_gradient_is_guarded(wrap):
        w = ramp(2)
        read = wrap(lambda: w.grad)
        before = read()
        w.sum().backward()
        read().detach().scale_(bias=1)
        after = grads(w)
        w.clear_gradient(False)
        return before, after, read()

    @scenario(translations=2)
    def test_gradients_are_set_zeroed_and_dropped(wrap):
        def edit(a, b, c):
            a.grad = c.grad
            b.clear_grad()
            c.clear_gradient(False)

        seen = []
        for has_grad in (False, True):
            a, b, c = ramp(2), ramp(2), ramp(2)
            (b * c + (a if has_grad else 0)).sum().backward()
            held = a.grad, b.grad
            wrap(edit)(a, b, c)
            seen.append((held, grads(a, b, c)))
        return seen

    @scenario(translations=2)
    def test_two_arguments_may_turn_out_to_be_one_leaf(wrap):
        slope = wrap(lambda a, b: paddle.grad((a * b.exp()).sum(), a))
        a = ramp(2)
        return slope(a, ramp(2)), slope(a, a)

    @scenario(translations=1)
    def test_grad_with_create_graph_and_unused_inputs(wrap):
        def penalize(w, unused):
            slope, nothing = paddle.grad(
                (w**3).sum(), [w, unused], create_graph=True, allow_unused=True
            )
            return slope, nothing

        w = ramp(3)
        slope, nothing = wrap(penalize)(w, ramp(1))
        (slope * slope).sum().backward()
        return slope, nothing, w.grad

    @scenario(translations=2)
    def test_a_gradient_has_the_symbolic_size_of_its_tensor(wrap):
        step, seen = wrap(lambda w: w.exp().mean().backward()), []
        for size in (2, 3, 4, 5):
            w = ramp(size, 2)
            w.sum().backward()
            step(w)
            seen.append(w.grad)
        return seen

    @scenario(breaks=["autograd"])
    def test_going_through_a_history_from_outside_is_a_break(wrap):
        w = ramp(2)
        wrap(lambda hidden: (hidden * hidden).sum().backward())(w.exp())
        return w.grad

    @scenario(breaks=["aliased-write"])
    def test_a_gradient_may_also_be_an_argument(wrap):
        def step(w, old):
            (w * old).sum().backward()
            return old + 1

        w = ramp(2)
        w.exp().sum().backward()
        return wrap(step)(w, w.grad), w.grad

    @scenario(breaks=["autograd"])
    def test_a_leaf_that_gains_a_hook_breaks_the_pass(wrap):
        w, step = ramp(2), wrap(lambda w: w.exp().sum().backward())
        step(w)
        step(w)
        w.register_hook(lambda gradient: gradient * 3)
        step(w)
        return w.grad

    @scenario(fallbacks=["kernel-fault"])
    def test_a_failed_run_adds_to_gradients_only_once(wrap):
        def step(w, index):
            w.exp().sum().backward()
            return w[index]

        w = ramp(2)
        w.sum().backward()
        return attempt(wrap(step), w, paddle.to_tensor([5])), w.grad


class AfterATrace(CaptureCase):
    def check(self, play, graphs, runs, fallbacks=()):
        expected = play(lambda function: function)
        with sotto.record() as events:
            actual = play(symbolic_translate)
        sotto.assert_same(actual, expected)
        self.assertEqual([row.code for row in events.fallbacks], list(fallbacks))
        self.assertEqual((events.backward_graphs, events.backward_runs), (graphs, runs))

    def test_one_graph_serves_every_call(self):
        def play(wrap):
            w, forward = ramp(4, 4), wrap(lambda x, w: F.softmax(x @ w) @ w.T)
            for scale in (1, 2, 3):
                (forward(ramp(5, 4, learned=False) * scale, w) ** 2).mean().backward()
            return w.grad

        self.check(play, graphs=1, runs=3)

    def test_terms_from_inside_and_outside_are_summed_in_eager_order(self):
        def play(wrap):
            w, inner = ramp(64), wrap(lambda a, b: (a * b + a.sin() * b.exp() + a, a / 3))
            before = w.tanh() * w
            first, second = inner(before, w)
            third, _ = inner(first * w, second)
            (third * before + second * first + w.cos()).sum().backward()
            return w.grad

        self.check(play, graphs=2, runs=2)

    def test_each_pattern_of_gradients_has_its_own_graph(self):
        def play(wrap):
            a, b, both = ramp(3), ramp(3), wrap(lambda a, b: (a.exp() * b, b.tanh()))
            for _ in range(2):
                both(a, b)[0].sum().backward()
                both(a, b)[1].sum().backward()
                both(a, a)[0].sum().backward()
            return a.grad, b.grad, paddle.grad(both(a, b)[0], b)

        self.check(play, graphs=4, runs=7)

    def test_sizes_and_offsets_that_change_become_symbolic(self):
        def attend(x, w):
            heads = (x @ w).reshape([2, -1, 2, 3]).transpose([0, 2, 1, 3])
            scores = F.softmax(heads @ heads.transpose([0, 1, 3, 2]))
            return paddle.concat([scores @ heads, heads[:, :, 1:]], axis=2)

        def play(wrap):
            w, forward, seen = ramp(6, 6), wrap(attend), []
            for length in (5, 7, 4, 9, 12, 3):
                x = ramp(2, length, 6)
                forward(x, w).sin().sum().backward()
                seen.append(x.grad)
            return seen, w.grad

        self.check(play, graphs=2, runs=6)

    def test_overlapping_windows_add_up(self):
        def play(wrap):
            x = ramp(5)
            wrap(lambda x: x.unfold(0, 3, 1) * 2)(x).sum().backward()
            self.assertEqual(x.grad.tolist(), [2, 4, 6, 4, 2])
            return x.grad

        self.check(play, graphs=1, runs=1)

    def test_gradients_of_inner_results_are_kept_on_request(self):
        def play(wrap):
            def layers(x):
                hidden = x.tanh()
                return hidden, hidden * hidden

            x = ramp(3)
            hidden, result = wrap(layers)(x)
            hidden.retain_grads()
            asked = paddle.grad(result, [hidden, x], retain_graph=True)
            result.backward()
            return asked, hidden.grad, x.grad

        self.check(play, graphs=1, runs=2)

    def test_a_hook_on_an_inner_result_cuts_the_graph_in_two(self):
        def play(wrap):
            x = ramp(3)
            hidden, result = wrap(lambda x: (h := x.tanh(), h * h + x))(x)
            hidden.register_hook(wrap(lambda gradient: gradient.sin()))
            result.backward()
            return x.grad

        self.check(play, graphs=2, runs=2)

    def test_a_graph_is_freed_unless_it_is_retained(self):
        def play(wrap):
            x = ramp(3)
            loss = wrap(lambda x: x.exp().sum())(x)
            loss.backward(retain_graph=True)
            loss.backward()
            error = attempt(loss.backward)
            self.assertIn("retain_graph", error[1])
            return error, x.grad

        self.check(play, graphs=1, runs=2)

    def test_a_saved_tensor_that_has_changed_is_the_same_error(self):
        def play(wrap):
            x, scale = ramp(3), ramp(3, learned=False)
            loss = wrap(lambda x, scale: (x * scale).exp().sum())(x, scale)
            scale.scale_(bias=1)
            error = attempt(loss.backward)
            self.assertIn("changed in place", error[1])
            return error, attempt(loss.backward), x.grad

        self.check(play, graphs=0, runs=0)

    def test_create_graph_is_a_recorded_fallback(self):
        def play(wrap):
            x = ramp(3)
            (slope,) = paddle.grad(wrap(lambda x: x.tanh() * x)(x), x, create_graph=True)
            return slope, paddle.grad(slope, x)

        self.check(play, graphs=1, runs=1, fallbacks=["create-graph"])


class WholeSteps(CaptureCase):
    def train(self, wrap, make_optimizer):
        paddle.seed(1)
        model = paddle.nn.Sequential(
            paddle.nn.Linear(4, 5), paddle.nn.Tanh(), paddle.nn.Dropout(0.2), paddle.nn.Linear(5, 1)
        )
        schedule = paddle.optimizer.lr.CosineAnnealingDecay(0.1, T_max=10)
        optimizer = make_optimizer(schedule, model.parameters())

        @wrap
        def step(x):
            loss = (model(x) ** 2).mean()
            loss.backward()
            seen = model[0].weight.grad * 1
            optimizer.step()
            optimizer.clear_grad()
            schedule.step()
            return loss, seen

        steps = [step(paddle.randn([6, 4])) for _ in range(6)]
        return steps, [parameter.detach() for parameter in model.parameters()]

    def test_each_optimizer_trains_in_two_translations(self):
        optimizers, clip = paddle.optimizer, paddle.nn.ClipGradByGlobalNorm(0.5)
        for name, make in {
            "SGD": lambda rate, p: optimizers.SGD(rate, p, weight_decay=0.1),
            "Momentum": lambda rate, p: optimizers.Momentum(rate, 0.8, p, use_nesterov=True),
            "Adam": lambda rate, p: optimizers.Adam(rate, parameters=p, amsgrad=True),
            "AdamW": lambda rate, p: optimizers.AdamW(rate, parameters=p, grad_clip=clip),
        }.items():
            with self.subTest(name):
                self.setUp()
                expected = self.train(lambda function: function, make)
                with sotto.record() as events:
                    actual = self.train(symbolic_translate, make)
                sotto.assert_same(actual, expected)
                self.assertEqual((events.breaks, events.fallbacks), ([], []))
                self.assertEqual(events.translations, 2, events.misses)

    def test_a_schedule_in_pieces_costs_one_more_translation(self):
        lr = paddle.optimizer.lr
        for schedule in (
            lr.MultiStepDecay(0.5, [3, 5, 7]),
            lr.PiecewiseDecay([3, 5, 7], [0.4, 0.3, 0.2, 0.1]),
            lr.LinearWarmup(lr.CosineAnnealingDecay(0.5, 9), 4, 0.0, 0.5),
        ):
            self.setUp()
            w = ramp(2)
            optimizer = paddle.optimizer.Adam(schedule, parameters=[w])

            @symbolic_translate
            def step(w, optimizer, schedule):
                (w * w).sum().backward()
                optimizer.step()
                schedule.step()

            with self.subTest(type(schedule).__name__), sotto.record() as events:
                for _ in range(10):
                    step(w, optimizer, schedule)
            self.assertLessEqual(events.translations, 3, events.misses)

    @scenario(translations=1)
    def test_auto_cast_and_the_scaler_do_not_break(wrap):
        w, scaler = ramp(2, 2), paddle.amp.GradScaler()

        def step():
            with paddle.amp.auto_cast(level="O2"):
                loss = (w @ w).sum()
            scaler.scale(loss).backward()
            return loss

        return wrap(step)(), w.grad


if __name__ == "__main__":
    unittest.main()
