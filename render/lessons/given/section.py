"""The report's part for a given clustering."""

from clusterreel.render.story.kit import Run, Section
from clusterreel.words import Phrase


def section(run: Run) -> Section:
    result = run.result
    headline = Phrase("given.clusters", count=result.k) if result.k else Phrase("given.nothing")
    noise = [Phrase("given.noise", count=result.noise)] * bool(result.k and result.noise)
    return Section(method=[Phrase("given.report.method")], headline=headline, findings=noise)
