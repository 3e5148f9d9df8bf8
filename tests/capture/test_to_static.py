"""`paddle.jit.to_static` on functions, methods and layers."""

import copy

import paddle
import sotto
from harness import CaptureCase
from paddle.jit import to_static


class Scale(paddle.nn.Layer):
    def __init__(self, factor):
        super().__init__()
        self.factor = factor

    def forward(self, x):
        return x * self.factor

    @to_static(full_graph=False)
    def twice(self, x):
        """Scales two times."""
        return self(self(x))


class ToStatic(CaptureCase):
    def test_a_decorated_method_binds_and_keeps_its_description(self):
        with sotto.record() as events:
            self.assertEqual(Scale(3).twice(paddle.ones([])).item(), 9)
        self.assertEqual(events.translations, 1)
        self.assertEqual(
            (Scale.twice.__name__, Scale.twice.__doc__), ("twice", "Scales two times.")
        )

    def test_a_deep_copy_of_a_layer_is_captured_with_its_own_state(self):
        original = to_static(Scale(2))
        twin = copy.deepcopy(original)
        twin.factor = 5
        with sotto.record() as events:
            results = [layer(paddle.ones([])).item() for layer in (twin, original)]
        self.assertEqual((results, events.translations), ([5, 2], 2))

    def test_a_native_callable_is_captured_too(self):
        with sotto.record() as events:
            self.assertEqual(to_static(sum)([paddle.ones([])] * 2).item(), 2)
        self.assertEqual(events.translations, 1)
