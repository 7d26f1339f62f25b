"""Adds context to a keypoint detector's heatmaps: a face makes its faint parts likely, and lone peaks unlikely.

Without a file it makes up heatmaps in which one eye is fainter than three false alarms.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import sg

Heatmaps = NDArray[np.float32]

PARTS = ("EYE", "NOSE", "MOUTH")
# The detector's false alarms are in the grammar too: they are the parts that root themselves.
GRAMMAR = """
param width = 80;   // Of a face, in pixels.
const stride = 4;

pose Cell = (x, y) step stride;
symbol FACE: Cell root 1e-4;
symbol EYE, NOSE, MOUTH: Cell root 1e-5;

FACE -> <EYE   at normal((-0.23 * width, -0.24 * width), 0.04 * width) keep 0.98,
         EYE   at normal(( 0.23 * width, -0.24 * width), 0.04 * width) keep 0.98,
         NOSE  at normal((0, 0.04 * width), 0.04 * width) keep 0.98,
         MOUTH at normal((0, 0.28 * width), 0.04 * width) keep 0.9>;
"""


def made_up_heatmaps(prior: float) -> Heatmaps:
    heatmaps = np.random.default_rng(1).uniform(0, 0.2 * prior, (len(PARTS), 48, 64)).astype(np.float32)
    face = [("EYE", 25, 19, 0.9), ("EYE", 35, 19, 0.2), ("NOSE", 30, 25, 0.8), ("MOUTH", 30, 30, 0.8)]
    false_alarms = [("EYE", 8, 38, 0.6), ("EYE", 54, 8, 0.5), ("MOUTH", 52, 36, 0.6)]
    for part, column, row, score in face + false_alarms:
        heatmaps[PARTS.index(part), row, column] = score
    return heatmaps


def log_odds(probability: Heatmaps) -> Heatmaps:
    """Clipped, because exactly 0 or 1 would overrule any context."""
    clipped = probability.clip(1e-6, 1 - 1e-6)
    return np.asarray(np.log(clipped / (1 - clipped)))


def save_picture(before: Heatmaps, after: Heatmaps, path: Path) -> None:
    """Side by side, with eyes in red, noses in green and mouths in blue."""
    line = np.ones_like(before[:, :, :1])
    pixels = np.sqrt(np.concatenate([before, line, after], axis=2)).transpose(1, 2, 0)
    Image.fromarray((255 * pixels).astype(np.uint8).repeat(8, axis=0).repeat(8, axis=1)).save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("heatmaps", nargs="?", type=Path, help=".npy of probabilities: [eye|nose|mouth, y, x]")
    parser.add_argument("--stride", type=float, default=4, help="pixels between the heatmaps' cells")
    parser.add_argument("--width", type=float, default=80, help="a face's width in pixels")
    parser.add_argument("--prior", type=float, default=1e-3, help="the share of cells that were on in training")
    parser.add_argument("-o", "--output", type=Path, default=Path("out/context"))
    options = parser.parse_args()

    before = np.load(options.heatmaps).astype(np.float32) if options.heatmaps else made_up_heatmaps(options.prior)
    if before.ndim != 3 or len(before) != len(PARTS) or before.min() < 0 or before.max() > 1:
        parser.error(f"the heatmaps must be probabilities with the shape [{len(PARTS)}, y, x]")

    # A detector's probability includes its prior. Without that it is a likelihood ratio.
    log_ratios = log_odds(before) - log_odds(np.array(options.prior))
    grammar = sg.compile(GRAMMAR).with_parameters(width=options.width, stride=options.stride)
    result = grammar.infer(
        shape=before.shape[1:], spacing=options.stride, evidence=dict(zip(PARTS, log_ratios, strict=True))
    )
    after = np.stack([result[part] for part in PARTS])

    print("part       x     y  detector  in context")
    for index, row, column in np.argwhere((before > 0.1) | (after > 0.1)):
        x, y, at = column * options.stride, row * options.stride, (index, row, column)
        print(f"{PARTS[index]:6}{x:6.0f}{y:6.0f}{before[at]:10.2f}{after[at]:12.2f}")
    options.output.mkdir(parents=True, exist_ok=True)
    np.save(options.output / "heatmaps.npy", after)
    save_picture(before, after, options.output / "before-after.png")
    print(f"Wrote heatmaps.npy and before-after.png to {options.output}")


if __name__ == "__main__":
    main()
