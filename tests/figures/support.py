"""Runs with known make-up, and the marks of their figures."""

from functools import cache

import numpy as np

import clusterreel as cr
from clusterreel.render.draw.marks import flatten
from clusterreel.render.figures.figure import figure_page
from clusterreel.render.figures.settings import FigureSettings
from clusterreel.render.figures.source import Source

COLUMNS = ["length_mm", "mass_g", "age", "depth"]


def table(sizes=(14, 9, 11), seed=0):
    """Groups that overlap a little, in columns of different units, with names and kinds."""
    rng = np.random.default_rng(seed)
    kinds = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    values = rng.normal(size=(len(kinds), 4)) + 2.2 * rng.normal(size=(len(sizes), 4))[kinds]
    columns = dict(zip(COLUMNS, (values * (10, 400, 2, 0.1) + (90, 4000, 30, 1)).T, strict=True))
    names = [f"Secret {i}" for i in range(len(kinds))]
    return {"name": names, **columns, "kind": [f"kind {kind}" for kind in kinds]}


@cache
def run_of(algorithm, sizes=(14, 9, 11), **options):
    return algorithm.record(table(sizes), **{"scale": "standard", "columns": COLUMNS} | options)


def page_of(run, show, film=None, **settings):
    lesson = cr.Lesson(run, **film or {})
    source = Source(run, lesson.settings, lambda: lesson.film)
    return figure_page(source, FigureSettings(show=show, **settings))


def shapes(page, kind):
    return [placed.shape for placed in flatten(page.marks) if isinstance(placed.shape, kind)]


def words_on(page):
    return [text.text for text in page.texts()]


def reader(page, along, keep=lambda text: True):
    """From a place on the page to a value, by the tick labels of its longest axis alone."""
    lines = {}
    for text in filter(keep, page.texts()):
        try:
            value = float(text.text.replace("−", "-").replace(",", ""))
        except ValueError:
            continue
        at, level = (text.x, text.y) if along == "x" else (text.y, text.x)
        if text.anchor == ("middle" if along == "x" else "end"):
            lines.setdefault(round(level), []).append((at, value))
    return np.poly1d(np.polyfit(*np.transpose(max(lines.values(), key=len)), 1))
