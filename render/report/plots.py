"""A `Chart` placed in percentages, so that the page stretches the plot and never its text."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.render.look.style import SMALLEST, Style
from clusterreel.render.parts.chart import Chart, Scale
from clusterreel.render.parts.ticks import Tick, widest
from clusterreel.render.report.sampling import spread

TICK_PIXELS = 12  # the size of tick labels in page.css
NARROWEST = 290 * SMALLEST / TICK_PIXELS  # a plot's width on a phone, in layout units
_HEIGHT = 170 * SMALLEST / TICK_PIXELS
_MOST_TARGETS = 100
_MOST_DOTTED = 40
_BINS = 200

Placed = list[tuple[float, str]]


class Target(NamedTuple):
    """A value, and the strip of the plot in which the pointer picks it."""

    x: float
    y: float
    left: float
    width: float
    label: str
    time: float | None


class Plot(NamedTuple):
    chart: Chart
    description: str
    gutter: int  # pixels for the y ticks
    x_ticks: Placed
    y_ticks: Placed
    path: str  # in a box of 100 by 100
    dots: bool
    marked: tuple[float, float] | None
    marked_path: str
    level: float | None
    errors: list[tuple[float, float, float]]  # each bar's x and its ends
    targets: list[Target]


def plot_of(chart: Chart, style: Style, time_of: Callable[[int], float | None]) -> Plot:
    words, down = style.words, chart.y_ticks(_HEIGHT, style)
    xs, ys = percent(chart.x_scale, chart.x), percent(chart.y_scale, chart.y, downwards=True)
    base = percent(chart.y_scale, [0.0], downwards=True)[0]
    kept = _outline(xs, ys)
    steps = [] if chart.steps is None else chart.steps.tolist()
    times = {i: time for i, step in enumerate(steps) if (time := time_of(step)) is not None}
    # Where values crowd, the pointer picks only those that the film can show.
    pickable = [0, *times, len(xs) - 1] if len(times) > 2 and len(xs) > _MOST_DOTTED else kept
    labels = {
        i: words(
            "report.chart.value" if i in times or not times else "report.chart.unfilmed",
            axis=chart.x_label,
            x=words.number(chart.x[i], 6),
            y=words.number(chart.y[i], 5),
        )
        for i in {*spread(pickable, _MOST_TARGETS), chart.marked or 0}
    }
    picked = sorted(labels, key=lambda i: (xs[i], i))
    edges = [0, *((xs[a] + xs[b]) / 2 for a, b in pairwise(picked)), 100]
    targets = []
    for i, (left, right) in zip(picked, pairwise(edges), strict=True):
        targets.append(Target(xs[i], ys[i], left, right - left, labels[i], times.get(i)))
    width = min(70 / len(kept), 9)

    def path(indices: Sequence[int]) -> str:
        if chart.kind == "bars":
            bars = ((xs[i] - width / 2, ys[i]) for i in indices)
            return "".join(f"M{x:.2f} {base:g}V{y:g}h{width:.2f}V{base:g}z" for x, y in bars)
        if chart.kind == "dots":
            return "".join(f"M{xs[i]:g} {ys[i]:g}h0" for i in indices)
        return "M" + " ".join(f"{xs[i]:g},{ys[i]:g}" for i in indices)

    ends = {"first": labels[picked[0]], "last": labels[picked[-1]]}
    extremes = {"low": float(chart.y.min()), "high": float(chart.y.max())}
    return Plot(
        chart=chart,
        description=words("report.chart.alt", title=chart.title, **ends, **extremes),
        gutter=round(widest(down, style) * TICK_PIXELS / SMALLEST) + 12,
        x_ticks=placed(chart.x_ticks(NARROWEST, style), chart.x_scale),
        y_ticks=placed(down, chart.y_scale, downwards=True),
        path=path(kept),
        dots=chart.kind == "line" and len(xs) <= _MOST_DOTTED,
        marked=None if chart.marked is None else (xs[chart.marked], ys[chart.marked]),
        marked_path="" if chart.marked is None else path([chart.marked]),
        level=None if chart.level is None else percent(chart.y_scale, [chart.level], True)[0],
        errors=_error_bars(chart, xs),
        targets=targets,
    )


def percent(scale: Scale, values: Floats | Sequence[float], downwards: bool = False) -> list[float]:
    shares = scale.share(np.asarray(values, float))
    return list(np.round(100 * (1 - shares if downwards else shares), 2).tolist())


def placed(ticks: Sequence[Tick], scale: Scale, downwards: bool = False) -> Placed:
    places = percent(scale, [tick.value for tick in ticks], downwards)
    return list(zip(places, (tick.label for tick in ticks), strict=True))


def _error_bars(chart: Chart, xs: Sequence[float]) -> list[tuple[float, float, float]]:
    if chart.errors is None:
        return []
    low, high = (percent(chart.y_scale, chart.y + s * chart.errors, True) for s in (-1, 1))
    return list(zip(xs, low, high, strict=True))


def _outline(xs: Sequence[float], ys: Sequence[float]) -> list[int]:
    """The ends, and the highest and lowest value in each thin strip, so that no spike is lost."""
    if len(xs) <= 2 * _BINS:
        return list(range(len(xs)))
    strips = (np.array(xs) * _BINS // 100).astype(int)
    order = np.lexsort((ys, strips))
    firsts = np.flatnonzero(np.diff(strips[order], prepend=-1))
    return sorted({0, len(xs) - 1, *order[firsts].tolist(), *order[firsts - 1].tolist()})
