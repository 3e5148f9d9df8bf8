"""A tiny data set: eight pictures of a bar on noise, labelled as each repository wants."""

import json
import random
import struct
import zlib
from pathlib import Path

SIZE, COUNT, CLASSES = 96, 8, 4


def png(rows: list[bytes], is_grey: bool) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = struct.pack(">IIBBBBB", SIZE, SIZE, 8, 0 if is_grey else 2, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + pixels) + chunk(b"IEND")


def write(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    draw = random.Random(0)
    lists: dict[str, list[str]] = {"classes": [], "words": [], "outlines": [], "masks": []}
    images, boxes = [], []
    for at in range(COUNT):
        left, top, width, height = 6 + 3 * at, 50 - 5 * at, 60 - 2 * at, 22 + at
        right, bottom, kind = left + width, top + height, at % CLASSES
        mask = [
            bytes(left <= x < right and top <= y < bottom for x in range(SIZE)) for y in range(SIZE)
        ]
        colours = (0, 0, 0), (190, 60 * kind, 180 - 60 * kind)
        rows = [bytes(c + draw.randrange(64) for on in row for c in colours[on]) for row in mask]
        name, word = f"{at}.png", "".join(draw.choices("abc123", k=2 + kind))
        (folder / name).write_bytes(png(rows, False))
        (folder / f"mask{name}").write_bytes(png(mask, True))
        points = [[left, top], [right, top], [right, bottom], [left, bottom]]
        lists["classes"].append(f"{name} {kind}")
        lists["words"].append(f"{name}\t{word}")
        lists["outlines"].append(
            f"{name}\t{json.dumps([{'transcription': word, 'points': points}])}"
        )
        lists["masks"].append(f"{name} mask{name}")
        images.append({"id": at, "file_name": name, "width": SIZE, "height": SIZE})
        box = {"bbox": [left, top, width, height], "area": width * height, "iscrowd": 0}
        boxes.append({"id": at + 1, "image_id": at, "category_id": kind + 1, **box})
    for name, lines in lists.items():
        (folder / f"{name}.txt").write_text("\n".join(lines) + "\n")
    kinds = [{"id": kind + 1, "name": f"bar{kind}"} for kind in range(CLASSES)]
    coco = {"info": {}, "images": images, "annotations": boxes, "categories": kinds}
    (folder / "boxes.json").write_text(json.dumps(coco))
