import numpy as np
import pytest
from numpy.testing import assert_allclose

import sg


def test_masks_give_the_root_and_the_data_model():
    source = "symbol A: (x, y) root {}; // Spots.\nobserve A ~ gaussian(on = {}, off = {}, sigma = {});"
    sample = sg.compile(source.format(0.1, 10, 0, 1)).sample((60, 80))
    mask = np.zeros((60, 80), bool)
    for spot in sample.objects:
        mask[int(spot.y), int(spot.x)] = True
    learned = sg.learn(sg.compile(source.format(0.3, 5, 2, 3)), [sg.Example(sample.image, masks={"A": mask})])
    assert learned.converged
    assert learned.numbers[0].before == 0.3
    assert_allclose([number.after for number in learned.numbers], [mask.mean(), 10, 0, 1], atol=0.1)
    (text,) = learned.sources.values()
    assert "// Spots." in text
    for grammar in (learned.grammar, sg.compile(text)):
        assert_allclose(grammar.infer(shape=(2, 2))["A"], mask.mean(), rtol=0.01)


def test_bare_images_raise_the_evidence(curves):
    images = [curves.sample((60, 80), seed=seed).image for seed in range(3)]
    history = sg.learn(curves, images, max_iterations=3).history
    assert history[-1].log_evidence > history[0].log_evidence


def test_labels_with_named_attributes():
    grammar = sg.compile(
        "param hats = 0.5; param caps = 0.5; symbol A: (x, k: {hat, cap}) root hats * (k == hat) + caps * (k == cap);"
    )
    labels = [sg.Label("A", x, attributes={"k": kind}) for x, kind in enumerate(["hat", "cap", "cap", "cap"])]
    learned = sg.learn(grammar, [sg.Example(shape=100, labels=labels)], complete_labels=True)
    assert dict(learned.grammar.parameters) == pytest.approx({"hats": 0.01, "caps": 0.03}, rel=0.1)
    for label, message in [
        (sg.Label("A"), "needs a position"),
        (sg.Label("A", 200), "outside"),
        (sg.Label("A", 1, attributes={"k": "fez"}), "it has hat, cap"),
    ]:
        with pytest.raises(sg.ArgumentError, match=message):
            sg.learn(grammar, [sg.Example(shape=100, labels=[label])])


def test_progress_cancels(curves, image):
    with pytest.raises(sg.CancelledError):
        sg.learn(curves, [image], progress=lambda status, history: len(history) < 1)
