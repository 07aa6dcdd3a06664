"""What a comparison's film shows, worked out once."""

from dataclasses import dataclass

from clusterreel.algorithms.core.comparison import Comparison
from clusterreel.render.lessons.compare.entries import Entry, entries_of, measure_alike
from clusterreel.render.lessons.compare.scoreboard import Scoreboard
from clusterreel.render.lessons.compare.verdict import Finding, verdict
from clusterreel.render.story.kit import BaseAnalysis, FilmSettings, Style, View


@dataclass(frozen=True, eq=False)
class Analysis(BaseAnalysis):
    entries: list[Entry]
    scoreboard: Scoreboard
    findings: list[Finding]


def analyse(run: Comparison, settings: FilmSettings, style: Style) -> Analysis:
    words, entries = style.words, entries_of(run, style, settings)
    view = View.of(run.data, settings, words)
    is_alike = measure_alike(entries)
    views = [view if is_alike else View.of(own.data, settings, words) for own in run.runs]
    findings = verdict(entries, run.result.agreement, words, settings.level == "intro")
    return Analysis(
        view, entries, Scoreboard.of(entries, views, words, settings.level == "intro"), findings
    )
