"""The options that shape a film and its figures."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from clusterreel.algorithms.core.baseline import Baseline
from clusterreel.algorithms.core.names import parse_names
from clusterreel.errors import OptionError
from clusterreel.limits import MAX_FPS, MAX_FRAMES, MAX_SIDE, MIN_SIDE
from clusterreel.nouns import parse_noun
from clusterreel.options import Options, option
lazy from clusterreel.algorithms.core.continuity import Continuity

FULL_HD = (1920, 1080)
PREVIEW_HEIGHT = 360
PREVIEW_FPS = 10
WIDEST_SHAPE = 2.4


def _size(value: Any) -> tuple[int, int]:
    text = "x".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
    match = re.fullmatch(r"\s*(\d+)\s*[xX×]\s*(\d+)\s*", text)
    if not match:
        raise ValueError(f"must be WIDTHxHEIGHT in pixels, such as 1920x1080, not {value!r}.")
    width, height = int(match[1]), int(match[2])
    if width % 2 or height % 2:
        even = f"{width + width % 2}x{height + height % 2}"
        raise ValueError(f"must be even both ways, as H.264 needs: try {even}.")
    if max(width, height) > WIDEST_SHAPE * min(width, height):
        raise ValueError(f"must have sides within {WIDEST_SHAPE} to 1 of each other, not {text}.")
    return width, height


def _palette(value: Any) -> tuple[str, ...]:
    colours = [str(c).strip() for c in (value.split(",") if isinstance(value, str) else value)]
    if not colours or not all(re.fullmatch("#?[0-9a-fA-F]{6}", colour) for colour in colours):
        raise ValueError(f"must be hex colours, such as '#1b9e77,#d95f02', not {value!r}.")
    return tuple("#" + colour.lstrip("#").lower() for colour in colours)


def _baseline(value: Any) -> Path | Baseline:
    if not isinstance(value, Baseline | str | os.PathLike) or value == "":
        raise ValueError(f"must be a path, not {value!r:.80}.")
    return value if isinstance(value, Baseline) else Path(value).expanduser()


@dataclass(frozen=True)
class FilmSettings(Options):
    size: tuple[int, int] | None = option(
        None,
        "frame size in pixels (default: 1920x1080, and 960x540 for a GIF)",
        minimum=MIN_SIDE,
        maximum=MAX_SIDE,
        metavar="WxH",
        parse=_size,
    )
    fps: int = option(30, "frames a second", minimum=1, maximum=MAX_FPS)
    duration: float | None = option(
        None, "length of the film (default: what the run needs)", minimum=1, metavar="SECONDS"
    )
    theme: Literal["dark", "light"] = option("dark", "colours of the film")
    title: str | None = option(None, "title of the film (default: the algorithm's name)")
    font: Path | None = option(None, "TrueType or OpenType font (default: Inter)", metavar="FILE")
    text: Path | None = option(None, "your own wording; see 'clusterreel text'", metavar="FILE")
    hide: tuple[Literal["captions", "code", "chart", "title"], ...] = option(
        (), "panels to drop: captions, code, chart, title", metavar="A,B"
    )
    level: Literal["intro", "full"] = option(
        "full", "intro has no formula or term that it has not shown"
    )
    preview: bool = option(False, "a small, quick draft")
    plot_columns: tuple[str | int, ...] | None = option(
        None, "two clustered columns to plot (default: both, or a PCA projection)", metavar="A,B"
    )
    xlim: tuple[float, float] | None = option(None, "range of the x axis", metavar="LOW,HIGH")
    ylim: tuple[float, float] | None = option(None, "range of the y axis", metavar="LOW,HIGH")
    xlabel: str | None = option(None, "name of the x axis")
    ylabel: str | None = option(None, "name of the y axis")
    palette: tuple[str, ...] | None = option(
        None, "cluster colours, in order", metavar="#RRGGBB,...", parse=_palette
    )
    cluster_names: tuple[str, ...] | None = option(
        None,
        "names of the clusters: in order, or each tied to the highest or lowest centre, as in "
        "big@max:spend (default: A, B, C...)",
        metavar="A,B",
        parse=parse_names,
    )
    baseline: Path | Baseline | None = option(
        None,
        "an earlier lesson's folder or result.json, whose numbers, colours and names the clusters "
        "keep",
        metavar="PATH",
        parse=_baseline,
    )
    private: bool = option(
        False, "write no row, no name, and no statistic of fewer than 5 rows: density, not dots"
    )
    noun: tuple[str, ...] | None = option(
        None, "what a row is (default: point,points)", metavar="ONE,MANY", parse=parse_noun
    )
    highlight: tuple[str | int, ...] = option(
        (), "rows to follow through the film, by name or by number from 1", metavar="A,B"
    )
    figures: tuple[str, ...] = option(
        (),
        "further figures for --formats svg or pdf, as for 'figure --show'; + joins panels",
        metavar="A,B+C",
    )
    markers: bool = option(False, "in figures, a shape for each cluster, for print in grey")
    editable: bool = option(False, "real text in SVG and PDF figures, for a drawing program")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.duration and self.duration * self.fps > MAX_FRAMES:
            raise OptionError("duration", f"asks for more than the limit of {MAX_FRAMES:,} frames.")
        for name in ("xlim", "ylim"):
            if (limits := getattr(self, name)) and limits[0] >= limits[1]:
                raise OptionError(name, "must give the lower end first.")
        for name in ("font", "text"):
            if (path := getattr(self, name)) and not path.is_file():
                raise OptionError(name, f"names no file: {path}")
        if self.private and self.highlight:
            raise OptionError("highlight", "follows single rows, so it cannot go with --private.")
        if self.plot_columns is not None and len(self.plot_columns) != 2:
            raise OptionError("plot_columns", "must name two columns.")

    def continuity(self) -> Continuity:
        """The options that change the result itself, and not only its picture."""
        baseline = None if self.baseline is None else Baseline.of(self.baseline)
        return Continuity(baseline, self.cluster_names or (), self.private)

    @property
    def pixels(self) -> tuple[int, int]:
        """The frame size that is really drawn."""
        width, height = self.size or FULL_HD
        shrink = min(1, PREVIEW_HEIGHT / min(width, height)) if self.preview else 1
        return 2 * round(width * shrink / 2), 2 * round(height * shrink / 2)

    @property
    def frame_rate(self) -> int:
        return min(self.fps, PREVIEW_FPS) if self.preview else self.fps
