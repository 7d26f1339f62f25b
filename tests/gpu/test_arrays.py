import numpy as np
import pytest
from foreign import Foreign, Taken
from numpy.testing import assert_allclose, assert_array_equal

import sg

SPOTS = "symbol A: (x, y) {} root 0.1; observe A ~ {};"
SAMPLES = np.random.default_rng(0).uniform(0, 9, (3, 7, 10))


def on_gpu(grammar, image=None, **options):
    return grammar.infer(image, device="cuda", **options)


@pytest.mark.parametrize(
    "model",
    [
        "gaussian(on = 6, off = 3, sigma = 1.7{})",
        "poisson(on = 6.5, off = 2{})",
        "logit(gain = -0.7, bias = 2{})",
        "histogram(range = (1, 8), on = (1, 2, 3, 9, 4), off = (5, 4, 3, 2, 1){})",
    ],
)
@pytest.mark.parametrize(("step", "channel"), [("", ", channel = 1"), ("step 1.5", "")])
def test_data_models_run_on_the_device_and_give_the_bits_that_the_cpu_does(model, step, channel, count):
    grammar = sg.compile(SPOTS.format(step, model.format(channel)))
    image = SAMPLES.astype(np.float32)
    image[:, 0, :4] = np.nan, np.inf, 0, 3e38
    before = count("score")
    got = on_gpu(grammar, image, colour=True, channel_axis=0)["A"]
    assert count("score") == before + 1
    # Other evidence for the same bricks sends the data model to the CPU.
    scored_on_cpu = on_gpu(grammar, image, colour=True, channel_axis=0, evidence={"A": np.full(got.shape, np.nan)})
    assert count("score") == before + 1
    assert_array_equal(got, scored_on_cpu["A"])
    assert_allclose(got, grammar.infer(image, colour=True, channel_axis=0)["A"], atol=1e-6)


@pytest.mark.parametrize(
    ("model", "image", "message"),
    [
        ("poisson(on = 6, off = 2)", -SAMPLES[0], "describes counts, but the image holds -"),
        ("logit(channel = 3)", SAMPLES, "it reads channel 3"),
        ("logit()", SAMPLES, "choose one"),
    ],
)
def test_an_unfit_image_is_refused_as_on_the_cpu(model, image, message):
    with pytest.raises(sg.ArgumentError, match=message):
        on_gpu(sg.compile(SPOTS.format("", model)), Foreign(image))


@pytest.mark.parametrize("kind", ["f4", "f8", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "?"])
def test_any_type_and_strides(kind):
    grammar = sg.compile(SPOTS.format("", "logit(gain = 0.3)"))
    base = (SAMPLES.round(1) - (4 if kind[0] in "fi" else 0)).astype(kind)
    for view, options in [
        (lambda array: array[1], {}),
        (lambda array: array[2, ::-2, 1:].T, {}),
        (lambda array: array.transpose(1, 2, 0), {"channel_axis": -1, "colour": True}),
    ]:
        image = Foreign(base, view)
        assert_array_equal(on_gpu(grammar, image, **options)["A"], on_gpu(grammar, view(base), **options)["A"])
        assert image.loans == 0


def test_no_array_crosses_to_or_from_the_host(count):
    engine = sg.compile(SPOTS.format("", "logit()")).engine((200, 300), device="cuda")
    image, out = Foreign(np.ones((200, 300), np.uint8)), Foreign(np.zeros((200, 300), np.float32))
    engine.infer(image)
    before = count("uploaded") + count("downloaded")
    engine.infer(image)
    engine.marginal("A", out=out)
    kept = engine.on_gpu("A")
    assert count("uploaded") + count("downloaded") - before < out.base.nbytes / 4
    assert_allclose(out.numpy(), np.e / (9 + np.e), rtol=1e-5)
    assert_array_equal(kept, out.numpy())


def test_evidence_on_the_device_meets_images_givens_and_questions(curves, images):
    image = images[1]
    ink, along = (125 - image) / 200, np.full(image.shape, 0.3)

    def run(place):
        evidence = {"INK": place(ink), "CURVE": place(along)}
        for options in ({"shape": image.shape}, {"image": place(image)}):
            result = on_gpu(curves, **options, evidence=evidence, given="INK(2..4, 9)", max_sweeps=99, tolerance=0.1)
            yield np.asarray(result.on_gpu("INK"))
            yield result["INK"]
            yield result.ask("INK(5..6, 9)")

    on_host = list(run(np.asarray))
    assert_array_equal(on_host[0], on_host[1])
    for got, right in zip(run(Foreign), on_host, strict=True):
        assert_array_equal(got, right)


def test_other_data_models_get_a_copy(images):
    grammar = sg.compile(SPOTS.format("", "dark()")).with_data_models(dark=lambda scoring: -scoring.image[0] / 99)
    assert_allclose(on_gpu(grammar, Foreign(images[0]))["A"], grammar.infer(images[0])["A"], atol=1e-6)


def test_outputs_of_any_strides(curves, images):
    engine = curves.engine(images[1].shape, device="cuda")
    engine.infer(images[1])
    for read in (engine.marginal, engine.at_least_one):
        right = read("CURVE")
        out = Foreign(np.full((*right.shape[::-1], 2), -1.0), lambda array: array[..., 1].T)
        assert read("CURVE", out=out) is out
        assert_array_equal(out.numpy().T, [np.full(right.shape, -1), right])
    with pytest.raises(sg.ArgumentError, match="float32 or float64"):
        engine.marginal("INK", out=Foreign(np.zeros(images[1].shape, np.int32)))


def test_memory_lasts_as_long_as_its_last_user(count):
    before = count("used")
    engine = sg.compile("symbol KEPT: (x, y) root 0.25;").with_parameters().engine((3, 5), device="cuda")
    evidence = Foreign(np.zeros((3, 5), np.float32))
    engine.infer(evidence={"KEPT": evidence})
    assert evidence.loans == 1
    array = engine.on_gpu("KEPT")
    taken, copy = (Taken(array.__dlpack__(stream=7, max_version=(1, 0), copy=wish)) for wish in (None, True))
    unused = array.__dlpack__()
    engine.infer(evidence={"KEPT": array})
    assert evidence.loans == 0
    del engine, array, evidence, unused
    assert taken.tensor.data != copy.tensor.data
    assert_allclose([taken.numpy(), copy.numpy()], np.full((2, 3, 5), 0.25), rtol=1e-6)
    del taken, copy
    assert count("used") <= before


def test_wrong_places_are_errors(curves, images):
    with pytest.raises(sg.ArgumentError, match="needs device='cuda'"):
        curves.infer(Foreign(images[0]))
    with pytest.raises(sg.ArgumentError, match="float32, float64 or integers"):
        on_gpu(curves, Foreign(images[0].astype(np.float16)))
    with pytest.raises(sg.ArgumentError, match="device='cuda'"):
        curves.infer(images[0]).on_gpu("INK")
    array = on_gpu(curves, shape=(2, 3)).on_gpu("INK")
    assert (array.__dlpack_device__(), array.shape) == ((2, 0), (2, 3))
    assert_array_equal(curves.infer(array)["INK"], curves.infer(np.asarray(array))["INK"])
    with pytest.raises(BufferError):
        array.__dlpack__(dl_device=(1, 0), copy=False)
    with pytest.raises(ValueError, match="stream 0"):
        array.__dlpack__(stream=0)
