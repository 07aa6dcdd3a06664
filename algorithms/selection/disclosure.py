"""What a page that may be published can say of a few rows, without giving their cells away."""

from enum import IntEnum

from clusterreel.data.dataset import Dataset


class Statistic(IntEnum):
    """Each stands for the fewest rows that it may be taken from."""

    MEAN = 2
    SPREAD = 3  # a mean and a spread give both values of a pair
    QUANTILES = 5  # as in a box plot, whose five would give every value of fewer rows


def may_quote(data: Dataset) -> bool:
    """Whether single cells may be shown: they are made up, or the user has asked for names."""
    return data.built_in or data.names is not None


def may_show(statistic: Statistic, rows: int, data: Dataset) -> bool:
    return bool(rows >= statistic) or may_quote(data)
