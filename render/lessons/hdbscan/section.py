"""The HDBSCAN part of the report."""

from dataclasses import replace

import numpy as np

from clusterreel.render.lessons.hdbscan.analysis import Analysis, sorted_chart
from clusterreel.render.story.kit import Chart, Run, Section, Style
from clusterreel.render.story.section import Table
from clusterreel.words import Phrase

FORMULA = (
    r"\ell(a, b) = \max(d(a, b), \text{core}(a), \text{core}(b)) \qquad "
    r"S(C) = \sum_{x \in C} \left( \frac{1}{\ell_x} - \frac{1}{\ell_C} \right)"
)
REFERENCE = (
    "R. J. G. B. Campello, D. Moulavi and J. Sander, Density-based clustering based on "
    "hierarchical density estimates, PAKDD 2013."
)
_MOST_TABLED = 50


def section(run: Run, analysis: Analysis, style: Style) -> Section:
    result, words = run.result, style.words

    def say(key: str) -> str:
        return words(f"hdbscan.report.{key}")

    def by_drop(name: str) -> Chart:
        chart = Chart.of(run, run.find("drop"), "edges", name, say(name), say("dropped"))
        return replace(chart, x=result.n - 1 - chart.x, note=say(f"{name}_note"))

    cores = sorted_chart(np.sort(analysis.cores), "core_distance", "points_sorted", words)
    curves = [
        replace(cores, note=say("cores_note")),
        replace(analysis.curve, note=say("edges_note")),
    ]
    drops = [by_drop("clusters"), by_drop("clustered")] if run.find("drop") else []
    scores = zip(result.sizes, result.split_distances, result.excess_of_mass, strict=True)
    rows = [[style.name(i), *map(words.number, row)] for i, row in enumerate(scores)]
    headers = [say(key) for key in ("cluster", "size", "began", "score")]
    kept = Phrase("hdbscan.report.kept", count=result.k, branches=result.branches - 1)
    has_choice = analysis.chosen[1:].any()
    return Section(
        method=[Phrase(f"hdbscan.report.{key}") for key in ("method", "choice", "limits")],
        formula=FORMULA,
        reference=REFERENCE,
        findings=[kept] if has_choice else [],
        facts=[
            (say("min_cluster_size"), words.number(result.min_cluster_size)),
            (say("min_samples"), words.number(result.min_samples)),
            (say("noise"), words.percent(result.noise / result.n)),
        ],
        charts=[*drops, *curves] if drops else curves[:1],
        tables=[Table(say("branches"), headers, rows)]
        if has_choice and result.k <= _MOST_TABLED
        else [],
    )
