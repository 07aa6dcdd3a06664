"""The cases and tables that the mixture film works with the run's own numbers."""

import math

import numpy as np

from clusterreel.algorithms.gmm.mixture import Mixture
from clusterreel.algorithms.selection.disclosure import Statistic, may_show
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.render.lessons.gmm.analysis import Analysis
from clusterreel.render.story.cases import column_name, row_title
from clusterreel.render.story.kit import Case, Entry, Measure, Style, Worksheet

MOST_TABLED = 4  # components
_COLUMNS = 3
_PLAIN = 7  # the log of a density that can be written without a power of ten, at most
_NEGLIGIBLE = 0.002


def whole_percent(share: float, style: Style) -> str:
    return style.words("language.percent", number=round(100 * float(share)))


def shares_case(data: Dataset, analysis: Analysis, style: Style, is_intro: bool) -> Case | None:
    """One point's two largest shares, from each Gaussian's weight and its density there."""
    words, row, start = style.words, analysis.probe, analysis.start
    logs = _weighted_log_densities(start, data.points[row])
    pair = np.argsort(-logs, kind="stable")[:2]
    if len(pair) < 2 or analysis.clusters[pair].min() < 0 or not np.isfinite(logs[pair]).all():
        return None
    shift = logs.max() if abs(logs.max()) > _PLAIN else 0
    bids = np.array([math.exp(log - shift) for log in logs.tolist()])
    total, texts = math.fsum(bids), [words.number(bid) for bid in bids[pair].tolist()]
    worked, shares = [], []
    for j, bid in zip(pair.tolist(), texts, strict=True):
        cluster, weight = int(analysis.clusters[j]), float(start.weights[j])
        name, share = style.name(cluster), whole_percent(bids[j] / total, style)
        factors = {"weight": words.number(weight, 4), "density": words.number(bids[j] / weight, 4)}
        product = words("gmm.card.product", bid=bid, **factors)
        label = words("gmm.card.bid", name=name)
        worked.append(Measure(label, bid if is_intro else product, cluster=cluster))
        division = words("gmm.card.division", part=bid, whole=total, result=share)
        shares.append(Measure(words("gmm.card.share", name=name), division, cluster=cluster))
    has_more = bids[pair].sum() < (1 - _NEGLIGIBLE) * total
    label = words("gmm.card.all_bids" if has_more else "gmm.card.both_bids", count=len(bids))
    together = Measure(label, words.number(total))
    view, scene = analysis.view, analysis.scenes[0]
    seen = pair[view.holds(scene.means[pair])]
    widths = np.sqrt(np.diagonal(scene.covariances[seen], axis1=1, axis2=2))
    corners = np.vstack([scene.means[seen] - widths, scene.means[seen] + widths])
    return Case(
        row_title(row, style),
        [row],
        [*worked, together, *shares],
        about=words("gmm.card.rescaled") if shift else "",
        framed=corners.clip((view.x.low, view.y.low), (view.x.high, view.y.high)),
    )


def update_case(data: Dataset, analysis: Analysis, style: Style) -> Case:
    """The lead's new weight and centre, from its shares in all the points."""
    words, lead, after = style.words, analysis.lead, analysis.first_update
    cluster, mass = int(analysis.clusters[lead]), float(after.weights[lead] * data.n)
    total, weight = words.number(mass, 4), words.percent(round(after.weights[lead], 6))
    rows = [
        (words("gmm.card.mass"), total),
        (
            words("gmm.card.weight"),
            words("gmm.card.division", part=total, whole=data.n, result=weight),
        ),
    ]
    if _may_show_centre(mass, data):
        for column, mean in enumerate(_centres(after, data)[lead].tolist()):
            part = words.number(mean * mass, 4)
            division = words("gmm.card.division", part=part, whole=total, result=mean)
            rows.append((words("gmm.card.centre", name=column_name(data, column, style)), division))
    return Case(
        words("gmm.card.refit", name=style.name(cluster)),
        (),
        [Measure(label, text, cluster=cluster) for label, text in rows],
        conclusion=words("gmm.card.shape"),
    )


def shares_sheet(
    data: Dataset, mixture: Mixture, clusters: Ints, title: str, style: Style
) -> Worksheet:
    order, rows = np.argsort(clusters).tolist(), []
    for row, shares in enumerate(mixture.memberships(data.points)):
        texts = [whole_percent(s, style) for s in shares.tolist()]
        entries = (Entry(texts[j], marked=j == shares.argmax()) for j in order)
        rows.append([Entry(style.row_name(row)), *entries])
    return Worksheet(title, _headers(clusters, style), rows, range(data.n))


def update_sheet(
    data: Dataset, mixture: Mixture, clusters: Ints, title: str, style: Style
) -> Worksheet:
    """A column for each Gaussian, as the shares have refitted it."""
    words, order = style.words, np.argsort(clusters)
    weights = mixture.weights[order].tolist()
    rows = [
        [words("gmm.table.mass"), *(words.fixed(weight * data.n, 2) for weight in weights)],
        [words("gmm.table.weight"), *map(words.percent, weights)],
    ]
    if data.preparation.only_rescales:
        for column, means in enumerate(_centres(mixture, data)[order].T.tolist()):
            texts = (
                words.number(mean) if _may_show_centre(weight * data.n, data) else "–"
                for mean, weight in zip(means, weights, strict=True)
            )
            rows.append([words("gmm.table.centre", name=column_name(data, column, style)), *texts])
    return Worksheet(title, _headers(clusters, style), [list(map(Entry, row)) for row in rows])


def _headers(clusters: Ints, style: Style) -> list[Entry]:
    return [Entry(""), *(Entry(style.name(c), c) for c in sorted(clusters.tolist()))]


def _centres(mixture: Mixture, data: Dataset) -> Floats:
    return data.preparation.unscaled(mixture.means)[:, :_COLUMNS]


def _may_show_centre(mass: float, data: Dataset) -> bool:
    """After a log or PCA a centre is no mean in any column's unit."""
    return data.preparation.only_rescales and may_show(Statistic.MEAN, round(mass), data)


def _weighted_log_densities(mixture: Mixture, point: Floats) -> Floats:
    offsets = point - mixture.means
    if mixture.is_upright:
        squares = offsets * offsets / mixture.residuals
    else:
        squares = (mixture.whiteners * offsets[:, None]).sum(axis=2) ** 2
    return np.asarray(mixture.peaks() - squares.sum(axis=1) / 2)
