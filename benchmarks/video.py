"""python -m benchmarks.video: each flagship's MP4 against its PNG frames, and its size."""

import math
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import imageio.v3 as iio
import numpy as np

from clusterreel.cli import main

BT709 = np.array([0.2126, 0.7152, 0.0722], np.float32)


def row(algorithm: str, *options: str) -> str:
    with TemporaryDirectory() as name:
        folder = Path(name)
        main(["render", algorithm, *options, "--formats", "mp4,png", "--quiet", "-o", name])
        errors = []
        with av.open(folder / "video.mp4") as video:
            for frame, png in zip(
                video.decode(video=0), sorted(folder.glob("frames/*")), strict=True
            ):
                luma = 16 + iio.imread(png, mode="RGB") @ BT709 * (219 / 255)
                errors.append(np.square(frame.to_ndarray()[: frame.height] - luma).mean())
        minutes, megabytes = len(errors) / 1800, (folder / "video.mp4").stat().st_size / 1e6
    worst, mean = (10 * math.log10(255**2 / error) for error in (max(errors), np.mean(errors)))
    cells = (
        f"{60 * minutes:.0f} s",
        f"{worst:.1f} dB",
        f"{mean:.1f} dB",
        f"{megabytes / minutes:.1f}",
    )
    return f"| `{algorithm}` | {' | '.join(cells)} |"


if __name__ == "__main__":
    print("| Flagship | Length | Worst frame | Whole film | MB a minute |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for flagship in ("spectral", "kmeans", "ckmeans"):
        print(row(flagship), flush=True)
        print(row(flagship, "--duration", "30"), flush=True)
