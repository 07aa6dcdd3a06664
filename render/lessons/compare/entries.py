"""The compared runs, each with its own story and with colours matched to the first run's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from clusterreel.algorithms.core.comparison import Comparison
from clusterreel.algorithms.core.counterparts import counterparts
from clusterreel.algorithms.core.entries import as_settings, distinct_settings
from clusterreel.algorithms.core.result import Result
from clusterreel.render.lessons import algorithm_name, story_of
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style
from clusterreel.render.story.story import Story
from clusterreel.render.story.tiles import matched
from clusterreel.words import Phrase, Wording, Words
lazy from clusterreel.algorithms.selection.mistakes import Mistakes

_MUCH_NOISE = 0.1
_PLAIN = ("k", "seed", "weights")  # settings that do not belong in a title


@dataclass(frozen=True, eq=False)
class Entry:
    title: str
    name: str  # the title, as it is written inside a sentence
    idea: Wording  # the algorithm in one sentence
    result: Result
    story: Story
    counterparts: tuple[int, ...]  # for each cluster, the one whose colour and name it wears
    algorithm: str  # the title, less any settings
    linkage: str = ""  # if that is all that tells it from the other hierarchical entries

    @cached_property
    def placed(self) -> float | None:
        """The share of the rows of known class that are in that class's cluster.

        The adjusted Rand index cannot rank the entries, since it takes noise for a cluster.
        """
        result, truth = self.result, self.result.data.truth
        if result.ari is None or truth is None:
            return None
        mistakes = Mistakes.of(truth, result.clusters, result.k)
        return 1 - (len(mistakes.rows) + mistakes.noise) / mistakes.known

    @property
    def is_noisy(self) -> bool:
        """Whether it leaves out so much that its silhouette and its index flatter it."""
        return bool(self.result.noise > _MUCH_NOISE * self.result.n)


def entries_of(comparison: Comparison, style: Style, settings: FilmSettings) -> list[Entry]:
    entries, words = [], style.words
    for own, given, preparing in zip(
        comparison.runs, comparison.entries, comparison.preparing, strict=True
    ):
        matches = counterparts(comparison.runs[0].result, own.result)
        story = story_of(own, in_tile(style, matches), settings)
        if sum(other.name == given.name for other in comparison.entries) > 1:
            setting = distinct_settings(given, comparison.entries, preparing)
        else:
            notable = {name: v for name, v in given.changed().items() if name not in _PLAIN}
            setting = ", ".join(as_settings({**notable, **preparing}))
        title, suffix = algorithm_name(own, story, words), f" ({setting})" * bool(setting)
        lesson, summary = own.lesson, own.algorithm.summary()
        idea: Wording = summary
        name = words(key) if (key := f"compare.name.{lesson}") in words else title
        if (key := f"{lesson}.idea") in words:
            idea = Phrase(key)
        elif summary and title.casefold() not in summary.casefold():
            idea = Phrase("compare.idea", name=title, summary=summary)
        entries.append(
            Entry(title + suffix, name + suffix, idea, own.result, story, matches, title)
        )
    return _by_linkage(entries, comparison, words)


def _by_linkage(entries: list[Entry], comparison: Comparison, words: Words) -> list[Entry]:
    """Hierarchical entries that differ only in their linkage are called by it."""
    trees = [i for i, run in enumerate(comparison.runs) if run.lesson == "hierarchical"]
    kinds = [entries[i].result.linkage for i in trees]
    rest = [
        ({**comparison.entries[i].changed(), "linkage": ""}, comparison.preparing[i]) for i in trees
    ]
    if 1 < len(set(kinds)) == len(kinds) and all(other == rest[0] for other in rest):
        for i, kind in zip(trees, kinds, strict=True):
            title, name = (words(f"hierarchical.{form}.{kind}") for form in ("named", "linkage"))
            entries[i] = replace(entries[i], title=title, name=name, linkage=kind)
    return entries


def measure_alike(entries: Sequence[Entry]) -> bool:
    """Whether all clustered the same points, so that costs and silhouettes can be compared."""
    first, *others = (entry.result.data for entry in entries)
    return all(
        (own.columns, own.n, own.preparation) == (first.columns, first.n, first.preparation)
        for own in others
    )


def shared_cost(entries: Sequence[Entry], words: Words) -> tuple[str, list[float]] | None:
    """The name and values of a cost, if every entry set out to make the very same one small."""
    results = [entry.result for entry in entries]
    costs = [result.objective for result in results if result.objective is not None]
    key, is_same = (
        f"compare.cost.{results[0].algorithm}",
        len({(r.algorithm, r.k) for r in results}) == 1 and measure_alike(entries),
    )
    return (words(key), costs) if is_same and key in words and len(costs) == len(results) else None


def in_tile(style: Style, matches: tuple[int, ...]) -> Style:
    return replace(matched(style, matches), compact=True)
