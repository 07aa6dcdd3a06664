"""What a film or a report must say of how the data was prepared, drawn, or ruled by outliers."""

from collections.abc import Iterator

from clusterreel.algorithms.core.comparison import Comparison
from clusterreel.algorithms.core.run import Run
from clusterreel.data.dataset import Dataset
from clusterreel.render.parts.view import View
from clusterreel.words import Phrase, Words

_LONGEST_OPTIONS = 60  # characters that a caption has room for


def step_captions(run: Run, by_distance: bool) -> Iterator[Phrase]:
    """In the order in which the steps were taken."""
    data, preparation = run.data, run.data.preparation
    if any(isinstance(n, Phrase) and n.key == "preparation.note.filled" for n in data.notes):
        yield Phrase("preparation.say.filled")
    if preparation.is_foreign:
        yield Phrase("given.transformed")
    if preparation.logged:
        is_all = len(preparation.logged) == len(data.columns)
        yield Phrase("preparation.say.logged" if is_all else "preparation.say.some_logged")
    if data.scaled and (by_distance or preparation.components) and len(data.columns) > 1:
        yield Phrase("film.standardized")
        if preparation.scale == "robust":
            yield Phrase("preparation.say.robust")
    if count := len(preparation.components):
        yield Phrase("preparation.say.components", count=count, columns=len(data.columns))
    if data.metric != "euclidean":
        yield Phrase(f"preparation.say.{data.metric}")
    if preparation.on_sphere and run.steps and run.steps[0].centers is not None:
        yield Phrase(f"preparation.say.{data.metric}_centers")


def picture_caption(data: Dataset, view: View) -> Phrase | None:
    """How the picture falls short of the space in which distances are measured, if it does."""
    if view.kind == "line":
        return Phrase("film.line_caption")
    if view.faithful:
        return None
    if view.kind in ("map", "scaling"):
        return Phrase(f"preparation.say.{view.kind}")
    if not data.preparation.keeps_columns:
        return Phrase("preparation.say.shadow")
    return Phrase("film.projection_caption", count=len(view.middle))


def step_facts(run: Run, words: Words) -> list[str]:
    """A word for each step, for the heading, since a short film has no time for captions."""
    if isinstance(run, Comparison) and any(run.preparing):  # its entries' titles tell
        return []
    data = run.data
    preparation, count = data.preparation, len(data.preparation.components)
    taken = {
        "filled": preparation.medians,
        "logged": preparation.logged,
        preparation.scale: data.scaled,
        "components": count,
        data.metric: data.metric in ("cosine", "precomputed"),
    }
    return [words(f"preparation.fact.{key}", count=count) for key, is_on in taken.items() if is_on]


def lopsided_warning(run: Run, words: Words, in_caption: bool = False) -> list[Phrase]:
    """That outliers made the clustering trivial, and what to do. Empty if they did not."""
    if (found := run.lopsided) is None:
        return []
    problem = Phrase("preparation.lopsided.problem", count=found.far, bulk=run.data.n - found.far)
    if found.share is None:
        return [problem, Phrase("preparation.lopsided.density")]
    share = words.percent(found.share)
    if not found.options:
        return [problem, Phrase("preparation.lopsided.remove", count=found.removed, share=share)]
    if in_caption and not (len(found.options) <= _LONGEST_OPTIONS and found.options.isascii()):
        return [problem, Phrase("preparation.lopsided.logs", options=found.options, share=share)]
    return [problem, Phrase("preparation.lopsided.options", options=found.options, share=share)]
