"""A clustering made elsewhere: a column of numbers or words, with noise and gaps."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clusterreel import limits
from clusterreel.arrays import Bools, Ints
from clusterreel.errors import OptionError
from clusterreel.words import Phrase

_NOISE = frozenset({"-1", "noise", "outlier"})
_FEW_CLUSTERS = 20  # no more than this are taken for clusters, however few rows each has


@dataclass(frozen=True, eq=False)
class GivenLabels:
    asked: Any  # a column's name, or the values themselves
    codes: Ints  # from 0 in the order of `names`, and -1 for noise
    names: tuple[str, ...]

    @classmethod
    def of(cls, asked: Any, classes: Ints, names: Sequence[str]) -> GivenLabels:
        """From the class of each used row. "Group 2" comes before "Group 10"."""
        if classes.min() < 0:  # a table of distances keeps every row
            raise OptionError("labels", "must have a label for each row of a table of distances.")
        present = [int(i) for i in np.unique(classes) if names[i].casefold() not in _NOISE]
        if len(present) > min(max(_FEW_CLUSTERS, len(classes) // 2), limits.MAX_K):
            problem = f"has {len(present):,} different values in {len(classes):,} rows"
            raise OptionError("labels", f"{problem}, too many for clusters. Name another column.")
        if not all(re.fullmatch(r"[-+.\de]+", names[i]) for i in present):
            present.sort(
                key=lambda i: re.sub(r"\d+", lambda n: n[0].zfill(20), names[i].casefold())
            )
        codes = np.full(len(names), -1, dtype=np.int32)
        codes[present] = np.arange(len(present))
        return cls(asked, codes[classes], tuple(names[i] for i in present))

    def are(self, asked: Any) -> bool:
        return asked is self.asked or (
            isinstance(asked, str | int) and str(asked) == str(self.asked)
        )

    def of_rows(self, rows: Ints) -> GivenLabels:
        return replace(self, codes=self.codes[rows])


def unlabelled_rows(labellings: Sequence[Ints]) -> Iterator[tuple[Bools, Phrase]]:
    """The rows that lack a label, if there are any, and the note that they are skipped."""
    if (gaps := np.any([classes < 0 for classes in labellings], axis=0)).any():
        if gaps.all():
            raise OptionError("labels", "is empty in every row. Name the column of the clusters.")
        yield gaps, Phrase("given.note.unlabelled", count=int(gaps.sum()))
