"""The compared runs, each with its own story and with colours matched to the first run's."""

from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.comparison import Comparison
from clusterreel.algorithms.result import Result
from clusterreel.algorithms.run import Run
from clusterreel.render.lessons import story_of
from clusterreel.render.settings import FilmSettings
from clusterreel.render.story import Story
from clusterreel.render.style import Style


@dataclass(frozen=True, eq=False)
class Entry:
    title: str
    idea: str  # the algorithm in one sentence
    result: Result
    story: Story
    counterparts: tuple[int, ...]  # for each cluster, the one whose colour and name it wears


def entries_of(run: Run, style: Style, settings: FilmSettings) -> list[Entry]:
    assert isinstance(run.algorithm, Comparison)
    runs: list[Run] = [step.state["run"] for step in run.steps if "run" in step.state]
    entries: list[Entry] = []
    for own, (_, setting) in zip(runs, run.algorithm.titles(), strict=True):
        matches = counterparts(runs[0].result, own.result)
        story = story_of(own, in_tile(style, matches), settings)
        title = story.title.partition(":")[0] + f" ({setting})" * bool(setting)
        key = f"{type(own.algorithm).lesson}.idea"
        idea = style.words(key) if key in style.words else own.algorithm.summary()
        entries.append(Entry(title, idea, own.result, story, matches))
    return entries


def in_tile(style: Style, matches: tuple[int, ...]) -> Style:
    slots = tuple(style.pick(np.array(matches, int)).tolist())
    return replace(style, slots=slots, names=tuple(map(style.name, matches)), compact=True)


def counterparts(first: Result, other: Result) -> tuple[int, ...]:
    """Pair clusters by the points that they share, most first. The unpaired get new numbers."""
    both = (first.clusters >= 0) & (other.clusters >= 0)
    codes = other.clusters[both].astype(np.int64) * first.k + first.clusters[both]
    pairs, shared = np.unique(codes, return_counts=True)
    matches: dict[int, int] = {}
    taken: set[int] = set()
    for pair in pairs[np.argsort(-shared, kind="stable")].tolist():
        cluster, counterpart = divmod(pair, first.k)
        if cluster not in matches and counterpart not in taken:
            matches[cluster] = counterpart
            taken.add(counterpart)
    spare = (number for number in range(first.k + other.k) if number not in taken)
    return tuple(matches[c] if c in matches else next(spare) for c in range(other.k))
