from itertools import combinations

import numpy as np
import pytest
from scipy.spatial import cKDTree

from clusterreel.algorithms.core.names import spread_colors
from clusterreel.render.draw.color import BLACK, WHITE, contrast, rgb
from clusterreel.render.look.theme import THEMES

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "normal": np.eye(3),
    "protanopia": [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.052]],
    "deuteranopia": [[0.3673, 0.8606, -0.228], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
    "tritanopia": [[1.2555, -0.0767, -0.1788], [-0.0784, 0.9308, 0.1476], [0.0047, 0.6914, 0.3039]],
}
TO_XYZ = [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]


def lab(color, vision):
    c = np.array(color[:3])
    linear = np.where(c <= 0.04045, c / 12.92, ((c + 0.055) / 1.055) ** 2.4)
    xyz = TO_XYZ @ np.clip(vision @ linear, 0, 1) / (0.9505, 1, 1.089)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("vision", VISION)
def test_cluster_colours_stay_apart_for_colour_blind_viewers(theme, vision):
    colors = [lab(color, VISION[vision]) for color in THEMES[theme].palette]
    assert min(np.linalg.norm(a - b) for a, b in combinations(colors, 2)) > 15
    assert min(np.linalg.norm(a - b) for a, b in combinations(colors[:4], 2)) > 20


@pytest.mark.parametrize("theme", THEMES.values())
def test_dots_and_text_stand_out_from_the_ground(theme):
    for ground in (theme.background, theme.panel):
        assert min(contrast(color, ground) for color in (*theme.palette, theme.neutral)) >= 3
        assert min(contrast(ink, ground) for ink in (theme.ink, theme.muted, theme.accent)) >= 4.5


def test_contrast_has_the_wcag_values():
    assert contrast(BLACK, WHITE) == pytest.approx(21)
    assert contrast(rgb("#767676"), WHITE) == pytest.approx(4.54, abs=0.005)


def test_neighbours_differ_past_the_size_of_the_palette():
    grid = np.mgrid[:7, :7].reshape(2, -1).T + np.random.default_rng(0).uniform(-0.2, 0.2, (49, 2))
    slots = spread_colors(grid, 8)
    assert all(slots[a] != slots[b] for a, b in cKDTree(grid).query_pairs(1.5))
