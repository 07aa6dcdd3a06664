"""What the runs allow us to say about k, in the film and in the report alike."""

import numpy as np

from clusterreel.algorithms.core.topic import Study
from clusterreel.render.lessons.choose_k.analysis import Analysis
from clusterreel.render.story.kit import Lit
from clusterreel.words import Phrase, Words

_WEAK = 0.5  # the customary reading of a mean silhouette


def bend(analysis: Analysis, words: Words) -> Phrase:
    if not (elbow := analysis.elbow):
        return Phrase("choose_k.no_elbow")
    fall, later = words.percent(elbow.fall), words.percent(elbow.later)
    return Phrase("choose_k.elbow", k=_lit(elbow.k, words), fall=fall, later=later)


def peak(analysis: Analysis, k: int, words: Words) -> Phrase:
    key = "choose_k.peak_weak" if analysis.scores[k] < _WEAK else "choose_k.peak"
    return Phrase(key, k=_lit(k, words), score=words.score(analysis.scores[k]))


def gap(analysis: Analysis, words: Words) -> Phrase:
    assert analysis.gap
    if (k := analysis.gap["k"]) is None:
        return Phrase("choose_k.no_gap")
    if k == analysis.gap["ks"][-1]:
        return Phrase("choose_k.gap_grows", k=_lit(k, words))
    chart = analysis.charts["gaps"]
    is_widest = chart.marked == np.argmax(chart.y)
    return Phrase("choose_k.gap_widest" if is_widest else "choose_k.gap_levels", k=_lit(k, words))


def verdict(run: Study, analysis: Analysis, words: Words) -> Phrase:
    chosen, by_gap = run.result.chosen_k, analysis.gap and analysis.gap["k"]
    if chosen is None:
        return Phrase("choose_k.none" if analysis.gap else "choose_k.too_few")
    k = _lit(chosen, words)
    if not by_gap:
        return Phrase("choose_k.silhouette_only", k=k)
    if by_gap != chosen:
        return Phrase("choose_k.differ", k=k, other=_lit(by_gap, words))
    is_unanimous = analysis.elbow and analysis.elbow.k == chosen
    return Phrase("choose_k.all_agree" if is_unanimous else "choose_k.agree", k=k)


def _lit(k: int, words: Words) -> Lit:
    return Lit(words("film.k", k=k).replace(" ", "\N{NO-BREAK SPACE}"))
