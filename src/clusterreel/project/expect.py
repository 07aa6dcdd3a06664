"""What a project expects of a lesson's result. A miss fails the build, after the report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from clusterreel.algorithms.core.comparison import named_results
from clusterreel.options import Options, option

type Content = Mapping[str, Any]  # of a result.json, or of one entry of a comparison


def _drift(measure: Callable[[Content], float]) -> Callable[[Content], float | None]:
    """On a first night nothing has moved. With no baseline asked for, nothing is known."""
    return lambda run: None if "drift" not in run else measure(run["drift"]) if run["drift"] else 0


_MEASURES: Mapping[str, tuple[str, Callable[[Content], Any]]] = frozendict(
    converged=("converged", lambda run: run["converged"]),
    k=("the number of clusters", lambda run: run["k"]),
    columns=("the list of columns used", lambda run: run["columns"]),
    min_rows=("the number of rows used", lambda run: run["n"]),
    max_skipped=("the number of rows skipped", lambda run: run["skipped"]),
    max_skipped_share=(
        "the share of rows skipped",
        lambda run: run["skipped"] / (run["skipped"] + run["n"]),
    ),
    max_noise_share=("the share of noise", lambda run: run["noise"] / run["n"]),
    min_silhouette=("the silhouette", lambda run: run["silhouette"]),
    min_cluster_share=(
        "the smallest cluster's share",
        lambda run: min(run["sizes"], default=0) / run["n"],
    ),
    min_stability=("the least stable cluster's stability", lambda run: run["stability"]),
    min_ari=("the adjusted Rand index", lambda run: run["ari"]),
    max_objective=("the objective", lambda run: run["objective"]),
    max_moved=("the share moved since the baseline", _drift(lambda drift: drift["moved_share"])),
    max_center_shift=(
        "the largest shift of a centre since the baseline",
        _drift(lambda drift: max(filter(None, drift["center_shift"]), default=0)),
    ),
)


def _share(help: str) -> float | None:
    return option(None, help, minimum=0, maximum=1)


@dataclass(frozen=True)
class Expectations(Options):
    converged: bool | None = option(None, "whether the run converges")
    k: int | None = option(None, "clusters found", minimum=0)
    columns: tuple[str | int, ...] | None = option(None, "columns used, in any order")
    min_rows: int | None = option(None, "rows used", minimum=0)
    max_skipped: int | None = option(None, "rows skipped", minimum=0)
    max_skipped_share: float | None = _share("rows skipped")
    max_noise_share: float | None = _share("rows in no cluster")
    min_silhouette: float | None = option(None, "mean silhouette", minimum=-1, maximum=1)
    min_cluster_share: float | None = _share("smallest cluster")
    min_stability: float | None = _share("least stable cluster")
    min_ari: float | None = option(None, "adjusted Rand index", minimum=-1, maximum=1)
    max_objective: float | None = option(None, "objective")
    max_moved: float | None = _share("rows that changed cluster")
    max_center_shift: float | None = option(None, "largest move of a centre", minimum=0)

    def misses(self, result: Content, stabilities: Sequence[float | None]) -> dict[str, list[str]]:
        """For each expectation, a sentence for the run, or each compared entry, that fails it.

        `stabilities` has one for each run if `min_stability` is set: no result.json holds them.
        """
        runs = named_results(result)
        runs = [{**run, "stability": stabilities and stabilities[i]} for i, run in enumerate(runs)]
        return {
            key: [
                f"{run['name']}: " * (len(runs) > 1) + miss
                for run in runs
                if (miss := _miss(key, bound, run))
            ]
            for key, bound in self.changed().items()
        }


def _miss(key: str, bound: Any, run: Content) -> str:
    measure, value_of = _MEASURES[key]
    if (value := value_of(run)) is not None and _meets(key, value, bound):
        return ""
    return f"expected {key} = {_shown(bound)}, but {measure} is {_shown(value)}"


def _meets(key: str, value: Any, bound: Any) -> bool:
    if key == "columns":
        return sorted(map(str.casefold, value)) == sorted(str(name).casefold() for name in bound)
    if key.startswith("min_"):
        return bool(value >= bound)
    return bool(value <= bound if key.startswith("max_") else value == bound)


def _shown(value: Any) -> str:
    if value is None:
        return "not defined for this run"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(str, value))}]"
    return str(value).lower() if isinstance(value, int) else f"{value:.10g}"
