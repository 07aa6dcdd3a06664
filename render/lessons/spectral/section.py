"""Spectral clustering's part of the report."""

from dataclasses import replace

import numpy as np

from clusterreel.algorithms.run import Run
from clusterreel.render.lessons.spectral.analysis import Analysis
from clusterreel.render.lessons.spectral.panels import Panels, step_chart
from clusterreel.render.motion import thinned
from clusterreel.render.story import Section, Table
from clusterreel.render.words import Words

_TABLE_ROWS = 14
_STATISTICS = ("step", "residual", "flips", "eigenvalue", "cut_weight")


def section(run: Run, analysis: Analysis, panels: Panels, words: Words) -> Section:
    result, sharpness = run.result, vars(run.algorithm)["sharpness"]

    def say(key: str, /, **values: object) -> str:
        return words(f"spectral.report.{key}", **values)

    spectrum = replace(panels.spectrum, note=say("spectrum_note", k=result.k))
    charts, tables = [], []
    if indices := run.find("start", "iterate"):
        charts = [replace(panels.residual, note=say(f"{result.solver}_note"))]
        charts += [step_chart(run, name, words) for name in _STATISTICS[2:]]
        flips = np.cumsum(charts[1].y)
        charts[1] = replace(charts[1], y=flips)
        charts[2] = replace(charts[2], log_y=bool((charts[2].y > 0).any()))
        tables = [_steps_table(run, indices, words)]
    if panels.scores and analysis.thresholds:
        marked = analysis.thresholds.best
        charts.append(replace(panels.scores, marked=marked, note=say("scores_note")))
    findings = [
        say(
            "cut",
            count=result.cut_edges,
            total=analysis.network.total,
            share=words.percent(analysis.cut_share),
        )
    ] * (result.k > 1)
    if rival := analysis.rival:
        count = int((rival.clusters != result.clusters).sum())
        findings.append(say("kmeans" if count else "kmeans_same", count=count))
    facts = {
        "solver": say(f"{result.solver}_name"),
        "edges": words.number(analysis.network.total),
        "components": words.number(result.components),
        "cut_weight": words.number(result.cut_weight),
    }
    if result.eigengap is not None:
        facts["eigengap"] = words.number(result.eigengap)
    factor = "" if sharpness == 1 else f"{sharpness:g}\\,"
    mass = "" if result.laplacian == "unnormalized" else "D"
    return Section(
        method=[
            say("graph", count=result.neighbors),
            say(result.laplacian.replace("-", "_")),
            say(result.solver),
            *([say("threshold" if result.k == 2 else "embedding", k=result.k)] if indices else []),
        ],
        formula=(
            rf"A_{{ij}} = \exp\left(-\frac{{{factor}d_{{ij}}^2}}{{s_i s_j}}\right), \quad "
            rf"L = D - A, \quad Lv = \lambda {mass}v"
        ),
        reference=say("reference"),
        findings=findings,
        facts=[(say(f"fact.{name}"), value) for name, value in facts.items()],
        charts=charts or [spectrum],
        tables=tables,
        k_charts=[spectrum],
    )


def _steps_table(run: Run, indices: list[int], words: Words) -> Table:
    flips = np.cumsum([run.steps[index].stats["flips"] for index in indices])
    rows = []
    for place in thinned(len(indices), _TABLE_ROWS):
        stats = {**run.steps[indices[place]].stats, "flips": flips[place]}
        rows.append([words.number(stats[name]) for name in _STATISTICS])
    headers = [words(f"spectral.report.column.{name}") for name in _STATISTICS]
    return Table(words("spectral.report.table"), headers, rows)
