"""The runs within a comparison or a topic."""

from clusterreel.algorithms.core.comparison import Comparison
from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.core.topic import Study


def entries_of(run: Run) -> list[tuple[str, Run]]:
    """Each with its name. A plain run has none."""
    if isinstance(run, Study):
        return list(zip(run.names, run.runs, strict=True))
    if isinstance(run, Comparison):
        return list(zip((name for name, _ in run.result.labellings), run.runs, strict=True))
    return []


def lead_of(run: Run) -> Run:
    """The run whose answer result.json gives: a topic's own choice, or a comparison's first."""
    if isinstance(run, Study) and "lead" in run.result.details:
        return run[run.result.lead]
    return run.runs[0] if isinstance(run, Comparison) else run
