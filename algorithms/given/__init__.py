"""A clustering made elsewhere, to be judged and drawn like any other."""

from dataclasses import dataclass, field
from typing import Any

from clusterreel.algorithms.core.algorithm import Algorithm
from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.core.step import Outcome, Step, Steps
from clusterreel.data.dataset import Dataset, Needs
from clusterreel.data.settings import METRICS
from clusterreel.errors import OptionError


@dataclass(frozen=True)
class Given(Algorithm):
    """A clustering made elsewhere: its labels are read, and nothing is fitted.

    The one step is "labels". Clusters keep the labels' order, and are named by them.
    """

    labels: Any = field(metadata={"help": "the clusters; -1 is noise", "metavar": "COLUMN"})

    metrics = METRICS
    lesson = "given"
    is_resampled = False

    def needs(self) -> Needs:
        return Needs(labels=(self.labels,))

    def start(self, data: Dataset) -> Steps:
        given = next((each for each in data.given if each.are(self.labels)), None)
        if given is None:
            raise OptionError("labels", "cannot be added to loaded data. Give the source itself.")
        yield Step("labels", given.codes, stats={"clusters": len(given.names)})
        return Outcome(given.codes, names=given.names)


def from_labels(data: Any, labels: Any, **options: Any) -> Run:
    """A run of this clustering, for a `Lesson`. Options are `load`'s.

    `labels` names a column, or has a number or a word for each row: -1 or "noise" for a row in no
    cluster, and None or NaN for one to skip.
    """
    return Given(labels).record(data, **options)
