"""Make docs/gallery.md, its stills, and the README's GIF: python scripts/gallery.py"""

import shlex
from contextlib import chdir
from pathlib import Path

import imageio.v3 as iio

from clusterreel.cli import main

DOCS = Path(__file__).resolve().parents[1] / "docs"
ROOT = DOCS.parent
COMMUTES = "examples/course/data/commutes.csv -k 3 --scale standard --noun commute,commutes"

# Name, heading, the command's arguments, and the second at which the still is taken.
LESSONS = [
    ("kmeans", "k-means", "render kmeans", 17.7),
    ("kmeans-gpu", "k-means on the GPU", "render kmeans --backend gpu", 48.9),
    ("ckmeans", "Ckmeans", "render ckmeans", 64),
    ("spectral", "Spectral clustering", "render spectral", 46.2),
    ("dbscan", "DBSCAN", "render dbscan", 37),
    ("hdbscan", "HDBSCAN", "render hdbscan", 117),
    ("gmm", "Gaussian mixture", "render gmm", 43),
    ("hierarchical", "Hierarchical clustering", "render hierarchical", 101.8),
    ("portraits", "What the clusters are", f"render kmeans {COMMUTES} --theme light", 107.7),
    ("compare", "Side by side", "compare kmeans,spectral,dbscan,gmm moons", 65.9),
    ("own", "Your own algorithm", "render examples/mean_shift.py:MeanShift", 29.6),
    ("scaling", "Why scale the columns?", "explain scaling", 86),
    ("choose-k", "Choosing k", "explain choose-k", 84),
    ("starts", "Good and bad starts", "explain starts", 43),
    ("failure", "Where k-means fails", "explain failure", 46.4),
    ("linkage", "Four linkages", "explain linkage", 76.6),
    ("density", "Two densities", "explain density", 71.2),
]
README_GIF = "render spectral --duration 30 --size 800x450 --fps 15"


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
