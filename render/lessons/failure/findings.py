"""What the runs allow us to say, in the film and in the report alike."""

from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.topics.failure import KMEANS, MIXTURE, Exhibit
from clusterreel.render.lessons.failure.analysis import Analysis
from clusterreel.render.story.kit import Lit
from clusterreel.words import Phrase, Words


def cure(exhibit: Exhibit, analysis: Analysis) -> Phrase:
    before, after = (analysis[name].faults for name in exhibit.names)
    return Phrase(f"failure.{exhibit.fault}.cured", before=before, after=after)


def contest(rival: str, analysis: Analysis) -> Phrase:
    """A rival against k-means, on the user's data."""
    entry, before = analysis[rival], analysis[KMEANS].faults
    key = f"failure.own.{rival}_{'cuts' if entry.wrong is None else 'misplaces'}"
    return Phrase(key, before=before, after=entry.faults)


def against_noise(run: Study, name: str, words: Words) -> Phrase:
    test = run.result.noise_tests[name]
    left, noise = (words.percent(round(test[key], 3)) for key in ("left", "left_in_noise"))
    key = "beats_noise" if test["clustered"] else "like_noise"
    return Phrase(f"failure.{key}", left=Lit(left), noise=noise)


def verdict(run: Study) -> Phrase:
    result = run.result
    if result.tour:
        return Phrase("failure.verdict")
    if result.fault:
        return Phrase(f"failure.own.{result.fault}", count=result.k)
    is_tried = MIXTURE in run.names and len(run.names) == 3
    return Phrase("failure.own.sound" if is_tried else "failure.own.untried", count=result.k)
