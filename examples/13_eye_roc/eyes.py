"""usage: eyes.py FACES_FOLDER TRAINING_PHOTOS TEST_PHOTOS. Writes roc.svg and scores.json to the current folder."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import patches
from gaussians import GaussianMixture, normalised, raw
from matplotlib.figure import Figure
from patches import HEIGHT, WIDTH, Floats

COMPONENTS = 8
TILE = 16
GAIN = 0.02  # Keeps the probabilities away from 0 and 1, so that the ratios can be read back from them.


def sgc(command: str) -> None:
    subprocess.run(["sgc", *command.split()], check=True, stdout=subprocess.DEVNULL)


def save_images(folder: str, images: list[Floats]) -> None:
    """Labels an eye in the middle of each, in FOLDER.csv."""
    Path(folder).mkdir(exist_ok=True)
    rows = ["image,symbol,x,y"]
    for index, image in enumerate(images):
        np.save(f"{folder}/{folder}{index}.npy", image)
        rows.append(f"{folder}{index}.npy,EYE,{image.shape[1] // 2},{image.shape[0] // 2}")
    Path(f"{folder}.csv").write_text("\n".join(rows))


def save_row(trial: Floats) -> None:
    """Puts the patches side by side, each centred on a brick."""
    row = np.zeros((2 * TILE, (len(trial) + 1) * TILE), np.float32)
    for index, patch in enumerate(trial, start=1):
        left, top = index * TILE - WIDTH // 2, TILE - HEIGHT // 2
        row[top : top + HEIGHT, left : left + WIDTH] = patch
    np.save("trial.npy", row)


def templates(eyes: str, arguments: str) -> Floats:
    """Learns a model, and returns its log ratio for each patch of the trial."""
    Path("eye.sg").write_text(f"""const grid = 1;
symbol EYE: (x, y) step grid root 0.5;
observe EYE ~ templates(({WIDTH}, {HEIGHT}), {COMPONENTS}, {arguments}, gain = {GAIN}) from "eye.weights";
""")
    sgc(f"learn eye.sg --images {eyes} --images backgrounds --labels {eyes}.csv --iterations 0 -o learned/eye.sg")
    sgc(f"infer learned/eye.sg trial.npy --set grid={TILE} -o found")
    probability = np.load("found/EYE.npy")[1, 1:]
    log_ratios: Floats = np.log(probability / (1 - probability)) / GAIN
    return log_ratios


def roc(eyes: Floats, backgrounds: Floats) -> tuple[Floats, Floats]:
    """The shares of backgrounds and of eyes that reach each threshold."""
    thresholds = np.append(np.unique(np.concatenate([eyes, backgrounds])), np.inf)[::-1]
    false, found = (1 - np.searchsorted(np.sort(some), thresholds) / len(some) for some in (backgrounds, eyes))
    return false, found


def report(models: dict[str, tuple[str, Floats]], eyes: int) -> None:
    figure = Figure(figsize=(8, 5.5))
    axes = figure.add_subplot(xscale="log", xlim=(1e-3, 1), ylim=(0, 1), xlabel="False positives", ylabel="Eyes found")
    scores = {}
    print(f"{'':58}ROC area  Found at 1%")
    for key, (name, log_ratios) in models.items():
        false, found = roc(log_ratios[:eyes], log_ratios[eyes:])
        area = np.diff(false) @ (found[1:] + found[:-1]) / 2
        scores[key] = {"area": round(area, 4), "found": round(found[false <= 0.01][-1], 3)}
        print(f"{name:58}{area:8.4f}{scores[key]['found']:13.3f}")
        if not key.startswith(("masked", "jittered")):
            axes.plot(false, found, "--" if key.startswith("gaussians") else "-", label=f"{name} ({area:.3f})")
    axes.grid(alpha=0.3)
    figure.legend(loc="lower center", ncols=2, fontsize="small", frameon=False)
    figure.subplots_adjust(bottom=0.25, top=0.97)
    figure.savefig("roc.svg")
    Path("scores.json").write_text(json.dumps(scores))


def main(faces: Path, training_photos: int, test_photos: int) -> None:
    random = np.random.default_rng(1)
    eyes = patches.read_eyes(faces, "train", training_photos)
    backgrounds = patches.read_backgrounds(faces.parent / "backgrounds/train", eyes, random)
    test_eyes = [eye.cut() for eye in patches.read_eyes(faces, "test", test_photos)]
    test_backgrounds = patches.read_backgrounds(faces.parent / "backgrounds/test", eyes, random)
    trial = np.concatenate([test_eyes, patches.random_patches(test_backgrounds, 20 * len(test_eyes), random)])
    registered = [eye.cut() for eye in eyes]
    jittered = [eye.cut(patches.MARGIN, tuple(random.uniform(-1, 1, 4))) for eye in eyes]
    inner = slice(patches.MARGIN, -patches.MARGIN)
    save_images("backgrounds", backgrounds)
    save_images("registered", registered)
    save_images("jittered", jittered)
    save_images("cropped", [eye[inner, inner] for eye in jittered])
    save_row(trial)

    on = np.stack(registered)
    off = patches.random_patches(backgrounds, 3 * len(on), random)
    fair = [GaussianMixture(normalised(some), COMPONENTS).log_density(normalised(trial)) for some in (on, off)]
    search = f"shift = {patches.SHIFT}, zoom = {patches.ZOOM}, turn = {patches.TURN}"
    models = {
        "iid": ("i.i.d. null", templates("registered", "iid")),
        "pca": ("PCA templates", templates("registered", "natural, method = pca")),
        "field": ("Gaussian random field", templates("registered", "field")),
        "smooth": ("Smooth natural patches", templates("registered", "smooth")),
        "natural": ("All natural patches", templates("registered", "natural")),
        "gaussians": ("Gaussian mixture", GaussianMixture(raw(on), COMPONENTS).log_density(raw(trial))),
        "gaussians_fair": ("Gaussian mixtures of eyes and background", fair[0] - fair[1]),
        "masked": ("Natural, with a mask of 60% of the pixels", templates("registered", "natural, mask = 0.6")),
        "jittered": ("Natural, jittered examples, mixture over poses", templates("jittered", f"natural, {search}")),
        "jittered_plain": ("Natural, jittered examples, taken as they are", templates("cropped", "natural")),
    }
    report(models, len(test_eyes))
    print(f"Mean ratio on the background, natural null: {np.exp(models['natural'][1][len(test_eyes) :]).mean():.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
