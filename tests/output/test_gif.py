from dataclasses import dataclass

import numpy as np
import pytest
from output_support import Slider, psnr
from PIL import Image, ImageSequence

from clusterreel.progress import QUIET
from clusterreel.render.encode.reel import write_gif
from clusterreel.workers import Workers


def played(film, folder):
    """Each picture as Pillow composes it, with its start in ms, its delay and its rectangle."""
    write_gif(film, folder / "a.gif", Workers(1), QUIET)
    pictures, time = [], 0
    with Image.open(folder / "a.gif") as gif:
        assert gif.info["loop"] == 0
        for frame in ImageSequence.Iterator(gif):
            delay = frame.info["duration"]
            pictures.append((np.array(frame.convert("RGB")), time, delay, frame.dispose_extent))
            time += delay
    return pictures


@pytest.mark.parametrize("fps", [1, 7, 30, 50, 60, 240])
def test_timing_is_true_and_never_too_fast_for_players(tmp_path, fps):
    film = Slider(fps=fps, frames=200)
    pictures = played(film, tmp_path)
    assert min(delay for _, _, delay, _ in pictures) >= 20
    assert sum(delay for _, _, delay, _ in pictures) == pytest.approx(200_000 / fps, abs=20)
    for picture, time, _, _ in pictures:
        due = range(max(0, (time - 20) * fps // 1000), (time + 10) * fps // 1000 + 1)
        assert any(np.array_equal(picture, film.frame(index)) for index in due)


def test_holds_are_merged_and_only_changed_rectangles_are_stored(tmp_path):
    film = Slider()
    pictures = played(film, tmp_path)
    assert len(pictures) == 1 + sum(film.left(i) != film.left(i - 1) for i in range(1, 150))
    assert all((top, bottom) == (30, 60) for _, _, _, (_, top, _, bottom) in pictures[1:])


def test_a_hold_longer_than_a_delay_can_state_keeps_its_length(tmp_path):
    class Still(Slider):
        def left(self, index):
            return 0

    pictures = played(Still(fps=1, frames=700), tmp_path)
    assert sum(delay for _, _, delay, _ in pictures) == 700_000


def test_many_colours_neither_flicker_nor_band(tmp_path):
    @dataclass(frozen=True)
    class Shaded(Slider):
        def frame(self, index):
            picture = super().frame(index)
            picture[70:90] = np.dstack(np.broadcast_arrays(*np.ogrid[:20, :160], 200))
            return picture

    film = Shaded()
    pictures = [picture for picture, *_ in played(film, tmp_path)]
    assert all(np.array_equal(picture[60:], pictures[0][60:]) for picture in pictures)
    assert tuple(pictures[0][20, 150]) == (14, 16, 30)
    assert psnr(pictures[0][70:], film.frame(0)[70:]) > 42
