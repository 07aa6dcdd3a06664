"""The values on the points, as the solver smooths them. They are scaled to a spread of 1."""

from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.core.step import Step
from clusterreel.algorithms.spectral.graph import Graph
from clusterreel.algorithms.spectral.power import step_size
from clusterreel.arrays import Floats, Ints
from clusterreel.render.story.kit import Run

MOST_BARS = 240
_MOST_SHOWN, _FEWEST_SHOWN, _TRACE_CELLS = 90, 12, 4_000_000


@dataclass(frozen=True, eq=False)
class Pull:
    """A step of power iteration on the starting values, before they are centred and rescaled."""

    before: Floats
    average: Floats  # of each row's neighbours, by the weights of the edges
    share: Floats  # of the way there

    @classmethod
    def of(cls, graph: Graph, values: Floats, k: int, nodes: Ints) -> Pull:
        average = values - graph.laplacian(values) / np.where(graph.degrees, graph.degrees, 1)
        share = step_size(graph, k) * graph.degrees / graph.mass
        return cls(*(array.astype(np.float32)[nodes] for array in (values, average, share)))

    def after(self, row: int) -> float:
        return float(self.before[row] + self.share[row] * (self.average[row] - self.before[row]))


@dataclass(frozen=True, eq=False)
class Trace:
    """The first vector at the solver's steps that are shown.

    A run that needed no step has only its answer. Random values are imagined before that, to show
    what the answer is the end of.
    """

    indices: list[int]  # into the run's steps
    steps: list[int]
    flips: list[int]  # in all, so far
    cut_edges: list[int]
    roughness: list[float]
    vectors: Floats  # (shown, n), each over its tallest bar; float16 unless the rows are few
    heights: list[float]  # of those tallest bars
    pull: Pull
    bars: Ints  # the rows in the strip, by rising final value
    is_sampled: bool
    is_imagined: bool

    @classmethod
    def of(cls, run: Run, states: dict[int, Step], nodes: Ints, rows: Ints) -> Trace:
        graph: Graph = states[0].state["graph"]
        indices = sorted(index for index, step in states.items() if "residual" in step.stats)
        vectors = [states[index].state["vector"] for index in indices]
        if is_imagined := len(indices) < 2:
            vectors = _imagined(graph, vectors, vars(run.algorithm)["seed"])
        order, unit = np.argsort(vectors[-1], kind="stable"), np.sqrt(graph.mass.sum())
        bars = order[np.linspace(0, len(order) - 1, min(len(order), MOST_BARS)).round().astype(int)]
        heights = [float(np.abs(vector[bars]).max() or 1) for vector in vectors]
        scaled = (np.clip(v / height, -1, 1) for v, height in zip(vectors, heights, strict=True))
        kind = np.float16 if len(nodes) > MOST_BARS else np.float32
        stats = [run.steps[index].stats for index in indices]
        return cls(
            indices,
            [int(step["step"]) for step in stats],
            np.cumsum([step.stats.get("flips", 0) for step in run.steps])[indices].tolist(),
            [int(step["cut_edges"]) for step in stats],
            [step["eigenvalue"] for step in stats],
            np.array([vector.astype(kind)[nodes] for vector in scaled]),
            [height * unit for height in heights],
            Pull.of(graph, vectors[0] * unit, run.result.k, nodes),
            rows[bars],
            len(bars) < len(order),
            is_imagined,
        )

    def value(self, at: int, row: int) -> float:
        return float(self.vectors[at, row]) * self.heights[at]


def shown_steps(run: Run) -> list[int]:
    """Every early step, then ever fewer, as power iteration slows down."""
    indices = run.find("start", "iterate")
    most = min(max(_TRACE_CELLS // run.data.n, _FEWEST_SHOWN), _MOST_SHOWN)
    if len(indices) <= most:
        return indices
    steps = [run.steps[index].stats["step"] for index in indices]
    wanted = np.searchsorted(steps, np.geomspace(1, steps[-1], most - 1).round())
    return [indices[place] for place in sorted({0, *wanted.tolist()})]


def _imagined(graph: Graph, known: list[Floats], seed: int) -> list[Floats]:
    """Random values, and the answer: the run's vector, or else their mean on each piece."""

    def standard(values: Floats) -> Floats:
        centred: Floats = values - np.average(values, weights=graph.mass)
        return centred / (np.sqrt((centred * centred * graph.mass).sum()) or 1)

    start = standard(np.random.default_rng(seed).standard_normal(graph.n))
    if known:
        return [start * (-1 if (start * known[0] * graph.mass).sum() < 0 else 1), known[0]]
    means = np.bincount(graph.parts, start * graph.mass) / np.bincount(graph.parts, graph.mass)
    sign = -1 if means[-1] < 0 else 1  # of two pieces, the second has the colour of high values
    return [sign * start, sign * standard(means[graph.parts])]
