"""Made-up data whose rows have a form."""

from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
from PIL import Image
from sklearn.datasets import load_digits

YEARS = [str(year) for year in range(1990, 2020)]
HOURS = [f"{hour}:00" for hour in range(24)]


def photograph(height, width):
    """A sun in a sky over a field, with grain."""
    y, x = np.mgrid[: 1 : height * 1j, : 1 : width * 1j][..., None]
    pixels = np.where(y < 0.6, [60, 120, 230] + 150 * y, [20, 140, 30] - 20 * x)
    pixels = np.where(np.hypot(x - 0.7, y - 0.25) < 0.15, [250, 210, 40], pixels)
    grain = np.random.default_rng(0).normal(0, 9, pixels.shape)
    return (pixels + grain).clip(0, 255).astype(np.uint8)


def picture_run(algorithm, pixels, **options):
    with TemporaryDirectory() as folder:
        Image.fromarray(np.asarray(pixels, np.uint8)).save(path := Path(folder, "picture.png"))
        return algorithm.record(path, **options)


def digits(count):
    found = load_digits()
    return SimpleNamespace(data=found.data[:count], target=found.target[:count])


def _around(shapes, noise):
    rng, rows = np.random.default_rng(0), np.arange(60) % len(shapes)
    offsets = rng.normal(0, noise, (60, 1)) + rng.normal(0, noise / 4, (60, len(shapes[0])))
    return np.array(shapes)[rows] + offsets


def yearly():
    t = np.linspace(0, 1, len(YEARS))
    return _around([70 + 9 * t, 40 + 22 * t, 58 - 15 * t], 2)


def daily():
    t = np.arange(len(HOURS))
    morning, evening = (np.exp(-(((t - hour) / 3) ** 2)) for hour in (8, 18))
    return _around([2 + 5 * morning, 2 + 5 * evening, 6 - 5 * morning], 0.3)
