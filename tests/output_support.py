"""A little film whose frames are known, and readers for what the encoders make of it."""

from dataclasses import dataclass

import av
import numpy as np

from clusterreel.output.recipe import InputFile, Recipe


@dataclass(frozen=True)
class Slider:
    """A shaded square that slides for 20 frames and then rests for 25, over and over."""

    size: tuple[int, int] = (160, 90)
    fps: int = 30
    frames: int = 150

    def left(self, index):
        moves = 20 * (index // 45) + min(index % 45, 20)
        return 2 * (moves % 60)

    def frame(self, index):
        width, height = self.size
        picture = np.empty((height, width, 3), np.uint8)
        picture[:] = (14, 16, 30)
        picture[:8] = np.linspace(0, 255, width).astype(np.uint8)[:, None] // 4 * 4
        left = self.left(index)
        picture[30:60, left : left + 30] = (230, 120, 40)
        picture[30:60, left : left + 30, 2] += 4 * np.arange(30, dtype=np.uint8)
        return picture

    def painter(self):
        return SliderPainter(self)


class SliderPainter:
    def __init__(self, film):
        self.film, self.left = film, None
        self.pixels = np.full((*film.size[::-1], 4), 255, np.uint8)

    def show(self, index):
        before, self.left = self.left, self.film.left(index)
        self.pixels[..., :3] = self.film.frame(index)[..., ::-1]
        if before is None:
            return [(0, 0, *self.film.size)]
        return [(left, 30, left + 30, 60) for left in {before, self.left} if before != self.left]


def decoded(path, pixel_format="rgb24"):
    """Every frame of a video. The decoder is told to fail on a fault that it could hide."""
    with av.open(str(path)) as container:
        stream = container.streams.video[0]
        stream.codec_context.options = {"err_detect": "explode+bitstream+buffer+careful"}
        return [frame.to_ndarray(format=pixel_format) for frame in container.decode(stream)]


def luma(rgb):
    return 16 + rgb @ np.array([0.2126, 0.7152, 0.0722]) * 219 / 255


def psnr(a, b):
    return 10 * np.log10(255**2 / np.mean((np.asarray(a, float) - b) ** 2))


def snapshot(folder):
    """Everything under a folder, hidden files too: bytes for a file and None for a folder."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


def recipe(sha256="0" * 64, **options):
    inputs = [InputFile("data", "data.csv", sha256)]
    return Recipe("kmeans", [], options, "data.csv", {}, {}, ["mp4"], inputs)
