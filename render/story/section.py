"""A lesson's part of the report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from clusterreel.algorithms.core.result import Result
from clusterreel.render.parts.chart import Chart


@dataclass(frozen=True)
class Table:
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Section:
    """An algorithm's part of the report, in finished words."""

    method: Sequence[str]  # paragraphs
    formula: str = ""  # LaTeX
    reference: str = ""
    outcome: str = ""  # says more than "It ran to completion", after the headline
    findings: Sequence[str] = ()  # sentences about this run, for the top of the report
    facts: Sequence[tuple[str, str]] = ()  # headline figures, as label and value
    charts: Sequence[Chart] = ()  # convergence; the first is the `convergence` figure
    tables: Sequence[Table] = ()
    k_charts: Sequence[Chart] = ()  # help in choosing k; without any, the report makes its own
    # A name and a score to maximise, for the report's own sweep where the silhouette would mislead.
    k_score: tuple[str, Callable[[Result], float]] | None = None
    describes_clusters: bool = True  # False: no one result to headline or diagnose, as in compare
