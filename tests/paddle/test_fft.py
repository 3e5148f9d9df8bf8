"""Fourier transforms, checked against their definition."""

import math
import unittest

import paddle
from paddle import fft, signal


def noise(*shape, dtype="complex128"):
    return paddle.randn(shape, dtype)


def by_definition(x):
    places = paddle.arange(x.shape[-1], dtype="float64")
    return x @ paddle.exp(places.outer(places) % len(places) * (-2j * math.pi / len(places)))


class FourierCase(unittest.TestCase):
    def assert_near(self, actual, expected, tolerance=1e-11):
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, expected.dtype))
        self.assertLess((actual - expected).abs().max().item(), tolerance)


class Transforms(FourierCase):
    def test_every_kind_of_length(self):
        for n in *range(1, 36), 61, 64, 67, 2 * 67, 7 * 11 * 3, 360:
            with self.subTest(n):
                z = noise(2, n)
                self.assert_near(fft.fft(z), by_definition(z))
                self.assert_near(fft.ifft(by_definition(z)), z)

    def test_a_long_prime_keeps_its_accuracy(self):
        z = noise(10007)
        self.assert_near(fft.ifft(fft.fft(z)), z, 1e-13)

    def test_real_forms_keep_half(self):
        for n in 1, 2, 7, 8:
            x = noise(3, n, dtype="float64")
            half = by_definition(x)[:, : n // 2 + 1]
            self.assert_near(fft.rfft(x), half)
            self.assert_near(fft.irfft(half, n), x)
            self.assert_near(fft.ihfft(x), half.conj() / n)
            self.assert_near(fft.hfft(half.conj(), n), x * n)

    def test_sizes_cut_or_pad_and_axes_choose(self):
        z = noise(3, 4, 5)
        padded = paddle.concat([z, z * 0])[:, :, :2]
        expected = fft.fft(fft.fft(padded, axis=0))
        self.assert_near(fft.fft2(z, (2, 6), (-1, 0)), expected)
        self.assert_near(fft.fftn(z, (6, 2), dim=(0, 2), norm="forward"), expected / 12)
        self.assert_near(fft.fftn(z, norm="ortho").norm(), z.norm())
        self.assert_near(fft.irfftn(fft.rfftn(z.real()), z.shape), z.real())

    def test_the_gradient_is_the_adjoint(self):
        z, seed = noise(2, 67), noise(2, 67)
        z.stop_gradient = False
        self.assert_near(paddle.grad(fft.fft(z), z, seed)[0], fft.ifft(seed, norm="forward"))

    def test_frequencies_and_shifts(self):
        self.assertEqual(fft.fftfreq(5, 0.2).tolist(), [0, 1, 2, -2, -1])
        self.assertEqual(fft.rfftfreq(4).tolist(), [0, 0.25, 0.5])
        self.assertEqual(fft.fftshift(paddle.arange(5)).tolist(), [3, 4, 0, 1, 2])
        self.assertEqual(fft.ifftshift(paddle.arange(5)).tolist(), [2, 3, 4, 0, 1])

    def test_bad_arguments_name_the_function(self):
        for bad in {"s": (0, 1)}, {"s": (2,)}, {"axes": (0, 5)}, {"axes": (0,)}, {"norm": "none"}:
            with self.assertRaisesRegex(ValueError, "^ifft2: "):
                fft.ifft2(noise(2, 2), **bad)
        self.assertRaisesRegex(TypeError, "^rfft: ", fft.rfft, noise(2))


class Signals(FourierCase):
    def test_frames_overlap(self):
        frames = signal.frame(paddle.arange(6), 3, 2)
        self.assertEqual(frames.tolist(), [[0, 2], [1, 3], [2, 4]])
        self.assertEqual(signal.overlap_add(frames, 2).tolist(), [0, 1, 4, 3, 4])

    def test_each_column_is_the_transform_of_a_frame(self):
        x, window = noise(40, dtype="float64"), paddle.linspace(1, 2, 8, "float64")
        spectra = signal.stft(x, 8, 3, window=window)
        self.assert_near(spectra[:, 2], fft.rfft(x[2:10] * window))
        self.assert_near(spectra[:, 0], fft.rfft(x[[4, 3, 2, 1, 0, 1, 2, 3]] * window))
        self.assert_near(signal.istft(spectra, 8, 3, window=window, length=40), x)
        with self.assertRaisesRegex(ValueError, "no inverse"):
            signal.istft(spectra, 8, 3, window=window * 0)
