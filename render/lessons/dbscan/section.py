"""The DBSCAN part of the report."""

from dataclasses import replace

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.dbscan import DBSCAN
from clusterreel.render.lessons.dbscan.analysis import Analysis
from clusterreel.render.parts.chart import Chart
from clusterreel.render.story.section import Section
from clusterreel.words import Words

FORMULA = r"x \text{ is core} \iff |\{ y : \| x - y \| \le \varepsilon \}| \ge \text{min samples}"
REFERENCE = (
    "M. Ester, H.-P. Kriegel, J. Sander and X. Xu, A density-based algorithm for discovering "
    "clusters in large spatial databases with noise, KDD-96, 1996."
)
_FACTORS = (0.5, 0.625, 0.75, 0.875, 1, 1.25, 1.5, 1.75, 2)  # of eps, for the sweep
_SWEPT_CELLS = 60_000


def section(run: Run, analysis: Analysis, words: Words) -> Section:
    result = run.result

    def say(key: str, **values: object) -> str:
        return words(f"dbscan.report.{key}", **values)

    def by_wave(name: str, title: str) -> Chart:
        chart = Chart.of(run, run.find("grow"), "wave", name, title, words("dbscan.wave"))
        return replace(chart, note=say(f"{name}_note"))

    note = say("curve_note", eps=analysis.eps_text, suggested=result.suggested_eps)
    if result.widened:
        note += " " + say("curve_widened")
    if len(analysis.measured) < result.n:
        note += " " + say("curve_sample", count=len(analysis.measured))
    curve = replace(analysis.curve, level=analysis.level, note=note)
    growth = [by_wave("clustered", analysis.growth.title), by_wave("added", say("added"))]
    kinds = say("kinds", count=result.border) if result.border else say("all_core")
    sweep = _sweep(run, words)
    return Section(
        method=[say("method"), say("limits")],
        formula=FORMULA,
        reference=REFERENCE,
        findings=[kinds if result.k else words("dbscan.only_noise")],
        facts=[
            (say("eps"), analysis.eps_text),
            (say("min_samples"), words.number(result.min_samples)),
            (say("noise"), words.percent(result.noise / result.n)),
        ],
        charts=[curve, *growth] if result.k else [curve],
        k_charts=sweep or [curve],
    )


def _sweep(run: Run, words: Words) -> list[Chart]:
    """The outcome for other radii, where that is cheap."""
    result = run.result
    middle = (
        result.eps if result.k and result.eps < 2 * result.suggested_eps else result.suggested_eps
    )
    if run.data.points.size > _SWEPT_CELLS or not middle:
        return []
    radii = middle * np.array(_FACTORS)
    fits = [DBSCAN(eps=eps, min_samples=result.min_samples).fit(run.data) for eps in radii]
    marked = _FACTORS.index(1) if middle == result.eps else None
    series = {"clusters": [fit.k for fit in fits], "noise": [fit.noise for fit in fits]}
    return [
        Chart(
            words(f"dbscan.report.{name}_by_eps"),
            radii,
            np.array(values, dtype=float),
            words("dbscan.report.eps"),
            marked=marked,
            note=words(f"dbscan.report.{name}_by_eps_note"),
        )
        for name, values in series.items()
    ]
