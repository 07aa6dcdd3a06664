"""The cases and tables that the DBSCAN film works with the run's own numbers."""

from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.numerics.distances import Space
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.render.lessons.dbscan.analysis import Analysis, Probe, probe_of
from clusterreel.render.story.cases import distance_heading, row_title
from clusterreel.render.story.kit import Case, Entry, Measure, Style, Worksheet
from clusterreel.render.story.reach import Circle, Reach

_WORK = 100_000  # rows searched in the choice of a border point
_MOST_TRIED = 20
_FRAMED_WAVES = 4
_SMALL = 0.45  # of the picture: the first waves get a close-up if they take less


@dataclass(frozen=True, eq=False)
class Glance(Case):
    """The camera alone: nothing is dimmed, and there is no card."""

    def places(self, xy: Floats) -> Floats:
        assert self.framed is not None
        return self.framed


def count_case(data: Dataset, probe: Probe, analysis: Analysis, style: Style) -> Reach:
    """The points within eps of one, against the number that a core point needs."""
    words, eps, needed = style.words, analysis.eps, analysis.min_samples
    count = probe.count(eps)
    near = np.append(probe.row, probe.near[probe.near != probe.row])[:count]
    circle = Circle(near, np.sqrt(probe.squares[:count]).clip(0, eps), [0, eps])
    measures = [
        Measure(words("dbscan.card.radius"), analysis.eps_text),
        Measure(words("dbscan.card.inside"), words.number(count), count),
        Measure(words("dbscan.card.needed"), words.number(needed), needed),
    ]
    return Reach(
        row_title(probe.row, style),
        [probe.row],
        measures,
        about="" if analysis.view.faithful else distance_heading(data, analysis.view, words),
        conclusion=words(f"dbscan.card.{'enough' if count >= needed else 'too_few'}"),
        framed=circle.frame(analysis.view),
        circles=[circle],
    )


def border_case(data: Dataset, analysis: Analysis, style: Style) -> Reach | None:
    """A border point's count, and the line to the core point that takes it in."""
    view, space = analysis.view, Space.of(data)
    rows = analysis.border[view.holds(view.xy[analysis.border])]
    rows = rows[: min(1 + _WORK // data.n, _MOST_TRIED)].tolist()
    if not rows:
        return None
    apart = [np.sqrt(space.of_rows(_link(row, analysis)).squares_from(0)[1]) for row in rows]
    lengths = space.distances(np.array(apart))
    best = int(np.abs(lengths - 0.8 * analysis.eps).argmin())
    pair = _link(rows[best], analysis)
    case = count_case(data, probe_of(space, rows[best], analysis.k, analysis.eps), analysis, style)
    cluster, text = int(analysis.clusters[pair[0]]), style.words.number(lengths[best])
    nearest = Measure(style.words("dbscan.card.nearest"), text, None, cluster, view.xy[pair])
    return replace(
        case,
        subject=pair,
        measures=[*case.measures, nearest],
        winner=len(case.measures),
        conclusion=style.words("dbscan.card.joins", name=style.name(cluster)),
        cluster=np.array([-1, cluster]),
        joins=cluster,
        ringed=int(pair[0]),
        circles=[case.circles[0]._replace(is_counted=False)],
    )


def first_waves(analysis: Analysis) -> Glance | None:
    """Where the first cluster begins, if that would be too small to follow."""
    view = analysis.view
    xy = view.xy[analysis.core[: analysis.wave_starts[min(_FRAMED_WAVES, analysis.seeds[1])]]]
    margin = analysis.eps * view.faithful * np.array([1, view.kind != "line"])
    framed = np.array([xy.min(axis=0) - margin, xy.max(axis=0) + margin])
    shares = np.ptp(framed, axis=0), (view.x.high - view.x.low, view.y.high - view.y.low)
    is_small = 0 < shares[0].max() < _SMALL * max(shares[1])
    is_seen = view.kind != "line" and view.holds(xy).all()
    return Glance("", (), framed=framed) if is_small and is_seen else None


def count_sheet(data: Dataset, analysis: Analysis, style: Style) -> Worksheet:
    words, space, rows = style.words, Space.of(data), []
    for row in range(data.n):
        count = probe_of(space, row, analysis.k, analysis.eps).count(analysis.eps)
        is_core = count >= analysis.min_samples
        verdict = Entry(words(f"dbscan.table.{'yes' if is_core else 'no'}"), marked=is_core)
        rows.append([Entry(style.row_name(row)), Entry(words.number(count)), verdict])
    headers = [Entry(""), Entry(words("dbscan.table.inside")), Entry(words("dbscan.table.is_core"))]
    title = words("dbscan.table.counts", count=analysis.min_samples)
    return Worksheet(title, headers, rows, range(data.n))


def growth_sheet(analysis: Analysis, style: Style) -> Worksheet:
    """The rows in the order in which they are settled: core, border, and then noise."""
    words, rows = style.words, []
    for kind in ("core", "border", "noise"):
        for row in getattr(analysis, kind).tolist():
            parent, cluster = int(analysis.parents[row]), int(analysis.clusters[row])
            if parent in (row, -1):
                way = Entry(words(f"dbscan.table.{'seed' if parent == row else 'nobody'}"))
            else:
                way = Entry(style.row_name(parent), to=analysis.view.xy[parent])
            # Only a core point is solid, which a colour here would make it.
            name = style.name(cluster) or words("dbscan.table.noise")
            own = Entry(words(f"dbscan.table.{'yes' if kind == 'core' else 'no'}"))
            joins = Entry(name, cluster if kind == "core" else None)
            rows.append([Entry(style.row_name(row)), own, way, joins])
    headers = [Entry(words(f"dbscan.table.{key}")) for key in ("is_core", "way", "joins")]
    points = [*analysis.core.tolist(), *analysis.border.tolist(), *analysis.noise.tolist()]
    return Worksheet(words("dbscan.table.growth"), [Entry(""), *headers], rows, points, given=2)


def _link(row: int, analysis: Analysis) -> Ints:
    return np.array([row, analysis.parents[row]])
