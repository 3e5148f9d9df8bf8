"""What a program can tell of `x.grad` and of integers that have a history. Values are Paddle's."""

import paddle
import sotto
from harness import CaptureCase, attempt, scenario
from paddle.jit.sot import symbolic_translate


def leaf():
    return paddle.to_tensor([1.5, 2.5, -3.25], stop_gradient=False)


class Doubled(paddle.autograd.PyLayer):
    forward = staticmethod(lambda ctx, x: x * 2)
    backward = staticmethod(lambda ctx, g: g * 2)


class Straight(Doubled):
    backward = staticmethod(lambda ctx, g: g)


STEPS = {
    "pass": lambda x: (x * 2).sum().backward(),
    "layer": lambda x: Doubled.apply(x).sum().backward(),
    "straight": lambda x: Straight.apply(x).sum().backward(),
    "both": lambda x: Doubled.apply(Straight.apply(x)).sum().backward(),
    "behind": lambda x: Doubled.apply(x.reshape([3, 1])).sum().backward(),
    "assign": lambda x: setattr(x, "grad", paddle.ones([3])),
    "stop": lambda x: setattr(x.grad, "stop_gradient", True),
    "go": lambda x: setattr(x.grad, "stop_gradient", False),
    "clear": lambda x: x.clear_grad(),
    "drop": lambda x: x.clear_gradient(False),
}

# After each step: the gradient's first element, with a full stop if it has `stop_gradient`.
STORIES = {
    "pass pass clear pass drop pass": "2 4 0 2 - 2",
    "assign pass clear pass": "1. 3. 0. 2",
    "pass assign pass": "2 1 3",
    "pass stop pass clear pass": "2 2. 4. 0. 2",
    "pass stop assign go pass": "2 2. 1. 1 3",
    "pass drop assign": "2 - 1",
    "assign drop assign": "1. - 1.",
    "pass clear assign pass": "2 0 1 2",
    "clear assign pass": "- 1. 3.",
    "layer pass clear pass": "2. 4. 0. 2",
    "pass layer clear layer drop layer": "2 4 0 2. - 2.",
    "straight drop both drop behind": "1 - 2. - 2",
}


def told(grad):
    return "-" if grad is None else str(int(grad[0])) + "." * grad.stop_gradient


class Flag(CaptureCase):
    def test_it_is_as_in_paddle_whichever_steps_are_captured(self):
        for story, expected in STORIES.items():
            names = story.split()
            for chosen in ((), names, names[::2], names[1::2]):
                x, seen = leaf(), []
                for name in names:
                    (symbolic_translate(STEPS[name]) if name in chosen else STEPS[name])(x)
                    seen.append(told(x.grad))
                self.assertEqual(" ".join(seen), expected, (story, chosen))

    def test_a_whole_story_is_one_graph(self):
        def play(steps, x):
            x = leaf() if x is None else x
            for step in steps:
                step(x)
            return x

        for story, expected in STORIES.items():
            self.setUp()
            for x in (leaf(), None):
                with sotto.no_breaks():
                    x = symbolic_translate(play)([STEPS[name] for name in story.split()], x)
                self.assertEqual(told(x.grad), expected.split()[-1], story)

    def test_a_hook_decides(self):
        for hook, stops, is_leaf in [
            (lambda g: None, False, True),
            (lambda g: g * 2, False, False),
            (lambda g: g.detach(), True, True),
        ]:
            x = leaf()
            x.register_hook(hook)
            STEPS["pass"](x)
            self.assertEqual((x.grad.stop_gradient, x.grad.is_leaf), (stops, is_leaf))

    def test_each_object_for_a_gradient_shares_its_state(self):
        def twice(x):
            STEPS["pass"](x)
            return x.grad, x.grad

        for run in (twice, symbolic_translate(twice)):
            x = leaf()
            first, second = run(x)
            (first * first).sum().backward()
            self.assertEqual(x.grad.grad.tolist(), [4, 4, 4])
            first.stop_gradient = True
            self.assertTrue(second.stop_gradient and x.grad.stop_gradient)

    def test_that_of_a_complex_tensor_too(self):
        z = paddle.to_tensor([1 + 2j], stop_gradient=False)
        z.abs().backward()
        self.assertFalse(z.grad.stop_gradient)
        z.grad.stop_gradient = True
        self.assertTrue(z.grad.stop_gradient)

    def test_a_gradient_that_was_cleared_stays_zero(self):
        for step in (STEPS["pass"], symbolic_translate(STEPS["pass"])):
            x = leaf()
            step(x)
            held = x.grad
            step(x)
            x.clear_grad()
            step(x)
            self.assertEqual((told(held), told(x.grad)), ("0", "2"))

    @scenario(translations=2)
    def test_it_is_guarded(wrap):
        x, read = leaf(), wrap(lambda x: (x.grad.stop_gradient, (x.grad * 2).stop_gradient))
        STEPS["pass"](x)
        before = read(x)
        STEPS["stop"](x)
        return before, read(x)

    @scenario(breaks=["autograd"])
    def test_the_gradient_of_a_gradient_from_outside_is_a_break(wrap):
        x = leaf()
        STEPS["pass"](x)
        wrap(lambda x: (x.grad * x.detach()).sum().backward())(x)
        return x.grad.grad


class Retained(CaptureCase):
    def test_it_is_that_of_the_latest_pass_of_any_kind(self):
        def passes(x):
            y = x * 2
            y.retain_grads()
            y.sum().backward(retain_graph=True)
            first = y.grad
            (y * 3).sum().backward(retain_graph=True)
            second = y.grad
            paddle.grad((y * 5).sum(), x)
            return first, second, y.grad

        for run in (passes, symbolic_translate(passes)):
            self.assertEqual([told(grad) for grad in run(leaf())], ["1", "3", "5"])

    def test_it_takes_its_turn_among_hooks(self):
        early, late = leaf() * 2, leaf() * 2
        early.retain_grads()
        for y in (early, late):
            y.register_hook(lambda g: g * 3)
            y.retain_grads()
            y.sum().backward()
        self.assertEqual((told(early.grad), told(late.grad)), ("1", "3"))
        self.assertIn("between two hooks", attempt(late.register_hook, print)[1])


def whole(x):
    return x.astype("int64")


def stored(x):
    target = paddle.zeros([3], "int64")
    target[:] = x
    return target


# For each, the gradient of `x` from the sum of the result. None if that has `stop_gradient`.
INTEGERS = [
    (whole, [1, 1, 1]),
    (stored, [1, 1, 1]),
    (lambda x: (x * 2).cast_("int64"), [2, 2, 2]),
    (lambda x: whole(x).astype("float32") * 2.5, [2, 2, 2]),
    (lambda x: x.bool().float() * 2.5, [1, 1, 1]),
    (lambda x: x.bool() * x.bool(), [2, 2, 2]),
    (lambda x: x.bool().expand([2, 3]), [1, 1, 1]),
    (lambda x: x * whole(x).float(), [2, 4, -6]),
    (lambda x: whole(x) * 3 + 1, [3, 3, 3]),
    (lambda x: whole(x) / 2, [0, 0, 0]),
    (lambda x: whole(x).max(), [0, 1, 0]),
    (lambda x: whole(x).abs(), [1, 1, -1]),
    (lambda x: whole(x).cumsum(), [3, 2, 1]),
    (lambda x: paddle.concat([whole(x), whole(x)]), [2, 2, 2]),
    (lambda x: paddle.count_nonzero(x), [1, 1, 1]),
    (lambda x: x.argsort(), [0, 0, 0]),
    (lambda x: x.topk(2)[1], [0, 0, 0]),
    (lambda x: x.kthvalue(1)[1], [0, 0, 0]),
    (lambda x: paddle.cummax(x, 0)[1], [0, 0, 0]),
    (lambda x: x.mode()[1], [0, 0, 0]),
    (lambda x: whole(x).lcm(whole(x)), None),
    (lambda x: x.argmax(), None),
    (lambda x: (x > 0).float(), None),
    (lambda x: x.bool().any(), None),
    (lambda x: whole(x) // 2, None),
    (lambda x: whole(x) << whole(x), None),
    (lambda x: whole(x).sin(), None),
    (lambda x: paddle.histogram(x), None),
    (lambda x: paddle.ones([3])[x.argsort()], None),
    (lambda x: paddle.where(x.bool(), paddle.ones([3]), 0.0), None),
    (lambda x: paddle.nn.functional.one_hot(x.argsort(), 3), None),
]


class Integers(CaptureCase):
    def test_they_have_paddles_flag_and_gradient(self):
        def differentiated(function, x):
            y = function(x)
            y.astype("float32").sum().backward()
            return y

        for place, (function, expected) in enumerate(INTEGERS):
            for run, inner in [
                (differentiated, function),
                (differentiated, symbolic_translate(function)),
                (symbolic_translate(differentiated), function),
            ]:
                self.setUp()
                x = leaf()
                self.assertEqual(run(inner, x).stop_gradient, expected is None, place)
                self.assertEqual(None if x.grad is None else x.grad.tolist(), expected, place)

    def test_a_leaf_has_a_gradient_of_its_own_dtype(self):
        x = paddle.to_tensor([1, 2], stop_gradient=False)
        (x.astype("float32") * 2.5).sum().backward()
        self.assertEqual((x.grad.dtype, x.grad.tolist()), (paddle.int64, [2, 2]))
