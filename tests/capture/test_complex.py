"""Complex tensors go into, through and out of graphs."""

import paddle
import sotto
from harness import CaptureCase, scenario
from paddle.jit.sot import symbolic_translate


def spectral_convolution(x, weight):
    spectrum = paddle.fft.rfft2(x, norm="ortho")
    kept = paddle.zeros(spectrum.shape, paddle.complex64)
    kept[..., :2, :2] = paddle.einsum("bixy,ioxy->boxy", spectrum[..., :2, :2], weight)
    return paddle.fft.irfft2(kept * 1j, x.shape[-2:], norm="ortho")


class Capture(CaptureCase):
    @scenario(translations=2)
    def test_a_complex_argument_is_guarded_apart_from_its_pairs(wrap):
        pairs = paddle.to_tensor([[1.0, 2.0], [3.0, 4.0]])
        f = wrap(lambda x: x[0])
        results = [f(pairs), f(paddle.as_complex(pairs)), f(paddle.as_complex(pairs + 1))]
        return [result.tolist() for result in results]

    def test_a_spectral_layer_trains_whole_at_any_size(self):
        def step(x, weight):
            y = spectral_convolution(x, weight)
            y.square().sum().backward()
            return y

        captured = symbolic_translate(step)
        start = paddle.randn([2, 2, 2, 2], "complex64")
        with sotto.record() as events:
            for size in 6, 8, 9, 10, 67:
                x = paddle.rand([1, 2, size, size + 1])
                ours, theirs = [paddle.to_tensor(start, stop_gradient=False) for _ in range(2)]
                sotto.assert_same([captured(x, ours), ours.grad], [step(x, theirs), theirs.grad])
        self.assertEqual((list(events.breaks), list(events.fallbacks)), ([], []))
        self.assertEqual(events.translations, 2, events.misses)
