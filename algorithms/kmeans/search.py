"""Trying many starts, unwatched, to pick the run that is shown."""

from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.kmeans.lloyd import Backend, finish, lloyd
from clusterreel.algorithms.kmeans.seeding import kmeans_plus_plus, random_points, relocated
from clusterreel.algorithms.kmeans.tally import Tally
from clusterreel.arrays import Floats, Ints
from clusterreel.data.sphere import directions

# Starts are added past the least number while points * k * columns * starts stays under this.
_CHEAP_WORK = 5_000_000
_STARTS = {"kmeans++": (10, 30), "worst": (10, 50), "random": (1, 1)}
# Candidates for each centre, in turn. More make a start better, and fewer make the starts differ.
_GREED = (8, 2, 8, 3)
# A trial may stop once only one point in this many switches. The run that is shown never does.
_SETTLED = 2000
# Relocation ends after this many failures in a row: the least and the most.
_PATIENCE = (3, 24)
# A relocation counts when it lowers the inertia by this share.
_GAIN = 1e-3
# Runs that end this close differ only by rounding, and the earlier one stands.
_SAME = 1e-9


@dataclass(frozen=True, eq=False)
class Trial:
    kind: str  # the name of the init, or "relocated"
    start: Floats
    inertia: float = 0.0
    rounds: int = 0


class Search:
    """The trials for one k. `chosen` indexes the best, or for init "worst" the worst."""

    def __init__(self, backend: Backend, k: int, init: str, seed: int, max_iter: int) -> None:
        self._backend, self._k, self._init, self._max_iter = backend, k, init, max_iter
        self._rng = np.random.default_rng(seed)
        self.trials: list[Trial] = []
        self.chosen = 0
        self.labels: Ints
        self.tally: Tally

    def run(self, restarts: int | None) -> None:
        """Try this many starts, or with None as many as is wise, and relocations after them."""
        least, most = _STARTS[self._init]
        affordable = _CHEAP_WORK // (self._backend.points.size * self._k)
        for _ in range(restarts or (min(max(affordable, least), most) if self._k > 1 else 1)):
            self._try(self._init, self.draw(), _SAME)
        if restarts is None and self._init == "kmeans++" and self._k > 2:
            self._relocate(
                patience=min(max(affordable, _PATIENCE[0]), _PATIENCE[1], 3 * (self._k - 2))
            )

    def draw(self) -> Floats:
        if self._init != "kmeans++":
            return random_points(self._backend.points, self._k, self._rng)
        greed = _GREED[len(self.trials) % len(_GREED)]
        return kmeans_plus_plus(self._backend.points, self._k, self._rng, greed)

    def _relocate(self, patience: int) -> None:
        failures = 0
        while failures < patience:
            start = relocated(self._backend.points, self.labels, self.tally, failures, self._rng)
            if self._backend.on_sphere:
                start = np.nan_to_num(directions(start))
            failures = 0 if self._try("relocated", start, _GAIN) else failures + 1

    def _try(self, kind: str, start: Floats, margin: float) -> bool:
        backend, worst = self._backend, self._init == "worst"
        # A slow run can still escape, so the worst is judged only at its true end.
        settled = 0 if worst else len(backend.points) // _SETTLED
        ending = finish(lloyd(backend, start, self._max_iter, watched=False, settled=settled))
        trial = Trial(kind, start, backend.inertia, ending.rounds)
        standing = self.trials[self.chosen].inertia if self.trials else trial.inertia
        lead = trial.inertia - standing if worst else standing - trial.inertia
        wins = not self.trials or lead > margin * standing
        if wins:
            self.chosen, self.labels = len(self.trials), backend.labels().copy()
            self.tally = Tally.measure(backend.points, self.labels, backend.centers)
        # A relocation that gains too little is no rival start, and is forgotten.
        if wins or kind == self._init:
            self.trials.append(trial)
        return wins
