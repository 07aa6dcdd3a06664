"""The methods paragraph of a paper, which says what this very run did."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from clusterreel.algorithms.core.comparison import Comparison
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.core.topic import Study
from clusterreel.data.dataset import Dataset
from clusterreel.render.charts.stability import shown_mean
from clusterreel.render.paper.entries import entries_of, lead_of
from clusterreel.render.paper.procedures import Sentences, procedure
from clusterreel.render.paper.references import WORKS, bibtex
from clusterreel.render.paper.sentence import Sentence, clipped, said
from clusterreel.version import __version__
from clusterreel.words import Phrase, Words

_MOST_NAMED = 12  # columns
# The notes that tell of rows left out: the reason, and the note's value that counts them.
_LEFT_OUT = frozendict(
    skipped=("missing", "skipped"),
    skipped_most=("missing", "skipped"),
    weightless=("weightless", "count"),
    subtotals=("totals", "count"),
    first_total=("totals", ""),
    last_total=("totals", ""),
)


@dataclass(frozen=True)
class Methods:
    sentences: tuple[Sentence, ...]
    words: Words

    @classmethod
    def of(cls, run: Run, words: Words) -> Self:
        if isinstance(run, Study):
            told = [*_table(lead := lead_of(run), words), *_fit(lead, words)]
            told.append(said("topic", count=len(run.runs), topic=run.topic.name))
        elif isinstance(run, Comparison):
            told = list(_compared(run, words))
        else:
            told = [*_table(run, words), *_fit(run, words), *_checks(run, words)]
        return cls((*told, said("version", version=__version__)), words)

    def lines(
        self, escape: Callable[[str], str], cite: Callable[[Sequence[str]], str]
    ) -> Iterator[str]:
        """Each sentence, with any citation before its full stop."""
        for phrase, works in self.sentences:
            text = self.words.say(phrase)
            yield escape(text.removesuffix(".")) + cite(works) + "." if works else escape(text)

    def text(self) -> str:
        return " ".join(self.lines(str, lambda ws: f" ({'; '.join(WORKS[w].short for w in ws)})"))

    def bibtex(self) -> str:
        """Of the works that it cites."""
        return bibtex(sorted({work for sentence in self.sentences for work in sentence.works}))


def _compared(run: Comparison, words: Words) -> Sentences:
    """What every entry did to the table is said once."""
    entries = entries_of(run)
    tables = [list(_table(each, words)) for _, each in entries]
    shared = tables[0] if all(table == tables[0] for table in tables) else []
    yield from shared
    yield said("compared", count=len(entries))
    for number, ((name, each), table) in enumerate(zip(entries, tables, strict=True), 1):
        yield said("entry", number=number, name=clipped(name))
        yield from () if shared else table
        yield from _fit(each, words)
    yield said("agreement", "hubert1985")


def _table(run: Run, words: Words) -> Sentences:
    data = run.data
    kind = "synthetic" if data.built_in else "file" if data.sha256 else "unnamed"
    source = Phrase(f"paper.data.{kind}", name=clipped(data.name))
    rows = Phrase("film.points", count=data.n)
    if data.is_matrix:
        yield said("data.matrix", rows=rows, source=source)
    else:
        yield said("data.table", rows=rows, source=source, columns=_columns(data.columns))
    yield from _left_out(data)
    yield from _asked_steps(run) if run.result.is_private else _steps(data, words)
    if data.metric != "euclidean" or run.algorithm.measures_distance:
        yield said(f"metric.{data.metric}")


def _columns(names: Sequence[str]) -> Phrase:
    if len(names) > _MOST_NAMED or not all(names):
        return Phrase("paper.data.counted", count=len(names))
    return Phrase("paper.data.named", count=len(names), names=tuple(map(clipped, names)))


def _left_out(data: Dataset) -> Sentences:
    counts: dict[str, int] = {}
    for note in data.notes:
        if isinstance(note, Phrase) and (name := note.key.removeprefix("data.note.")) in _LEFT_OUT:
            reason, value = _LEFT_OUT[name]
            counts[reason] = counts.get(reason, 0) + note.values.get(value, 1)
    if (rest := data.skipped - sum(counts.values())) > 0:
        counts["unusable"] = rest
    for reason, count in counts.items():
        yield said("data.left_out", count=count, reason=Phrase(f"paper.data.reason.{reason}"))


def _steps(data: Dataset, words: Words) -> Sentences:
    steps = data.preparation
    if steps.is_foreign:
        yield said("step.foreign")
        return
    if steps.medians:
        yield said("step.filled")
    if len(steps.logged) == len(data.columns):
        yield said("step.all_logged")
    elif steps.logged:
        yield said("step.logged", columns=_columns([data.columns[i] for i in steps.logged]))
    if data.scaled or not (steps.logged or data.metric in ("haversine", "precomputed")):
        yield said(f"step.{steps.scale}")
    if steps.shares:
        share = words.percent(min(round(sum(steps.shares), 9), 1))
        yield said("step.components", count=len(steps.shares), share=share)


def _asked_steps(run: Run) -> Sentences:
    """A private run keeps the options that prepared its table, but nothing that was fitted."""
    data, asked = run.data, run.data.settings
    is_sure = run.algorithm.name != "given"  # which may have come with a pipeline of its own
    if is_sure and asked.get("impute"):
        yield said("step.filled")
    if (logged := asked.get("log")) == ["all"]:
        yield said("step.all_logged")
    elif logged:
        yield said("step.logged", columns=_columns([str(column) for column in logged]))
    if data.scaled or (is_sure and not logged and data.metric != "haversine"):
        yield said(f"step.{data.preparation.scale}")
    if count := asked.get("pca"):
        yield said("step.some_components", count=count)


def _fit(run: Run, words: Words) -> Sentences:
    result = run.result
    yield from procedure(run, words)
    if result.is_private:
        yield from (Sentence(note) for note in _private_notes(result))
    if not result.k:
        yield said("found.nothing")
    elif result.noise:
        yield said("found.noisy", count=result.k, noise=Phrase("film.points", count=result.noise))
    else:
        yield said("found.all", count=result.k)
    if result.silhouette is not None:
        key = "scores.silhouette" + "_without_noise" * bool(result.noise and not result.is_private)
        yield said(key, "rousseeuw1987", score=words.score(result.silhouette))
        if (scored := result.silhouettes) and scored.sampled:
            yield said("scores.sampled", count=len(scored.rows))
    if result.ari is not None:
        yield said("scores.ari", "hubert1985", score=words.score(result.ari))
    if result.drift:
        yield said("baseline")


def _private_notes(result: Result) -> list[Phrase]:
    return [n for n in result.phrases if isinstance(n, Phrase) and n.key == "private.small"]


def _checks(run: Run, words: Words) -> Sentences:
    if gap := run.gap:
        key = "gap.clustered" if gap.clustered else "gap.flat"
        yield said(key, "tibshirani2001", shape=Phrase(f"verdict.gap.{gap.shape}"))
    if (stability := run.stability) and np.isfinite(means := stability.means).any():
        yield said("stability.how", "hennig2007", count=len(stability.scores), rows=stability.rows)
        low, high = (words.score(shown_mean(float(f(means)))) for f in (np.nanmin, np.nanmax))
        ends = {"low": low, "high": high}
        yield said("stability.alike", score=low) if low == high else said("stability.range", **ends)
