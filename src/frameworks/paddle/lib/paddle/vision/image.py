"""Reading image files, with the host's Pillow or OpenCV."""

from __future__ import annotations

import _tensor

from paddle._api import Any, Name, Tensor

_image_backend = "pil"


def _checked(backend: str) -> str:
    if backend not in ("pil", "cv2", "tensor"):
        raise ValueError(f"an image back end is 'pil', 'cv2' or 'tensor', not {backend!r}")
    return backend


def set_image_backend(backend: str) -> None:
    global _image_backend
    _image_backend = _checked(backend)


def get_image_backend() -> str:
    return _image_backend


def image_load(path: Any, backend: str | None = None) -> Any:
    """As in Paddle, the back end "tensor" gives None."""
    backend = _checked(_image_backend if backend is None else backend)
    if backend == "pil":
        from PIL import Image

        return Image.open(path)
    if backend == "cv2":
        import cv2

        return cv2.imread(path)
    return None


def read_file(filename: str, name: Name = None) -> Tensor:
    with open(filename, "rb") as file:
        return _tensor.from_bytes(file.read(), "uint8")


def decode_jpeg(x: Tensor, mode: str = "unchanged", name: Name = None) -> Tensor:
    """Channels first. Paddle has it only on a GPU."""
    import io

    from PIL import Image

    if mode not in ("unchanged", "gray", "rgb"):
        raise ValueError(f"decode_jpeg: mode must be 'unchanged', 'gray' or 'rgb', not {mode!r}")
    image = Image.open(io.BytesIO(_tensor.to_bytes(x)), formats=["JPEG"])
    is_gray = mode == "gray" or (mode == "unchanged" and image.mode == "L")
    pixels = _tensor.from_bytes(image.convert("L" if is_gray else "RGB").tobytes(), "uint8")
    return _tensor.cast(pixels.reshape([image.height, image.width, -1]).transpose([2, 0, 1]))
