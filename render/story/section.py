"""A lesson's part of the report."""

from collections.abc import Sequence
from dataclasses import dataclass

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
