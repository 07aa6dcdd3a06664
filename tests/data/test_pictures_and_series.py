"""Pictures as data, --glyphs, and columns that are a series."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import load_digits

import clusterreel as cr
from clusterreel.data.forms import Curves, Glyphs, Photo
from clusterreel.errors import InputError, OptionError

RNG = np.random.default_rng(0)
COLORS = RNG.integers(0, 256, (6, 3), np.uint8)
INDICES = RNG.integers(0, 6, (5, 7), np.uint8)
RGB, GREY = COLORS[INDICES], RNG.integers(0, 256, (5, 7), np.uint8)
DIGITS = load_digits()
WALKS = RNG.normal(size=(40, 120)).cumsum(axis=1)


@pytest.fixture
def loaded(tmp_path):
    def load(image, kind="png", **how):
        image.save(path := tmp_path / "picture", kind, **how)
        return cr.load(path)

    return load


def paletted():
    image = Image.fromarray(INDICES)
    image.putpalette(COLORS.tobytes())
    return image


@pytest.mark.parametrize(
    ("image", "expected"),
    [
        (Image.fromarray(RGB), RGB),
        (Image.fromarray(RGB).convert("RGBA"), RGB),
        (paletted(), RGB),
        (Image.fromarray(GREY), GREY),
        (Image.fromarray(GREY).convert("RGB"), GREY),
        (Image.fromarray(GREY).convert("LA"), GREY),
        (Image.fromarray(GREY.astype(np.uint16) * 257), GREY),
        (Image.fromarray(GREY > 99), 255 * (GREY > 99)),
    ],
)
def test_a_png_has_a_row_for_each_pixel_however_it_was_saved(loaded, image, expected):
    data = loaded(image)
    assert data.form == Photo(7, 5)
    assert np.array_equal(data.values, expected.reshape(35, -1))
    assert data.columns == (("red", "green", "blue") if expected.ndim == 3 else ("grey",))


@pytest.mark.parametrize("mode", ["RGB", "CMYK"])
def test_a_jpeg_is_turned_as_its_camera_says(loaded, mode):
    pixels = np.kron(RGB, np.ones((16, 16, 1), np.uint8))
    (exif := Image.Exif())[0x0112] = 6  # a quarter turn clockwise
    image = Image.fromarray(pixels).convert(mode)
    data = loaded(image, "jpeg", exif=exif, quality=100, subsampling=0)
    assert data.form == Photo(80, 112)
    assert np.abs(data.values - np.rot90(pixels, -1).reshape(-1, 3)).max() <= 3


def test_transparent_pixels_are_left_out(loaded):
    rgba = Image.fromarray(np.dstack([RGB, 9 * (INDICES != 2)]).astype(np.uint8))
    for data in (loaded(rgba), loaded(paletted(), transparency=2)):
        assert np.array_equal(data.used, INDICES.ravel() != 2)
        assert np.array_equal(data.values, RGB[INDICES != 2])
        assert f"Left out {data.skipped} transparent pixels." in map(str, data.notes)
    with pytest.raises(InputError, match="transparent"):
        loaded(Image.new("RGBA", (3, 3)))


def test_a_huge_picture_is_refused_by_its_header_and_a_cut_one_as_damaged(tmp_path):
    Image.fromarray(RNG.integers(0, 256, (40, 40), np.uint8)).save(path := tmp_path / "a.png")
    raw = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + raw[24:29]
    path.write_bytes(raw[:12] + header + struct.pack(">I", zlib.crc32(header)) + raw[33:])
    with pytest.raises(InputError, match="60,000 by 60,000 pixels; the limit is 50,000,000"):
        cr.load(path)
    for length in (10, 40, 900):
        path.write_bytes(raw[:length])
        with pytest.raises(InputError, match="PNG file is damaged"):
            cr.load(path)


def test_another_kind_of_picture_is_named(loaded):
    with pytest.raises(InputError, match="PNG or JPEG"):
        loaded(Image.fromarray(RGB), "webp")


def test_glyphs_keep_every_pixel_and_leave_out_an_id_and_a_class():
    pixels = DIGITS.data[:60].copy()
    pixels[:, 9], pixels[::9, 20] = np.arange(60), 999  # look like a counter and a code
    table = {"id": np.arange(60), **{f"p{i}": p for i, p in enumerate(pixels.T)}}
    data = cr.load(table | {"label": DIGITS.target[:60]}, glyphs="8x8")
    assert data.form == Glyphs(8, 8)
    assert np.array_equal(data.values, pixels)


@pytest.mark.parametrize(
    ("size", "message"),
    [("7x8", "7x8, which needs 56 columns"), ("9x9", "64 columns"), ("8", "such as 8x8")],
)
def test_a_size_that_does_not_fit_is_refused(size, message):
    with pytest.raises(OptionError, match=message) as refusal:
        cr.load(DIGITS.data[:20], glyphs=size)
    assert "glyphs" in str(refusal.value)


def form_of(headers, values=WALKS):
    return cr.load(dict(zip(headers, values.T, strict=False))).form


@pytest.mark.parametrize(
    ("headers", "first"),
    [
        ([str(year) for year in range(1960, 2020)], "1960"),
        ([f"gdp_{year}" for year in range(1952, 2008, 5)], "1952"),
        ([f"{year} [YR{year}]" for year in range(1990, 2020)], "1990"),
        ([f"h{hour:02}" for hour in range(24)], "h00"),
        ([f"{hour:02}:30" for hour in range(24)], "00:30"),
        ([f"{nm} nm" for nm in range(700, 400, -10)], "700 nm"),
        ([f"X{nm}" for nm in range(900, 1100, 2)], "900"),
        ([f"2020-{month:02}" for month in range(1, 13)], "2020-01"),
        (["July", "Aug", "Sept", "Oct", "Nov", "Dec", "January", "Feb"], "Jul"),
    ],
)
def test_a_series_is_told_by_its_headers_and_values(headers, first):
    assert isinstance(form := form_of(headers), Curves)
    assert form.labels[0] == first
    assert form_of(headers, RNG.normal(size=(40, 120))) is None


@pytest.mark.parametrize("pattern", ["Q{}", "V{}", "X{}", "PC{}", "pixel{}", "dim_{}", "{}"])
def test_columns_that_are_only_numbered_are_no_series(pattern):
    assert form_of([pattern.format(i + 1) for i in range(120)]) is None


def test_neither_are_few_columns_or_digits():
    assert form_of([str(year) for year in range(2000, 2005)]) is None
    assert form_of([str(i) for i in range(64)], DIGITS.data) is None
    assert cr.load(WALKS).form is None
