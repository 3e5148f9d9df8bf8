"""Transforms and folders, with no host. The numbers are what Paddle 3.3.1 gives."""

import os
import random
import tempfile
import unittest

import numpy as np
import paddle
import sotto
from paddle.vision import datasets, ops
from paddle.vision import transforms as T

PIXELS = (np.arange(9 * 12 * 3) ** 2 % 251).astype("uint8").reshape(9, 12, 3)

# The shape and a weighted sum of each one's result on a tensor.
EXPECTED = {
    "Resize(5)": ((3, 5, 6), -0.7091),
    "Pad((1, 2), 0, 'reflect')": ((3, 13, 14), 4.2086),
    "RandomCrop(12, 1, True)": ((3, 12, 12), -1.3805),
    "RandomResizedCrop(6)": ((3, 6, 6), 0.9117),
    "RandomVerticalFlip(1)": ((3, 9, 12), 6.6164),
    "RandomErasing(1)": ((3, 9, 12), -3.4147),
    "Grayscale(3)": ((3, 9, 12), -1.8505),
    "ColorJitter(0.4, 0.4, 0.4, 0.4)": ((3, 9, 12), -1.9359),
    "RandomRotation(60, 'bilinear', True, (3, 4), 1)": ((3, 15, 16), 3.7673),
    "RandomAffine(20, (0.3, 0.2), (0.7, 1.3), (-9, 9, 5, 20))": ((3, 9, 12), -2.6157),
    "RandomPerspective(1, 0.6, 'bilinear')": ((3, 9, 12), -0.7164),
}


def summary(call):
    random.seed(3)
    np.random.seed(4)
    y = eval(call, vars(T))(T.to_tensor(PIXELS)).numpy()
    return y.shape, float(y.ravel() @ np.sin(np.arange(y.size)))


class Transforms(unittest.TestCase):
    def test_seeded_results_are_paddles(self):
        for call, (shape, total) in EXPECTED.items():
            with self.subTest(call):
                self.assertEqual(summary(call)[0], shape)
                self.assertAlmostEqual(summary(call)[1], total, delta=2e-4)

    def test_a_batch_is_transformed_image_by_image_with_no_break(self):
        def steps(x):
            x = T.adjust_hue(T.adjust_contrast(T.rotate(T.pad(x, 2), 20), 1.5), 0.1)
            return T.normalize(T.hflip(T.center_crop(T.resize(x, 8), 6)), [0.5] * 3, [2.0] * 3)

        images = [T.to_tensor(PIXELS), T.to_tensor(255 - PIXELS)]
        with sotto.record() as events:
            captured = paddle.jit.to_static(steps)(paddle.stack(images))
        sotto.assert_same(captured, paddle.stack([steps(image) for image in images]))
        self.assertEqual(events.breaks, [])

    def test_arrays_need_no_opencv_to_be_cut_flipped_and_scaled(self):
        steps = [T.CenterCrop(2), T.RandomHorizontalFlip(1), T.Transpose(), T.Normalize(1, 2)]
        expected = (PIXELS[4:6, 6:4:-1].transpose(2, 0, 1) - 1.0) / 2
        self.assertEqual(T.Compose(steps)(PIXELS).tolist(), expected.tolist())
        self.assertRaisesRegex(TypeError, "list", T.hflip, [[1]])

    def test_keys_pair_inputs_with_methods_that_share_a_draw(self):
        class Shift(T.BaseTransform):
            def _get_params(self, inputs):
                return len(inputs)

            def _apply_image(self, img):
                return img + self.params

            def _apply_mask(self, mask):
                return mask - self.params

        self.assertEqual(Shift(["image", "mask"])((10, 20, 30)), (13, 17, 30))
        self.assertRaises(NotImplementedError, Shift, ["label"])

    def test_numpy_pads_symmetrically(self):
        self.assertEqual(np.pad([1, 2], (5, 1), "symmetric").tolist(), [1, 1, 2, 2, 1, 1, 2, 2])


class Folders(unittest.TestCase):
    def test_files_are_chosen_by_extension_and_sorted(self):
        with tempfile.TemporaryDirectory() as root:
            for name in "b/2.png", "b/1.JPG", "a/deep/3.png", "a/notes.txt", "4.png":
                os.makedirs(os.path.dirname(f"{root}/{name}"), exist_ok=True)
                with open(f"{root}/{name}", "w") as file:
                    file.write(name[-5])
            classed = datasets.DatasetFolder(root, ops.read_file, transform=lambda x: x.item() - 48)
            self.assertEqual(
                (list(classed), classed.classes), ([(3, 0), (1, 1), (2, 1)], ["a", "b"])
            )
            plain = datasets.ImageFolder(root, os.path.basename, [".png"])
            self.assertEqual(list(plain), [["4.png"], ["3.png"], ["2.png"]])
            self.assertRaises(RuntimeError, datasets.ImageFolder, root, extensions=[".gif"])
