"""A lesson's part of the report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from clusterreel.render.parts.chart import Chart
from clusterreel.words import Wording


@dataclass(frozen=True)
class Table:
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Section:
    """Its prose is put into words by the report and the handout."""

    method: Sequence[Wording]  # paragraphs
    formula: str = ""  # LaTeX
    reference: Wording = ""
    headline: Wording = ""  # in place of what the algorithm found, how it ended and the sizes
    outcome: Wording = ""  # says more than "It ran to completion", after the headline
    findings: Sequence[Wording] = ()  # sentences about this run, for the top of the report
    facts: Sequence[tuple[str, str]] = ()  # headline figures, as label and value
    charts: Sequence[Chart] = ()  # convergence; the first is the `convergence` figure
    tables: Sequence[Table] = ()
    k_charts: Sequence[Chart] = ()  # help in choosing k; without any, the run's sweep is shown


def sweep_chart(
    scores: Mapping[float, float], own: float, title: str, x_label: str, note: str
) -> Chart:
    """One measure of a sweep, with a ring on the run's own value."""
    x, y = np.array(list(scores.items()), float).T
    marked = list(scores).index(own) if own in scores else None
    return Chart(title, x, y, x_label, marked=marked, note=note)
