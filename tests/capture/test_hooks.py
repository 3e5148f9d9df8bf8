"""Python code in a backward pass: `PyLayer`s, and hooks on tensors and layers."""

import functools
import unittest
import weakref

import harness
import paddle
import sotto
from harness import CaptureCase, attempt
from paddle import nn
from paddle.autograd import PyLayer
from paddle.jit.sot import symbolic_translate

scenario = functools.partial(harness.scenario, stride=43)  # a PyLayer is hundreds of instructions


def ramp(size, scale=1.0):
    values = (paddle.sin(paddle.arange(size, dtype="float32") * 1.7 + size) * scale).detach()
    values.stop_gradient = False
    return values


class Cube(PyLayer):
    """Its derivative is wrong on purpose, to show that it is the one in use."""

    @staticmethod
    def forward(ctx, x, gain):
        ctx.save_for_backward(x)
        ctx.gain = gain
        return x * x * x

    @staticmethod
    def backward(ctx, gradient):
        (x,) = ctx.saved_tensor()
        return gradient * x.cos() * ctx.gain


class Split(PyLayer):
    @staticmethod
    def forward(ctx, x, y):
        return x + y, x * y, x.argmax()

    @staticmethod
    def backward(ctx, total, product, index):
        return total * 2 + product, None


def differentiate(function, *inputs):
    result = function(*inputs)
    result.sum().backward()
    return result, [x.grad for x in inputs if isinstance(x, paddle.Tensor)]


class PyLayers(CaptureCase):
    @scenario(translations=1)
    def test_each_call_has_a_context_of_its_own(wrap):
        forward = wrap(lambda x: Cube.apply(x.tanh(), 3).exp())
        inputs = [ramp(4, scale) for scale in (1, 2, -3)]
        results = [forward(x) for x in inputs]
        for result in results:
            result.sum().backward()
        return results, [x.grad for x in inputs]

    @scenario(translations=2)
    def test_sizes_and_numbers_in_a_context_may_vary(wrap):
        forward = wrap(lambda x, gain: Cube.apply(x.tanh(), gain) * x)
        return [differentiate(forward, ramp(size), size * 0.5) for size in (2, 3, 5, 4)]

    @scenario(translations=1)
    def test_a_whole_step_is_one_graph(wrap):
        step = wrap(lambda x: differentiate(lambda x: Cube.apply(Cube.apply(x, 2).sin(), 3), x))
        return [step(ramp(4, scale)) for scale in (1, 2, -3)]

    @scenario(translations=1)
    def test_a_second_derivative_within_a_trace(wrap):
        def curvature(x):
            (slope,) = paddle.grad(Cube.apply(x, 2).sum(), x, create_graph=True)
            return paddle.grad(slope.sum(), x)

        return [wrap(curvature)(ramp(3, scale)) for scale in (1, 2)]

    @scenario(translations=1)
    def test_outputs_that_are_unused_and_inputs_that_get_nothing(wrap):
        forward = wrap(lambda x, y: Split.apply(x.exp(), y.exp())[1])
        return [differentiate(forward, ramp(3, scale), ramp(3)) for scale in (1, 2)]

    @scenario(translations=1)
    def test_a_saved_tensor_may_lead_to_another_context(wrap):
        class Remembering(PyLayer):
            @staticmethod
            def forward(ctx, x, others):
                ctx.other = others["other"]
                return x * 2

            @staticmethod
            def backward(ctx, gradient):
                seen.append(ctx.other)
                return gradient

        seen = []
        forward = wrap(lambda x, y: Remembering.apply(x, {"other": Cube.apply(y, 5)}))
        outcomes = []
        for scale in (1, 2):
            x, y = ramp(3), ramp(3, scale)
            forward(x, y).sum().backward()
            seen.pop().sum().backward()
            outcomes += [x.grad, y.grad]
        return outcomes

    def test_many_in_one_model(self):
        def deep(x):
            for _ in range(30):
                x = Cube.apply(x[:-1].sin(), 1) + x[1:]
            return x

        with sotto.record() as events:
            for scale in (0.1, 0.2):
                captured = differentiate(symbolic_translate(deep), ramp(40, scale))
                sotto.assert_same(captured, differentiate(deep, ramp(40, scale)))
        self.assertEqual((events.translations, events.breaks, events.fallbacks), (1, [], []))

    @scenario(fallbacks=["kernel-fault"])
    def test_a_failed_run_leaves_no_hook_to_run(wrap):
        def step(x, index):
            Cube.apply(x, 2).sum().backward()
            return x[index]

        x = ramp(2)
        return attempt(wrap(step), x, paddle.to_tensor([5])), x.grad


class TensorHooks(CaptureCase):
    @scenario(translations=1)
    def test_hooks_run_in_order_until_they_are_removed(wrap):
        log = []

        def forward(x):
            hidden = x.exp()
            first = hidden.register_hook(lambda gradient: gradient * x)
            hidden.register_hook(log.append)
            return hidden.sin(), first

        outcomes = []
        for removes in (False, True, False):
            x = ramp(3)
            result, first = wrap(forward)(x)
            outcomes.append(removes and first.remove())
            result.sum().backward()
            outcomes.append(x.grad)
        return outcomes, log

    @scenario(translations=1)
    def test_a_result_takes_more_hooks_afterwards(wrap):
        def forward(x):
            hidden = x.exp()
            hidden.register_hook(lambda gradient: gradient + 1)
            return hidden

        outcomes = []
        for scale in (2, 3):
            x = ramp(3)
            hidden = wrap(forward)(x)
            hidden.register_hook(lambda gradient, scale=scale: gradient * scale)
            hidden.sum().backward()
            outcomes.append(x.grad)
        return outcomes

    @scenario(translations=1)
    def test_a_hook_that_runs_within_the_trace_has_its_effects_once(wrap):
        log = []

        def step(x):
            hidden = x.exp()
            hidden.register_hook(lambda gradient: log.append(gradient) or gradient * 2)
            hidden.sin().sum().backward()
            return x.grad

        return [wrap(step)(ramp(3, scale)) for scale in (1, 2)], log

    @scenario(translations=1)
    def test_a_hook_goes_with_its_history(wrap):
        class Scale:
            def __call__(self, gradient):
                return gradient * 2

        def forward(x):
            hidden, scale = x.exp(), Scale()
            hidden.register_hook(scale)
            return hidden.sin(), scale

        result, scale = wrap(forward)(ramp(3))
        scale = weakref.ref(scale)
        was_alive = scale() is not None
        del result
        return was_alive, scale()

    @scenario(breaks=["autograd"])
    def test_a_hook_on_an_input_breaks(wrap):
        def forward(x):
            x.register_hook(lambda gradient: gradient * 2)
            return x.exp()

        x = ramp(3)
        return [differentiate(wrap(forward), x) for _ in range(2)]

    @scenario(translations=1)
    def test_a_parameter_that_has_a_hook_already(wrap):
        w = ramp(3)
        w.register_hook(lambda gradient: gradient * 2)
        forward = wrap(lambda x: (w * x).tanh())
        return [differentiate(forward, ramp(3, scale)) for scale in (1, 2)], w.grad


class LayerHooks(CaptureCase):
    @scenario(translations=1)
    def test_hooks_before_and_after_a_layer(wrap):
        log, layer = [], nn.Tanh()
        layer.register_forward_pre_hook(lambda layer, inputs: inputs[0] * 2)
        layer.register_forward_post_hook(lambda layer, inputs, output: log.append(output))
        forward = wrap(lambda x: layer(x) + 1)
        return [differentiate(forward, ramp(3, scale)) for scale in (1, 2, 3)], log


if __name__ == "__main__":
    unittest.main()
