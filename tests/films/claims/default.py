import numpy as np
from films.claiming import case_of, claim, lists, reads, shows, sizes_of
from scipy.spatial.distance import cdist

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
        for share in np.linspace(0.1, 0.9, 9):
            yield cr.Step(
                "pull", positions=points + share * (points[0] - points), stats={"s": share}
            )
        yield cr.Step("label", labels=(points[:, 0] > points[0, 0]) - 1)


class Unsettled(cr.Algorithm):
    def steps(self, points):
        yield cr.Step("guess", labels := np.arange(len(points)) % 2)
        return cr.Outcome(labels, converged=False)


class Lloyd(cr.Algorithm):
    pseudocode = frozendict(assign="join the nearest centre", move="move each centre")

    def steps(self, points):
        centers = points[:2]
        for _ in range(2):
            labels = cdist(points, centers).argmin(axis=1)
            yield cr.Step("assign", labels, centers)
            centers = np.array([points[labels == j].mean(axis=0) for j in range(2)])
            yield cr.Step("move", centers=centers)


class Idle(cr.Algorithm):
    def steps(self, points):
        yield cr.Step("place", centers=points[:1])
        yield cr.Step("nudge", centers=points[1:2])
        yield from [cr.Step("wait")] * 9
        yield cr.Step("label", np.zeros(len(points), int))


FEW = np.random.default_rng(0).normal(size=(8, 2))
EXAMPLES = {"nearest": lambda: Lloyd().record(FEW), "idle": lambda: Idle().record(FEW)}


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


@claim("default.first", "default.next", "default.finally", "default.quiet")
def _(told, action):
    phases = [step.phase for step in told.run.steps]
    assert (told.step == 0) == told.key.endswith("first")
    assert not told.key.endswith("finally") or told.step == len(phases) - 1
    assert not isinstance(action, str) or action == told.run.algorithm.pseudocode[phases[told.step]]


@claim("default.named_step", "default.back")
def _(told, phase):
    assert phase == told.run.steps[told.step].phase


@claim("default.again", "default.and_again", "default.once_more")
def _(told):
    assert told.run.steps[told.step].phase == told.run.steps[told.step - 1].phase


@claim("default.last")
def _(told, number):
    assert number == told.step + 1 == len(told.run.steps)


@claim("default.follow", "default.followed")
def _(told, subject, count, distance):
    case = case_of(told)
    (row,), legs = case.subject, len(case.measures)
    stops = np.array([told.points[row], *(s.positions[row] for s in told.run.steps[:legs])])
    lengths = np.linalg.norm(np.diff(stops, axis=0), axis=1)
    assert all(map(shows, (measure.text for measure in case.measures), lengths, strict=True))
    assert subject == "one point" or count == legs
    assert subject or reads(distance, np.linalg.norm(stops[-1] - stops[0]))


@claim("default.measure", "default.nearest", "default.all_nearest")
def _(told, subject, name):
    distances = cdist(told.points, latest(told, "centers", told.step))
    labels = latest(told, "labels", told.step)
    assert np.allclose(distances[np.arange(len(labels)), labels], distances.min(axis=1), 1e-9, 0)
    if subject or name:
        case = case_of(told)
        (row,), winner = case.subject, case.measures[case.winner]
        assert shows(winner.text, distances[row].min()) and name in (None, winner.label)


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


@claim("default.lapse", "default.lapse_with")
def _(told, first, last):
    assert (first, last) == (told.before + 2, told.step + 1)


@claim("default.falls", "default.rises")
def _(told, name, before, after):
    old, new = (told.run.steps[step].stats[name] for step in (told.before, told.step))
    assert reads(before, old) and reads(after, new) and (new < old) == told.key.endswith("falls")


@claim("default.result", "default.result_sizes", "default.result_noise", "default.capped")
def _(told, count, sizes, noise, steps):
    labels = told.result.clusters
    assert (count, noise) == (len(set(labels) - {-1}), (labels < 0).sum())
    assert steps == len(told.run.steps) and (not sizes or lists(sizes, sizes_of(labels)))


@claim("default.only_noise")
def _(told):
    assert (told.result.clusters < 0).all()
