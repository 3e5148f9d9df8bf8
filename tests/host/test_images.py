"""`paddle.vision` on Pillow and OpenCV. The numbers are what Paddle 3.3.1 gives."""

import importlib.util
import os
import random
import tempfile
import unittest

import numpy as np
from paddle import vision
from paddle.vision import transforms as T

PIXELS = (np.arange(9 * 12 * 3) ** 2 % 251).astype("uint8").reshape(9, 12, 3)

# A weighted sum of each one's result, on an array and on one of Pillow's images.
EXPECTED = {
    "Resize(5)": (31795, 32084),
    "Pad((1, 2), 0, 'reflect')": (184297, 184297),
    "RandomCrop(12, 1, True)": (105951, 105951),
    "RandomResizedCrop(6)": (36769, 36769),
    "RandomVerticalFlip(1)": (114463, 114463),
    "RandomErasing(1)": (73028, 73028),
    "Grayscale(3)": (116820, 116820),
    "ColorJitter(0.4, 0.4, 0.4, 0.4)": (101451, 121768),
    "RandomRotation(60, 'bilinear', True, (3, 4), 1)": (112079, 112380),
    "RandomAffine(20, (0.3, 0.2), (0.7, 1.3), (-9, 9, 5, 20))": (98369, 111028),
}


def summary(call):
    from PIL import Image

    sums = []
    for image in PIXELS, Image.fromarray(PIXELS):
        random.seed(3)
        np.random.seed(4)
        y = np.asarray(eval(call, vars(T))(image)).ravel()
        sums.append(int(y @ (np.arange(y.size) % 7)))
    return tuple(sums)


@unittest.skipUnless(all(map(importlib.util.find_spec, ["PIL", "cv2"])), "see requirements.txt")
class Images(unittest.TestCase):
    def test_seeded_results_are_paddles(self):
        self.assertEqual({call: summary(call) for call in EXPECTED}, EXPECTED)

    def test_both_back_ends_load_the_same_pixels(self):
        from PIL import Image

        self.addCleanup(vision.set_image_backend, "pil")
        with tempfile.TemporaryDirectory() as root:
            os.mkdir(f"{root}/cat")
            Image.fromarray(PIXELS).save(f"{root}/cat/1.png")
            Image.fromarray(PIXELS).save(f"{root}/1.jpg")
            for backend in "pil", "cv2":
                vision.set_image_backend(backend)
                image, _ = vision.DatasetFolder(root, transform=T.ToTensor())[0]
                self.assertEqual(image.tolist(), T.to_tensor(PIXELS).tolist())
            self.assertEqual(
                vision.image_load(f"{root}/cat/1.png").tolist(), PIXELS[..., ::-1].tolist()
            )
            decoded = vision.ops.decode_jpeg(vision.ops.read_file(f"{root}/1.jpg"))
            expected = T.Transpose()(vision.image_load(f"{root}/1.jpg", "pil"))
            self.assertEqual(decoded.tolist(), expected.tolist())
