"""A cluster of curves in words: where it runs high or low, and which way it goes."""

from itertools import groupby

import numpy as np

from clusterreel.algorithms.selection.traits import CLEAR, standings
from clusterreel.arrays import Floats, Ints
from clusterreel.data.forms import Curves
from clusterreel.words import Phrase

_TURN = 1 / 3  # of a curve's range, by which a peak or a dip stands clear of both ends
_SHORTEST = 0.1  # of the columns, for a stretch to be worth a mention


def courses(
    form: Curves, values: Floats, labels: Ints, sizes: Ints, means: Floats
) -> list[tuple[Phrase, ...]]:
    """High and low are judged as in any other description, column by column."""
    is_compared = np.count_nonzero(sizes) + (sizes.sum() < len(labels)) > 1
    leads = standings(values, labels, sizes)[0] if is_compared else np.zeros_like(means)
    order = np.argsort(form.places)
    names = [form.labels[column] for column in order]
    found = []
    for cluster, (mean, lead) in enumerate(zip(means, leads, strict=True)):
        members = values[np.flatnonzero(labels == cluster)[:: sizes[cluster] // 2000 + 1]]
        traits = _level(lead[order], names), _shape(mean[order], members[:, order], names)
        found.append(tuple(filter(None, traits)))
    return found


def _level(lead: Floats, names: list[str]) -> Phrase | None:
    """The longest stretch of columns in which the cluster is high, or low."""
    levels = np.sign(lead) * (np.abs(lead) >= CLEAR - 0.5)
    runs = (list(run) for level, run in groupby(range(len(lead)), levels.__getitem__) if level)
    run = max(runs, key=len, default=[])
    if len(run) < max(_SHORTEST * len(lead), 2):
        return None
    level = "high" if levels[run[0]] > 0 else "low"
    if len(run) == len(lead):
        return Phrase(f"forms.course.{level}")
    return Phrase(f"forms.course.{level}_between", first=names[run[0]], last=names[run[-1]])


def _shape(mean: Floats, members: Floats, names: list[str]) -> Phrase | None:
    """A peak, a dip, a rise or a fall of the mean curve, if most members have it too."""

    def is_shared(lower: int, higher: int) -> bool:
        return bool((members[:, higher] > members[:, lower]).mean() >= CLEAR)

    top, bottom, clear = int(mean.argmax()), int(mean.argmin()), _TURN * np.ptp(mean)
    if all(mean[top] - mean[end] > clear and is_shared(end, top) for end in (0, -1)):
        return Phrase("forms.course.peak", place=names[top], value=float(mean[top]))
    if all(mean[end] - mean[bottom] > clear and is_shared(bottom, end) for end in (0, -1)):
        return Phrase("forms.course.dip", place=names[bottom], value=float(mean[bottom]))
    for key, lower, higher in (("rise", 0, -1), ("fall", -1, 0)):
        if mean[higher] - mean[lower] > clear and is_shared(lower, higher):
            return Phrase(f"forms.course.{key}", start=float(mean[0]), end=float(mean[-1]))
    return None
