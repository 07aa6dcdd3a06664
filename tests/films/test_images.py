"""The flagships against stored pictures. Set UPDATE_IMAGES=1 to store them anew, then look."""

import os
from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest
from films.support import film_of

from clusterreel.algorithms.core.loading import find_algorithm

STORED = Path(__file__).parent / "images"
DIFFS = Path(__file__).parents[2] / "outputs" / "image-diffs"


@pytest.mark.parametrize(
    ("name", "theme"), [("kmeans", "dark"), ("ckmeans", "light"), ("spectral", "dark")]
)
def test_the_middle_chapter_looks_as_it_did(name, theme):
    kind = find_algorithm(name)
    run = kind(**kind.flagship.options).record(kind.flagship.data)
    film = film_of(run, size=(640, 360), theme=theme)
    drawn = film.frame(list(film.timeline.stills.values())[2].frame)
    if os.environ.get("UPDATE_IMAGES"):
        STORED.mkdir(exist_ok=True)
        iio.imwrite(STORED / f"{name}.png", drawn)
    stored = iio.imread(STORED / f"{name}.png")
    difference = np.abs(drawn.astype(int) - stored).astype(np.uint8)
    # Versions of cairo may shade an edge a little differently.
    if (changed := int((difference.max(axis=2) > 40).sum())) > 20:
        DIFFS.mkdir(parents=True, exist_ok=True)
        iio.imwrite(DIFFS / f"{name}.png", np.hstack([stored, drawn, difference]))
    assert changed <= 20, f"{changed} pixels changed: see {DIFFS / name}.png"
