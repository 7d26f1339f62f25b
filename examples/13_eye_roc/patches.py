"""Cuts eyes and pieces of background out of photos, all at one size."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

Floats = NDArray[np.float32]

WIDTH, HEIGHT = 15, 11
PIXELS_A_FACE = 32
# A jittered label is off by up to this many pixels, this factor and this many degrees.
SHIFT, ZOOM, TURN = 2, 1.15, 10
MARGIN = 4


@dataclass
class Eye:
    surroundings: Image.Image  # With the eye in the middle, and mirrored if it is a right one.
    pixel: float

    def cut(self, margin: int = 0, jitter: tuple[float, ...] = (0, 0, 0, 0)) -> Floats:
        """Each part of the jitter is from -1 to 1."""
        middle = self.surroundings.width / 2
        x, y = (middle + SHIFT * self.pixel * share for share in jitter[:2])
        pixel = self.pixel * ZOOM ** jitter[2]
        turned = self.surroundings.rotate(TURN * jitter[3], Image.BICUBIC, center=(x, y))
        width, height = WIDTH + 2 * margin, HEIGHT + 2 * margin
        box = (x - width * pixel / 2, y - height * pixel / 2, x + width * pixel / 2, y + height * pixel / 2)
        return np.asarray(turned.resize((width, height), Image.BILINEAR, box))


def read_eyes(faces: Path, part: str, most_photos: int) -> list[Eye]:
    photos: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    with (faces / f"{part}.csv").open(newline="") as table:
        for row in csv.DictReader(table):
            photos[row["image"]][row["symbol"]] = row
    eyes = []
    for name, labels in list(photos.items())[:most_photos]:
        photo = Image.open(faces / part / name).convert("F")
        pixel = float(labels["FACE"]["width"]) / PIXELS_A_FACE
        side = round(2.4 * WIDTH * pixel)
        for symbol in ("LEFT_EYE", "RIGHT_EYE"):
            left, top = (float(labels[symbol][axis]) + 0.5 - side / 2 for axis in "xy")
            square = photo.transform((side, side), Image.EXTENT, (left, top, left + side, top + side), Image.BICUBIC)
            eyes.append(Eye(square if symbol == "LEFT_EYE" else ImageOps.mirror(square), pixel))
    return eyes


def read_backgrounds(folder: Path, eyes: list[Eye], random: np.random.Generator) -> list[Floats]:
    """Each photo is reduced as much as one of the eyes."""
    reduced = []
    for path in sorted(folder.iterdir()):
        photo = Image.open(path).convert("F")
        pixel = eyes[random.integers(len(eyes))].pixel
        reduced.append(np.asarray(photo.resize([round(side / pixel) for side in photo.size], Image.BILINEAR)))
    return reduced


def random_patches(photos: list[Floats], count: int, random: np.random.Generator) -> Floats:
    patches = []
    for index in random.integers(len(photos), size=count):
        y, x = random.integers(np.subtract(photos[index].shape, (HEIGHT - 1, WIDTH - 1)))
        patches.append(photos[index][y : y + HEIGHT, x : x + WIDTH])
    return np.stack(patches)
