"""Images as people save them, through the commands."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from conftest import read_json, sgc
from PIL import Image

GREYS = np.random.default_rng(0).integers(0, 256, (37, 50), np.uint8)
COLOURS = np.dstack([GREYS, GREYS[::-1], GREYS[:, ::-1]])


def read_by_sgc(name, channel=None, top=255):
    """The values that a data model sees, recovered from the marginals of lone bricks."""
    which = "" if channel is None else f"channel = {channel}, "
    Path("lone.sg").write_text(f"symbol A: (x, y) root 0.5; observe A ~ logit({which}gain = 1 / {top});")
    sgc(f"infer lone.sg {name} -o out")
    on = np.load("out/A.npy").astype(float)
    return np.log(on / (1 - on)) * top


def save_tiled_tiff(name, image, order="<", separate=False):
    """In tiles of 16×16, from [y, x, channel], with a thumbnail as its second page."""
    data = bytearray(b"II*\0...." if order == "<" else b"MM\0*....")
    link = 4
    for page, reduced in ((image, 0), (image[::4, ::4], 1)):
        height, width, channels = page.shape
        padded = np.pad(page, ((0, -height % 16), (0, -width % 16), (0, 0))).astype(page.dtype.newbyteorder(order))
        offsets, counts = [], []
        for layer in np.split(padded, channels if separate else 1, axis=2):
            for y in range(0, height, 16):
                for x in range(0, width, 16):
                    offsets.append(len(data))
                    data += zlib.compress(layer[y : y + 16, x : x + 16].tobytes())
                    counts.append(len(data) - offsets[-1])
        tags = {254: [reduced], 256: [width], 257: [height], 258: [8 * page.itemsize] * channels, 259: [8]}
        tags |= {262: [2 if channels == 3 else 1], 277: [channels], 284: [1 + separate], 322: [16], 323: [16]}
        tags |= {324: offsets, 325: counts, 339: [" uif".index(page.dtype.kind)] * channels}
        entries = b""
        for tag, values in tags.items():
            entries += struct.pack(order + "HHII", tag, 4, len(values), values[0] if len(values) == 1 else len(data))
            data += struct.pack(f"{order}{len(values)}I", *values)
        data[link : link + 4] = struct.pack(order + "I", len(data))
        data += struct.pack(order + "H", len(tags)) + entries + bytes(4)
        link = len(data) - 4
    Path(name).write_bytes(data)


@pytest.mark.parametrize("extension", ["png", "TIF"])
@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA"])
def test_every_mode_gives_its_brightness(mode, extension):
    image = Image.fromarray(COLOURS).convert(mode)
    image.save(f"a.{extension}")
    expected = np.asarray(image.convert("RGB")) @ [0.299, 0.587, 0.114]
    np.testing.assert_allclose(read_by_sgc(f"a.{extension}"), expected, atol=0.01)


@pytest.mark.parametrize(
    ("kind", "channels", "order", "separate"),
    [("u1", 3, "<", False), ("u2", 3, ">", True), ("i4", 6, ">", False), ("f2", 1, "<", False), ("f8", 2, ">", True)],
)
def test_tiled_tiffs(kind, channels, order, separate):
    image = np.dstack([COLOURS, COLOURS // 2])[..., :channels].astype(kind)
    save_tiled_tiff("a.tif", image, order, separate)
    np.testing.assert_allclose(read_by_sgc("a.tif", channels - 1), image[..., -1], atol=0.01)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_tiff_is_turned_upright(orientation):
    flipped = [GREYS, GREYS[:, ::-1], GREYS[::-1, ::-1], GREYS[::-1]]
    upright = [*flipped, GREYS.T, np.rot90(GREYS, -1), GREYS[::-1, ::-1].T, np.rot90(GREYS)][orientation - 1]
    Image.fromarray(GREYS).convert("P" if orientation % 2 == 0 else "L").save("a.tif", tiffinfo={274: orientation})
    np.testing.assert_allclose(read_by_sgc("a.tif"), upright, atol=0.01)


def test_a_jpeg_with_a_hole_is_refused():
    Image.fromarray(COLOURS).save("a.jpg", quality=95)
    whole = Path("a.jpg").read_bytes()
    Path("a.jpg").write_bytes(whole[:1000] + whole[1600:])
    assert "damaged" in sgc("infer std.curves a.jpg -o out", status=1)


def test_values_that_do_not_suit_the_model_get_a_warning():
    Image.fromarray(GREYS).save("bytes.png")
    Image.fromarray(GREYS.astype(np.uint16) * 257).save("words.png")
    np.save("unit.npy", GREYS / 255)
    assert "warning" not in sgc("infer std.curves bytes.png -o out").replace("warning: bytes did not converge", "")
    for name in ("words.png", "unit.npy"):
        assert f"warning: {name}: its values run from" in sgc(f"infer std.curves {name} --max-sweeps 4 -o out")


@pytest.mark.parametrize("grammar", ["std.curves", "std.faces"])
def test_odd_samples_give_numbers(grammar):
    Path("in").mkdir()
    np.save("in/one.npy", [[7]])
    np.save("in/missing.npy", np.full((9, 9), np.nan))
    np.save("in/mixed.npy", np.where(GREYS < 9, [np.nan, np.inf, -np.inf, 1e300, -1e300] * 10, GREYS))
    sgc(f"infer {grammar} in --max-sweeps 20 -o out")
    for path in Path("out").rglob("*.np[yz]"):
        loaded = np.load(path)
        for values in [loaded] if path.suffix == ".npy" else loaded.values():
            assert ((values >= 0) & (values <= 1)).all(), path
    for path in Path("out").rglob("summary.json"):
        assert np.isfinite(read_json(path)["log_evidence"]), path


@pytest.mark.parametrize(("command", "result"), [("eval", "out/scores.json"), ("learn", "out.sg")])
def test_a_dataset_goes_on_without_its_bad_images(command, result):
    Path("g.sg").write_text("symbol A: (x, y) root 0.1; observe A ~ poisson(on = 9, off = 2);")
    sgc("sample g.sg --size 20x20 --count 6 -o s")
    Path("s/images/0000.npy").write_bytes(b"\x93NUMPY")
    np.save("s/images/0001.npy", np.full((20, 20), -1))
    Path("s/masks/A/0002.png").unlink()
    Path("s/images/Thumbs.db").write_text("")
    said = sgc(f"{command} g.sg --images s/images --mask A=s/masks/A -o {Path(result).parts[0]}", status=1)
    for part in ("0000.npy: it ends", "0001.npy: `observe A", "0002.npy has no mask", "3 of 6 images"):
        assert part in said
    assert Path(result).exists()
