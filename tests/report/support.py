"""Runs with awkward names or shapes, and a report's content without a browser."""

import re
from dataclasses import dataclass, replace
from html import unescape

import numpy as np
import pandas as pd

import clusterreel as cr
from clusterreel.render.report.page import report_html

AWKWARD = '<b>a & "b"</b>'


def awkward_table():
    """Three groups of 30, with an id for each row."""
    random, group = np.random.default_rng(1), np.repeat([0, 1, 2], 30)
    return pd.DataFrame(
        {
            "pupil": [f"pupil-{number:03}" for number in range(90)],
            AWKWARD: 10.0 * group + random.normal(0, 2, 90),
            "Ύψος рост": 100 + 8.0 * (group == 1) + random.normal(0, 2, 90),
            "kind": np.array([AWKWARD, "oak", "elm"])[group],
        }
    )


def awkward_lesson(**options):
    run = cr.KMeans(k=3, init="random", seed=2).record(awkward_table(), truth="kind")
    return cr.Lesson(
        run, title=AWKWARD, cluster_names=[AWKWARD + name for name in "ABC"], **options
    )


def flagship(name):
    """A built-in algorithm's own lesson."""
    kind = getattr(cr, name)
    options = dict(kind.flagship.options)
    reading = {"n": options.pop("n")} if "n" in options else {}
    return cr.Lesson(kind(**options).record(kind.flagship.data, **reading))


@dataclass(frozen=True)
class Slices(cr.Algorithm):
    """Equal slices of the first column. It fails at one k."""

    k: int = 2

    def steps(self, points):
        if self.k == 4:
            raise ZeroDivisionError
        yield cr.Step("slice", labels=points[:, 0].argsort().argsort() * self.k // len(points))


def without_charts(film):
    film.section = replace(film.section, charts=(), tables=())
    return film


def page_of(run, **options):
    files = ["result.json", "video.mp4"]
    return report_html(cr.Lesson(run, **options).film, "clusterreel render", files)


def text_of(page):
    body = re.sub(r"<(style|script)\b.*?</\1>", "", page, flags=re.DOTALL)
    return " ".join(unescape(re.sub("<[^>]*>", " ", body)).split())


def rows_under(page, title):
    """The cells of the first table after this heading."""
    table = page.partition(f"<h3>{title}</h3>")[2].partition("</table>")[0]
    rows = re.findall("<tr>(.*?)</tr>", table, re.DOTALL)
    return [[text_of(c) for c in re.findall(r"<t[dh]\b[^>]*>(.*?)</t[dh]>", row)] for row in rows]


def number(text):
    return float(text.replace(",", "").replace("−", "-"))
