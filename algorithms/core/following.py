"""A result as the next night of a history: its clusters' numbers, colours and names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
lazy import polars as pl

from clusterreel.algorithms.core.baseline import Baseline
from clusterreel.algorithms.core.drift import Drift, Evidence
from clusterreel.algorithms.core.names import (
    COLORS,
    MOST_TO_SPREAD,
    cluster_name,
    spread_colors,
    tied_names,
    ties_in,
)
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.selection import matching
from clusterreel.algorithms.selection.disclosure import FEWEST_PRIVATE
from clusterreel.algorithms.selection.matching import UNKNOWN, Flows, Places
from clusterreel.algorithms.selection.sampling import sample
from clusterreel.arrays import Floats, Ints
from clusterreel.data import sphere
from clusterreel.data.dataset import Dataset
from clusterreel.data.table import Texts
from clusterreel.data.wording import listed, quoted
from clusterreel.errors import OptionError
from clusterreel.words import Phrase

_FEWEST_IDS = 0.05  # of the smaller table: a few ids in common say nothing of the rest
_ALIGNED = 0.5  # the kappa at which two tables are taken to list the same rows in one order
_MOST_PLACED, _FEWEST_PLACED = 40_000_000, 2000  # rows times cells of centres; rows
_MOST_ROWS = 100_000


def followed(result: Result, baseline: Baseline, keeps_order: bool = False) -> Result:
    """The result with its clusters matched to the baseline's, and listed by their numbers."""
    if result.baseline is not None:
        raise OptionError("baseline", "is given twice: this run has one already.")
    if not baseline.trend:
        note = Phrase("change.first_night")
        return replace(result, baseline=baseline, phrases=(*result.phrases, note))
    then = _in_columns_of(result.data, baseline)
    partners, evidence, earlier = _matched(result, then)
    numbers = np.append(then.numbers, -1)[partners]
    numbers[partners < 0] = then.next_number + np.arange((partners < 0).sum())
    order = np.arange(result.k) if keeps_order else np.argsort(numbers)
    result, partners, numbers = result.rearranged(order), partners[order], numbers[order]
    shifts = _shifts(result, then, partners)
    flows = Flows.of(earlier, result.clusters)
    if result.is_private:
        flows = flows.only(flows.rows >= FEWEST_PRIVATE)
    drift = Drift(then, result.n, result.sizes, numbers, partners, shifts, evidence, flows, earlier)
    names = tuple(
        then.names[partner] if partner >= 0 else cluster_name(number)
        for partner, number in zip(partners.tolist(), numbers.tolist(), strict=True)
    )
    colors = _colors(then.colors or (), partners, numbers)
    return replace(result, baseline=baseline, drift=drift, given_names=names, given_colors=colors)


def named(result: Result, wanted: Sequence[str]) -> Result:
    """The result with these names: tied to columns, or else for the numbers from 0."""
    if not wanted:
        return result
    numbers, ties = result.numbers.tolist(), ties_in(wanted)
    if ties and result.data.is_matrix:
        raise OptionError("cluster_names", "ties names to columns, and distances have none.")
    if ties:
        given = tied_names(ties, result.centers_or_means, result.columns, result.names)
    elif result.drift or len(wanted) == result.k:
        given = {i: wanted[number] for i, number in enumerate(numbers) if number < len(wanted)}
    else:
        problem = f"has {len(wanted)} names, but the run found {result.k} clusters."
        raise OptionError("cluster_names", problem)
    taken, names = set(given.values()), []
    for cluster, (name, number) in enumerate(zip(result.names, numbers, strict=True)):
        name = cluster_name(number) if name in taken else name  # its name has passed to another
        if cluster not in given and name in taken:
            problem = f"has {quoted(name)}, which is another cluster's letter. Choose another name."
            raise OptionError("cluster_names", problem)
        names.append(given.get(cluster, name))
    return replace(result, given_names=tuple(names))


def in_space(data: Dataset, values: Floats) -> Floats:
    """Rows in a space that does not turn from night to night, as principal components may."""
    preparation = replace(data.preparation, components=(), medians=())
    return preparation.to_points(values)


def _in_columns_of(data: Dataset, then: Baseline) -> Baseline:
    """The baseline with its columns in today's order, and with its colours."""
    columns = None if data.is_matrix else data.columns
    if sorted(then.columns or ()) != sorted(columns or ()):
        was, now = (listed(each) if each else "distances" for each in (then.columns, columns))
        raise OptionError(
            "baseline",
            f"has other columns: it was made from {was}, and this run uses {now}. Give the same "
            "--columns, or begin a new history without it.",
        )
    if then.columns and columns:
        places = {name: place for place, name in enumerate(then.columns)}
        order = [places[name] for name in columns]
        centers, spreads = (v if v is None else v[:, order] for v in (then.centers, then.spreads))
        then = replace(then, columns=columns, centers=centers, spreads=spreads)
    if then.colors is not None:
        return then
    if then.centers is not None and COLORS < len(then.names) <= MOST_TO_SPREAD:
        return replace(then, colors=spread_colors(in_space(data, then.centers), COLORS))
    return replace(then, colors=tuple((then.numbers % COLORS).tolist()))


def _matched(result: Result, then: Baseline) -> tuple[Ints, Evidence, Ints]:
    """Each cluster's partner, what that rests on, and each row's earlier cluster."""
    data, clusters = result.data, result.clusters
    old, new = _places(data, then.centers, then.spreads), None
    if old is not None:
        new = _places(data, result.centers_or_means, result.spreads)
    if (earlier := _by_id(data, then)) is not None:
        partners = matching.by_rows(Flows.of(earlier, clusters), then.sizes, result.sizes)
        return matching.by_place(old, new, partners) if old and new else partners, "ids", earlier
    in_order = np.full(result.n, UNKNOWN)
    if then.labels is not None:
        rows = data.rows[data.rows < len(then.labels)]
        in_order[: len(rows)] = then.labels[rows]
    flows = Flows.of(in_order, clusters)
    if not (old and new):
        partners = matching.by_rows(flows, then.sizes, result.sizes)
        if then.names and result.k and flows.agreement(partners) < _ALIGNED:
            raise OptionError(
                "baseline",
                "cannot be matched: it has no centres, it shares no row ids with this table, and "
                "its rows are not in this order. Add an id column, or make the baseline again.",
            )
        return partners, "order", in_order
    partners = matching.by_place(old, new, np.full(result.k, -1))
    is_as_long = then.labels is not None and len(then.labels) == data.n + data.skipped
    if is_as_long and flows.agreement(partners) >= _ALIGNED:
        return partners, "order", in_order
    cells = max(old.centers.size, new.centers.size, 1)
    rows = sample(result.n, min(max(_MOST_PLACED // cells, _FEWEST_PLACED), _MOST_ROWS))
    earlier, points = np.full(result.n, UNKNOWN), in_space(data, data.values[rows])
    rows = rows[has_place := np.isfinite(points).all(axis=1)]
    earlier[rows] = matching.earlier_by_place(old, new, partners, points[has_place], clusters[rows])
    return partners, "places", earlier


def _places(data: Dataset, centers: Floats | None, spreads: Floats | None) -> Places | None:
    if centers is None:
        return None
    middles = in_space(data, centers)
    if spreads is None:
        return Places(middles, None)
    if data.metric == "haversine":  # towards the equator, so as not to pass a pole
        spreads = spreads * np.where(centers > 0, -1, 1)
    return Places(middles, np.abs(in_space(data, centers + spreads) - middles))


def _by_id(data: Dataset, then: Baseline) -> Ints | None:
    """Each used row's earlier cluster. An id that is blank or repeated identifies no row."""
    if data.ids is None or then.ids is None or then.labels is None:
        return None

    today = data.ids.series() if isinstance(data.ids, Texts) else pl.Series(data.ids)
    ids = pl.concat([then.ids, today]).fill_null("")
    # labels.csv puts an apostrophe before an id that a spreadsheet would run.
    if ids.str.starts_with("'").any():
        ids = ids.str.strip_chars_start("'")
    sources, rows = matching.twins(ids.hash().to_numpy())
    first, is_blank = len(then.ids), (ids == "").to_numpy()
    paired = (sources < first) & (rows >= first) & ~is_blank[rows]
    sources, rows = sources[paired], rows[paired]
    if len(rows) < max(_FEWEST_IDS * min(len(today), first), 1):
        return None
    earlier = np.full(len(today), UNKNOWN, np.int32)
    earlier[rows - first] = then.labels[sources]
    return earlier if data.used is None else earlier[data.used]


def _shifts(result: Result, then: Baseline, partners: Ints) -> Floats:
    shifts, paired = np.full(result.k, np.nan), partners >= 0
    if then.centers is not None and paired.any():
        old, new = then.centers[partners[paired]], result.centers_or_means[paired]
        if result.metric == "haversine":
            chords = sphere.lengths(in_space(result.data, new) - in_space(result.data, old))
            shifts[paired] = np.degrees(2 * np.arcsin(np.minimum(chords / 2, 1)))
        else:
            shifts[paired] = sphere.lengths(new - old)
    return shifts


def _colors(earlier: Sequence[int], partners: Ints, numbers: Ints) -> tuple[int, ...]:
    """A new cluster takes its number's colour, unless another was worn by fewer."""
    wearers, colors = Counter(earlier), []
    for partner, number in zip(partners.tolist(), numbers.tolist(), strict=True):
        if partner >= 0:
            colors.append(earlier[partner])
        else:
            colors.append(
                min(((number + i) % COLORS for i in range(COLORS)), key=wearers.__getitem__)
            )
            wearers[colors[-1]] += 1
    return tuple(colors)
