"""Spectral clustering's part of the report."""

from dataclasses import replace

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.render.lessons.spectral.analysis import Analysis
from clusterreel.render.lessons.spectral.panels import Panels, step_chart
from clusterreel.render.story.section import Section
from clusterreel.words import Phrase, Words


def section(run: Run, analysis: Analysis, panels: Panels, words: Words) -> Section:
    result, sharpness = run.result, vars(run.algorithm)["sharpness"]

    def say(key: str, /, **values: object) -> str:
        return words(f"spectral.report.{key}", **values)

    spectrum = replace(panels.spectrum, note=say("spectrum_note", k=result.k))
    charts = []
    if indices := run.find("start", "iterate"):
        flips = step_chart(run, "flips", words)
        charts = [
            replace(step_chart(run, "residual", words, True), note=say(f"{result.solver}_note")),
            replace(flips, y=np.cumsum(flips.y)),
            step_chart(run, "eigenvalue", words, log_y=True),
            step_chart(run, "cut_weight", words),
        ]
    if panels.scores and analysis.thresholds:
        marked = analysis.thresholds.best
        charts.append(replace(panels.scores, marked=marked, note=say("scores_note")))
    cut, total = result.cut_edges, analysis.network.total
    key = "cut_none" if not cut else "cut_all" if cut == total else "cut"
    share = words.percent(analysis.cut_share)
    findings = [Phrase(f"spectral.report.{key}", count=cut, total=total, share=share)] * (
        result.k > 1
    )
    if kmeans := analysis.kmeans:
        count = int(kmeans.missed.sum())
        key = "kmeans_same" if not count else "kmeans_wrong" if kmeans.is_wrong else "kmeans"
        findings.append(Phrase(f"spectral.report.{key}", count=count))
    facts = {
        "solver": say(f"{result.solver}_name"),
        "components": words.number(result.components),
        "cut_weight": words.number(result.cut_weight),
    }
    if result.eigengap is not None:
        facts["eigengap"] = words.number(result.eigengap)
    factor = "" if sharpness == 1 else f"{sharpness:g}\\,"
    mass = "" if result.laplacian == "unnormalized" else "D"
    method = ["graph", result.laplacian.replace("-", "_"), result.solver]
    method += ["threshold" if result.k == 2 else "embedding"] * bool(indices)
    return Section(
        method=[
            Phrase(f"spectral.report.{part}", count=result.neighbors, k=result.k) for part in method
        ],
        formula=(
            rf"A_{{ij}} = \exp\left(-\frac{{{factor}d_{{ij}}^2}}{{s_i s_j}}\right), \quad "
            rf"L = D - A, \quad Lv = \lambda {mass}v"
        ),
        reference=Phrase("spectral.report.reference"),
        findings=findings,
        facts=[(say(f"fact.{name}"), value) for name, value in facts.items()],
        charts=charts or [spectrum],
        k_charts=[spectrum],
    )
