"""Make docs/gallery.md, its stills, and the README's GIF: python scripts/gallery.py"""

import shlex
from contextlib import chdir
from pathlib import Path

import imageio.v3 as iio

from clusterreel.cli import main

DOCS = Path(__file__).resolve().parents[1] / "docs"
ROOT = DOCS.parent

# Name, heading, the command's arguments, and the second at which the still is taken.
LESSONS = [
    ("kmeans", "k-means", "render kmeans", 49),
    ("kmeans-gpu", "k-means on the GPU", "render kmeans --backend gpu", 44),
    ("ckmeans", "Ckmeans", "render ckmeans", 36),
    ("spectral", "Spectral clustering", "render spectral", 40),
    ("embedding", "Spectral clustering into three", "render spectral stretched --theme light", 50),
    ("dbscan", "DBSCAN", "render dbscan", 50),
    ("gmm", "Gaussian mixture", "render gmm", 52),
    ("hierarchical", "Hierarchical clustering", "render hierarchical", 53),
    ("compare", "Side by side", "compare kmeans,spectral,dbscan,gmm moons", 38),
    ("own", "Your own algorithm", "render examples/mean_shift.py:MeanShift", 11),
]
README_GIF = "render spectral --duration 20 --size 800x450 --fps 15"


def run(arguments: str, *more: str | Path) -> None:
    if status := main([*shlex.split(arguments), "--quiet", *map(str, more)]):
        raise SystemExit(status)


def write_gallery() -> None:
    page = ["# Gallery\n\nOne frame of each lesson. `python scripts/gallery.py` makes this page.\n"]
    for name, heading, arguments, second in LESSONS:
        still = DOCS / "images" / f"{name}.png"
        run(f"{arguments} --size 1280x720 --at {second}", "-o", still)
        iio.imwrite(still, iio.imread(still), optimize=True)
        command = f"```sh\nclusterreel {arguments}\n```"
        page.append(f"## {heading}\n\n{command}\n\n![A frame of the film](images/{name}.png)\n")
    (DOCS / "gallery.md").write_text("\n".join(page), "utf-8")
    run(README_GIF, "-o", DOCS / "images" / "spectral.gif")


if __name__ == "__main__":
    with chdir(ROOT):
        write_gallery()
