"""Lay a film's key frames out on one picture, to judge it at a glance.

from scripts.contact_sheet import contact_sheet
contact_sheet(lesson.film, "sheet.png")
"""

from collections.abc import Sequence

import imageio.v3 as iio
import numpy as np

from clusterreel.render.film.film import Film


def contact_sheet(film: Film, path: str, frames: Sequence[int] = (), columns: int = 3) -> None:
    """By default, a frame from late in each caption."""
    frames = frames or [(3 * span.end + span.start) // 4 for span in film.timeline.captions]
    width = 1920 // columns
    height = 2 * round(width * film.size[1] / film.size[0] / 2)
    small = film.resized((width, height))
    sheet = np.full((-(-len(frames) // columns) * (height + 4), columns * (width + 4), 3), 128)
    for number, index in enumerate(frames):
        top, left = number // columns * (height + 4), number % columns * (width + 4)
        sheet[top : top + height, left : left + width] = small.frame(index)
    iio.imwrite(path, sheet.astype(np.uint8))
