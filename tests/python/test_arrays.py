import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sg

PIXELS = np.arange(12).reshape(3, 4) % 5


@pytest.fixture(scope="module")
def grammar():
    return sg.compile("symbol A: (x, y) root 0.5; observe A ~ logit();")


def logistic(values):
    return 1 / (1 + np.exp(-np.asarray(values, float)))


@pytest.mark.parametrize("dtype", [*"?bBhHiIlLqQefdg", ">f4", ">u2"])
def test_any_real_type(grammar, dtype):
    values = (PIXELS - (2 if np.dtype(dtype).kind in "if" else 0)).astype(dtype)
    assert_allclose(grammar.infer(values)["A"], logistic(values), atol=1e-6)
    assert_allclose(grammar.infer(shape=(3, 4), evidence={"A": values})["A"], logistic(values), atol=1e-6)


def unaligned(values):
    records = np.zeros(values.shape, [("pad", "u1"), ("value", "f4")])
    records["value"] = values
    return records["value"]


@pytest.mark.parametrize(
    "values",
    [PIXELS.T, PIXELS[::-1, ::-2], np.broadcast_to(PIXELS[1], (3, 4)), unaligned(PIXELS), PIXELS.tolist()],
)
def test_any_strides(grammar, values):
    assert_allclose(grammar.infer(values)["A"], logistic(values), atol=1e-6)


def test_inputs_are_read_in_place(grammar):
    values = np.zeros((3, 4), np.float32)
    engine = grammar.engine(values.shape)
    engine.infer(evidence={"A": values})
    assert np.shares_memory(*engine._evidence.values(), values)
    assert_array_equal(values, 0)


def test_masked_samples_are_missing(grammar):
    assert_allclose(grammar.infer(np.ma.array([[3, 3]], mask=[[0, 1]]))["A"], logistic([[3, 0]]), atol=1e-6)


def test_channels(grammar):
    picture = np.random.default_rng(0).normal(size=(6, 5, 3))
    second = sg.compile("symbol A: (x, y) root 0.5; observe A ~ logit(channel = 1);")
    assert_allclose(second.infer(picture, channel_axis=-1)["A"], logistic(picture[..., 1]), atol=1e-6)
    assert_allclose(second.infer(picture.transpose(2, 0, 1))["A"], logistic(picture[..., 1]), atol=1e-6)
    brightness = picture @ [0.299, 0.587, 0.114]
    assert_allclose(grammar.infer(picture, channel_axis=-1, colour=True)["A"], logistic(brightness), atol=1e-6)
    with pytest.raises(sg.ArgumentError, match="channel_axis=-1"):
        second.infer(picture)


@pytest.mark.parametrize("values", ["photo.png", np.zeros((3, 4), complex), [[None]]])
def test_other_types_are_refused(grammar, values):
    with pytest.raises(TypeError, match="the image must be an array of real numbers"):
        grammar.infer(values)
