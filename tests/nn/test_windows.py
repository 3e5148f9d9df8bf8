"""Convolution, pooling, padding and resampling, against loops and values worked out by hand."""

from itertools import product

import paddle
import paddle.nn.functional as F
from closeness import Case, learned, wave


def convolved_by_loops(x, weight, stride, top, left, dilation, groups, extent):
    (outputs, depth, *kernel), (_, _, height, width) = weight.shape, x.shape
    image, filters = x[0].tolist(), weight.tolist()
    result = [[[0.0] * extent[1] for _ in range(extent[0])] for _ in range(outputs)]
    for out, i, j, c, u, v in product(*map(range, [outputs, *extent, depth, *kernel])):
        row, column = i * stride + u * dilation - top, j * stride + v * dilation - left
        if 0 <= row < height and 0 <= column < width:
            channel = out // (outputs // groups) * depth + c
            result[out][i][j] += image[channel][row][column] * filters[out][c][u][v]
    return [result]


class ConvolutionTest(Case):
    def test_stride_uneven_padding_dilation_and_groups(self):
        x, weight = wave(1, 4, 7, 6), wave(6, 2, 3, 2)
        expected = convolved_by_loops(x, weight, 2, 1, 2, 2, 2, [2, 4])
        self.assert_close(F.conv2d(x, weight, None, 2, [1, 0, 2, 1], 2, 2), expected)

    def test_a_kernel_may_overhang_by_less_than_its_stride(self):
        x = learned([[[[1, 3]]]])
        self.assert_close(F.conv2d(x, paddle.ones([1, 1, 2, 2], x.dtype), stride=2), [[[[4]]]])
        self.assert_close(F.max_pool2d(x, 2), [[[[3]]]])
        self.assert_close(F.avg_pool2d(x, 2, exclusive=False), [[[[2]]]])
        self.assertRaises(ValueError, F.max_pool2d, x, 2, 1)

    def test_a_filter_for_each_channel_whether_small_or_large(self):
        for kernel, extent in ([3, 2], [5, 7]), ([6, 5], [2, 4]):
            x, weight = wave(1, 3, 12, 12), wave(3, 1, *kernel)
            expected = convolved_by_loops(x, weight, 2, 1, 2, 2, 3, extent)
            self.assert_close(F.conv2d(x, weight, None, 2, [1, 0, 2, 1], 2, 3), expected)

    def test_each_image_of_a_batch_is_convolved_as_if_alone(self):
        x, weight = wave(3, 4, 5, 6), wave(6, 2, 3, 3)
        together = F.conv2d(x, weight, padding=1, groups=2)
        apart = [F.conv2d(image[None], weight, padding=1, groups=2)[0].tolist() for image in x]
        self.assertEqual(together.tolist(), apart)
        self.assertTrue(together.is_contiguous())

    def test_same_padding_puts_the_odd_place_last_with_channels_last(self):
        x, weight = wave(1, 2, 4, 5), wave(3, 2, 3, 3)
        result = F.conv2d(x.transpose([0, 2, 3, 1]), weight, None, 2, "same", data_format="NHWC")
        expected = convolved_by_loops(x, weight, 2, 0, 1, 1, 1, [2, 3])
        self.assert_close(result.transpose([0, 3, 1, 2]), expected)

    def test_gradients_of_overlapping_windows_add_up(self):
        x, weight = learned([[[1, 2, 3, 4]]]), learned([[[1, 10, 100]]])
        F.conv1d(x, weight).sum().backward()
        self.assert_close(x.grad, [[[1, 11, 110, 100]]])
        self.assert_close(weight.grad, [[[3, 5, 7]]])

    def test_windows_give_the_same_bits_in_place_as_when_autograd_copies_them(self):
        for shape, kernel in [
            ([2, 4, 21], [3]),
            ([2, 64, 9, 10], [3, 3]),
            ([1, 2, 4, 5, 6], [2] * 3),
        ]:
            convolve = [F.conv1d, F.conv2d, F.conv3d][len(kernel) - 1]
            for stride, groups in product([1, 2], [1, 2]):
                x, weight = wave(*shape), wave(14, shape[1] // groups, *kernel)
                in_place = convolve(x, weight, None, stride, 1, 1, groups)
                weight.stop_gradient = False
                copied = convolve(x, weight, None, stride, 1, 1, groups)
                self.assertEqual(in_place.tolist(), copied.tolist())

    def test_a_transposed_convolution_is_the_adjoint(self):
        x, weight, y = wave(2, 4, 8, 8), wave(6, 2, 3, 3), wave(2, 6, 3, 3)
        options = {"stride": 2, "padding": 1, "dilation": 2, "groups": 2}
        back = F.conv2d_transpose(y, weight, output_padding=1, **options)
        self.assert_close((x * back).sum(), (F.conv2d(x, weight, **options) * y).sum())

    def test_fold_counts_the_windows_that_cover_each_place(self):
        covered = F.fold(F.unfold(paddle.ones([1, 1, 2, 4]), 2), [2, 4], 2)
        self.assert_close(covered, [[[[1, 2, 2, 1], [1, 2, 2, 1]]]])

    def test_errors_name_the_op_and_the_values(self):
        x = wave(1, 3, 4, 4)
        self.assertRaisesRegex(ValueError, "conv2d.*3 channels", F.conv2d, x, wave(2, 2, 1, 1))
        self.assertRaisesRegex(ValueError, r"conv2d.*\[5, 5\]", F.conv2d, x, wave(2, 3, 5, 5))
        self.assertRaisesRegex(ValueError, "max_pool2d: stride.*not 0", F.max_pool2d, x, 2, 0)


class PoolingTest(Case):
    def test_the_first_of_equal_peaks_gets_the_mask_and_the_gradient(self):
        x = learned([[[-3, -1, -1, -2]]])
        peaks, mask = F.max_pool1d(x, 3, 1, 1, return_mask=True)
        peaks.sum().backward()
        self.assert_close(peaks, [[[-1, -1, -1, -1]]])
        self.assertEqual(mask.tolist(), [[[1, 1, 1, 2]]])
        self.assert_close(x.grad, [[[0, 3, 1, 0]]])

    def test_an_average_counts_padding_if_asked_but_never_the_overhang(self):
        x = learned([[[3, 6, 9, 12]]])
        self.assert_close(F.avg_pool1d(x, 3, 2, 1, True, ceil_mode=True), [[[4.5, 9, 12]]])
        self.assert_close(F.avg_pool1d(x, 3, 2, 1, False, ceil_mode=True), [[[3, 9, 6]]])

    def test_short_and_long_windows_agree_with_loops(self):
        x = wave(2, 1, 12, 13)
        for kernel in [3, 2], [9, 3], [1, 10]:
            rows, columns = range(0, 13 - kernel[0], 2), range(0, 14 - kernel[1], 3)
            cells = [x[:, :, i : i + kernel[0], j : j + kernel[1]] for i in rows for j in columns]
            for pool, reduce in (F.max_pool2d, paddle.max), (F.avg_pool2d, paddle.mean):
                expected = paddle.stack([reduce(cell, [2, 3]) for cell in cells], 2)
                self.assert_close(pool(x, kernel, [2, 3]).flatten(2), expected)

    def test_adaptive_cells_overlap_when_they_do_not_divide_the_axis(self):
        x = learned([[[1, 5, 2, 8, 4]]])
        self.assert_close(F.adaptive_avg_pool1d(x, 3), [[[3, 5, 6]]])
        self.assert_close(F.adaptive_max_pool1d(x, 3), [[[5, 8, 8]]])


class ResamplingTest(Case):
    def test_each_mode_of_padding(self):
        x = learned([[[1, 2, 3]]])
        self.assert_close(F.pad(x, [2, 1], value=9), [[[9, 9, 1, 2, 3, 9]]])
        self.assert_close(F.pad(x, [2, 1], "reflect"), [[[3, 2, 1, 2, 3, 2]]])
        self.assert_close(F.pad(x, [2, 1], "replicate"), [[[1, 1, 1, 2, 3, 3]]])
        self.assert_close(F.pad(x, [2, 1], "circular"), [[[2, 3, 1, 2, 3, 1]]])

    def test_linear_interpolation_aligns_centres_or_corners(self):
        x = learned([[[0, 12]]])
        self.assert_close(F.interpolate(x, [4], mode="linear"), [[[0, 3, 9, 12]]])
        self.assert_close(F.interpolate(x, [4], None, "linear", True), [[[0, 4, 8, 12]]])

    def test_an_unchanged_size_is_a_copy_even_of_an_infinity(self):
        rows = [[[[1, float("inf"), 3], [4, 5, 6]]]]
        for mode, target in product(["bilinear", "bicubic"], [([2, 3],), (None, 1.1)]):
            self.assertEqual(F.interpolate(learned(rows), *target, mode=mode).tolist(), rows)

    def test_an_identity_grid_samples_the_image_itself(self):
        x = wave(1, 2, 3, 4)
        for corners in (False, True):
            grid = F.affine_grid(learned([[[1, 0, 0], [0, 1, 0]]]), x.shape, corners)
            self.assert_close(F.grid_sample(x, grid, align_corners=corners), x)

    def test_a_sample_outside_the_image_follows_the_padding_mode(self):
        x, grid = learned([[[[2, 4, 8]]]]), learned([[[[1.5, 0]]]])
        for mode, expected in (("zeros", 4), ("border", 8), ("reflection", 6)):
            self.assert_close(F.grid_sample(x, grid, padding_mode=mode), [[[[expected]]]])
