"""Annotations, photos and an engine for the tests of `sgc turing`."""

import json
import random
from pathlib import Path

from conftest import sgc

MARKUP = "<img src=x onerror='document.title=1'>\"&amp;"
VOCABULARY = {
    "format": "sg-turing-vocabulary",
    "version": 1,
    "types": [{"name": MARKUP, "labels": "person"}],
    "attributes": [{"name": "<b>tall", "labels": "tall"}],
    "relationships": [{"name": "near", "symmetric": True}],
}


def write_scenes(name, count):
    draw = random.Random(name)
    lines = []
    for index in range(count):
        corners = [(draw.uniform(0, 140), draw.uniform(0, 80)) for _ in range(draw.randrange(6))]
        objects = [{"class": "person", "box": [x, y, x + 20, y + 40], "tall": draw.random() < 0.5} for x, y in corners]
        relations = [[a, "near", b] for a in range(len(corners)) for b in range(a) if draw.random() < 0.5]
        scene = {"image": f"{name}{index}", "width": 160, "height": 120, "objects": objects, "relations": relations}
        lines.append(json.dumps(scene))
    Path(f"{name}.jsonl").write_text("\n".join(lines))


def train():
    Path("vocabulary").write_text(json.dumps(VOCABULARY))
    write_scenes("train", 2000)
    sgc("turing", "train", "vocabulary", "--annotations", "train.jsonl", "-o", "engine")


def write_photo(name, colour=(200, 120, 40)):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(b"P6 160 120 255\n" + bytes(colour) * (160 * 120))


def load(name):
    return json.loads(Path(name).read_text())
