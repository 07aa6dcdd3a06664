"""The private lesson, and the chapter on what changed, which any lesson may have."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from films.claiming import WORDS, claim, reads_percent

import clusterreel as cr

PLACES = [(0, 0), (14, 12), (28, 0)]
GRID = [(20 * x, 20 * y + 90) for x in range(3) for y in range(2)]


def around(places, size=30, seed=0):
    places = np.repeat(np.array(places, float), size, axis=0)
    return places + np.random.default_rng(seed).normal(size=places.shape)


def nights(then, now, **options):
    """The second of two runs. Each is an algorithm and its rows."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "then.json")).write_text(then[0].fit(then[1]).to_json())
        return cr.Lesson(now[0].record(now[1]), baseline=path, **options).run


def kmeans(places, **options):
    return cr.KMeans(k=len(places)), around(places, **options)


def movers():
    values = around(PLACES)
    values[:3] += PLACES[2]
    return nights(kmeans(PLACES), (cr.KMeans(k=3), values))


def private(algorithm, values):
    return cr.Lesson(algorithm.record(values), private=True).run


EXAMPLES = {
    "movers": movers,
    "the same": partial(nights, kmeans(PLACES), kmeans(PLACES)),
    "one for another": partial(nights, kmeans(PLACES), kmeans([*PLACES[:2], (-40, 60)], size=20)),
    "many new": partial(nights, kmeans(PLACES), kmeans(PLACES + GRID), private=True),
    "many gone": partial(nights, kmeans(PLACES + GRID), kmeans(PLACES), private=True),
    "split": partial(nights, kmeans(PLACES[:1], size=99), (cr.KMeans(k=2), around(PLACES[:1], 90))),
    "line": partial(private, cr.Ckmeans(k=2), around(PLACES)[:, 0]),
    "noise": partial(private, cr.KMeans(k=4), np.vstack([around(PLACES), [(90, 90)]])),
    "nothing": partial(private, cr.KMeans(k=3), around(PLACES, 3)),
    "one": partial(private, cr.KMeans(k=1), around(PLACES)),
}


@claim("private.density", "private.histogram")
def _(told, count, fewest):
    assert (count, fewest) == (len(told.result.clusters), 5)


@claim("private.found")
def _(told, count):
    assert count == len(set(told.result.clusters.tolist()) - {-1})


@claim("private.noise")
def _(told, count):
    assert count == (told.result.clusters < 0).sum()


@claim("private.holds", "private.traits")
def _(told, name, count, traits):
    cluster = told.result.names.index(str(name))
    assert count == (told.result.clusters == cluster).sum()
    assert WORDS.say(traits or "") == told.result.to_dict()["profiles"][cluster]["description"]


@claim("change.then", "change.then_untraced", "change.now")
def _(told, night):
    assert night == 1 + (told.key == "change.now")


@claim("change.new", "change.new_many", "change.gone", "change.gone_many", "change.same_clusters")
def _(told, names, count, rows):
    result, then = told.result, told.result.baseline
    before = dict(zip(then.names, then.sizes.tolist(), strict=True))
    after = dict(zip(result.names, result.sizes.tolist(), strict=True))
    if told.key == "change.same_clusters":
        assert before.keys() == after.keys()
        return
    own, other = (after, before) if "new" in told.key else (before, after)
    found = {name: size for name, size in own.items() if name not in other}
    assert (count, rows) == (len(found), sum(found.values()))
    assert list(map(str, names)) == list(found)[:4]


@claim("change.center_moved")
def _(told, name, column, before, after):
    result, then, at = told.result, told.result.baseline, told.result.columns.index(column)
    was = then.centers[then.names.index(str(name)), at]
    now = result.centers_or_means[result.names.index(str(name)), at]
    assert before != after
    assert np.allclose([float(t.replace("−", "-")) for t in (before, after)], [was, now], 6e-3)


@claim("change.rows.moved", "change.rows.none", "change.ringed")
def _(told, count, total, share):
    result, then = told.result, told.result.baseline
    rows = range(result.n)
    was = dict(zip(rows if then.ids is None else then.ids, then.labels, strict=True))
    now = zip(result.data.ids or rows, result.labels, strict=True)
    moved = np.array([was[row] != label for row, label in now if row in was])
    assert count == moved.sum()
    assert total is None or (total == len(moved) and reads_percent(share, moved.mean()))


@claim("change.rows.estimated")
def _(told, share):
    flows = told.result.to_dict()["drift"]["flows"]
    moved = sum(rows for was, now, rows in flows if was != now)
    assert reads_percent(share, moved / sum(rows for *_, rows in flows))
