import numpy as np
from films.claiming import claim, lists, reads, sizes_of

import clusterreel as cr


class Medians(cr.Algorithm):
    def steps(self, points):
        centers = points[:3]
        for _ in range(4):
            distances = np.abs(points[:, None] - centers).sum(axis=2)
            labels = distances.argmin(axis=1)
            yield cr.Step("assign", labels, centers, stats={"cost": distances.min(axis=1).sum()})
            centers = np.array([np.median(points[labels == j], axis=0) for j in np.unique(labels)])


class Shrink(cr.Algorithm):
    def steps(self, points):
        yield cr.Step("wait")
        for share in np.linspace(0.1, 0.9, 9):
            yield cr.Step(
                "pull", positions=points + share * (points[0] - points), stats={"s": share}
            )
        yield cr.Step("label", labels=(points[:, 0] > points[0, 0]) - 1)


class Unsettled(cr.Algorithm):
    def steps(self, points):
        yield cr.Step("guess", labels := np.arange(len(points)) % 2)
        return cr.Outcome(labels, converged=False)


EXAMPLES = {}


def odd(k, one):
    return one(Medians, Medians, Shrink, Shrink, Unsettled)()


def latest(told, part, step):
    given = (getattr(s, part) for s in told.run.steps[: step + 1][::-1])
    return next((value for value in given if value is not None), None)


def switched(told):
    before = latest(told, "labels", told.step - 1)
    return np.count_nonzero(latest(told, "labels", told.step) != (-1 if before is None else before))


@claim("default.data")
def _(told, count):
    assert count == len(told.points)


@claim("default.step", "default.bare_step")
def _(told, number, phase):
    assert (number, phase) == (told.step + 1, told.run.steps[told.step].phase)


@claim("default.joined", "default.switched")
def _(told, count):
    assert count == switched(told) > 0


@claim("default.settled")
def _(told):
    assert not switched(told)


@claim("default.centers_placed")
def _(told, count):
    assert count == len(told.run.steps[told.step].centers)
    assert latest(told, "centers", told.step - 1) is None


@claim("default.centers_move")
def _(told):
    assert not np.array_equal(*(latest(told, "centers", told.step - back) for back in (0, 1)))


@claim("default.moved")
def _(told):
    before = latest(told, "positions", told.step - 1)
    assert (
        told.run.steps[told.step].positions != (told.points if before is None else before)
    ).any()


@claim("default.stat")
def _(told, name, value):
    assert value == told.run.steps[told.step].stats[name.lower()]


@claim("default.lapse")
def _(told, first, last):
    assert (first, last) == (told.before + 2, told.step + 1)


@claim("default.change")
def _(told, name, before, after):
    for shown, step in ((before, told.before), (after, told.step)):
        assert reads(shown, told.run.steps[step].stats[name.lower()])


@claim("default.result", "default.result_sizes", "default.result_noise", "default.capped")
def _(told, count, sizes, noise, steps):
    labels = told.result.clusters
    assert (count, noise) == (len(set(labels) - {-1}), (labels < 0).sum())
    assert steps == len(told.run.steps) and (not sizes or lists(sizes, sizes_of(labels)))


@claim("default.only_noise")
def _(told):
    assert (told.result.clusters < 0).all()
